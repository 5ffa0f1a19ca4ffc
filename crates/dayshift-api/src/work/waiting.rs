//! What an open TODO may wait for, and how a person ends each wait.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AttemptFacts, Completion, Todo};
use crate::{Effect, Operation, Role, Spec, Toolset};

/// Why an open TODO cannot be claimed. It is the first of these that applies.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Waiting {
    /// A person has yet to answer its question.
    Question,
    /// A person has yet to approve or reject its work.
    Review,
    /// A person has yet to resume it.
    Parked,
    /// A TODO above it is cancelled, or waits for anything but its subtasks.
    Parent,
    /// What it depends on is unfinished.
    Dependencies,
    /// Its subtasks are unfinished.
    Subtasks,
    /// Its `not_before` is yet to come.
    Start,
}

impl Waiting {
    /// Whether only a person can end it.
    pub const fn needs_a_person(self) -> bool {
        matches!(self, Self::Question | Self::Review | Self::Parked)
    }
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A question that waits for a person.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    /// What is asked.
    pub text: String,
    /// Answers to choose from. Any other may be given too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// Who asks.
    pub asked_by: String,
}

impl Question {
    /// Whether a number chooses one of `options`. Where they are numbers too, it means itself.
    pub fn is_answered_by_number(options: &[String]) -> bool {
        let is_number = |option: &String| option.starts_with(|sign: char| sign.is_ascii_digit());
        !options.is_empty() && !options.iter().any(is_number)
    }
}

/// Asks a person what you cannot decide. Ends your lease; the TODO comes back with the answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoAsk {
    /// Such as T-42.
    #[schemars(extend("x-obvious" = true))]
    pub id: String,
    /// Needed if it is claimed.
    #[schemars(extend("x-obvious" = true))]
    pub lease: Option<String>,
    /// What is to be decided, with what a person needs to know for that.
    #[schemars(length(max = 5000), extend("x-obvious" = true))]
    pub question: String,
    /// Answers to choose from.
    #[serde(default)]
    #[schemars(length(max = 10), inner(length(max = 500)), extend("x-obvious" = true))]
    pub options: Vec<String>,
    /// What is known of the attempt.
    #[serde(flatten)]
    pub facts: AttemptFacts,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    #[schemars(extend("x-unlisted" = true))]
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    #[schemars(extend("x-obvious" = true))]
    pub workspace: Option<String>,
}

impl Operation for TodoAsk {
    type Output = Todo;
    const SPEC: Spec = Spec::tool("todo_ask", Toolset::Todos)
        .takes_head()
        .parts_from("todo_get")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "question"])
        .unquoted()
        .examples(&[
            r#"{"id":"T-1","question":"Keep old sessions signed in?","options":["Yes","No"]}"#,
        ]);
}

/// Answers a TODO's question. The next agent to claim it is told.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoAnswer {
    /// Such as T-42.
    pub id: String,
    /// The answer, or the number of an option.
    #[schemars(length(max = 20_000))]
    pub text: String,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoAnswer {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_answer")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "text"])
        .unquoted()
        .examples(&[r#"{"id":"T-1","text":"Yes, for a week"}"#]);
}

/// Approves the work that waits for review, which completes its TODO.
///
/// Work from `dayshift run` is completed once a run has landed it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoApprove {
    /// Such as T-42.
    pub id: String,
    /// A comment.
    #[schemars(length(max = 20_000))]
    pub text: Option<String>,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoApprove {
    type Output = Completion;
    const SPEC: Spec = Spec::command("todo_approve")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "text"])
        .unquoted()
        .several_ids()
        .examples(&[r#"{"id":"T-1"}"#]);
}

/// Rejects the work that waits for review, so that its TODO is handed out again.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoReject {
    /// Such as T-42.
    pub id: String,
    /// Why. The next agent is told.
    #[schemars(length(max = 20_000))]
    pub text: Option<String>,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoReject {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_reject")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "text"])
        .unquoted()
        .several_ids()
        .examples(&[r#"{"id":"T-1","text":"It has no test"}"#]);
}

/// Keeps a TODO and its subtasks from being handed out, until it is resumed.
///
/// That ends any lease on it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoPark {
    /// Such as T-42.
    pub id: String,
    /// Why.
    #[schemars(length(max = 20_000))]
    pub text: Option<String>,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoPark {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_park")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "text"])
        .unquoted()
        .several_ids()
        .examples(&[r#"{"id":"T-1","text":"Wait for the new design"}"#]);
}

/// Lets a parked TODO be handed out again, and starts its count of failures anew.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoResume {
    /// Such as T-42.
    pub id: String,
    /// What has changed. The next agent is told.
    #[schemars(length(max = 20_000))]
    pub text: Option<String>,
    /// Refuse if it has changed since the event with this cursor. Comments and renewals do not count.
    pub unchanged_since: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoResume {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_resume")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "text"])
        .unquoted()
        .several_ids()
        .examples(&[r#"{"id":"T-1","text":"The test account works now"}"#]);
}
