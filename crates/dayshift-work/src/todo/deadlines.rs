//! What time does to TODOs: leases lapse, starts come and due dates pass.
//!
//! Whichever call first sees that one has happened records it under
//! the workspace's lock, so it becomes exactly one event however many processes are looking.

use dayshift_api::work::{EventKind, TodoCounts};
use dayshift_api::{Result, TodoId};
use dayshift_store::params;
use jiff::Timestamp;

use super::lane::Lane;
use super::tally;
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
    // In the order of their times, since a lapse is no failure while its TODO waits for a start.
    let sql = "SELECT wakes, 0, number FROM todos WHERE workspace = ?1 AND wakes <= ?2
               UNION ALL SELECT lease_expires, CAST(1 AS BIGINT), number
               FROM todos /*sqlite INDEXED BY todos_by_expiry*/
               WHERE workspace = ?1 AND lease_expires <= ?2 ORDER BY 1, 2, 3";
    for (at, is_lapse, number) in work.tx.all(sql, &params![work.id(), work.now])? {
        if is_lapse {
            lease::lapse(work, number, at)?;
        } else {
            update_start(work, number)?;
        }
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
        "SELECT number FROM todos
         WHERE {pending} AND workspace = ?1 AND not_before > ?2 AND wakes IS NULL"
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

/// How many TODOs there are of each kind. A lapse or a start counts even before it is recorded,
/// though what follows from it for subtasks does not.
pub(crate) fn counts(work: &Work<'_>) -> Result<TodoCounts> {
    const IS_FREE: &str = "blockers + open_subtasks + held_by_parent = 0";
    let kept = tally::in_lanes(work, Lane::ALL, None, None)?;
    let count = |lanes: &[Lane]| lanes.iter().map(|lane| kept[*lane as usize]).sum::<u64>();
    let sql = format!(
        "SELECT COUNT(*), COUNT(CASE WHEN {IS_FREE} AND COALESCE(wakes, 0) <= ?2 THEN 1 END),
             (SELECT COUNT(*) FROM todos /*sqlite INDEXED BY todos_by_start*/
              WHERE workspace = ?1 AND wakes <= ?2 AND lane = 'blocked' AND {IS_FREE})
         FROM todos WHERE workspace = ?1 AND lease_expires <= ?2"
    );
    let found: (i64, i64, i64) = work.tx.one(&sql, &params![work.id(), work.now])?;
    let [lapsed, freed, started] = <[i64; 3]>::from(found).map(i64::unsigned_abs);
    Ok(TodoCounts {
        ready: count(Lane::READY) + freed + started,
        blocked: (count(Lane::WAITING) + lapsed).saturating_sub(freed + started),
        needs_you: Some(count(&[Lane::Held])).filter(|held| *held > 0),
        claimed: count(&[Lane::Claimed]).saturating_sub(lapsed),
        done: count(&[Lane::Done]),
        cancelled: count(&[Lane::Cancelled]),
    })
}
