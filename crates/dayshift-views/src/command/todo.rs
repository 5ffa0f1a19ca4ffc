//! What a person can do to TODOs.

use dayshift_api::Result;
use dayshift_api::work::{
    Completion, Priority, Status, Todo, TodoComplete, TodoDelete, TodoRestore, TodoRevoke,
    TodoUpdate,
};

use super::{Outcome, Target};
use crate::label::counted;
use crate::scope::non_blank;
use crate::todo::{Action, Draft, Edit, TodoDetail};

/// A change to TODOs. Texts without a name are ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TodoCommand {
    /// Adds a TODO.
    Create {
        /// Its fields.
        draft: Box<Draft>,
        /// Something unique to the form, so that sending it twice adds one.
        key: Option<String>,
    },
    /// Saves an edit. It fails with `VERSION_CONFLICT` if that would undo another's.
    Save(Box<Edit>),
    /// Marks a TODO done.
    Complete(String),
    /// Takes a TODO away from its holder.
    Revoke(String),
    /// Cancels a TODO.
    Cancel(String),
    /// Opens a finished TODO again.
    Reopen(String),
    /// Deletes a TODO.
    Delete(String),
    /// Brings a deleted TODO back.
    Restore(String),
    /// Changes a TODO's priority.
    Reprioritise(String, Priority),
    /// Adds a comment to a TODO.
    Comment {
        /// The TODO.
        id: String,
        /// The comment, in Markdown.
        text: String,
    },
    /// Ticks or unticks a step of a TODO's checklist.
    Check {
        /// The TODO.
        id: String,
        /// The step, from 1.
        step: u32,
        /// Whether it is done.
        done: bool,
    },
}

impl TodoCommand {
    /// What ticks or unticks each step of a TODO's checklist, if the person may.
    pub fn for_steps(detail: &TodoDetail) -> Vec<Self> {
        if !detail.row.allows(Action::Edit) {
            return Vec::new();
        }
        let id = detail.todo.id.to_string();
        let steps = detail.todo.checklist.iter().zip(1..);
        steps.map(|(it, step)| Self::Check { id: id.clone(), step, done: !it.done }).collect()
    }

    pub(super) fn run(&self, target: &Target<'_>) -> Result<Outcome> {
        let Target { client, workspace } = *target;
        match self {
            Self::Create { draft, key } => {
                Ok(Outcome::of("Added", draft.create(client, workspace, key.as_deref())?))
            }
            Self::Save(edit) => Ok(Outcome::of("Saved", edit.save(client, workspace)?)),
            Self::Complete(id) => target.complete(id),
            Self::Revoke(id) => {
                let input = TodoRevoke {
                    id: id.clone(),
                    workspace: target.argument(),
                    ..TodoRevoke::default()
                };
                Ok(Outcome::of("Released", client.run(&input)?))
            }
            Self::Cancel(id) => {
                let todo = target.update(id, |it| it.status = Some(Status::Cancelled))?;
                Ok(Outcome::of("Cancelled", todo).undone_by(Self::Reopen))
            }
            Self::Reopen(id) => {
                let todo = target.update(id, |it| it.status = Some(Status::Open))?;
                Ok(Outcome::of("Reopened", todo))
            }
            Self::Delete(id) => {
                let todo = client.run(&TodoDelete {
                    id: id.clone(),
                    unchanged_since: None,
                    workspace: target.argument(),
                })?;
                Ok(Outcome::of("Deleted", todo).undone_by(Self::Restore))
            }
            Self::Restore(id) => {
                let todo =
                    client.run(&TodoRestore { id: id.clone(), workspace: target.argument() })?;
                Ok(Outcome::of("Restored", todo))
            }
            Self::Reprioritise(id, priority) => {
                let todo = target.update(id, |it| it.priority = Some(*priority))?;
                let message = format!("{} is now {priority}", todo.id);
                Ok(Outcome { message, ..Outcome::of("", todo) })
            }
            Self::Comment { id, text } => {
                let todo = target.update(id, |it| it.comment = non_blank(text))?;
                Ok(Outcome::of("Commented on", todo))
            }
            Self::Check { id, step, done: true } => {
                Ok(Outcome::of("Saved", target.update(id, |it| it.check.push(*step))?))
            }
            Self::Check { id, step, done: false } => {
                Ok(Outcome::of("Saved", target.update(id, |it| it.uncheck.push(*step))?))
            }
        }
    }
}

impl Outcome {
    /// Such as "Completed T-1".
    pub(super) fn of(verb: &str, todo: Todo) -> Self {
        Self {
            message: format!("{verb} {}", todo.id),
            subject: Some(todo.id.to_string()),
            undo: None,
            warnings: todo.warnings,
        }
    }

    fn undone_by(self, command: fn(String) -> TodoCommand) -> Self {
        Self { undo: self.subject.clone().map(|id| command(id).into()), ..self }
    }
}

impl Target<'_> {
    fn update(&self, id: &str, change: impl FnOnce(&mut TodoUpdate)) -> Result<Todo> {
        let mut input =
            TodoUpdate { id: id.to_owned(), workspace: self.argument(), ..TodoUpdate::default() };
        change(&mut input);
        self.client.run(&input)
    }

    fn complete(&self, id: &str) -> Result<Outcome> {
        let input = TodoComplete {
            id: id.to_owned(),
            workspace: self.argument(),
            ..TodoComplete::default()
        };
        let Completion { todo, unblocked } = self.client.run(&input)?;
        if todo.waiting.is_some() {
            return Ok(Outcome::of("Asked for a review of", todo));
        }
        let repeats = todo.next.is_some();
        let mut outcome = Outcome::of("Completed", todo);
        if !unblocked.is_empty() {
            let count = counted(unblocked.len() as u64, "TODO");
            outcome.message += &format!(", which unblocked {count}");
        }
        // Reopening one that repeats would leave it beside its successor.
        Ok(if repeats { outcome } else { outcome.undone_by(TodoCommand::Reopen) })
    }
}
