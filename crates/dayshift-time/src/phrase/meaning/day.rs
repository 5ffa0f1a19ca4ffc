//! Which day a phrase names.

use jiff::civil::{Date, Weekday};

use super::super::civil::{self, invalid_date};
use super::super::parts::{Unit, Which, Window, Year, Yearly};
use super::super::{DateOrder, Prefer};
use super::period::Dates;
use super::{Meaning, in_week_of, nth_weekday, spell};
use crate::{Error, Result, text};

/// A two-digit year is at most this far ahead.
const YEARS_AHEAD: i64 = 20;

impl Meaning<'_> {
    /// The day that the phrase names, before its steps, if `today` is where its lead ends.
    pub(super) fn day(&mut self, today: Date) -> Result<Date> {
        let parts = self.parts;
        let scope = parts.lead.map(|lead| lead.finest);
        let (yearly, day) = self.month_and_day()?;
        let weekday = parts.weekday.map(|(weekday, _)| weekday);
        if let Some(days) = parts.relative_day {
            return self.relative_day(civil::add_days(today, days)?, yearly, day);
        }
        if let Some(unit) = scope.filter(|_| parts.window == Some(Window::Whole)) {
            return self.whole_units(today, unit);
        }
        if parts.era.is_some() && yearly.is_some() {
            return Err(self.senseless("does not say in which year"));
        }
        let year = match (self.year(), scope) {
            (Some(_), Some(_)) => return Err(self.senseless("gives both a year and a distance")),
            (None, Some(unit))
                if unit == Unit::Year || (unit > Unit::Year && !parts.lead_is_period) =>
            {
                Some(today.year().into())
            }
            (year, _) => year,
        };
        let has_place = day.is_some()
            || parts.pick.is_some()
            || parts.edge.is_some()
            || parts.portion.is_some();
        match (yearly, year, scope) {
            (Some(yearly), Some(year), _) => self.in_year(yearly, year, day),
            (Some(yearly), None, None) => {
                let year = self.likely_year(yearly, day, today)?;
                self.in_year(yearly, year, day)
            }
            (Some(_), None, Some(_)) => Err(self.senseless("names two different days")),
            (None, Some(year), None) => {
                let unit = parts.era.unwrap_or(Unit::Year);
                self.place_in(Dates::around(civil::date(year, 1, 1)?, unit)?, day)
            }
            (None, _, Some(unit)) if unit >= Unit::Week && (has_place || weekday.is_some()) => {
                self.place_in(Dates::around(today, unit)?, day)
            }
            (None, _, Some(unit)) => {
                if day.is_some() || parts.pick.is_some() {
                    return Err(self.senseless("names two different days"));
                }
                if parts.lead_is_period && parts.steps.is_empty() {
                    self.whole(Dates::around(today, unit)?)?;
                }
                self.check_weekday(weekday, today);
                Ok(today)
            }
            (None, None, None) if day.is_some() || parts.pick.is_some() => {
                self.in_some_month(day, today)
            }
            (None, None, None) => match parts.weekday {
                Some((weekday, which)) => self.weekday(weekday, which, today),
                None if parts.edge.is_some() => Err(self.senseless("does not say of what")),
                None => Ok(today),
            },
        }
    }

    /// "Tomorrow", held against whatever else the phrase says of that day.
    fn relative_day(
        &mut self,
        date: Date,
        yearly: Option<Yearly>,
        day: Option<i64>,
    ) -> Result<Date> {
        let year = self.year().unwrap_or(date.year().into());
        let agrees = match yearly {
            Some(yearly) => self.in_year(yearly, year, day)? == date,
            None => {
                year == i64::from(date.year()) && day.is_none_or(|day| day == i64::from(date.day()))
            }
        };
        if !agrees || self.parts.pick.is_some() {
            return Err(invalid_date(format!(
                "{} names two different days",
                text::quoted(self.input)
            ))
            .with_hint(format!("Today is {}", spell(self.now.date()))));
        }
        self.check_weekday(self.parts.weekday.map(|(weekday, _)| weekday), date);
        Ok(date)
    }

    fn year(&mut self) -> Option<i64> {
        Some(match self.parts.year? {
            Year::Full(year) => {
                let is_far = matches!(year, 1000..1900 | 2100..2400) && self.parts.era.is_none();
                if is_far && year % 100 % 15 == 0 && year % 100 < 60 && self.parts.clock.is_none() {
                    self.warnings.add(format!("Took {year} as a year, not as a time of day"));
                }
                year
            }
            Year::TwoDigits(digits) => {
                let latest = i64::from(self.now.year()) + YEARS_AHEAD;
                let year = latest - (latest - digits).rem_euclid(100);
                self.warnings.add(format!("Took the year {digits:02} as {year}"));
                year
            }
        })
    }

    /// The month and the day, which a numeric date gives in one order or the other.
    fn month_and_day(&mut self) -> Result<(Option<Yearly>, Option<i64>)> {
        let parts = self.parts;
        let Some((first, second)) = parts.pair else { return Ok((parts.yearly, parts.day)) };
        if parts.yearly.is_some() || parts.day.is_some() {
            return Err(self.senseless("names two different days"));
        }
        let order = self.reader.date_order;
        let is_month = |number| (1..=12).contains(&number);
        let day_first = match (is_month(first), is_month(second), order) {
            (true, true, None) if first != second && second > 0 => {
                return Err(self.two_orders(first, second));
            }
            (true, true, _) | (false, false, _) => order == Some(DateOrder::Dmy),
            (_, day_first, _) => day_first,
        };
        let (month, day) = if day_first { (second, first) } else { (first, second) };
        if order.is_some_and(|order| day_first != (order == DateOrder::Dmy)) {
            self.warnings.add(format!(
                "There is no month {day}: took it as the day, against the date order"
            ));
        }
        Ok((Some(Yearly::Month(month)), Some(day)))
    }

    fn two_orders(&mut self, first: i64, second: i64) -> Error {
        let year = self.year().map(|year| format!(" {year}")).unwrap_or_default();
        let name =
            |month: i64, day: i64| format!("{day} {}{year}", text::MONTHS[month as usize - 1]);
        invalid_date(format!(
            "{} could be {} or {}",
            text::quoted(self.input),
            name(first, second),
            name(second, first),
        ))
        .with_hint(
            "Name the month or write YYYY-MM-DD; where there is a date_order, give mdy or dmy",
        )
    }

    pub(super) fn in_year(&mut self, yearly: Yearly, year: i64, day: Option<i64>) -> Result<Date> {
        let period = match yearly {
            Yearly::Month(month) => Dates::around(civil::date(year, month, 1)?, Unit::Month)?,
            Yearly::Week(week) => Dates::around(civil::week_date(year, week, 1)?, Unit::Week)?,
            Yearly::Quarter(quarter @ 1..=4) => {
                Dates::around(civil::date(year, quarter * 3, 1)?, Unit::Quarter)?
            }
            Yearly::Half(half) => Dates::around(civil::date(year, half * 6, 1)?, Unit::HalfYear)?,
            Yearly::Quarter(other) => {
                return Err(invalid_date(format!("There is no quarter {other}")));
            }
            Yearly::Named(named, plus) => {
                let date = civil::add_days(named.in_year(year, self.warnings)?, plus)?;
                if self.parts.pick.is_some() || day.is_some_and(|day| day != i64::from(date.day()))
                {
                    return Err(self.senseless("names two different days"));
                }
                if let Some(region) = named.region {
                    self.warnings.add(format!("Took the holiday as kept in {region}: {date}"));
                }
                if self.parts.weekend {
                    return nth_weekday(civil::add_days(date, -4)?, 1, Weekday::Saturday);
                }
                self.check_weekday(self.parts.weekday.map(|(weekday, _)| weekday), date);
                return Ok(date);
            }
        };
        self.place_in(period, day)
    }

    fn weekday(&mut self, weekday: Weekday, which: Option<Which>, today: Date) -> Result<Date> {
        let is_past = self.reader.prefer == Some(Prefer::Past);
        let sign = which.map(Which::sign).filter(|sign| *sign != 0);
        let is_today = today.weekday() == weekday
            || (self.parts.weekend && today.weekday() == Weekday::Sunday);
        let date = match sign {
            // On a Sunday, last weekend is not the one that began yesterday.
            Some(-1) if is_today => nth_weekday(in_week_of(today, weekday)?, -1, weekday)?,
            Some(sign) => nth_weekday(today, sign, weekday)?,
            None if is_today => today,
            None => nth_weekday(today, if is_past { -1 } else { 1 }, weekday)?,
        };
        let this_week = in_week_of(today, weekday)?;
        let other = match which {
            Some(Which::Next | Which::Last) if date == this_week => {
                civil::add_days(date, 7 * sign.unwrap_or(0))?
            }
            Some(Which::This) if date != this_week && !is_today => this_week,
            None if self.reader.prefer.is_none() && is_today => civil::add_days(this_week, 7)?,
            None if self.reader.prefer.is_none() => civil::add_days(date, -7)?,
            _ => return Ok(date),
        };
        let name = text::weekday(weekday);
        self.warnings.add(format!("Took the {name} as {date}; it could also mean {other}"));
        Ok(date)
    }
}
