//! What exists only so that Dayshift can take the place of the Node and Python time servers.
//!
//! Their callers depend on these defaults and spellings, so none may change, however odd. A new
//! tool should use none of them. The names of their arguments and fields are in the contract.

use dayshift_api::Timezone;
use dayshift_api::time::TimeInZone;
use dayshift_time::text;
use dayshift_time::zone::Zone;
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use serde_json::Number;

// The Node server.

/// `node_version` in `get_server_info`.
pub(crate) const NODE_VERSION: &str = "none";

/// The style of `format_time` that is just another name for `calendar`.
pub(crate) const RELATIVE_STYLE: &str = "relative";

/// An empty `timezone` is UTC, where an absent one is the default zone.
pub(crate) fn means_utc(Timezone(name): &Timezone) -> bool {
    name.is_empty()
}

/// The `unit` of `calculate_duration` that is the same as giving none.
pub(crate) fn is_auto_unit(unit: &str) -> bool {
    unit.trim().eq_ignore_ascii_case("auto")
}

/// Whether hours under this key of `business_hours` open a day of the weekend.
///
/// Callers send hours for "0" and "6", and expect a closed weekend. Only a day's name opens it.
pub(crate) fn opens_weekend(key: &str) -> bool {
    key.contains(char::is_alphabetic)
}

/// A number as JavaScript writes it: `36`, not `36.0`.
pub(crate) fn javascript_number(value: f64) -> Number {
    match Number::from_f64(value) {
        Some(number) if value.fract() != 0.0 => number,
        _ => Number::from(value as i64),
    }
}

/// `next` in `next_occurrence` and `original` in `format_time`, which ignore the call's zone.
pub(crate) fn in_utc(moment: &ZonedDateTime) -> String {
    text::iso_millis(&moment.with_time_zone(TimeZone::UTC))
}

/// `days_until` in `next_occurrence`, which counts from today and is never below zero.
pub(crate) fn days_from_today(now: Timestamp, moment: &ZonedDateTime) -> i64 {
    let today = moment.time_zone().to_datetime(now).date();
    let days = today.duration_until(moment.date()).as_hours() / 24;
    days.max(0)
}

/// What `days_until` says with `format_result`. Only the single words have a capital.
pub(crate) fn countdown(days: i64) -> String {
    match days {
        -1 => "Yesterday".to_owned(),
        0 => "Today".to_owned(),
        1 => "Tomorrow".to_owned(),
        2.. => format!("in {days} days"),
        _ => format!("{} days ago", -days),
    }
}

/// `difference` in `convert_timezone`.
pub(crate) fn difference_in_minutes(from: Offset, to: Offset) -> i32 {
    (to.seconds() - from.seconds()) / 60
}

// The Python server.

/// `time_difference` in `convert_time`: `+9.0h`, `+5.5h` or `-3.25h`.
pub(crate) fn difference_in_hours(from: Offset, to: Offset) -> String {
    let hours = f64::from(to.seconds() - from.seconds()) / 3600.0;
    let hours = format!("{hours:+.2}");
    format!("{}h", hours.strip_suffix('0').unwrap_or(&hours))
}

/// Each side of `convert_time`. `get_current_time` has these fields too, beside the Node server's,
/// since both servers have a tool of that name.
pub(crate) fn time_in_zone(instant: Timestamp, zone: &Zone) -> TimeInZone {
    let moment = instant.to_zoned_datetime(zone.rules().clone());
    TimeInZone {
        timezone: zone.name().to_owned(),
        datetime: text::iso_seconds(&moment),
        day_of_week: text::weekday(moment.weekday()).to_owned(),
        is_dst: zone.is_dst(instant),
    }
}
