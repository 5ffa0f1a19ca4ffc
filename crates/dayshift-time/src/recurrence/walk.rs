//! Walking a rule's wall times in order, with no thought of zones.

use jiff::civil::Date;

use super::days::{DAY, Month, date_of, day_number, wall_seconds};
use super::rule::{Frequency, Rule};
use crate::{Error, ErrorKind, Result};

const MAX_CANDIDATES: usize = 2_000_000;

/// How many more candidates a search may examine.
pub(super) struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(MAX_CANDIDATES)
    }

    fn spend(&mut self, candidates: usize) -> Result<(), Stop> {
        self.0 = self.0.checked_sub(candidates).ok_or(Stop::OverBudget)?;
        Ok(())
    }
}

enum Stop {
    Finished,
    OverBudget,
}

/// Hands `visit` each of the rule's wall times from `from` on, for as long as it returns true.
///
/// `UNTIL` is the visitor's business, since it needs the zone.
pub(super) fn walk(
    rule: &Rule,
    from: i64,
    budget: &mut Budget,
    visit: impl FnMut(i64) -> bool,
) -> Result<()> {
    let start = wall_seconds(rule.start);
    let left = rule.count.map_or(usize::MAX, |count| count as usize);
    let mut walk = Walk { rule, start, from, left, month: Month::default(), budget, visit };
    // Only a count makes the occurrences before `from` matter.
    let begin = if rule.count.is_some() { start } else { from.max(start) };
    let offsets = rule.offsets();
    let outcome = match rule.frequency {
        _ if offsets.is_empty() => Ok(()),
        Frequency::Weekly | Frequency::Monthly | Frequency::Yearly => walk.periods(begin, &offsets),
        _ => walk.slots(begin, &offsets),
    };
    match outcome {
        Ok(()) | Err(Stop::Finished) => Ok(()),
        Err(Stop::OverBudget) => Err(Error::new(
            ErrorKind::LimitExceeded,
            format!("The rule needs more than {MAX_CANDIDATES} candidates to be examined"),
        )
        .with_hint("Replace COUNT with UNTIL, move DTSTART nearer, or ask for fewer occurrences")),
    }
}

struct Walk<'a, F> {
    rule: &'a Rule,
    start: i64,
    from: i64,
    /// What remains of the rule's count.
    left: usize,
    /// The month last looked at.
    month: Month,
    budget: &'a mut Budget,
    visit: F,
}

