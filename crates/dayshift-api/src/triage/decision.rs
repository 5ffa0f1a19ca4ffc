//! What people decide about groups. Each decision can be undone.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Group;
use crate::work::Page;
use crate::{DecisionId, Effect, GroupId, Moment, Operation, Role, Spec, Toolset};

/// Moves reports, or whole groups, into one group. Later reports follow them.
///
/// Where several of the groups have a TODO, one is kept and the other open ones are cancelled.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageGroup {
    /// Ids such as R-7.
    #[serde(default)]
    #[schemars(length(max = 100), extend("x-split" = true))]
    pub reports: Vec<String>,
    /// Ids such as G-3.
    #[serde(default)]
    #[schemars(length(max = 50), extend("x-split" = true))]
    pub groups: Vec<String>,
    /// The group to move them into.
    pub into: Option<String>,
    /// Or the title of a new one.
    #[schemars(length(max = 500))]
    pub title: Option<String>,
    /// Refuse if one has changed since it was read.
    ///
    /// Each is the id of a report or a group, then `@`, then the `version` that came with it.
    #[serde(default)]
    #[schemars(length(max = 200), extend("x-split" = true, "x-unlisted" = true))]
    pub expected: Vec<String>,
    /// Only show what would happen.
    #[serde(default)]
    pub dry_run: bool,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// The group that reports were moved into.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Grouped {
    /// The group as it is now.
    #[serde(flatten)]
    pub group: Group,
    /// How many reports moved.
    pub moved: u64,
    /// Whether this is only what would happen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    /// What else changed, such as a TODO that was cancelled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Operation for TriageGroup {
    type Output = Grouped;
    const SPEC: Spec = Spec::tool("triage_group", Toolset::Manage)
        .changes(Effect::Writes, Role::Member)
        .examples(&[r#"{"reports":["R-1","R-2"],"title":"Export loses rows"}"#]);
}

/// Moves reports into another group.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageMove {
    /// Ids such as R-7.
    #[schemars(length(max = 100), extend("x-split" = true))]
    pub reports: Vec<String>,
    /// The group to move them into.
    pub into: String,
    /// Only show what would happen.
    #[serde(default)]
    pub dry_run: bool,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TriageMove {
    type Output = Grouped;
    const SPEC: Spec = Spec::command("triage_move")
        .changes(Effect::Writes, Role::Member)
        .positional(&["reports"])
        .examples(&[r#"{"reports":["R-2"],"into":"G-1"}"#]);
}

/// Merges groups into one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageMerge {
    /// Ids such as G-3.
    #[schemars(length(max = 50), extend("x-split" = true))]
    pub groups: Vec<String>,
    /// The group that remains. Default: the first.
    pub into: Option<String>,
    /// Only show what would happen.
    #[serde(default)]
    pub dry_run: bool,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TriageMerge {
    type Output = Grouped;
    const SPEC: Spec = Spec::command("triage_merge")
        .changes(Effect::Writes, Role::Member)
        .positional(&["groups"])
        .examples(&[r#"{"groups":["G-1","G-2"]}"#]);
}

/// Splits reports off into a new group, which their like will join from now on.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageSplit {
    /// Ids such as R-7.
    #[schemars(length(max = 100), extend("x-split" = true))]
    pub reports: Vec<String>,
    /// The new group's title. Default: the first report's.
    #[schemars(length(max = 500))]
    pub title: Option<String>,
    /// Only show what would happen.
    #[serde(default)]
    pub dry_run: bool,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TriageSplit {
    type Output = Grouped;
    const SPEC: Spec = Spec::command("triage_split")
        .changes(Effect::Writes, Role::Member)
        .positional(&["reports"])
        .examples(&[r#"{"reports":["R-2"]}"#]);
}

/// Dismisses groups, and cancels their open TODOs. Later reports are kept, but make no TODO.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageDismiss {
    /// Ids such as G-3.
    #[schemars(length(max = 50), extend("x-split" = true))]
    pub groups: Vec<String>,
    /// Why. Later reporters are told.
    pub reason: Option<String>,
    /// Refuse if one has changed since it was read.
    ///
    /// Each is the id of a report or a group, then `@`, then the `version` that came with it.
    #[serde(default)]
    #[schemars(length(max = 200), extend("x-split" = true, "x-unlisted" = true))]
    pub expected: Vec<String>,
    /// Only show what would happen.
    #[serde(default)]
    pub dry_run: bool,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// The groups that a decision, or its undoing, changed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Decided {
    /// The decision, or null if nothing changed.
    pub decision: Option<DecisionId>,
    /// The groups as they are now.
    pub groups: Vec<Group>,
    /// How many reports moved.
    pub moved: u64,
    /// Whether this is only what would happen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    /// What else changed, or could not be.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Operation for TriageDismiss {
    type Output = Decided;
    const SPEC: Spec = Spec::command("triage_dismiss")
        .changes(Effect::Writes, Role::Member)
        .positional(&["groups"])
        .examples(&[r#"{"groups":["G-1"],"reason":"Works as designed"}"#]);
}

/// Takes back a move, merge, split or dismissal.
///
/// Reports filed since go with the report that they matched.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageUndo {
    /// Such as D-1. Default: your own latest.
    pub decision: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TriageUndo {
    type Output = Decided;
    const SPEC: Spec = Spec::command("triage_undo")
        .changes(Effect::Writes, Role::Member)
        .positional(&["decision"])
        .examples(&["{}"]);
}

/// Lists past moves, merges, splits and dismissals, newest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageDecisions {
    /// Default 20.
    #[schemars(range(min = 1, max = 100))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// A past decision.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DecisionRow {
    /// Its id, for `triage_undo`.
    pub id: DecisionId,
    /// When it was made.
    pub at: Moment,
    /// Who made it.
    pub by: String,
    /// The groups that it took reports from, or dismissed.
    pub groups: Vec<GroupId>,
    /// The group that it moved reports into. A dismissal has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub into: Option<GroupId>,
    /// How many reports it moved.
    pub moved: u64,
    /// The title of `into`, or else of the first of `groups`.
    pub title: String,
    /// Why they were dismissed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// When it was undone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undone_at: Option<Moment>,
    /// A later decision about the same groups, which must be undone first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undo_first: Option<DecisionId>,
}

impl Operation for TriageDecisions {
    type Output = Page<DecisionRow>;
    const SPEC: Spec = Spec::command("triage_decisions").examples(&["{}"]);
}
