//! Filing a report.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GroupStatus, Severity};
use crate::work::Status;
use crate::{Effect, GroupId, Moment, Operation, ReportId, Role, Spec, TodoId, Toolset};

/// Files a bug you ran into, so you can go on. Says if it is known.
///
/// It joins an earlier group that has the same fingerprint, text, stack trace or error. Groups
/// that only look alike are suggested.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageReport {
    /// One line.
    #[schemars(length(max = 500), extend("x-obvious" = true))]
    pub title: String,
    /// With any trace.
    ///
    /// What happened, in Markdown.
    #[schemars(length(max = 100_000))]
    pub body: Option<String>,
    /// Area.
    ///
    /// The part of the project that it is in.
    #[schemars(length(max = 100), extend("x-obvious" = true))]
    pub component: Option<String>,
    /// Impact.
    ///
    /// Default medium.
    #[schemars(extend("x-obvious" = true))]
    pub severity: Option<Severity>,
    /// Same value, same bug.
    pub fingerprint: Option<String>,
    /// Files.
    ///
    /// Those that it affects.
    #[serde(default)]
    #[schemars(length(max = 50), inner(length(max = 500)), extend("x-obvious" = true, "x-split" = true))]
    pub paths: Vec<String>,
    /// Error text.
    #[schemars(length(max = 20_000))]
    pub error_signature: Option<String>,
    /// To reproduce.
    #[schemars(length(max = 20_000), extend("x-obvious" = true))]
    pub steps: Option<String>,
    /// Your name.
    #[schemars(length(max = 100), extend("x-obvious" = true))]
    pub reporter: Option<String>,
    /// Id you work on.
    ///
    /// The TODO during which it was found.
    #[schemars(length(max = 100))]
    pub todo: Option<String>,
    /// For retries.
    ///
    /// A second call with the same key and arguments files nothing more.
    #[schemars(length(max = 200), extend("x-obvious" = true))]
    pub idempotency_key: Option<String>,
    /// Default: this repo.
    ///
    /// A name or a folder.
    #[schemars(extend("x-obvious" = true))]
    pub workspace: Option<String>,
}

impl Operation for TriageReport {
    type Output = Filed;
    const SPEC: Spec = Spec::tool("triage_report", Toolset::Todos)
        .changes(Effect::Writes, Role::Member)
        .positional(&["title"])
        .unquoted()
        .examples(&[
            r#"{"title":"Export drops the last row","severity":"high","paths":["src/export.rs"]}"#,
        ]);
}

/// What became of a report.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Filed {
    /// The report's id.
    pub id: ReportId,
    /// The group that it is in now.
    pub group: GroupId,
    /// Whether it joined an existing group.
    pub merged: bool,
    /// Whether the bug is known, who holds it, or that it had been fixed, in words.
    pub message: String,
    /// The group's status.
    pub status: GroupStatus,
    /// How many reports the group has.
    pub report_count: u64,
    /// The group's TODO.
    pub todo: Option<TodoId>,
    /// The agent that holds that TODO.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimed_by: Option<String>,
    /// Whether that TODO was done, and this report reopened it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regression: bool,
    /// Up to five earlier groups, best first. The one that it joined comes first.
    pub candidates: Vec<Candidate>,
    /// Assumptions behind this answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// A group that may be about the same bug.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    /// The group's id.
    pub group: GroupId,
    /// Its title.
    pub title: String,
    /// From 0 to 1, which is evidence strong enough to merge on.
    pub score: f64,
    /// What they have in common.
    pub reason: String,
    /// Its status.
    pub status: GroupStatus,
    /// Its TODO.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub todo: Option<TodoId>,
    /// How far that TODO has come.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub todo_status: Option<Status>,
    /// The agent that holds that TODO.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimed_by: Option<String>,
}

/// A report, whole.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// Its id.
    pub id: ReportId,
    /// The group that it is in now.
    pub group: GroupId,
    /// Why it is there, unless it began the group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What is wrong.
    pub title: String,
    /// What happened, in Markdown.
    pub body: String,
    /// How bad it is.
    pub severity: Severity,
    /// The part of the project that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    /// The reporter's own key for the bug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// The files that it affects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// The error's text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_signature: Option<String>,
    /// How to reproduce it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub steps: Option<String>,
    /// Who filed it.
    pub reporter: String,
    /// The TODO during which it was found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub todo: Option<String>,
    /// When it was filed.
    pub created_at: Moment,
}
