//! Dates, times and offsets from numbers, with errors that say what is wrong.

use jiff::civil::{Date, DateTime, ISOWeekDate, Time, Weekday};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, ZonedDateTime};

use crate::{Error, ErrorKind, Result, Warnings, text};

pub(super) const BILLION: i64 = 1_000_000_000;

pub(super) fn invalid_date(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidDate, message)
}

pub(super) fn invalid_time(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidTime, message)
}

pub(super) fn date(year: i64, month: i64, day: i64) -> Result<Date> {
    if !(1..=12).contains(&month) {
        return Err(invalid_date(format!("There is no month {month}")));
    }
    let year = i16::try_from(year).map_err(|_| Error::overflow())?;
    let first = Date::new(year, month as i8, 1).map_err(|_| Error::overflow())?;
    Date::new(year, month as i8, i8::try_from(day).unwrap_or(0)).map_err(|_| {
        let name = text::MONTHS[month as usize - 1];
        let days = first.days_in_month();
        invalid_date(format!("There is no day {day} in {name} {year}, which has {days} days"))
    })
}

pub(super) fn ordinal_date(year: i64, day: i64) -> Result<Date> {
    let first = date(year, 1, 1)?;
    if !(1..=i64::from(first.days_in_year())).contains(&day) {
        return Err(invalid_date(format!("There is no day {day} in the year {year}")));
    }
    add_days(first, day - 1)
}

/// A day of an ISO 8601 week, where Monday is 1.
pub(super) fn week_date(year: i64, week: i64, day: i64) -> Result<Date> {
    let found = || {
        let day = Weekday::from_monday_one_offset(day.try_into().ok()?).ok()?;
        ISOWeekDate::new(year.try_into().ok()?, week.try_into().ok()?, day).ok()
    };
    found()
        .map(ISOWeekDate::date)
        .ok_or_else(|| invalid_date(format!("There is no day {day} of week {week} in {year}")))
}

pub(super) fn add_days(date: Date, days: i64) -> Result<Date> {
    let duration = SignedDuration::from_secs(days.saturating_mul(86_400));
    date.checked_add(duration).map_err(|_| Error::overflow())
}

/// A time of day, which may lie on the day before or after the one that it is said with.
#[derive(Clone, Copy)]
pub(super) struct TimeOfDay {
    pub time: Time,
    pub days: i64,
}

impl TimeOfDay {
    pub const MIDNIGHT: Self = Self { time: Time::midnight(), days: 0 };

    /// Takes 24:00 as the end of the day, and a leap second as the second before it.
    pub fn new([hour, minute, second, nanos]: [i64; 4], warnings: &mut Warnings) -> Result<Self> {
        if [hour, minute, second, nanos] == [24, 0, 0, 0] {
            return Ok(Self { days: 1, ..Self::MIDNIGHT });
        }
        if hour > 23 || minute > 59 || second > 60 {
            let seconds = if second > 0 { format!(":{second:02}") } else { String::new() };
            return Err(invalid_time(format!("No clock shows {hour:02}:{minute:02}{seconds}"))
                .with_hint("Hours run from 0 to 23, and minutes and seconds from 0 to 59"));
        }
        if second == 60 {
            warnings.add("Leap seconds are not counted: took second 60 as second 59");
        }
        let time = jiff::civil::time(hour as i8, minute as i8, second.min(59) as i8, nanos as i32);
        Ok(Self { time, days: 0 })
    }

    pub fn on(self, date: Date) -> Result<DateTime> {
        let date = if self.days == 0 { date } else { add_days(date, self.days)? };
        Ok(date.to_datetime(self.time))
    }
}

pub(super) fn offset(seconds: i64) -> Result<Offset> {
    let within_a_day = i32::try_from(seconds).ok().filter(|seconds| seconds.abs() < 86_400);
    within_a_day
        .and_then(|seconds| Offset::from_seconds(seconds).ok())
        .ok_or_else(|| invalid_time("An offset from UTC must be less than 24 hours"))
}

/// The moment at which clocks that are `offset` from UTC show `wall`.
pub(super) fn at_offset(wall: DateTime, offset: Offset) -> Result<ZonedDateTime> {
    wall.to_zoned_datetime(TimeZone::fixed(offset)).map_err(|_| Error::overflow())
}
