//! Placing wall times in a zone, where clock changes can reorder, merge or double them.

use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

use super::days::{DAY, day_number, wall_time};
use super::rule::{Rule, Timing, Until};
use super::walk::{Budget, walk};
use super::{Dialect, Recurrence};
use crate::{Result, Warnings, text, wall};

/// How many occurrences at a clock change get a warning of their own.
pub(super) const MAX_WARNINGS: usize = 3;

/// What `EXDATE` leaves out, each in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Exceptions {
    /// Unix seconds.
    pub instants: Vec<i64>,
    /// Whole days on the schedule's wall clock.
    pub days: Vec<i64>,
}

impl Exceptions {
    pub fn cover(&self, instant: i64, wall: i64) -> bool {
        self.instants.binary_search(&instant).is_ok() || self.cover_day(wall)
    }

    fn cover_day(&self, wall: i64) -> bool {
        self.days.binary_search(&wall.div_euclid(DAY)).is_ok()
    }
}

struct Occurrence {
    instant: i64,
    /// The wall time and its rule's timing, if a clock change forced a choice.
    choice: Option<(i64, Timing)>,
}

/// The earliest occurrences found so far, in order.
struct Earliest {
    after: i64,
    limit: usize,
    found: Vec<Occurrence>,
    /// The first run that a scheduler drops: when the clocks change, and its wall time.
    dropped: Option<(i64, i64, Dialect)>,
}

impl Earliest {
    /// Whether an occurrence at `instant` or later could still be among them.
    fn has_room_for(&self, instant: i64) -> bool {
        self.found.len() < self.limit || self.found.last().is_some_and(|o| instant < o.instant)
    }

    fn add(&mut self, new: Occurrence) {
        if new.instant <= self.after || !self.has_room_for(new.instant) {
            return;
        }
        if self.found.last().is_none_or(|last| last.instant < new.instant) {
            self.found.push(new);
        } else if let Err(index) = self.found.binary_search_by_key(&new.instant, |o| o.instant) {
            self.found.insert(index, new);
            self.found.truncate(self.limit);
        }
    }
}

pub(super) fn occurrences(
    recurrence: &Recurrence,
    moment: Timestamp,
    limit: usize,
    budget: &mut Budget,
    warnings: &mut Warnings,
) -> Result<Vec<ZonedDateTime>> {
    let zone = &recurrence.zone;
    let after = moment.as_second() - i64::from(moment.subsec_nanosecond() < 0);
    let found = Vec::with_capacity(limit.min(1024));
    let mut earliest = Earliest { after, limit, found, dropped: None };
    for &instant in &recurrence.additions {
        if !recurrence.exceptions.cover(instant, instant + offset_at(zone, instant)) {
            earliest.add(Occurrence { instant, choice: None });
        }
    }
    // Near a clock change, a wall time before `moment`'s own can still happen after it.
    let from = after + offset_at(zone, after - DAY).min(offset_at(zone, after + DAY));
    let from = from.min(after + offset_at(zone, after));
    for rule in &recurrence.rules {
        if let Timing::Elapsed(_) = rule.timing {
            walk(rule, after, budget, |instant| {
                earliest.add(Occurrence { instant, choice: None });
                earliest.has_room_for(instant + 1)
            })?;
            continue;
        }
        walk(rule, from, budget, |wall| {
            add_occurrence(rule, wall, recurrence, &mut earliest).unwrap_or(false)
        })?;
    }

    if let Some((change, wall, dialect)) = earliest.dropped
        && earliest.has_room_for(change - 1)
        && let Some(wall) = wall_time(wall)
    {
        let shown = wall.strftime("%Y-%m-%d %H:%M");
        warnings
            .add(format!("{shown} is skipped because the clocks change: {dialect} drops the run"));
    }
    let mut moments = Vec::with_capacity(earliest.found.len());
    let mut choices = 0;
    for Occurrence { instant, choice } in earliest.found {
        let Some(moment) = zoned(instant, zone) else { break };
        if let Some((wall, timing)) = choice {
            choices += 1;
            if choices <= MAX_WARNINGS {
                explain(wall, timing, &moment, warnings);
            }
        }
        moments.push(moment);
    }
    if choices > MAX_WARNINGS {
        let more = choices - MAX_WARNINGS;
        warnings.add(format!("Clock changes affect {more} more of these occurrences likewise"));
    }
    Ok(moments)
}

