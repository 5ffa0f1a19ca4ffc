//! How a person steers the crew.

use dayshift_api::Result;
use dayshift_api::crew::{CrewClearLimit, CrewPause, CrewReport, CrewResume, CrewStop};

use super::{Outcome, Target};
use crate::crew::CrewCommand;
use crate::scope::non_blank;

impl CrewCommand {
    pub(super) fn run(&self, target: &Target<'_>) -> Result<Outcome> {
        let client = target.client;
        let workspace = target.argument();
        match self {
            Self::Pause(reason) => {
                let report = client.run(&CrewPause { text: non_blank(reason), workspace })?;
                // A pause that was there already is someone else's to take back.
                let own = report.paused.as_ref().filter(|_| report.warnings.is_empty());
                let undo = own.map(|pause| Self::Resume(pause.at).into());
                Ok(Outcome { undo, ..outcome("Paused the crew".to_owned(), report) })
            }
            Self::Resume(paused_at) => {
                let report = client.run(&CrewResume { paused_at: Some(*paused_at), workspace })?;
                Ok(outcome("Resumed the crew".to_owned(), report))
            }
            Self::Stop { id, attempt, reason } => {
                let text = non_blank(reason);
                let todo = client.run(&CrewStop {
                    id: id.clone(),
                    attempt: Some(*attempt),
                    text,
                    workspace,
                })?;
                Ok(Outcome {
                    message: format!("Stopped attempt {attempt}, and parked {}", todo.id),
                    warnings: todo.warnings,
                    ..Outcome::default()
                })
            }
            Self::ClearLimit { agent, key } => {
                let input =
                    CrewClearLimit { agent: agent.clone(), key: Some(key.clone()), workspace };
                Ok(outcome(format!("Cleared the usage limit of {agent}"), client.run(&input)?))
            }
        }
    }
}

/// Says that it was `done`, unless the service says that nothing changed.
fn outcome(done: String, report: CrewReport) -> Outcome {
    Outcome { message: report.warnings.into_iter().next().unwrap_or(done), ..Outcome::default() }
}
