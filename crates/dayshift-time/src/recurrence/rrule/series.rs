//! An event with its changed occurrences (`RECURRENCE-ID`), and several events as one schedule.

use std::ops::Range;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::event::Reader;
use super::stamp::Stamp;
use crate::icalendar::Component;
use crate::recurrence::days::{DAY, wall_seconds};
use crate::recurrence::placing::{self, Exceptions, zoned};
use crate::recurrence::walk::Budget;
use crate::recurrence::{Recurrence, sorted, words};
use crate::{Error, Result, Warnings, text, wall};

/// The most series that a description spells out.
const MAX_DESCRIBED: usize = 3;

/// One event's occurrences, without those that were moved one by one.
#[derive(Clone, Debug)]
pub(in crate::recurrence) struct Series {
    recurrence: Recurrence,
    /// What `RANGE=THISANDFUTURE` did, in order.
    shifts: Vec<Shift>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Shift {
    /// The first occurrence that it affects, in Unix seconds as it was.
    from: i64,
    /// Seconds on the wall clock, or `None` if they were cancelled.
    by: Option<i64>,
}

impl Series {
    pub(super) fn plain(recurrence: Recurrence) -> Self {
        Self { recurrence, shifts: Vec::new() }
    }

    /// Reads `event`, and adds the occurrences that `changes` put in place of its own to `moved`.
    pub(super) fn read(
        event: &Component,
        changes: &[&Component],
        reader: &mut Reader,
        moved: &mut Vec<ZonedDateTime>,
    ) -> Result<Self> {
        let start = reader.start(event)?;
        let mut series = Self::plain(reader.recurrence(event, &start)?);
        let mut replaced = Exceptions::default();
        let lines = changes.iter().filter_map(|it| Some((it, it.get("RECURRENCE-ID")?)));
        for (change, line) in lines {
            for original in reader.stamps(line)? {
                reader.except(&original, &start, &mut replaced)?;
                let original = match original.whole_day(&start) {
                    Some(day) => {
                        let wall = day.to_datetime(start.wall.time());
                        Stamp { wall, has_time: true, zone: None }
                    }
                    None => original,
                };
                let from = reader.instant(&original, &start.zone)?;
                let was = zoned(from, &start.zone).ok_or_else(Error::overflow)?;
                let mut now = None;
                if !change.is_cancelled() {
                    let new_start = reader.start(change)?;
                    now = zoned(reader.first_instant(&new_start)?, &start.zone);
                }
                let was = wall_seconds(was.datetime());
                if change.changes_later_ones() {
                    let by = now.as_ref().map(|now| wall_seconds(now.datetime()) - was);
                    series.shifts.push(Shift { from, by });
                }
                // An occurrence that was changed and then deleted stays deleted.
                moved.extend(now.filter(|_| !series.recurrence.exceptions.cover(from, was)));
            }
        }
        let Exceptions { instants, days } = &mut series.recurrence.exceptions;
        *instants = sorted([&instants[..], &replaced.instants].concat());
        *days = sorted([&days[..], &replaced.days].concat());
        series.shifts.sort_unstable();
        Ok(series)
    }

    pub(super) fn zone(&self) -> &TimeZone {
        &self.recurrence.zone
    }

    pub(super) fn is_empty(&self) -> bool {
        self.recurrence.rules.is_empty() && self.recurrence.additions.is_empty()
    }

    pub(super) fn is_plain(&self) -> bool {
        self.shifts.is_empty()
    }

    pub(super) fn into_recurrence(self) -> Recurrence {
        self.recurrence
    }

    /// When it happens, if it is an event that does not repeat.
    pub(super) fn only_instant(&self) -> Option<i64> {
        let Recurrence { rules, additions, exceptions, .. } = &self.recurrence;
        let is_bare = rules.is_empty() && exceptions.instants.len() + exceptions.days.len() == 0;
        additions.first().copied().filter(|_| is_bare && additions.len() == 1)
    }

