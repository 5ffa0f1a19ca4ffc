//! Doing the same to one TODO or to many, with an account of what came of each.

use dayshift_api::work::{
    Clearable, Completion, MovedTo, Priority, Relation, Todo, TodoCancel, TodoComplete, TodoDelete,
    TodoGet, TodoInspect, TodoMove, TodoPark, TodoReopen, TodoRestore, TodoResume, TodoRevoke,
    TodoUndo, TodoUpdate,
};
use dayshift_api::{Code, Error, Result, TodoId};

use super::todo::changed_nothing;
use super::{Outcome, Target, TodoCommand};
use crate::label::{self, counted};
use crate::scope::non_blank;
use crate::todo::{Seen, Undo, items};

/// The most refusals or warnings that are spelt out.
const MAX_NOTES: usize = 10;

/// Something that can be done to one TODO, or to many at once.
///
/// A change of state is refused for a TODO that has changed since it was [`Seen`]. A change to one
/// field is not, since it touches nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TodoChange {
    /// Marks it done.
    Complete,
    /// Takes it away from its holder.
    Revoke,
    /// Cancels it.
    Cancel,
    /// Opens a finished one again.
    Reopen,
    /// Deletes it.
    Delete,
    /// Brings a deleted one back.
    Restore,
    /// Parks it, for this reason or for none.
    Park(String),
    /// Resumes a parked one.
    Resume,
    /// Gives it this priority.
    Reprioritise(Priority),
    /// Adds these labels, which are set apart by commas.
    AddLabels(String),
    /// Takes these labels off.
    RemoveLabels(String),
    /// Assigns it to this agent, or to nobody.
    Assign(String),
    /// Makes it a subtask of this id, or of none.
    SetParent(String),
    /// Moves it and its subtasks to this workspace.
    Move(String),
}

impl TodoChange {
    /// The most TODOs that are changed at once.
    pub const MAX_TODOS: usize = 500;

    /// The command that does it to one TODO.
    pub fn to(self, todo: Seen) -> TodoCommand {
        TodoCommand::Apply(self, vec![todo])
    }

    pub(super) fn apply(&self, target: &Target<'_>, todos: &[Seen]) -> Result<Outcome> {
        check_count(todos.len())?;
        self.check()?;
        let mut account = Account::default();
        let mut undos = Vec::new();
        let mut unblocked = Vec::new();
        for seen in todos {
            if matches!(self, Self::Move(_)) && has_ancestor_among(target, seen, todos) {
                continue;
            }
            let result = self.apply_to_one(target, seen).map(|done| {
                unblocked.extend(done.unblocked);
                done.todo
            });
            if let Some(todo) = account.record(&seen.id, result) {
                undos.extend(self.undo(target, todo));
            }
        }
        if *self == Self::Complete && todos.len() > 1 {
            account.changed.iter_mut().for_each(|(_, todo)| recheck_loose_ends(target, todo));
        }
        // One that the same command went on to complete is not left ready.
        unblocked.retain(|id| !account.changed.iter().any(|(_, todo)| todo.id == *id));
        let mut message = self.describe(&account);
        if !unblocked.is_empty() {
            message += &format!(", which unblocked {}", counted(unblocked.len() as u64, "TODO"));
        }
        let undo = (!undos.is_empty()).then(|| TodoCommand::Undo(undos).into());
        Ok(Outcome { undo, ..account.into_outcome(message)? })
    }

    fn check(&self) -> Result<()> {
        match self {
            Self::AddLabels(text) | Self::RemoveLabels(text) if items::split(text).is_empty() => {
                Err(Error::invalid("labels", "Name a label first"))
            }
            Self::Move(to) if to.trim().is_empty() => {
                Err(Error::invalid("to", "Choose a workspace first"))
            }
            _ => Ok(()),
        }
    }

    fn apply_to_one(&self, target: &Target<'_>, seen: &Seen) -> Result<Completion> {
        let client = target.client;
        let id = seen.id.clone();
        let unchanged_since = seen.cursor.clone();
        let workspace = target.argument();
        let update =
            TodoUpdate { id: id.clone(), workspace: target.argument(), ..TodoUpdate::default() };
        let todo = match self {
            Self::Complete => {
                let rest = TodoComplete::default();
                return client.run(&TodoComplete { id, unchanged_since, workspace, ..rest });
            }
            Self::Revoke => {
                client.run(&TodoRevoke { id, comment: None, unchanged_since, workspace })
            }
            Self::Cancel => client.run(&TodoCancel { id, text: None, unchanged_since, workspace }),
            Self::Reopen => client.run(&TodoReopen { id, text: None, unchanged_since, workspace }),
            Self::Delete => client.run(&TodoDelete { id, unchanged_since, workspace }),
            Self::Restore => client.run(&TodoRestore { id, workspace }),
            Self::Park(reason) => {
                client.run(&TodoPark { id, text: non_blank(reason), unchanged_since, workspace })
            }
            Self::Resume => client.run(&TodoResume { id, text: None, unchanged_since, workspace }),
            Self::Move(to) => {
                client.run(&TodoMove { id, to: to.trim().to_owned(), unchanged_since, workspace })
            }
            Self::Reprioritise(priority) => {
                client.run(&TodoUpdate { priority: Some(*priority), ..update })
            }
            Self::AddLabels(text) => {
                client.run(&TodoUpdate { add_labels: items::split(text), ..update })
            }
            Self::RemoveLabels(text) => {
                client.run(&TodoUpdate { remove_labels: items::split(text), ..update })
            }
            Self::Assign(name) => client.run(&match non_blank(name) {
                None => TodoUpdate { clear: vec![Clearable::Assignee], ..update },
                assignee => TodoUpdate { assignee, ..update },
            }),
            Self::SetParent(parent) => client.run(&match non_blank(parent) {
                None => TodoUpdate { clear: vec![Clearable::Parent], ..update },
                parent => TodoUpdate { parent, ..update },
            }),
        }?;
        Ok(Completion { todo, unblocked: Vec::new() })
    }

