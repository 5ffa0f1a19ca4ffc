//! An amount of time, and adding it to a moment.

use std::ops::{Neg, RangeInclusive};

use jiff::civil::Date;
use jiff::{SignedDuration, Span, ZonedDateTime};

use super::{Unit, reading};
use crate::business::WorkingCalendar;
use crate::unit::Base;
use crate::{Error, Result, Warnings, text, wall};

/// More milliseconds than the calendar holds, and few enough to be exact as an `f64`.
const MOST: f64 = 1e15;

/// An amount of time in any mix of units. Negate it to subtract.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amount {
    months: i64,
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
    /// Years and quarters are cut to whole months, weeks to whole days, and shorter units are
    /// rounded to milliseconds. Whatever that loses is named in `warnings`.
    pub fn new(number: f64, unit: Unit, warnings: &mut Warnings) -> Result<Self> {
        Self::default().plus(number, unit, warnings)
    }

    /// Reads `1 day 2 hours`, `1h30m`, `3 business days`, `half an hour`, or ISO 8601's `P1Y2M3DT4H`.
    ///
    /// A minus sign at the start covers every part, unless another part has a sign of its own.
    pub fn parse(text: &str, warnings: &mut Warnings) -> Result<Self> {
        let mut sum = Self::default();
        for (number, unit) in reading::parts(text)? {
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
        date = shifted(date, self.days, Span::try_days)?;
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
        let elapsed = SignedDuration::from_millis(self.millis);
        let moment = moment.checked_add(elapsed).map_err(|_| Error::overflow())?;
        Ok(Sum { moment, counted })
    }

    fn plus(mut self, number: f64, unit: Unit, warnings: &mut Warnings) -> Result<Self> {
        let (base, size) = unit.base();
        let (part, whole) = match base {
            Base::Months => (&mut self.months, Some(Unit::Months)),
            Base::Days => (&mut self.days, Some(Unit::Days)),
            Base::WorkingDays => (&mut self.working_days, Some(Unit::BusinessDays)),
            Base::WorkingMillis => (&mut self.working_millis, None),
            Base::Millis => (&mut self.millis, None),
        };
        let exact = number * size as f64;
        if !(-MOST..=MOST).contains(&(exact + *part as f64)) {
            return Err(Error::overflow());
        }
        // What binary fractions lose is no truncation: a third of a year is four months.
        let is_whole = (exact - exact.round()).abs() <= 1e-9_f64.max(exact.abs() * 1e-15);
        let kept = if is_whole || whole.is_none() { exact.round() } else { exact.trunc() } as i64;
        if !is_whole {
            let verb = if whole.is_some() { "truncated" } else { "rounded" };
            let given = unit.name();
            let counted = whole.unwrap_or(Unit::Milliseconds).name();
            warnings.add(format!("{number} {given} was {verb} to whole {counted}: {kept}"));
        }
        *part += kept;
        Ok(self)
    }
}

impl Neg for Amount {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            months: -self.months,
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
