//! What a phrase says, before it is held against a calendar.

use jiff::civil::Weekday;

use super::named_day::NamedDay;
use crate::holiday::Listing;
use crate::zone::Zone;

/// The components of a phrase. Each is said once at most, in any order.
#[derive(Default)]
pub(super) struct Parts {
    pub year: Option<Year>,
    /// A day or a period that comes round each year.
    pub yearly: Option<Yearly>,
    /// The "next" of "next March" or "next 5/12".
    pub which: Option<Which>,
    pub day: Option<i64>,
    /// The day is the bare number of "Friday 5".
    pub day_could_be_hour: bool,
    /// The first two numbers of `03/04/2026`, which are a day and a month in some order.
    pub pair: Option<(i64, i64)>,
    pub weekday: Option<(Weekday, Option<Which>)>,
    /// The weekday is the Saturday that stands for a weekend.
    pub weekend: bool,
    /// A weekday said of the result, as in "Friday, two days after Christmas".
    pub claimed_weekday: Option<Weekday>,
    pub pick: Option<Pick>,
    pub edge: Option<Edge>,
    /// "Today" or "tomorrow", as days from today.
    pub relative_day: Option<i64>,
    /// The move from now that "in two weeks" or "next month" makes. The rest is read from there.
    pub lead: Option<Amount>,
    /// The lead names a period ("next month"), not a distance.
    pub lead_is_period: bool,
    /// The lead came without "in" or "ago".
    pub lead_is_bare: bool,
    /// Moves from the day that the rest names. The last is made first.
    pub steps: Vec<Step>,
    pub clock: Option<Clock>,
    /// The clock is a market's opening or closing.
    pub market: Option<MarketEdge>,
    /// A part of the day, and the hours by which "early" or "late" moves it.
    pub day_part: Option<(DayPart, i64)>,
    /// Seconds east of Greenwich.
    pub offset: Option<i64>,
    /// The offset says only "UTC".
    pub is_utc: bool,
    pub zone: Option<Zone>,
    /// The zone's name as it was written, as a range of the input.
    pub zone_text: std::ops::Range<usize>,
    /// "In my time" asks for the answer in the reader's zone.
    pub to_local: bool,
    /// The zone that "in Tokyo" asks for the answer in, after another was named.
    pub to_zone: Option<Zone>,
}

impl Parts {
    /// Whether something other than a weekday or a distance from now names a day.
    pub fn has_date(&self) -> bool {
        self.year.is_some()
            || self.yearly.is_some()
            || self.day.is_some()
            || self.pair.is_some()
            || self.pick.is_some()
            || self.edge.is_some()
    }

    /// Whether anything but a distance from now names a day.
    pub fn has_day(&self) -> bool {
        self.has_date() || self.weekday.is_some() || self.relative_day.is_some()
    }

    /// Whether the day is other than today by default.
    pub fn leaves_today(&self) -> bool {
        self.has_day() || self.lead.is_some() || !self.steps.is_empty()
    }
}

#[derive(Clone, Copy)]
pub(super) struct MarketEdge {
    /// `None` for "the market".
    pub listing: Option<&'static Listing>,
    /// 1 for the next session, -1 for the last one, or else 0.
    pub sign: i64,
}

#[derive(Clone, Copy)]
pub(super) enum Year {
    Full(i64),
    TwoDigits(i64),
}

#[derive(Clone, Copy)]
pub(super) enum Yearly {
    Month(i64),
    Quarter(i64),
    /// An ISO 8601 week.
    Week(i64),
    /// A named day, or a number of days from it.
    Named(&'static NamedDay, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Which {
    This,
    Next,
    /// Like `Next`, but nobody takes it to skip one.
    Coming,
    Last,
    /// Like `Last`, but nobody takes it to skip one.
    Previous,
}

impl Which {
    pub fn sign(self) -> i64 {
        match self {
            Self::This => 0,
            Self::Next | Self::Coming => 1,
            Self::Last | Self::Previous => -1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Edge {
    Start,
    Middle,
    End,
}

/// "The second Tuesday of" a period. A negative `nth` counts from its end.
#[derive(Clone, Copy)]
pub(super) struct Pick {
    pub nth: i64,
    pub of: Counted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counted {
    Named(Weekday),
    Unit(Unit),
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    By(Amount),
    /// To the nth such weekday after, or before if negative.
    ToWeekday(i64, Weekday),
    /// To a weekday in the same week.
    WithinWeek(Weekday),
}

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

#[derive(Clone, Copy)]
pub(super) enum Clock {
    Face(Face),
    /// "Now", or "this time".
    Now,
    /// The start or the end of the calendar day.
    Day(Edge),
    /// Opening or closing time.
    Office(Edge),
}

/// A time as a clock shows it.
#[derive(Clone, Copy, Default)]
pub(super) struct Face {
    pub hour: i64,
    pub minute: i64,
    pub second: Option<i64>,
    pub nanos: i64,
    pub half: Option<Half>,
    /// The minutes that "ten past" or "quarter to" add.
    pub past: i64,
    pub style: Style,
}

/// What the way in which a time was written says about its half of the day.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Style {
    /// `09:30`, `0930` or "noon": a 24-hour time.
    Exact,
    /// `9:30`: a 24-hour time, unless "pm" was left out.
    Digital,
    /// `9.30`: like `Digital`, but it could be a date too.
    Dotted,
    /// "At 9:30" or "half past nine": either half.
    #[default]
    Spoken,
    /// The word "midnight".
    Midnight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Half {
    Am,
    Pm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DayPart {
    Breakfast,
    Morning,
    Lunch,
    Afternoon,
    Evening,
    Dinner,
    Night,
}
