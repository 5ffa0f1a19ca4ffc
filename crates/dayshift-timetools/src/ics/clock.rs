//! An event's times, on its own wall clock.

use std::collections::BTreeSet;
use std::ops::Range;

use dayshift_time::Warnings;
use dayshift_time::icalendar::{Component, ContentLine, whole_day_of};
use dayshift_time::recurrence::CalendarZones;
use dayshift_time::text::quoted;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span};

/// How to read one event's times.
pub(super) struct Clock<'z, 'a> {
    zones: &'z mut CalendarZones<'a>,
    /// The name of the event's zone, or else of its calendar's.
    zone_name: Option<&'a str>,
    all_day: bool,
    /// The name of a zone that was needed, and that is neither known nor defined.
    pub unknown_zone: Option<String>,
}

/// The days that one occurrence covers.
#[derive(Clone)]
pub(super) struct Extent {
    pub start: Date,
    /// Those that it covers whole, counted from `start`.
    pub whole_days: Range<i32>,
    /// Whether it also covers part of a day.
    pub is_partial: bool,
}

impl<'z, 'a> Clock<'z, 'a> {
    pub fn of(
        event: &Component<'a>,
        calendar_zone: Option<&'a str>,
        zones: &'z mut CalendarZones<'a>,
    ) -> Self {
        let start = event.get("DTSTART");
        Self {
            zones,
            zone_name: start.and_then(|start| start.parameter("TZID")).or(calendar_zone),
            all_day: start.is_some_and(|start| !start.value.contains(['T', 't']))
                || event.has("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE"),
            unknown_zone: None,
        }
    }

    pub fn extent(&mut self, event: &Component) -> Result<Extent, String> {
        let from = event
            .get("DTSTART")
            .ok_or_else(|| format!("the event at line {} has no DTSTART", event.line))?;
        let start = self.wall(from, from.value)?;
        let end = match (event.get("DTEND"), event.get("DURATION")) {
            (Some(to), _) => self.wall(to, to.value)?,
            (None, Some(length)) => after(start, length, length.value)?,
            (None, None) => start,
        };
        // One that is less than a day the wrong way round, as a flight can be, is no day off.
        if start.duration_until(end).as_hours() <= -24 {
            return Err(format!("the event at line {} ends before it starts", event.line));
        }
        Ok(self.between(start, end))
    }

    /// The occurrences that `RDATE` adds. Unless it gives a period, each is as long as `first`.
    pub fn additions(&mut self, event: &Component, first: &Extent) -> Result<Vec<Extent>, String> {
        let mut extents = Vec::new();
        for line in event.all("RDATE") {
            for text in line.values() {
                let (from, to) = text.split_once('/').unwrap_or((text, ""));
                let start = self.wall(line, from)?;
                let end = match to {
                    "" => None,
                    _ if to.contains(['P', 'p']) => Some(after(start, line, to)?),
                    _ => Some(self.wall(line, to)?),
                };
                let like_first = || Extent { start: start.date(), ..first.clone() };
                extents.push(end.map_or_else(like_first, |end| self.between(start, end)));
            }
        }
        Ok(extents)
    }

    /// The dates that the properties called `name` list.
    pub fn dates(&mut self, event: &Component, name: &str) -> Result<BTreeSet<Date>, String> {
        let texts = event.all(name).flat_map(|line| line.values().map(move |text| (line, text)));
        texts.map(|(line, text)| Ok(self.wall(line, text)?.date())).collect()
    }

    /// What the event's wall clock shows at `text`, which is part of `line`.
    pub fn wall(&mut self, line: &ContentLine, text: &str) -> Result<DateTime, String> {
        let written = text.trim().trim_end_matches(['Z', 'z']);
        let shown: DateTime = written.parse().map_err(|_| unreadable(line, text, "a date"))?;
        let is_utc = written.len() < text.trim().len();
        let named = line.parameter("TZID").filter(|name| Some(*name) != self.zone_name);
        let from = match named {
            _ if !written.contains(['T', 't']) => None,
            _ if is_utc => Some(TimeZone::UTC),
            Some(name) if !self.all_day => {
                self.zones.get(name, shown.date(), &mut Warnings::new()).ok()
            }
            _ => None,
        };
        let Some(moment) = from.and_then(|zone| zone.to_timestamp(shown).ok()) else {
            return Ok(shown);
        };
        Ok(match self.zone(shown.date()) {
            Some(zone) => zone.to_datetime(moment),
            None if self.all_day => whole_day_of(shown).into(),
            None => shown,
        })
    }

    fn zone(&mut self, day: Date) -> Option<TimeZone> {
        let name = self.zone_name?;
        let zone = self.zones.get(name, day, &mut Warnings::new()).ok();
        self.unknown_zone = zone.is_none().then(|| quoted(name));
        zone
    }

    fn between(&self, start: DateTime, end: DateTime) -> Extent {
        // An event that runs until 23:59 means to fill its day.
        let end = end.saturating_add(SignedDuration::from_mins(1));
        let last = (start.date().duration_until(end.date()).as_hours() / 24) as i32;
        if self.all_day {
            return Extent { start: start.date(), whole_days: 0..last.max(1), is_partial: false };
        }
        let late_start = start.time() != Time::midnight();
        let late_end = end.time() > Time::constant(0, 1, 0, 0);
        let whole_days = i32::from(late_start)..last;
        let is_partial = late_start || late_end || whole_days.is_empty();
        Extent { start: start.date(), whole_days, is_partial }
    }
}

/// The end of what begins at `start` and lasts for `text`, which is part of `line`.
fn after(start: DateTime, line: &ContentLine, text: &str) -> Result<DateTime, String> {
    let end = text.parse::<Span>().and_then(|span| start.checked_add(span));
    end.map_err(|_| unreadable(line, text, "a duration"))
}

fn unreadable(line: &ContentLine, text: &str, what: &str) -> String {
    format!("line {}: {} is not {what}", line.number, quoted(text))
}
