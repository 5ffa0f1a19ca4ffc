//! What time it is, and how to write it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Moment, Operation, Spec, Timezone, Toolset};

/// The current date, time and weekday in a zone.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetCurrentTime {
    /// IANA name, city or offset.
    ///
    /// A country, a Windows name or an abbreviation works too. Empty text is UTC.
    pub timezone: Option<Timezone>,
    /// date-fns or strftime pattern.
    ///
    /// It changes only `time`.
    #[schemars(length(max = 200))]
    pub format: Option<String>,
    /// Ignored.
    ///
    /// The offset is always given. The argument is accepted for callers of the Node server.
    pub include_offset: Option<bool>,
}

/// The current time.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CurrentTime {
    /// As `format` asks, else the same as `iso`.
    pub time: String,
    /// The zone of this answer.
    pub timezone: String,
    /// Such as `-05:00`, or `Z` for zero.
    pub offset: String,
    /// Unix seconds.
    pub unix: i64,
    /// ISO 8601, with milliseconds.
    pub iso: Moment,
    /// ISO 8601, in whole seconds.
    pub datetime: String,
    /// The weekday.
    pub day_of_week: String,
    /// Whether daylight saving time is in force.
    pub is_dst: bool,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for GetCurrentTime {
    type Output = CurrentTime;
    const SPEC: Spec = Spec::tool("get_current_time", Toolset::Clock)
        .positional(&["timezone"])
        .unquoted()
        .examples(&[r#"{"timezone":"Asia/Tokyo"}"#, r#"{"timezone":"Seattle","format":"h:mm a"}"#]);
}

/// The current time as bare ISO 8601.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Time {
    /// Default UTC.
    ///
    /// An invalid zone is always an error here, whatever the fallback setting says.
    pub timezone: Option<Timezone>,
}

/// The current time, whose text form is `time` alone.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BareTime {
    /// ISO 8601, with milliseconds.
    pub time: Moment,
    /// The zone of this answer.
    pub timezone: String,
    /// The weekday.
    pub weekday: String,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for Time {
    type Output = BareTime;
    const SPEC: Spec = Spec::tool("time", Toolset::Time)
        .positional(&["timezone"])
        .unquoted()
        .examples(&["{}", r#"{"timezone":"America/New_York"}"#]);

    fn text(output: &BareTime) -> Option<String> {
        Some(output.time.to_string())
    }
}

/// Writes a time by a pattern or in words.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct FormatTime {
    /// Date and time.
    ///
    /// ISO 8601, a Unix time, or a phrase such as `next Friday 3pm`.
    pub time: String,
    /// custom, calendar, relative, or distance (3 hours ago).
    ///
    /// `calendar` and `relative` both give `tomorrow at 3:05 PM`. The default is `custom` if
    /// `custom_format` is given, else `calendar`.
    pub format: Option<String>,
    /// date-fns or strftime pattern.
    #[schemars(length(max = 200))]
    pub custom_format: Option<String>,
    /// Time zone.
    ///
    /// The time is shown in it, and read in it unless it has an offset.
    pub timezone: Option<Timezone>,
}

/// A moment as text.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FormattedTime {
    /// The text that was asked for.
    pub formatted: String,
    /// The moment in UTC, in ISO 8601.
    pub original: String,
    /// The zone that it is shown in.
    pub timezone: String,
    /// Its offset there, such as `-05:00`, or `Z` for zero.
    pub offset: String,
    /// Its weekday there.
    pub weekday: String,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for FormatTime {
    type Output = FormattedTime;
    const SPEC: Spec =
        Spec::tool("format_time", Toolset::Time).positional(&["time", "custom_format"]).examples(&[
            r#"{"time":"2027-03-01T14:00Z","format":"custom","custom_format":"EEEE, MMMM do, h:mm a zzz","timezone":"America/Chicago"}"#,
            r#"{"time":"2026-01-01T00:00Z","format":"distance","timezone":"UTC"}"#,
        ]);
}
