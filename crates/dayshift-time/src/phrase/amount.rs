//! Units of the grammar, and lengths of time in them.

/// Units, shortest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unit {
    Millisecond,
    Second,
    Minute,
    Hour,
    WorkMinute,
    WorkHour,
    Day,
    /// Monday to Friday, holidays or not.
    Weekday,
    WorkDay,
    Week,
    Fortnight,
    Month,
    Quarter,
    HalfYear,
    Year,
    Decade,
    Century,
}

/// A signed length of time in units that do not convert into each other.
#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub months: i64,
    pub days: i64,
    pub weekdays: i64,
    pub work_days: i64,
    pub millis: i64,
    pub work_millis: i64,
    /// The shortest unit that was named.
    pub finest: Unit,
    /// A fraction of a month was counted in days.
    pub is_rough: bool,
}

/// Counts are in millionths, so that "1.5 hours" is exact.
pub(super) const WHOLE: i128 = 1_000_000;

impl Amount {
    pub fn of(count: i64, unit: Unit) -> Self {
        let mut amount = Self {
            months: 0,
            days: 0,
            weekdays: 0,
            work_days: 0,
            millis: 0,
            work_millis: 0,
            finest: unit,
            is_rough: false,
        };
        amount.add(i128::from(count) * WHOLE, unit);
        amount
    }

    /// Adds `count` millionths of `unit`. False if the unit has no such fraction.
    pub fn add(&mut self, count: i128, unit: Unit) -> bool {
        self.finest = self.finest.min(unit);
        let (field, size) = match unit {
            Unit::Millisecond => (&mut self.millis, 1),
            Unit::Second => (&mut self.millis, 1000),
            Unit::Minute => (&mut self.millis, 60_000),
            Unit::Hour => (&mut self.millis, 3_600_000),
            Unit::WorkMinute => (&mut self.work_millis, 60_000),
            Unit::WorkHour => (&mut self.work_millis, 3_600_000),
            Unit::Day => (&mut self.days, 1),
            Unit::Weekday => (&mut self.weekdays, 1),
            Unit::WorkDay => (&mut self.work_days, 1),
            Unit::Week => (&mut self.days, 7),
            Unit::Fortnight => (&mut self.days, 14),
            Unit::Month => (&mut self.months, 1),
            Unit::Quarter => (&mut self.months, 3),
            Unit::HalfYear => (&mut self.months, 6),
            Unit::Year => (&mut self.months, 12),
            Unit::Decade => (&mut self.months, 120),
            Unit::Century => (&mut self.months, 1200),
        };
        // Far past the last year in any unit, and far from overflowing the sums made of it.
        const CAP: i128 = 1 << 56;
        let total = count * size;
        *field = (i128::from(*field) + total / WHOLE).clamp(-CAP, CAP) as i64;
        match (total % WHOLE, unit) {
            (0, _) | (_, Unit::Millisecond | Unit::Second | Unit::Minute | Unit::Hour) => true,
            (_, Unit::WorkMinute | Unit::WorkHour) => true,
            (_, Unit::Weekday | Unit::WorkDay) => false,
            (rest, Unit::Day | Unit::Week | Unit::Fortnight) => self.add(rest * 24, Unit::Hour),
            (rest, _) => {
                self.is_rough = true;
                self.add(rest * 30 / WHOLE * WHOLE, Unit::Day)
            }
        }
    }

    /// The amount, or its opposite if `sign` is -1.
    pub fn times(self, sign: i64) -> Self {
        Self {
            months: self.months * sign,
            days: self.days * sign,
            weekdays: self.weekdays * sign,
            work_days: self.work_days * sign,
            millis: self.millis * sign,
            work_millis: self.work_millis * sign,
            ..self
        }
    }
}
