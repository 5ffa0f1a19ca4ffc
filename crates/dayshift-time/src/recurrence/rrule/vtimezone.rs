//! A zone that a calendar defines itself, in a `VTIMEZONE` (RFC 5545, section 3.6.5).

use jiff::civil::{DateTime, date};
use jiff::tz::{Offset, TimeZone};

use super::stamp::Stamp;
use super::{Origin, Start, parts};
use crate::icalendar::{Component, unescape};
use crate::recurrence::days::{DAY, day_number, wall_seconds};
use crate::recurrence::rule::Until;
use crate::recurrence::walk::{Budget, walk};
use crate::recurrence::{invalid, sorted};
use crate::text::quoted;
use crate::{Result, Warnings};

/// Clock changes are worked out between these times. Outlook's rules start in 1601.
const EARLIEST: DateTime = date(1900, 1, 1).at(0, 0, 0, 0);
const LATEST: DateTime = date(2201, 1, 1).at(0, 0, 0, 0);
const MAX_CHANGES: usize = 2000;
const MAX_NAME_CHARS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    /// Unix seconds.
    at: i64,
    before: Offset,
    after: Offset,
}

/// The zone called `id`, whose `STANDARD` and `DAYLIGHT` components are `parts`.
pub(super) fn read(id: &str, parts: &[&Component], budget: &mut Budget) -> Result<TimeZone> {
    let unusable = |cause: &str| {
        invalid(format!("The VTIMEZONE {} cannot be used: {cause}", quoted(id)))
            .with_hint("Mend it, or give a zone's name as the TZID, such as Europe/Paris")
    };
    let mut changes = Vec::new();
    for part in parts {
        add_changes(part, &mut changes, budget).map_err(|error| unusable(error.message()))?;
        if changes.len() > MAX_CHANGES {
            return Err(unusable(&format!("its clocks change more than {MAX_CHANGES} times")));
        }
    }
    let mut changes = sorted(changes);
    changes.dedup_by_key(|change| change.at);
    let name: String =
        unescape(id).chars().filter(|it| !it.is_control()).take(MAX_NAME_CHARS).collect();
    let zone = tzif(&changes).and_then(|bytes| TimeZone::tzif(&name, &bytes).ok());
    zone.ok_or_else(|| unusable("its offsets or dates are out of range"))
}

/// Adds each time at which `part` sets the clocks. It stops soon after [`MAX_CHANGES`].
fn add_changes(part: &Component, changes: &mut Vec<Change>, budget: &mut Budget) -> Result<()> {
    let required = |name| part.value(name).ok_or_else(|| invalid(format!("it has no {name}")));
    let after = offset(required("TZOFFSETTO")?)?;
    let before = part.value("TZOFFSETFROM").map_or(Ok(after), offset)?;
    let wall = Stamp::read("DTSTART", required("DTSTART")?)?.wall;
    let change = |wall: i64| Change { at: wall - i64::from(before.seconds()), before, after };

    changes.push(change(wall_seconds(wall)));
    for value in part.all("RDATE").flat_map(|line| line.values()) {
        changes.push(change(wall_seconds(Stamp::read("RDATE", value)?.wall)));
    }
    let zone = TimeZone::fixed(before);
    let start = Start { wall, zone, origin: Origin::Written, has_time: true, is_saved: true };
    for line in part.all("RRULE") {
        let rule = parts::read(line.value, &start, &mut Warnings::new())?;
        walk(&rule, wall_seconds(EARLIEST), budget, |wall| {
            let has_ended = match rule.until {
                Some(Until::Day(last)) => wall.div_euclid(DAY) > day_number(last),
                Some(Until::Instant(last)) => change(wall).at > last,
                None => false,
            };
            let is_wanted = !has_ended && wall < wall_seconds(LATEST);
            changes.extend(is_wanted.then(|| change(wall)));
            is_wanted && changes.len() <= MAX_CHANGES
        })?;
    }
    Ok(())
}

/// Reads `+0100`, `-033000` or `+01:00`.
fn offset(text: &str) -> Result<Offset> {
    let digits = text.trim_start_matches(['+', '-']).replace(':', "");
    let seconds = match (digits.len(), digits.parse::<i32>()) {
        (4, Ok(number)) => Some(number / 100 * 3600 + number % 100 * 60),
        (6, Ok(number)) => Some(number / 10_000 * 3600 + number / 100 % 100 * 60 + number % 100),
        _ => None,
    };
    let sign = if text.starts_with('-') { -1 } else { 1 };
    seconds
        .and_then(|seconds| Offset::from_seconds(sign * seconds).ok())
        .ok_or_else(|| invalid(format!("{} is not an offset", quoted(text))))
}

/// `changes` as a TZif file (RFC 8536), which is the one way to hand jiff a list of them.
fn tzif(changes: &[Change]) -> Option<Vec<u8>> {
    // The first type of local time holds before the first change.
    let mut offsets = vec![changes.first()?.before];
    offsets.extend(sorted(changes.iter().map(|change| change.after).collect()));

    let mut bytes = Vec::new();
    // The block with 32-bit times is not read, but it has to be there.
    for (changes, offsets) in [(&[][..], &offsets[..1]), (changes, &offsets[..])] {
        const ABBREVIATION: &[u8] = b"LMT\0";
        bytes.extend(b"TZif2");
        bytes.extend([0; 15]);
        for count in [0, 0, 0, changes.len(), offsets.len(), ABBREVIATION.len()] {
            bytes.extend((count as u32).to_be_bytes());
        }
        bytes.extend(changes.iter().flat_map(|change| change.at.to_be_bytes()));
        for change in changes {
            bytes.push(offsets.iter().position(|it| *it == change.after)?.try_into().ok()?);
        }
        for offset in offsets {
            bytes.extend(offset.seconds().to_be_bytes());
            bytes.extend([0, 0]);
        }
        bytes.extend(ABBREVIATION);
    }
    bytes.extend(b"\n\n");
    Some(bytes)
}
