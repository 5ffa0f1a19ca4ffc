//! What a phrase says, before it is held against a calendar.

use jiff::civil::Weekday;

pub(super) use super::amount::{Amount, Unit, WHOLE};
use super::named_day::NamedDay;
use crate::holiday::Listing;
use crate::zone::Zone;

/// The components of a phrase. Each is said once at most, in any order.
#[derive(Clone, Default)]
pub(super) struct Parts {
    pub year: Option<Year>,
    /// The year is the first of a decade or a century.
    pub era: Option<Unit>,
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
    pub portion: Option<Portion>,
    /// The week is Monday to Friday.
    pub is_working_week: bool,
    pub reach: Option<Reach>,
    /// "Today" or "tomorrow", as days from today.
    pub relative_day: Option<i64>,
    /// The move from now that "in two weeks" or "next month" makes. The rest is read from there.
    pub lead: Option<Amount>,
    /// The lead names a period ("next month"), not a distance.
    pub lead_is_period: bool,
    /// The lead is the "this hour" or "this minute" that holds now.
    pub lead_is_clock_unit: bool,
    /// The phrase names all the time from now to where its lead ends.
    pub window: Option<Window>,
    /// The lead came without "in" or "ago".
    pub lead_is_bare: bool,
    /// Moves from the day that the rest names. The last is made first.
    pub steps: Vec<Step>,
    pub clock: Option<Clock>,
    /// The clock is a market's opening or closing.
    pub market: Option<MarketEdge>,
    /// The time comes before any day, as in "4pm tomorrow".
    pub opens_with_clock: bool,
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
            || self.portion.is_some()
    }

    /// Whether anything but a distance from now names a day.
    pub fn has_day(&self) -> bool {
        self.has_date() || self.weekday.is_some() || self.relative_day.is_some()
    }

    /// Whether the day is other than today by default.
    pub fn leaves_today(&self) -> bool {
        self.has_day() || self.lead.is_some() || !self.steps.is_empty()
    }

    /// Whether the phrase gives a time or a part of the day.
    pub fn has_time(&self) -> bool {
        self.clock.is_some() || self.day_part.is_some()
    }

    /// Whether the phrase names one day or none, rather than a longer period.
    pub fn can_have_time(&self) -> bool {
        let names_day = self.day.is_some()
            || self.pair.is_some()
            || (self.weekday.is_some() && !matches!(self.yearly, Some(Yearly::Month(_))))
            || self.relative_day.is_some()
            || self.pick.is_some()
            || self.edge.is_some()
            || matches!(self.yearly, Some(Yearly::Named(..)));
        names_day || !(self.has_date() || self.lead_is_period)
    }

    /// What the phrase leaves to be found near today.
    pub fn missing(&self) -> Option<Missing> {
        let is_placed = self.year.is_some()
            || self.lead.is_some()
            || self.relative_day.is_some()
            || self.which.is_some()
            || self.weekday.is_some_and(|(_, which)| which.is_some())
            || self.market.is_some_and(|market| market.sign != 0)
            || matches!(self.clock, Some(Clock::Now));
        if is_placed {
            None
        } else if self.yearly.is_some() || self.pair.is_some() {
            Some(Missing::Year)
        } else if self.day.is_some() || self.pick.is_some() {
            Some(Missing::Month)
        } else if self.weekday.is_some() {
            Some(Missing::Week)
        } else {
            self.steps.is_empty().then_some(Missing::Day)
        }
    }

    pub fn take_zone_of(&mut self, other: &Self) {
        self.offset = other.offset;
        self.is_utc = other.is_utc;
        self.zone.clone_from(&other.zone);
        self.zone_text = other.zone_text.clone();
        self.to_local = other.to_local;
    }
}

/// What "3pm", "Friday", "the 5th" and "5 March" each leave out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Missing {
    Day,
    Week,
    Month,
    Year,
}

/// Some of the days of a period.
#[derive(Clone, Copy)]
pub(super) enum Portion {
    /// "Early", "mid" or "late".
    Third(Edge),
    /// The first half or the second.
    Half(i64),
    First(Amount),
    Last(Amount),
}

/// The days that a phrase names beside the one that its steps lead to.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// The six after it, as in "the week of 25 March".
    Week,
    /// Those back to where the step began, as in "the 3 days before Christmas".
    Back,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Window {
    /// From or to this very moment.
    Rolling,
    /// Whole units of the calendar, without the present one.
    Whole,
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
    Half(i64),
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

impl Face {
    /// Whether the hour could lie in either half of the day.
    pub fn could_be_either_half(&self) -> bool {
        self.half.is_none() && (1..=12).contains(&self.hour)
    }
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
