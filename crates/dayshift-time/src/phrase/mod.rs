//! Reading dates and times, from ISO 8601 to "next Friday 3pm Berlin".

mod civil;
mod cursor;
mod iso;
mod number;
#[cfg(test)]
mod tests;

use jiff::ZonedDateTime;
use jiff::civil::Time;

use crate::business::WorkingCalendar;
use crate::zone::Zones;
use crate::{Error, ErrorKind, Result, Warnings, text};

/// What text is read against.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    now: ZonedDateTime,
    zones: &'a Zones,
    calendar: Option<&'a WorkingCalendar>,
}

/// What fixed a reading's offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// Nothing in the text: the moment is in the reader's zone.
    Wall,
    /// `Z` or a Unix time: the moment is in UTC.
    Utc,
    /// A numeric offset: the moment keeps it.
    Offset,
    /// A named zone or city: the moment is in that zone.
    Zone,
}

/// The moment that a text means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The moment, in the zone that [`Self::anchor`] tells of.
    pub moment: ZonedDateTime,
    /// What fixed the offset.
    pub anchor: Anchor,
    /// False if the text gave a day and no time of day.
    pub has_time: bool,
}

impl<'a> Reader<'a> {
    /// A reader for which it is `now`, and for which wall times are in `now`'s zone.
    pub fn new(now: ZonedDateTime, zones: &'a Zones) -> Self {
        Self { now, zones, calendar: None }
    }

    /// Sets the calendar for phrases such as "in 3 business days".
    #[must_use]
    pub fn calendar(mut self, calendar: &'a WorkingCalendar) -> Self {
        self.calendar = Some(calendar);
        self
    }

    /// Reads the whole of `input`.
    pub fn read(&self, input: &str, warnings: &mut Warnings) -> Result<Reading> {
        let input = input.trim();
        let machine =
            number::read(self, input, warnings).or_else(|| iso::read(self, input, warnings));
        machine.unwrap_or_else(|| {
            let moment = jiff::fmt::rfc2822::parse(input).map_err(|_| {
                Error::new(ErrorKind::Unparseable, format!("{} is not a date", text::quoted(input)))
            })?;
            Ok(Reading { moment, anchor: Anchor::Offset, has_time: true })
        })
    }
}

/// Reads a bare clock time, such as `09:00`, `17:30:15`, `3pm` or `noon`.
pub fn clock_time(input: &str) -> Result<Time> {
    let text = match input.trim() {
        "noon" => "12:00",
        "midnight" => "0:00",
        other => other,
    };
    ["%H:%M", "%H:%M:%S", "%I%p", "%I %p", "%I:%M%p", "%I:%M %p"]
        .iter()
        .find_map(|format| Time::strptime(format, text).ok())
        .ok_or_else(|| civil::invalid_time(format!("{} is not a time", text::quoted(input))))
}
