//! The forms of triage.

use dayshift_api::triage::Severity;
use dayshift_api::{Error, Result};
use dayshift_views::triage::{Destination, Dismissal, Grouping, ReportDraft, Seen};
use dayshift_views::{Command, TriageCommand};

use super::{Form, Perform, Success, doing, incomplete};
use crate::address::Fields;
use crate::verb::verbs;

verbs!(TriageVerb {
    Report = "report",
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
        let mut success = form.run(match self {
            Self::Report => TriageCommand::Report { draft: report(form.fields).into(), key: None },
            Self::Group => TriageCommand::Group(grouping(form.fields).ok_or_else(incomplete)?),
            Self::Run => TriageCommand::Run(some_ticked(form.fields)?),
            Self::RunAll => TriageCommand::Run(Vec::new()),
            Self::Retry => TriageCommand::Retry(id),
            Self::Dismiss => TriageCommand::Dismiss(confirmed_dismissal(form.fields)?),
            Self::Undo if id.is_empty() => return Err(incomplete()),
            Self::Undo => TriageCommand::Undo(id),
        })?;
        if let (Self::Report, Some(id)) = (self, &success.outcome.subject) {
            success.next = success.next.with("id", id);
        }
        Ok(success)
    }

    fn undo_form(command: &Command) -> Option<Fields> {
        let Command::Triage(TriageCommand::Undo(decision)) = command else { return None };
        Some(doing(Self::Undo).and("item", decision))
    }
}

/// The ticked rows, or the one that a button is for.
pub(crate) fn ticked(fields: &Fields) -> Vec<Seen> {
    let rows = [fields.all("item"), fields.all("tick")].concat();
    rows.iter().map(|row| Seen::from(row.as_str())).collect()
}

fn some_ticked(fields: &Fields) -> Result<Vec<Seen>> {
    let rows = ticked(fields);
    if rows.is_empty() {
        return Err(Error::invalid("tick", "Tick some reports or groups first"));
    }
    Ok(rows)
}

/// The grouping that an address asks about, or that a form confirms.
pub(crate) fn grouping(fields: &Fields) -> Option<Grouping> {
    let to = match fields.text("ask") {
        "move" => Destination::Group(fields.text("into").into()),
        "new" => Destination::New(fields.text("title").to_owned()),
        "consolidate" => Destination::Consolidated,
        _ => return None,
    };
    Some(Grouping { rows: ticked(fields), to })
}

/// The fields that [`grouping`] reads.
pub(crate) fn fields_of(grouping: &Grouping) -> Fields {
    let fields = ticks_of(&grouping.rows);
    match &grouping.to {
        Destination::Group(group) => fields.and("ask", "move").and("into", group),
        Destination::New(title) => fields.and("ask", "new").and("title", title),
        Destination::Consolidated => fields.and("ask", "consolidate"),
    }
}

pub(crate) fn ticks_of(rows: &[Seen]) -> Fields {
    rows.iter().fold(Fields::default(), |fields, row| fields.and("tick", row))
}

/// The dismissal that an address asks about, or that a form confirms.
pub(crate) fn dismissal(fields: &Fields) -> Option<Dismissal> {
    let reason = fields.text("reason").to_owned();
    (fields.text("ask") == "dismiss").then(|| Dismissal { rows: ticked(fields), reason })
}

/// A report stands for its whole group, so only the answer to the question dismisses any.
fn confirmed_dismissal(fields: &Fields) -> Result<Dismissal> {
    dismissal(fields).ok_or_else(incomplete)
}

pub(crate) fn report(fields: &Fields) -> ReportDraft {
    let text = |name| fields.text(name).to_owned();
    ReportDraft {
        title: text("title"),
        body: text("body"),
        severity: fields.choice("severity", &Severity::ALL).unwrap_or_default(),
        component: text("component"),
        paths: text("paths"),
        error_signature: text("error_signature"),
        steps: text("steps"),
    }
}
