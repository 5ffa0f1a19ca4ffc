//! Working days and hours.

use jiff::civil::{Date, Weekday};
use jiff::{SignedDuration, ZonedDateTime};

use crate::{Error, Result, Warnings};

/// Which days and hours are worked. The default is Monday to Friday, 09:00 to 17:00.
#[derive(Clone, Debug, Default)]
pub struct WorkingCalendar {}

impl WorkingCalendar {
    /// The working day that lies `days` working days from `start`, which is not counted.
    pub fn add_days(&self, start: Date, days: i64, _warnings: &mut Warnings) -> Result<Date> {
        let step = jiff::Span::new().days(days.signum());
        start
            .series(step)
            .skip(1)
            .filter(|day| !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday))
            .take(days.unsigned_abs() as usize)
            .last()
            .or((days == 0).then_some(start))
            .ok_or_else(Error::overflow)
    }

    /// The moment at which `amount` of working time has passed since `start`.
    ///
    /// A result that falls exactly on closing time stays on that day.
    pub fn add_hours(
        &self,
        start: &ZonedDateTime,
        amount: SignedDuration,
        _warnings: &mut Warnings,
    ) -> Result<ZonedDateTime> {
        let mut left = amount;
        for day in start.date().series(jiff::Span::new().days(amount.signum())) {
            if left.is_zero() {
                return Ok(start.clone());
            }
            if matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday) {
                continue;
            }
            let at = |hour| {
                let moment = day.at(hour, 0, 0, 0).to_zoned_datetime(start.time_zone().clone());
                moment.map_err(|_| Error::overflow())
            };
            let (open, close) = (at(9)?, at(17)?);
            let from = start.clone().clamp(open.clone(), close.clone());
            let room = from.duration_until(if left.is_negative() { &open } else { &close });
            if left.unsigned_abs() <= room.unsigned_abs() {
                return from.checked_add(left).map_err(|_| Error::overflow());
            }
            left -= room;
        }
        Err(Error::overflow())
    }
}
