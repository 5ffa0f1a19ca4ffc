//! The log: each `tracing` event of ours as one line on standard error, in text or JSON.

use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use dayshift_api::terminal::escape_json;
use dayshift_api::{Error, Result};
use jiff::Timestamp;
use serde_json::{Map, Value};
use tracing::field::{Field, Visit};
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Metadata, Subscriber, span};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::Registry;

/// How many lines may wait for a slow reader. More are dropped, so that it holds up no request.
const BACKLOG: usize = 4096;

const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Json,
}

enum Message {
    Line(String),
    Flush(SyncSender<()>),
}

type StartWriter = Box<dyn FnOnce() -> SyncSender<Message> + Send>;

/// A process's log. The default one has faults alone, as text.
#[derive(Clone, Debug)]
pub struct Log(Arc<Sink>);

#[derive(Debug)]
struct Sink {
    level: LevelFilter,
    format: Format,
    /// Its thread and its backlog wait for the first line, which most processes never write.
    writer: LazyLock<SyncSender<Message>, StartWriter>,
    dropped: AtomicU64,
}

impl Default for Log {
    fn default() -> Self {
        Self::new(LevelFilter::WARN, Format::Text, io::stderr())
    }
}

impl Log {
    /// The log that `DAYSHIFT_LOG` and `DAYSHIFT_LOG_FORMAT` ask for, given a way to read them.
    pub fn read(setting: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let levels =
            [("warn", LevelFilter::WARN), ("info", LevelFilter::INFO), ("off", LevelFilter::OFF)];
        let formats = [("text", Format::Text), ("json", Format::Json)];
        let level = choose(&setting, "DAYSHIFT_LOG", &levels)?;
        let format = choose(&setting, "DAYSHIFT_LOG_FORMAT", &formats)?;
        Ok(Self::new(level, format, io::stderr()))
    }

    pub(crate) fn new(
        level: LevelFilter,
        format: Format,
        out: impl Write + Send + 'static,
    ) -> Self {
        let start: StartWriter = Box::new(move || {
            let (sender, receiver) = mpsc::sync_channel(BACKLOG);
            // With no thread to be had, the channel closes and each line counts as dropped.
            let _ = thread::Builder::new().spawn(move || write_all(&receiver, out));
            sender
        });
        let writer = LazyLock::new(start);
        Self(Arc::new(Sink { level, format, writer, dropped: AtomicU64::new(0) }))
    }

    /// Sends the events of every thread here, unless the process already has a log.
    pub fn install(&self) {
        let _ = tracing::subscriber::set_global_default(EventsOnly(self.clone()));
    }

    /// The same for a server, whose lines also have the fields of the request that they are in.
    pub fn install_with_spans(&self) {
        let _ = tracing::subscriber::set_global_default(self.with_spans());
    }

    fn with_spans(&self) -> impl Subscriber + use<> {
        self.clone().with_subscriber(Registry::default())
    }

    /// Says something at any level, such as where the server listens, and flushes. In text it
    /// stands alone on its line.
    pub fn announce(&self, message: &str) {
        let line = match self.0.format {
            Format::Text => message.to_owned(),
            Format::Json => Fields::of_line(Level::INFO, message).to_json(),
        };
        self.send(line);
        self.flush();
    }

    /// Waits briefly for the lines so far to be written.
    pub fn flush(&self) {
        let Some(writer) = LazyLock::get(&self.0.writer) else { return };
        let (written, wait) = mpsc::sync_channel(1);
        let _ = writer.try_send(Message::Flush(written));
        let _ = wait.recv_timeout(FLUSH_TIMEOUT);
    }

    /// How many lines the reader has been too slow for.
    pub(crate) fn dropped(&self) -> u64 {
        self.0.dropped.load(Ordering::Relaxed)
    }

    /// A library's events are left out, since they might quote a secret.
    fn wants(&self, metadata: &Metadata<'_>) -> bool {
        *metadata.level() <= self.0.level && metadata.target().starts_with("dayshift")
    }

    fn write(&self, event: &Event<'_>, of_spans: Fields) {
        // The event's own message takes the place of this empty one.
        let mut line = Fields::of_line(*event.metadata().level(), "");
        line.0.extend(of_spans.0);
        event.record(&mut line);
        self.send(match self.0.format {
            Format::Text => line.to_text(),
            Format::Json => line.to_json(),
        });
    }

    fn send(&self, line: String) {
        if self.0.writer.try_send(Message::Line(line + "\n")).is_err() {
            self.0.dropped.fetch_add(1, Ordering::Relaxed);
        }
    }
}

impl Layer<Registry> for Log {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, Registry>) -> bool {
        self.wants(metadata)
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(self.0.level)
    }

    fn on_new_span(&self, given: &span::Attributes<'_>, id: &span::Id, at: Context<'_, Registry>) {
        let Some(span) = at.span(id) else { return };
        let mut fields = Fields::default();
        given.record(&mut fields);
        span.extensions_mut().insert(fields);
    }

    fn on_event(&self, event: &Event<'_>, at: Context<'_, Registry>) {
        let mut of_spans = Fields::default();
        for span in at.event_scope(event).into_iter().flat_map(|spans| spans.from_root()) {
            if let Some(Fields(fields)) = span.extensions().get() {
                of_spans.0.extend(fields.clone());
            }
        }
        self.write(event, of_spans);
    }
}

/// A subscriber that keeps no spans. Making a `Registry` would slow the start of the stdio server.
struct EventsOnly(Log);

