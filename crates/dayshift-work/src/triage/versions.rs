//! Deciding only about what the caller saw.

use dayshift_api::{Code, Error, GroupId, Result};
use dayshift_time::text::quoted;

use super::group::Group;
use super::report::Report;
use crate::transaction::Work;

const FIELD: &str = "expected";

/// Refuses unless each `ID@VERSION` is still at that version.
pub(super) fn check(work: &Work<'_>, expected: &[String]) -> Result<()> {
    for entry in expected {
        let Some((id, version)) = entry.split_once('@') else {
            return Err(Error::invalid(FIELD, format!("{} names no version", quoted(entry)))
                .with_hint("Write the id, then @, then its version"));
        };
        let (subject, group) = if id.parse::<GroupId>().is_ok() {
            let group = Group::load(work, id, FIELD)?;
            (group.id().to_string(), group)
        } else {
            let report = Report::load(work, id, FIELD)?;
            let group = Group::get(work, report.group)?;
            (format!("{}, in {},", report.id(), group.id()), group)
        };
        if group.version() != version {
            let status = group.status().to_string().replace('_', " ");
            let todo = group.todo(work)?.map(|todo| format!(", with {}", todo.id()));
            let message = format!(
                "{subject} has changed meanwhile: it is {status}{}, and its severity is {}",
                todo.unwrap_or_default(),
                group.severity
            );
            return Err(Error::new(Code::VersionConflict, message)
                .with_field(FIELD)
                .with_hint("Nothing was changed. Look at it again, and then decide"));
        }
    }
    Ok(())
}
