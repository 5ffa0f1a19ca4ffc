//! Reading dates through the phrase parser, and saying them back.

use dayshift_api::time::{ParseTime, ParsedTime, Prefer};
use dayshift_api::work::TodoReadDue;
use dayshift_api::{Due, Timezone};
use dayshift_views::spoken::{self, LocalDue};
use jiff::ToSpan;
use jiff::civil::Date;

use super::Conversation;
use crate::language::words::{self, Word};
use crate::language::{dates, grammar};

impl Conversation<'_> {
    /// What `phrase` means to the speaker, as a moment in `zone`.
    pub(super) fn read_in(
        &self,
        zone: &str,
        phrase: &str,
        prefer: impl Into<Option<Prefer>>,
    ) -> Option<ParsedTime> {
        let input = ParseTime {
            text: self.in_working_time(phrase)?,
            timezone: Some(Timezone(zone.to_owned())),
            prefer: prefer.into(),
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
        let input =
            TodoReadDue { due: phrase.to_owned(), workspace: self.workspace_argument.clone() };
        let due = self.client.run(&input).ok()?.due;
        Some(match due.time() {
            None => due.date().to_string(),
            // In "the next business day at 9", the hour is the speaker's.
            Some(time) if phrase.contains("day") => due.date().to_datetime(time).to_string(),
            Some(_) => due.to_string(),
        })
    }

    /// What `words` mean as they were heard, or else with their misheard days put right.
    pub(super) fn moment(
        &self,
        words: &[Word],
        prefer: impl Into<Option<Prefer>>,
    ) -> Option<ParsedTime> {
        let prefer = prefer.into();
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
        let local = due.map(|due| self.local(&due.to_string()));
        let Some(ahead) = local.filter(|it| it.date >= self.today) else { return self.due(&text) };
        let start = ahead.date.to_datetime(ahead.time.unwrap_or(Due::END_OF_DAY));
        let timezone = Some(Timezone(self.zone.clone()));
        let reference = Some(start.to_string());
        let input = ParseTime { text, timezone, reference, ..ParseTime::default() };
        let parsed = self.client.run(&input).ok()?;
        match (ahead.time.is_some(), parsed.has_time) {
            (true, _) => Some(parsed.iso.to_string()),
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
        // A period is due on its last day.
        if let Some(end) = parsed.end.filter(|_| !parsed.has_time) {
            return Some(end.datetime().checked_sub(1.second()).ok()?.date().to_string());
        }
        let is_timed = parsed.has_time && !Due::from(parsed.iso).is_whole_day();
        Some(if is_timed { parsed.iso.to_string() } else { parsed.date })
    }

    /// A due date on the speaker's clock.
    pub(super) fn local(&self, due: &str) -> LocalDue {
        let Ok(parsed) = due.parse::<Due>() else {
            return LocalDue { date: due.parse().unwrap_or_default(), time: None };
        };
        let Some(time) = parsed.time() else {
            return LocalDue { date: parsed.date(), time: None };
        };
        let moment = match self.read_in(&self.zone, due, Prefer::Future) {
            Some(moved) => moved.iso.datetime(),
            None => parsed.date().to_datetime(time),
        };
        LocalDue { date: moment.date(), time: Some(moment.time()) }
    }

    pub(super) fn day_of(&self, moment: &str) -> Date {
        self.local(moment).date
    }

    pub(super) fn say_day(&self, day: Date) -> String {
        spoken::day(day, self.today)
    }

    /// What follows a TODO's title in a list, which may be about one day.
    pub(super) fn say_due_briefly(&self, due: Option<Due>, list_day: Option<Date>) -> String {
        let Some(due) = due else { return String::new() };
        self.local(&due.to_string()).in_list(self.today, list_day)
    }
}
