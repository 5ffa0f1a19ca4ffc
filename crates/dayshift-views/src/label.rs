//! Short words for states and times.

use std::borrow::Cow;

use dayshift_api::Due;
use dayshift_api::requirement::Gap;
use dayshift_api::triage::Severity;
use dayshift_api::work::{CommentKind, Priority, Status, Waiting};
use jiff::{Timestamp, ZonedDateTime};

/// What a label should feel like. Hosts choose the colour, and the text must do without it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    /// Ordinary.
    #[default]
    Plain,
    /// Of little interest.
    Quiet,
    /// Under way.
    Active,
    /// It went well.
    Good,
    /// It needs attention soon.
    Warning,
    /// It needs attention now.
    Bad,
}

/// A few words, and their tone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The words.
    pub text: String,
    /// Their tone.
    pub tone: Tone,
}

impl Label {
    /// A label with these words.
    pub fn new(text: impl Into<String>, tone: Tone) -> Self {
        Self { text: text.into(), tone }
    }
}

/// `1 report` or `2,000 reports`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {}", number(count), plural(count, noun))
}

/// The same in bare digits, for a terminal line or for speech: `2000 reports`.
pub fn counted_plainly(count: u64, noun: &str) -> String {
    format!("{count} {}", plural(count, noun))
}

fn plural(count: u64, noun: &str) -> String {
    if count == 1 { noun.to_owned() } else { format!("{noun}s") }
}

/// A number with its thousands set apart.
pub fn number(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", number(thousands), count % 1000),
    }
}

/// A TODO's status. An open one is ready, or says in a word what it waits for.
pub fn status(status: Status, waiting: Option<Waiting>) -> Label {
    match status {
        Status::Open => match waiting {
            None => Label::new("ready", Tone::Plain),
            Some(Waiting::Question) => Label::new("question", Tone::Bad),
            Some(Waiting::Review) => Label::new("review", Tone::Bad),
            Some(Waiting::Parked) => Label::new("parked", Tone::Bad),
            Some(Waiting::Parent | Waiting::Dependencies) => Label::new("blocked", Tone::Warning),
            Some(Waiting::Subtasks) => Label::new("subtasks", Tone::Quiet),
            Some(Waiting::Start) => Label::new("later", Tone::Quiet),
        },
        Status::Claimed => Label::new("claimed", Tone::Active),
        Status::Done => Label::new("done", Tone::Good),
        Status::Cancelled => Label::new("cancelled", Tone::Quiet),
    }
}

/// What a comment's author did.
pub fn commented(kind: Option<CommentKind>) -> &'static str {
    match kind {
        None => "commented",
        Some(CommentKind::Handover) => "gave it back",
        Some(CommentKind::Question) => "asked",
        Some(CommentKind::Answer) => "answered",
        Some(CommentKind::Approval) => "approved it",
        Some(CommentKind::Rejection) => "rejected it",
        Some(CommentKind::Parking) => "parked it",
        Some(CommentKind::Resumption) => "resumed it",
    }
}

/// A TODO's priority.
pub fn priority(priority: Priority) -> Label {
    let tone = match priority {
        Priority::Critical => Tone::Bad,
        Priority::High => Tone::Warning,
        Priority::Medium => Tone::Plain,
        Priority::Low => Tone::Quiet,
    };
    Label::new(priority.to_string(), tone)
}

/// A report's severity.
pub fn severity(severity: Severity) -> Label {
    priority(severity)
}

/// What stands against a requirement.
pub fn gap(gap: Gap) -> Label {
    let tone = match gap {
        Gap::NotMet => Tone::Bad,
        Gap::OpenWork => Tone::Active,
        _ => Tone::Warning,
    };
    Label::new(words(&gap.to_string()), tone)
}

/// A claimed TODO's status, with its holder.
pub fn claimed_by(holder: &str) -> String {
    format!("claimed by {holder}")
}

/// The warning before a claimed TODO is cancelled.
pub(crate) fn will_lose(holder: &str) -> String {
    format!("{holder} is working on it, and will lose it.")
}

/// `not_a_bug` as `not a bug`.
pub(crate) fn words(name: &str) -> String {
    name.replace('_', " ")
}

/// A length of time in its largest unit, rounded down: `45s`, `12m`, `3h`, `2d`.
pub fn span(seconds: u64) -> String {
    match seconds {
        0..60 => format!("{seconds}s"),
        60..3600 => format!("{}m", seconds / 60),
        3600..86_400 => format!("{}h", seconds / 3600),
        _ => format!("{}d", seconds / 86_400),
    }
}

/// How long a lease has left. Hosts call it as they draw, so that it counts down.
pub fn time_left(expires: Timestamp, now: Timestamp) -> Label {
    match now.duration_until(expires).as_secs() {
        _ if expires <= now => Label::new("lapsed", Tone::Bad),
        seconds => {
            let tone = if seconds < 120 { Tone::Warning } else { Tone::Plain };
            Label::new(format!("{} left", span(seconds.unsigned_abs())), tone)
        }
    }
}

/// How long ago something happened.
pub fn ago(moment: Timestamp, now: Timestamp) -> String {
    match moment.duration_until(now).as_secs() {
        ..60 => "just now".to_owned(),
        seconds => format!("{} ago", span(seconds.unsigned_abs())),
    }
}

/// A due date in few words: `today 17:00`, `tomorrow`, `Fri`, `3 Mar`, `2d overdue`.
pub fn due(due: Timestamp, unfinished: bool, now: &ZonedDateTime) -> Label {
    let late = due.duration_until(now.timestamp());
    if unfinished && late.is_positive() {
        return Label::new(format!("{} overdue", span(late.as_secs().unsigned_abs())), Tone::Bad);
    }
    let due = due.to_zoned_datetime(now.time_zone().clone());
    let days = now.date().duration_until(due.date()).as_hours() / 24;
    let text = match days {
        0 => format!("today{}", clock(&due)),
        1 => format!("tomorrow{}", clock(&due)),
        2..=6 => format!("{}{}", due.strftime("%a"), clock(&due)),
        _ if due.year() == now.year() => due.strftime("%-d %b").to_string(),
        _ => due.strftime("%-d %b %Y").to_string(),
    };
    let tone = match days {
        _ if !unfinished => Tone::Quiet,
        0 => Tone::Warning,
        _ => Tone::Plain,
    };
    Label::new(text, tone)
}

/// A moment in full: `Friday 6 March 2026 17:00`. The last second of a day stands for the day.
pub fn in_full(moment: &ZonedDateTime) -> String {
    format!("{}{}", moment.strftime("%A %-d %B %Y"), clock(moment))
}

fn clock(moment: &ZonedDateTime) -> String {
    if Due::new(moment).is_whole_day() {
        String::new()
    } else {
        moment.strftime(" %H:%M").to_string()
    }
}

/// The moment in one of the API's ISO 8601 texts.
pub fn moment(text: &str) -> Option<Timestamp> {
    text.parse().ok()
}

/// Text that cannot steer a terminal: all but its line breaks and tabs are shown, not obeyed.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        dayshift_api::terminal::is_bidi_override(c) || (c.is_control() && !matches!(c, '\n' | '\t'))
    };
    if !text.contains(steers) {
        return text.into();
    }
    let shown = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}
