//! The forms that change TODOs.

use dayshift_api::Result;
use dayshift_api::work::{MovedTo, Priority, StepAction};
use dayshift_views::todo::{Action, Draft, Edit, Field, Outline, Seen, StepName};
use dayshift_views::{Command, TodoChange, TodoCommand, Undo};

use super::{BASE, Form, Perform, Success, doing, incomplete};
use crate::address::Fields;
use crate::verb::{Verb, verbs};

/// The field that holds the latest event that the page knew of.
pub(crate) const SEEN: &str = "seen";

verbs!(TodoVerb {
    Create = "create",
    AddSubtask = "subtask",
    Plan = "plan",
    Save = "save",
    Complete = "complete",
    Revoke = "release",
    Cancel = "cancel",
    Reopen = "reopen",
    Delete = "delete",
    Restore = "restore",
    Park = "park",
    Resume = "unpark",
    Reprioritise = "priority",
    AddLabels = "label",
    RemoveLabels = "unlabel",
    Assign = "assign",
    SetParent = "parent",
    Move = "move-todo",
    MoveCard = "move-card",
    Ask = "ask",
    Comment = "comment",
    Step = "step",
    Undo = "undo-todo",
});

impl TodoVerb {
    /// The verb of the form that carries `action` out.
    pub(crate) const fn of(action: Action) -> Self {
        match action {
            Action::Complete => Self::Complete,
            Action::Revoke => Self::Revoke,
            Action::Reopen => Self::Reopen,
            Action::Edit => Self::Save,
            Action::Reprioritise => Self::Reprioritise,
            Action::Comment => Self::Comment,
            Action::Park => Self::Park,
            Action::Resume => Self::Resume,
            Action::Ask => Self::Ask,
            Action::Move => Self::Move,
            Action::Cancel => Self::Cancel,
            Action::Delete => Self::Delete,
            Action::Restore => Self::Restore,
        }
    }
}

impl Perform for TodoVerb {
    fn perform(self, form: &Form<'_>) -> Result<Success> {
        let mut success = form.run(command(self, form.fields)?)?;
        let subject = success.outcome.subject.as_deref().unwrap_or_default();
        match self {
            Self::Create | Self::Plan => success.next = success.next.with("id", subject),
            Self::Delete | Self::Move => success.next = success.next.without(&["id"]),
            _ => {}
        }
        Ok(success)
    }

    fn undo_form(command: &Command) -> Option<Fields> {
        let Command::Todo(TodoCommand::Undo(undos)) = command else { return None };
        Some(undo_fields(undos))
    }
}

fn command(verb: TodoVerb, fields: &Fields) -> Result<TodoCommand> {
    let text = |name| fields.text(name).replace("\r\n", "\n");
    let id = text("item");
    let change = match verb {
        TodoVerb::Create => {
            return Ok(TodoCommand::Create { draft: draft(fields).into(), key: None });
        }
        TodoVerb::AddSubtask => {
            let mut draft = draft(fields);
            draft.set(Field::Title, fields.text("subtask"));
            return Ok(TodoCommand::Create { draft: draft.into(), key: None });
        }
        TodoVerb::Plan => return Ok(TodoCommand::Plan(outline(fields))),
        TodoVerb::Save => return Ok(TodoCommand::Save(edit(fields).into())),
        TodoVerb::MoveCard => return card_move(fields),
        TodoVerb::Comment => return Ok(TodoCommand::Comment { id, text: text("text") }),
        TodoVerb::Ask => {
            let todo = seen(fields, id);
            let question = text("question");
            return Ok(TodoCommand::Ask { todo, question, options: text("options") });
        }
        TodoVerb::Step => {
            let action = fields.choice("change", &StepAction::ALL).ok_or_else(incomplete)?;
            let occurrence = fields.text("occurrence").parse().unwrap_or(1);
            let step = StepName { text: text("step"), occurrence };
            return Ok(TodoCommand::Step { id, action, step, text: text("reworded") });
        }
        TodoVerb::Undo => return undos(fields).map(TodoCommand::Undo).ok_or_else(incomplete),
        TodoVerb::Complete => TodoChange::Complete,
        TodoVerb::Revoke => TodoChange::Revoke,
        TodoVerb::Cancel => TodoChange::Cancel,
        TodoVerb::Reopen => TodoChange::Reopen,
        TodoVerb::Delete => TodoChange::Delete,
        TodoVerb::Restore => TodoChange::Restore,
        TodoVerb::Park => TodoChange::Park(text("reason")),
        TodoVerb::Resume => TodoChange::Resume,
        TodoVerb::Reprioritise => {
            let priority = fields.choice("priority", &Priority::ALL).ok_or_else(incomplete)?;
            TodoChange::Reprioritise(priority)
        }
        TodoVerb::AddLabels => TodoChange::AddLabels(text("labels")),
        TodoVerb::RemoveLabels => TodoChange::RemoveLabels(text("labels")),
        TodoVerb::Assign => TodoChange::Assign(text("assignee")),
        TodoVerb::SetParent => TodoChange::SetParent(text("parent")),
        TodoVerb::Move => TodoChange::Move(text("to")),
    };
    let ids = [fields.all("item"), fields.all("tick")].concat();
    Ok(TodoCommand::Apply(change, ids.into_iter().map(|id| seen(fields, id)).collect()))
}

