//! What a run says of itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::work::{Check, OutputKind};
use crate::{Effect, Moment, Operation, Role, Spec, TodoId};

/// For `dayshift run`: publishes its state, and what its attempts have printed and changed.
///
/// It records no event, and sending it again changes nothing. A server counts it apart from other calls.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CrewPublish {
    /// A random key, which the run keeps for as long as it lasts.
    #[schemars(length(max = 100))]
    pub run: String,
    /// Its state, which replaces the last.
    pub report: RunReport,
    /// Output that it has not sent yet. That of an attempt which is not here is dropped.
    #[serde(default)]
    pub outputs: Vec<OutputPiece>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl CrewPublish {
    /// A run publishes at least so often.
    pub const HEARTBEAT_SECONDS: u64 = 10;
}

impl Operation for CrewPublish {
    type Output = Published;
    const SPEC: Spec = Spec::command("crew_publish")
        .changes(Effect::Overwrites, Role::Member)
        .telemetry()
        .examples(&[
            r#"{"run":"3f9c2a7e","report":{"machine":"build-1","branch":"dayshift/landed","workers":4}}"#,
        ]);
}

/// What a run is told in return.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Published {
    /// The keys of its usage limits that a person has cleared.
    pub cleared: Vec<String>,
}

/// The state of one `dayshift run`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunReport {
    /// The name of the machine that it runs on.
    #[schemars(length(max = 300))]
    pub machine: String,
    /// Where its work lands.
    pub branch: String,
    /// How many agents it runs at once.
    pub workers: u32,
    /// Its agents' names, in the order in which it tries them.
    #[serde(default)]
    #[schemars(inner(length(max = 100)))]
    pub agents: Vec<String>,
    /// Why it starts no agent, if it does not.
    pub pause: Option<PauseReason>,
    /// When it will start agents again, if it knows.
    pub pause_until: Option<Moment>,
    /// Why finished work cannot land, if it cannot.
    pub obstacle: Option<String>,
    /// The attempts that it holds, oldest first.
    #[serde(default)]
    pub jobs: Vec<RunJob>,
    /// The usage limits that its agents are at.
    #[serde(default)]
    pub limits: Vec<UsageLimit>,
    /// The TODOs that it has completed.
    #[serde(default)]
    pub done: u64,
    /// Its failed attempts.
    #[serde(default)]
    pub failed: u64,
    /// The tokens that its agents have reported so far.
    #[serde(default)]
    pub tokens: u64,
    /// The cost that they have reported so far, in US dollars.
    #[serde(default)]
    #[schemars(range(min = 0))]
    pub cost: f64,
    /// Whether this is its last report.
    #[serde(default)]
    pub ended: bool,
    /// What keeps it from going on.
    pub fault: Option<String>,
}

/// Why a run starts no agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PauseReason {
    /// A person has paused the crew.
    Paused,
    /// It was asked to finish.
    Draining,
    /// The time given by `--until` has passed.
    Until,
    /// The tokens given by `--max-tokens` are used.
    Budget,
    /// It is outside the hours given by `--hours`.
    Hours,
    /// Every agent is at a usage limit.
    Limit,
    /// Too much waits for review, or cannot land.
    Waiting,
}

/// An attempt that a run holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunJob {
    /// Its TODO.
    pub id: TodoId,
    /// Its number.
    pub attempt: u32,
    /// How far it has come.
    pub stage: Stage,
    /// The tokens that it has used so far.
    pub tokens: Option<u32>,
    /// What it has cost so far, in US dollars.
    #[schemars(range(min = 0))]
    pub cost: Option<f64>,
}

/// How far an attempt has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Its worktree is being prepared.
    #[default]
    Preparing,
    /// Its agent is at work.
    Working,
    /// Its agent has exited, and its work is being committed or given back.
    Ending,
    /// Its work waits to be checked, or to land.
    Queued,
    /// Its work is being checked.
    Checking,
}

/// A usage limit, which holds for every run on the machine that met it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct UsageLimit {
    /// Tells it from any other time that the agent met one.
    #[schemars(length(max = 100))]
    pub key: String,
    /// The agent's name.
    #[schemars(length(max = 100))]
    pub agent: String,
    /// When it resets.
    pub until: Moment,
}

/// A piece of an attempt's output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutputPiece {
    /// The TODO.
    pub id: TodoId,
    /// The attempt's number.
    pub attempt: u32,
    /// Which output it is.
    pub kind: OutputKind,
    /// The offset of its first byte. At 0, a diff or a check's output starts anew.
    pub from: u32,
    /// The piece.
    #[schemars(length(max = 64_000), extend("x-keep-empty" = true))]
    pub text: String,
    /// Whether the output is whole with this piece.
    #[serde(default)]
    pub complete: bool,
    /// With a check's output: how the check went.
    pub check: Option<Check>,
}

impl OutputPiece {
    /// The most characters in one.
    pub const MAX_CHARS: usize = 64_000;
}
