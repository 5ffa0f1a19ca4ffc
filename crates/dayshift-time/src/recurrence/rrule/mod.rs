//! Reading RFC 5545's recurrence sets, from a bare `FREQ=DAILY` to a whole saved calendar.

mod event;
mod parts;
mod pasted;
mod series;
mod stamp;
mod vtimezone;
mod zones;

use std::collections::HashMap;

use jiff::ZonedDateTime;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use self::event::Reader;
pub(super) use self::series::{Series, describe, occurrences};
use self::stamp::Stamp;
pub use self::zones::CalendarZones;
use super::placing::Exceptions;
use super::{Recurrence, invalid, sorted};
use crate::icalendar::{Component, Components, Unfolded, latest_versions};
use crate::zone::Zones;
use crate::{Result, Warnings, text, wall};

/// The lines that say when.
const TIMING: [&str; 5] = ["DTSTART", "RRULE", "RDATE", "EXDATE", "EXRULE"];

/// Where a recurrence set starts.
struct Start {
    wall: DateTime,
    zone: TimeZone,
    origin: Origin,
    has_time: bool,
    /// Whether a calendar program wrote the event, and not a person who typed some lines.
    is_saved: bool,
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
    let components = Components::new(unfolded.iter().map(pasted::parse));
    if components.named("VCALENDAR").next().is_none() {
        check_loose_lines(&components.all[0], &unfolded)?;
    }
    let mut reader = Reader::new(&components, fallback, zones, warnings);

    let (changes, events): (Vec<_>, Vec<_>) =
        events(&components).into_iter().partition(|event| event.get("RECURRENCE-ID").is_some());
    let mut changes_by_uid = HashMap::<_, Vec<_>>::new();
    for change in &changes {
        changes_by_uid.entry(change.value("UID")).or_default().push(*change);
    }
    let mut series = Vec::new();
    let mut singles = Vec::new();
    for event in &events {
        let changes = changes_by_uid.remove(&event.value("UID")).unwrap_or_default();
        if event.is_cancelled() {
            reader.leave_out(cancelled());
        } else {
            series.push(Series::read(event, &changes, &mut reader, &mut singles)?);
        }
    }
    // Someone who is invited to one occurrence of a series gets that one alone.
    for change in changes.iter().filter(|it| changes_by_uid.contains_key(&it.value("UID"))) {
        if change.is_cancelled() {
            reader.leave_out(cancelled());
        } else {
            series.push(Series::plain(reader.single(change)?));
        }
    }

    series.retain(|series| !series.is_empty());
    if series.len() > 1 {
        let count = series.len();
        reader.warnings.add(format!("There are {count} events: their times are listed together"));
    }
    let left_out = reader.left_out;
    joined(series, singles).ok_or_else(|| {
        left_out.unwrap_or_else(|| {
            invalid("There is no RRULE").with_hint("Write one like FREQ=WEEKLY;BYDAY=MO")
        })
    })
}

fn cancelled() -> crate::Error {
    invalid("An event is cancelled").with_hint("Take out its STATUS line to get its times")
}

/// Whatever says when: events, or else tasks and notes, or else loose lines.
fn events<'c, 'a>(components: &'c Components<'a>) -> Vec<&'c Component<'a>> {
    let has_events = components.named("VEVENT").next().is_some();
    let is_event = |component: &&Component| match component.name.as_str() {
        "" | "VCALENDAR" | "VEVENT" => true,
        "VTODO" | "VJOURNAL" => !has_events,
        _ => false,
    };
    let says_when = |component: &&Component| {
        let mut names = TIMING.iter().chain(&["RECURRENCE-ID", "DUE"]);
        names.any(|name| component.get(name).is_some())
    };
    latest_versions(components.all.iter().filter(is_event).filter(says_when).collect())
}

/// A whole event may have any lines, but a loose one may be a misspelling.
fn check_loose_lines(loose: &Component, unfolded: &[Unfolded]) -> Result<()> {
    let is_known = |name: &str| TIMING.contains(&name) || ["DTEND", "DURATION"].contains(&name);
    let unknown = loose.properties.iter().filter(|line| !is_known(&line.name));
    let first = unknown.map(|line| line.number).min();
    let Some(line) = unfolded.iter().find(|line| Some(line.number) == first) else { return Ok(()) };
    Err(invalid(format!("{} is not a recurrence line", text::quoted(&line.text)))
        .with_hint("Use DTSTART, RRULE, EXDATE and RDATE lines, or just FREQ=WEEKLY;BYDAY=MO"))
}

/// One schedule of every series and single occurrence, if there is any.
fn joined(mut series: Vec<Series>, singles: Vec<ZonedDateTime>) -> Option<Recurrence> {
    let zones = series.iter().map(Series::zone).chain(singles.iter().map(|it| it.time_zone()));
    // A calendar is shown in the zone of its first event that has one of its own.
    let zone = zones.min_by_key(|zone| **zone == TimeZone::UTC)?.clone();
    if singles.is_empty() && series.len() == 1 && series[0].is_plain() {
        return series.pop().map(Series::into_recurrence);
    }
    let mut additions: Vec<_> = singles.iter().map(text::unix_seconds).collect();
    series.retain(|series| {
        let single = series.only_instant();
        additions.extend(single);
        single.is_none()
    });
    let additions = sorted(additions);
    let exceptions = Exceptions::default();
    Some(Recurrence { zone, rules: Vec::new(), additions, exceptions, series })
}

/// A value in Unix seconds. One that floats is in `zone`.
fn instant(stamp: &Stamp, zone: &TimeZone, warnings: &mut Warnings) -> Result<i64> {
    let moment = wall::resolve(stamp.wall, stamp.zone.as_ref().unwrap_or(zone), warnings)?;
    Ok(text::unix_seconds(&moment))
}
