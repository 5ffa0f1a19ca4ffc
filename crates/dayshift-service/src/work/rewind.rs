//! Undoing what a clock that ran ahead has left in the future.
//!
//! Each change is stamped by its events. So a workspace whose last event is yet to come has had
//! its clock set back, and the first call to see that puts right whatever waits for a time.

use dayshift_api::Result;
use dayshift_api::work::event_type;
use jiff::Timestamp;
use serde_json::json;

use super::Work;
use crate::db::params;
use crate::{todo, triage};

/// A clock that is set back by no more than this delays nothing that matters.
pub(crate) const TOLERANCE_MS: i64 = 60_000;

/// Whether the clock was set back to the time `?1`, as a condition on the table `workspaces`.
pub(crate) fn condition() -> String {
    // A store may also hold a lease from the future that later events have hidden.
    let furthest = todo::MAX_LEASE.as_millis() as i64 + TOLERANCE_MS;
    format!(
        "((SELECT at FROM events WHERE workspace = workspaces.id AND number = last_event
             AND at > ?1 + {TOLERANCE_MS}) IS NOT NULL
          OR (SELECT lease_expires FROM todos
              WHERE workspace = workspaces.id AND lease_expires > ?1 + {furthest}
              ORDER BY lease_expires LIMIT 1) IS NOT NULL)"
    )
}

/// If the clock was set back, has all that waits count from now, and records that in an event.
pub(crate) fn catch_up(work: &mut Work<'_>) -> Result<()> {
    let sql = format!(
        "SELECT (SELECT at FROM events WHERE workspace = ?2 AND number = last_event)
         FROM workspaces WHERE id = ?2 AND {}",
        condition()
    );
    let found = work.tx.ask::<Option<Timestamp>>(&sql, &params![work.now, work.id()])?.first()?;
    let Some(last_seen) = found else { return Ok(()) };
    let name = work.workspace.name.clone();
    let clock = json!({"from": last_seen.map(|at| work.instant(at)), "to": work.instant(work.now)});
    let event = work.emit(event_type::WORKSPACE_UPDATED, "workspace".into(), &name);
    event.with("clock", clock).by_the_clock();
    todo::rewind(work)?;
    triage::rewind(work)
}
