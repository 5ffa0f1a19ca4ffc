//! The forms that change TODOs.

use dayshift_api::work::Priority;
use dayshift_api::{Error, Result};
use dayshift_views::todo::{Draft, Edit, Field};
use dayshift_views::{Command, TodoCommand};

use super::{Form, Perform, Success, doing, incomplete};
use crate::address::Fields;
use crate::verb::verbs;

verbs!(TodoVerb {
    Create = "create",
    Save = "save",
    Complete = "complete",
    Revoke = "release",
    Cancel = "cancel",
    Reopen = "reopen",
    Delete = "delete",
    Restore = "restore",
    Reprioritise = "priority",
    Comment = "comment",
    Check = "check",
    Uncheck = "uncheck",
});

impl Perform for TodoVerb {
    fn perform(self, form: &Form<'_>) -> Result<Success> {
        let mut success = form.run(command(self, form)?)?;
        let subject = success.outcome.subject.as_deref().unwrap_or_default();
        match self {
            Self::Create => success.next = success.next.with("id", subject),
            Self::Delete => success.next = success.next.without(&["id"]),
            _ => {}
        }
        Ok(success)
    }

    fn undo_form(command: &Command) -> Option<Fields> {
        let Command::Todo(command) = command else { return None };
        match command {
            TodoCommand::Reopen(id) => Some(doing(Self::Reopen).and("item", id)),
            TodoCommand::Restore(id) => Some(doing(Self::Restore).and("item", id)),
            _ => None,
        }
    }
}

fn command(verb: TodoVerb, form: &Form<'_>) -> Result<TodoCommand> {
    let id = form.text("item");
    Ok(match verb {
        TodoVerb::Create => {
            let key = form.fields.get("key").map(str::to_owned);
            TodoCommand::Create { draft: draft(form.fields).into(), key }
        }
        TodoVerb::Save => TodoCommand::Save(edit(form.fields).into()),
        TodoVerb::Complete => TodoCommand::Complete(id),
        TodoVerb::Revoke => TodoCommand::Revoke(id),
        TodoVerb::Cancel => TodoCommand::Cancel(id),
        TodoVerb::Reopen => TodoCommand::Reopen(id),
        TodoVerb::Delete => TodoCommand::Delete(id),
        TodoVerb::Restore => TodoCommand::Restore(id),
        TodoVerb::Reprioritise => {
            let priority = form.fields.choice("priority", &Priority::ALL).ok_or_else(incomplete)?;
            TodoCommand::Reprioritise(id, priority)
        }
        TodoVerb::Comment if form.text("text").trim().is_empty() => {
            return Err(Error::invalid("text", "Write the comment first"));
        }
        TodoVerb::Comment => {
            TodoCommand::Comment { id, text: form.text("text").replace("\r\n", "\n") }
        }
        TodoVerb::Check | TodoVerb::Uncheck => {
            let step = form.text("step").parse().map_err(|_| incomplete())?;
            TodoCommand::Check { id, step, done: verb == TodoVerb::Check }
        }
    })
}

/// Before the name of a field, it is what the field held when the person began.
pub(crate) const BASE: &str = "base.";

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
        base: draft_with_prefix(form, BASE),
        typed: draft(form),
    }
}
