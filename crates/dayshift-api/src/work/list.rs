//! Finding TODOs.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MovedTo, Priority, Status, Waiting};
use crate::{Due, Moment, Operation, Spec, TodoId, Toolset};

/// One page of a list.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Page<T> {
    /// This page's items.
    pub items: Vec<T>,
    /// How many there are on all pages, unless a warning says that counting stopped.
    pub total: u64,
    /// The `cursor` for the next page, or null on the last.
    pub next_cursor: Option<String>,
    /// Assumptions behind this answer, and what it leaves out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl<T> Default for Page<T> {
    fn default() -> Self {
        Self { items: Vec::new(), total: 0, next_cursor: None, warnings: Vec::new() }
    }
}

/// Lists or searches TODOs as short rows, most urgent first.
///
/// Finished ones follow, latest first. A search gives the newest first, and a filter on the due
/// date the earliest due.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoList {
    /// Default: open and claimed.
    pub status: Option<StatusFilter>,
    /// Only those that can be claimed now.
    pub ready: Option<bool>,
    /// Only those that wait for this.
    #[schemars(extend("x-unlisted" = true))]
    pub waiting: Option<Waiting>,
    /// Words to find.
    ///
    /// All must be in the title, body, labels, checklist, summary or comments. End one with `*` for a
    /// prefix. An id, such as T-42, finds that TODO first.
    pub query: Option<String>,
    /// Only those with this label.
    #[schemars(extend("x-obvious" = true))]
    pub label: Option<String>,
    /// Only those of this priority.
    #[schemars(extend("x-obvious" = true))]
    pub priority: Option<Priority>,
    /// Subtasks of this id.
    pub parent: Option<String>,
    /// Holder or assignee.
    ///
    /// It also finds what that agent finished or handed in for review. Letter case does not matter.
    pub agent: Option<String>,
    /// ISO or a phrase.
    pub due_before: Option<String>,
    /// Due at or after this: ISO or a phrase.
    #[schemars(extend("x-obvious" = true))]
    pub due_after: Option<String>,
    /// A day or period.
    pub due_on: Option<String>,
    /// Only those that are unfinished and past due.
    #[schemars(extend("x-obvious" = true))]
    pub overdue: Option<bool>,
    /// What to sort by.
    ///
    /// First come the most urgent, the highest priority, the earliest due, the latest created, the
    /// latest updated, or the lowest id. Those with no due date are always last.
    #[schemars(extend("x-unlisted" = true))]
    pub sort: Option<Sort>,
    /// Sort the other way round.
    #[schemars(extend("x-unlisted" = true))]
    pub reverse: Option<bool>,
    /// Default 20.
    ///
    /// A page ends at 500 rows or 64 KB.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    #[schemars(extend("x-obvious" = true))]
    pub workspace: Option<String>,
}

/// Which TODOs to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum StatusFilter {
    /// Those that nobody holds, ready or waiting.
    Open,
    /// Those that an agent holds.
    Claimed,
    /// Completed ones.
    Done,
    /// Cancelled ones.
    Cancelled,
    /// Those four.
    All,
    /// Deleted ones, which can be restored.
    Deleted,
    /// Open ones that wait for anything.
    Blocked,
}

/// The order of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Sort {
    /// As claims take them, and then finished ones, latest first.
    #[default]
    Urgency,
    /// Its own priority, highest first.
    Priority,
    /// Earliest due first.
    Due,
    /// Latest made first.
    Created,
    /// Latest changed first.
    Updated,
    /// Lowest id first.
    Id,
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A TODO in a list.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TodoRow {
    /// Its id.
    pub id: TodoId,
    /// Its title, cut short with `…` if the page would be too long.
    pub title: String,
    /// How far it has come.
    pub status: Status,
    /// How soon it is handed out.
    pub priority: Priority,
    /// When it is due.
    pub due: Option<Due>,
    /// Whether it is unfinished and past its due date.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overdue: bool,
    /// Whether it waits for another TODO.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub blocked: bool,
    /// What it waits for, if it is open and not ready.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<Waiting>,
    /// Its labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    /// The TODO that it is a subtask of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<TodoId>,
    /// The agent that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimed_by: Option<String>,
    /// When that agent's lease lapses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lease_expires: Option<Moment>,
    /// Whether its lease is someone else's, so that only an admin can end it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub anothers_lease: bool,
    /// Whether it was deleted or moved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
    /// Where it is now, if it was moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<MovedTo>,
}

impl Operation for TodoList {
    type Output = Page<TodoRow>;
    const SPEC: Spec = Spec::tool("todo_list", Toolset::Todos)
        .positional(&["query"])
        .unquoted()
        .examples(&[r#"{"ready":true}"#, r#"{"query":"login","status":"all"}"#]);
}
