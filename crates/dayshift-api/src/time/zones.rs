//! Converting between time zones, and facts about one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Operation, Spec, Timezone, Toolset};

/// Converts a time of day between zones.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ConvertTime {
    /// IANA name, city or offset.
    pub source_timezone: String,
    /// Such as 15:30 or 3pm.
    ///
    /// It may hold the date as well, in place of `date`.
    pub time: String,
    /// New zone.
    pub target_timezone: String,
    /// Default today.
    ///
    /// The day in the source zone, such as `2027-03-15` or `next Friday`.
    pub date: Option<String>,
}

/// A moment in one zone.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TimeInZone {
    /// The zone.
    pub timezone: String,
    /// ISO 8601, in whole seconds.
    pub datetime: String,
    /// The weekday.
    pub day_of_week: String,
    /// Whether daylight saving time is in force.
    pub is_dst: bool,
}

/// One moment in two zones.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ConvertedTime {
    /// In the source zone.
    pub source: TimeInZone,
    /// In the target zone.
    pub target: TimeInZone,
    /// How far the target is ahead, such as `+9.0h` or `-3.25h`.
    pub time_difference: String,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for ConvertTime {
    type Output = ConvertedTime;
    const SPEC: Spec = Spec::tool("convert_time", Toolset::Clock)
        .positional(&["time", "source_timezone", "target_timezone"])
        .examples(&[
            r#"{"source_timezone":"Europe/London","time":"16:30","target_timezone":"Asia/Tokyo"}"#,
            r#"{"source_timezone":"New York","time":"9am","date":"2027-03-22","target_timezone":"Munich"}"#,
        ]);
}

/// Converts a date and time between zones.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ConvertTimezone {
    /// ISO 8601, Unix time or phrase.
    pub time: String,
    /// Zone of a time with no offset.
    pub from_timezone: String,
    /// New zone.
    pub to_timezone: String,
    /// Pattern for `converted`.
    ///
    /// A date-fns or strftime pattern.
    #[schemars(length(max = 200))]
    pub format: Option<String>,
}

/// A moment before and after conversion.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ConvertedTimezone {
    /// The moment as it was given, in ISO 8601.
    pub original: String,
    /// The moment in the target zone, as `format` asks or in ISO 8601.
    pub converted: String,
    /// The offset of `original`, or `Z` for zero.
    pub from_offset: String,
    /// The offset of `converted`, or `Z` for zero.
    pub to_offset: String,
    /// `to_offset` less `from_offset`, in minutes.
    pub difference: i32,
    /// The zone or offset of `original`.
    pub from_timezone: String,
    /// The zone of `converted`.
    pub to_timezone: String,
    /// The weekday of `original`.
    pub original_weekday: String,
    /// The weekday of `converted`.
    pub weekday: String,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for ConvertTimezone {
    type Output = ConvertedTimezone;
    const SPEC: Spec = Spec::tool("convert_timezone", Toolset::Time)
        .positional(&["time", "from_timezone", "to_timezone"])
        .examples(&[
            r#"{"time":"2027-06-01T18:00","from_timezone":"America/Denver","to_timezone":"Australia/Perth"}"#,
        ]);
}

/// Finds a zone, its offset and its clock changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetTimezoneInfo {
    /// Zone, city, country or abbreviation.
    pub timezone: Option<Timezone>,
    /// Default now.
    ///
    /// The moment to look at: ISO 8601, a Unix time or a phrase.
    pub at: Option<String>,
}

/// A time zone at one moment.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TimezoneInfo {
    /// The IANA name, or the offset of a fixed zone.
    pub timezone: String,
    /// The moment in the zone, in ISO 8601.
    pub at: String,
    /// Its weekday.
    pub weekday: String,
    /// Such as `+05:30`.
    pub offset: String,
    /// Such as `CEST`, or digits where the zone has none.
    pub abbreviation: String,
    /// Whether daylight saving time is in force.
    pub is_dst: bool,
    /// When the offset next changes, in ISO 8601, or null if no change is planned.
    pub next_transition: Option<String>,
    /// What clocks do then, in words.
    pub next_change: Option<String>,
    /// When the offset last changed, in ISO 8601, or null if it never has.
    pub previous_transition: Option<String>,
    /// What clocks did then, in words.
    pub previous_change: Option<String>,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for GetTimezoneInfo {
    type Output = TimezoneInfo;
    const SPEC: Spec = Spec::tool("get_timezone_info", Toolset::Time)
        .positional(&["timezone", "at"])
        .examples(&[r#"{"timezone":"Portland, Maine","at":"2027-01-15"}"#]);
}
