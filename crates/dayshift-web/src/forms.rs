//! Forms as commands. The field `do` names the action, and `item` what it is done to.

use dayshift_api::access::NewToken;
use dayshift_api::work::Priority;
use dayshift_api::{Client, Error, Result};
use dayshift_views::settings::{Calendar, Change, Deadlines};
use dayshift_views::todo::{Draft, Edit, Field};
use dayshift_views::triage::{Destination, Grouping};
use dayshift_views::{Command, Outcome};

use crate::address::Fields;
use crate::verb::Verb;

/// A form that was sent, and what came of it.
pub(crate) struct Submission {
    pub(crate) verb: Option<Verb>,
    pub(crate) form: Fields,
    pub(crate) result: Result<Success>,
}

pub(crate) struct Success {
    pub(crate) outcome: Outcome,
    /// With its secret, which this one page shows.
    pub(crate) new_token: Option<NewToken>,
}

enum Intent {
    Work(Command),
    Settings(Change),
}

/// Carries a form out.
pub(crate) fn submit(client: &dyn Client, workspace: &str, form: Fields) -> Submission {
    let verb = Verb::parse(form.text("do"));
    let result = perform(client, workspace, verb, &form);
    Submission { verb, form, result }
}

fn perform(
    client: &dyn Client,
    workspace: &str,
    verb: Option<Verb>,
    form: &Fields,
) -> Result<Success> {
    match intent(verb.ok_or_else(incomplete)?, form)? {
        Intent::Work(command) => {
            Ok(Success { outcome: command.run(client, workspace)?, new_token: None })
        }
        Intent::Settings(change) => {
            let (outcome, new_token) = change.run(client, workspace)?;
            Ok(Success { outcome, new_token })
        }
    }
}

fn intent(verb: Verb, form: &Fields) -> Result<Intent> {
    use Intent::{Settings, Work};
    let text = |name| form.text(name).to_owned();
    let id = text("item");
    Ok(match verb {
        Verb::Create => {
            let key = form.get("key").map(str::to_owned);
            Work(Command::Create { draft: draft(form).into(), key })
        }
        Verb::Save => Work(Command::Save(edit(form).into())),
        Verb::Complete => Work(Command::Complete(id)),
        Verb::Revoke => Work(Command::Revoke(id)),
        Verb::Cancel => Work(Command::Cancel(id)),
        Verb::Reopen => Work(Command::Reopen(id)),
        Verb::Delete => Work(Command::Delete(id)),
        Verb::Restore => Work(Command::Restore(id)),
        Verb::Reprioritise => {
            let priority = form.choice("priority", &Priority::ALL).ok_or_else(incomplete)?;
            Work(Command::Reprioritise(id, priority))
        }
        Verb::Comment if form.text("text").trim().is_empty() => {
            return Err(Error::invalid("text", "Write the comment first"));
        }
        Verb::Comment => Work(Command::Comment { id, text: text("text").replace("\r\n", "\n") }),
        Verb::Check | Verb::Uncheck => {
            let step = form.text("step").parse().map_err(|_| incomplete())?;
            Work(Command::Check { id, step, done: verb == Verb::Check })
        }
        Verb::Group => Work(Command::Group(grouping(form).ok_or_else(incomplete)?)),
        Verb::Run => Work(Command::Run(ticked(form)?)),
        Verb::RunAll => Work(Command::Run(Vec::new())),
        Verb::Retry => Work(Command::Retry(id)),
        Verb::Dismiss => Work(Command::Dismiss { groups: ticked(form)?, reason: text("reason") }),
        Verb::Undo if id.is_empty() => return Err(incomplete()),
        Verb::Undo => Work(Command::Undo(id)),
        Verb::SaveCalendar => Settings(Change::Calendar(calendar(form))),
        Verb::SaveDeadlines => Settings(Change::Deadlines(deadlines(form))),
        Verb::SetMember => Settings(Change::SetMember { member: id, role: text("role").parse()? }),
        Verb::RemoveMember => Settings(Change::RemoveMember(id)),
        Verb::CreateToken => Settings(Change::CreateToken {
            name: text("name"),
            role: text("role").parse()?,
            expires: text("expires"),
        }),
        Verb::RevokeToken => Settings(Change::RevokeToken(id)),
    })
}

/// The verb and item of the form that takes a change back.
pub(crate) fn for_undo(undo: &Command) -> Option<(Verb, &str)> {
    match undo {
        Command::Reopen(id) => Some((Verb::Reopen, id)),
        Command::Restore(id) => Some((Verb::Restore, id)),
        Command::Undo(decision) => Some((Verb::Undo, decision)),
        _ => None,
    }
}

fn incomplete() -> Error {
    Error::invalid("do", "That form is incomplete").with_hint("Reload the page")
}

fn ticked(form: &Fields) -> Result<Vec<String>> {
    let ids = [form.all("item"), form.all("tick")].concat();
    if ids.is_empty() {
        return Err(Error::invalid("tick", "Tick some reports or groups first"));
    }
    Ok(ids)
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

pub(crate) fn calendar(form: &Fields) -> Calendar {
    let text = |name| form.text(name).to_owned();
    Calendar {
        timezone: text("timezone"),
        holiday_calendar: text("holiday_calendar"),
        business_hours: text("business_hours"),
        weekend: form.all("weekend").iter().filter_map(|day| day.parse().ok()).collect(),
        holidays: text("holidays"),
    }
}

pub(crate) fn deadlines(form: &Fields) -> Deadlines {
    let text = |name| form.text(name).to_owned();
    Deadlines {
        allowed: Priority::ALL.map(|severity| form.text(&severity.to_string()).to_owned()),
        automatic: form.has("automatic"),
        quiet_seconds: text("quiet_seconds"),
        max_wait_seconds: text("max_wait_seconds"),
    }
}

/// The grouping that an address asks about, or that a form confirms.
pub(crate) fn grouping(fields: &Fields) -> Option<Grouping> {
    let to = match fields.text("ask") {
        "move" => Destination::Group(fields.text("into").to_owned()),
        "new" => Destination::New(fields.text("title").to_owned()),
        "consolidate" => Destination::Consolidated,
        _ => return None,
    };
    Some(Grouping { ids: fields.all("tick"), to })
}
