//! What a person can change.

mod runs;

use dayshift_api::triage::{Grouped, TriageDismiss, TriageRetry, TriageRun, TriageUndo};
use dayshift_api::work::{
    Completion, Priority, Status, Todo, TodoComplete, TodoDelete, TodoRestore, TodoRevoke,
    TodoUpdate,
};
use dayshift_api::{Client, Result};

use crate::label::counted;
use crate::scope::non_blank;
use crate::todo::{Action, Draft, Edit, TodoDetail};
use crate::triage::{self, Grouping};

/// A change to one workspace. Texts without a name are ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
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
    /// Moves reports and groups into one group. Show [`Grouping::preview`] first.
    Group(Grouping),
    /// Runs these groups, and those of these reports. With none, runs all that wait.
    Run(Vec<String>),
    /// Runs a group again that failed or was dismissed.
    Retry(String),
    /// Dismisses groups.
    Dismiss {
        /// The groups, or reports that stand for theirs.
        groups: Vec<String>,
        /// Why, or nothing.
        reason: String,
    },
    /// Takes back a decision of triage.
    Undo(String),
}

/// What a command did.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// In a sentence with no full stop.
    pub message: String,
    /// The TODO or group that it made or changed.
    pub subject: Option<String>,
    /// What takes it back.
    pub undo: Option<Command>,
    /// What was assumed, or changed besides.
    pub warnings: Vec<String>,
}

impl Command {
    /// What ticks or unticks each step of a TODO's checklist, if the person may.
    pub fn for_steps(detail: &TodoDetail) -> Vec<Self> {
        if !detail.row.allows(Action::Edit) {
            return Vec::new();
        }
        let id = detail.todo.id.to_string();
        let steps = detail.todo.checklist.iter().zip(1..);
        steps.map(|(it, step)| Self::Check { id: id.clone(), step, done: !it.done }).collect()
    }

    /// Carries it out in `workspace`, which is a [`crate::Scope::key`].
    pub fn run(&self, client: &dyn Client, workspace: &str) -> Result<Outcome> {
        let target = Target { client, workspace };
        match self {
            Self::Create { draft, key } => {
                Ok(Outcome::of("Added", draft.create(client, workspace, key.as_deref())?))
            }
            Self::Save(edit) => Ok(Outcome::of("Saved", edit.save(client, workspace)?)),
            Self::Complete(id) => target.complete(id),
            Self::Revoke(id) => {
                let input =
                    TodoRevoke { id: id.clone(), comment: None, workspace: target.argument() };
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
                let todo =
                    client.run(&TodoDelete { id: id.clone(), workspace: target.argument() })?;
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
            Self::Group(grouping) => target.group(grouping),
            Self::Run(ids) => target.run_groups(ids),
            Self::Retry(id) => {
                let input = TriageRetry { group: Some(id.clone()), workspace: target.argument() };
                runs::summarise([client.run(&input)])
            }
            Self::Dismiss { groups, reason } => target.dismiss(groups, reason),
            Self::Undo(decision) => target.undo(decision),
        }
    }
}

impl Outcome {
    /// Such as "Completed T-1".
    fn of(verb: &str, todo: Todo) -> Self {
        Self {
            message: format!("{verb} {}", todo.id),
            subject: Some(todo.id.to_string()),
            undo: None,
            warnings: todo.warnings,
        }
    }

    fn undone_by(self, command: fn(String) -> Command) -> Self {
        Self { undo: self.subject.clone().map(command), ..self }
    }
}

/// Where a command is carried out.
struct Target<'a> {
    client: &'a dyn Client,
    workspace: &'a str,
}

impl Target<'_> {
    fn argument(&self) -> Option<String> {
        Some(self.workspace.to_owned())
    }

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
        Ok(if repeats { outcome } else { outcome.undone_by(Command::Reopen) })
    }

    fn group(&self, grouping: &Grouping) -> Result<Outcome> {
        let input = grouping.input(self.client, self.workspace)?;
        let Grouped { group, moved, warnings, .. } = self.client.run(&input)?;
        Ok(Outcome {
            message: format!("Moved {} into {}", counted(moved, "report"), group.id),
            // With nothing moved, the group's latest decision is an earlier one.
            undo: group.decision.filter(|_| moved > 0).map(|id| Command::Undo(id.to_string())),
            subject: Some(group.id.to_string()),
            warnings,
        })
    }

    fn run_groups(&self, ids: &[String]) -> Result<Outcome> {
        let run = |group| self.client.run(&TriageRun { group, workspace: self.argument() });
        if ids.is_empty() {
            return runs::summarise([run(None)]);
        }
        let groups = triage::groups_of(self.client, self.workspace, ids)?;
        runs::summarise(groups.into_iter().map(|group| run(Some(group))))
    }

    fn dismiss(&self, ids: &[String], reason: &str) -> Result<Outcome> {
        let decided = self.client.run(&TriageDismiss {
            groups: triage::groups_of(self.client, self.workspace, ids)?,
            reason: non_blank(reason),
            workspace: self.argument(),
        })?;
        Ok(Outcome {
            message: format!("Dismissed {}", counted(decided.groups.len() as u64, "group")),
            subject: None,
            undo: decided.decision.map(|id| Command::Undo(id.to_string())),
            warnings: decided.warnings,
        })
    }

    fn undo(&self, decision: &str) -> Result<Outcome> {
        let input = TriageUndo { decision: Some(decision.to_owned()), workspace: self.argument() };
        let undone = self.client.run(&input)?;
        let message = match undone.moved {
            0 => "Undone".to_owned(),
            moved => format!("Undone: {} moved back", counted(moved, "report")),
        };
        Ok(Outcome { message, warnings: undone.warnings, ..Outcome::default() })
    }
}