    fn undo(&self, target: &Target<'_>, todo: &Todo) -> Option<Undo> {
        match self {
            Self::Revoke | Self::Reopen | Self::Resume => None,
            // It went to review, or reopening it would leave it beside its next occurrence.
            Self::Complete if todo.waiting.is_some() || todo.next.is_some() => None,
            Self::Move(_) => {
                Some(Undo::Move(MovedTo { workspace: todo.workspace.clone(), id: todo.id }))
            }
            _ => target.undo_of(todo),
        }
    }

    /// What was done, as the service's answers have it.
    fn describe(&self, account: &Account) -> String {
        let Some((_, first)) = account.changed.first() else { return String::new() };
        let them = account.changed_in_words();
        let is_one = account.asked() == 1;
        let state = label::status(first.status, first.waiting).text;
        let in_review = account.changed.iter().filter(|(_, todo)| todo.waiting.is_some()).count();
        match self {
            Self::Complete if in_review == account.changed.len() => {
                format!("Asked for a review of {them}")
            }
            Self::Complete if in_review > 0 => {
                format!("Finished {them}, of which {in_review} went to review")
            }
            Self::Complete => match first.next.filter(|_| is_one) {
                Some(next) => format!("Completed {them} and added its next occurrence, {next}"),
                None => format!("Completed {them}"),
            },
            Self::Revoke => format!("Released {them}"),
            Self::Cancel => format!("Cancelled {them}"),
            Self::Reopen if is_one && !first.ready => format!("Reopened {them} ({state})"),
            Self::Reopen => format!("Reopened {them}"),
            Self::Delete => format!("Deleted {them}"),
            Self::Restore => format!("Restored {them}"),
            Self::Park(_) => format!("Parked {them}"),
            Self::Resume if is_one && !first.ready => format!("Resumed {them} ({state})"),
            Self::Resume => format!("Resumed {them}"),
            Self::Reprioritise(priority) if is_one => format!("{them} is now {priority}"),
            Self::Reprioritise(priority) => format!("Gave {them} {priority} priority"),
            Self::AddLabels(text) => format!("Labelled {them} {}", text.trim()),
            Self::RemoveLabels(text) => format!("Took {} off {them}", text.trim()),
            Self::Assign(_) => {
                format!("Assigned {them} to {}", first.assignee.as_deref().unwrap_or("nobody"))
            }
            Self::SetParent(_) => match first.parent {
                Some(parent) => format!("Put {them} under {parent}"),
                None => format!("Put {them} under no parent"),
            },
            Self::Move(_) if is_one => {
                let along = if first.subtasks.is_empty() { "" } else { " and its subtasks" };
                format!("Moved {them}{along} to {}, where it is {}", first.workspace, first.id)
            }
            Self::Move(_) => format!("Moved {them} to {}, with any subtasks", first.workspace),
        }
    }
}

impl Undo {
    pub(super) fn run_all(target: &Target<'_>, undos: &[Self]) -> Result<Outcome> {
        check_count(undos.len())?;
        let mut account = Account::default();
        for undo in undos {
            let (name, result) = undo.run(target);
            account.record(&name, result);
        }
        let them = account.changed_in_words();
        let message = match undos.first() {
            Some(Self::Move(_)) => {
                let ids = Vec::from_iter(account.changed.iter().map(|(_, todo)| todo.id));
                format!("Moved {them} back, as {}", dayshift_api::comma_separated(&ids))
            }
            _ => format!("Undid the change to {them}"),
        };
        account.into_outcome(message)
    }

    /// What the TODO was called, and how it is now.
    fn run(&self, target: &Target<'_>) -> (String, Result<Todo>) {
        match self {
            Self::Event { id, cursor } => {
                let event = Some(cursor.clone());
                let input = TodoUndo { id: id.clone(), event, workspace: target.argument() };
                (id.clone(), target.client.run(&input))
            }
            Self::Move(MovedTo { workspace, id }) => {
                let input = TodoMove {
                    id: id.to_string(),
                    to: target.workspace.to_owned(),
                    unchanged_since: None,
                    workspace: Some(workspace.clone()),
                };
                (format!("{id} of {workspace}"), target.client.run(&input))
            }
        }
    }
}

