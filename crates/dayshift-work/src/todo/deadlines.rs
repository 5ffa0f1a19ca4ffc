//! What time does to TODOs: leases lapse, starts come and due dates pass.
//!
//! Whichever call first sees that one has happened records it under
//! the workspace's lock, so it becomes exactly one event however many processes are looking.

use dayshift_api::work::{EventKind, TodoCounts};
use dayshift_api::{Result, TodoId};
use dayshift_store::params;
use jiff::Timestamp;

use super::lane::Lane;
use super::{lease, skew, store};
use crate::transaction::Work;

/// A condition on the table `workspaces`: at the time `?1`, no lease has lapsed, no start has come and
/// no due date has passed without being recorded.
pub(crate) const UP_TO_DATE: &str =
    "(SELECT lease_expires FROM todos WHERE workspace = workspaces.id AND lease_expires <= ?1
      ORDER BY lease_expires LIMIT 1) IS NULL
     AND (SELECT wakes FROM todos WHERE workspace = workspaces.id AND wakes <= ?1
          ORDER BY wakes LIMIT 1) IS NULL
     AND (SELECT alarm FROM todos WHERE workspace = workspaces.id AND alarm < ?1
          ORDER BY alarm LIMIT 1) IS NULL";

/// Records every lapsed lease and every start, and as many passed due dates as leave the call quick.
pub(crate) fn catch_up(work: &mut Work<'_>) -> Result<()> {
    skew::spare(work)?;
    lease::expire(work)?;
    let sql =
        "SELECT number FROM todos WHERE workspace = ?1 AND wakes <= ?2 ORDER BY wakes, number";
    for number in work.tx.all(sql, &params![work.id(), work.now])? {
        update_start(work, number)?;
    }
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

/// After the clock was set back: puts the leases right, and lets due dates and starts that only
/// seemed to pass do so when it is time.
pub(crate) fn rewind(work: &mut Work<'_>) -> Result<()> {
    skew::rewind(work)?;
    let pending = Lane::condition(Lane::PENDING);
    let sql = format!(
        "UPDATE todos /*sqlite INDEXED BY todos_by_due*/ SET alarm = due
         WHERE {pending} AND workspace = ?1 AND due >= ?2 AND alarm IS NULL"
    );
    work.tx.execute(&sql, &params![work.id(), work.now])?;
    let sql = format!(
        "SELECT number FROM todos WHERE {pending} AND workspace = ?1 AND not_before > ?2 AND wakes IS NULL"
    );
    for number in work.tx.all(&sql, &params![work.id(), work.now])? {
        update_start(work, number)?;
    }
    Ok(())
}

/// Makes a TODO wait for its start, or no longer, as the clock now says.
fn update_start(work: &mut Work<'_>, number: i64) -> Result<()> {
    let before = store::get(work, TodoId::new(number))?;
    let mut record = before.clone();
    record.set_start(work, record.not_before);
    if record.is_ready() && !before.is_ready() {
        work.emit(EventKind::TodoUnblocked { by: None }, record.id(), &record.title);
    }
    store::save(work, &before, &mut record)?;
    Ok(())
}

/// How many TODOs there are of each kind. A lapsed lease counts as such even before it is recorded.
pub(crate) fn counts(work: &Work<'_>) -> Result<TodoCounts> {
    let kept = work.counted(&Vec::from_iter(Lane::ALL.iter().map(|lane| lane.counter(None))))?;
    let count = |lanes: &[Lane]| lanes.iter().map(|lane| kept[*lane as usize]).sum::<u64>();
    let sql =
        "SELECT COUNT(*), COUNT(NULLIF(blockers + open_subtasks + held_by_parent, 0)) FROM todos
               WHERE workspace = ?1 AND lease_expires <= ?2";
    let (lapsed, blocked): (i64, i64) = work.tx.one(sql, &params![work.id(), work.now])?;
    Ok(TodoCounts {
        ready: count(Lane::READY) + lapsed.abs_diff(blocked),
        blocked: count(Lane::WAITING) + blocked.unsigned_abs(),
        needs_you: Some(count(&[Lane::Held])).filter(|held| *held > 0),
        claimed: count(&[Lane::Claimed]).saturating_sub(lapsed.unsigned_abs()),
        done: count(&[Lane::Done]),
        cancelled: count(&[Lane::Cancelled]),
    })
}
