//! Adding, subtracting and measuring time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::{SkippedHolidays, WorkingTime};
use crate::{Operation, Spec, Timezone, Toolset};

/// A moment and how far to move it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Shift {
    /// Default now.
    ///
    /// ISO 8601, a Unix time, or a phrase such as `next Friday 3pm`.
    pub time: Option<String>,
    /// How many.
    ///
    /// It may be negative or have a fraction: 1.5 days is a day and 12 hours.
    pub amount: Option<f64>,
    /// seconds to years, business_days, business_hours.
    ///
    /// One of years, quarters, months, weeks, days, hours, minutes, seconds, milliseconds,
    /// business_days, business_hours and business_minutes. Singular and short forms work too.
    pub unit: Option<String>,
    /// Or: "1 day 2h", "P1M".
    ///
    /// A compound duration, ISO 8601's or `01:30:00`, in place of `amount` and `unit`.
    pub duration: Option<String>,
    /// Time zone.
    ///
    /// Days and months are stepped in it, unless `time` has an offset or zone of its own.
    pub timezone: Option<Timezone>,
    /// Which days and hours the business units count.
    #[serde(flatten)]
    pub working: WorkingTime,
}

/// Adds to a time: calendar, clock or business units.
///
/// Days and longer units keep the wall time across a clock change; hours and shorter ones are
/// elapsed time. Business days are counted as by Excel's `WORKDAY`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AddTime {
    /// What to add to what.
    #[serde(flatten)]
    pub shift: Shift,
}

/// Like add_time, but subtracts.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct SubtractTime {
    /// What to subtract from what.
    #[serde(flatten)]
    pub shift: Shift,
}

/// A moment before and after it was moved.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ShiftedTime {
    /// The start, in ISO 8601.
    pub original: String,
    /// The result, in ISO 8601.
    pub result: String,
    /// The start, in Unix seconds.
    pub unix_original: i64,
    /// The result, in Unix seconds.
    pub unix_result: i64,
    /// The result's weekday.
    pub weekday: String,
    /// The zone or offset of both.
    pub timezone: String,
    /// The holidays that business units passed over.
    #[serde(flatten)]
    pub skipped: SkippedHolidays,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for AddTime {
    type Output = ShiftedTime;
    const SPEC: Spec = Spec::tool("add_time", Toolset::Time)
        .positional(&["time", "duration"]).unquoted().signed()
        .examples(&[
            r#"{"time":"2027-01-31T09:00","duration":"1 month 2h","timezone":"Europe/Paris"}"#,
            r#"{"time":"2026-12-23T15:00","amount":16,"unit":"business_hours","holiday_calendar":"DE-BY","timezone":"Europe/Berlin"}"#,
        ]);
}

impl Operation for SubtractTime {
    type Output = ShiftedTime;
    const SPEC: Spec = Spec::tool("subtract_time", Toolset::Time)
        .positional(&["time", "duration"])
        .unquoted()
        .signed()
        .examples(&[
            r#"{"time":"2027-03-15T09:00","amount":2,"unit":"weeks","timezone":"America/Chicago"}"#,
        ]);
}

/// Time between two moments, also by the calendar.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CalculateDuration {
    /// From.
    pub start_time: String,
    /// Until.
    ///
    /// If it is before the start, the numbers are negative.
    pub end_time: String,
    /// Of `formatted`: auto, milliseconds to years.
    pub unit: Option<String>,
    /// Time zone.
    ///
    /// Times with no offset are read in it, and calendar days are counted in it.
    pub timezone: Option<Timezone>,
}

/// The time between two moments. Each number is the whole of it in that unit.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TimeBetween {
    /// Elapsed milliseconds.
    pub milliseconds: i64,
    /// Elapsed seconds.
    pub seconds: Number,
    /// Elapsed minutes.
    pub minutes: Number,
    /// Elapsed hours.
    pub hours: Number,
    /// Elapsed days of 24 hours.
    pub days: Number,
    /// Whether the end is before the start.
    pub is_negative: bool,
    /// The elapsed time in words.
    pub formatted: String,
    /// The same stretch on the calendar.
    pub calendar: CalendarDifference,
    /// The zone of that calendar.
    pub timezone: String,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

/// A difference in whole calendar years, then months, then days.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CalendarDifference {
    /// Whole years.
    pub years: i32,
    /// Whole months after those.
    pub months: i32,
    /// Whole days after those.
    pub days: i32,
    /// These and the time left over, in words.
    pub formatted: String,
    /// The same as an ISO 8601 duration, which `add_time` takes.
    pub iso: String,
}

impl Operation for CalculateDuration {
    type Output = TimeBetween;
    const SPEC: Spec = Spec::tool("calculate_duration", Toolset::Time)
        .positional(&["start_time", "end_time"])
        .examples(&[
            r#"{"start_time":"2024-02-29","end_time":"2027-06-01T08:30","timezone":"UTC"}"#,
        ]);
}
