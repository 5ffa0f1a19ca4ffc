//! Reading dates and times, from ISO 8601 to "next Friday 3pm Berlin".

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use crate::business::WorkingCalendar;
use crate::zone::Zones;
use crate::{Error, ErrorKind, Result, Warnings, text, wall};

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
        let _ = self.zones;
        if let Ok(instant) = input.parse::<Timestamp>() {
            let moment = instant.to_zoned_datetime(TimeZone::UTC);
            return Ok(Reading { moment, anchor: Anchor::Utc, has_time: true });
        }
        let shown = input.parse().map_err(|_| {
            Error::new(ErrorKind::Unparseable, format!("{} is not a date", text::quoted(input)))
        })?;
        let moment = wall::resolve(shown, self.now.time_zone(), warnings)?;
        Ok(Reading { moment, anchor: Anchor::Wall, has_time: input.contains(':') })
    }
}
