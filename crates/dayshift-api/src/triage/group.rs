//! Groups of reports about one bug.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Candidate, Report, Run, Severity};
use crate::work::Status;
use crate::{DecisionId, GroupId, Moment, Operation, RunId, Spec, TodoId};

/// Where a group stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "")]
pub enum GroupStatus {
    /// It collects reports until it is run.
    #[default]
    Waiting,
    /// The configured command is looking at it.
    Running,
    /// It has its TODO.
    Triaged,
    /// Its run asked for more. Another report makes it wait again.
    NeedsInfo,
    /// Its run found no bug.
    NotABug,
    /// Its run failed, and can be retried.
    Failed,
    /// Someone dismissed it.
    Dismissed,
    /// All its reports went to another group.
    Merged,
}

impl fmt::Display for GroupStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The reports about one bug.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Group {
    /// Its id.
    pub id: GroupId,
    /// What is wrong.
    pub title: String,
    /// Where it stands.
    pub status: GroupStatus,
    /// That of its worst report.
    pub severity: Severity,
    /// How many reports it has.
    pub report_count: u64,
    /// Its TODO.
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
    /// The agent that holds that TODO.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimed_by: Option<String>,
    /// Why it was dismissed, is no bug, needs more or failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The group that took its reports.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merged_into: Option<GroupId>,
    /// When it will run by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs_at: Option<Moment>,
    /// Its latest run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<RunId>,
    /// The latest decision about it, which `triage_undo` can take back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<DecisionId>,
    /// When it was made.
    pub created_at: Moment,
    /// When its latest report was filed.
    pub last_report_at: Moment,
    /// Changes with its status, severity, TODO or latest decision, and not with each report.
    #[serde(default)]
    pub version: String,
}

/// Shows a group, a report or a run in full.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageGet {
    /// Such as G-3, R-7 or RUN-2.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// A group, with the report or run of it that was asked for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TriageDetail {
    /// The group.
    pub group: Group,
    /// The report that was asked for. For a group, its first and its latest, with long texts cut
    /// short; `triage_list` has them all.
    pub reports: Vec<Report>,
    /// Other groups that those reports looked like when they were filed.
    pub candidates: Vec<Candidate>,
    /// The run that was asked for, with its input and output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Run>,
}

impl Operation for TriageGet {
    type Output = TriageDetail;
    const SPEC: Spec =
        Spec::command("triage_get").positional(&["id"]).examples(&[r#"{"id":"G-1"}"#]);
}
