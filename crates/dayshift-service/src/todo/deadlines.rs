//! What time does to TODOs: leases lapse and due dates pass.
//!
//! There is no background job. Whichever call first sees that one has happened records it under
//! the workspace's lock, so it becomes exactly one event however many processes are looking.

use dayshift_api::Result;
use dayshift_api::work::{TodoCounts, event_type};
use jiff::Timestamp;

use super::lease;
use super::record::{self, Lane};
use crate::db::params;
use crate::work::Work;

/// The opposite of [`is_behind`] at the time `?1`, as a condition on the table `workspaces`.
pub(crate) const UP_TO_DATE: &str = "
    (SELECT lease_expires FROM todos WHERE workspace = workspaces.id AND lease_expires <= ?1
     ORDER BY lease_expires LIMIT 1) IS NULL
    AND (SELECT alarm FROM todos WHERE workspace = workspaces.id AND alarm < ?1
         ORDER BY alarm LIMIT 1) IS NULL";

/// Whether a lease has lapsed, or a due date passed, that is not yet recorded.
pub(crate) fn is_behind(work: &Work<'_>) -> Result<bool> {
    if Some(work.now) <= work.workspace.calm_until {
        return Ok(false);
    }
    let sql = "SELECT (SELECT lease_expires FROM todos
                       WHERE workspace = ?1 AND lease_expires <= ?2 ORDER BY lease_expires LIMIT 1),
                      (SELECT alarm FROM todos
                       WHERE workspace = ?1 AND alarm < ?2 ORDER BY alarm LIMIT 1)";
    let (lease, alarm): (Option<i64>, Option<i64>) =
        work.tx.ask(sql, &params![work.id(), work.now])?.first()?.unwrap_or_default();
    Ok(lease.or(alarm).is_some())
}

/// Records every lapsed lease, and as many passed due dates as leave the call quick.
pub(crate) fn catch_up(work: &mut Work<'_>) -> Result<()> {
    lease::expire(work)?;
    let sql = "UPDATE todos SET alarm = NULL WHERE workspace = ?1 AND number IN (
                   SELECT number FROM todos WHERE workspace = ?1 AND alarm < ?2
                   ORDER BY alarm LIMIT 1000)
               RETURNING due, number, title";
    let mut passed: Vec<(Timestamp, i64, String)> =
        work.tx.all(sql, &params![work.id(), work.now])?;
    passed.sort();
    for (due, number, title) in passed {
        let due = work.deadline(due);
        let overdue = work.emit(event_type::TODO_OVERDUE, record::id(number), &title);
        overdue.with("due", due).by_the_clock();
    }
    work.flush()
}

/// How many TODOs there are of each kind. A lapsed lease counts as such even before it is recorded.
pub(crate) fn counts(work: &Work<'_>) -> Result<TodoCounts> {
    let lanes = [Lane::Ready, Lane::Blocked, Lane::Claimed, Lane::Done, Lane::Cancelled];
    let kept = work.counted(&lanes.map(|lane| lane.counter(None)))?;
    let sql = "SELECT COUNT(*), COUNT(NULLIF(blockers, 0)) FROM todos
               WHERE workspace = ?1 AND lease_expires <= ?2";
    let (lapsed, blocked): (i64, i64) = work.tx.one(sql, &params![work.id(), work.now])?;
    Ok(TodoCounts {
        ready: kept[0] + lapsed.abs_diff(blocked),
        blocked: kept[1] + blocked.unsigned_abs(),
        claimed: kept[2].saturating_sub(lapsed.unsigned_abs()),
        done: kept[3],
        cancelled: kept[4],
    })
}
