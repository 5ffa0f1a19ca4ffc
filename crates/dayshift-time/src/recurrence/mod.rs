//! Things that repeat: RFC 5545 rules, schedulers' lines and simple patterns.
//!
//! All three are read into one kind of rule, which is walked on the wall clock and only then
//! placed in its zone, so that 09:00 stays 09:00 when the clocks change.

mod cron;
mod days;
mod dialect;
mod placing;
mod rrule;
mod rule;
mod simple;
mod walk;
mod words;

#[cfg(test)]
mod tests;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

pub use self::cron::CronOptions;
pub use self::dialect::Dialect;
use self::placing::Exceptions;
pub use self::rrule::CalendarZones;
use self::rule::Rule;
pub use self::simple::Simple;
use self::walk::Budget;
use crate::zone::Zones;
use crate::{Error, ErrorKind, Result, Warnings};

/// The most bytes that a rule's text may have.
const MAX_TEXT: usize = 65_536;

/// The most rules that one text may join.
const MAX_RULES: usize = 8;

/// A repeating schedule in a time zone.
///
/// ```
/// use dayshift_time::{Warnings, jiff::ZonedDateTime, recurrence::Recurrence, zone::Zones};
///
/// let now: ZonedDateTime = "2026-03-27T12:00[Europe/Berlin]".parse()?;
/// let mut warnings = Warnings::new();
/// let standup = Recurrence::parse("0 9 * * MON-FRI", &now, &Zones::bundled(), &mut warnings)?;
/// assert_eq!(standup.describe(), "At 09:00 on Monday to Friday (Europe/Berlin)");
///
/// let next = standup.after(now.timestamp(), 1, &mut warnings)?;
/// assert_eq!(next[0].to_string(), "2026-03-30T09:00:00+02:00[Europe/Berlin]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recurrence {
    zone: TimeZone,
    rules: Vec<Rule>,
    /// Single occurrences beside the rules, in Unix seconds and in order.
    additions: Vec<i64>,
    exceptions: Exceptions,
    /// The events that repeat in a whole calendar, each in its own zone.
    series: Vec<rrule::Series>,
}

impl Recurrence {
    /// Reads `text` as [`Self::rrule`] or as [`Self::cron`], whichever it looks like.
    ///
    /// To keep a schedule, keep its text and `start`: they always give the same occurrences.
    pub fn parse(
        text: &str,
        start: &ZonedDateTime,
        zones: &Zones,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let upper = checked(text)?.to_ascii_uppercase();
        if ["FREQ=", "RRULE", "DTSTART", "RDATE"].iter().any(|mark| upper.contains(mark)) {
            Self::rrule(text, start, zones, warnings)
        } else {
            Self::cron(text, start, CronOptions::default(), zones, warnings)
        }
    }

    /// Reads the iCalendar lines `DTSTART`, `RRULE`, `EXDATE` and `RDATE`, a bare `FREQ=...`,
    /// or whole events and calendars.
    ///
    /// `start` stands in for a missing `DTSTART`, and gives the zone if `DTSTART` names none.
    /// A rule that can never fire is refused.
    pub fn rrule(
        text: &str,
        start: &ZonedDateTime,
        zones: &Zones,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        rrule::read(checked(text)?, start, zones, warnings)
    }

    /// Reads a line of any [`Dialect`], bare or inside the text that it was copied with.
    ///
    /// It runs in `start`'s zone unless it names one, and an interval counts from `start`. A line
    /// that can never fire is refused, and so is one whose days depend on a dialect not given.
    pub fn cron(
        text: &str,
        start: &ZonedDateTime,
        options: CronOptions,
        zones: &Zones,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        cron::read(checked(text)?, start, options, zones, warnings)
    }

    /// The first `limit` occurrences strictly after `moment`; fewer where the schedule ends.
    ///
    /// The search gives up, with [`ErrorKind::LimitExceeded`], after two million candidates.
    pub fn after(
        &self,
        moment: Timestamp,
        limit: usize,
        warnings: &mut Warnings,
    ) -> Result<Vec<ZonedDateTime>> {
        if !self.series.is_empty() {
            return rrule::occurrences(self, moment, limit, warnings);
        }
        placing::occurrences(self, moment, limit, &mut Budget::new(), warnings)
    }

    /// The schedule in plain English, such as "Every 2 weeks on Friday at 17:00 (Asia/Tokyo)".
    pub fn describe(&self) -> String {
        if self.series.is_empty() { words::recurrence(self) } else { rrule::describe(self) }
    }

    /// The zone whose wall clock the schedule follows.
    pub fn time_zone(&self) -> &TimeZone {
        &self.zone
    }

    /// The dialect in which a scheduler's line was read.
    pub fn dialect(&self) -> Option<Dialect> {
        self.rules.first()?.timing.dialect()
    }

    fn of(rule: Rule, zone: TimeZone) -> Self {
        Self {
            zone,
            rules: vec![rule],
            additions: Vec::new(),
            exceptions: Exceptions::default(),
            series: Vec::new(),
        }
    }
}

fn checked(text: &str) -> Result<&str> {
    if text.len() > MAX_TEXT {
        let message = format!("The rule is longer than {MAX_TEXT} bytes");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    Ok(text.trim_start_matches('\u{feff}').trim())
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidRecurrence, message)
}

fn sorted<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort_unstable();
    values.dedup();
    values
}
