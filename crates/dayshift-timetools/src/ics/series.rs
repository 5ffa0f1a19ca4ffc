//! The occurrences of one event: its repeats, without those that were deleted or changed.

use std::collections::{BTreeMap, BTreeSet};

use dayshift_time::Warnings;
use dayshift_time::icalendar::{Component, ContentLine};
use dayshift_time::recurrence::Recurrence;
use dayshift_time::zone::Zones;
use jiff::civil::{Date, date};
use jiff::tz::TimeZone;

use super::MOST_DAYS;
use super::clock::{Clock, Extent};

/// Rules that never end are followed as far as the bundled calendars go.
pub(super) const HORIZON: Date = date(2100, 12, 31);
const MOST_RULES: usize = 2000;

/// What the events with a `RECURRENCE-ID` did to one series, by the dates that they replace.
#[derive(Default)]
pub(super) struct Changes {
    pub replaced: BTreeSet<Date>,
    /// The lines at which those events begin whose occurrence was deleted afterwards.
    pub deleted: BTreeSet<usize>,
    /// For `RANGE=THISANDFUTURE`, what that occurrence became. `None` cancels them.
    pub onward: BTreeMap<Date, Option<Extent>>,
}

impl Changes {
    /// What is left of an occurrence. One that was replaced is an event of its own.
    pub fn apply(&self, extent: Extent) -> Option<Extent> {
        if self.replaced.contains(&extent.start) {
            return None;
        }
        let Some((was, now)) = self.onward.range(..extent.start).next_back() else {
            return Some(extent);
        };
        let now = now.clone()?;
        Some(Extent { start: extent.start.saturating_add(was.duration_until(now.start)), ..now })
    }
}

/// Follows the rules of a whole file, for as long as its budget lasts.
pub(super) struct Repeats<'a> {
    zones: &'a Zones,
    rules_left: usize,
    occurrences_left: usize,
    /// Whether a rule goes on past the horizon.
    pub is_endless: bool,
}

impl<'a> Repeats<'a> {
    pub fn new(zones: &'a Zones) -> Self {
        Self { zones, rules_left: MOST_RULES, occurrences_left: 3 * MOST_DAYS, is_endless: false }
    }

    /// Every occurrence of `event`, of which `first` is the one that it describes.
    pub fn of(
        &mut self,
        event: &Component,
        first: &Extent,
        clock: &mut Clock,
    ) -> Result<Vec<Extent>, String> {
        if let Some(line) = event.get("EXRULE") {
            return Err(format!("line {}: EXRULE is not part of RFC 5545", line.number));
        }
        let mut starts = BTreeSet::from([first.start]);
        for rule in event.all("RRULE") {
            self.add_dates(rule, first.start, clock, &mut starts)?;
        }
        let repeats = starts.into_iter().map(|start| Extent { start, ..first.clone() });
        let mut extents: Vec<_> = repeats.chain(clock.additions(event, first)?).collect();
        let excluded = clock.dates(event, "EXDATE")?;
        extents.retain(|extent| !excluded.contains(&extent.start));
        Ok(extents)
    }

    /// Adds the dates on which `rule` fires.
    fn add_dates(
        &mut self,
        rule: &ContentLine,
        start: Date,
        clock: &mut Clock,
        dates: &mut BTreeSet<Date>,
    ) -> Result<(), String> {
        self.rules_left = (self.rules_left.checked_sub(1))
            .ok_or_else(|| format!("it has more than {MOST_RULES} rules for whole days"))?;
        // The rule is walked on dates alone, so its UNTIL has to become one here.
        let upper = rule.value.to_ascii_uppercase();
        let until = upper.split(';').find_map(|part| part.strip_prefix("UNTIL="));
        let until = until.map(|text| clock.wall(rule, text)).transpose()?.map(|wall| wall.date());
        let is_kept = |part: &&str| !part.starts_with("UNTIL=") && *part != "COUNT=-1";
        let text = upper.split(';').filter(is_kept).collect::<Vec<_>>().join(";");

        let line = rule.number;
        let failed = |error: dayshift_time::Error| format!("line {line}: {}", error.message());
        let first = start
            .to_zoned_datetime(TimeZone::UTC)
            .map_err(|_| failed(dayshift_time::Error::overflow()))?;
        let warnings = &mut Warnings::new();
        let schedule = Recurrence::rrule(&text, &first, self.zones, warnings).map_err(failed)?;
        // Batches start small, or a rare rule would be searched for far past the horizon.
        let mut after = first.timestamp();
        let mut batch = 4;
        while batch <= self.occurrences_left {
            let found = schedule.after(after, batch, warnings).map_err(failed)?;
            self.occurrences_left -= found.len();
            for moment in &found {
                if moment.date() > until.unwrap_or(HORIZON).min(HORIZON) {
                    self.is_endless |= until.is_none_or(|until| until > HORIZON);
                    return Ok(());
                }
                dates.insert(moment.date());
                after = moment.timestamp();
            }
            if found.len() < batch {
                return Ok(());
            }
            batch *= 2;
        }
        Err(format!("line {line}: the rule repeats too often for days off"))
    }
}
