//! The forms of triage.

use dayshift_api::{Error, Result};
use dayshift_views::triage::{Destination, Grouping};
use dayshift_views::{Command, TriageCommand};

use super::{Form, Perform, Success, doing, incomplete};
use crate::address::Fields;
use crate::verb::verbs;

verbs!(TriageVerb {
    Group = "group",
    Run = "run",
    RunAll = "run-all",
    Retry = "retry",
    Dismiss = "dismiss",
    Undo = "undo",
});

impl Perform for TriageVerb {
    fn perform(self, form: &Form<'_>) -> Result<Success> {
        let id = form.text("item");
        form.run(match self {
            Self::Group => TriageCommand::Group(grouping(form.fields).ok_or_else(incomplete)?),
            Self::Run => TriageCommand::Run(ticked(form.fields)?),
            Self::RunAll => TriageCommand::Run(Vec::new()),
            Self::Retry => TriageCommand::Retry(id),
            Self::Dismiss => {
                TriageCommand::Dismiss { groups: ticked(form.fields)?, reason: form.text("reason") }
            }
            Self::Undo if id.is_empty() => return Err(incomplete()),
            Self::Undo => TriageCommand::Undo(id),
        })
    }

    fn undo_form(command: &Command) -> Option<Fields> {
        let Command::Triage(TriageCommand::Undo(decision)) = command else { return None };
        Some(doing(Self::Undo).and("item", decision))
    }
}

fn ticked(form: &Fields) -> Result<Vec<String>> {
    let ids = [form.all("item"), form.all("tick")].concat();
    if ids.is_empty() {
        return Err(Error::invalid("tick", "Tick some reports or groups first"));
    }
    Ok(ids)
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
