//! Making and changing TODOs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Priority, Status, Todo};
use crate::{Effect, Operation, Role, Spec, Toolset};

/// The fields of a TODO that is to be made.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct NewTodo {
    /// What is to be done, in one line.
    #[schemars(length(max = 500), extend("x-obvious" = true))]
    pub title: String,
    /// Markdown.
    #[schemars(length(max = 100_000), extend("x-obvious" = true))]
    pub body: Option<String>,
    /// Default medium.
    pub priority: Option<Priority>,
    /// Words to group and filter by.
    #[serde(default)]
    #[schemars(length(max = 50), inner(length(max = 100)), extend("x-split" = true, "x-obvious" = true))]
    pub labels: Vec<String>,
    /// Id that this is a subtask of.
    pub parent: Option<String>,
    /// Ids that must finish first.
    #[serde(default)]
    #[schemars(extend("x-split" = true))]
    pub depends_on: Vec<String>,
    /// Ids; not blocking.
    #[serde(default)]
    #[schemars(extend("x-split" = true))]
    pub related: Vec<String>,
    /// ISO or a phrase: "friday 5pm", "in 3 business days".
    ///
    /// It is read in the workspace's zone and calendar. A day with no time is due at its end.
    pub due: Option<String>,
    /// Earliest start, as due.
    ///
    /// A day with no time starts at its beginning.
    pub not_before: Option<String>,
    /// Files or globs it will touch.
    ///
    /// They start at the repository's root. It is not handed out while a claim's paths overlap them.
    #[serde(default)]
    #[schemars(length(max = 200))]
    pub paths: Vec<String>,
    /// Cron or RRULE; completing it makes the next.
    pub repeat: Option<String>,
    /// Its steps. One that starts with `[x]` is ticked.
    #[serde(default)]
    #[schemars(length(max = 200), extend("x-obvious" = true))]
    pub checklist: Vec<String>,
    /// The ids of the requirements that it serves.
    #[serde(default)]
    #[schemars(length(max = 100), inner(length(max = 100)), extend("x-split" = true, "x-obvious" = true))]
    pub requirements: Vec<String>,
    /// The only agent that it is handed to. Anyone may still claim it by its id.
    #[schemars(length(max = 100), extend("x-obvious" = true))]
    pub assignee: Option<String>,
}

