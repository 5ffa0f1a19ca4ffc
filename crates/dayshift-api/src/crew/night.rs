//! The attempts of one night.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::work::Outcome;
use crate::{Moment, Operation, Spec, TodoId};

/// Lists the attempts of one night, with their totals.
///
/// A night has the attempts that began from noon to the next noon, in the workspace's zone.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CrewNight {
    /// The day on which it began, as YYYY-MM-DD. Default: last night, or the nearest with an attempt.
    pub date: Option<String>,
    /// Default 200.
    #[schemars(range(min = 1, max = 500))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for CrewNight {
    type Output = Night;
    const SPEC: Spec = Spec::command("crew_night")
        .positional(&["date"])
        .examples(&["{}", r#"{"date":"2026-03-03"}"#]);
}

/// One night's work.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Night {
    /// The day on which it began.
    pub date: String,
    /// When this was true.
    pub now: Moment,
    /// Its attempts, in the order in which they began.
    pub attempts: Vec<NightAttempt>,
    /// Pass it as cursor, with the date, for more of them.
    pub next_cursor: Option<String>,
    /// The sums over all its attempts, for each outcome.
    pub totals: Vec<NightTotal>,
    /// The nearest earlier night that has an attempt.
    pub earlier: Option<String>,
    /// The nearest later one.
    pub later: Option<String>,
}

/// An attempt, in a night's list.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct NightAttempt {
    /// Its TODO.
    pub id: TodoId,
    /// That TODO's title.
    pub title: String,
    /// Its number.
    pub attempt: u32,
    /// The agent that made it.
    pub agent: String,
    /// When it was claimed.
    pub start: Moment,
    /// When it ended, or null while it runs.
    pub end: Option<Moment>,
    /// How it ended, or null while it runs.
    pub outcome: Option<Outcome>,
    /// Whether it counts towards parking the TODO.
    pub failed: bool,
    /// The tokens that it used.
    pub tokens: Option<u32>,
    /// What it cost, in US dollars.
    pub cost: Option<f64>,
}

/// The attempts of a night that ended alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NightTotal {
    /// How they ended, or null for those that still run.
    pub outcome: Option<Outcome>,
    /// Whether they failed.
    pub failed: bool,
    /// How many there are.
    pub attempts: u64,
    /// The tokens that they used.
    pub tokens: u64,
    /// What they cost, in US dollars.
    pub cost: f64,
}
