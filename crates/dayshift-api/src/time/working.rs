//! Working days and hours.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Holiday;
use crate::{FreeForm, Operation, Spec, Timezone, Toolset};

/// Which days and hours are worked. Every tool that counts working time takes these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WorkingTime {
    /// Country, region or market: US, DE-BY, XNYS.
    ///
    /// Names such as Bavaria or NYSE work too, as do the calendars in `DAYSHIFT_CALENDARS`. Join
    /// several with `+`. A market brings its own zone and trading hours.
    #[schemars(length(max = 400))]
    pub holiday_calendar: Option<String>,
    /// Extra dates off.
    #[serde(default)]
    pub holidays: Vec<String>,
    /// Days off, 0=Sunday.
    ///
    /// The default is the calendar's own weekend, or else Saturday and Sunday.
    #[serde(default)]
    #[schemars(length(max = 7))]
    pub weekend: Vec<i64>,
    /// Default {"start":"09:00","end":"17:00"}; or by day: {"fri":"9-12,13-15","mon":null}.
    ///
    /// Text such as `09:00-17:00` or `Mon-Thu 9-17; Fri 9-13` works too. Hours that end before
    /// they start are a night shift, and `24:00` ends a day.
    pub business_hours: Option<FreeForm>,
}

/// The holidays that an answer left out of its count.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct SkippedHolidays {
    /// The first 20 holidays that fell on days which would otherwise be worked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped_holidays: Vec<Holiday>,
    /// How many more there are than `skipped_holidays` lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more_skipped_holidays: Option<u32>,
}

/// Counts working days between two dates, both included.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetBusinessDays {
    /// First day.
    pub start_date: String,
    /// Last day.
    pub end_date: String,
    /// Time zone.
    ///
    /// It decides the date of `today`, or of a time with an offset.
    pub timezone: Option<Timezone>,
    /// Which days are worked.
    #[serde(flatten)]
    pub working: WorkingTime,
    /// Default true.
    ///
    /// With false, weekend days are working days too.
    pub exclude_weekends: Option<bool>,
    /// Default true.
    ///
    /// With false, no weekday stands in for a holiday that falls on a weekend.
    pub include_observed: Option<bool>,
    /// As holidays.
    #[serde(default)]
    pub custom_holidays: Vec<String>,
}

/// What the days of a range are.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BusinessDays {
    /// Days that are worked.
    pub business_days: u32,
    /// All days, with both ends.
    pub total_days: u32,
    /// Days that belong to the weekend.
    pub weekend_days: u32,
    /// Holidays on days that would otherwise be worked.
    pub holiday_count: u32,
    /// The first day counted.
    pub start_date: String,
    /// The last day counted.
    pub end_date: String,
    /// The zone of those dates.
    pub timezone: String,
    /// The code of each calendar that was used, joined by `+`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holiday_calendar: Option<String>,
    /// The holidays behind `holiday_count`.
    #[serde(flatten)]
    pub skipped: SkippedHolidays,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for GetBusinessDays {
    type Output = BusinessDays;
    const SPEC: Spec = Spec::tool("get_business_days", Toolset::Time)
        .positional(&["start_date", "end_date"])
        .examples(&[
            r#"{"start_date":"2027-05-01","end_date":"2027-05-31","holiday_calendar":"DE-BY"}"#,
        ]);
}

/// Counts working hours between two times.
///
/// They may be up to ten years apart.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CalculateBusinessHours {
    /// From.
    pub start_time: String,
    /// Until.
    pub end_time: String,
    /// Zone of the hours.
    pub timezone: Option<Timezone>,
    /// Which days and hours are worked.
    #[serde(flatten)]
    pub working: WorkingTime,
    /// Work weekends too.
    #[serde(default)]
    pub include_weekends: bool,
}

/// The working time in a range.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BusinessHours {
    /// Whole minutes of real time.
    pub total_business_minutes: i64,
    /// The same, in hours.
    pub total_business_hours: serde_json::Number,
    /// The zone of the hours and dates.
    pub timezone: String,
    /// The code of each calendar that was used, joined by `+`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holiday_calendar: Option<String>,
    /// A row for each local date. A night shift belongs to the date on which it starts. With a
    /// market's hours, the dates are the market's.
    pub breakdown: Vec<BusinessHoursDay>,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

/// One date's working time.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BusinessHoursDay {
    /// The local date.
    pub date: String,
    /// Its English weekday.
    pub day_of_week: String,
    /// Minutes worked.
    pub business_minutes: i64,
    /// Whether it belongs to the weekend.
    pub is_weekend: bool,
    /// Whether it is a holiday.
    pub is_holiday: bool,
    /// The holiday's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holiday: Option<String>,
}

impl Operation for CalculateBusinessHours {
    type Output = BusinessHours;
    const SPEC: Spec = Spec::tool("calculate_business_hours", Toolset::Time)
        .positional(&["start_time", "end_time"])
        .examples(&[
            r#"{"start_time":"2027-01-15T14:00","end_time":"2027-01-19T11:00","timezone":"America/New_York","holiday_calendar":"US","business_hours":{"start":"08:30","end":"17:00"}}"#,
        ]);
}
