//! Counting and adding working days.

use jiff::civil::Date;

use super::WorkingCalendar;
use crate::holiday::data::Mark;
use crate::holiday::{Holiday, bits};
use crate::{Error, Result, Warnings};

/// What the days of a range are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DayCount {
    /// All of them.
    pub total: u32,
    /// Those that are worked.
    pub working: u32,
    /// Those that belong to the weekend, worked or not. A make-up day does not.
    pub weekend: u32,
    /// Holidays on days that would otherwise be worked.
    pub holidays: u32,
}

impl WorkingCalendar {
    /// Counts the days from `a` to `b`, in either order. Both count.
    pub fn count_days(&self, a: Date, b: Date, warnings: &mut Warnings) -> Result<DayCount> {
        let first = a.min(b);
        let last = a.max(b);
        self.check_coverage(first, last, warnings)?;
        let mut count = DayCount::default();
        for (block, days) in bits::blocks(bits::number(first), bits::number(last)) {
            let block = self.block(block);
            count.total += days.count_ones();
            count.working += (days & block.working()).count_ones();
            count.weekend += (days & block.weekend).count_ones();
            count.holidays += (days & block.open & block.holiday).count_ones();
        }
        Ok(count)
    }

    /// The working day that lies `days` working days from `start`, which is not counted.
    ///
    /// This is Excel's `WORKDAY`: zero days from any day is that day.
    pub fn add_days(&self, start: Date, days: i64, warnings: &mut Warnings) -> Result<Date> {
        if days == 0 {
            return Ok(start);
        }
        self.check_some_day_is_worked()?;
        let next = bits::number(start) + days.signum() as i32;
        let mut left = days.unsigned_abs();
        let find = |(block, in_range): (i32, u64)| {
            let working = self.block(block).working() & in_range;
            let count = u64::from(working.count_ones());
            if left > count {
                left -= count;
                return None;
            }
            bits::days(block, working).nth(if days > 0 { left - 1 } else { count - left } as usize)
        };
        let found = match days {
            1.. => bits::blocks(next, bits::number(Date::MAX)).find_map(find),
            _ => bits::blocks(bits::number(Date::MIN), next).rev().find_map(find),
        };
        let next = bits::date_of(next);
        let end = bits::date_of(found.ok_or_else(Error::overflow)?);
        self.check_coverage(next.min(end), next.max(end), warnings)?;
        Ok(end)
    }

    /// The holidays from `a` to `b` that fall on days which would otherwise be worked, in order.
    ///
    /// These are the days that [`DayCount::holidays`] counts.
    pub fn skipped(&self, a: Date, b: Date) -> impl Iterator<Item = Holiday<'_>> {
        bits::blocks(bits::number(a.min(b)), bits::number(a.max(b)))
            .flat_map(|(at, days)| {
                let block = self.block(at);
                bits::days(at, days & block.open & block.holiday)
            })
            .map(|day| self.holiday_on(day))
    }

    /// Names a day that is known to be a holiday.
    pub(super) fn holiday_on(&self, day: i32) -> Holiday<'_> {
        let moved = if self.ignores_substitutes { Mark::Unmoved } else { Mark::Observed };
        let named = self.calendars.iter().find_map(|calendar| {
            let mut rows = calendar.0.rows(day, day);
            rows.find(|row| [Mark::Holiday, moved].contains(&row.mark))
                .map(|row| calendar.holiday(row))
        });
        named.unwrap_or_else(|| Holiday {
            date: bits::date_of(day),
            name: "Day off",
            observed: false,
            estimated: false,
        })
    }
}
