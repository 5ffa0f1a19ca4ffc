//! What a person can change.

mod runs;

use dayshift_api::triage::{Grouped, TriageDismiss, TriageRetry, TriageRun, TriageUndo};
use dayshift_api::work::{
    Priority, Status, Todo, TodoComplete, TodoDelete, TodoRestore, TodoRevoke, TodoUpdate,
};
use dayshift_api::{Client, Result};

use crate::Scope;
use crate::label::counted;
use crate::scope::non_blank;
use crate::todo::{Draft, Edit, TodoAction, TodoDetail};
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
        if !detail.row.allows(TodoAction::Edit) {
            return Vec::new();
        }
        let id = &detail.todo.id;
        let steps = detail.todo.checklist.iter().zip(1..);
        steps.map(|(it, step)| Self::Check { id: id.clone(), step, done: !it.done }).collect()
    }

    /// Carries it out in the scope's workspace.
    pub fn run(&self, client: &dyn Client, scope: &Scope) -> Result<Outcome> {
        let workspace = scope.argument();
        let about = |id: &String| TodoUpdate {
            id: id.clone(),
            workspace: scope.argument(),
            ..TodoUpdate::default()
        };
        let set = |id, status| client.run(&TodoUpdate { status: Some(status), ..about(id) });
        Ok(match self {
            Self::Create { draft, key } => {
                did("Added", draft.create(client, scope, key.as_deref())?, None)
            }
            Self::Save(edit) => did("Saved", edit.save(client, scope)?, None),
            Self::Complete(id) => {
                let id = id.clone();
                let done = client.run(&TodoComplete { id, workspace, ..Default::default() })?;
                // Reopening one that repeats would leave it beside its successor.
                let undo = done.todo.next.is_none().then_some(Self::Reopen as fn(_) -> _);
                let mut outcome = did("Completed", done.todo, undo);
                if !done.unblocked.is_empty() {
                    let count = counted(done.unblocked.len() as u64, "TODO");
                    outcome.message += &format!(", which unblocked {count}");
                }
                outcome
            }
            Self::Revoke(id) => {
                let id = id.clone();
                did("Released", client.run(&TodoRevoke { id, comment: None, workspace })?, None)
            }
            Self::Cancel(id) => did("Cancelled", set(id, Status::Cancelled)?, Some(Self::Reopen)),
            Self::Reopen(id) => did("Reopened", set(id, Status::Open)?, None),
            Self::Delete(id) => {
                let deleted = client.run(&TodoDelete { id: id.clone(), workspace })?;
                did("Deleted", deleted, Some(Self::Restore))
            }
            Self::Restore(id) => {
                did("Restored", client.run(&TodoRestore { id: id.clone(), workspace })?, None)
            }
            Self::Reprioritise(id, priority) => {
                let todo = client.run(&TodoUpdate { priority: Some(*priority), ..about(id) })?;
                Outcome { message: format!("{} is now {priority}", todo.id), ..did("", todo, None) }
            }
            Self::Comment { id, text } => {
                let update = TodoUpdate { comment: non_blank(text), ..about(id) };
                did("Commented on", client.run(&update)?, None)
            }
            Self::Check { id, step, done } => {
                let mut update = about(id);
                if *done {
                    update.check.push(*step);
                } else {
                    update.uncheck.push(*step);
                }
                did("Saved", client.run(&update)?, None)
            }
            Self::Group(grouping) => {
                let Grouped { group, moved, warnings, .. } = grouping.send(client, scope, false)?;
                Outcome {
                    message: format!("Moved {} into {}", counted(moved, "report"), group.id),
                    // With nothing moved, the group's latest decision is an earlier one.
                    undo: group.decision.filter(|_| moved > 0).map(Self::Undo),
                    subject: Some(group.id),
                    warnings,
                }
            }
            Self::Run(ids) => {
                let named = triage::groups_of(client, scope, ids)?.into_iter().map(Some);
                let groups = named.chain(ids.is_empty().then_some(None));
                let run = |group| client.run(&TriageRun { group, workspace: scope.argument() });
                runs::summarise(groups.map(run))?
            }
            Self::Retry(id) => {
                runs::summarise([client.run(&TriageRetry { group: Some(id.clone()), workspace })])?
            }
            Self::Dismiss { groups, reason } => {
                let groups = triage::groups_of(client, scope, groups)?;
                let reason = non_blank(reason);
                let decided = client.run(&TriageDismiss { groups, reason, workspace })?;
                Outcome {
                    message: format!("Dismissed {}", counted(decided.groups.len() as u64, "group")),
                    subject: None,
                    undo: decided.decision.map(Self::Undo),
                    warnings: decided.warnings,
                }
            }
            Self::Undo(decision) => {
                let undone =
                    client.run(&TriageUndo { decision: Some(decision.clone()), workspace })?;
                let message = match undone.moved {
                    0 => "Undone".to_owned(),
                    moved => format!("Undone: {} moved back", counted(moved, "report")),
                };
                Outcome { message, warnings: undone.warnings, ..Outcome::default() }
            }
        })
    }
}

fn did(verb: &str, todo: Todo, undo: Option<fn(String) -> Command>) -> Outcome {
    Outcome {
        message: format!("{verb} {}", todo.id),
        undo: undo.map(|undo| undo(todo.id.clone())),
        subject: Some(todo.id),
        warnings: todo.warnings,
    }
}
