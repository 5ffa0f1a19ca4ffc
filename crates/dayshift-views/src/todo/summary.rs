//! A TODO as a row, and what can be done with it.

use dayshift_api::work::{
    Priority, Status, Todo, TodoComplete, TodoDelete, TodoRevoke, TodoRow, TodoUpdate,
};
use dayshift_api::{Due, Moment, Role};
use jiff::Timestamp;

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
    /// That in a word, which tells ready from blocked.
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
    pub actions: Vec<TodoAction>,
}

/// Something to do with a TODO.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TodoAction {
    /// Mark it done. A claimed one must be released first.
    Complete,
    /// Take it away from its holder.
    Revoke,
    /// Open a finished one again.
    Reopen,
    /// Change its fields, or tick its steps.
    Edit,
    /// Change its priority.
    Reprioritise,
    /// Add a comment.
    Comment,
    /// Say that it will not be done.
    Cancel,
    /// Delete it.
    Delete,
}

impl TodoAction {
    /// The word on its button.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Complete => "Complete",
            Self::Revoke => "Release",
            Self::Reopen => "Reopen",
            Self::Edit => "Edit",
            Self::Reprioritise => "Priority",
            Self::Comment => "Comment",
            Self::Cancel => "Cancel",
            Self::Delete => "Delete",
        }
    }

    fn is_allowed(self, scope: &Scope) -> bool {
        match self {
            Self::Complete => scope.may::<TodoComplete>(),
            Self::Revoke => scope.may::<TodoRevoke>(),
            Self::Delete => scope.may::<TodoDelete>(),
            _ => scope.may::<TodoUpdate>(),
        }
    }
}

impl TodoSummary {
    pub(crate) fn of(row: TodoRow, scope: &Scope) -> Self {
        use TodoAction::*;
        let actions: &[TodoAction] = match row.status {
            Status::Open => &[Complete, Edit, Reprioritise, Comment, Cancel, Delete],
            Status::Claimed if row.anothers_lease && scope.identity.role < Some(Role::Admin) => {
                &[Edit, Reprioritise, Comment]
            }
            Status::Claimed => &[Revoke, Edit, Reprioritise, Comment],
            Status::Done | Status::Cancelled => &[Reopen, Edit, Comment, Delete],
        };
        let due = row.due.map(Due::timestamp);
        Self {
            id: row.id,
            title: row.title,
            status: row.status,
            state: label::status(row.status, row.blocked),
            priority: row.priority,
            due: due.map(|due| label::due(due, !row.status.is_finished(), &scope.now)),
            due_at: due,
            labels: row.labels,
            holder: row.claimed_by,
            lease_expires: row.lease_expires.map(Moment::timestamp),
            pinned: false,
            actions: actions.iter().copied().filter(|action| action.is_allowed(scope)).collect(),
        }
    }

    pub(crate) fn of_whole(todo: &Todo, scope: &Scope) -> Self {
        let row = TodoRow {
            id: todo.id.clone(),
            title: todo.title.clone(),
            status: todo.status,
            priority: todo.priority,
            due: todo.due,
            overdue: todo.overdue,
            blocked: !todo.blocked_by.is_empty(),
            labels: todo.labels.clone(),
            parent: todo.parent.clone(),
            claimed_by: todo.claimed_by.clone(),
            lease_expires: todo.lease_expires,
            anothers_lease: todo.anothers_lease,
        };
        Self::of(row, scope)
    }

    /// Whether the person may do that with it.
    pub fn allows(&self, action: TodoAction) -> bool {
        self.actions.contains(&action)
    }
}
