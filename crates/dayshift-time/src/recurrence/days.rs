//! Which days a rule allows, worked out a month at a time.
//!
//! Days are counted from 1970-01-01, and wall times in seconds from its midnight.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

pub(super) const DAY: i64 = 86_400;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

pub(super) fn wall_seconds(wall: DateTime) -> i64 {
    let since = wall.duration_since(EPOCH);
    since.as_secs() - i64::from(since.subsec_nanos() < 0)
}

pub(super) fn wall_time(seconds: i64) -> Option<DateTime> {
    EPOCH.checked_add(SignedDuration::from_secs(seconds)).ok()
}

pub(super) fn day_number(date: Date) -> i64 {
    wall_seconds(date.to_datetime(Time::MIN)) / DAY
}

pub(super) fn date_of(day: i64) -> Option<Date> {
    wall_time(day * DAY).map(DateTime::date)
}

/// The weekday of a day, where Monday is 0.
pub(super) fn weekday_of(day: i64) -> i64 {
    (day + 3).rem_euclid(7)
}

/// A weekday (Monday is 0) and which of them is meant: 0 for each, -1 for the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NthWeekday {
    pub nth: i64,
    pub weekday: i64,
}

impl NthWeekday {
    pub fn each(weekday: i64) -> Self {
        Self { nth: 0, weekday }
    }
}

/// The conditions on a day. An empty list allows all, and negative numbers count from the end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Days {
    pub years: Vec<i64>,
    pub months: Vec<i64>,
    pub weeks: Vec<i64>,
    pub year_days: Vec<i64>,
    pub month_days: Vec<i64>,
    /// Days of the month that move to the nearest of Monday to Friday: cron's `W`.
    pub near_days: Vec<i64>,
    pub weekdays: Vec<NthWeekday>,
    pub week_start: i64,
    /// Whether "the third Friday" is the year's and not the month's.
    pub nth_in_year: bool,
    /// Whether the day of the month or the weekday is enough, as in cron.
    pub either: bool,
    /// Whether a day past the end of a month means its last day.
    pub clamp: bool,
}

/// A month's allowed days: bit 0 is the day `first`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Month {
    pub first: i64,
    pub length: i64,
    pub allowed: u64,
}

impl Days {
    /// What working out one month costs, in candidates.
    pub fn cost(&self) -> usize {
        2 + (self.year_days.len() + self.month_days.len() + self.weekdays.len()) / 4
            + self.weeks.len().min(1) * 8
    }

    /// The month that holds `day`, or `None` past the last year that there is or is allowed.
    pub fn month_of(&self, day: i64) -> Option<Month> {
        let date = date_of(day)?;
        let first = day - i64::from(date.day()) + 1;
        let mut month = Month { first, length: date.days_in_month().into(), allowed: 0 };
        let year = date.year().into();
        if self.years.last().is_some_and(|&last| last < year) {
            return None;
        }
        let is_left_out = |list: &[i64], value| !list.is_empty() && !list.contains(&value);
        if is_left_out(&self.months, date.month().into()) || is_left_out(&self.years, year) {
            return Some(month);
        }
        let in_month = (first, month.length);
        let in_year = (day - i64::from(date.day_of_year()) + 1, date.days_in_year().into());
        let by_date = self.by_month_day(month);
        let by_weekday = self.by_weekday(month, if self.nth_in_year { in_year } else { in_month });
        month.allowed = if self.either { by_date | by_weekday } else { by_date & by_weekday };
        month.allowed &= (1 << month.length) - 1;
        if !self.year_days.is_empty() {
            month.allowed &= month.bits(self.year_days.iter().map(|&nth| nth_day(in_year, nth)));
        }
        if !self.weeks.is_empty() {
            month.allowed &= self.by_week(month);
        }
        Some(month)
    }

    pub fn allows(&self, day: i64) -> bool {
        self.month_of(day).is_some_and(|month| month.allowed >> (day - month.first) & 1 == 1)
    }

