//! A TODO as a row, and what can be done with it.

use dayshift_api::work::{Priority, Status, Todo, TodoRow};
use dayshift_api::{Due, Moment};
use jiff::Timestamp;

use super::Action;
use crate::{Label, Scope, label};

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
}

impl TodoSummary {
    pub(crate) fn of(row: TodoRow, scope: &Scope) -> Self {
        let actions = Action::offered(&row.allowed_actions(scope.identity.role), row.status);
        let due = row.due.map(Due::timestamp);
        Self {
            id: row.id.to_string(),
            title: row.title,
            status: row.status,
            state: label::status(row.status, row.waiting),
            priority: row.priority,
            due: due.map(|due| label::due(due, !row.status.is_finished(), &scope.now)),
            due_at: due,
            labels: row.labels,
            holder: row.claimed_by,
            lease_expires: row.lease_expires.map(Moment::timestamp),
            pinned: false,
            actions,
        }
    }

    pub(crate) fn of_whole(todo: &Todo, scope: &Scope) -> Self {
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
            moved_to: None,
        };
        Self::of(row, scope)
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
            _ => None,
        }
    }
}
