//! Workspaces: one for each project.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Page;
use crate::{Effect, FreeForm, Moment, Operation, Role, Spec, Toolset};

/// A project's queue and settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Workspace {
    /// Its name, to pass as `workspace`.
    pub name: String,
    /// The repositories that use it.
    pub folders: Vec<String>,
    /// The zone in which its dates are read and shown.
    pub timezone: String,
    /// When its people work.
    #[serde(flatten)]
    pub working_time: WorkingTime,
    /// Whether all completed work waits for a person's approval.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub review: bool,
    /// How many TODOs it has of each kind.
    pub todos: TodoCounts,
    /// When it was deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deleted_at: Option<Moment>,
    /// If no workspace has this name any more, the present name of the one that had it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renamed_to: Option<String>,
    /// Assumptions behind this answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// What "business days" and "working hours" mean in a workspace.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WorkingTime {
    /// The holiday calendar. Without one there are no public holidays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holiday_calendar: Option<String>,
    /// The working hours, as text or JSON. Without them, 09:00-17:00.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub business_hours: Option<String>,
    /// The days off each week, with 0 for Sunday. Without them, the calendar's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weekend: Vec<i64>,
    /// Other days off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holidays: Vec<String>,
}

/// How many TODOs there are of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TodoCounts {
    /// Open, with nothing in the way.
    pub ready: u64,
    /// Open, and waiting for anything.
    pub blocked: u64,
    /// Those of them that wait for an answer or a review, or are parked, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needs_you: Option<u64>,
    /// Held by an agent.
    pub claimed: u64,
    /// Completed.
    pub done: u64,
    /// Cancelled.
    pub cancelled: u64,
}

/// Lists the workspaces (projects), with their TODO counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceList {
    /// List the deleted ones instead, which can be restored.
    #[schemars(extend("x-unlisted" = true))]
    pub deleted: Option<bool>,
    /// Default 100.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Ignored.
    ///
    /// It is accepted because every other work tool takes it.
    pub workspace: Option<String>,
}

impl Operation for WorkspaceList {
    type Output = Page<Workspace>;
    const SPEC: Spec =
        Spec::tool("workspace_list", Toolset::Manage).ignores_workspace().examples(&["{}"]);
}

/// A workspace's settings and TODO counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceGet {
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for WorkspaceGet {
    type Output = Workspace;
    const SPEC: Spec = Spec::command("workspace_get").examples(&["{}"]);
}

/// Changes a workspace's name, zone, holidays, working hours or rule of review.
///
/// Due dates and repetitions that are already set keep their times.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceUpdate {
    /// A new name.
    #[schemars(length(max = 100))]
    pub name: Option<String>,
    /// IANA name, city or offset.
    pub timezone: Option<String>,
    /// When its people work.
    #[serde(flatten)]
    pub working_time: crate::time::WorkingTime,
    /// Days off to add to those that it has.
    #[serde(default)]
    pub add_holidays: Vec<String>,
    /// Days off to take away.
    #[serde(default)]
    pub remove_holidays: Vec<String>,
    /// Whether all completed work waits for a person's approval.
    pub review: Option<bool>,
    /// Settings to put back to their defaults.
    #[serde(default)]
    pub clear: Vec<WorkspaceSetting>,
    /// Refuse unless these settings still have these values.
    ///
    /// An object such as `{"timezone":"Europe/Berlin","holiday_calendar":null}`.
    pub expected: Option<FreeForm>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// A setting that has a default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WorkspaceSetting {
    /// The holiday calendar.
    HolidayCalendar,
    /// The working hours.
    BusinessHours,
    /// The weekend.
    Weekend,
    /// The other days off.
    Holidays,
}

impl Operation for WorkspaceUpdate {
    type Output = Workspace;
    const SPEC: Spec = Spec::command("workspace_update")
        .changes(Effect::Overwrites, Role::Admin)
        .examples(&[r#"{"timezone":"Europe/Berlin","holiday_calendar":"DE-BY"}"#]);
}

/// Makes this repository use another workspace.
///
/// The workspace that it used before keeps its TODOs, under its name.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceLink {
    /// The name of the workspace to use.
    pub to: String,
    /// The folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for WorkspaceLink {
    type Output = Workspace;
    const SPEC: Spec = Spec::command("workspace_link")
        .changes(Effect::Overwrites, Role::Admin)
        .positional(&["to"])
        .examples(&[r#"{"to":"website","workspace":"/srv/website"}"#]);
}

/// Deletes a workspace, so that it is in no list and refuses all work. It can be restored.
///
/// It keeps its name, its items, its members and its tokens. It is not deleted while a TODO in it is
/// claimed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceDelete {
    /// Let its repositories start a new workspace with their next write, which is otherwise refused.
    pub unlink: Option<bool>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for WorkspaceDelete {
    type Output = Workspace;
    const SPEC: Spec = Spec::command("workspace_delete")
        .changes(Effect::Overwrites, Role::Admin)
        .positional(&["workspace"])
        .examples(&[r#"{"workspace":"website"}"#]);
}

/// Brings a deleted workspace back, with all that it held.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceRestore {
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for WorkspaceRestore {
    type Output = Workspace;
    const SPEC: Spec = Spec::command("workspace_restore")
        .changes(Effect::Writes, Role::Admin)
        .positional(&["workspace"])
        .examples(&[r#"{"workspace":"website"}"#]);
}
