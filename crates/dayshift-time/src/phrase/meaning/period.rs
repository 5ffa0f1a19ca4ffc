//! A day's place in a week, a month, a quarter or a year.

use jiff::civil::{Date, Weekday};

use super::super::civil::{self, invalid_date};
use super::super::parts::{Amount, Counted, Edge, Pick, Unit};
use super::{Meaning, add_months, in_week_of, nth_weekday, spell};
use crate::{Error, Result, text};

/// The days of a week, a month or a longer unit of the calendar.
#[derive(Clone, Copy)]
pub(super) struct Dates {
    pub first: Date,
    pub last: Date,
    pub unit: Unit,
}

impl Dates {
    /// The day, week, month or longer unit that holds `date`.
    pub fn around(date: Date, unit: Unit) -> Result<Self> {
        let (first, last, unit) = match unit {
            Unit::Week | Unit::Fortnight => {
                (in_week_of(date, Weekday::Monday)?, in_week_of(date, Weekday::Sunday)?, Unit::Week)
            }
            Unit::Month => (date.first_of_month(), date.last_of_month(), unit),
            Unit::Quarter | Unit::HalfYear | Unit::Year | Unit::Decade | Unit::Century => {
                let length = Amount::of(1, unit).months;
                let month = i64::from(date.year()) * 12 + i64::from(date.month()) - 1;
                let first = add_months(date.first_of_month(), -month.rem_euclid(length))?;
                (first, add_months(first, length - 1)?.last_of_month(), unit)
            }
            _ => (date, date, Unit::Day),
        };
        Ok(Self { first, last, unit })
    }
}

impl Meaning<'_> {
    /// The day of `period` that the phrase names, or its first.
    pub(super) fn place_in(&mut self, period: Dates, day: Option<i64>) -> Result<Date> {
        let parts = self.parts;
        let weekday = parts.weekday.map(|(weekday, _)| weekday);
        match (day, parts.pick, weekday, parts.edge) {
            (Some(day), None, ..) if period.unit == Unit::Month => {
                let date =
                    civil::date(period.first.year().into(), period.first.month().into(), day)?;
                self.check_weekday(weekday, date);
                Ok(date)
            }
            // "Tuesday the 8th next week".
            (Some(day), None, ..) if period.unit == Unit::Week => {
                let mut week = period.first.series(jiff::Span::new().days(1)).take(7);
                let date = week.find(|date| i64::from(date.day()) == day);
                let date = date.ok_or_else(|| self.senseless("names two different days"))?;
                self.check_weekday(weekday, date);
                Ok(date)
            }
            (None, Some(pick), ..) => self.pick(period, pick, weekday),
            (None, None, Some(weekday), _) if period.unit == Unit::Week => {
                in_week_of(period.first, weekday)
            }
            (None, None, None, Some(edge)) => self.edge(period, edge),
            (None, None, None, None) => self.whole(period),
            _ => Err(self.senseless("does not name one day")),
        }
    }

    fn edge(&mut self, period: Dates, edge: Edge) -> Result<Date> {
        let (name, date) = match (edge, period.unit) {
            (Edge::Start, _) => return Ok(period.first),
            (Edge::End, Unit::Week) => {
                let friday = in_week_of(period.first, Weekday::Friday)?;
                // Said at the weekend, the end of this week is not behind us.
                let is_over =
                    (friday..=period.last).contains(&self.now.date()) && friday != self.now.date();
                ("end", if is_over { period.last } else { friday })
            }
            (Edge::End, _) => return Ok(period.last),
            (Edge::Middle, Unit::Week) => ("middle", civil::add_days(period.first, 2)?),
            (Edge::Middle, Unit::Month) => ("middle", civil::add_days(period.first, 14)?),
            (Edge::Middle, Unit::Quarter) => {
                ("middle", civil::add_days(add_months(period.first, 1)?, 14)?)
            }
            (Edge::Middle, unit) => {
                ("middle", add_months(period.first, Amount::of(1, unit).months / 2)?)
            }
        };
        if self.parts.portion.is_some() {
            self.whole(period)?;
        } else {
            self.warnings.add(format!("Took the {name} of the period as {}", spell(date)));
        }
        Ok(date)
    }

    fn pick(&mut self, period: Dates, pick: Pick, weekday: Option<Weekday>) -> Result<Date> {
        let Pick { nth, of } = pick;
        let outside = if nth < 0 {
            civil::add_days(period.last, 1)
        } else {
            civil::add_days(period.first, -1)
        }?;
        let date = match of {
            Counted::Named(weekday) => nth_weekday(outside, nth, weekday)?,
            // As in ISO 8601, a week belongs to the period that holds its Thursday.
            Counted::Unit(Unit::Week) => nth_weekday(outside, nth, Weekday::Thursday)?,
            Counted::Unit(Unit::Month) => add_months(outside, nth)?.first_of_month(),
            Counted::Unit(unit @ (Unit::Day | Unit::Weekday | Unit::WorkDay)) => {
                self.add_dates(outside, &Amount::of(nth, unit))?
            }
            Counted::Unit(_) => return Err(self.senseless("does not name one day")),
        };
        if nth == 0 || !(period.first..=period.last).contains(&date) {
            return Err(self.does_not_exist(period));
        }
        let Counted::Unit(unit @ (Unit::Week | Unit::Month)) = of else {
            self.check_weekday(weekday, date);
            return Ok(date);
        };
        let inner = Dates::around(date, unit)?;
        let date = match (weekday, self.parts.edge) {
            (Some(weekday), _) if unit == Unit::Week => in_week_of(date, weekday)?,
            (Some(_), _) => return Err(self.senseless("does not name one day")),
            (None, Some(edge)) => self.edge(inner, edge)?,
            (None, None) => self.whole(inner)?,
        };
        if unit == Unit::Week {
            let Dates { first, last, .. } = inner;
            self.warnings.add(format!("Took {date}, in the period from {first} to {last}"));
        }
        Ok(date)
    }

    pub(super) fn does_not_exist(&self, within: Dates) -> Error {
        let input = text::quoted(self.input);
        invalid_date(format!("{input} does not exist between {} and {}", within.first, within.last))
    }
}
