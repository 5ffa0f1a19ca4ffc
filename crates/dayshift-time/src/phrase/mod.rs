//! Reading dates and times, from ISO 8601 to "next Friday 3pm Berlin".
//!
//! Numbers and ISO 8601 are read directly. All other text goes through three stages: tokens, a
//! grammar that sorts them into parts (a weekday, a clock time, a zone), and the meaning of those
//! parts for one [`Reader`].

mod civil;
mod cursor;
mod grammar;
mod iso;
mod meaning;
mod moment;
mod named_day;
mod number;
mod parts;
#[cfg(test)]
mod tests;
mod token;
mod words;

use jiff::ZonedDateTime;
use jiff::civil::Time;

use crate::business::WorkingCalendar;
use crate::unit::Unit;
use crate::zone::Zones;
use crate::{Error, ErrorKind, Result, Warnings, text};

/// The longest text or format that is read, in bytes.
const MAX_LENGTH: usize = 256;

/// What text is read against.
///
/// ```
/// use dayshift_time::{Warnings, phrase::Reader, zone::Zones};
///
/// let zones = Zones::bundled();
/// let reader = Reader::new("2026-03-11T10:30[America/New_York]".parse()?, &zones);
/// let reading = reader.read("the first Monday of next month at 3pm", &mut Warnings::new())?;
/// assert_eq!(reading.moment.to_string(), "2026-04-06T15:00:00-04:00[America/New_York]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    now: ZonedDateTime,
    zones: &'a Zones,
    calendar: Option<&'a WorkingCalendar>,
    date_order: Option<DateOrder>,
    prefer: Option<Prefer>,
}

/// Which number comes first in a date such as `03/04/2026`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// The month.
    Mdy,
    /// The day.
    Dmy,
}

/// Which way to look from today for a day that is given without its year, month or week.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefer {
    /// The first match on or after today.
    Future,
    /// The last match on or before today.
    Past,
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
    /// A second zone, as in "3pm Berlin in Tokyo": the moment was converted to it.
    Converted,
}

/// The moment that a text means.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The moment, in the zone that [`Self::anchor`] tells of.
    pub moment: ZonedDateTime,
    /// What fixed the offset.
    pub anchor: Anchor,
    /// False if the text gave a day and no time of day. The moment is then the start of that day,
    /// except that a distance from now ("in 3 days") keeps the present time of day.
    pub has_time: bool,
}

impl<'a> Reader<'a> {
    /// A reader for which it is `now`, and for which wall times are in `now`'s zone.
    pub fn new(now: ZonedDateTime, zones: &'a Zones) -> Self {
        Self { now, zones, calendar: None, date_order: None, prefer: None }
    }

    /// Sets the calendar for phrases such as "in 3 business days". If it has no public holidays,
    /// a phrase that names a place takes those of the place.
    #[must_use]
    pub fn calendar(mut self, calendar: &'a WorkingCalendar) -> Self {
        self.calendar = Some(calendar);
        self
    }

    /// Sets how `03/04/2026` is read. Without it, a date that has two readings is refused.
    #[must_use]
    pub fn date_order(mut self, order: DateOrder) -> Self {
        self.date_order = Some(order);
        self
    }

    /// Sets which "Friday" or "4 March" is meant. Without it, the choice is named in a warning.
    #[must_use]
    pub fn prefer(mut self, prefer: Prefer) -> Self {
        self.prefer = Some(prefer);
        self
    }

    /// Reads the whole of `input`, which may be 256 bytes long.
    pub fn read(&self, input: &str, warnings: &mut Warnings) -> Result<Reading> {
        let input = trimmed(input)?;
        let machine =
            number::read(self, input, warnings).or_else(|| iso::read(self, input, warnings));
        machine.unwrap_or_else(|| {
            let parts = grammar::parse(input, Some(self.zones), warnings)?;
            meaning::of(self, input, &parts, warnings)
        })
    }

    /// Reads `input` exactly as `format` describes it, in the tokens of moment.js.
    ///
    /// ```
    /// use dayshift_time::{Warnings, phrase::Reader, zone::Zones};
    ///
    /// let zones = Zones::bundled();
    /// let reader = Reader::new("2026-03-11T10:30[UTC]".parse()?, &zones);
    /// let reading = reader.read_format("03/04/26 5pm", "DD/MM/YY ha", &mut Warnings::new())?;
    /// assert_eq!(reading.moment.datetime().to_string(), "2026-04-03T17:00:00");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read_format(
        &self,
        input: &str,
        format: &str,
        warnings: &mut Warnings,
    ) -> Result<Reading> {
        moment::read(self, trimmed(input)?, trimmed(format)?, warnings)
    }
}

/// Reads a bare clock time, such as `09:00`, `17:30:15`, `3pm` or `noon`.
///
/// A time that could lie in either half of the day ("half past three") is refused.
///
/// ```
/// use dayshift_time::{jiff::civil::time, phrase::clock_time};
///
/// assert_eq!(clock_time("quarter to 4 pm")?, time(15, 45, 0, 0));
/// # Ok::<(), dayshift_time::Error>(())
/// ```
pub fn clock_time(input: &str) -> Result<Time> {
    let parts = trimmed(input).and_then(|text| grammar::parse(text, None, &mut Warnings::new()));
    let time = parts.map_or(Ok(None), |parts| meaning::bare_time(&parts))?;
    time.ok_or_else(|| {
        civil::invalid_time(format!("{} is not a time of day", text::quoted(input)))
            .with_hint("Write HH:MM from 00:00 to 23:59, or a time such as 3pm")
    })
}

/// Reads a length of time in words, such as "an hour and a half", as numbers of units.
pub(crate) fn length(input: &str) -> Option<Vec<(f64, Unit)>> {
    let amount = grammar::length(input).filter(|it| it.weekdays == 0 && !it.is_rough)?;
    Some(vec![
        (amount.months as f64, Unit::Months),
        (amount.days as f64, Unit::Days),
        (amount.work_days as f64, Unit::BusinessDays),
        (amount.work_millis as f64 / 60_000.0, Unit::BusinessMinutes),
        (amount.millis as f64, Unit::Milliseconds),
    ])
}

/// `text` without the space and the byte order mark around it, if it is short enough.
fn trimmed(text: &str) -> Result<&str> {
    if text.len() > MAX_LENGTH {
        let message = format!("The text has {} bytes, and the limit is {MAX_LENGTH}", text.len());
        return Err(
            Error::new(ErrorKind::LimitExceeded, message).with_hint("Give only the date and time")
        );
    }
    Ok(text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}'))
}
