//! Reading dates and times, from ISO 8601 to "next Friday 3pm Berlin".
//!
//! Numbers and ISO 8601 are read directly. All other text goes through three stages: tokens, a
//! grammar that sorts them into parts (a weekday, a clock time, a zone), and the meaning of those
//! parts for one [`Reader`]. Tokens that are no one phrase are cut into the two ends of a range.

mod amount;
mod civil;
mod cursor;
mod date_math;
mod grammar;
mod interval;
mod iso;
mod meaning;
mod moment;
mod named_day;
mod number;
mod parts;
mod period;
mod range;
mod refusal;
#[cfg(test)]
mod tests;
mod token;
mod words;

use jiff::ZonedDateTime;
use jiff::civil::Time;

pub use self::period::{Period, PeriodKind};
pub use self::range::End;
use self::range::{Source, Text};
use self::token::tokens;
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
    /// The first match from now on. A day with no time may be today.
    Future,
    /// The last match up to now. A day with no time may be today.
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
    /// The stretch of time that the text names, if it names more than a moment.
    pub period: Option<Period>,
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

    /// The same reader at another moment, and in that moment's zone.
    fn at(&self, now: ZonedDateTime) -> Self {
        Self { now, ..*self }
    }

    /// Reads the whole of `input`, which may be 256 bytes long, for one moment.
    ///
    /// If it names a period of more than a day, a warning says which moment was taken.
    pub fn read(&self, input: &str, warnings: &mut Warnings) -> Result<Reading> {
        let reading = self.read_period(input, warnings)?;
        if let Some(period) = reading.period_of(&[PeriodKind::Range]) {
            let place = if period.start == reading.moment { "its start, " } else { "" };
            let moment = reading.spelled();
            warnings.add(format!("The text names a whole period: took {place}{moment}"));
        }
        Ok(reading)
    }

    /// Like [`Self::read`], for a caller that uses the period and not only the moment.
    ///
    /// ```
    /// use dayshift_time::{Warnings, phrase::Reader, zone::Zones};
    ///
    /// let zones = Zones::bundled();
    /// let reader = Reader::new("2026-03-11T10:30[UTC]".parse()?, &zones);
    /// let reading = reader.read_period("4 to 22 January 2027", &mut Warnings::new())?;
    /// assert_eq!(reading.start().datetime().to_string(), "2027-01-04T00:00:00");
    /// assert_eq!(reading.end().datetime().to_string(), "2027-01-23T00:00:00");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read_period(&self, input: &str, warnings: &mut Warnings) -> Result<Reading> {
        let input = trimmed(input)?;
        let machine = self.read_machine(input, warnings);
        machine.unwrap_or_else(|| Text { reader: self, input }.read(&tokens(input), warnings))
    }

    /// Reads when something is due. A period is due at its end, and "Q1" is not one that is over.
    pub fn read_deadline(&self, input: &str, warnings: &mut Warnings) -> Result<Reading> {
        let mut assumed = Warnings::new();
        let mut reading = self.read_period(input, &mut assumed)?;
        if reading.period_of(&[PeriodKind::Range]).is_none() {
            warnings.add_all(&assumed);
            return Ok(reading);
        }
        if self.prefer.is_none() && *reading.end() < self.now {
            assumed = Warnings::new();
            reading = self.clone().prefer(Prefer::Future).read_period(input, &mut assumed)?;
        }
        let deadline = reading.into_deadline();
        warnings.add_all(&assumed);
        warnings
            .add(format!("The text names a whole period: took its end, {}", deadline.spelled()));
        Ok(deadline)
    }

    /// Checks `input` as one end of a range whose other end is given apart from it.
    pub fn end<'t>(&self, input: &'t str) -> Result<End<'t>> {
        let input = trimmed(input)?;
        let mut warnings = Warnings::new();
        if let Some(reading) = self.read_machine(input, &mut warnings) {
            return Ok(End { source: Source::Fixed(Box::new(reading?)), warnings });
        }
        let tokens = tokens(input);
        if let Ok(parts) = grammar::parse(input, &tokens, Some(self.zones), &mut warnings)
            && meaning::of(self, input, &parts, &mut Warnings::new()).is_ok()
        {
            return Ok(End { source: Source::Phrase(input, Box::new(parts)), warnings });
        }
        let mut warnings = Warnings::new();
        let reading = Text { reader: self, input }.read(&tokens, &mut warnings)?;
        Ok(End { source: Source::Fixed(Box::new(reading)), warnings })
    }

    /// Reads two ends so that each takes from the other what it leaves out.
    ///
    /// ```
    /// use dayshift_time::{Warnings, phrase::Reader, zone::Zones};
    ///
    /// let zones = Zones::bundled();
    /// let reader = Reader::new("2026-03-11T10:30[UTC]".parse()?, &zones);
    /// let (from, to) = reader.together(reader.end("10pm")?, reader.end("6am")?, &mut Warnings::new())?;
    /// assert_eq!(from.moment.duration_until(&to.moment).as_hours(), 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn together(
        &self,
        first: End,
        last: End,
        warnings: &mut Warnings,
    ) -> Result<(Reading, Reading)> {
        range::together(self, first, last, false, warnings)
    }

    /// Reads what programs write, unless `input` has another shape.
    fn read_machine(&self, input: &str, warnings: &mut Warnings) -> Option<Result<Reading>> {
        match interval::is_range_of_hours(input) {
            Ok(false) => {}
            Ok(true) => return None,
            Err(error) => return Some(Err(error)),
        }
        number::read(self, input, warnings)
            .or_else(|| interval::read(self, input, warnings))
            .or_else(|| iso::read(self, input, warnings))
            .or_else(|| date_math::read(self, input, warnings))
            .or_else(|| interval::refuse_repeats(input).map(Err))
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
    let parse = |text| grammar::parse(text, &tokens(text), None, &mut Warnings::new());
    let parts = trimmed(input).and_then(parse);
    let time = parts.map_or(Ok(None), |parts| meaning::bare_time(&parts))?;
    time.ok_or_else(|| {
        civil::invalid_time(format!("{} is not a time of day", text::quoted(input)))
            .with_hint("Write HH:MM from 00:00 to 23:59, or a time such as 3pm")
    })
}

/// Reads a length of time in words, such as "an hour and a half", as numbers of units.
pub(crate) fn length(input: &str) -> Option<Vec<(f64, Unit)>> {
    let amount =
        grammar::length(input, &tokens(input)).filter(|it| it.weekdays == 0 && !it.is_rough)?;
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
