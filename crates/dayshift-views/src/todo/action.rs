//! What every front end offers to do with a TODO, and in which words.

use dayshift_api::Role;
use dayshift_api::work::{Status, Todo, TodoAction, Waiting};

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
    /// Keep it from being handed out. Its holder, if it has one, loses it.
    Park,
    /// Let a parked one be handed out again.
    Resume,
    /// Make it wait for the answer to a question.
    Ask,
    /// Move it to another workspace.
    Move,
    /// Say that it will not be done. Its holder, if it has one, loses it.
    Cancel,
    /// Delete it.
    Delete,
    /// Bring a deleted one back.
    Restore,
}

impl Action {
    /// What to offer someone who has this `role`, in the order shown.
    pub(crate) fn offered_for(todo: &Todo, role: Option<Role>) -> Vec<Self> {
        Self::offered(&todo.allowed_actions(role), todo.status, todo.waiting)
    }

    /// Those of the actions that the service allows which are of use to a person.
    pub(super) fn offered(
        allowed: &[TodoAction],
        status: Status,
        waiting: Option<Waiting>,
    ) -> Vec<Self> {
        let is_parked = waiting == Some(Waiting::Parked);
        let offers = |action: &TodoAction| -> &[Self] {
            match action {
                // Agents claim.
                TodoAction::Claim => &[],
                TodoAction::Restore => &[Self::Restore],
                TodoAction::Complete if waiting == Some(Waiting::Question) => &[Self::Complete],
                TodoAction::Complete => &[Self::Complete, Self::Ask],
                TodoAction::Revoke => &[Self::Revoke],
                TodoAction::Reopen => &[Self::Reopen],
                TodoAction::Edit if status.is_finished() => &[Self::Edit],
                TodoAction::Edit => &[Self::Edit, Self::Reprioritise],
                TodoAction::Comment => &[Self::Comment],
                TodoAction::Cancel if status.is_finished() => &[],
                TodoAction::Cancel if is_parked => &[Self::Resume, Self::Cancel],
                // One that waits for an answer or a review is already kept from agents.
                TodoAction::Cancel if waiting.is_some_and(Waiting::needs_a_person) => {
                    &[Self::Cancel]
                }
                TodoAction::Cancel => &[Self::Park, Self::Cancel],
                TodoAction::Delete => &[Self::Move, Self::Delete],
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

    /// What follows from it, for a form that asks first. It is empty where that is plain.
    pub const fn consequence(self) -> &'static str {
        match self {
            Self::Park => "No agent is given it, or its subtasks, until someone resumes it.",
            Self::Ask => "It waits in the inbox, and no agent is given it, until someone answers.",
            Self::Move => {
                "A moved TODO takes its subtasks along, gets a new id, and loses its links to other \
                 TODOs and to requirements. A new name makes a new workspace."
            }
            _ => "",
        }
    }

    const fn wording(self) -> Wording {
        let (title, hint, description) = match self {
            Self::Complete => ("Complete", "complete", "complete it"),
            Self::Revoke => ("Release", "release", "take it from its holder"),
            Self::Reopen => ("Reopen", "reopen", "reopen it"),
            Self::Edit => ("Edit", "edit", "edit it"),
            Self::Reprioritise => ("Priority", "priority", "change its priority"),
            Self::Comment => ("Comment", "comment", "comment on it"),
            Self::Park => ("Park", "park", "keep it from agents"),
            Self::Resume => ("Resume", "resume", "let agents take it again"),
            Self::Ask => ("Ask", "ask", "ask a question about it"),
            Self::Move => ("Move", "move", "move it to another workspace"),
            Self::Restore => ("Restore", "restore", "restore it"),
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
