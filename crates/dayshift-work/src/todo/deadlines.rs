//! What time does to TODOs: leases lapse and due dates pass.
//!
//! Whichever call first sees that one has happened records it under
//! the workspace's lock, so it becomes exactly one event however many processes are looking.

use dayshift_api::work::{EventKind, TodoCounts};
use dayshift_api::{Result, TodoId};
use dayshift_store::params;
use jiff::Timestamp;

use super::record::Lane;
use super::{lease, skew};
use crate::transaction::Work;

/// A condition on the table `workspaces`: at the time `?1`, no lease has lapsed and no due date has
/// passed without being recorded.
pub(crate) const UP_TO_DATE: &str =
    "(SELECT lease_expires FROM todos WHERE workspace = workspaces.id AND lease_expires <= ?1
      ORDER BY lease_expires LIMIT 1) IS NULL
     AND (SELECT alarm FROM todos WHERE workspace = workspaces.id AND alarm < ?1
          ORDER BY alarm LIMIT 1) IS NULL";

/// Records every lapsed lease, and as many passed due dates as leave the call quick.
pub(crate) fn catch_up(work: &mut Work<'_>) -> Result<()> {
    skew::spare(work)?;
    lease::expire(work)?;
    let sql = "UPDATE todos SET alarm = NULL WHERE workspace = ?1 AND number IN (
                   SELECT number FROM todos WHERE workspace = ?1 AND alarm < ?2
                   ORDER BY alarm LIMIT 1000)
               RETURNING due, number, title";
    let mut passed: Vec<(Timestamp, i64, String)> =
        work.tx.all(sql, &params![work.id(), work.now])?;
    passed.sort();
    for (due, number, title) in passed {
        let overdue = EventKind::TodoOverdue { due: Some(work.due(due)) };
        work.emit(overdue, TodoId::new(number), &title).by_the_clock();
    }
    work.flush()
}

/// After the clock was set back: puts the leases right, and lets due dates that only seemed to
/// pass become events when they do.
pub(crate) fn rewind(work: &mut Work<'_>) -> Result<()> {
    skew::rewind(work)?;
    let sql = "UPDATE todos /*sqlite INDEXED BY todos_by_due*/ SET alarm = due
               WHERE lane IN ('ready', 'blocked', 'claimed') AND workspace = ?1 AND due >= ?2
                 AND alarm IS NULL";
    work.tx.execute(sql, &params![work.id(), work.now])?;
    Ok(())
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
