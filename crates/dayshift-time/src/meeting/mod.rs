//! When people in several places are all at work.
//!
//! ```
//! use dayshift_time::business::WorkingCalendar;
//! use dayshift_time::jiff::{SignedDuration, tz::TimeZone};
//! use dayshift_time::meeting::{Meeting, Participant};
//! use dayshift_time::Warnings;
//!
//! let people = [
//!     Participant::new(TimeZone::get("Europe/London")?, WorkingCalendar::default()),
//!     Participant::new(TimeZone::get("America/New_York")?, WorkingCalendar::default()),
//! ];
//! let day = "2027-01-11T00:00Z".parse()?.."2027-01-12T00:00Z".parse()?;
//! let meeting = Meeting::new(&people, day, SignedDuration::from_hours(1))?;
//! let windows = meeting.windows(&mut Warnings::new())?;
//! assert_eq!(windows, ["2027-01-11T14:00Z".parse()?.."2027-01-11T17:00Z".parse()?]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compromise;
#[cfg(test)]
mod tests;

use std::ops::Range;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

pub use self::compromise::{Compromise, Outside};
use crate::business::WorkingCalendar;
use crate::{Error, ErrorKind, Result, Warnings};

/// The most people that a meeting can have.
pub const MOST_PARTICIPANTS: usize = 50;
const MOST_DAYS: i64 = 366;

/// A person or an office: where they are, and when they work.
#[derive(Clone, Debug)]
pub struct Participant {
    zone: TimeZone,
    calendar: WorkingCalendar,
}

impl Participant {
    /// Someone who keeps `calendar`'s hours in `zone`.
    pub fn new(zone: TimeZone, calendar: WorkingCalendar) -> Self {
        Self { zone, calendar }
    }

    /// Where they are.
    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    /// When they work.
    pub fn calendar(&self) -> &WorkingCalendar {
        &self.calendar
    }

    /// Each unbroken stretch of their working time within `range`.
    pub fn stretches(
        &self,
        range: &Range<Timestamp>,
        warnings: &mut Warnings,
    ) -> Result<Vec<Range<Timestamp>>> {
        let start = range.start.to_zoned_datetime(self.zone.clone());
        self.calendar.stretches(&start, range.end, warnings)
    }
}

/// A meeting that is looking for a time.
#[derive(Clone, Debug)]
pub struct Meeting<'a> {
    participants: &'a [Participant],
    range: Range<Timestamp>,
    length: SignedDuration,
}

impl<'a> Meeting<'a> {
    /// A meeting of `length` that lies wholly within `range`, which is at most 366 days long.
    pub fn new(
        participants: &'a [Participant],
        range: Range<Timestamp>,
        length: SignedDuration,
    ) -> Result<Self> {
        let room = range.start.duration_until(range.end);
        let (kind, message, hint) = if participants.is_empty() {
            (ErrorKind::InvalidArgument, "A meeting needs participants".into(), "Name their zones")
        } else if participants.len() > MOST_PARTICIPANTS {
            let message = format!("A meeting has at most {MOST_PARTICIPANTS} participants");
            (ErrorKind::LimitExceeded, message, "Give one for each office")
        } else if room.is_negative() {
            (ErrorKind::NegativeDuration, "The search ends before it starts".into(), "Swap the two")
        } else if room.as_hours() / 24 > MOST_DAYS {
            let message = format!("A search covers at most {MOST_DAYS} days");
            (ErrorKind::LimitExceeded, message, "End it sooner")
        } else if !length.is_positive() {
            (ErrorKind::InvalidArgument, "The meeting has no length".into(), "Give it some minutes")
        } else if length > room {
            let message = "The meeting is longer than the time searched".into();
            (ErrorKind::InvalidArgument, message, "End the search later")
        } else {
            return Ok(Self { participants, range, length });
        };
        Err(Error::new(kind, message).with_hint(hint))
    }

    /// Each longest stretch in which everyone is at work, if the meeting fits in it.
    pub fn windows(&self, warnings: &mut Warnings) -> Result<Vec<Range<Timestamp>>> {
        let mut shared = vec![self.range.clone()];
        for participant in self.participants {
            shared = intersect(&shared, &participant.stretches(&self.range, warnings)?);
        }
        shared.retain(|window| window.start.duration_until(window.end) >= self.length);
        Ok(shared)
    }
}

fn intersect(mut a: &[Range<Timestamp>], mut b: &[Range<Timestamp>]) -> Vec<Range<Timestamp>> {
    let mut both = Vec::new();
    while let Some((x, y)) = a.first().zip(b.first()) {
        let shared = x.start.max(y.start)..x.end.min(y.end);
        if !shared.is_empty() {
            both.push(shared);
        }
        if x.end <= y.end { a = &a[1..] } else { b = &b[1..] }
    }
    both
}
