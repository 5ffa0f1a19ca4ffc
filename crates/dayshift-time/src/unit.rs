//! Units of time and their spellings.

use std::str::FromStr;

use crate::{Error, ErrorKind, text};

/// A unit of time. It parses from its plural, its singular and the usual short forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Twelve months.
    Years,
    /// Three months.
    Quarters,
    /// Calendar months.
    Months,
    /// Seven days.
    Weeks,
    /// Calendar days.
    Days,
    /// Elapsed hours.
    Hours,
    /// Elapsed minutes.
    Minutes,
    /// Elapsed seconds.
    Seconds,
    /// Elapsed milliseconds.
    Milliseconds,
    /// Days that a calendar works.
    BusinessDays,
    /// Hours that a calendar works.
    BusinessHours,
    /// Minutes that a calendar works.
    BusinessMinutes,
}

/// What a unit is a multiple of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Base {
    Months,
    Days,
    WorkingDays,
    WorkingMillis,
    Millis,
}

impl Unit {
    /// The unit's plural, such as `hours` or `business days`.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub(crate) fn base(self) -> (Base, i64) {
        let (_, base, size) = self.facts();
        (base, size)
    }

    fn facts(self) -> (&'static str, Base, i64) {
        match self {
            Self::Years => ("years", Base::Months, 12),
            Self::Quarters => ("quarters", Base::Months, 3),
            Self::Months => ("months", Base::Months, 1),
            Self::Weeks => ("weeks", Base::Days, 7),
            Self::Days => ("days", Base::Days, 1),
            Self::Hours => ("hours", Base::Millis, 3_600_000),
            Self::Minutes => ("minutes", Base::Millis, 60_000),
            Self::Seconds => ("seconds", Base::Millis, 1000),
            Self::Milliseconds => ("milliseconds", Base::Millis, 1),
            Self::BusinessDays => ("business days", Base::WorkingDays, 1),
            Self::BusinessHours => ("business hours", Base::WorkingMillis, 3_600_000),
            Self::BusinessMinutes => ("business minutes", Base::WorkingMillis, 60_000),
        }
    }
}

/// The words that make the next one a unit of working time.
pub(crate) const WORKING: [&str; 3] = ["business", "working", "work"];

impl FromStr for Unit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if name.trim() == "M" {
            let error = Error::new(ErrorKind::InvalidUnit, "\"M\" may mean months or minutes");
            return Err(error.with_hint("Write mo or min"));
        }
        let mut word = name.to_ascii_lowercase();
        word.retain(|c| !matches!(c, ' ' | '_' | '-'));
        let worked = WORKING.iter().find_map(|prefix| word.strip_prefix(prefix));
        match (worked.is_some(), plain(worked.unwrap_or(&word))) {
            (false, Some(unit)) => Ok(unit),
            (true, Some(Self::Days)) => Ok(Self::BusinessDays),
            (true, Some(Self::Hours)) => Ok(Self::BusinessHours),
            (true, Some(Self::Minutes)) => Ok(Self::BusinessMinutes),
            _ => {
                let message = format!("{} is not a unit of time", text::quoted(name));
                Err(Error::new(ErrorKind::InvalidUnit, message).with_hint(
                    "Use years, quarters, months, weeks, days, hours, minutes, seconds, \
                     milliseconds, business_days or business_hours",
                ))
            }
        }
    }
}

fn plain(word: &str) -> Option<Unit> {
    let singular = word.strip_suffix('s').filter(|rest| rest.len() > 1).unwrap_or(word);
    Some(match singular {
        "year" | "yr" | "y" => Unit::Years,
        "quarter" | "qtr" | "q" => Unit::Quarters,
        "month" | "mth" | "mon" | "mo" => Unit::Months,
        "week" | "wk" | "w" => Unit::Weeks,
        "day" | "d" => Unit::Days,
        "hour" | "hr" | "h" => Unit::Hours,
        "minute" | "min" | "m" => Unit::Minutes,
        "second" | "sec" | "s" => Unit::Seconds,
        "millisecond" | "milli" | "msec" | "ms" => Unit::Milliseconds,
        "bd" | "bday" => Unit::BusinessDays,
        "bh" => Unit::BusinessHours,
        _ => return None,
    })
}
