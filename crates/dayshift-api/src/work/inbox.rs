//! What needs a person, in all the workspaces that they may see.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Page, Priority};
use crate::{Moment, Operation, RunId, Spec};

/// Lists what needs a person in all your workspaces: questions, reviews, parked TODOs and failed runs.
///
/// TODOs come first, the most urgent at the top. Long texts are cut short: `inbox_get` has them whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct InboxList {
    /// Default 50.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Ignored.
    pub workspace: Option<String>,
}

impl Operation for InboxList {
    type Output = Page<InboxItem>;
    const SPEC: Spec = Spec::command("inbox_list").ignores_workspace().examples(&["{}"]);
}

/// Shows one item of the inbox in full.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct InboxGet {
    /// A TODO, such as T-42, or a group whose run failed, such as G-3.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for InboxGet {
    type Output = InboxItem;
    const SPEC: Spec =
        Spec::command("inbox_get").positional(&["id"]).examples(&[r#"{"id":"T-1"}"#]);
}

/// Counts what needs a person in all your workspaces.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct InboxCount {
    /// Ignored.
    pub workspace: Option<String>,
}

impl Operation for InboxCount {
    type Output = InboxSize;
    const SPEC: Spec = Spec::command("inbox_count").ignores_workspace().examples(&["{}"]);
}

/// How much is in the inbox.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct InboxSize {
    /// How many items it has.
    pub total: u64,
    /// Changes whenever an item comes or goes, even if the total stays the same.
    pub digest: String,
}

/// What an item needs of a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InboxKind {
    /// An answer.
    Question,
    /// Approval or rejection.
    Review,
    /// To be resumed or cancelled.
    Parked,
    /// A triage run failed, and its group is to be retried or dismissed.
    FailedRun,
}

impl fmt::Display for InboxKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Something that waits for a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct InboxItem {
    /// Its workspace's name.
    pub workspace: String,
    /// The TODO, or for a failed run the group.
    pub id: String,
    /// What it needs.
    pub kind: InboxKind,
    /// Its title.
    pub title: String,
    /// The TODO's priority, or the group's severity.
    pub priority: Priority,
    /// When it began to wait.
    pub since: Moment,
    /// Who asked, handed the work in or parked it. After failed attempts, the last agent.
    pub by: Option<String>,
    /// The question, the summary of the work, or why it is parked or failed. It may be empty.
    pub text: String,
    /// Whether `text` was cut short.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shortened: bool,
    /// A question's answers to choose from, each whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// The number of the TODO's last attempt. For a review, only if that handed the work in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u32>,
    /// That attempt's branch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// That attempt's commit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Whether `dayshift run` is to land the work once it is approved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unlanded: bool,
    /// The triage run that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<RunId>,
    /// The version of that run's group, for `expected` in `triage_dismiss`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// Whether the caller is only a viewer in its workspace, and so cannot decide.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub read_only: bool,
    /// The workspace's cursor when this was true. Pass it as `unchanged_since` with your decision.
    pub cursor: String,
}
