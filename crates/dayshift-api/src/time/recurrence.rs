//! When something that repeats happens next.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Operation, Spec, Timezone, Toolset};

/// Next times of one cron line, RRULE or pattern.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct NextOccurrence {
    /// 0 9 * * MON-FRI.
    ///
    /// A line of any dialect, such as `cron(0 9 ? * 2 *)`, `@every 90m` or `Mon..Fri 09:00`. It
    /// may come with its quotes, its key or its whole file.
    #[schemars(length(max = 65_536))]
    pub cron: Option<String>,
    /// unix, kubernetes, quartz, aws, spring, systemd.
    ///
    /// Whose rules `cron` follows. By default its shape decides.
    pub dialect: Option<String>,
    /// FREQ=..., or DTSTART, RRULE, EXDATE, RDATE lines.
    ///
    /// With no `DTSTART`, the rule starts at `start_from`.
    #[schemars(length(max = 65_536))]
    pub rrule: Option<String>,
    /// daily, weekly, monthly, yearly.
    pub pattern: Option<String>,
    /// 0=Sunday.
    ///
    /// For a weekly pattern. The default is the start's weekday.
    pub day_of_week: Option<i64>,
    /// -1=last.
    ///
    /// For a monthly or yearly pattern. A month that is too short uses its last day.
    pub day_of_month: Option<i64>,
    /// 1-12.
    ///
    /// For a yearly pattern. The default is the start's month.
    pub month: Option<i64>,
    /// HH:mm.
    ///
    /// For a pattern, or an RRULE with no `DTSTART`. The default is the start's time, or midnight
    /// for a monthly pattern.
    pub time: Option<String>,
    /// Default now.
    ///
    /// Occurrences are strictly after it.
    pub start_from: Option<String>,
    /// Default 1.
    ///
    /// How many occurrences to list.
    #[schemars(range(min = 1, max = 1000))]
    pub count: Option<u32>,
    /// Time zone.
    ///
    /// The answer is shown in it, and a rule that names no zone follows its clock.
    pub timezone: Option<Timezone>,
}

/// The next occurrences. If there are none, the fields about the first are null.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Occurrences {
    /// The first, always in UTC.
    pub next: Option<String>,
    /// The first, in Unix seconds.
    pub unix: Option<i64>,
    /// Calendar days from today to the first, never below 0.
    pub days_until: Option<i64>,
    /// The first's weekday in `timezone`.
    pub weekday: Option<String>,
    /// Each in ISO 8601, in `timezone`; fewer than `count` where the rule ends.
    pub occurrences: Vec<String>,
    /// The zone of `occurrences`.
    pub timezone: String,
    /// The rule in plain words.
    pub description: String,
    /// The dialect in which `cron` was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect: Option<String>,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for NextOccurrence {
    type Output = Occurrences;
    const SPEC: Spec = Spec::tool("next_occurrence", Toolset::Time).examples(&[
        r#"{"cron":"30 9 * * MON-FRI","count":5,"timezone":"Europe/London"}"#,
        r#"{"cron":"0 15 10 ? * 6L","dialect":"quartz","timezone":"America/Chicago"}"#,
        r#"{"rrule":"FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=16","count":3,"timezone":"Asia/Tokyo"}"#,
        r#"{"pattern":"weekly","day_of_week":1,"time":"09:00","timezone":"UTC"}"#,
    ]);
}
