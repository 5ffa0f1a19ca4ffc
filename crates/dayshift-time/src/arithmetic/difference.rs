//! The time between two moments.

use jiff::{RoundMode, Span, Timestamp, ZonedDateTime, ZonedDateTimeDifference};

use super::Unit;
use crate::unit::Base;
use crate::{Error, ErrorKind, Result};

const DAY_MILLIS: i64 = 86_400_000;

/// The time from one moment to another, to the millisecond. It is negative if the end is first.
#[derive(Clone, Debug)]
pub struct Difference {
    start: ZonedDateTime,
    millis: i64,
    calendar: Span,
}

impl Difference {
    /// The time from `start` to `end`. Its calendar parts are those of `start`'s zone.
    pub fn between(start: &ZonedDateTime, end: Timestamp) -> Result<Self> {
        let millis = start.timestamp().duration_until(end).as_millis() as i64;
        let end = end.to_zoned_datetime(start.time_zone().clone());
        let mut wanted = ZonedDateTimeDifference::new(&end).largest(jiff::Unit::Year);
        if (end.subsec_nanosecond() - start.subsec_nanosecond()) % 1_000_000 != 0 {
            wanted = wanted.smallest(jiff::Unit::Millisecond).mode(RoundMode::Trunc);
        }
        let calendar = start.until(wanted).map_err(|_| Error::overflow())?;
        Ok(Self { start: start.clone(), millis, calendar })
    }

    /// The elapsed milliseconds.
    pub fn milliseconds(&self) -> i64 {
        self.millis
    }

    /// The difference in calendar years, months and days, and the time left over.
    ///
    /// Adding it to the start gives the end.
    pub fn calendar(&self) -> Span {
        self.calendar
    }

    /// The whole difference in one unit. A day is 24 hours; months are those of the calendar.
    pub fn total(&self, unit: Unit) -> Result<f64> {
        match unit.base() {
            (Base::Millis, size) => Ok(self.millis as f64 / size as f64),
            (Base::Days, size) => Ok(self.millis as f64 / (size * DAY_MILLIS) as f64),
            (Base::Months, size) => {
                let months = self.calendar.total((jiff::Unit::Month, &self.start));
                Ok(months.map_err(|_| Error::overflow())? / size as f64)
            }
            (Base::WorkingDays | Base::WorkingMillis, _) => Err(Error::new(
                ErrorKind::InvalidUnit,
                format!("A plain difference has no {}", unit.name()),
            )),
        }
    }

    /// The elapsed time as `1 day 2 hours 30 minutes`, with one minus sign if it is negative.
    pub fn words(&self) -> String {
        let seconds = self.millis / 1000;
        self.spell(&[
            (seconds / 86_400, "day"),
            (seconds / 3600 % 24, "hour"),
            (seconds / 60 % 60, "minute"),
            (seconds % 60, "second"),
        ])
    }

    /// [`Self::calendar`] as `1 year 2 months 3 days`.
    pub fn calendar_words(&self) -> String {
        let span = self.calendar;
        self.spell(&[
            (span.get_years().into(), "year"),
            (span.get_months().into(), "month"),
            (span.get_days().into(), "day"),
            (span.get_hours().into(), "hour"),
            (span.get_minutes(), "minute"),
            (span.get_seconds(), "second"),
        ])
    }

    /// [`Self::total`] as `1.5 days`, with the number as JavaScript prints it.
    pub fn words_in(&self, unit: Unit) -> Result<String> {
        let total = self.total(unit)?;
        let name = unit.name();
        let is_tiny = total != 0.0 && total.abs() < 1e-6;
        Ok(if is_tiny { format!("{total:e} {name}") } else { format!("{total} {name}") })
    }

    fn spell(&self, parts: &[(i64, &str)]) -> String {
        let spell = |&(count, name): &(i64, &str)| {
            format!("{} {name}{}", count.abs(), if count.abs() == 1 { "" } else { "s" })
        };
        let words: Vec<String> = parts.iter().filter(|part| part.0 != 0).map(spell).collect();
        let words = match self.millis {
            0 => spell(&(0, "second")),
            millis if words.is_empty() => spell(&(millis, "millisecond")),
            _ => words.join(" "),
        };
        if self.millis < 0 { format!("-{words}") } else { words }
    }
}
