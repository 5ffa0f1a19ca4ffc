//! One field of a cron line: its numbers, names, ranges and steps.

use crate::recurrence::{Dialect, invalid};
use crate::text::{MONTHS, quoted};
use crate::{Error, Result, Warnings};

pub(super) const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Second,
    Minute,
    Hour,
    MonthDay,
    Month,
    Weekday,
    Year,
}

/// The most values that a field has, which are the years'.
const MOST: usize = 230;

pub(super) struct Field {
    kind: Kind,
    dialect: Dialect,
    pub name: &'static str,
    pub first: i64,
    pub last: i64,
}

impl Field {
    pub fn new(kind: Kind, dialect: Dialect) -> Self {
        let (name, first, last) = match kind {
            Kind::Second => ("second", 0, 59),
            Kind::Minute => ("minute", 0, 59),
            Kind::Hour => ("hour", 0, 23),
            Kind::MonthDay => ("day of the month", 1, 31),
            Kind::Month => ("month", 1, 12),
            Kind::Weekday if dialect.is_quartz_like() => ("weekday", 1, 7),
            Kind::Weekday if dialect == Dialect::Kubernetes => ("weekday", 0, 6),
            Kind::Weekday => ("weekday", 0, 7),
            Kind::Year => ("year", 1970, 2199),
        };
        Self { kind, dialect, name, first, last }
    }

    /// The values of a list of numbers, names, ranges and steps, in order.
    pub fn values(&self, list: &str, warnings: &mut Warnings) -> Result<Vec<i64>> {
        // Sunday may have two numbers, but a week has seven days.
        let cycle = if self.kind == Kind::Weekday { 7 } else { self.last - self.first + 1 };
        let mut chosen = [false; MOST];
        for item in list.split(',') {
            let (range, mut step) = split_step(item);
            if self.dialect == Dialect::Quartz
                && range.starts_with(char::is_alphabetic)
                && step.take().is_some()
            {
                warnings.add("Quartz ignores a step after a name: write numbers to have it count");
            }
            let (low, high) = self.range(range, step.is_some())?;
            let step = step.map_or(Some(1), |step| step.parse::<u16>().ok().filter(|&n| n > 0));
            let step = step.ok_or_else(|| self.refuse(item))?;
            if i64::from(step) > cycle {
                warnings.add(format!(
                    "A step cannot reach past the end of the {} field, so it matches only once there",
                    self.name
                ));
            }
            // A range such as FRI-MON or 22-2 wraps round.
            let high = if high < low { high + cycle } else { high };
            for value in (low..=high).step_by(step.into()) {
                chosen[((value - self.first) % cycle) as usize] = true;
            }
        }
        let values = (self.first..=self.last).zip(chosen);
        Ok(values.filter_map(|(value, is_chosen)| is_chosen.then_some(value)).collect())
    }

    /// The first and last value of what stands before a step.
    fn range(&self, range: &str, has_step: bool) -> Result<(i64, i64)> {
        let is_spring_weekday = self.dialect == Dialect::Spring && self.kind == Kind::Weekday;
        let is_all = match range {
            "*" => true,
            "?" => self.dialect == Dialect::Kubernetes,
            "" => has_step && self.dialect.is_quartz_like(),
            _ => false,
        };
        if is_all {
            // Spring's week starts on Monday, so its steps do.
            return Ok((self.first + i64::from(is_spring_weekday), self.last));
        }
        let Some((low, high)) = range.split_once('-') else {
            let value = self.value(range)?;
            return Ok((value, if has_step { self.last } else { value }));
        };
        let low = self.value(low)?;
        let low = if is_spring_weekday { low % 7 } else { low };
        let high = self.value(high)?;
        let wraps = !matches!(self.dialect, Dialect::Kubernetes | Dialect::Spring);
        if high < low && (!wraps || self.kind == Kind::Year) {
            let message = format!("{} refuses {}: it runs backwards", self.dialect, quoted(range));
            return Err(invalid(message).with_hint("Write two ranges, as in 22-23,0-2"));
        }
        Ok((low, high))
    }

    pub fn value(&self, text: &str) -> Result<i64> {
        let names: &[&str] = match self.kind {
            Kind::Month => &MONTHS,
            Kind::Weekday => &WEEKDAYS,
            _ => &[],
        };
        let named = || match position(names, text)? {
            0 if self.kind == Kind::Weekday && self.dialect == Dialect::Spring => Some(7),
            index => Some(self.first + index),
        };
        let value = text.parse().ok().or_else(named);
        value.filter(|n| (self.first..=self.last).contains(n)).ok_or_else(|| self.refuse(text))
    }

    pub fn refuse(&self, text: &str) -> Error {
        let message = format!("{} does not fit the cron line's {} field", quoted(text), self.name);
        if text == "H" || text.starts_with("H(") {
            return invalid(message)
                .with_hint("Jenkins picks H from the job's name: put the number that it shows");
        }
        let more = match (self.kind, self.dialect) {
            (Kind::Month, _) => ", JAN-DEC",
            (Kind::Weekday, Dialect::Kubernetes) => " (0 is Sunday), SUN-SAT",
            (Kind::Weekday, Dialect::Quartz | Dialect::Aws) => " (1 is Sunday), SUN-SAT, FRI#3, 6L",
            (Kind::Weekday, _) => " (0 and 7 are Sunday), SUN-SAT, FRI#3, 5L",
            (Kind::MonthDay, dialect) if dialect != Dialect::Kubernetes => ", L, L-2, 15W",
            _ => "",
        };
        let Self { first, last, dialect, .. } = self;
        invalid(message).with_hint(format!(
            "It takes {first}-{last}{more}, *, lists, ranges and steps. {}",
            dialect.layout()
        ))
    }
}

/// A list's item as what comes before its `/`, and what comes after.
pub(super) fn split_step(item: &str) -> (&str, Option<&str>) {
    item.split_once('/').map_or((item, None), |(range, step)| (range, Some(step)))
}

/// Which of `names` is `text`, whole or in three letters.
pub(super) fn position(names: &[&str], text: &str) -> Option<i64> {
    let is_it =
        |name: &&str| name.eq_ignore_ascii_case(text) || name[..3].eq_ignore_ascii_case(text);
    names.iter().position(is_it).map(|index| index as i64)
}
