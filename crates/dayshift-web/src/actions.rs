//! Forms as commands. The field `do` names the action, and `item` what it is done to.

use dayshift_api::{Error, Result};
use dayshift_views::settings::Change;
use dayshift_views::{Command, Scope};

use crate::address::Fields;
use crate::pages::{edit, settings, triage};
use crate::parts::PRIORITIES;
use crate::visit::{Sent, Visit};

/// Carries a form out, and turns the visit to the page that shows the result.
pub(crate) fn perform(visit: &mut Visit<'_>, form: Fields) {
    let client = visit.client;
    let scope = &visit.scope;
    let done = match settings::change(&form) {
        Some(change) => change.and_then(|change: Change| change.run(client, scope)),
        None => command(&form).and_then(|it| it.run(client, scope)).map(|outcome| (outcome, None)),
    };
    visit.sent = Some(match done {
        Ok((outcome, token)) => {
            visit.here = visit.settled();
            let subject = outcome.subject.as_deref().unwrap_or_default();
            match form.text("do") {
                "create" => visit.here = visit.here.with("id", subject),
                "delete" => visit.here = visit.here.without(&["id"]),
                _ => {}
            }
            // The change is made, so it is reported even if the counts cannot be read again.
            if let Ok(scope) = Scope::load(client, &visit.scope.key, visit.now()) {
                visit.scope = scope;
            }
            Sent::Done(outcome, token.map(Box::new))
        }
        Err(error) => Sent::Refused(form, error),
    });
}

fn command(form: &Fields) -> Result<Command> {
    let id = form.text("item").to_owned();
    let unreadable =
        || Error::invalid("do", "That form is incomplete").with_hint("Reload the page");
    let ticked = || {
        let ids = [form.all("item"), form.all("tick")].concat();
        let none = || Error::invalid("tick", "Tick some reports or groups first");
        Some(ids).filter(|ids| !ids.is_empty()).ok_or_else(none)
    };
    Ok(match form.text("do") {
        "create" => Command::Create {
            draft: edit::typed(form).into(),
            key: form.get("key").map(str::to_owned),
        },
        "save" => Command::Save(edit::sent(form).into()),
        "complete" => Command::Complete(id),
        "release" => Command::Revoke(id),
        "cancel" => Command::Cancel(id),
        "reopen" => Command::Reopen(id),
        "delete" => Command::Delete(id),
        "restore" => Command::Restore(id),
        "priority" => {
            Command::Reprioritise(id, form.choice("priority", &PRIORITIES).ok_or_else(unreadable)?)
        }
        "comment" if form.text("text").trim().is_empty() => {
            return Err(Error::invalid("text", "Write the comment first"));
        }
        "comment" => Command::Comment { id, text: form.text("text").replace("\r\n", "\n") },
        action @ ("check" | "uncheck") => {
            let step = form.text("step").parse().map_err(|_| unreadable())?;
            Command::Check { id, step, done: action == "check" }
        }
        "group" => Command::Group(triage::grouping(form).ok_or_else(unreadable)?),
        "run" => Command::Run(ticked()?),
        "run-all" => Command::Run(Vec::new()),
        "retry" => Command::Retry(id),
        "dismiss" => Command::Dismiss { groups: ticked()?, reason: form.text("reason").to_owned() },
        "undo" => Command::Undo(form.get("item").ok_or_else(unreadable)?.to_owned()),
        _ => return Err(unreadable()),
    })
}

/// The action and item of the form that takes a change back.
pub(crate) fn undoing(undo: &Command) -> Option<(&'static str, &str)> {
    match undo {
        Command::Reopen(id) => Some(("reopen", id)),
        Command::Restore(id) => Some(("restore", id)),
        Command::Undo(decision) => Some(("undo", decision)),
        _ => None,
    }
}
