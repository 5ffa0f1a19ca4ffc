//! Pausing the crew, and clearing its usage limits.

use dayshift_api::crew::{CrewClearLimit, CrewPause, CrewPaused, CrewReport, CrewResume};
use dayshift_api::work::EventKind;
use dayshift_api::{Code, Error, Result};
use dayshift_store::{Json, params};
use dayshift_time::text::quoted;

use super::{runs, status};
use crate::call::{Call, Run};
use crate::transaction::Work;

impl Run for CrewPause {
    fn run(self, call: &mut Call<'_>) -> Result<CrewReport> {
        call.write(self.workspace.as_deref(), |work, call| {
            if let Some(pause) = status::paused(work)? {
                call.warnings
                    .add(format!("{} had already paused the crew: nothing changed", pause.by));
                return status::report(work, call, None);
            }
            let reason = self.text.as_deref().map(str::trim).filter(|text| !text.is_empty());
            let pause = CrewPaused {
                at: work.moment(work.now),
                by: work.actor.clone(),
                reason: reason.map(str::to_owned),
            };
            save(work, Some(&pause))?;
            emit(work, EventKind::CrewPaused { reason: pause.reason });
            status::report(work, call, None)
        })
    }
}

impl Run for CrewResume {
    fn run(self, call: &mut Call<'_>) -> Result<CrewReport> {
        const NOT_PAUSED: &str = "The crew was not paused: nothing changed";
        let report = call.change(self.workspace.as_deref(), |work, call| {
            let Some(pause) = status::paused(work)? else {
                call.warnings.add(NOT_PAUSED);
                return status::report(work, call, None);
            };
            if self.paused_at.is_some_and(|seen| seen.timestamp() != pause.at.timestamp()) {
                let message =
                    format!("{} has paused the crew again since. It stays paused", pause.by);
                return Err(Error::new(Code::VersionConflict, message).with_field("paused_at"));
            }
            save(work, None)?;
            emit(work, EventKind::CrewResumed);
            status::report(work, call, None)
        })?;
        Ok(report.unwrap_or_else(|| CrewReport {
            now: super::now(call),
            warnings: vec![NOT_PAUSED.to_owned()],
            ..CrewReport::default()
        }))
    }
}

impl Run for CrewClearLimit {
    fn run(self, call: &mut Call<'_>) -> Result<CrewReport> {
        let name = self.agent.trim();
        let no_limit = || {
            let message = match self.key {
                Some(_) => format!("That usage limit of {} no longer holds", quoted(name)),
                None => format!("No run has reported a usage limit of {}", quoted(name)),
            };
            Error::new(Code::NotFound, message).with_field("agent")
        };
        let report = call.change(self.workspace.as_deref(), |work, call| {
            let limits = runs::limits(&runs::all(work)?).into_iter().map(|it| it.limit);
            let meant = Vec::from_iter(limits.filter(|limit| {
                limit.agent.eq_ignore_ascii_case(name)
                    && self.key.as_ref().is_none_or(|key| *key == limit.key)
            }));
            let agent = meant.first().ok_or_else(no_limit)?.agent.clone();
            for limit in &meant {
                runs::clear(work, limit)?;
            }
            emit(work, EventKind::CrewLimitCleared { of: Some(agent) });
            status::report(work, call, None)
        })?;
        report.ok_or_else(no_limit)
    }
}

fn save(work: &Work<'_>, pause: Option<&CrewPaused>) -> Result<()> {
    let sql = "UPDATE workspaces SET crew_pause = ?2 WHERE id = ?1";
    let pause = pause.map(Json);
    work.tx.defer(sql, &params![work.id(), pause])
}

fn emit(work: &mut Work<'_>, event: EventKind) {
    let name = work.workspace.name.clone();
    work.emit(event, "workspace", &name);
}
