//! Clock changes and daylight saving time.

use jiff::tz::{Offset, TimeZone, TimeZoneTransition};
use jiff::{SignedDuration, Timestamp};

const TICK: SignedDuration = SignedDuration::from_nanos(1);

/// A moment at which a zone's offset changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockChange {
    /// The first moment with the new offset.
    pub at: Timestamp,
    /// The offset until then.
    pub before: Offset,
    /// The offset from then on.
    pub after: Offset,
}

pub(super) fn next(rules: &TimeZone, after: Timestamp) -> Option<ClockChange> {
    rules.following(after).find_map(|transition| change(rules, &transition))
}

pub(super) fn previous(rules: &TimeZone, at: Timestamp) -> Option<ClockChange> {
    let until = at.checked_add(TICK).unwrap_or(at);
    rules.preceding(until).find_map(|transition| change(rules, &transition))
}

/// The rules also record renamings, at which no clock moves.
fn change(rules: &TimeZone, transition: &TimeZoneTransition<'_>) -> Option<ClockChange> {
    let at = transition.timestamp();
    let after = transition.offset();
    let before = rules.to_offset(at.checked_sub(TICK).ok()?);
    (before != after).then_some(ClockChange { at, before, after })
}

pub(super) fn is_dst(rules: &TimeZone, at: Timestamp) -> bool {
    let info = rules.to_offset_info(at);
    // Where the law has put clocks back from standard time, daylight time is whatever lies
    // ahead of the offset that people there take as normal.
    let normal_hours = match (rules.iana_name(), at.as_second()) {
        // From 1971-10-31.
        (Some("Europe/Dublin" | "Eire"), 57_722_400..) => 0,
        // From 2018-10-28 to 2026-09-20, with clocks put back for Ramadan.
        (Some("Africa/Casablanca" | "Africa/El_Aaiun"), 1_540_692_000..1_789_866_000) => 1,
        // From 1994-03-21 to 2017-10-24.
        (Some("Africa/Windhoek"), 764_200_800..1_508_796_000) => 1,
        _ => return info.dst().is_dst(),
    };
    info.offset().seconds() > normal_hours * 3600
}