    /// Whether any day is ever allowed.
    pub fn allows_any(&self) -> bool {
        self.every_layout().any(|month| month.allowed != 0)
    }

    /// Whether `other`, which has the same years, allows the same days, however it is written.
    pub fn are_same(&self, other: &Self) -> bool {
        let allowed = |month: Month| month.allowed;
        self == other || self.every_layout().map(allowed).eq(other.every_layout().map(allowed))
    }

    /// The months of its years, or else of 28 years that hold every layout that a year can have.
    fn every_layout(&self) -> impl Iterator<Item = Month> {
        let (year, months) = self.years.first().map_or((2001, 28 * 12), |&year| (year, usize::MAX));
        let first = self.month_of(day_number(Date::constant(year as i16, 1, 1)));
        std::iter::successors(first, |month| self.month_of(month.first + month.length)).take(months)
    }

    /// The first day of the week that holds `day`.
    pub fn week_of(&self, day: i64) -> i64 {
        day - (weekday_of(day) - self.week_start).rem_euclid(7)
    }

    fn by_month_day(&self, month: Month) -> u64 {
        if self.month_days.is_empty() && self.near_days.is_empty() {
            return u64::MAX;
        }
        let span = (month.first, month.length);
        let most = if self.clamp { month.length } else { i64::MAX };
        let exact = self.month_days.iter().map(|&nth| nth_day(span, nth.min(most)));
        let near = self.near_days.iter().filter(|nth| nth.abs() <= month.length).map(|&nth| {
            let day = nth_day(span, nth);
            match weekday_of(day) {
                5 if day == month.first => day + 2,
                5 => day - 1,
                6 if day == nth_day(span, -1) => day - 2,
                6 => day + 1,
                _ => day,
            }
        });
        month.bits(exact.chain(near))
    }

    fn by_weekday(&self, month: Month, span: (i64, i64)) -> u64 {
        const EACH_WEEK: u64 = 1 | 1 << 7 | 1 << 14 | 1 << 21 | 1 << 28;
        if self.weekdays.is_empty() {
            return u64::MAX;
        }
        self.weekdays.iter().fold(0, |bits, &NthWeekday { nth, weekday }| {
            let on_or_after = |day: i64| day + (weekday - weekday_of(day)).rem_euclid(7);
            bits | match nth {
                0 => EACH_WEEK << (on_or_after(month.first) - month.first),
                1.. => month.bits([on_or_after(span.0 + 7 * (nth - 1))]),
                _ => month.bits([on_or_after(span.0 + span.1 + 7 * nth)]),
            }
        })
    }

    fn by_week(&self, month: Month) -> u64 {
        // A week belongs to the year that holds its fourth day.
        let is_chosen = |week: &i64| {
            date_of(week + 3).is_some_and(|middle| {
                let day = i64::from(middle.day_of_year());
                let length = middle.days_in_year();
                let numbers = [(day - 1) / 7 + 1, -((i64::from(length) - day) / 7 + 1)];
                numbers.iter().any(|number| self.weeks.binary_search(number).is_ok())
            })
        };
        let weeks = (self.week_of(month.first)..month.first + month.length).step_by(7);
        month.bits(weeks.filter(is_chosen).flat_map(|week| week..week + 7))
    }
}

impl Month {
    pub fn holds(self, day: i64) -> bool {
        (self.first..self.first + self.length).contains(&day)
    }

    fn bits(self, days: impl IntoIterator<Item = i64>) -> u64 {
        let inside = days.into_iter().filter(|&day| self.holds(day));
        inside.fold(0, |bits, day| bits | 1 << (day - self.first))
    }
}

/// The `nth` day of a span, from its end if negative. It may lie outside the span.
fn nth_day((first, length): (i64, i64), nth: i64) -> i64 {
    if nth > 0 { first + nth - 1 } else { first + length + nth }
}
