//! Working days and hours.

use jiff::civil::{Date, Weekday};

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
}
