//! Noticing a clock that was set back.
//!
//! Each change is stamped by its events. So a workspace whose last event is yet to come has had
//! its clock set back, and the first call to see that puts right whatever waits for a time.
//!
//! The earlier time may be the wrong one. So each setback is kept as an event, by which what it
//! moved is moved back if the clock returns.

use dayshift_api::Result;
use dayshift_api::work::{Change, EventKind};
use dayshift_store::{Json, params};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::Work;

/// The longest lease that `todo_claim` grants.
pub(crate) const MAX_LEASE: SignedDuration = SignedDuration::from_hours(7 * 24);

/// A clock that is set back by no more than this delays nothing that matters.
pub(crate) const TOLERANCE_MS: i64 = 60_000;

/// Whether it is `moment` or later, as nearly as clocks agree.
pub(crate) fn has_come(moment: Timestamp, now: Timestamp) -> bool {
    moment.as_millisecond() <= now.as_millisecond() + TOLERANCE_MS
}

/// One time that the clock went back.
pub(crate) struct Setback {
    /// The number of the event that records it.
    pub(crate) event: i64,
    pub(crate) from: Timestamp,
    pub(crate) to: Timestamp,
}

impl Setback {
    /// Whether the clock is back where it was before.
    pub(crate) fn is_over(&self, now: Timestamp) -> bool {
        has_come(self.from, now)
    }
}

/// The workspace's latest setbacks.
pub(crate) fn setbacks(work: &Work<'_>) -> Result<Vec<Setback>> {
    let sql = r#"SELECT number, at, details FROM events /*sqlite INDEXED BY events_by_subject*/
                 WHERE subject = 'workspace' AND workspace = ?1 AND details LIKE '{"clock":%'
                 ORDER BY number DESC LIMIT 100"#;
    let events: Vec<(i64, Timestamp, Json<Value>)> =
        work.tx.pipeline(sql, &params![work.id()])?.all()?;
    let read = |(event, to, Json(details)): (i64, Timestamp, Json<Value>)| {
        let from = details["clock"]["from"].as_str()?.parse().ok()?;
        Some(Setback { event, from, to })
    };
    Ok(events.into_iter().filter_map(read).collect())
}

/// Whether the clock was set back to the time `?1`, as a condition on the table `workspaces`.
pub(crate) fn condition() -> String {
    // A store may also hold a lease from the future that later events have hidden.
    let furthest = MAX_LEASE.as_millis() as i64 + TOLERANCE_MS;
    format!(
        "((SELECT at FROM events WHERE workspace = workspaces.id AND number = last_event
             AND at > ?1 + {TOLERANCE_MS}) IS NOT NULL
          OR (SELECT lease_expires FROM todos
              WHERE workspace = workspaces.id AND lease_expires > ?1 + {furthest}
              ORDER BY lease_expires LIMIT 1) IS NOT NULL)"
    )
}

/// Says whether the clock was set back, and if so records that in an event.
pub(crate) fn record_setback(work: &mut Work<'_>) -> Result<bool> {
    let sql = format!(
        "SELECT (SELECT at FROM events WHERE workspace = ?2 AND number = last_event)
         FROM workspaces WHERE id = ?2 AND {}",
        condition()
    );
    let found =
        work.tx.pipeline::<Option<Timestamp>>(&sql, &params![work.now, work.id()])?.first()?;
    let Some(last_seen) = found else { return Ok(false) };
    let name = work.workspace.name.clone();
    let last_seen = last_seen.map(|at| work.moment(at));
    let changes = vec![Change::new("clock", last_seen, work.moment(work.now))];
    let kind = EventKind::WorkspaceUpdated { changes, linked: None };
    work.emit(kind, "workspace", &name).by_the_clock();
    Ok(true)
}
