//! What the service lets a caller do with a TODO.

use super::{
    Status, Todo, TodoClaim, TodoComplete, TodoDelete, TodoRestore, TodoRevoke, TodoRow,
    TodoUpdate, Waiting,
};
use crate::{Operation, Role};

/// A change to a TODO that needs no lease.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TodoAction {
    /// Take it, with [`TodoClaim`].
    Claim,
    /// Mark it done, with [`TodoComplete`].
    Complete,
    /// Take it away from its holder, with [`TodoRevoke`].
    Revoke,
    /// Set its status to open, with [`TodoUpdate`].
    Reopen,
    /// Change its fields, its priority or its steps, with [`TodoUpdate`].
    Edit,
    /// Add a comment, with [`TodoUpdate`].
    Comment,
    /// Set its status to cancelled, with [`TodoUpdate`]. That ends any lease.
    Cancel,
    /// Delete it, with [`TodoDelete`].
    Delete,
    /// Bring it back, with [`TodoRestore`].
    Restore,
}

impl TodoAction {
    /// Every action.
    pub const ALL: [Self; 9] = [
        Self::Claim,
        Self::Complete,
        Self::Revoke,
        Self::Reopen,
        Self::Edit,
        Self::Comment,
        Self::Cancel,
        Self::Delete,
        Self::Restore,
    ];

    /// The least role that its operation needs.
    const fn role(self) -> Role {
        match self {
            Self::Claim => TodoClaim::SPEC.role,
            Self::Complete => TodoComplete::SPEC.role,
            Self::Revoke => TodoRevoke::SPEC.role,
            Self::Reopen | Self::Edit | Self::Comment | Self::Cancel => TodoUpdate::SPEC.role,
            Self::Delete => TodoDelete::SPEC.role,
            Self::Restore => TodoRestore::SPEC.role,
        }
    }
}

/// All that a TODO's allowed actions depend on.
struct State {
    status: Status,
    waiting: Option<Waiting>,
    deleted: bool,
    anothers_lease: bool,
}

impl State {
    fn allowed_actions(&self, role: Option<Role>) -> Vec<TodoAction> {
        TodoAction::ALL.into_iter().filter(|action| self.allows(*action, role)).collect()
    }

    fn allows(&self, action: TodoAction, role: Option<Role>) -> bool {
        if role < Some(action.role()) {
            return false;
        }
        let may_end_lease = !self.anothers_lease || role == Some(Role::Admin);
        match action {
            TodoAction::Restore => self.deleted,
            _ if self.deleted => false,
            TodoAction::Claim => self.status == Status::Open && self.waiting.is_none(),
            TodoAction::Complete => {
                self.status == Status::Open && self.waiting != Some(Waiting::Review)
            }
            TodoAction::Revoke => self.status == Status::Claimed && may_end_lease,
            TodoAction::Reopen => self.status.is_finished(),
            TodoAction::Edit | TodoAction::Comment => true,
            TodoAction::Cancel => self.status != Status::Cancelled && may_end_lease,
            TodoAction::Delete => self.status != Status::Claimed,
        }
    }
}

impl Todo {
    /// What the caller who loaded it can do with it, given their `role`. Any other action would be
    /// refused, or would change nothing.
    pub fn allowed_actions(&self, role: Option<Role>) -> Vec<TodoAction> {
        let state = State {
            status: self.status,
            waiting: self.waiting,
            deleted: self.deleted_at.is_some(),
            anothers_lease: self.anothers_lease,
        };
        state.allowed_actions(role)
    }
}

impl TodoRow {
    /// Like [`Todo::allowed_actions`]. One that was moved has none.
    pub fn allowed_actions(&self, role: Option<Role>) -> Vec<TodoAction> {
        if self.moved_to.is_some() {
            return Vec::new();
        }
        let state = State {
            status: self.status,
            waiting: self.waiting,
            deleted: self.deleted,
            anothers_lease: self.anothers_lease,
        };
        state.allowed_actions(role)
    }
}
