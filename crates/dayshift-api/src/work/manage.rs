//! What people do to TODOs, and agents need no tool for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Comment, Event, EventKind, Page, Todo};
use crate::{Effect, Operation, Role, Spec};

/// Deletes a TODO, so that it is in no list and blocks nothing. It can be restored.
///
/// Its subtasks stay.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoDelete {
    /// Such as T-42.
    pub id: String,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoDelete {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_delete")
        .changes(Effect::Overwrites, Role::Member)
        .positional(&["id"])
        .several_ids()
        .examples(&[r#"{"id":"T-1"}"#]);
}

/// Brings a deleted TODO back, with its links.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoRestore {
    /// Such as T-42.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoRestore {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_restore")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id"])
        .several_ids()
        .examples(&[r#"{"id":"T-1"}"#]);
}

/// Takes a claimed TODO away from its holder, without waiting for the lease to lapse.
///
/// On a server with sign-in, only an admin may take what someone else holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoRevoke {
    /// Such as T-42.
    pub id: String,
    /// Why.
    #[schemars(length(max = 20_000))]
    pub comment: Option<String>,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoRevoke {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_revoke")
        .changes(Effect::Overwrites, Role::Member)
        .positional(&["id"])
        .several_ids()
        .examples(&[r#"{"id":"T-1","comment":"The agent is stuck"}"#]);
}

/// Moves a TODO and its subtasks to another workspace, where they get new ids.
///
/// Links to TODOs and requirements that stay behind are dropped. The old ids say where theirs went.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoMove {
    /// Such as T-42.
    pub id: String,
    /// The name or folder of the workspace to move it to.
    pub to: String,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoMove {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_move")
        .changes(Effect::Overwrites, Role::Member)
        .positional(&["id", "to"])
        .other_workspace("to")
        .examples(&[r#"{"id":"T-1","to":"website"}"#]);

    fn other_workspace(&mut self) -> Option<&mut String> {
        Some(&mut self.to)
    }
}

/// Takes back one change to a TODO, and keeps the others.
///
/// That is an edit, a completion, a cancellation, a deletion, a restoration or a parking. It is
/// refused if what the change set has been changed again.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoUndo {
    /// Such as T-42.
    pub id: String,
    /// The change's cursor in todo_history. Default: the latest change.
    pub event: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl TodoUndo {
    /// Whether an event of this kind can be taken back.
    pub fn takes_back(kind: &EventKind) -> bool {
        match kind {
            EventKind::TodoUpdated { changes, .. } => !changes.is_empty(),
            EventKind::TodoCompleted { .. }
            | EventKind::TodoCancelled { .. }
            | EventKind::TodoDeleted
            | EventKind::TodoRestored
            | EventKind::TodoParked { .. } => true,
            _ => false,
        }
    }

    /// Whether a field is a set, so that a change to it can be taken back whatever followed.
    pub fn is_set(field: &str) -> bool {
        matches!(field, "labels" | "depends_on" | "related" | "requirements" | "paths")
    }
}

impl Operation for TodoUndo {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_undo")
        .changes(Effect::Overwrites, Role::Member)
        .positional(&["id", "event"])
        .examples(&[r#"{"id":"T-1"}"#]);
}

/// Everything that happened to a TODO, oldest first, with old and new values.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoHistory {
    /// Such as T-42.
    pub id: String,
    /// Default 20.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Newest first.
    pub reverse: Option<bool>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoHistory {
    type Output = Page<Event>;
    const SPEC: Spec =
        Spec::command("todo_history").positional(&["id"]).examples(&[r#"{"id":"T-1"}"#]);
}

/// Every comment on a TODO, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoComments {
    /// Such as T-42.
    pub id: String,
    /// Default 20.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Newest first.
    pub reverse: Option<bool>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoComments {
    type Output = Page<Comment>;
    const SPEC: Spec =
        Spec::command("todo_comments").positional(&["id"]).examples(&[r#"{"id":"T-1"}"#]);
}
