//! Meetings across zones.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::WorkingTime;
use crate::{Moment, Operation, Spec, Timezone, Toolset};

/// Shared working hours across zones, or else the least bad times.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct FindMeetingTimes {
    /// Who meets.
    ///
    /// Each is an object, or just a zone or city for someone who works 09:00 to 17:00. A city,
    /// region or country brings its own weekend and holidays.
    #[schemars(length(max = 50), extend("x-split" = true))]
    pub participants: Vec<Participant>,
    /// Default now.
    ///
    /// A period such as "next week" needs no `end_time`.
    pub start_time: Option<String>,
    /// Default a week on.
    ///
    /// It is at most 366 days after `start_time`.
    pub end_time: Option<String>,
    /// Default 30.
    pub duration_minutes: Option<i64>,
    /// Zone of the answer.
    pub timezone: Option<Timezone>,
}

/// A person or office.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-shorthand" = "timezone"))]
pub struct Participant {
    /// Zone or city.
    #[schemars(length(max = 100))]
    pub timezone: String,
    /// Label.
    #[schemars(length(max = 100))]
    pub name: Option<String>,
    /// When they work.
    #[serde(flatten)]
    pub working: WorkingTime,
}

/// When a meeting can be held.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MeetingTimes {
    /// The zone of every time that is not a participant's own.
    pub timezone: String,
    /// The meeting's length.
    pub duration_minutes: i64,
    /// Each longest stretch in which everyone is at work and the meeting fits: the first 100.
    pub windows: Vec<MeetingTime>,
    /// How many more there are than `windows` lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more_windows: Option<usize>,
    /// Where there is no window, up to three times that burden people least, the best first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub least_bad: Vec<MeetingTime>,
    /// Everyone, in the order given.
    pub participants: Vec<ParticipantDay>,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

/// A stretch of time, and what it is for each participant.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MeetingTime {
    /// ISO 8601.
    pub start: Moment,
    /// ISO 8601.
    pub end: Moment,
    /// The English weekday of `start`.
    pub weekday: String,
    /// The same stretch on each participant's clock.
    pub local: Vec<LocalTime>,
}

/// A stretch of time on one participant's clock.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LocalTime {
    /// The participant.
    pub name: String,
    /// ISO 8601.
    pub start: Moment,
    /// ISO 8601.
    pub end: Moment,
    /// The English weekday of `start`.
    pub weekday: String,
    /// How it lies outside their hours, if it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outside_hours: Option<String>,
}

/// A participant, and their hours on the day of the first time offered.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ParticipantDay {
    /// Their name, or else their zone as it was given.
    pub name: String,
    /// Their zone.
    pub timezone: String,
    /// The code of each calendar that was used for them, joined by `+`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holiday_calendar: Option<String>,
    /// When they work during that day of the answer's zone, as ISO 8601 `start/end` on their clock.
    pub working: Vec<String>,
    /// The first 20 of their holidays that took a day out of the search.
    #[serde(flatten)]
    pub skipped: super::SkippedHolidays,
}

impl Operation for FindMeetingTimes {
    type Output = MeetingTimes;
    const SPEC: Spec = Spec::tool("find_meeting_times", Toolset::Time)
        .positional(&["participants"])
        .examples(&[
            r#"{"participants":[{"timezone":"Europe/Berlin","holiday_calendar":"DE-BE"},{"timezone":"America/New_York","business_hours":{"start":"08:00","end":"16:00"}}],"start_time":"2027-03-08","duration_minutes":60,"timezone":"UTC"}"#,
        ]);
}
