//! The forms that steer the crew.

use dayshift_api::Result;
use dayshift_views::{Command, CrewCommand};

use super::{Form, Perform, Success, doing, incomplete};
use crate::address::Fields;
use crate::verb::verbs;

verbs!(CrewVerb {
    Pause = "pause-crew",
    Resume = "resume-crew",
    Stop = "stop-attempt",
    ClearLimit = "clear-limit",
});

impl Perform for CrewVerb {
    fn perform(self, form: &Form<'_>) -> Result<Success> {
        let item = form.text("item");
        let reason = form.text("reason");
        form.run(match self {
            Self::Pause => CrewCommand::Pause(reason),
            Self::Resume => CrewCommand::Resume(item.parse().map_err(|_| incomplete())?),
            Self::Stop => {
                let attempt = form.text("attempt").parse().map_err(|_| incomplete())?;
                CrewCommand::Stop { id: item, attempt, reason }
            }
            Self::ClearLimit => {
                let key = form.fields.get("limit").ok_or_else(incomplete)?.to_owned();
                CrewCommand::ClearLimit { agent: item, key }
            }
        })
    }

    fn undo_form(command: &Command) -> Option<Fields> {
        let Command::Crew(command) = command else { return None };
        Some(fields(command))
    }
}

/// The hidden fields of the form that sends `command`. The person types any reason.
pub(crate) fn fields(command: &CrewCommand) -> Fields {
    match command {
        CrewCommand::Pause(_) => doing(CrewVerb::Pause),
        CrewCommand::Resume(at) => doing(CrewVerb::Resume).and("item", at),
        CrewCommand::Stop { id, attempt, .. } => {
            doing(CrewVerb::Stop).and("item", id).and("attempt", attempt)
        }
        CrewCommand::ClearLimit { agent, key } => {
            doing(CrewVerb::ClearLimit).and("item", agent).and("limit", key)
        }
    }
}
