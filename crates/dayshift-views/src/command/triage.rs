//! What a person can do to reports and their groups.

use dayshift_api::Result;
use dayshift_api::triage::{Grouped, TriageReport, TriageRetry, TriageRun, TriageUndo};

use super::{Outcome, Target, runs};
use crate::label::counted;
use crate::triage::{self, Dismissal, Grouping, ReportDraft, Seen};

/// A report, or a decision of triage. Texts without a name are ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TriageCommand {
    /// Files a report.
    Report {
        /// Its fields.
        draft: Box<ReportDraft>,
        /// Something unique to the form, so that sending it twice files one.
        key: Option<String>,
    },
    /// Moves reports and groups into one group. Take it from [`Grouping::preview`].
    Group(Grouping),
    /// Runs these groups, and those of these reports. With none, runs all that wait.
    Run(Vec<Seen>),
    /// Runs a group again that failed or was dismissed.
    Retry(String),
    /// Dismisses groups. Take it from [`Dismissal::preview`].
    Dismiss(Dismissal),
    /// Takes back a decision of triage.
    Undo(String),
}

impl TriageCommand {
    pub(super) fn run(&self, target: &Target<'_>) -> Result<Outcome> {
        match self {
            Self::Report { draft, key } => report(target, draft, key.clone()),
            Self::Group(grouping) => group(target, grouping),
            Self::Run(rows) => run_groups(target, rows),
            Self::Retry(id) => {
                let input = TriageRetry { group: Some(id.clone()), workspace: target.argument() };
                runs::summarise([target.client.run(&input)])
            }
            Self::Dismiss(dismissal) => dismiss(target, dismissal),
            Self::Undo(decision) => undo(target, decision),
        }
    }
}

fn report(target: &Target<'_>, draft: &ReportDraft, key: Option<String>) -> Result<Outcome> {
    let input =
        TriageReport { idempotency_key: key, workspace: target.argument(), ..draft.input()? };
    let filed = target.client.run(&input)?;
    Ok(Outcome {
        message: format!("{}: {}", filed.id, filed.message.trim_end_matches('.')),
        subject: Some(filed.id.to_string()),
        warnings: filed.warnings,
        ..Outcome::default()
    })
}

fn group(target: &Target<'_>, grouping: &Grouping) -> Result<Outcome> {
    let input = grouping.input(target.client, target.workspace)?;
    let Grouped { group, moved, warnings, .. } = target.client.run(&input)?;
    // With nothing moved, the group's latest decision is an earlier one.
    let decision = group.decision.filter(|_| moved > 0);
    Ok(Outcome {
        message: format!("Moved {} into {}", counted(moved, "report"), group.id),
        undo: decision.map(|id| TriageCommand::Undo(id.to_string()).into()),
        subject: Some(group.id.to_string()),
        warnings,
    })
}

fn run_groups(target: &Target<'_>, rows: &[Seen]) -> Result<Outcome> {
    let run = |group| target.client.run(&TriageRun { group, workspace: target.argument() });
    if rows.is_empty() {
        return runs::summarise([run(None)]);
    }
    let groups = triage::groups_of(target.client, target.workspace, rows)?;
    runs::summarise(groups.into_keys().map(|group| run(Some(group.to_string()))))
}

fn dismiss(target: &Target<'_>, dismissal: &Dismissal) -> Result<Outcome> {
    let decided = target.client.run(&dismissal.input(target.client, target.workspace)?)?;
    let message = match decided.decision {
        Some(_) => format!("Dismissed {}", counted(decided.groups.len() as u64, "group")),
        None => "Nothing changed".to_owned(),
    };
    Ok(Outcome {
        message,
        subject: None,
        undo: decided.decision.map(|id| TriageCommand::Undo(id.to_string()).into()),
        warnings: decided.warnings,
    })
}

fn undo(target: &Target<'_>, decision: &str) -> Result<Outcome> {
    let input = TriageUndo { decision: Some(decision.to_owned()), workspace: target.argument() };
    let undone = target.client.run(&input)?;
    let message = match undone.moved {
        0 => "Undone".to_owned(),
        moved => format!("Undone: {} moved back", counted(moved, "report")),
    };
    Ok(Outcome { message, warnings: undone.warnings, ..Outcome::default() })
}
