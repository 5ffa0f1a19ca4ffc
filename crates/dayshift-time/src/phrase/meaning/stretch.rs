//! Which stretch of time a phrase names, beside its moment.

use jiff::civil::{Date, Weekday};
use jiff::{SignedDuration, ZonedDateTime};

use super::super::civil::{self, TimeOfDay};
use super::super::parts::{Amount, DayPart, Edge, Portion, Reach, Unit, Window};
use super::super::period::{Period, PeriodKind};
use super::period::Dates;
use super::{Meaning, add_months, in_week_of, nth_weekday};
use crate::{Result, Warnings, wall};

/// The whole second, hour, day, week or longer unit that holds `moment`.
pub(in super::super) fn unit_around(moment: &ZonedDateTime, unit: Unit) -> Option<Period> {
    let kind = PeriodKind::Range;
    if unit >= Unit::Day {
        let dates = Dates::around(moment.date(), unit).ok()?;
        return Period::days(dates.first, dates.last, moment.time_zone(), kind);
    }
    let length = Some(Amount::of(1, unit).millis).filter(|millis| *millis > 0)?;
    let since_midnight = moment.time().duration_since(jiff::civil::Time::MIN).as_nanos() as i64;
    let passed = SignedDuration::from_nanos(since_midnight % (length * 1_000_000));
    let start = moment.checked_sub(passed).ok()?;
    let end = start.checked_add(SignedDuration::from_millis(length)).ok()?;
    Some(Period { start, end, kind })
}

/// The hours of a part of the day, early or late by `lean`. Those past 24 are the next day's.
pub(super) fn hours_of(part: DayPart, lean: i64) -> Option<(i64, i64)> {
    match (part, lean.signum()) {
        (DayPart::Breakfast | DayPart::Lunch | DayPart::Dinner, _) => None,
        (DayPart::Morning, _) if lean == 1 => Some((9, 11)),
        (DayPart::Morning, -1) => Some((6, 9)),
        (DayPart::Morning, 0) => Some((6, 12)),
        (DayPart::Morning, _) => Some((10, 12)),
        (DayPart::Afternoon, -1) => Some((12, 15)),
        (DayPart::Afternoon, 0) => Some((12, 18)),
        (DayPart::Afternoon, _) => Some((15, 18)),
        (DayPart::Evening, -1) => Some((16, 19)),
        (DayPart::Evening, 0) => Some((18, 24)),
        (DayPart::Evening, _) => Some((20, 24)),
        (DayPart::Night, -1) => Some((18, 21)),
        (DayPart::Night, 0) => Some((18, 30)),
        (DayPart::Night, _) => Some((22, 30)),
    }
}

