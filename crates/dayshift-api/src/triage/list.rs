//! The lists of the triage screens.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GroupStatus, RunResult, Severity};
use crate::work::{Page, Priority, Status};
use crate::{Due, GroupId, Moment, Operation, Spec, TodoId, Toolset, TriageId};

/// Lists bug reports, their groups or triage runs, newest first, or the open TODOs that runs made.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageList {
    /// Default: groups, or the reports of a named group.
    pub section: Option<Section>,
    /// Only groups with this status, or their reports. The queue is "waiting".
    pub status: Option<GroupStatus>,
    /// Only this group's reports or runs.
    pub group: Option<String>,
    /// Words to find, or an id.
    ///
    /// All must be in one report, or in a group's title. End one with `*` for a prefix.
    pub query: Option<String>,
    /// Default 20.
    ///
    /// A page ends at 500 rows or 64 KB.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// What to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Section {
    /// Reports.
    Reports,
    /// Groups, less those merged into others.
    Groups,
    /// Runs.
    Runs,
    /// Unfinished TODOs with the label `from-triage`, most urgent first.
    Todos,
}

/// A report, a group, a run or a TODO in a list.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageRow {
    /// Its id.
    pub id: TriageId,
    /// Its title. A run has its group's.
    pub title: String,
    /// Its status. A report has its group's.
    pub status: String,
    /// The group that a report, a run or a TODO belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<GroupId>,
    /// The group's TODO, or the one that a run made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub todo: Option<TodoId>,
    /// How far that TODO has come. Absent if it was deleted or moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub todo_status: Option<Status>,
    /// Where that TODO was moved to, such as `T-1 in blog`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub todo_moved_to: Option<String>,
    /// Whether that TODO is unfinished because a report reopened it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regression: bool,
    /// How bad a report or a group is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    /// How many reports a group has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report_count: Option<u64>,
    /// Who filed a report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reporter: Option<String>,
    /// What a run decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<RunResult>,
    /// Why a report is in its group, or a group or a run stands as it does. Cut short if long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How long a run took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    /// When a report was filed, a group last had one, or a run started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Moment>,
    /// When a group will run by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs_at: Option<Moment>,
    /// A TODO's priority.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    /// When a TODO is due.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<Due>,
    /// The agent that holds a TODO.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimed_by: Option<String>,
    /// A TODO's workspace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
    /// A group's version. A report has its group's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl Operation for TriageList {
    type Output = Page<TriageRow>;
    const SPEC: Spec = Spec::tool("triage_list", Toolset::Manage)
        .positional(&["section"])
        .examples(&[r#"{"section":"groups","status":"waiting"}"#]);
}
