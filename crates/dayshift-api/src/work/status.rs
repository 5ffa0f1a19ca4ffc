//! A workspace at a glance, for a person who has been away.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Status, TodoCounts, Waiting};
use crate::{Moment, Operation, Spec, TodoId, Toolset};

/// What needs a person, what was done, what is running, and each parent's progress.
///
/// Long texts are cut short. `todo_get` has them whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceStatus {
    /// From when to list what was done, such as 6pm, friday or 8h. Default: 24 hours ago.
    pub since: Option<String>,
    /// The most rows in each list. Default 20.
    #[schemars(range(min = 1, max = 100))]
    pub limit: Option<u32>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for WorkspaceStatus {
    type Output = StatusReport;
    const SPEC: Spec = Spec::tool("workspace_status", Toolset::Manage)
        .positional(&["since"])
        .unquoted()
        .examples(&["{}", r#"{"since":"friday 6pm"}"#]);
}

/// How a workspace stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct StatusReport {
    /// The workspace's name.
    pub workspace: String,
    /// When this was true.
    pub now: Moment,
    /// Where `done` starts.
    pub since: Moment,
    /// What waits for a person, most urgent first.
    pub needs_you: Vec<Need>,
    /// What else no agent will be handed, until someone acts.
    pub stalled: Vec<Stalled>,
    /// What was completed, latest first.
    pub done: Vec<Completed>,
    /// The live claims.
    pub working: Vec<InProgress>,
    /// The unfinished TODOs that have subtasks, most urgent first.
    pub parents: Vec<ParentProgress>,
    /// How many rows each list would have with no limit.
    pub totals: StatusTotals,
    /// How many TODOs there are of each kind.
    pub todos: TodoCounts,
    /// The first start date that is yet to come.
    pub next_start: Option<NextStart>,
    /// Assumptions behind this answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// The whole length of each list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StatusTotals {
    /// Of `needs_you`.
    pub needs_you: u64,
    /// Of `stalled`, up to 1,000.
    pub stalled: u64,
    /// Of `done`, up to 1,000.
    pub done: u64,
    /// Of `working`.
    pub working: u64,
    /// Of `parents`, up to 1,000.
    pub parents: u64,
}

impl StatusTotals {
    /// Where counting stops, for the lists that have no kept count.
    pub const MAX_COUNTED: u64 = 1000;
}

/// A TODO that waits for a person.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Need {
    /// The TODO.
    pub id: TodoId,
    /// Its title.
    pub title: String,
    /// `question`, `review` or `parked`.
    pub waiting: Waiting,
    /// When it began to wait.
    pub since: Moment,
    /// Who asked, handed the work in or parked it. After failed attempts, the last agent.
    pub by: Option<String>,
    /// What is asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// Answers to choose from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// What was done, for a review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// Why it is parked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The last attempt's branch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The last attempt's commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

/// Work that will not move by itself, though it asks nothing of anyone.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Stalled {
    /// The TODO.
    pub id: TodoId,
    /// Its title.
    pub title: String,
    /// Why.
    pub reason: StallReason,
    /// If it is cancelled: how many open subtasks it holds back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub open_subtasks: Option<u64>,
    /// If it is assigned: to whom.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
}

/// Why work is stalled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum StallReason {
    /// It is cancelled, and so holds its open subtasks back.
    Cancelled,
    /// Its work is approved, and waits for `dayshift run` to land it.
    Approved,
    /// It is ready, but only for its assignee.
    Assigned,
}

/// A TODO that was completed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Completed {
    /// The TODO.
    pub id: TodoId,
    /// Its title.
    pub title: String,
    /// When.
    pub at: Moment,
    /// Who did the work. Null if it was imported as done.
    pub by: Option<String>,
    /// What was done.
    pub summary: Option<String>,
}

/// A live claim.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct InProgress {
    /// The TODO.
    pub id: TodoId,
    /// Its title.
    pub title: String,
    /// Who holds it.
    pub agent: String,
    /// When it was claimed.
    pub since: Moment,
    /// When the lease lapses, unless it is renewed.
    pub lease_expires: Moment,
    /// How many earlier attempts have failed.
    pub failures: u32,
}

/// How far a parent's own subtasks are.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ParentProgress {
    /// The parent.
    pub id: TodoId,
    /// Its title.
    pub title: String,
    /// Its status.
    pub status: Status,
    /// What it waits for, if anything.
    pub waiting: Option<Waiting>,
    /// How many subtasks are done.
    pub done: u64,
    /// How many it has, less those that are cancelled or deleted.
    pub total: u64,
}

/// A TODO whose `not_before` is yet to come.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NextStart {
    /// The TODO.
    pub id: TodoId,
    /// Its title.
    pub title: String,
    /// When it starts.
    pub at: Moment,
}
