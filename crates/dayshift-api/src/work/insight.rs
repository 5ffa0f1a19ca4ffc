//! What screens show about a queue as a whole.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Event, TodoRow};
use crate::{Due, Operation, Spec, TodoId};

/// The latest events, and how many TODOs were opened and finished each day.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WorkspaceActivity {
    /// How many days, ending with today. Default 14.
    #[schemars(range(min = 1, max = 90))]
    pub days: Option<u32>,
    /// How many events. Default 20.
    #[schemars(range(min = 1, max = 100))]
    pub limit: Option<u32>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// What has happened lately. A workspace that does not exist yet has neither list.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Activity {
    /// Newest first, without renewals of leases.
    pub events: Vec<Event>,
    /// Oldest first.
    pub days: Vec<DayOfWork>,
}

/// One day in the workspace's zone. Deleted TODOs do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DayOfWork {
    /// As YYYY-MM-DD.
    pub date: String,
    /// The TODOs that were made.
    pub opened: u64,
    /// Those that were completed or cancelled, and have not been reopened.
    pub finished: u64,
}

impl Operation for WorkspaceActivity {
    type Output = Activity;
    const SPEC: Spec = Spec::command("workspace_activity").examples(&[r#"{"days":7}"#]);
}

/// The dependencies around one TODO, or around the most urgent blocked ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoGraph {
    /// Such as T-42.
    pub id: Option<String>,
    /// How many links to follow. Default: all.
    #[schemars(range(min = 1))]
    pub depth: Option<u32>,
    /// The most TODOs, the nearest first. Default 60.
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<u32>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// TODOs, and the dependencies among them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Graph {
    /// In order of id.
    pub todos: Vec<TodoRow>,
    /// Every dependency between two of them.
    pub dependencies: Vec<Dependency>,
    /// Whether the limit left some out.
    pub more: bool,
}

/// That one TODO waits for another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Dependency {
    /// The one that waits.
    pub todo: TodoId,
    /// The one that must finish first.
    pub depends_on: TodoId,
}

impl Operation for TodoGraph {
    type Output = Graph;
    const SPEC: Spec = Spec::command("todo_graph").positional(&["id"]).examples(&["{}"]);
}

/// Reads a due date as todo_create would, and changes nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoReadDue {
    /// ISO or a phrase.
    pub due: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// When a TODO would be due.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DueReading {
    /// ISO 8601, in the workspace's zone. A day with no time is due at 23:59:59.
    pub due: Due,
    /// Assumptions behind this answer.
    pub warnings: Vec<String>,
}

impl Operation for TodoReadDue {
    type Output = DueReading;
    const SPEC: Spec = Spec::command("todo_read_due")
        .positional(&["due"])
        .unquoted()
        .examples(&[r#"{"due":"in 3 business days"}"#]);
}
