//! Reading RFC 5545's recurrence sets: `DTSTART`, `RRULE`, `EXDATE` and `RDATE`.

mod parts;
mod pasted;
mod stamp;

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use self::stamp::{Stamp, stamps};
use super::days::{DAY, day_number, wall_seconds, wall_time};
use super::placing::{Exceptions, MAX_WARNINGS};
use super::rule::{Rule, Until, never};
use super::walk::{Budget, walk};
use super::{MAX_RULES, Recurrence, invalid, sorted};
use crate::icalendar::{ContentLine, Unfolded};
use crate::zone::Zones;
use crate::{Error, ErrorKind, Result, Warnings, text, wall};

/// Where a recurrence set starts.
struct Start {
    wall: DateTime,
    zone: TimeZone,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Written,
    /// `DTSTART;VALUE=DATE`.
    AllDay,
    /// There is no `DTSTART`.
    Assumed,
}

pub(super) fn read(
    text: &str,
    fallback: &ZonedDateTime,
    zones: &Zones,
    warnings: &mut Warnings,
) -> Result<Recurrence> {
    let unfolded = pasted::unfold(text);
    let lines = relevant(&unfolded)?;
    let named = |name: &'static str| lines.iter().filter(move |line| line.name == name);
    if named("RRULE").count() > MAX_RULES {
        let message = format!("There are more than {MAX_RULES} RRULE lines");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    let start = read_start(named("DTSTART"), fallback, zones, warnings)?;

    let mut additions = Vec::new();
    let mut exceptions = Exceptions::default();
    // A list of dates at a clock change would otherwise bring a warning for each.
    let mut choices = Warnings::new();
    for line in named("RDATE").chain(named("EXDATE")) {
        for mut stamp in stamps(line, zones, warnings)? {
            let is_full = choices.as_slice().len() >= MAX_WARNINGS;
            let quiet = if is_full { &mut Warnings::new() } else { &mut choices };
            if line.name == "RDATE" {
                if !stamp.has_time {
                    stamp.wall = stamp.wall.date().to_datetime(start.wall.time());
                }
                additions.push(instant(&stamp, &start.zone, quiet)?);
            } else if stamp.has_time {
                exceptions.instants.push(instant(&stamp, &start.zone, quiet)?);
            } else {
                exceptions.days.push(day_number(stamp.wall.date()));
            }
        }
    }
    warnings.add_all(&choices);

    let mut rules = Vec::new();
    let mut budget = Budget::new();
    for line in named("RRULE") {
        let rule = parts::read(line.value, &start, warnings)?;
        let first = first_wall_time(&rule, &start.zone, &mut budget)?;
        if first != wall_seconds(start.wall) && start.origin != Origin::Assumed {
            warnings.add("DTSTART does not fit the rule, so it is not counted as an occurrence");
        }
        rules.push(rule);
    }
    if rules.is_empty() && start.origin != Origin::Assumed {
        additions.push(text::unix_seconds(&wall::resolve(start.wall, &start.zone, warnings)?));
    }
    if rules.is_empty() && additions.is_empty() {
        return Err(invalid("There is no RRULE").with_hint("Write one like FREQ=WEEKLY;BYDAY=MO"));
    }
    let exceptions =
        Exceptions { instants: sorted(exceptions.instants), days: sorted(exceptions.days) };
    Ok(Recurrence { zone: start.zone, rules, additions: sorted(additions), exceptions })
}

/// The lines that say when. A whole event may have others, but a loose one may be a misspelling.
fn relevant(unfolded: &[Unfolded]) -> Result<Vec<ContentLine<'_>>> {
    let mut lines = Vec::new();
    let mut components = Vec::new();
    for Unfolded { text, .. } in unfolded {
        let line = pasted::parse(text);
        let is_zone = |name: &&str| name.eq_ignore_ascii_case("VTIMEZONE");
        match line.name.as_str() {
            "BEGIN" => components.push(line.value),
            "END" => {
                components.pop();
            }
            _ if components.iter().take(2).any(is_zone) => {}
            "DTSTART" | "RRULE" | "RDATE" | "EXDATE" => lines.push(line),
            "EXRULE" => {
                return Err(invalid("EXRULE is not part of RFC 5545")
                    .with_hint("List the exceptions in EXDATE, or narrow the RRULE"));
            }
            "DTEND" | "DURATION" => {}
            _ if !components.is_empty() => {}
            _ => {
                let message = format!("{} is not a recurrence line", text::quoted(text));
                return Err(invalid(message).with_hint(
                    "Use DTSTART, RRULE, EXDATE and RDATE lines, or just FREQ=WEEKLY;BYDAY=MO",
                ));
            }
        }
    }
    Ok(lines)
}

fn read_start<'a>(
    mut lines: impl Iterator<Item = &'a ContentLine<'a>>,
    fallback: &ZonedDateTime,
    zones: &Zones,
    warnings: &mut Warnings,
) -> Result<Start> {
    let zone = fallback.time_zone().clone();
    let Some(line) = lines.next() else {
        let shown = text::iso_seconds(fallback);
        warnings.add(format!("There is no DTSTART, so the rule starts at {shown}"));
        let wall = fallback.date().at(fallback.hour(), fallback.minute(), fallback.second(), 0);
        return Ok(Start { wall, zone, origin: Origin::Assumed });
    };
    let (Ok([stamp]), None) =
        (<[Stamp; 1]>::try_from(stamps(line, zones, warnings)?), lines.next())
    else {
        return Err(invalid("There is more than one DTSTART").with_hint("Give one event at a time"));
    };
    let is_date = line.parameter("VALUE").is_some_and(|kind| kind.eq_ignore_ascii_case("DATE"));
    let origin = if is_date && !stamp.has_time { Origin::AllDay } else { Origin::Written };
    Ok(Start { wall: stamp.wall, zone: stamp.zone.unwrap_or(zone), origin })
}

/// A value in Unix seconds. One that floats is in `zone`.
fn instant(stamp: &Stamp, zone: &TimeZone, warnings: &mut Warnings) -> Result<i64> {
    let moment = wall::resolve(stamp.wall, stamp.zone.as_ref().unwrap_or(zone), warnings)?;
    Ok(text::unix_seconds(&moment))
}

/// When the rule first fires, or why it never does.
fn first_wall_time(rule: &Rule, zone: &TimeZone, budget: &mut Budget) -> Result<i64> {
    if let Some(error) = rule.contradiction() {
        return Err(error.with_hint("Check its BY parts against each other and against DTSTART"));
    }
    let mut first = None;
    walk(rule, wall_seconds(rule.start), budget, |wall| {
        first = Some(wall);
        false
    })?;
    let first = first.ok_or_else(|| {
        never("none of its periods holds a time that fits")
            .with_hint("Check INTERVAL and BYSETPOS against DTSTART and the other BY parts")
    })?;
    let is_too_late = match rule.until {
        Some(Until::Day(last)) => first.div_euclid(DAY) > day_number(last),
        Some(Until::Instant(last)) => wall_time(first)
            .and_then(|wall| zone.to_timestamp(wall).ok())
            .is_some_and(|first| first.as_second() > last),
        None => false,
    };
    if is_too_late {
        return Err(never("UNTIL comes before its first occurrence")
            .with_hint("Move UNTIL later, or give an earlier DTSTART"));
    }
    Ok(first)
}
