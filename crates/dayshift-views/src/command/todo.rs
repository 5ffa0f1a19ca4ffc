//! What a person can do to TODOs.

use dayshift_api::work::{StepAction, Todo, TodoAsk, TodoComment, TodoHistory, TodoStep, TodoUndo};
use dayshift_api::{Error, Result};

use super::todo_change::TodoChange;
use super::{Outcome, Target};
use crate::label::counted;
use crate::scope::non_blank;
use crate::todo::{Action, Draft, Edit, Outline, Seen, StepName, TodoDetail, Undo};

/// How far back a write's own event is looked for.
const RECENT_EVENTS: u32 = 10;

/// A change to TODOs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TodoCommand {
    /// Adds a TODO.
    Create {
        /// Its fields.
        draft: Box<Draft>,
        /// Something unique to the form, so that sending it twice adds one.
        key: Option<String>,
    },
    /// Adds several TODOs, all or none.
    Plan(Outline),
    /// Saves an edit. It fails with `VERSION_CONFLICT` if that would undo another's.
    Save(Box<Edit>),
    /// Does the same to each of these. It fails only if all are refused, and names those that are.
    Apply(TodoChange, Vec<Seen>),
    /// Adds a comment to a TODO.
    Comment {
        /// The TODO.
        id: String,
        /// The comment, in Markdown.
        text: String,
    },
    /// Changes one step of a TODO's checklist.
    Step {
        /// The TODO.
        id: String,
        /// What to do.
        action: StepAction,
        /// The step. To add, its text is a line for each new one.
        step: StepName,
        /// To edit it, its new text.
        text: String,
    },
    /// Makes a TODO wait for a person's answer.
    Ask {
        /// The TODO.
        todo: Seen,
        /// The question.
        question: String,
        /// Answers to choose from, a line each.
        options: String,
    },
    /// Takes changes back.
    Undo(Vec<Undo>),
}

impl TodoCommand {
    /// What ticks or unticks each step of a TODO's checklist, if the person may.
    pub fn for_steps(detail: &TodoDetail) -> Vec<Self> {
        if !detail.row.allows(Action::Edit) {
            return Vec::new();
        }
        let steps = &detail.todo.checklist;
        let toggle = |(place, step): (usize, StepName)| Self::Step {
            id: detail.row.id.clone(),
            action: if steps[place].done { StepAction::Uncheck } else { StepAction::Check },
            step,
            text: String::new(),
        };
        StepName::of_each(steps).into_iter().enumerate().map(toggle).collect()
    }

    pub(super) fn run(&self, target: &Target<'_>) -> Result<Outcome> {
        let Target { client, workspace, .. } = *target;
        match self {
            Self::Create { draft, key } => {
                Ok(Outcome::of("Added", draft.create(client, workspace, key.as_deref())?))
            }
            Self::Plan(outline) => target.plan(outline),
            Self::Save(edit) => match edit.save(client, workspace)? {
                Some(todo) => Ok(target.undoable(format!("Saved {}", todo.id), todo)),
                None => Ok(Outcome::unchanged(&edit.id)),
            },
            Self::Apply(change, todos) => change.apply(target, todos),
            Self::Comment { id, text } => {
                let text = non_blank(text)
                    .ok_or_else(|| Error::invalid("text", "Write the comment first"))?;
                let input = TodoComment {
                    id: id.clone(),
                    text,
                    workspace: target.argument(),
                    ..TodoComment::default()
                };
                Ok(Outcome::of("Commented on", client.run(&input)?))
            }
            Self::Step { id, action, step, text } => target.step(id, *action, step, text),
            Self::Ask { todo, question, options } => {
                let input = TodoAsk {
                    id: todo.id.clone(),
                    question: question.clone(),
                    options: options.lines().filter_map(non_blank).collect(),
                    unchanged_since: todo.cursor.clone(),
                    workspace: target.argument(),
                    ..TodoAsk::default()
                };
                Ok(Outcome::of("Asked a question about", client.run(&input)?))
            }
            Self::Undo(changes) => Undo::run_all(target, changes),
        }
    }
}

impl Outcome {
    /// Such as "Completed T-1".
    pub(super) fn of(verb: &str, todo: Todo) -> Self {
        Self {
            message: format!("{verb} {}", todo.id),
            subject: Some(todo.id.to_string()),
            warnings: todo.warnings,
            ..Self::default()
        }
    }

    pub(super) fn unchanged(id: &str) -> Self {
        Self {
            message: format!("{id} was already so, and nothing was changed"),
            subject: Some(id.to_owned()),
            ..Self::default()
        }
    }
}

/// Whether a write found the TODO as it was to leave it. The service says so in a warning.
pub(super) fn changed_nothing(todo: &Todo) -> bool {
    let says_so = |warning: &String| {
        warning.starts_with("Nothing changed") || warning.ends_with(": nothing changed")
    };
    todo.warnings.iter().any(says_so)
}

impl Target<'_> {
    /// What takes back the write that answered with `todo`.
    pub(super) fn undo_of(&self, todo: &Todo) -> Option<Undo> {
        let id = todo.id.to_string();
        let input = TodoHistory {
            id: id.clone(),
            limit: Some(RECENT_EVENTS),
            reverse: Some(true),
            workspace: self.argument(),
            ..TodoHistory::default()
        };
        // The change is made, so it is reported even if this fails.
        let mut events = self.client.run(&input).ok()?.items.into_iter();
        let own = events.find(|it| it.at == todo.updated_at && TodoUndo::takes_back(&it.kind))?;
        Some(Undo::Event { id, cursor: own.cursor })
    }

    fn undoable(&self, message: String, todo: Todo) -> Outcome {
        if changed_nothing(&todo) {
            return Outcome::unchanged(&todo.id.to_string());
        }
        let undo = self.undo_of(&todo).map(|undo| TodoCommand::Undo(vec![undo]).into());
        Outcome { message, undo, ..Outcome::of("", todo) }
    }

    fn plan(&self, outline: &Outline) -> Result<Outcome> {
        let (ids, warnings) = outline.create(self.client, self.workspace)?;
        let range = match &ids[..] {
            [first, .., last] => format!("{first} to {last}"),
            ids => dayshift_api::comma_separated(ids),
        };
        Ok(Outcome {
            message: format!("Added {}: {range}", counted(ids.len() as u64, "TODO")),
            subject: ids.first().map(ToString::to_string),
            warnings,
            ..Outcome::default()
        })
    }

    fn step(&self, id: &str, action: StepAction, step: &StepName, text: &str) -> Result<Outcome> {
        let todo = self.client.run(&TodoStep {
            id: id.to_owned(),
            action,
            step: step.text.clone(),
            occurrence: Some(step.occurrence),
            text: non_blank(text),
            workspace: self.argument(),
        })?;
        let added = step.text.lines().filter_map(non_blank).count() as u64;
        let did = match action {
            StepAction::Add => &format!("Added {} to", counted(added, "step")),
            StepAction::Check => "Ticked a step of",
            StepAction::Uncheck => "Unticked a step of",
            StepAction::Edit => "Reworded a step of",
            StepAction::Up | StepAction::Down => "Moved a step of",
            StepAction::Remove => "Removed a step from",
        };
        // The other changes are taken back with the control that made them.
        if matches!(action, StepAction::Remove | StepAction::Edit) || changed_nothing(&todo) {
            return Ok(self.undoable(format!("{did} {}", todo.id), todo));
        }
        Ok(Outcome::of(did, todo))
    }
}