/// Adds what `wall` means to `earliest`, and says whether later wall times still matter.
fn add_occurrence(
    rule: &Rule,
    wall: i64,
    recurrence: &Recurrence,
    earliest: &mut Earliest,
) -> Option<bool> {
    if recurrence.exceptions.cover_day(wall) {
        return Some(true);
    }
    let zone = &recurrence.zone;
    let at = |offset: Offset| wall - i64::from(offset.seconds());
    let choice = Some((wall, rule.timing));
    // No later wall time can happen before `floor`.
    let (floor, instants, choice) = match zone.to_ambiguous_timestamp(wall_time(wall)?).offset() {
        AmbiguousOffset::Unambiguous { offset } => (at(offset), [Some(at(offset)), None], None),
        AmbiguousOffset::Fold { before, after } => {
            let (first, second) = rule.timing.readings();
            let instants = [first.then_some(at(before)), second.then_some(at(after))];
            (at(before), instants, choice)
        }
        AmbiguousOffset::Gap { before, after } => {
            let change = zone.following(Timestamp::from_second(at(after)).ok()?).next()?;
            let change = change.timestamp().as_second();
            let instant = match rule.timing {
                Timing::Calendar => Some(at(before)),
                Timing::Cron(Dialect::Unix) => Some(change),
                Timing::Cron(dialect) if change > earliest.after => {
                    earliest.dropped.get_or_insert((change, wall, dialect));
                    None
                }
                _ => None,
            };
            (at(after), [instant, None], choice)
        }
    };
    let last = match rule.until {
        Some(Until::Day(date)) if wall.div_euclid(DAY) > day_number(date) => return Some(false),
        Some(Until::Instant(last)) => last,
        _ => i64::MAX,
    };
    for instant in instants.into_iter().flatten() {
        if instant <= last && !recurrence.exceptions.cover(instant, wall) {
            earliest.add(Occurrence { instant, choice });
        }
    }
    Some(floor < last && earliest.has_room_for(floor + 1))
}

fn explain(wall: i64, timing: Timing, moment: &ZonedDateTime, warnings: &mut Warnings) {
    let Some(wall) = wall_time(wall) else { return };
    let shown = wall.strftime("%Y-%m-%d %H:%M");
    match timing {
        Timing::UnixWildcard => warnings.add(format!(
            "{shown} happens twice because the clocks change: a cron line with * in its minute \
             or hour runs both times"
        )),
        Timing::Cron(Dialect::Unix) if moment.datetime() != wall => warnings.add(format!(
            "{shown} is skipped because the clocks change: took {}, when Vixie cron makes up \
             the run; the other dialects drop it",
            text::iso_seconds(moment)
        )),
        Timing::Cron(dialect) => {
            let (runs, other) = match timing.readings() {
                (true, true) => ("both times", ""),
                (true, false) => ("the first time", "; Kubernetes and Spring run both times"),
                _ => ("the second time", "; Spring runs both times"),
            };
            warnings.add(format!(
                "{shown} happens twice because the clocks change: {dialect} runs {runs}{other}"
            ));
        }
        // Only its warning is wanted: it chooses as `add_occurrence` did.
        _ => {
            let _ = wall::resolve(wall, moment.time_zone(), warnings);
        }
    }
}

pub(super) fn zoned(instant: i64, zone: &TimeZone) -> Option<ZonedDateTime> {
    Timestamp::from_second(instant).ok().map(|moment| moment.to_zoned_datetime(zone.clone()))
}

fn offset_at(zone: &TimeZone, instant: i64) -> i64 {
    let edge = if instant < 0 { Timestamp::MIN } else { Timestamp::MAX };
    zone.to_offset(Timestamp::from_second(instant).unwrap_or(edge)).seconds().into()
}
