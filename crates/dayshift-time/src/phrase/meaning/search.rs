//! Finding near today the day, the month or the year that a phrase leaves out.

use std::cmp::Ordering;

use jiff::civil::{Date, Weekday};

use super::super::Prefer;
use super::super::civil::{self, invalid_date};
use super::super::parts::{Unit, Which, Yearly};
use super::period::Dates;
use super::{Meaning, add_months, in_week_of, spell};
use crate::{Result, Warnings, text};

/// How near today a date with no year must be to be taken from the year before or after.
const NEAR_DAYS: i64 = 92;
/// How near a month of this year must be for "last" and "next" to pass over it.
const NEAR_MONTHS: i64 = 2;
/// 29 February can be eight years away.
const YEARS_SEARCHED: i64 = 9;
/// A Friday the 31st can be twenty months away.
const MONTHS_SEARCHED: i64 = 24;

impl Meaning<'_> {
    /// The day to search from, so that "Wednesday 9am" falls on the preferred side of now.
    pub(super) fn first_day_to_search(&self) -> Date {
        let parts = self.parts;
        let today = self.now.date();
        let has_time = parts.has_time() || parts.edge.is_some();
        let (sign, wrong_side) = match self.reader.prefer {
            _ if parts.missing().is_none() || (!has_time && parts.steps.is_empty()) => {
                return today;
            }
            Some(Prefer::Future) => (1, Ordering::Less),
            Some(Prefer::Past) => (-1, Ordering::Greater),
            None => return today,
        };
        // The day that is found from `from`, and whether the answer is on the wrong side.
        let search = |from| {
            self.quietly(|quiet| {
                quiet.today = from;
                let (moment, has_time) = quiet.moment().ok()?;
                let (first, last) = quiet.span.unwrap_or((moment.date(), moment.date()));
                let day = today.clamp(first, last);
                let side = if has_time { moment.cmp(self.now) } else { day.cmp(&today) };
                Some((quiet.base, side == wrong_side))
            })
        };
        let Some((found, true)) = search(today) else { return today };
        let next = civil::add_days(found, sign).ok();
        next.filter(|next| matches!(search(*next), Some((_, false)))).unwrap_or(today)
    }

    /// Runs `find` for a candidate that may not be taken, and so warns of nothing.
    fn quietly<T>(&self, find: impl FnOnce(&mut Meaning) -> T) -> T {
        find(&mut Meaning::new(self.reader, self.input, self.parts, self.now, &mut Warnings::new()))
    }

    /// The way to search from today, and whether today itself is left out.
    fn search(&self) -> Option<(i64, bool)> {
        match (self.parts.which.map(Which::sign), self.reader.prefer) {
            (Some(0), _) | (None, None) => None,
            (Some(sign), _) => Some((sign, true)),
            (None, Some(Prefer::Future)) => Some((1, false)),
            (None, Some(Prefer::Past)) => Some((-1, false)),
        }
    }

    /// The year of a date that was given without one.
    pub(super) fn likely_year(
        &mut self,
        yearly: Yearly,
        day: Option<i64>,
        today: Date,
    ) -> Result<i64> {
        let parts = self.parts;
        let this_year = i64::from(today.year());
        let is_whole = day.is_none() && parts.pick.is_none() && parts.edge.is_none();
        // A period that has begun is still the present one.
        let today = match yearly {
            Yearly::Month(_) if is_whole => today.first_of_month(),
            Yearly::Quarter(_) if is_whole => Dates::around(today, Unit::Quarter)?.first,
            Yearly::Half(_) if is_whole => Dates::around(today, Unit::HalfYear)?.first,
            Yearly::Week(_) if is_whole => in_week_of(today, Weekday::Monday)?,
            _ => today,
        };
        let date_in = |year| {
            self.quietly(|quiet| {
                let date = quiet.in_year(yearly, year, day).ok()?;
                // "Late March" is of the same year as "March".
                Some(quiet.around.filter(|_| is_whole).unwrap_or(date))
            })
        };
        let days_to = |date: Date| today.duration_until(date).as_hours() / 24;
        let first = |(sign, strict): (i64, bool)| {
            let fits = |date| days_to(date) * sign >= i64::from(strict);
            let mut years = (0..YEARS_SEARCHED).map(|count| this_year + count * sign);
            years.find(|year| date_in(*year).is_some_and(fits))
        };
        if let Some(search) = self.search() {
            let year = first(search).unwrap_or(this_year);
            return Ok(match (yearly, parts.which) {
                (Yearly::Month(month), Some(which @ (Which::Last | Which::Next)))
                    if day.is_none() && parts.pick.is_none() && year == this_year =>
                {
                    self.pointed_year(month, which, today)
                }
                _ => year,
            });
        }
        // "This December" is never last year's.
        let earliest = this_year - i64::from(parts.which.is_none());
        let neighbours = [this_year, this_year + 1, earliest];
        let where_date = |fits: &dyn Fn(Date) -> bool| {
            neighbours.into_iter().find(|year| date_in(*year).is_some_and(fits))
        };
        let is_holiday = matches!(yearly, Yearly::Named(..)) && parts.which.is_none();
        let looks_ahead = is_holiday || matches!((yearly, day), (Yearly::Month(2), Some(29)));
        let year = (parts.weekday.filter(|_| day.is_some() && !parts.weekend))
            .and_then(|(weekday, _)| where_date(&|date| date.weekday() == weekday))
            .or_else(|| looks_ahead.then(|| first((1, false))).flatten())
            .or_else(|| where_date(&|date| days_to(date).abs() <= NEAR_DAYS))
            .unwrap_or(this_year);
        self.warnings.add(format!("No year was given: took {year}"));
        Ok(year)
    }

    /// The year of "last September" or "next May", where this year's lies on that side of today.
    fn pointed_year(&mut self, month: i64, which: Which, today: Date) -> i64 {
        let this_year = i64::from(today.year());
        let beyond = this_year + which.sign();
        // So near, it would be called "this September" or "last month".
        let is_near = (month - i64::from(today.month())).abs() <= NEAR_MONTHS;
        let (year, other) = if is_near { (beyond, this_year) } else { (this_year, beyond) };
        let name = text::MONTHS[month as usize - 1];
        self.warnings.add(format!("Took {name} {year}; it could also mean {name} {other}"));
        year
    }

    /// "The 22nd", "Friday the 13th" or "the first Monday", in the first month that has one.
    pub(super) fn in_some_month(&mut self, day: Option<i64>, today: Date) -> Result<Date> {
        if let Some(day) = day.filter(|day| !(1..=31).contains(day)) {
            return Err(invalid_date(format!("No month has a day {day}")));
        }
        let (weekday, which) = self.parts.weekday.unzip();
        let pointed = which.flatten().map(Which::sign).filter(|sign| *sign != 0);
        let asked = pointed.map(|sign| (sign, true)).or(self.search());
        let (sign, strict) = asked.unwrap_or((1, false));
        let month = |count: i64| Dates::around(add_months(today, count * sign)?, Unit::Month);
        let date_in = |count| self.quietly(|quiet| quiet.place_in(month(count)?, day)).ok();
        let is_weekend = self.parts.weekend && day.is_some();
        let has_weekday =
            |date: Date| is_weekend || weekday.is_none_or(|weekday| weekday == date.weekday());
        let fits = |date| today.duration_until(date).as_hours() * sign >= i64::from(strict);
        // With no preference, a weekday that fits this month's date settles the matter.
        let settled = asked.is_none()
            && weekday.is_some()
            && !is_weekend
            && date_in(0).is_some_and(has_weekday);
        let count = (0..MONTHS_SEARCHED)
            .find(|count| {
                settled || date_in(*count).is_some_and(|date| fits(date) && has_weekday(date))
            })
            .unwrap_or(0);
        if self.parts.day_could_be_hour && count > 1 {
            let message =
                format!("The number in {} could be a day or an hour", text::quoted(self.input));
            return Err(invalid_date(message).with_hint("Add the month, or am or pm"));
        }
        let date = self.place_in(month(count)?, day)?;
        if asked.is_none() || count > 1 {
            self.warnings.add(format!("No month was given: took {}", spell(date)));
        }
        Ok(date)
    }
}
