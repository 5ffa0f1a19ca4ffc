//! Holiday calendars for countries, their subdivisions and financial markets.
//!
//! The data is generated from Python's `holidays` and `exchange_calendars`, and a calendar is
//! unpacked when it is first used.
//!
//! ```
//! use dayshift_time::{Warnings, holiday};
//!
//! let bavaria = holiday::find("Bavaria", &mut Warnings::new())?.calendar();
//! assert_eq!(bavaria.code(), "DE-BY");
//! let days = bavaria.holidays(2027, &mut Warnings::new())?;
//! assert_eq!((days[1].date.to_string().as_str(), days[1].name), ("2027-01-06", "Epiphany"));
//! # Ok::<(), dayshift_time::Error>(())
//! ```

pub(crate) mod bits;
pub(crate) mod data;
pub(crate) mod hours;
mod index;
mod place;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;

use self::data::{Data, Mark, Row};
pub(crate) use self::index::market;
pub use self::index::{Listing, calendars, data_version, find, market_data_version};
pub use self::place::of_place;
pub(crate) use self::place::{main_market, main_market_at};
use crate::{Error, ErrorKind, Result, Warnings};

/// What a bundled calendar belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A country or territory.
    Country,
    /// A state, province or region.
    Subdivision,
    /// A stock exchange or payment system.
    Market,
}

/// A named day in a calendar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holiday<'a> {
    /// The day.
    pub date: Date,
    /// Its English name. Holidays that share a day are joined by `"; "`.
    pub name: &'a str,
    /// Whether the day stands in for a holiday that falls on another.
    pub observed: bool,
    /// Whether the date is worked out from a lunar calendar, and may yet move.
    pub estimated: bool,
}

/// The holidays of one place, market or company. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Calendar(pub(crate) Arc<Data>);

impl Calendar {
    /// A calendar of one's own `days` off, which is taken to be whole for `years`.
    ///
    /// It says nothing of weekends. Days outside `years` are left out.
    pub fn custom<'a>(
        name: &str,
        years: RangeInclusive<i16>,
        days: impl IntoIterator<Item = (Date, &'a str)>,
    ) -> Self {
        Self::custom_with_make_up(name, years, days, [])
    }

    /// Like [`Self::custom`], with weekend days that are `worked`.
    pub fn custom_with_make_up<'a>(
        name: &str,
        years: RangeInclusive<i16>,
        days: impl IntoIterator<Item = (Date, &'a str)>,
        worked: impl IntoIterator<Item = Date>,
    ) -> Self {
        let clamped = |year: &i16| (*year).clamp(Date::MIN.year(), Date::MAX.year());
        let years = clamped(years.start())..=clamped(years.end());
        let entries = days.into_iter().map(|(day, name)| (bits::number(day), Mark::Holiday, name));
        let worked = worked.into_iter().map(|day| (bits::number(day), Mark::MakeUp, ""));
        Self(Arc::new(Data::new(name, name, years, entries.chain(worked).collect())))
    }

    /// The ISO 3166 or market code, or a custom calendar's name.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// The English name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A market's own zone, if its hours are known.
    pub fn zone(&self) -> Option<&TimeZone> {
        self.0.hours.zone.as_ref()
    }

    /// The years for which the calendar is whole. Asking about any other is an error.
    pub fn years(&self) -> RangeInclusive<i16> {
        self.0.years.clone()
    }

    /// The days off in `year`, in order, with substitute days and those that fall on a weekend.
    pub fn holidays(&self, year: i16, warnings: &mut Warnings) -> Result<Vec<Holiday<'_>>> {
        let days = self.marked(year, &[Mark::Holiday, Mark::Observed])?;
        self.check_coverage(date(year, 1, 1), date(year, 12, 31), warnings)?;
        Ok(days)
    }

    /// The days in `year` on which work or trading is cut short. They are working days.
    pub fn half_days(&self, year: i16) -> Result<Vec<Holiday<'_>>> {
        self.marked(year, &[Mark::HalfDay])
    }

    /// The weekend days in `year` that are worked, to make up for a long holiday.
    pub fn make_up_days(&self, year: i16) -> Result<Vec<Date>> {
        Ok(self.marked(year, &[Mark::MakeUp])?.iter().map(|day| day.date).collect())
    }

    fn marked(&self, year: i16, marks: &[Mark]) -> Result<Vec<Holiday<'_>>> {
        self.check_year(year)?;
        let rows = self.0.rows(bits::number(date(year, 1, 1)), bits::number(date(year, 12, 31)));
        Ok(rows.filter(|row| marks.contains(&row.mark)).map(|row| self.holiday(row)).collect())
    }

    pub(crate) fn holiday(&self, row: &Row) -> Holiday<'_> {
        let name = self.0.name_of(row);
        Holiday {
            date: bits::date_of(row.day),
            name,
            observed: row.mark == Mark::Observed,
            estimated: data::is_estimated(name),
        }
    }

    fn check_year(&self, year: i16) -> Result<()> {
        let Data { code, years, weekend, .. } = &*self.0;
        if years.contains(&year) {
            return Ok(());
        }
        let first = years.start();
        let last = years.end();
        let message = format!("The calendar {code} covers {first} to {last}, and not {year}");
        Err(Error::new(ErrorKind::InvalidArgument, message).with_hint(match weekend {
            Some(_) => "For other years, leave the calendar out and list the days off",
            None => "Add that year's days off to the calendar, or leave it out",
        }))
    }

    /// Refuses days that the calendar does not cover, and warns of those that may yet change.
    pub(crate) fn check_coverage(
        &self,
        first: Date,
        last: Date,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let data = &*self.0;
        self.check_year(first.year())?;
        self.check_year(last.year())?;
        // An estimate is often a day out, so one just beyond the range matters too.
        let mut estimates = bits::blocks(bits::number(first) - 1, bits::number(last) + 1)
            .flat_map(|(block, days)| bits::days(block, days & data.estimated.block(block)));
        if let Some(row) = estimates.next().and_then(|day| data.rows(day, day).next()) {
            let others = and_more(estimates.count());
            let Holiday { date, name, .. } = self.holiday(row);
            warnings.add(format!(
                "{} has estimated holidays, which may move by a day or two: {name} on {date}{others}",
                data.code
            ));
        }
        let mut disputed = bits::blocks(bits::number(first), bits::number(last))
            .flat_map(|(block, days)| bits::days(block, days & data.disputed.block(block)));
        if let Some(day) = disputed.next().map(bits::date_of) {
            warnings.add(format!(
                "Sources differ on whether {} trades on {day}{}: took it as open",
                data.code,
                and_more(disputed.count())
            ));
        }
        if let Some(year) = data.announced_until.filter(|year| last.year() > *year) {
            warnings.add(format!(
                "{} moves some working days by decree, and the data has no such move after {year}",
                data.code
            ));
        }
        Ok(())
    }
}

/// What follows the first of a list in a sentence, for `others` more.
pub(crate) fn and_more(others: usize) -> String {
    if others == 0 { String::new() } else { format!(" and {others} more") }
}