fn seen(fields: &Fields, id: String) -> Seen {
    Seen { id, cursor: fields.get(SEEN).map(str::to_owned) }
}

/// The board is one form, so each of its buttons names both a verb and a TODO.
fn card_move(fields: &Fields) -> Result<TodoCommand> {
    let (verb, id) = fields.text("card").split_once(' ').ok_or_else(incomplete)?;
    let verb = TodoVerb::parse(verb).ok_or_else(incomplete)?;
    command(verb, &Fields::default().and("item", id).and(SEEN, fields.text(SEEN)))
}

/// The form that takes these changes back.
pub(crate) fn undo_fields(undos: &[Undo]) -> Fields {
    undos.iter().fold(doing(TodoVerb::Undo), |fields, undo| match undo {
        Undo::Event { id, cursor } => fields.and("event", format!("{id} {cursor}")),
        Undo::Move(MovedTo { id, workspace }) => fields.and("moved", format!("{id} {workspace}")),
    })
}

fn undos(fields: &Fields) -> Option<Vec<Undo>> {
    let mut undos = Vec::new();
    for event in fields.all("event") {
        let (id, cursor) = event.split_once(' ')?;
        undos.push(Undo::Event { id: id.to_owned(), cursor: cursor.to_owned() });
    }
    for moved in fields.all("moved") {
        let (id, workspace) = moved.split_once(' ')?;
        undos.push(Undo::Move(MovedTo { id: id.parse().ok()?, workspace: workspace.to_owned() }));
    }
    Some(undos).filter(|undos| !undos.is_empty())
}

fn draft_with_prefix(form: &Fields, prefix: &str) -> Draft {
    let mut draft = Draft::default();
    for field in Field::ALL {
        draft.set(field, form.text(&format!("{prefix}{}", field.name())));
    }
    draft
}

pub(crate) fn draft(form: &Fields) -> Draft {
    draft_with_prefix(form, "")
}

pub(crate) fn edit(form: &Fields) -> Edit {
    Edit {
        id: form.text("item").to_owned(),
        // No TODO is at version 0, so such a form is compared with the TODO field by field.
        version: form.text("version").parse().unwrap_or(0),
        base: draft_with_prefix(form, BASE),
        typed: draft(form),
    }
}

pub(crate) fn outline(form: &Fields) -> Outline {
    Outline {
        text: form.text("outline").to_owned(),
        in_order: form.has("in_order"),
        parent: form.text("parent").to_owned(),
        priority: form.choice("priority", &Priority::ALL),
        labels: form.text("labels").to_owned(),
    }
}
