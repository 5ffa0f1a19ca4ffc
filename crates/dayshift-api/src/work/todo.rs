//! A TODO, as answers show it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Event, Question, Waiting};
use crate::{Due, GroupId, Moment, Operation, RequirementId, Spec, TodoId, Toolset};

/// How far a TODO has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Status {
    /// Nobody holds it.
    #[default]
    Open,
    /// An agent holds its lease.
    Claimed,
    /// It was completed.
    Done,
    /// It will not be done.
    Cancelled,
}

impl Status {
    /// Whether it is done or cancelled, and so blocks nothing.
    pub const fn is_finished(self) -> bool {
        matches!(self, Self::Done | Self::Cancelled)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How soon a TODO is handed out.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Priority {
    /// Before all else.
    Critical,
    /// Before ordinary work.
    High,
    /// Ordinary work.
    #[default]
    Medium,
    /// After all else.
    Low,
}

impl Priority {
    /// From the most urgent to the least.
    pub const ALL: [Self; 4] = [Self::Critical, Self::High, Self::Medium, Self::Low];
}

impl std::str::FromStr for Priority {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        crate::arguments::parse_choice(text, &Self::ALL)
    }
}

impl fmt::Display for Priority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A TODO, whole. Times are ISO 8601, in the workspace's zone.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Todo {
    /// Its id in this workspace, such as `T-42`.
    pub id: TodoId,
    /// Its workspace's name.
    pub workspace: String,
    /// What is to be done.
    pub title: String,
    /// The details, in Markdown. Of the writes, only a claim answers with them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// How far it has come.
    pub status: Status,
    /// How soon it is handed out.
    pub priority: Priority,
    /// Its labels.
    pub labels: Vec<String>,
    /// The TODO that it is a subtask of.
    pub parent: Option<TodoId>,
    /// The TODOs that must finish first.
    pub depends_on: Vec<TodoId>,
    /// Those of them that are unfinished.
    pub blocked_by: Vec<TodoId>,
    /// When it is due. A day with no time is due at 23:59:59.
    pub due: Option<Due>,
    /// The cron line or RRULE by which it repeats.
    pub repeat: Option<String>,
    /// The requirements that it serves.
    pub requirements: Vec<RequirementId>,
    /// The agent that holds it.
    pub claimed_by: Option<String>,
    /// When that agent's lease lapses.
    pub lease_expires: Option<Moment>,
    /// Whether its lease is someone else's, so that only an admin can end it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub anothers_lease: bool,
    /// Rises with each change to its fields or its claim.
    pub version: u64,
    /// Whether it is open and waits for nothing.
    pub ready: bool,
    /// What it waits for, if it is open and not ready.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiting: Option<Waiting>,
    /// What a person has yet to answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// Whether its work is approved, and is left for `dayshift run` to land.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approved: bool,
    /// Why it is parked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parked: Option<String>,
    /// When it may start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_before: Option<Moment>,
    /// The files or globs that it will touch.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// Its failed attempts since it was made, reopened or resumed, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failures: Option<u32>,
    /// Whether it is unfinished and past its due date.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overdue: bool,
    /// The only agent that it is handed to. Anyone may still claim it by its id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    /// Its steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checklist: Vec<Step>,
    /// Its first 100 subtasks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<TodoId>,
    /// How far each of those has come. Only `todo_get` has this.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtask_states: Vec<Subtask>,
    /// The first 100 TODOs that depend on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<TodoId>,
    /// TODOs that are linked to it, either way, without blocking.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<TodoId>,
    /// What was done, as told on completing it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// The TODO that completing this repeating one made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<TodoId>,
    /// Where it was imported from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The group of bug reports that it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<GroupId>,
    /// Who made it.
    pub created_by: String,
    /// When it was made.
    pub created_at: Moment,
    /// When it last changed.
    pub updated_at: Moment,
    /// When it was completed or cancelled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finished_at: Option<Moment>,
    /// When it was deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deleted_at: Option<Moment>,
    /// Its latest comments, oldest first. No write answers with them. `todo_comments` has them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comments: Option<Vec<Comment>>,
    /// Its latest events, oldest first and in brief. No write answers with them. `todo_history` has
    /// them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<Vec<Event>>,
    /// Assumptions behind this answer, and what it leaves out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Todo {
    /// Its details, or nothing if the answer left them out.
    pub fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    /// Its latest comments, or none if the answer left them out.
    pub fn comments(&self) -> &[Comment] {
        self.comments.as_deref().unwrap_or_default()
    }

    /// Its latest events, or none if the answer left them out.
    pub fn history(&self) -> &[Event] {
        self.history.as_deref().unwrap_or_default()
    }
}

/// A subtask, as its parent shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Subtask {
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
}

/// One step of a checklist.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// What is to be done.
    pub text: String,
    /// Whether it is ticked.
    pub done: bool,
}

impl Step {
    /// Whether `text` is its text, white space aside.
    pub fn has_text(&self, text: &str) -> bool {
        self.text.split_whitespace().eq(text.split_whitespace())
    }
}

/// A note on a TODO.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Comment {
    /// When it was written.
    pub at: Moment,
    /// Who wrote it.
    pub author: String,
    /// The note, in Markdown.
    pub text: String,
    /// What it was written for, unless it is a plain comment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<CommentKind>,
}

/// What a comment was written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CommentKind {
    /// What its holder left on giving it back.
    #[default]
    Handover,
    /// A question for a person.
    Question,
    /// The answer to the question before it.
    Answer,
    /// What was said on approving the work.
    Approval,
    /// Why the work was rejected.
    Rejection,
    /// Why it was parked.
    Parking,
    /// What was said on resuming it.
    Resumption,
}

impl fmt::Display for CommentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One TODO in full, with its body, comments and history.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoGet {
    /// Such as T-42.
    pub id: String,
    /// Name or folder; default: this repository.
    #[schemars(extend("x-obvious" = true))]
    pub workspace: Option<String>,
}

impl Operation for TodoGet {
    type Output = Todo;
    const SPEC: Spec = Spec::tool("todo_get", Toolset::Todos)
        .parts_from("todo_get")
        .positional(&["id"])
        .several_ids()
        .examples(&[r#"{"id":"T-1"}"#]);
}
