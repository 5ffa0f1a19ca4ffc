//! A TODO as a row, and what can be done with it.

use dayshift_api::work::{MovedTo, Priority, Status, Todo, TodoRow, Waiting};
use dayshift_api::{Due, Moment};
use jiff::Timestamp;

use super::{Action, Seen};
use crate::{Label, Location, Scope, Tick, Tone, label};

/// A TODO in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TodoSummary {
    /// Its id.
    pub id: String,
    /// Its title.
    pub title: String,
    /// How far it has come.
    pub status: Status,
    /// That in a word, which tells what an open one waits for.
    pub state: Label,
    /// What it waits for, if it is open and not ready. [`Self::wait`] gives the words.
    pub waiting: Option<Waiting>,
    /// Whether it was deleted or moved.
    pub is_gone: bool,
    /// Where it is now, if it was moved.
    pub moved_to: Option<Location>,
    /// How soon it is handed out. [`label::priority`] gives the word.
    pub priority: Priority,
    /// When it is due.
    pub due: Option<Label>,
    /// That as a moment, from which a host that stays open makes [`label::due`] anew.
    pub due_at: Option<Timestamp>,
    /// Its labels.
    pub labels: Vec<String>,
    /// The agent that holds it.
    pub holder: Option<String>,
    /// When that lease lapses. [`label::time_left`] gives the words.
    pub lease_expires: Option<Timestamp>,
    /// Whether it is listed only because it is selected: the filter or the window leaves it out.
    pub pinned: bool,
    /// What the person may do with it.
    pub actions: Vec<Action>,
    /// The latest event that it is known to reflect.
    pub(super) cursor: String,
}

impl TodoSummary {
    pub(crate) fn of(row: TodoRow, scope: &Scope) -> Self {
        let actions =
            Action::offered(&row.allowed_actions(scope.identity.role), row.status, row.waiting);
        let is_pending = !row.status.is_finished() && !row.deleted;
        let due = row.due.map(Due::timestamp);
        Self {
            id: row.id.to_string(),
            title: row.title,
            status: row.status,
            state: state(row.status, row.waiting, row.deleted, row.moved_to.is_some()),
            waiting: row.waiting,
            is_gone: row.deleted,
            moved_to: row.moved_to.map(|to| Location::todo(to.workspace, to.id)),
            priority: row.priority,
            due: due.map(|due| label::due(due, is_pending, &scope.now)),
            due_at: due,
            labels: row.labels,
            holder: row.claimed_by,
            lease_expires: row.lease_expires.map(Moment::timestamp),
            pinned: false,
            actions,
            cursor: scope.cursor.clone(),
        }
    }

    pub(crate) fn of_whole(todo: &Todo, moved_to: Option<MovedTo>, scope: &Scope) -> Self {
        let row = TodoRow {
            id: todo.id,
            title: todo.title.clone(),
            status: todo.status,
            priority: todo.priority,
            due: todo.due,
            overdue: todo.overdue,
            blocked: !todo.blocked_by.is_empty(),
            waiting: todo.waiting,
            labels: todo.labels.clone(),
            parent: todo.parent,
            claimed_by: todo.claimed_by.clone(),
            lease_expires: todo.lease_expires,
            anothers_lease: todo.anothers_lease,
            deleted: todo.deleted_at.is_some(),
            moved_to,
        };
        let mut summary = Self::of(row, scope);
        if let Some(latest) = todo.history().last() {
            summary.cursor.clone_from(&latest.cursor);
        }
        summary
    }

    /// How a command names it.
    pub fn seen(&self) -> Seen {
        Seen { id: self.id.clone(), cursor: Some(self.cursor.clone()) }
    }

    /// What it waits for, in a few words.
    pub fn wait(&self) -> Option<Label> {
        let text = match self.waiting? {
            Waiting::Question => "needs an answer",
            Waiting::Review => "needs a review",
            Waiting::Parked => "parked",
            Waiting::Parent => "waits for its parent",
            Waiting::Dependencies => "blocked",
            Waiting::Subtasks => "waits for subtasks",
            Waiting::Start => "starts later",
        };
        Some(Label::new(text, self.state.tone))
    }

    /// Whether the person may do that with it.
    pub fn allows(&self, action: Action) -> bool {
        self.actions.contains(&action)
    }

    /// What to ask before an action that would take it from its holder.
    pub fn warning(&self, action: Action) -> Option<String> {
        let Self { id, title, .. } = self;
        let holder = self.holder.as_deref()?;
        match action {
            Action::Revoke => Some(format!("Take {id}, “{title}”, away from {holder}?")),
            Action::Cancel => Some(format!("{} Cancel {id}?", label::will_lose(holder))),
            Action::Park => Some(format!("{} Park {id}?", label::will_lose(holder))),
            _ => None,
        }
    }
}

impl Tick for TodoSummary {
    type Row = Self;

    fn of_row(row: &Self) -> Option<Self> {
        (!row.actions.is_empty()).then(|| row.clone())
    }

    fn id(&self) -> &str {
        &self.id
    }
}

/// A TODO's state in a word. The status of one that is gone no longer matters.
pub(super) fn state(
    status: Status,
    waiting: Option<Waiting>,
    is_deleted: bool,
    has_moved: bool,
) -> Label {
    if has_moved {
        Label::new("moved", Tone::Quiet)
    } else if is_deleted {
        Label::new("deleted", Tone::Quiet)
    } else {
        label::status(status, waiting)
    }
}
