//! Moments in words, seen from now.

use jiff::{Timestamp, ZonedDateTime};

use super::written;

/// Each unit's name, its length in seconds, and the count at which the next unit takes over.
const UNITS: [(&str, u64, u64); 5] = [
    ("second", 1, 60),
    ("minute", 60, 60),
    ("hour", 3600, 24),
    ("day", 86_400, 30),
    ("month", YEAR / 12, 12),
];
const YEAR: u64 = 31_556_952;

/// A moment by its day in its own zone: `yesterday at 3:05 PM`, `Sunday at 3:05 PM`, and beyond
/// six days `01/31/2027 at 3:05 PM`.
pub fn calendar(moment: &ZonedDateTime, now: Timestamp) -> String {
    let today = moment.time_zone().to_datetime(now).date();
    let pattern = match moment.date().duration_since(today).as_hours() / 24 {
        -6..=-2 => "'last' EEEE 'at' p",
        -1 => "'yesterday at' p",
        0 => "'today at' p",
        1 => "'tomorrow at' p",
        2..=6 => "EEEE 'at' p",
        _ => "P 'at' p",
    };
    written(moment, pattern)
}

/// How far a moment is from now, rounded to one unit: `3 hours ago`, `in 2 days` or `now`.
pub fn distance(moment: Timestamp, now: Timestamp) -> String {
    let millis = (moment.as_millisecond() - now.as_millisecond()).unsigned_abs();
    let rounded = |length: u64| (millis + length * 500) / (length * 1000);
    let (unit, count) = UNITS
        .iter()
        .find(|&&(_, length, limit)| rounded(length) < limit)
        .map_or(("year", rounded(YEAR)), |&(unit, length, _)| (unit, rounded(length)));
    let plural = if count == 1 { "" } else { "s" };
    match count {
        0 => "now".to_owned(),
        _ if moment > now => format!("in {count} {unit}{plural}"),
        _ => format!("{count} {unit}{plural} ago"),
    }
}
