//! Runs, which decide what a group comes to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{RunResult, RunStatus};
use crate::{Effect, GroupId, Moment, Operation, Role, RunId, Spec, TodoId, Toolset};

/// One run of one group.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    /// Its id.
    pub id: RunId,
    /// Its group.
    pub group: GroupId,
    /// How far it has come.
    pub status: RunStatus,
    /// What it decided, once it has finished.
    pub result: Option<RunResult>,
    /// The TODO that it made.
    pub todo: Option<TodoId>,
    /// Why it decided so, failed or was cancelled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// When it started.
    pub started_at: Moment,
    /// How long it took, once it has ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    /// The JSON that it was given. Only `triage_get` shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// What it answered. Only `triage_get` shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

/// Turns groups of bug reports into TODOs now, one each.
///
/// Where a command is configured, a server answers at once and the command goes on after it. The
/// command line waits for it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageRun {
    /// Default: all that wait, even in their quiet period.
    pub group: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// The runs that a call started.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Runs {
    /// The runs. A named group that has its TODO, or is running, shows its latest.
    pub runs: Vec<Run>,
    /// Whether the named group needed no run, so that `runs` holds at most an earlier one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchanged: bool,
    /// How many groups in the workspace still wait.
    pub waiting: u64,
    /// Assumptions behind this answer, and what is left to do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Operation for TriageRun {
    type Output = Runs;
    const SPEC: Spec = Spec::tool("triage_run", Toolset::Manage)
        .changes(Effect::Writes, Role::Member)
        .positional(&["group"])
        .examples(&["{}"]);
}

/// Runs a group again that failed, was dismissed or was found to be no bug.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageRetry {
    /// Default: all that failed.
    pub group: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TriageRetry {
    type Output = Runs;
    const SPEC: Spec = Spec::command("triage_retry")
        .changes(Effect::Writes, Role::Member)
        .positional(&["group"])
        .examples(&["{}"]);
}