    /// The stretches of original times that are not cancelled, each with its shift.
    fn stretches(&self) -> impl Iterator<Item = (Range<i64>, i64)> {
        let unmoved = Shift { from: i64::MIN, by: Some(0) };
        let starts = std::iter::once(unmoved).chain(self.shifts.iter().copied());
        let ends = self.shifts.iter().map(|shift| shift.from).chain([i64::MAX]);
        starts.zip(ends).filter_map(|(shift, end)| Some((shift.from..end, shift.by?)))
    }
}

/// What is wanted of every series.
struct Search<'a> {
    after: Timestamp,
    limit: usize,
    budget: Budget,
    warnings: &'a mut Warnings,
}

impl Search<'_> {
    /// The first occurrences that were in `stretch`, and are moved `by` some seconds.
    fn stretch(
        &mut self,
        recurrence: &Recurrence,
        stretch: &Range<i64>,
        by: i64,
    ) -> Result<Vec<ZonedDateTime>> {
        // A clock change between the old time and the new makes the real shift longer or shorter.
        let margin = if by == 0 { 0 } else { DAY / 8 };
        let from = (self.after.as_second() - by - margin - 1).max(stretch.start.saturating_sub(1));
        let from = from.clamp(Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
        let mut from = Timestamp::from_second(from).unwrap_or_default();
        let mut found = Vec::new();
        while found.len() < self.limit {
            let wanted = self.limit - found.len();
            let budget = &mut self.budget;
            let batch = placing::occurrences(recurrence, from, wanted, budget, self.warnings)?;
            for original in batch.iter().filter(|it| text::unix_seconds(it) < stretch.end) {
                let wall = original.datetime().saturating_add(SignedDuration::from_secs(by));
                let moved = match by {
                    0 => Some(original.clone()),
                    _ => wall::resolve(wall, &recurrence.zone, &mut Warnings::new()).ok(),
                };
                found.extend(moved.filter(|moved| moved.timestamp() > self.after));
            }
            match batch.get(wanted - 1) {
                Some(last) if text::unix_seconds(last) < stretch.end => from = last.timestamp(),
                _ => break,
            }
        }
        Ok(found)
    }
}

/// The first `limit` occurrences of a whole calendar after `moment`, in its zone.
pub(in crate::recurrence) fn occurrences(
    calendar: &Recurrence,
    moment: Timestamp,
    limit: usize,
    warnings: &mut Warnings,
) -> Result<Vec<ZonedDateTime>> {
    let mut search = Search { after: moment, limit, budget: Budget::new(), warnings };
    let mut found = search.stretch(calendar, &(i64::MIN..i64::MAX), 0)?;
    for series in &calendar.series {
        for (stretch, by) in series.stretches() {
            found.extend(search.stretch(&series.recurrence, &stretch, by)?);
            found = sorted(found);
            found.truncate(limit);
        }
    }
    Ok(found.iter().map(|moment| moment.with_time_zone(calendar.zone.clone())).collect())
}

/// A whole calendar in words.
pub(in crate::recurrence) fn describe(calendar: &Recurrence) -> String {
    let mut parts = Vec::new();
    for series in calendar.series.iter().take(MAX_DESCRIBED) {
        let changed = series.shifts.first().and_then(|shift| zoned(shift.from, series.zone()));
        let changed = changed.map(|from| format!(", changed from {} on", from.date()));
        parts.push(words::recurrence(&series.recurrence) + &changed.unwrap_or_default());
    }
    if calendar.series.len() > MAX_DESCRIBED {
        parts.push(format!("{} more that repeat", calendar.series.len() - MAX_DESCRIBED));
    }
    match calendar.additions.len() {
        0 => {}
        1 => parts.push("1 moved or single event".to_owned()),
        count => parts.push(format!("{count} moved or single events")),
    }
    parts.join("; ")
}
