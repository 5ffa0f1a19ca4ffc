//! The one form into which every kind of schedule is read.

use jiff::civil::{Date, DateTime};

use super::days::{DAY, Days, wall_seconds};
use super::{Dialect, invalid, sorted};
use crate::Error;

/// The length of a rule's periods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Frequency {
    Secondly,
    Minutely,
    Hourly,
    Daily,
    Weekly,
    Monthly,
    Yearly,
}

impl Frequency {
    /// The length of a slot: the period, or a day if the period is longer.
    pub fn slot(self) -> i64 {
        match self {
            Self::Secondly => 1,
            Self::Minutely => 60,
            Self::Hourly => 3600,
            _ => DAY,
        }
    }
}

/// The last occurrence that a rule may have.
#[derive(Clone, Copy, Debug)]
pub(super) enum Until {
    Day(Date),
    /// Unix seconds.
    Instant(i64),
}

/// Where a rule came from, which decides its words and what it does when the clocks change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timing {
    /// A skipped time moves forward by the gap, and a repeated one takes its first reading.
    Calendar,
    /// It does what that scheduler does.
    Cron(Dialect),
    /// Vixie cron with `*` in the minute or hour: never in a gap, twice in a fold.
    UnixWildcard,
    /// It is walked in UTC, so clock changes do not touch it.
    Elapsed(Dialect),
}

impl Timing {
    pub fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Calendar => None,
            Self::UnixWildcard => Some(Dialect::Unix),
            Self::Cron(dialect) | Self::Elapsed(dialect) => Some(dialect),
        }
    }

    /// Whether it runs at the first reading of a repeated time, and whether at the second.
    pub fn readings(self) -> (bool, bool) {
        match self {
            Self::UnixWildcard | Self::Cron(Dialect::Kubernetes | Dialect::Spring) => (true, true),
            Self::Cron(Dialect::Quartz) => (false, true),
            _ => (true, false),
        }
    }
}

/// The hours, minutes and seconds of a rule, each in order. An empty list allows all.
#[derive(Clone, Debug, Default)]
pub(super) struct Clock {
    pub hours: Vec<i64>,
    pub minutes: Vec<i64>,
    pub seconds: Vec<i64>,
}

impl Clock {
    /// Each field's values, its length in seconds, and how many of it fill the next.
    pub fn fields(&self) -> [(&[i64], i64, i64); 3] {
        [(&self.hours, 3600, 24), (&self.minutes, 60, 60), (&self.seconds, 1, 60)]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub timing: Timing,
    pub frequency: Frequency,
    pub interval: i64,
    pub start: DateTime,
    pub days: Days,
    /// Fields shorter than a slot are never empty, and multiply it; the others filter slots.
    pub clock: Clock,
    /// Which of a period's candidates count: `BYSETPOS`.
    pub positions: Vec<i64>,
    pub count: Option<i64>,
    pub until: Option<Until>,
}

impl Rule {
    pub fn new(frequency: Frequency, start: DateTime) -> Self {
        Self {
            timing: Timing::Calendar,
            frequency,
            interval: 1,
            start,
            days: Days::default(),
            clock: Clock::default(),
            positions: Vec::new(),
            count: None,
            until: None,
        }
    }

    /// The seconds into a slot at which the rule fires, in order.
    pub fn offsets(&self) -> Vec<i64> {
        let mut offsets = vec![0];
        for (values, length, _) in self.clock.fields() {
            if length < self.frequency.slot() {
                let mut finer = Vec::with_capacity(offsets.len() * values.len());
                for offset in offsets {
                    // Second 60 may be written, but no clock here ever shows it.
                    finer.extend(values.iter().filter(|&&v| v < 60).map(|v| offset + v * length));
                }
                offsets = finer;
            }
        }
        if self.frequency > Frequency::Daily || self.positions.is_empty() {
            return offsets;
        }
        self.chosen(offsets.len()).into_iter().map(|index| offsets[index]).collect()
    }

    /// The indexes that `positions` picks from `total` candidates, in order.
    pub fn chosen(&self, total: usize) -> Vec<usize> {
        let indexes = self.positions.iter().filter_map(|&position| {
            let distance = position.unsigned_abs() as usize;
            let from_end = total.checked_sub(distance)?;
            Some(if position > 0 { distance - 1 } else { from_end })
        });
        sorted(indexes.collect())
    }

    /// Why the rule can never fire, where that shows without walking it.
    pub fn contradiction(&self) -> Option<Error> {
        if !self.days.allows_any() {
            return Some(never("no date fits all of its months and days"));
        }
        (self.frequency <= Frequency::Daily && !self.steps_meet_filters())
            .then(|| never("its interval always steps over the times that it allows"))
    }

    /// Whether stepping from the start ever lands on an allowed weekday and time of day.
    fn steps_meet_filters(&self) -> bool {
        const FIRST_MONDAY: i64 = 4 * DAY;
        let slot = self.frequency.slot();
        let stride = gcd(self.interval * slot, 7 * DAY);
        let phase = (wall_seconds(self.start).div_euclid(slot) * slot - FIRST_MONDAY) % stride;
        let weekdays = sorted(self.days.weekdays.iter().map(|day| day.weekday).collect());
        let weekdays = if self.days.either { &[][..] } else { &weekdays };
        let [hours, minutes, seconds] = self.clock.fields();
        let fields = [(weekdays, DAY, 7), hours, minutes, seconds];
        reaches(&fields[..fields.partition_point(|field| field.1 >= slot)], -phase, stride)
    }
}

/// Whether one value from each field, added to `sum`, can make a multiple of `stride`.
fn reaches(fields: &[(&[i64], i64, i64)], sum: i64, stride: i64) -> bool {
    let Some((&(values, length, count), rest)) = fields.split_first() else {
        return sum % stride == 0;
    };
    let leads_there = |value: i64| value < count && reaches(rest, sum + value * length, stride);
    if values.is_empty() {
        (0..count).any(leads_there)
    } else {
        values.iter().copied().any(leads_there)
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

pub(super) fn never(reason: &str) -> Error {
    invalid(format!("The rule can never fire: {reason}"))
}
