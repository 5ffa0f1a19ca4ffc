//! One event's own recurrence set: `DTSTART`, `RRULE`, `EXDATE` and `RDATE`.

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;

use super::stamp::{Stamp, stamps};
use super::{CalendarZones, Origin, Start, instant, parts};
use crate::icalendar::{Component, Components, ContentLine};
use crate::recurrence::days::{DAY, day_number, wall_seconds, wall_time};
use crate::recurrence::placing::{Exceptions, MAX_WARNINGS};
use crate::recurrence::rule::{Rule, Until, never};
use crate::recurrence::walk::{Budget, walk};
use crate::recurrence::{MAX_RULES, Recurrence, invalid, sorted};
use crate::zone::Zones;
use crate::{Error, ErrorKind, Result, Warnings, text};

/// What the events of one text share.
pub(super) struct Reader<'a> {
    zones: CalendarZones<'a>,
    calendar_zone: Option<&'a str>,
    fallback: &'a ZonedDateTime,
    budget: Budget,
    /// A list of dates at a clock change would otherwise bring a warning for each.
    choices: Warnings,
    pub warnings: &'a mut Warnings,
    /// Why the first event that has no occurrence has none.
    pub left_out: Option<Error>,
}

impl<'a> Reader<'a> {
    pub fn new(
        components: &'a Components<'a>,
        fallback: &'a ZonedDateTime,
        zones: &'a Zones,
        warnings: &'a mut Warnings,
    ) -> Self {
        Self {
            zones: CalendarZones::new(components, zones),
            calendar_zone: components.calendar_zone(),
            fallback,
            budget: Budget::new(),
            choices: Warnings::new(),
            warnings,
            left_out: None,
        }
    }

    /// Notes why an event has no occurrence, which is an error only if no other has one.
    pub fn leave_out(&mut self, cause: Error) {
        self.warnings.add(format!("{}, so it was left out", cause.message()));
        self.left_out.get_or_insert(cause);
    }

    /// The occurrences of `event` from `start`, before any is moved.
    pub fn recurrence(&mut self, event: &Component, start: &Start) -> Result<Recurrence> {
        check_rules(event)?;
        let mut additions = Vec::new();
        for line in event.all("RDATE") {
            for mut stamp in self.stamps(line)? {
                if !stamp.has_time {
                    stamp.wall = stamp.wall.date().to_datetime(start.wall.time());
                }
                additions.push(self.instant(&stamp, &start.zone)?);
            }
        }
        let mut exceptions = Exceptions::default();
        for line in event.all("EXDATE") {
            for stamp in self.stamps(line)? {
                self.except(&stamp, start, &mut exceptions)?;
            }
        }

        let mut rules = Vec::new();
        let mut lists_start = event.get("RRULE").is_none();
        for line in event.all("RRULE") {
            let rule = parts::read(line.value, start, self.warnings)?;
            let first = first_wall_time(&rule, &mut self.budget)?;
            let fits = first == wall_seconds(start.wall) || start.origin == Origin::Assumed;
            // Calendar programs show an event on its first day, whatever its rule says.
            let shows_start = start.is_saved && !has_ended(&rule, wall_seconds(start.wall), start);
            if !fits && shows_start {
                self.warnings
                    .add("DTSTART does not fit the rule, but calendars show it: counted it");
                lists_start = true;
            } else if has_ended(&rule, first, start) {
                let cause = never("UNTIL comes before its first occurrence")
                    .with_hint("Move UNTIL later, or give an earlier DTSTART");
                if !start.is_saved {
                    return Err(cause);
                }
                self.leave_out(cause);
                continue;
            } else if !fits {
                self.warnings
                    .add("DTSTART does not fit the rule, so it is not counted as an occurrence");
            }
            rules.push(rule);
        }
        if lists_start && start.origin != Origin::Assumed {
            additions.push(self.first_instant(start)?);
        }
        Ok(Recurrence {
            zone: start.zone.clone(),
            rules,
            additions: sorted(additions),
            exceptions: Exceptions {
                instants: sorted(exceptions.instants),
                days: sorted(exceptions.days),
            },
            series: Vec::new(),
        })
    }

    /// The one occurrence that `change` describes, where its series is missing.
    pub fn single(&mut self, change: &Component) -> Result<Recurrence> {
        let start = self.start(change)?;
        self.recurrence(&Component::default(), &start)
    }

