//! What every front end offers to do with a TODO, and in which words.

use dayshift_api::Role;
use dayshift_api::work::{Status, Todo, TodoAction};

/// Something that a person is offered to do with a TODO.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Mark it done.
    Complete,
    /// Take it away from its holder.
    Revoke,
    /// Open a finished one again.
    Reopen,
    /// Change its fields, or tick its steps.
    Edit,
    /// Change its priority in one step.
    Reprioritise,
    /// Add a comment.
    Comment,
    /// Say that it will not be done. Its holder, if it has one, loses it.
    Cancel,
    /// Delete it.
    Delete,
}

impl Action {
    /// What to offer someone who has this `role`, in the order shown.
    pub(crate) fn offered_for(todo: &Todo, role: Option<Role>) -> Vec<Self> {
        Self::offered(&todo.allowed_actions(role), todo.status)
    }

    /// Those of the actions that the service allows which are of use to a person.
    pub(super) fn offered(allowed: &[TodoAction], status: Status) -> Vec<Self> {
        let offers = |action: &TodoAction| -> &[Self] {
            match action {
                // Agents claim, and restoring is offered as the undo of a delete.
                TodoAction::Claim | TodoAction::Restore => &[],
                TodoAction::Complete => &[Self::Complete],
                TodoAction::Revoke => &[Self::Revoke],
                TodoAction::Reopen => &[Self::Reopen],
                TodoAction::Edit if status.is_finished() => &[Self::Edit],
                TodoAction::Edit => &[Self::Edit, Self::Reprioritise],
                TodoAction::Comment => &[Self::Comment],
                TodoAction::Cancel if status.is_finished() => &[],
                TodoAction::Cancel => &[Self::Cancel],
                TodoAction::Delete => &[Self::Delete],
            }
        };
        allowed.iter().flat_map(offers).copied().collect()
    }

    /// The word on its button.
    pub const fn title(self) -> &'static str {
        self.wording().title
    }

    /// That word in a line of hints.
    pub const fn hint(self) -> &'static str {
        self.wording().hint
    }

    /// What it does, for a list of keys or a menu.
    pub const fn description(self) -> &'static str {
        self.wording().description
    }

    const fn wording(self) -> Wording {
        let (title, hint, description) = match self {
            Self::Complete => ("Complete", "complete", "complete it"),
            Self::Revoke => ("Release", "release", "take it from its holder"),
            Self::Reopen => ("Reopen", "reopen", "reopen it"),
            Self::Edit => ("Edit", "edit", "edit it"),
            Self::Reprioritise => ("Priority", "priority", "change its priority"),
            Self::Comment => ("Comment", "comment", "comment on it"),
            Self::Cancel => ("Cancel", "cancel", "cancel it"),
            Self::Delete => ("Delete", "delete", "delete it"),
        };
        Wording { title, hint, description }
    }
}

struct Wording {
    title: &'static str,
    hint: &'static str,
    description: &'static str,
}
