//! Wording things for the ear.

pub mod inbox;
pub mod todo;

use jiff::civil::{Date, Time};

pub use crate::label::counted_plainly as count;

/// The most characters of someone else's text that are read out.
const BRIEF: usize = 100;

/// `text` without what cannot be spoken: Markdown, addresses and ISO dates.
pub fn plain(text: &str) -> String {
    let mut unlinked = String::new();
    let mut rest = text;
    while let Some((label, (_, after))) =
        rest.split_once("](").and_then(|(label, more)| Some((label, more.split_once(')')?)))
    {
        unlinked += label;
        rest = after;
    }
    let words = unlinked + rest;
    let spoken = words.split_whitespace().map(|word| {
        let core = word.trim_matches(|sign: char| !sign.is_alphanumeric());
        if word.contains("://") || core.starts_with("www.") {
            return "a link".to_owned();
        }
        match core.get(..10).filter(|it| it.contains('-')).map(str::parse::<Date>) {
            Some(Ok(date)) => word.replace(core, &date.strftime("%B %-d, %Y").to_string()),
            _ if core.is_empty() && !["&", "+", "="].contains(&word) => String::new(),
            _ => word.trim_start_matches('#').replace(['*', '`', '[', ']', '~'], ""),
        }
    });
    let spaced = spoken.collect::<Vec<_>>().join(" ");
    let parts = spaced.split(|sign: char| sign.is_control() || " _<>|".contains(sign));
    let text = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
    text.trim_end_matches(['.', '!', '?', ':', ';', ',', '…']).to_owned()
}

/// The start of [`plain`] text.
pub fn brief(text: &str) -> String {
    let text = plain(&text.chars().take(BRIEF * 10).collect::<String>());
    let Some((end, _)) = text.char_indices().nth(BRIEF) else { return text };
    let start = &text[..end];
    format!("{}, and so on", start.rsplit_once(' ').map_or(start, |(words, _)| words))
}

/// "1 hour and 30 minutes", whatever the sign.
pub fn minutes(minutes: i64) -> String {
    let parts = [(minutes.unsigned_abs() / 60, "hour"), (minutes.unsigned_abs() % 60, "minute")];
    let parts = parts.into_iter().filter(|(number, _)| *number > 0);
    series(&parts.map(|(number, unit)| count(number, unit)).collect::<Vec<_>>(), "and")
}

/// "is" or "are", to follow a [`count`].
pub fn is_or_are(number: u64) -> &'static str {
    if number == 1 { "is" } else { "are" }
}

/// "a", "a and b", "a, b and c", with `last` for "and".
pub fn series(items: &[String], last: &str) -> String {
    match items {
        [before @ .., end] if !before.is_empty() => format!("{} {last} {end}", before.join(", ")),
        _ => items.concat(),
    }
}

/// "Friday, March 6", with the year unless it is this one.
pub fn date(date: Date, today: Date) -> String {
    let pattern = if date.year() == today.year() { "%A, %B %-d" } else { "%A, %B %-d, %Y" };
    date.strftime(pattern).to_string()
}

/// "today", "tomorrow" or "yesterday", if it is.
pub fn near_day(date: Date, today: Date) -> Option<&'static str> {
    match today.duration_until(date).as_hours() {
        -24 => Some("yesterday"),
        0 => Some("today"),
        24 => Some("tomorrow"),
        _ => None,
    }
}

/// "3 PM", "3:05 PM".
pub fn time(time: Time) -> String {
    time.strftime(if time.minute() == 0 { "%-I %p" } else { "%-I:%M %p" }).to_string()
}

/// "tomorrow", or else "Friday, March 6".
pub fn day(day: Date, today: Date) -> String {
    near_day(day, today).map_or_else(|| date(day, today), str::to_owned)
}

/// A due date on the speaker's clock.
#[derive(Clone, Copy, Debug)]
pub struct LocalDue {
    /// Its day.
    pub date: Date,
    /// Its time of day, unless it is a whole day.
    pub time: Option<Time>,
}

impl LocalDue {
    /// "tomorrow, Thursday, March 5 at 3 PM".
    pub fn in_full(self, today: Date) -> String {
        let near = near_day(self.date, today).map(|day| format!("{day}, ")).unwrap_or_default();
        format!("{near}{}{}", date(self.date, today), self.at_time())
    }

    /// The same to be confirmed, which points out a day in the past.
    pub fn to_confirm(self, today: Date) -> String {
        let past = if self.date < today { ", which has passed" } else { "" };
        self.in_full(today) + past
    }

    /// ", due tomorrow at 3 PM", for a list. The day that the list is about goes without saying.
    pub fn in_list(self, today: Date, list_day: Option<Date>) -> String {
        if list_day != Some(self.date) {
            format!(", due {}{}", day(self.date, today), self.at_time())
        } else if self.time.is_some() {
            format!(",{}", self.at_time())
        } else {
            String::new()
        }
    }

    fn at_time(self) -> String {
        self.time.map(|at| format!(" at {}", time(at))).unwrap_or_default()
    }
}
