//! Reading dates through the phrase parser, and saying them back.

use dayshift_api::time::{ParseTime, ParsedTime, Prefer};
use dayshift_api::work::TodoReadDue;
use dayshift_api::{Due, Timezone};
use jiff::civil::{Date, DateTime};

use super::Talk;
use crate::language::words::{self, Word};
use crate::language::{dates, grammar};
use crate::say;

/// The date and the time of day in ISO 8601 text, without its offset.
pub(super) fn wall(iso: &str) -> DateTime {
    iso.get(..19).unwrap_or(iso).parse().unwrap_or_default()
}

/// Whether a due date's text is neither a bare date nor a whole day.
fn has_time_of_day(due: &str) -> bool {
    due.parse::<Due>().is_ok_and(|due| !due.is_whole_day())
}

impl Talk<'_> {
    /// What `phrase` means to the speaker, as a moment in `zone`.
    pub(super) fn read_in(&self, zone: &str, phrase: &str, prefer: Prefer) -> Option<ParsedTime> {
        let input = ParseTime {
            text: self.in_working_time(phrase)?,
            timezone: Some(Timezone(zone.to_owned())),
            prefer: Some(prefer),
            holiday_calendar: self.workspace.working_time.holiday_calendar.clone(),
            ..ParseTime::default()
        };
        self.client.run(&input).ok()
    }

    /// `phrase`, already worked out if that takes the workspace's weekend, days off or hours.
    fn in_working_time(&self, phrase: &str) -> Option<String> {
        if grammar::find("working_time", &words::split(phrase)).is_none() {
            return Some(phrase.to_owned());
        }
        let input = TodoReadDue { due: phrase.to_owned(), workspace: self.locator.clone() };
        let due = self.client.run(&input).ok()?.due;
        Some(match due.time() {
            None => due.date().to_string(),
            // In "the next business day at 9", the hour is the speaker's.
            Some(time) if phrase.contains("day") => due.date().to_datetime(time).to_string(),
            Some(_) => due.to_string(),
        })
    }

    /// What `words` mean as they were heard, or else with their misheard days put right.
    pub(super) fn moment(&self, words: &[Word], prefer: Prefer) -> Option<ParsedTime> {
        let read = |phrase: String| self.read_in(&self.zone, &phrase, prefer);
        read(words::joined(words)).or_else(|| read(dates::phrase(words)))
    }

    /// The due date that all of `words` say.
    pub(super) fn due_of(&self, words: &[Word]) -> Option<String> {
        let words = &words[grammar::leading("said_due", words)..];
        self.due(&words::joined(words)).or_else(|| self.due(&dates::phrase(words)))
    }

    /// The time of day that `words` say, on the day of `due`, unless that day has passed.
    pub(super) fn on_day_of(&self, due: Option<&str>, words: &[Word]) -> Option<String> {
        let words = &words[grammar::leading("said_due", words)..];
        let due = due.filter(|_| dates::is_time_of_day(words))?;
        let day = Some(self.day_of(due)).filter(|day| *day >= self.today)?;
        self.due(&format!("{day} at {}", words::joined(words).trim_start_matches("at ")))
    }

    /// `due` put off by `length`. What is overdue, or has no date, counts from now.
    pub(super) fn put_off(&self, due: Option<Due>, length: &[Word]) -> Option<String> {
        let text = format!("in {}", words::joined(length));
        let ahead =
            due.map(|due| self.local(&due.to_string())).filter(|it| it.0.date() >= self.today);
        let Some((moment, is_timed)) = ahead else { return self.due(&text) };
        let timezone = Some(Timezone(self.zone.clone()));
        let reference = Some(moment.to_string());
        let input = ParseTime { text, timezone, reference, ..ParseTime::default() };
        let parsed = self.client.run(&input).ok()?;
        match (is_timed, parsed.has_time) {
            (true, _) => Some(parsed.iso),
            (false, false) => Some(parsed.date),
            // A whole day cannot be put off by hours.
            (false, true) => None,
        }
    }

    /// A due date as the service takes it: a day, or a moment with its offset.
    pub(super) fn due(&self, phrase: &str) -> Option<String> {
        let is_period = ["this week", "this month", "this quarter", "this year"].contains(&phrase);
        let phrase = if is_period { format!("end of {phrase}") } else { phrase.to_owned() };
        let parsed = self.read_in(&self.zone, &phrase, Prefer::Future)?;
        let is_timed = parsed.has_time && has_time_of_day(&parsed.iso);
        Some(if is_timed { parsed.iso } else { parsed.date })
    }

    /// A due date on the speaker's clock, and whether it has a time of day.
    fn local(&self, due: &str) -> (DateTime, bool) {
        let is_timed = has_time_of_day(due);
        let moved = is_timed.then(|| self.read_in(&self.zone, due, Prefer::Future)).flatten();
        (wall(moved.as_ref().map_or(due, |it| &it.iso)), is_timed)
    }

    pub(super) fn day_of(&self, moment: &str) -> Date {
        self.local(moment).0.date()
    }

    /// "tomorrow, Thursday, March 5 at 3 PM": a due date in full, to be confirmed.
    pub(super) fn say_due(&self, due: &str) -> String {
        let (moment, is_timed) = self.local(due);
        let near = say::near_day(moment.date(), self.today).map(|day| format!("{day}, "));
        let time = is_timed.then(|| format!(" at {}", say::time(moment.time())));
        let past = if moment.date() < self.today { ", which has passed" } else { "" };
        let date = say::date(moment.date(), self.today);
        format!("{}{date}{}{past}", near.unwrap_or_default(), time.unwrap_or_default())
    }

    /// "tomorrow", or else "Friday, March 6".
    pub(super) fn say_day(&self, day: Date) -> String {
        say::near_day(day, self.today).map_or_else(|| say::date(day, self.today), str::to_owned)
    }

    /// ", due tomorrow at 3 PM", for a list. The day that the list is about goes without saying.
    pub(super) fn say_due_briefly(&self, due: Option<Due>, known: Option<Date>) -> String {
        let Some((moment, is_timed)) = due.map(|due| self.local(&due.to_string())) else {
            return String::new();
        };
        let time = is_timed.then(|| format!(" at {}", say::time(moment.time())));
        match (Some(moment.date()) == known, time) {
            (true, None) => String::new(),
            (true, Some(time)) => format!(",{time}"),
            (false, time) => {
                format!(", due {}{}", self.say_day(moment.date()), time.unwrap_or_default())
            }
        }
    }
}
