//! Working days and hours.
//!
//! ```
//! use dayshift_time::business::WorkingCalendar;
//! use dayshift_time::jiff::civil::date;
//! use dayshift_time::{Warnings, holiday};
//!
//! let warnings = &mut Warnings::new();
//! let office = WorkingCalendar::default().holidays(holiday::find("DE-BY", warnings)?.calendar());
//! assert_eq!(office.add_days(date(2026, 12, 23), 10, warnings)?, date(2027, 1, 11));
//! assert_eq!(office.count_days(date(2027, 1, 1), date(2027, 1, 31), warnings)?.working, 19);
//! # Ok::<(), dayshift_time::Error>(())
//! ```

mod days;
mod hours;
pub(crate) mod offsets;
mod sessions;
mod shifts;
#[cfg(test)]
mod tests;

use jiff::civil::{Date, Weekday};

pub use self::days::DayCount;
pub use self::hours::Hours;
pub use self::shifts::WorkedDay;
use crate::holiday::Calendar;
use crate::holiday::bits::{self, WHOLE_WEEK};
use crate::{Error, ErrorKind, Result, Warnings};

const SATURDAY_AND_SUNDAY: u8 = 0b100_0001;

/// Which days and hours are worked. The default is Monday to Friday, 09:00 to 17:00.
///
/// With a market's calendar and no hours of its own, it keeps the market's, in the market's zone.
#[derive(Clone, Debug, Default)]
pub struct WorkingCalendar {
    calendars: Vec<Calendar>,
    /// Day numbers, in order.
    days_off: Vec<i32>,
    ignores_substitutes: bool,
    /// This and the next two are weekdays as bits, Sunday lowest.
    weekend: Option<u8>,
    always_open: u8,
    closed: u8,
    /// Sunday first.
    hours: [Hours; 7],
    has_own_hours: bool,
}

/// What each day of a block is, as bits.
struct Block {
    weekend: u64,
    /// Days that would be worked if they were no holidays.
    open: u64,
    holiday: u64,
}

impl Block {
    fn working(&self) -> u64 {
        self.open & !self.holiday
    }
}

impl WorkingCalendar {
    /// Adds a calendar's holidays, weekend and make-up days.
    ///
    /// With several calendars, a day is worked only if it is worked in each.
    #[must_use]
    pub fn holidays(mut self, calendar: Calendar) -> Self {
        self.calendars.push(calendar);
        self
    }

    /// Adds single days off.
    #[must_use]
    pub fn days_off(mut self, days: impl IntoIterator<Item = Date>) -> Self {
        self.days_off.extend(days.into_iter().map(bits::number));
        self.days_off.sort_unstable();
        self
    }

    /// Sets whether a day that stands in for a holiday on a weekend is off, as it is by default.
    #[must_use]
    pub fn observed(mut self, observed: bool) -> Self {
        self.ignores_substitutes = !observed;
        self
    }

    /// Sets the weekend, in place of the calendars' own or Saturday and Sunday.
    #[must_use]
    pub fn weekend(mut self, days: impl IntoIterator<Item = Weekday>) -> Self {
        self.weekend = Some(days.into_iter().fold(0, |all, day| all | bits::weekday_bit(day)));
        self
    }

    /// Has `days` worked even where they belong to the weekend.
    #[must_use]
    pub fn open_on(mut self, days: impl IntoIterator<Item = Weekday>) -> Self {
        for day in days {
            self.always_open |= bits::weekday_bit(day);
        }
        self
    }

    /// Sets the hours of every day.
    #[must_use]
    pub fn hours(self, hours: &Hours) -> Self {
        let week = Weekday::Sunday.cycle_forward().take(7);
        week.fold(self, |calendar, day| calendar.hours_on(day, hours.clone()))
    }

    /// Sets the hours of one weekday. With [`Hours::CLOSED`] it is no working day.
    #[must_use]
    pub fn hours_on(mut self, day: Weekday, hours: Hours) -> Self {
        self.has_own_hours = true;
        self.closed &= !bits::weekday_bit(day);
        if hours == Hours::CLOSED {
            self.closed |= bits::weekday_bit(day);
        }
        self.hours[day.to_sunday_zero_offset() as usize] = hours;
        self
    }

    /// The holiday calendars that were added, in order.
    pub fn calendars(&self) -> &[Calendar] {
        &self.calendars
    }

    /// Whether `day` is worked as far as its weekday goes, holidays aside.
    pub fn is_open(&self, day: Date) -> bool {
        let (block, bit) = bits::block_and_bit(bits::number(day));
        self.block(block).open & bit != 0
    }

    fn block(&self, block: i32) -> Block {
        let chosen = self.weekend.map(bits::weekly);
        let mut weekend = None;
        let mut holiday = 0;
        let mut own_make_up = 0;
        for Calendar(data) in &self.calendars {
            let off = if self.ignores_substitutes { &data.unobserved } else { &data.observed };
            holiday |= off.block(block);
            if let Some(own) = &data.weekend {
                let days = chosen.unwrap_or_else(|| own.block(block)) & !data.make_up.block(block);
                *weekend.get_or_insert(0) |= days;
            } else {
                own_make_up |= data.make_up.block(block);
            }
        }
        let from = self.days_off.partition_point(|day| *day < block * bits::BLOCK);
        for day in &self.days_off[from..] {
            let (own_block, bit) = bits::block_and_bit(*day);
            if own_block != block {
                break;
            }
            holiday |= bit;
        }

        let weekend =
            weekend.or(chosen).unwrap_or(bits::weekly(SATURDAY_AND_SUNDAY)) & !own_make_up;
        let open =
            (!weekend | bits::weekly(self.always_open)) & bits::weekly(WHOLE_WEEK & !self.closed);
        Block { weekend, open, holiday }
    }

    /// Refuses days that a calendar does not cover, and warns of those that may yet change.
    fn check_coverage(&self, first: Date, last: Date, warnings: &mut Warnings) -> Result<()> {
        for calendar in &self.calendars {
            calendar.check_coverage(first, last, warnings)?;
        }
        Ok(())
    }

    fn check_some_day_is_worked(&self) -> Result<()> {
        let has_own_weekend = self.calendars.iter().any(|it| it.0.weekend.is_some());
        let usual = if has_own_weekend { 0 } else { SATURDAY_AND_SUNDAY };
        if (self.weekend.unwrap_or(usual) & !self.always_open) | self.closed != WHOLE_WEEK {
            return Ok(());
        }
        Err(Error::new(ErrorKind::InvalidArgument, "Every day of the week is a weekend or closed")
            .with_hint("Leave at least one working day"))
    }
}
