//! Attempts: what came of each claim, and what the next agent is told.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Page;
use crate::{Effect, Moment, Operation, Role, Spec, TodoId, Toolset};

/// One claim of a TODO, from its start to its end.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Attempt {
    /// From 1, within its TODO.
    pub number: u32,
    /// The agent that made it.
    pub agent: String,
    /// When it was claimed.
    pub start: Moment,
    /// When it ended, or null while it runs. A lapse ends when its lease did.
    pub end: Option<Moment>,
    /// How it ended, or null while it runs.
    pub outcome: Option<Outcome>,
    /// Whether it counts towards parking the TODO.
    pub failed: bool,
    /// The summary, comment or question that it ended with.
    pub note: Option<String>,
    /// What else is known of it.
    #[serde(flatten)]
    pub facts: AttemptFacts,
    /// The last check of its work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// What its run has published of it, which `crew_output` reads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<OutputKind>,
}

/// How the check of an attempt's work went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    /// The shell line that ran.
    pub command: String,
    /// Whether it passed.
    pub passed: bool,
    /// How long it took.
    pub seconds: u32,
}

/// What a run keeps of an attempt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OutputKind {
    /// What its set-up and its agent printed.
    #[default]
    Log,
    /// What it changed, as git prints it.
    Diff,
    /// The end of what its last check printed.
    Check,
}

impl fmt::Display for OutputKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How an attempt ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It completed the TODO, with approval if that was needed.
    #[default]
    Done,
    /// Its work waits for review.
    Submitted,
    /// Its work was rejected.
    Rejected,
    /// Its work was approved, and was then to be landed.
    Approved,
    /// Its work was finished, but its runner stopped before that had landed.
    Unlanded,
    /// Its work did not pass the check.
    CheckFailed,
    /// Its work did not pass the check, and neither did the branch without it.
    BranchFailing,
    /// Its work conflicted with what had landed meanwhile.
    Conflict,
    /// Its agent met a usage limit.
    Limited,
    /// Its runner stopped, or could not go on.
    Interrupted,
    /// It asked a question.
    Asked,
    /// Its agent gave the TODO back.
    Released,
    /// Its lease ran out.
    Lapsed,
    /// Someone took the TODO away.
    Revoked,
    /// Someone parked the TODO.
    Parked,
    /// Someone cancelled the TODO.
    Cancelled,
    /// Someone stopped it, which parked the TODO.
    Stopped,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why a runner gives a TODO back. Only a failed check counts as a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "")]
pub enum Cause {
    /// The work is finished, and has not landed.
    Unlanded,
    /// The work did not pass the check.
    CheckFailed,
    /// The work did not pass the check, and neither does the branch without it.
    BranchFailing,
    /// The work conflicts with what has landed.
    Conflict,
    /// The agent met a usage limit.
    Limited,
    /// The runner stopped, or could not go on.
    Interrupted,
}

impl From<Cause> for Outcome {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::Unlanded => Self::Unlanded,
            Cause::CheckFailed => Self::CheckFailed,
            Cause::BranchFailing => Self::BranchFailing,
            Cause::Conflict => Self::Conflict,
            Cause::Limited => Self::Limited,
            Cause::Interrupted => Self::Interrupted,
        }
    }
}

/// What the program that runs an agent may know of its attempt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct AttemptFacts {
    /// The branch that the work is on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 300), extend("x-unlisted" = true))]
    pub branch: Option<String>,
    /// The work's last commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 100), extend("x-unlisted" = true))]
    pub commit: Option<String>,
    /// The commit that the work began from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 100), extend("x-unlisted" = true))]
    pub base: Option<String>,
    /// The tokens that it used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-unlisted" = true))]
    pub tokens: Option<u32>,
    /// What it cost, in US dollars.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 1_000_000), extend("x-unlisted" = true))]
    pub cost: Option<f64>,
}

/// Lists the attempts at a TODO, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoAttempts {
    /// Such as T-42.
    pub id: String,
    /// Default 20.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoAttempts {
    type Output = Page<Attempt>;
    const SPEC: Spec = Spec::tool("todo_attempts", Toolset::Manage)
        .positional(&["id"])
        .examples(&[r#"{"id":"T-1"}"#]);
}

/// Adds what is known of an attempt, even after it has ended.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoAnnotate {
    /// Such as T-42.
    pub id: String,
    /// The attempt's number.
    #[schemars(range(min = 1))]
    pub attempt: u32,
    /// What is left out stays as it is.
    #[serde(flatten)]
    pub facts: AttemptFacts,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoAnnotate {
    type Output = Attempt;
    const SPEC: Spec = Spec::command("todo_annotate")
        .changes(Effect::Overwrites, Role::Member)
        .positional(&["id", "attempt"])
        .examples(&[r#"{"id":"T-1","attempt":1,"tokens":48200,"cost":0.31}"#]);
}

/// What an agent is told on claiming a TODO.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoBriefing {
    /// Such as T-42.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// What a newcomer to a TODO needs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Briefing {
    /// The TODO.
    pub id: TodoId,
    /// Markdown of at most 4 KB.
    pub briefing: String,
}

impl Operation for TodoBriefing {
    type Output = Briefing;
    const SPEC: Spec = Spec::command("todo_briefing")
        .positional(&["id"])
        .several_ids()
        .examples(&[r#"{"id":"T-1"}"#]);
}
