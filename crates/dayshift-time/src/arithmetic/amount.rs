//! An amount of time, and adding it to a moment.

use std::ops::{Neg, RangeInclusive};

use jiff::civil::Date;
use jiff::{SignedDuration, Span, ZonedDateTime};

use super::{Unit, reading};
use crate::business::WorkingCalendar;
use crate::unit::Base;
use crate::{Error, ErrorKind, Result, Warnings, text, wall};

/// More milliseconds than the calendar holds, and few enough to be exact as an `f64`.
const MOST: f64 = 1e15;

const DAY_MILLIS: i64 = 86_400_000;

/// The parts into which a fraction of a month is divided: a millisecond each, if it has 28 days.
const MONTH_PARTS: i64 = 28 * DAY_MILLIS;

/// An amount of time in any mix of units. Negate it to subtract.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amount {
    months: i64,
    /// A fraction of a month, in [`MONTH_PARTS`].
    month_parts: i64,
    days: i64,
    working_days: i64,
    working_millis: i64,
    millis: i64,
}

/// Where an addition ended.
#[derive(Clone, Debug)]
pub struct Sum {
    /// The result, in the start's zone.
    pub moment: ZonedDateTime,
    /// The dates over which working time was counted, if any was.
    pub counted: Option<RangeInclusive<Date>>,
}

impl Amount {
    /// `number` times `unit`.
    ///
    /// A fraction of a day is that share of 24 hours, and one of a month is a share of the month
    /// in which it falls. One of a business day is refused, since their lengths differ.
    pub fn new(number: f64, unit: Unit, warnings: &mut Warnings) -> Result<Self> {
        Self::default().plus(number, unit, warnings)
    }

    /// Reads `1 day 2 hours`, `1h30m`, `3 business days`, `half an hour`, `01:30:00`, or ISO 8601's
    /// `P1Y2M3DT4H`.
    ///
    /// A minus sign at the start covers every part, unless another part has a sign of its own.
    pub fn parse(text: &str, warnings: &mut Warnings) -> Result<Self> {
        let mut sum = Self::default();
        for (number, unit) in reading::parts(text, warnings)? {
            sum = sum.plus(number, unit, warnings)?;
        }
        Ok(sum)
    }

    /// Whether any of it is working time, and so depends on a calendar.
    pub fn is_working_time(&self) -> bool {
        self.working_days != 0 || self.working_millis != 0
    }

    /// The moment this long after `start`, in `start`'s zone.
    ///
    /// The parts are added in this order: months, days, business days, business hours, elapsed
    /// time. A day past the end of a month becomes its last.
    pub fn add_to(
        &self,
        start: &ZonedDateTime,
        calendar: &WorkingCalendar,
        warnings: &mut Warnings,
    ) -> Result<Sum> {
        let mut date = shifted(start.date(), self.months, Span::try_months)?;
        if date.day() != start.day() {
            let month = text::MONTHS[date.month() as usize - 1];
            let year = date.year();
            let day = start.day();
            warnings.add(format!("{month} {year} has no day {day}: took its last, {date}"));
        }
        let share = self.share_of_month(date, warnings)?;
        date = shifted(date, self.days + share / DAY_MILLIS, Span::try_days)?;
        // Business days leave out the day on which they start.
        let first = shifted(date, self.working_days.signum(), Span::try_days)?;
        date = calendar.add_days(date, self.working_days, warnings)?;
        // An unmoved date keeps its reading of a repeated hour.
        let mut moment = if date == start.date() {
            start.clone()
        } else {
            wall::resolve(date.to_datetime(start.time()), start.time_zone(), warnings)?
        };
        if self.working_millis != 0 {
            let worked = SignedDuration::from_millis(self.working_millis);
            moment = calendar.add_hours(&moment, worked, warnings)?;
        }
        let last = moment.date();
        let counted = self.is_working_time().then(|| first.min(last)..=first.max(last));
        let elapsed = SignedDuration::from_millis(self.millis + share % DAY_MILLIS);
        let moment = moment.checked_add(elapsed).map_err(|_| Error::overflow())?;
        Ok(Sum { moment, counted })
    }

    /// The milliseconds in the fraction of a month that starts at `date`.
    fn share_of_month(&self, date: Date, warnings: &mut Warnings) -> Result<i64> {
        if self.month_parts == 0 {
            return Ok(0);
        }
        let end = shifted(date, self.month_parts.signum(), Span::try_months)?;
        let days = date.duration_until(end).as_hours().abs() / 24;
        warnings.add(format!(
            "Took the fraction of a month as a share of the {days} days from {date} to {end}"
        ));
        Ok(self.month_parts * days / 28)
    }

    fn plus(mut self, number: f64, unit: Unit, warnings: &mut Warnings) -> Result<Self> {
        let (base, size) = unit.base();
        let (part, finer) = match base {
            Base::Months => (&mut self.months, Some((&mut self.month_parts, MONTH_PARTS))),
            Base::Days => (&mut self.days, Some((&mut self.millis, DAY_MILLIS))),
            Base::WorkingDays => (&mut self.working_days, None),
            Base::WorkingMillis => (&mut self.working_millis, None),
            Base::Millis => (&mut self.millis, None),
        };
        let exact = number * size as f64;
        if !(-MOST..=MOST).contains(&(exact + *part as f64)) {
            return Err(Error::overflow());
        }
        let nearest = exact.round() as i64;
        // What binary fractions lose is no fraction: a third of a year is four months.
        if (exact - exact.round()).abs() <= 1e-9_f64.max(exact.abs() * 1e-15) {
            *part += nearest;
        } else if let Some((finer, count)) = finer {
            *part += exact.trunc() as i64;
            *finer += (exact.fract() * count as f64).round() as i64;
        } else if base == Base::WorkingDays {
            let message = format!("{number} is not a whole number of business days");
            return Err(Error::new(ErrorKind::InvalidArgument, message).with_hint(
                "Give the rest in business hours, as in \"1 business day 4 business hours\"",
            ));
        } else {
            let given = unit.name();
            warnings.add(format!("{number} {given} was rounded to whole milliseconds: {nearest}"));
            *part += nearest;
        }
        Ok(self)
    }
}

impl Neg for Amount {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            months: -self.months,
            month_parts: -self.month_parts,
            days: -self.days,
            working_days: -self.working_days,
            working_millis: -self.working_millis,
            millis: -self.millis,
        }
    }
}

fn shifted(date: Date, count: i64, of: fn(Span, i64) -> Result<Span, jiff::Error>) -> Result<Date> {
    of(Span::new(), count).and_then(|span| date.checked_add(span)).map_err(|_| Error::overflow())
}