impl Meaning<'_> {
    /// The period that the phrase names, given the moment that it stands for.
    pub(super) fn period(&mut self, moment: &ZonedDateTime, has_time: bool) -> Option<Period> {
        let parts = self.parts;
        let is_from_now = !parts.has_day() && parts.steps.is_empty();
        if let Some(lead) =
            parts.lead.filter(|_| is_from_now && (parts.clock.is_none() || self.says_now()))
        {
            if parts.window == Some(Window::Rolling) {
                return Some(self.window_to(moment));
            }
            // "This hour".
            if parts.lead_is_clock_unit {
                return unit_around(moment, lead.finest);
            }
        }
        if has_time {
            return self.part_of_day(moment);
        }
        let is_last = parts.edge == Some(Edge::End) && parts.steps.is_empty();
        let day = if is_last { PeriodKind::LastDay } else { PeriodKind::Day };
        let (first, last, kind) = match self.span {
            Some((first, last)) => (first, last, PeriodKind::Range),
            None => (self.date, self.date, day),
        };
        Period::days(first, last, moment.time_zone(), kind)
    }

    fn window_to(&self, moment: &ZonedDateTime) -> Period {
        if moment < self.now {
            Period { start: moment.clone(), end: self.now.clone(), kind: PeriodKind::Range }
        } else {
            Period { start: self.now.clone(), end: moment.clone(), kind: PeriodKind::Ahead }
        }
    }

    fn part_of_day(&self, moment: &ZonedDateTime) -> Option<Period> {
        let (part, lean) = self.parts.day_part.filter(|_| self.parts.clock.is_none())?;
        let (from, to) = hours_of(part, lean)?;
        let at = |hour: i64| {
            let time =
                TimeOfDay { time: jiff::civil::time((hour % 24) as i8, 0, 0, 0), days: hour / 24 };
            let wall = time.on(moment.date()).ok()?;
            wall::resolve(wall, moment.time_zone(), &mut Warnings::new()).ok()
        };
        let period = Period { start: at(from)?, end: at(to)?, kind: PeriodKind::PartOfDay };
        // "Two hours after Friday evening" lies outside that evening.
        (period.start <= *moment && *moment < period.end).then_some(period)
    }

    /// Takes `dates`, or the portion of them that the phrase names, and gives the first day.
    pub(super) fn whole(&mut self, dates: Dates) -> Result<Date> {
        let (first, last) = match self.parts.portion {
            Some(portion) => self.portion(dates, portion)?,
            None if self.parts.is_working_week => {
                (dates.first, in_week_of(dates.first, Weekday::Friday)?)
            }
            None => (dates.first, dates.last),
        };
        let is_plain =
            matches!(self.parts.portion, None | Some(Portion::First(_) | Portion::Last(_)))
                || (matches!(self.parts.portion, Some(Portion::Half(_)))
                    && dates.unit == Unit::Year);
        // People differ over where a century starts, and over how long "the 2000s" are.
        let is_round_era = self.parts.era.is_some() && dates.first.year() % 100 == 0;
        if !is_plain || is_round_era || self.parts.is_working_week {
            self.warnings.add(format!("Took the period as {first} to {last}"));
        }
        self.span = Some((first, last));
        self.around = Some(dates.first);
        Ok(first)
    }

    fn portion(&mut self, dates: Dates, portion: Portion) -> Result<(Date, Date)> {
        // Where each third starts and ends, and where the second half starts, in days or months.
        let (thirds, halves, in_months) = match dates.unit {
            Unit::Week => ([(0, 2), (1, 4), (3, 5)], 3, false),
            Unit::Month => ([(0, 10), (10, 20), (20, 31)], 15, false),
            Unit::Quarter => ([(0, 1), (1, 2), (2, 3)], 0, true),
            Unit::HalfYear => ([(0, 2), (2, 4), (4, 6)], 3, true),
            Unit::Decade => ([(0, 48), (48, 84), (84, 120)], 60, true),
            Unit::Century => ([(0, 396), (396, 804), (804, 1200)], 600, true),
            _ => ([(0, 4), (4, 8), (8, 12)], 6, true),
        };
        let after = |count| match in_months {
            true => add_months(dates.first, count),
            false => civil::add_days(dates.first, count),
        };
        let before = |date| civil::add_days(date, -1);
        let middle = || match dates.unit {
            Unit::Quarter => civil::add_days(after(1)?, 15),
            _ => after(halves),
        };
        let (first, last) = match portion {
            Portion::Third(edge) => {
                let (from, to) = thirds[edge as usize];
                (after(from)?, before(after(to)?)?.min(dates.last))
            }
            Portion::Half(1) => (dates.first, before(middle()?)?),
            Portion::Half(_) => (middle()?, dates.last),
            // Working days are counted from the day before, and months from their first day.
            Portion::First(amount) if amount.months == 0 => {
                (dates.first, self.add_dates(before(dates.first)?, &amount)?)
            }
            Portion::First(amount) => (dates.first, before(self.add_dates(dates.first, &amount)?)?),
            Portion::Last(amount) => {
                (self.add_dates(civil::add_days(dates.last, 1)?, &amount.times(-1))?, dates.last)
            }
        };
        if first < dates.first || last > dates.last || last < first {
            return Err(self.does_not_exist(dates));
        }
        Ok((first, last))
    }

    /// "The last 3 full months", which leave out the present one. `far` lies in the furthest.
    pub(super) fn whole_units(&mut self, far: Date, unit: Unit) -> Result<Date> {
        let present = Dates::around(self.today, unit)?;
        let furthest = Dates::around(far, unit)?;
        let (first, last) = match far.cmp(&self.today) {
            std::cmp::Ordering::Less => (furthest.first, civil::add_days(present.first, -1)?),
            std::cmp::Ordering::Equal => return Err(self.senseless("holds no time")),
            std::cmp::Ordering::Greater => (civil::add_days(present.last, 1)?, furthest.last),
        };
        self.span = Some((first, last));
        Ok(first)
    }

    /// Settles which days the phrase names, once its steps have been made.
    pub(super) fn settle_span(&mut self, has_time: bool) -> Result<()> {
        let Self { parts, base, date, .. } = *self;
        let is_mid = parts.edge == Some(Edge::Middle);
        if parts.portion.is_some() && !is_mid && (self.around.is_none() || has_time) {
            return Err(self.senseless("does not name a part of a week, month or longer period"));
        }
        if parts.window.is_some() && parts.has_day() && (self.says_now() || self.span.is_some()) {
            return Err(self.senseless("gives both a day and a time counted from now"));
        }
        let is_of_period = self.span.is_some();
        if is_of_period && (has_time || !parts.steps.is_empty()) {
            self.span = None;
            if !self.says_now() {
                self.warnings.add(format!("The text names a whole period: took {base}"));
            }
        }
        let days = match parts.reach.filter(|_| !has_time) {
            Some(Reach::Week) => (date, civil::add_days(date, 6)?),
            Some(Reach::Back) if !is_of_period && date != base && parts.steps.len() == 1 => {
                let (first, last) = match date < base {
                    true => (date, civil::add_days(base, -1)?),
                    false => (civil::add_days(base, 1)?, date),
                };
                self.warnings.add(format!("Took the period as {first} to {last}"));
                (first, last)
            }
            _ if parts.weekend && !has_time && parts.edge.is_none() => {
                let saturday = nth_weekday(civil::add_days(date, -4)?, 1, Weekday::Saturday)?;
                (saturday.min(date), civil::add_days(saturday, 1)?.max(date))
            }
            _ => return Ok(()),
        };
        self.span = Some(days);
        Ok(())
    }
}
