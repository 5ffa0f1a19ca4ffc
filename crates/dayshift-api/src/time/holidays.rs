//! Holiday calendars.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Operation, Spec, Toolset};

/// A year's public holidays; with no calendar, lists the calendars.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListHolidays {
    /// Country, region or market: US, DE-BY, XNYS.
    ///
    /// Names such as Bavaria or NYSE work too, as do the calendars in `DAYSHIFT_CALENDARS`. Join
    /// several with `+`.
    #[schemars(length(max = 400))]
    pub calendar: Option<String>,
    /// Default this year.
    pub year: Option<i64>,
}

/// A year's holidays, or the calendars that there are.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Holidays {
    /// The code of each calendar that was used, joined by `+`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub calendar: Option<String>,
    /// Their English names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The year listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub year: Option<i16>,
    /// The days off, with substitute days and those that fall on a weekend.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holidays: Option<Vec<Holiday>>,
    /// A market's own zone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
    /// A market's usual hours in that zone, as of the year's end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hours: Option<String>,
    /// Working days on which work or trading is cut short.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub half_days: Vec<HalfDay>,
    /// Weekend dates that are worked, to make up for a long holiday.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub make_up_days: Vec<String>,
    /// With no calendar, every country, market and own calendar. With a country, its regions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calendars: Vec<CalendarName>,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

/// A named day.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Holiday {
    /// The date.
    pub date: String,
    /// Its English weekday.
    pub weekday: String,
    /// The English name.
    pub name: String,
    /// Whether the day stands in for a holiday that falls on another.
    pub observed: bool,
    /// Whether the date comes from a lunar calendar, and may yet move.
    pub estimated: bool,
}

/// A working day that is cut short.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct HalfDay {
    /// The day.
    #[serde(flatten)]
    pub day: Holiday,
    /// A market's hours on it, in the market's zone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hours: Option<String>,
}

/// A calendar that can be asked for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CalendarName {
    /// What to ask for.
    pub code: String,
    /// The English name.
    pub name: String,
}

impl Operation for ListHolidays {
    type Output = Holidays;
    const SPEC: Spec = Spec::tool("list_holidays", Toolset::Time)
        .positional(&["calendar", "year"])
        .examples(&[r#"{"calendar":"GB-SCT","year":2027}"#]);
}