/// Adds a TODO to the shared work queue.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoCreate {
    /// Its fields.
    #[serde(flatten)]
    pub todo: NewTodo,
    /// Makes a retry safe.
    ///
    /// A second call with the same key and arguments gives the first call's TODO.
    #[schemars(length(max = 200), extend("x-obvious" = true))]
    pub idempotency_key: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoCreate {
    type Output = Todo;
    const SPEC: Spec = Spec::tool("todo_create", Toolset::Todos)
        .parts_from("todo_get")
        .changes(Effect::Writes, Role::Member)
        .positional(&["title"])
        .unquoted()
        .examples(&[r#"{"title":"Fix the login redirect","priority":"high","labels":["auth"]}"#]);
}

/// Changes the given fields of a TODO, or adds a comment. A list replaces the old one. Empty values
/// change nothing: use clear.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoUpdate {
    /// Such as T-42.
    #[schemars(extend("x-obvious" = true))]
    pub id: String,
    /// A new title.
    #[schemars(length(max = 500), extend("x-obvious" = true))]
    pub title: Option<String>,
    /// New details, in Markdown.
    #[schemars(length(max = 100_000), extend("x-obvious" = true))]
    pub body: Option<String>,
    /// To cancel or reopen.
    ///
    /// Only its holder can complete or release a claimed TODO.
    pub status: Option<Status>,
    /// A new priority.
    #[schemars(extend("x-obvious" = true))]
    pub priority: Option<Priority>,
    /// Replaces all.
    #[serde(default)]
    #[schemars(length(max = 50), inner(length(max = 100)), extend("x-obvious" = true, "x-split" = true))]
    pub labels: Vec<String>,
    /// Labels to add.
    #[serde(default)]
    #[schemars(length(max = 50), inner(length(max = 100)), extend("x-split" = true, "x-obvious" = true))]
    pub add_labels: Vec<String>,
    /// Labels to take off.
    #[serde(default)]
    #[schemars(length(max = 50), extend("x-split" = true, "x-obvious" = true))]
    pub remove_labels: Vec<String>,
    /// The id that this is a subtask of.
    #[schemars(extend("x-obvious" = true))]
    pub parent: Option<String>,
    /// Replaces all.
    #[serde(default)]
    #[schemars(extend("x-obvious" = true, "x-split" = true))]
    pub depends_on: Vec<String>,
    /// More ids that must finish first.
    #[serde(default)]
    #[schemars(extend("x-split" = true, "x-obvious" = true))]
    pub add_depends_on: Vec<String>,
    /// Ids to stop waiting for.
    #[serde(default)]
    #[schemars(extend("x-split" = true, "x-obvious" = true))]
    pub remove_depends_on: Vec<String>,
    /// Replaces all.
    #[serde(default)]
    #[schemars(extend("x-obvious" = true, "x-split" = true))]
    pub related: Vec<String>,
    /// More ids to relate it to.
    #[serde(default)]
    #[schemars(extend("x-split" = true, "x-unlisted" = true))]
    pub add_related: Vec<String>,
    /// Ids that are no longer related.
    #[serde(default)]
    #[schemars(extend("x-split" = true, "x-unlisted" = true))]
    pub remove_related: Vec<String>,
    /// ISO or a phrase.
    pub due: Option<String>,
    /// When it may start: ISO or a phrase.
    #[schemars(extend("x-obvious" = true))]
    pub not_before: Option<String>,
    /// Replaces all.
    #[serde(default)]
    #[schemars(length(max = 200), extend("x-obvious" = true))]
    pub paths: Vec<String>,
    /// More files or globs that it will touch.
    #[serde(default)]
    #[schemars(length(max = 200), extend("x-unlisted" = true))]
    pub add_paths: Vec<String>,
    /// Cron or an RRULE.
    #[schemars(extend("x-obvious" = true))]
    pub repeat: Option<String>,
    /// Replaces all.
    ///
    /// A step whose text stays the same keeps its tick.
    #[serde(default)]
    #[schemars(length(max = 200), extend("x-obvious" = true))]
    pub checklist: Vec<String>,
    /// Steps to tick, from 1.
    #[serde(default)]
    pub check: Vec<u32>,
    /// Steps to untick, from 1.
    #[serde(default)]
    #[schemars(extend("x-obvious" = true))]
    pub uncheck: Vec<u32>,
    /// Replaces all.
    #[serde(default)]
    #[schemars(length(max = 100), inner(length(max = 100)), extend("x-obvious" = true, "x-split" = true))]
    pub requirements: Vec<String>,
    /// The only agent that it is handed to. Anyone may still claim it by its id.
    #[schemars(length(max = 100), extend("x-obvious" = true))]
    pub assignee: Option<String>,
    /// Fields to empty.
    #[serde(default)]
    pub clear: Vec<Clearable>,
    /// A comment to add, in Markdown.
    #[schemars(length(max = 20_000), extend("x-obvious" = true))]
    pub comment: Option<String>,
    /// Makes this the holder's write, which renews the lease, or refuses it if the lease is lost.
    ///
    /// An MCP connection that made the claim need not give it.
    #[schemars(extend("x-unlisted" = true))]
    pub lease: Option<String>,
    /// Refuse if it has changed since.
    pub expected_version: Option<u64>,
    /// Makes a retry safe.
    #[schemars(length(max = 200), extend("x-obvious" = true))]
    pub idempotency_key: Option<String>,
    /// Name or folder; default: this repository.
    #[schemars(extend("x-obvious" = true))]
    pub workspace: Option<String>,
}

/// A field that can be emptied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "")]
pub enum Clearable {
    /// The details.
    Body,
    /// Every label.
    Labels,
    /// The parent.
    Parent,
    /// Every dependency.
    DependsOn,
    /// Every related link.
    Related,
    /// The due date.
    Due,
    /// The start date.
    NotBefore,
    /// Every path.
    Paths,
    /// The repetition.
    Repeat,
    /// Every step.
    Checklist,
    /// Every requirement.
    Requirements,
    /// The assignee.
    Assignee,
}

impl Operation for TodoUpdate {
    type Output = Todo;
    const SPEC: Spec = Spec::tool("todo_update", Toolset::Todos)
        .parts_from("todo_get")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id"])
        .several_ids()
        .examples(&[r#"{"id":"T-1","priority":"critical","comment":"Users are locked out"}"#]);
}
