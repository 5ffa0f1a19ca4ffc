//! The log: one line on standard error for each thing worth telling, as text or JSON.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use dayshift_api::{Error, Result};
use jiff::Timestamp;
use serde_json::{Map, Value};

/// How many lines may wait for a slow reader. More are dropped, so that it holds up no request.
const BACKLOG: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Info,
    Warn,
    Off,
}

enum Entry {
    Line(String),
    Flush(SyncSender<()>),
}

/// A server's log. The default one writes nothing.
#[derive(Clone, Debug, Default)]
pub struct Log(Option<Arc<Sink>>);

#[derive(Debug)]
struct Sink {
    least: Level,
    json: bool,
    entries: SyncSender<Entry>,
    dropped: AtomicU64,
}

impl Log {
    /// The log that `DAYSHIFT_LOG` and `DAYSHIFT_LOG_FORMAT` ask for, given a way to read them.
    pub fn read(setting: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let levels = [("warn", Level::Warn), ("info", Level::Info), ("off", Level::Off)];
        let least = choose(&setting, "DAYSHIFT_LOG", &levels)?;
        let json = choose(&setting, "DAYSHIFT_LOG_FORMAT", &[("text", false), ("json", true)])?;
        Ok(Self::new(least, json, io::stderr()))
    }

    fn new(least: Level, json: bool, out: impl Write + Send + 'static) -> Self {
        let (entries, waiting) = mpsc::sync_channel(BACKLOG);
        std::thread::spawn(move || write_all(&waiting, out));
        Self(Some(Arc::new(Sink { least, json, entries, dropped: AtomicU64::new(0) })))
    }

    /// Says something at any level, such as where the server listens, and waits briefly for it and
    /// all before it to be written. In text it stands alone on its line.
    pub fn announce(&self, message: &str) {
        let Some(sink) = &self.0 else { return };
        sink.send(match sink.json {
            true => sink.line(Level::Info, message, &[]),
            false => format!("{message}\n"),
        });
        let (written, wait) = mpsc::sync_channel(1);
        let _ = sink.entries.try_send(Entry::Flush(written));
        let _ = wait.recv_timeout(Duration::from_secs(1));
    }

    /// Tells of a fault, or of its end.
    pub fn warn(&self, message: &str) {
        self.write(Level::Warn, message, Vec::new);
    }

    /// Fields that are null are left out.
    pub(super) fn write(
        &self,
        level: Level,
        message: &str,
        fields: impl FnOnce() -> Vec<(&'static str, Value)>,
    ) {
        if let Some(sink) = self.0.as_ref().filter(|sink| level >= sink.least) {
            sink.send(sink.line(level, message, &fields()));
        }
    }

    pub(super) fn dropped(&self) -> u64 {
        self.0.as_ref().map_or(0, |sink| sink.dropped.load(Ordering::Relaxed))
    }
}

impl Sink {
    fn send(&self, line: String) {
        let dropped = self.entries.try_send(Entry::Line(line)).is_err();
        self.dropped.fetch_add(dropped.into(), Ordering::Relaxed);
    }

    fn line(&self, level: Level, message: &str, fields: &[(&str, Value)]) -> String {
        let level = if level == Level::Info { "info" } else { "warn" };
        let time = format!("{:.3}", Timestamp::now());
        let head = [("time", time.into()), ("level", level.into()), ("message", message.into())];
        let all = head.iter().chain(fields).filter(|(_, value)| !value.is_null());
        if self.json {
            let object = Map::from_iter(all.map(|(name, value)| (name.to_string(), value.clone())));
            let json = Value::Object(object).to_string();
            return format!("{}\n", dayshift_api::terminal::escape_json(&json));
        }
        Vec::from_iter(all.map(|(name, value)| format!("{name}={}", bare(value)))).join(" ") + "\n"
    }
}

/// A value in logfmt. What a caller chose can neither end its field nor steer a terminal.
fn bare(value: &Value) -> String {
    let is_plain = |c: char| c.is_ascii_graphic() && !matches!(c, '"' | '=' | '\\');
    match value.as_str() {
        Some(text) if text.chars().all(is_plain) => text.to_owned(),
        Some(text) => format!("{text:?}"),
        None => value.to_string(),
    }
}

fn write_all(waiting: &Receiver<Entry>, mut out: impl Write) {
    for entry in waiting {
        match entry {
            // If standard error is gone, there is nowhere left to say so.
            Entry::Line(line) => drop(out.write_all(line.as_bytes())),
            Entry::Flush(written) => drop(written.send(())),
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
    let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&given));
    chosen.map(|(_, choice)| *choice).ok_or_else(|| {
        let words = Vec::from_iter(choices.iter().map(|(word, _)| *word)).join(" or ");
        Error::invalid(name, format!("Expected {words}, but got {given:?}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_holds_what_its_level_allows_and_no_value_breaks_out_of_it() {
        for (least, json, ending) in [
            (Level::Info, false, r#" level=info message=request who="a b=\n\u{1b}" ms=5"#),
            (
                Level::Info,
                true,
                r#","level":"info","message":"request","who":"a b=\n\u001b","ms":5}"#,
            ),
            (Level::Warn, false, " level=warn message=away"),
            (Level::Off, false, "ready"),
        ] {
            let (reader, writer) = io::pipe().unwrap();
            let log = Log::new(least, json, writer);
            log.announce("ready");
            log.warn("away");
            log.write(Level::Info, "request", || {
                vec![("who", "a b=\n\u{1b}".into()), ("none", Value::Null), ("ms", 5.into())]
            });
            drop(log);
            let text = io::read_to_string(reader).unwrap();
            assert!(text.ends_with(&format!("{ending}\n")), "{text}");
            assert_eq!(text.starts_with("ready\n"), !json);
        }
    }

    #[test]
    fn a_reader_that_stops_reading_loses_lines_and_holds_nobody_up() {
        let (_reader, writer) = io::pipe().unwrap();
        let log = Log::new(Level::Warn, false, writer);
        (0..2 * BACKLOG).for_each(|_| log.warn("A fault with a long story"));
        assert!(log.dropped() > 0);
        Log::default().announce("nothing");
        assert_eq!(Log::default().dropped(), 0);
    }
}
