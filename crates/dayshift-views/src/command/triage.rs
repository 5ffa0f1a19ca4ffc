//! What a person can do to reports and their groups.

use dayshift_api::Result;
use dayshift_api::triage::{Grouped, TriageDismiss, TriageRetry, TriageRun, TriageUndo};

use super::{Outcome, Target, runs};
use crate::label::counted;
use crate::scope::non_blank;
use crate::triage::{self, Grouping};

/// A decision of triage. Texts without a name are ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TriageCommand {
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

impl TriageCommand {
    pub(super) fn run(&self, target: &Target<'_>) -> Result<Outcome> {
        match self {
            Self::Group(grouping) => target.group(grouping),
            Self::Run(ids) => target.run_groups(ids),
            Self::Retry(id) => {
                let input = TriageRetry { group: Some(id.clone()), workspace: target.argument() };
                runs::summarise([target.client.run(&input)])
            }
            Self::Dismiss { groups, reason } => target.dismiss(groups, reason),
            Self::Undo(decision) => target.undo(decision),
        }
    }
}

impl Target<'_> {
    fn group(&self, grouping: &Grouping) -> Result<Outcome> {
        let input = grouping.input(self.client, self.workspace)?;
        let Grouped { group, moved, warnings, .. } = self.client.run(&input)?;
        Ok(Outcome {
            message: format!("Moved {} into {}", counted(moved, "report"), group.id),
            // With nothing moved, the group's latest decision is an earlier one.
            undo: group
                .decision
                .filter(|_| moved > 0)
                .map(|id| TriageCommand::Undo(id.to_string()).into()),
            subject: Some(group.id.to_string()),
            warnings,
        })
    }

    fn run_groups(&self, ids: &[String]) -> Result<Outcome> {
        let run = |group| self.client.run(&TriageRun { group, workspace: self.argument() });
        if ids.is_empty() {
            return runs::summarise([run(None)]);
        }
        let groups = triage::groups_of(self.client, self.workspace, ids)?;
        runs::summarise(groups.into_iter().map(|group| run(Some(group))))
    }

    fn dismiss(&self, ids: &[String], reason: &str) -> Result<Outcome> {
        let decided = self.client.run(&TriageDismiss {
            groups: triage::groups_of(self.client, self.workspace, ids)?,
            reason: non_blank(reason),
            workspace: self.argument(),
        })?;
        Ok(Outcome {
            message: format!("Dismissed {}", counted(decided.groups.len() as u64, "group")),
            subject: None,
            undo: decided.decision.map(|id| TriageCommand::Undo(id.to_string()).into()),
            warnings: decided.warnings,
        })
    }

    fn undo(&self, decision: &str) -> Result<Outcome> {
        let input = TriageUndo { decision: Some(decision.to_owned()), workspace: self.argument() };
        let undone = self.client.run(&input)?;
        let message = match undone.moved {
            0 => "Undone".to_owned(),
            moved => format!("Undone: {} moved back", counted(moved, "report")),
        };
        Ok(Outcome { message, warnings: undone.warnings, ..Outcome::default() })
    }
}