impl Subscriber for EventsOnly {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        self.0.wants(metadata)
    }

    fn event(&self, event: &Event<'_>) {
        self.0.write(event, Fields::default());
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}

    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}

    fn enter(&self, _: &span::Id) {}

    fn exit(&self, _: &span::Id) {}
}

/// The fields of a span or of a line, in order.
#[derive(Default)]
struct Fields(Map<String, Value>);

impl Fields {
    fn of_line(level: Level, message: &str) -> Self {
        let mut fields = Self::default();
        fields.set("time", format!("{:.3}", Timestamp::now()));
        fields.set("level", if level <= Level::WARN { "warn" } else { "info" });
        fields.set("message", message);
        fields
    }

    fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(name.to_owned(), value.into());
    }

    fn to_json(&self) -> String {
        let json = serde_json::to_string(&self.0).expect("JSON values can always be written");
        escape_json(&json).into_owned()
    }

    fn to_text(&self) -> String {
        let pairs = self.0.iter().map(|(name, value)| format!("{name}={}", logfmt(value)));
        pairs.collect::<Vec<_>>().join(" ")
    }
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.set(field.name(), format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.set(field.name(), value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.set(field.name(), value);
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.set(field.name(), value);
    }

    fn record_f64(&mut self, field: &Field, value: f64) {
        self.set(field.name(), value);
    }
}

/// What a caller chose can neither end its field nor steer a terminal.
fn logfmt(value: &Value) -> String {
    let is_plain = |c: char| c.is_ascii_graphic() && !matches!(c, '"' | '=' | '\\');
    match value.as_str() {
        Some(text) if text.chars().all(is_plain) => text.to_owned(),
        Some(text) => format!("{text:?}"),
        None => value.to_string(),
    }
}

fn write_all(messages: &Receiver<Message>, mut out: impl Write) {
    for message in messages {
        match message {
            Message::Line(line) => {
                // If standard error is gone, there is nowhere left to say so.
                let _ = out.write_all(line.as_bytes());
            }
            Message::Flush(written) => {
                let _ = written.send(());
            }
        }
    }
}

/// The first choice is the default.
fn choose<T: Copy>(
    setting: impl Fn(&str) -> Option<String>,
    name: &str,
    choices: &[(&str, T)],
) -> Result<T> {
    let Some(given) = setting(name) else { return Ok(choices[0].1) };
    if let Some((_, choice)) = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&given)) {
        return Ok(*choice);
    }
    let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
    Err(Error::invalid(name, format!("Expected {}, but got {given:?}", words.join(" or "))))
}

#[cfg(test)]
mod tests {
    use tracing::subscriber::with_default;

    use super::*;

    fn written(level: LevelFilter, format: Format, write: impl FnOnce(&Log)) -> String {
        let (reader, writer) = io::pipe().unwrap();
        let log = Log::new(level, format, writer);
        with_default(log.with_spans(), || write(&log));
        drop(log);
        io::read_to_string(reader).unwrap()
    }

    #[test]
    fn a_line_holds_what_its_level_allows_and_no_value_breaks_out_of_it() {
        for (level, format, ending) in [
            (
                LevelFilter::INFO,
                Format::Text,
                r#" level=info message=request who="a b=\n\u{1b}" ms=5"#,
            ),
            (
                LevelFilter::INFO,
                Format::Json,
                r#","level":"info","message":"request","who":"a b=\n\u001b","ms":5}"#,
            ),
            (LevelFilter::WARN, Format::Text, " level=warn message=away"),
            (LevelFilter::OFF, Format::Text, "ready"),
        ] {
            let text = written(level, format, |log| {
                log.announce("ready");
                tracing::warn!("away");
                tracing::info!(who = "a b=\n\u{1b}", none = None::<&str>, ms = 5, "request");
                tracing::warn!(target: "library", "not ours");
            });
            assert!(text.ends_with(&format!("{ending}\n")), "{text}");
            assert_eq!(text.starts_with("ready\n"), format == Format::Text);
        }
    }

    #[test]
    fn a_line_has_the_fields_of_its_request() {
        let text = written(LevelFilter::WARN, Format::Text, |_| {
            let _request = tracing::warn_span!("request", request_id = "r-1").entered();
            tracing::warn!(error = %"Full", "fault");
        });
        assert!(text.ends_with(" message=fault request_id=r-1 error=Full\n"), "{text}");
    }

    #[test]
    fn without_spans_a_line_has_its_own_fields_alone() {
        let text = written(LevelFilter::WARN, Format::Text, |log| {
            with_default(EventsOnly(log.clone()), || {
                let _request = tracing::warn_span!("request", request_id = "r-1").entered();
                tracing::warn!(error = "Full", "fault");
                tracing::info!("routine");
            });
        });
        assert!(text.ends_with(" level=warn message=fault error=Full\n"), "{text}");
    }

    #[test]
    fn a_log_with_no_line_starts_no_thread() {
        let log = Log::default();
        log.flush();
        assert!(LazyLock::get(&log.0.writer).is_none());
    }

    #[test]
    fn a_reader_that_stops_reading_loses_lines_and_holds_nobody_up() {
        let (_reader, writer) = io::pipe().unwrap();
        let log = Log::new(LevelFilter::WARN, Format::Text, writer);
        with_default(log.with_spans(), || {
            for _ in 0..2 * BACKLOG {
                tracing::warn!("A fault with a long story");
            }
        });
        assert!(log.dropped() > 0);
    }
}