    pub fn start(&mut self, event: &Component) -> Result<Start> {
        let fallback = self.fallback;
        let is_saved = !event.name.is_empty();
        // A task may have only its due date, and a changed occurrence may keep its time.
        let names = ["DTSTART", "DUE", "RECURRENCE-ID"];
        let Some(line) = names.iter().find_map(|name| event.get(name)) else {
            let shown = text::iso_seconds(fallback);
            self.warnings.add(format!("There is no DTSTART, so the rule starts at {shown}"));
            let wall = fallback.date().at(fallback.hour(), fallback.minute(), fallback.second(), 0);
            let zone = fallback.time_zone().clone();
            return Ok(Start { wall, zone, origin: Origin::Assumed, has_time: true, is_saved });
        };
        let (Ok([mut stamp]), None) =
            (<[Stamp; 1]>::try_from(self.stamps(line)?), event.all("DTSTART").nth(1))
        else {
            return Err(invalid("There is more than one DTSTART")
                .with_hint("Put each event between BEGIN:VEVENT and END:VEVENT"));
        };
        self.put_in_calendar_zone(&mut stamp);
        let is_date = line.parameter("VALUE").is_some_and(|kind| kind.eq_ignore_ascii_case("DATE"));
        Ok(Start {
            wall: stamp.wall,
            zone: stamp.zone.unwrap_or_else(|| fallback.time_zone().clone()),
            origin: if is_date && !stamp.has_time { Origin::AllDay } else { Origin::Written },
            has_time: stamp.has_time,
            is_saved,
        })
    }

    /// Google gives a zone to the whole calendar, and writes its times in UTC or with no zone.
    fn put_in_calendar_zone(&mut self, stamp: &mut Stamp) {
        let is_own = stamp.zone.as_ref().is_some_and(|zone| *zone != TimeZone::UTC);
        let Some(name) = self.calendar_zone.filter(|_| stamp.has_time && !is_own) else { return };
        let shown = text::quoted(name);
        let Ok(zone) = self.zones.get(name, stamp.wall.date(), self.warnings) else {
            self.warnings.add(format!("The calendar's zone {shown} is unknown, and was ignored"));
            return;
        };
        if let Some(moment) = stamp.zone.as_ref().and_then(|utc| utc.to_timestamp(stamp.wall).ok())
        {
            stamp.wall = zone.to_datetime(moment);
        }
        stamp.zone = Some(zone);
        self.warnings.add(format!("Times with no TZID follow the calendar's zone, {shown}"));
    }

    pub fn stamps(&mut self, line: &ContentLine) -> Result<Vec<Stamp>> {
        stamps(line, &mut self.zones, self.warnings)
    }

    /// Takes the occurrence that `stamp` names out of the series that begins at `start`.
    pub fn except(&mut self, stamp: &Stamp, start: &Start, from: &mut Exceptions) -> Result<()> {
        match stamp.whole_day(start) {
            Some(day) => from.days.push(day_number(day)),
            None => from.instants.push(self.instant(stamp, &start.zone)?),
        }
        Ok(())
    }

    pub fn first_instant(&mut self, start: &Start) -> Result<i64> {
        self.instant(&Stamp { wall: start.wall, has_time: true, zone: None }, &start.zone)
    }

    pub fn instant(&mut self, stamp: &Stamp, zone: &TimeZone) -> Result<i64> {
        let is_full = self.choices.as_slice().len() >= MAX_WARNINGS;
        let choices = if is_full { &mut Warnings::new() } else { &mut self.choices };
        let found = instant(stamp, zone, choices);
        self.warnings.add_all(&self.choices);
        found
    }
}

fn check_rules(event: &Component) -> Result<()> {
    if event.get("EXRULE").is_some() {
        return Err(invalid("EXRULE is not part of RFC 5545")
            .with_hint("List the exceptions in EXDATE, or narrow the RRULE"));
    }
    if event.all("RRULE").count() > MAX_RULES {
        let message = format!("There are more than {MAX_RULES} RRULE lines");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    Ok(())
}

/// When the rule would first fire if it had no `UNTIL`, or why it never does.
fn first_wall_time(rule: &Rule, budget: &mut Budget) -> Result<i64> {
    if let Some(error) = rule.contradiction() {
        return Err(error.with_hint("Check its BY parts against each other and against DTSTART"));
    }
    let mut first = None;
    walk(rule, wall_seconds(rule.start), budget, |wall| {
        first = Some(wall);
        false
    })?;
    first.ok_or_else(|| {
        never("none of its periods holds a time that fits")
            .with_hint("Check INTERVAL and BYSETPOS against DTSTART and the other BY parts")
    })
}

/// Whether `wall` is past the rule's `UNTIL`.
fn has_ended(rule: &Rule, wall: i64, start: &Start) -> bool {
    match rule.until {
        Some(Until::Day(last)) => wall.div_euclid(DAY) > day_number(last),
        Some(Until::Instant(last)) => wall_time(wall)
            .and_then(|wall| start.zone.to_timestamp(wall).ok())
            .is_some_and(|moment| moment.as_second() > last),
        None => false,
    }
}