impl<F: FnMut(i64) -> bool> Walk<'_, F> {
    /// Walks a rule whose periods are a day or shorter, leaping over what its filters reject.
    fn slots(&mut self, begin: i64, offsets: &[i64]) -> Result<(), Stop> {
        let length = self.rule.frequency.slot();
        let origin = self.start.div_euclid(length) * length;
        let step = length * self.rule.interval;
        let mut earliest = begin.div_euclid(length) * length;
        loop {
            self.budget.spend(1)?;
            let slot = earliest + (origin - earliest).rem_euclid(step);
            let day = slot.div_euclid(DAY);
            let allowed_day = self.next_day(day, i64::MAX)?;
            earliest = if allowed_day > day { allowed_day * DAY } else { self.next_time(slot) };
            if earliest == slot {
                self.offer(slot, offsets)?;
                earliest += step;
            }
        }
    }

    /// `slot` if the clock filters allow it, or else the next time that they might.
    fn next_time(&self, slot: i64) -> i64 {
        for (values, length, count) in self.rule.clock.fields() {
            if length >= self.rule.frequency.slot() && !values.is_empty() {
                let into = slot.rem_euclid(length * count);
                let later = values.partition_point(|&value| value < into / length);
                let next = values.get(later).copied().unwrap_or(count);
                if next != into / length {
                    return slot - into + next * length;
                }
            }
        }
        slot
    }

    /// Walks a rule whose periods are weeks, months or years.
    fn periods(&mut self, begin: i64, offsets: &[i64]) -> Result<(), Stop> {
        let rule = self.rule;
        let origin = first_period(rule).ok_or(Stop::Finished)?;
        let earliest = period_of(rule, begin.div_euclid(DAY)).ok_or(Stop::Finished)?.max(origin);
        let mut period = earliest + (origin - earliest).rem_euclid(rule.interval);
        // The calendar repeats after 400 years, so a rule that is silent that long stays so.
        let cycle = match rule.frequency {
            Frequency::Weekly => 20_871,
            Frequency::Monthly => 4800,
            _ => 400,
        };
        let mut days = Vec::new();
        let mut silent = 0;
        while silent < cycle {
            let end = first_day(rule, period + 1).unwrap_or(day_number(Date::MAX) + 1);
            let mut day = self.next_day(first_day(rule, period).ok_or(Stop::Finished)?, end)?;
            days.clear();
            while day < end {
                days.push(day * DAY);
                day = self.next_day(day + 1, end)?;
            }
            self.budget.spend(1 + days.len() + rule.positions.len())?;
            silent += 1;
            if rule.positions.is_empty() {
                for &midnight in &days {
                    self.offer(midnight, offsets)?;
                    silent = 0;
                }
            }
            for index in rule.chosen(days.len() * offsets.len()) {
                self.offer(days[index / offsets.len()], &[offsets[index % offsets.len()]])?;
                silent = 0;
            }
            period += rule.interval;
        }
        Ok(())
    }

    /// The first allowed day from `day` on, or a day at or past `end`.
    fn next_day(&mut self, mut day: i64, end: i64) -> Result<i64, Stop> {
        while day < end {
            if !self.month.holds(day) {
                self.budget.spend(self.rule.days.cost())?;
                self.month = self.rule.days.month_of(day).ok_or(Stop::Finished)?;
            }
            match self.month.allowed >> (day - self.month.first) {
                0 => day = self.month.first + self.month.length,
                ahead => return Ok(day + i64::from(ahead.trailing_zeros())),
            }
        }
        Ok(day)
    }

    /// Counts the times of one slot, and visits those that are wanted.
    fn offer(&mut self, slot: i64, offsets: &[i64]) -> Result<(), Stop> {
        let begun = &offsets[offsets.partition_point(|offset| slot + offset < self.start)..];
        let counted = &begun[..begun.len().min(self.left)];
        self.left -= counted.len();
        for offset in &counted[counted.partition_point(|offset| slot + offset < self.from)..] {
            // Placing a time in its zone costs several times as much as finding it.
            self.budget.spend(4)?;
            if !(self.visit)(slot + offset) {
                return Err(Stop::Finished);
            }
        }
        if self.left == 0 { Err(Stop::Finished) } else { Ok(()) }
    }
}

/// The period from which the interval is counted.
fn first_period(rule: &Rule) -> Option<i64> {
    let day = day_number(rule.start.date());
    if rule.frequency != Frequency::Yearly {
        return period_of(rule, day);
    }
    // Around New Year a numbered week may belong to the neighbouring year. That year is the
    // first only if the rule picks one of the days that it borrows from the start's own.
    let year_end = day_number(rule.start.date().last_of_year());
    let mut rest_of_week = day..=year_end.min(rule.days.week_of(day) + 6);
    if !rule.days.weeks.is_empty() && rest_of_week.any(|day| rule.days.allows(day)) {
        return period_of(rule, day);
    }
    Some(rule.start.year().into())
}

/// The number of the week, month or year that holds `day`.
fn period_of(rule: &Rule, day: i64) -> Option<i64> {
    Some(match rule.frequency {
        Frequency::Weekly => (day + 3 - rule.days.week_start).div_euclid(7),
        Frequency::Monthly => {
            date_of(day).map(|date| i64::from(date.year()) * 12 + i64::from(date.month()) - 1)?
        }
        _ if rule.days.weeks.is_empty() => date_of(day)?.year().into(),
        _ => date_of(rule.days.week_of(day) + 3)?.year().into(),
    })
}

fn first_day(rule: &Rule, period: i64) -> Option<i64> {
    let first_of = |year: i64, month: i64| {
        Date::new(year.try_into().ok()?, month as i8, 1).ok().map(day_number)
    };
    match rule.frequency {
        Frequency::Weekly => Some(period * 7 - 3 + rule.days.week_start),
        Frequency::Monthly => first_of(period.div_euclid(12), period.rem_euclid(12) + 1),
        _ if rule.days.weeks.is_empty() => first_of(period, 1),
        _ => first_of(period, 1).map(|new_year| rule.days.week_of(new_year + 3)),
    }
}
