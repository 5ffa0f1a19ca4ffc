//! What a cron line's fields mean in one dialect.

use super::daily;
use super::field::{Field, Kind};
use crate::recurrence::days::{Days, NthWeekday};
use crate::recurrence::rule::{Clock, Rule, Timing};
use crate::recurrence::{Dialect, invalid, sorted};
use crate::{Result, Warnings};

/// A line's fields, in upper case.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a> {
    pub dialect: Dialect,
    pub second: Option<&'a str>,
    pub minute: &'a str,
    pub hour: &'a str,
    pub month_day: &'a str,
    pub month: &'a str,
    pub weekday: &'a str,
    pub year: &'a str,
}

/// Whether a day field leaves the choice to the other one.
pub(super) fn is_open(field: &str) -> bool {
    matches!(field, "*" | "?")
}

impl<'a> Fields<'a> {
    /// `words` as `dialect` lays them out, if it has that many.
    pub fn of(words: &[&'a str], dialect: Dialect) -> Option<Self> {
        let has_seconds = match (dialect, words.len()) {
            (Dialect::Unix | Dialect::Kubernetes, 5) | (Dialect::Aws, 6) => false,
            (Dialect::Unix | Dialect::Quartz, 6 | 7) | (Dialect::Spring, 6) => true,
            _ => return None,
        };
        let rest = &words[usize::from(has_seconds)..];
        Some(Self {
            dialect,
            second: has_seconds.then_some(words[0]),
            minute: rest[0],
            hour: rest[1],
            month_day: rest[2],
            month: rest[3],
            weekday: rest[4],
            year: rest.get(5).unwrap_or(&"*"),
        })
    }

    /// Whether its days are the same however weekdays are numbered and day fields are joined.
    pub fn has_plain_days(&self) -> bool {
        let is_numbered = self.weekday.contains(|c: char| c.is_ascii_digit());
        is_open(self.weekday) || (is_open(self.month_day) && !is_numbered)
    }

    pub fn read(&self, warnings: &mut Warnings) -> Result<Rule> {
        let clock = Clock {
            seconds: self.field(Kind::Second).values(self.second.unwrap_or("0"), warnings)?,
            minutes: self.field(Kind::Minute).values(self.minute, warnings)?,
            hours: self.field(Kind::Hour).values(self.hour, warnings)?,
        };
        let mut days = Days::default();
        if !is_open(self.month_day) {
            self.read_month_days(&mut days, warnings)?;
        }
        if self.month != "*" {
            days.months = self.field(Kind::Month).values(self.month, warnings)?;
        }
        if !is_open(self.weekday) {
            days.weekdays = self.weekdays(warnings)?;
        }
        if self.year != "*" {
            days.years = self.field(Kind::Year).values(self.year, warnings)?;
        }
        days.either = self.is_either_day_enough(warnings)?;

        let is_unix = self.dialect == Dialect::Unix;
        if is_unix && self.second.is_some() {
            warnings.add("The first of the cron line's fields was read as seconds");
        }
        let is_wildcard = is_unix && (self.minute.starts_with('*') || self.hour.starts_with('*'));
        daily(
            if is_wildcard { Timing::UnixWildcard } else { Timing::Cron(self.dialect) },
            days,
            clock,
        )
    }

    fn field(&self, kind: Kind) -> Field {
        Field::new(kind, self.dialect)
    }

    fn read_month_days(&self, days: &mut Days, warnings: &mut Warnings) -> Result<()> {
        let field = self.field(Kind::MonthDay);
        let mut exact = Vec::new();
        let mut near = Vec::new();
        for item in self.month_day.split(',') {
            if self.dialect == Dialect::Kubernetes || !item.contains(['L', 'W']) {
                exact.extend(field.values(item, warnings)?);
                continue;
            }
            let (day, list) = match item.strip_suffix('W') {
                Some(day) => (day, &mut near),
                None => (item, &mut exact),
            };
            list.push(match day.strip_prefix("L-") {
                Some("0") => -1,
                Some(before) => -1 - field.value(before)?,
                None if day == "L" => -1,
                None => field.value(day).map_err(|_| field.refuse(item))?,
            });
        }
        days.month_days = sorted(exact);
        days.near_days = sorted(near);
        Ok(())
    }

    fn weekdays(&self, warnings: &mut Warnings) -> Result<Vec<NthWeekday>> {
        let field = self.field(Kind::Weekday);
        let is_quartz_like = self.dialect.is_quartz_like();
        if is_quartz_like && self.weekday.contains('#') && self.weekday.contains(',') {
            return Err(invalid(format!("{} takes no list of weekdays with a #", self.dialect))
                .with_hint("Write a schedule for each"));
        }
        let mut weekdays = Vec::new();
        for item in self.weekday.split(',') {
            let (nth, values) = if self.dialect == Dialect::Kubernetes {
                (0, field.values(item, warnings)?)
            } else if item == "L" && is_quartz_like {
                // Alone, it is the last day of the week.
                (0, vec![field.last])
            } else if let Some(day) = item.strip_suffix("#L").or(item.strip_suffix('L')) {
                (-1, vec![field.value(day).map_err(|_| field.refuse(item))?])
            } else if let Some((day, nth)) = item.split_once('#') {
                let nth = nth.parse().ok().filter(|nth| (1..=5).contains(nth));
                (nth.ok_or_else(|| field.refuse(item))?, vec![field.value(day)?])
            } else {
                (0, field.values(item, warnings)?)
            };
            let from_monday = |day: i64| (day - field.first + 6) % 7;
            weekdays
                .extend(values.iter().map(|&day| NthWeekday { nth, weekday: from_monday(day) }));
        }
        Ok(sorted(weekdays))
    }

    /// Whether the two day fields join by "or". Each dialect has its own answer.
    fn is_either_day_enough(&self, warnings: &mut Warnings) -> Result<bool> {
        let Self { dialect, month_day, weekday, .. } = *self;
        if dialect.is_quartz_like() && (month_day == "?") == (weekday == "?") {
            let message =
                format!("{dialect} needs a ? for either the day of the month or the weekday");
            return Err(invalid(message).with_hint(dialect.layout()));
        }
        if is_open(month_day) || is_open(weekday) {
            return Ok(false);
        }
        let is_star = |field: &str| match dialect {
            Dialect::Unix => field.starts_with('*'),
            _ => field.split(',').any(|item| is_open(item.strip_suffix("/1").unwrap_or(item))),
        };
        let either = dialect != Dialect::Spring && !is_star(month_day) && !is_star(weekday);
        let both = "The day of the month and the weekday must both match";
        warnings.add(match dialect {
            _ if either => format!(
                "Either the day of the month or the weekday is enough for a run, as in {dialect}"
            ),
            Dialect::Spring => format!("{both}, as in Spring; with dialect unix either is enough"),
            _ => format!("{both}, as in {dialect} when one starts with *"),
        });
        Ok(either)
    }
}
