//! The crew as it is now.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{RunReport, Stage, UsageLimit};
use crate::{Moment, Operation, Spec, TodoId};

/// Shows the runs, what each agent is working on, the landing queue and the usage limits.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CrewStatus {
    /// The most attempts. Default 50.
    #[schemars(range(min = 1, max = 500))]
    pub limit: Option<u32>,
    /// Also give the end of each working agent's log, if you have the member role.
    pub tails: Option<bool>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for CrewStatus {
    type Output = CrewReport;
    const SPEC: Spec = Spec::command("crew_status").examples(&["{}"]);
}

/// How the crew stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CrewReport {
    /// When this was true.
    pub now: Moment,
    /// Who paused the crew, while it is paused.
    pub paused: Option<CrewPaused>,
    /// The live runs, oldest first. Then any that fell silent since the latest began, or else the last to end.
    pub runs: Vec<CrewRun>,
    /// The attempts that are going on, with a run or without, oldest first.
    pub attempts: Vec<LiveAttempt>,
    /// How many there are in all.
    pub total: u64,
    /// The usage limits that have yet to reset, soonest first.
    pub limits: Vec<MachineLimit>,
    /// What did not need doing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// That a person has paused the crew.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CrewPaused {
    /// When.
    pub at: Moment,
    /// Who.
    pub by: String,
    /// Why.
    pub reason: Option<String>,
}

/// One `dayshift run`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CrewRun {
    /// Whether it is still there.
    pub state: RunState,
    /// When it first reported.
    pub started: Moment,
    /// When it last did.
    pub seen: Moment,
    /// That report.
    #[serde(flatten)]
    pub report: RunReport,
}

/// Whether a run is still there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    /// It has reported in the last 30 seconds.
    Live,
    /// It has not: it was killed, or its machine is asleep or out of reach.
    Silent,
    /// It has said that it ended.
    Ended,
}

/// An attempt that is going on.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct LiveAttempt {
    /// Its TODO.
    pub id: TodoId,
    /// That TODO's title.
    pub title: String,
    /// Its number.
    pub attempt: u32,
    /// The agent that makes it.
    pub agent: String,
    /// When it was claimed.
    pub since: Moment,
    /// When its lease lapses, unless it is renewed.
    pub lease_expires: Moment,
    /// Whether its lease is someone else's, so that only an admin can stop it.
    pub anothers_lease: bool,
    /// Its run's place in `runs`, from 0. Null if no run has reported it.
    pub run: Option<u32>,
    /// How far it had come at that run's last report.
    pub stage: Option<Stage>,
    /// The tokens that it has used so far.
    pub tokens: Option<u32>,
    /// What it has cost so far, in US dollars.
    pub cost: Option<f64>,
    /// The last lines of its log. They may hold terminal escapes and other control characters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tail: Option<String>,
}

/// A usage limit, and where it holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MachineLimit {
    /// The machine that met it.
    pub machine: String,
    /// The limit.
    #[serde(flatten)]
    pub limit: UsageLimit,
}