fn check_count(count: usize) -> Result<()> {
    if count == 0 {
        return Err(Error::invalid("tick", "Tick some TODOs first"));
    }
    if count > TodoChange::MAX_TODOS {
        let message = format!("At most {} TODOs are changed at once", TodoChange::MAX_TODOS);
        return Err(Error::new(Code::LimitExceeded, message));
    }
    Ok(())
}

/// Brings a warning of unfinished subtasks or dependencies up to date: they may have been next.
fn recheck_loose_ends(target: &Target<'_>, todo: &mut Todo) {
    let is_loose_end = |warning: &String| warning.contains("is done, with unfinished");
    if !todo.warnings.iter().any(is_loose_end) {
        return;
    }
    let input = TodoGet { id: todo.id.to_string(), workspace: target.argument() };
    let Ok(now) = target.client.run(&input) else { return };
    todo.warnings.retain(|warning| !is_loose_end(warning));
    if !now.blocked_by.is_empty() || now.subtask_states.iter().any(|it| !it.status.is_finished()) {
        todo.warnings.push(format!("{} is done, but not all that it waited for is", todo.id));
    }
}

/// Whether moving one of `todos` takes this one along. Moved by itself, it would lose its parent.
fn has_ancestor_among(target: &Target<'_>, todo: &Seen, todos: &[Seen]) -> bool {
    let input = TodoInspect { id: todo.id.clone(), workspace: target.argument() };
    // If it cannot be read, moving it says why.
    let Some(found) = (todos.len() > 1).then(|| target.client.run(&input).ok()).flatten() else {
        return false;
    };
    let is_among = |id: TodoId| todos.iter().any(|other| other.id.parse() == Ok(id));
    let above = found.linked.iter().rev().filter(|it| it.relation == Relation::Ancestor);
    above.take_while(|it| !it.deleted || it.moved_to.is_some()).any(|it| is_among(it.id))
}

/// What came of each TODO, by the name under which the person knew it.
#[derive(Default)]
struct Account {
    changed: Vec<(String, Todo)>,
    unchanged: Vec<String>,
    refused: Vec<(String, Error)>,
}

impl Account {
    /// Gives the TODO back if it was changed.
    fn record(&mut self, name: &str, result: Result<Todo>) -> Option<&Todo> {
        let name = name.to_owned();
        match result {
            Ok(todo) if changed_nothing(&todo) => self.unchanged.push(name),
            Ok(todo) => return Some(&self.changed.push_mut((name, todo)).1),
            Err(error) => self.refused.push((name, error)),
        }
        None
    }

    fn asked(&self) -> usize {
        self.changed.len() + self.unchanged.len() + self.refused.len()
    }

    /// `T-1`, `3 TODOs` or `2 of 3 TODOs`.
    fn changed_in_words(&self) -> String {
        let all = counted(self.asked() as u64, "TODO");
        match (&self.changed[..], self.asked()) {
            ([(name, _)], 1) => name.clone(),
            (changed, asked) if changed.len() == asked => all,
            (changed, _) => format!("{} of {all}", changed.len()),
        }
    }

    /// `message` stands only if something was changed.
    fn into_outcome(mut self, message: String) -> Result<Outcome> {
        if self.asked() == 1 {
            if let Some((_, error)) = self.refused.pop() {
                return Err(error);
            }
            if let Some(name) = self.unchanged.first() {
                return Ok(Outcome::unchanged(name));
            }
        }
        let mut notes = capped(self.refused.iter().map(refusal).collect(), "more were refused");
        if !self.unchanged.is_empty() {
            notes.push(format!("Already so: {}", self.unchanged.join(", ")));
        }
        if let Some((_, first)) = self.refused.first().filter(|_| self.changed.is_empty()) {
            let message = format!("Nothing was changed. {}", notes.join(". "));
            return Err(Error::new(first.code, message));
        }
        let mut warnings = Vec::new();
        for warning in self.changed.iter().flat_map(|(_, todo)| &todo.warnings) {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        notes.extend(capped(warnings, "more notes"));
        let is_one = self.asked() == 1;
        let message = match self.refused.len() {
            _ if self.changed.is_empty() => "Nothing was changed".to_owned(),
            0 => message,
            1 => format!("{message}; 1 was refused"),
            count => format!("{message}; {count} were refused"),
        };
        Ok(Outcome {
            message,
            subject: self.changed.pop().filter(|_| is_one).map(|(name, _)| name),
            warnings: notes,
            ..Outcome::default()
        })
    }
}

/// Why one of several was refused, with its name.
fn refusal((name, error): &(String, Error)) -> String {
    if error.code == Code::AlreadyClaimed {
        format!("{name} is claimed. Release it first")
    } else if error.message.starts_with(&format!("{name} ")) {
        error.message.clone()
    } else {
        format!("{name}: {}", error.message)
    }
}

fn capped(mut notes: Vec<String>, rest: &str) -> Vec<String> {
    if notes.len() > MAX_NOTES {
        let count = notes.split_off(MAX_NOTES).len();
        notes.push(format!("{count} {rest}"));
    }
    notes
}
