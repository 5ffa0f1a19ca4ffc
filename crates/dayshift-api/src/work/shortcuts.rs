//! Everyday commands that people would otherwise spell out with `todo_update` or `todo_list`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Page, Sort, StatusFilter, Todo, TodoRow};
use crate::{Effect, Operation, Role, Spec};

/// Finds TODOs by their words, their comments or their id, finished ones too.
///
/// Unfinished ones come first, and the newest first among them. `todo_list` has more filters.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoSearch {
    /// Words to find, or an id.
    ///
    /// End a word with `*` for a prefix.
    pub query: String,
    /// Default all.
    pub status: Option<StatusFilter>,
    /// Only those with this label.
    pub label: Option<String>,
    /// What to sort by.
    pub sort: Option<Sort>,
    /// Sort the other way round.
    pub reverse: Option<bool>,
    /// Default 20.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoSearch {
    type Output = Page<TodoRow>;
    const SPEC: Spec = Spec::command("todo_search")
        .positional(&["query"])
        .unquoted()
        .examples(&[r#"{"query":"login"}"#]);
}

/// Adds a comment to a TODO.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoComment {
    /// Such as T-42.
    pub id: String,
    /// The comment, in Markdown.
    #[schemars(length(max = 20_000))]
    pub text: String,
    /// Makes this the holder's write, which renews the lease, or refuses it if the lease is lost.
    pub lease: Option<String>,
    /// Makes a retry safe.
    #[schemars(length(max = 200))]
    pub idempotency_key: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TodoComment {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_comment")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "text"])
        .unquoted()
        .several_ids()
        .examples(&[r#"{"id":"T-1","text":"Only with a query string"}"#]);
}

/// Cancels a TODO: it will not be done.
///
/// That ends any lease on it. What depends on it may then start, and its subtasks wait.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoCancel {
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

impl Operation for TodoCancel {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_cancel")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "text"])
        .unquoted()
        .several_ids()
        .examples(&[r#"{"id":"T-1","text":"The page is gone"}"#]);
}

/// Opens a done or cancelled TODO again.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoReopen {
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

impl Operation for TodoReopen {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_reopen")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "text"])
        .unquoted()
        .several_ids()
        .examples(&[r#"{"id":"T-1","text":"It still fails in Safari"}"#]);
}
