//! Reading dates from text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{FreeForm, Moment, Operation, Spec, Timezone, Toolset};

/// Reads a date or time: "next Friday 3pm Berlin", "in 3 business days", log and Unix times.
/// Periods ("last 7 days", "Q3") give start and end.
///
/// The whole text is read or it is refused, and every assumption is named in `warnings`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ParseTime {
    /// Moment or period.
    pub text: String,
    /// Zone of the answer, and of text that names none.
    pub timezone: Option<Timezone>,
    /// Default now.
    ///
    /// The moment that "tomorrow" and "in 2 hours" count from.
    pub reference: Option<String>,
    /// moment.js tokens.
    ///
    /// With a format such as `DD/MM/YYYY HH:mm`, the text must fit it exactly.
    pub input_format: Option<String>,
    /// For 03/04/2026.
    ///
    /// Without it, a date that has two readings is refused.
    pub date_order: Option<DateOrder>,
    /// For a bare "Friday".
    ///
    /// Which way to look from the reference day when the text has no year, month or week.
    pub prefer: Option<Prefer>,
    /// For business days: US, DE-BY.
    pub holiday_calendar: Option<String>,
    /// For business days: extra dates off.
    #[serde(default)]
    #[schemars(extend("x-unlisted" = true))]
    pub holidays: Vec<String>,
    /// For business days: the days off each week, with 0 for Sunday.
    #[serde(default)]
    #[schemars(length(max = 7), extend("x-unlisted" = true))]
    pub weekend: Vec<i64>,
    /// For business hours, such as `Mon-Thu 9-17; Fri 9-13`.
    #[schemars(extend("x-unlisted" = true))]
    pub business_hours: Option<FreeForm>,
}

/// Which number comes first in a numeric date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    /// The month.
    Mdy,
    /// The day.
    Dmy,
}

/// Which way to look for a day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Prefer {
    /// The first match from the reference on. A day with no time may be the reference day.
    Future,
    /// The last match up to the reference. A day with no time may be the reference day.
    Past,
}

/// The moment or period that a text means.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ParsedTime {
    /// ISO 8601, with milliseconds.
    pub iso: Moment,
    /// Unix seconds.
    pub unix: i64,
    /// The date, as YYYY-MM-DD.
    pub date: String,
    /// The weekday.
    pub weekday: String,
    /// The zone of this answer.
    pub timezone: String,
    /// False if the text gave a day and no time of day.
    pub has_time: bool,
    /// The first moment of the day or other period that the text names, if it names one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Moment>,
    /// The first moment after that period.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end: Option<Moment>,
    /// The same moment in the zone or offset that the text names, if that is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_written: Option<String>,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for ParseTime {
    type Output = ParsedTime;
    const SPEC: Spec =
        Spec::tool("parse_time", Toolset::Time).positional(&["text"]).unquoted().examples(&[
            r#"{"text":"next Friday 3pm Berlin","timezone":"America/New_York"}"#,
            r#"{"text":"26/02/2024 15:45","input_format":"DD/MM/YYYY HH:mm","timezone":"UTC"}"#,
        ]);
}

/// Calendar days from today to a date; negative if past.
///
/// A date with no year, such as "Christmas" or "4 March", is the next one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DaysUntil {
    /// Date or phrase.
    pub target_date: String,
    /// Time zone.
    pub timezone: Option<Timezone>,
    /// Answer in words.
    ///
    /// The result's text is then "Today", "Tomorrow", "Yesterday", "in 7 days" or "7 days ago".
    #[serde(default)]
    pub format_result: bool,
}

/// How far away a date is. The result's text is `days` alone, or `formatted` if it was asked for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Countdown {
    /// Calendar days from today, negative for a past date.
    pub days: i64,
    /// The same in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formatted: Option<String>,
    /// The date that was counted to, as YYYY-MM-DD.
    pub date: String,
    /// Its weekday.
    pub weekday: String,
    /// The zone in which the days were counted.
    pub timezone: String,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for DaysUntil {
    type Output = Countdown;
    const SPEC: Spec = Spec::tool("days_until", Toolset::Time)
        .positional(&["target_date"])
        .unquoted()
        .examples(&[r#"{"target_date":"Christmas","timezone":"Europe/London"}"#]);

    fn text(output: &Countdown) -> Option<String> {
        let words = output.formatted.as_deref().map(serde_json::Value::from);
        Some(words.unwrap_or(output.days.into()).to_string())
    }
}
