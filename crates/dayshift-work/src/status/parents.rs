//! How far each unfinished parent is.

use dayshift_api::Result;
use dayshift_api::work::ParentProgress;
use dayshift_store::params;

use super::{Range, title};
use crate::todo::record::Record;
use crate::transaction::Work;

/// The most urgent parents, and how many there are.
pub(super) fn progress(work: &Work<'_>, limit: usize) -> Result<(Vec<ParentProgress>, u64)> {
    let unfinished = "subtasks > 0 AND finished_at IS NULL AND deleted_at IS NULL";
    let range = Range::new("todos_with_subtasks", unfinished, "place");
    let mut total = range.count(work)?;
    let mut rows = Vec::new();
    for parent in range.first(work, limit)? {
        match row(work, &parent)? {
            row if row.total == 0 => total -= 1,
            row => rows.push(row),
        }
    }
    Ok((rows, total))
}

/// A parent keeps count of its subtasks, and of those that it waits for. Only the exceptions are
/// read: those that were dropped, and those that are open but wait for the parent instead.
fn row(work: &Work<'_>, parent: &Record) -> Result<ParentProgress> {
    let sql = "SELECT COUNT(CASE WHEN lane IN ('cancelled', 'deleted') THEN 1 END),
                      COUNT(CASE WHEN lane NOT IN ('cancelled', 'deleted', 'done') THEN 1 END)
               FROM todos /*sqlite INDEXED BY todos_not_awaited*/
               WHERE parent = ?2 AND workspace = ?1
                 AND (lane IN ('cancelled', 'deleted') OR follows_parent = 1)";
    let (dropped, following): (i64, i64) = work.tx.one(sql, &params![work.id(), parent.number])?;
    let total = parent.derived.subtasks - dropped;
    Ok(ParentProgress {
        id: parent.id(),
        title: title(parent),
        status: parent.status,
        waiting: parent.waiting(),
        done: (total - parent.derived.open_subtasks - following).unsigned_abs(),
        total: total.unsigned_abs(),
    })
}
