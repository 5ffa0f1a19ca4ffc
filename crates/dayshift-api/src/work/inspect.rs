//! A TODO among the things that it is linked to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Status, Todo, Waiting};
use crate::{Operation, RequirementId, Spec, TodoId};

/// A TODO with its tree of subtasks, and the title and state of all that it is linked to.
///
/// Unlike todo_get, it also shows one that was deleted or moved.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoInspect {
    /// Such as T-42.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoInspect {
    type Output = Inspection;
    const SPEC: Spec =
        Spec::command("todo_inspect").positional(&["id"]).examples(&[r#"{"id":"T-1"}"#]);
}

/// A TODO and what it is linked to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Inspection {
    /// The TODO, as todo_get has it.
    pub todo: Todo,
    /// Where it is now, if it was moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<MovedTo>,
    /// How far its own subtasks have come, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
    /// The TODOs above it from the top down, up to 200 below it level by level, and then the others.
    pub linked: Vec<LinkedTodo>,
    /// Whether some of the TODOs below it are left out.
    pub more_subtasks: bool,
    /// The requirements that it serves.
    pub requirements: Vec<LinkedRequirement>,
    /// How many comments it has in all.
    pub comment_count: u64,
    /// How many events its whole history has.
    pub event_count: u64,
}

/// Where a TODO was moved to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MovedTo {
    /// The workspace's name at the time.
    pub workspace: String,
    /// Its id there.
    pub id: TodoId,
}

/// How far a TODO's subtasks have come. Cancelled and deleted ones do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Progress {
    /// How many are done.
    pub done: u64,
    /// How many there are.
    pub total: u64,
}

/// What another TODO is to this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    /// Its parent, or one above that.
    Ancestor,
    /// A subtask, or one below that.
    Subtask,
    /// It must finish before this one.
    DependsOn,
    /// It waits for this one.
    Blocks,
    /// It is related, and blocks nothing.
    Related,
    /// The next occurrence of this one.
    Next,
}

/// A TODO that another is linked to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LinkedTodo {
    /// What it is to the other.
    pub relation: Relation,
    /// Its id.
    pub id: TodoId,
    /// Its title, cut short with `…` if it is long.
    pub title: String,
    /// How far it has come.
    pub status: Status,
    /// What it waits for, if it is open and not ready.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<Waiting>,
    /// The agent that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimed_by: Option<String>,
    /// The TODO that it is a subtask of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<TodoId>,
    /// For a subtask that has subtasks: how far those have come.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
    /// Whether it was deleted or moved. The link then has no effect.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
    /// Where it is now, if it was moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<MovedTo>,
}

/// A requirement that a TODO serves.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LinkedRequirement {
    /// Its id.
    pub id: RequirementId,
    /// Its title, or null if the workspace has no such requirement.
    pub title: Option<String>,
    /// Whether it was deleted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
}
