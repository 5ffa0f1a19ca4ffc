//! Many TODOs at once, in few statements.

use std::collections::HashSet;

use dayshift_api::Result;
use dayshift_api::work::EventKind;
use dayshift_store::{Tx, number_list, params};

use super::lane::Lane;
use super::record::{COLUMNS, Record};
use super::{flow, requirements, row, words};
use crate::transaction::Work;

/// How many whole TODOs are read at once.
pub(crate) const PAGE: usize = 500;

/// So much text costs as much to store and index as a row does.
pub(crate) const ROW_BYTES: usize = 200;

/// Stores new TODOs exactly as they are given, and emits no event.
///
/// If any has a parent or dependencies, call `readiness::after_bulk_insert` once all are stored.
/// Set `alarm` to a due time if the passing of that should become an event.
pub(crate) fn insert(work: &mut Work<'_>, records: &mut [Record]) -> Result<()> {
    let workspace = work.id();
    for record in records.iter_mut() {
        record.update_aside();
        row::count(work, record, 1);
    }
    let rows: Vec<_> = records.iter().map(|record| record.row(workspace)).collect();
    let head = format!("INSERT INTO todos (workspace, lane, place, {COLUMNS})");
    work.tx.insert_many(&head, &rows, "")?;
    row::add_labels(work.tx, workspace, &*records)?;
    index(work.tx, workspace, records)
}

/// Hands over a workspace's TODOs, deleted ones included, in pages and by number.
pub(crate) fn each_page(
    tx: &Tx,
    workspace: i64,
    visit: &mut dyn FnMut(Vec<Record>) -> Result<()>,
) -> Result<()> {
    let sql = format!(
        "SELECT {COLUMNS} FROM todos WHERE workspace = ?1 AND number > ?2 ORDER BY number LIMIT {PAGE}"
    );
    let mut after = 0_i64;
    loop {
        let records: Vec<Record> = tx.all(&sql, &params![workspace, after])?;
        let Some(last) = records.last() else { return Ok(()) };
        after = last.number;
        visit(records)?;
    }
}

/// The TODOs with these numbers, which are at most a [`PAGE`], by number.
pub(crate) fn get(work: &Work<'_>, numbers: &[i64]) -> Result<Vec<Record>> {
    let list = number_list(numbers);
    let sql = format!(
        "SELECT {COLUMNS} FROM todos WHERE workspace = ?1 AND number IN ({list}) ORDER BY number"
    );
    work.tx.all(&sql, &params![work.id()])
}

/// The numbers of all the TODOs that are ready.
pub(crate) fn ready(tx: &Tx, workspace: i64) -> Result<HashSet<i64>> {
    let ready = Lane::condition(Lane::READY);
    let sql = format!("SELECT number FROM todos WHERE workspace = ?1 AND {ready}");
    tx.all(&sql, &params![workspace]).map(HashSet::from_iter)
}

/// Deletes TODOs that were never claimed, and frees their sources for another import.
///
/// Call it inside `rederive::after`.
pub(crate) fn withdraw(work: &mut Work<'_>, numbers: &[i64]) -> Result<()> {
    let workspace = work.id();
    for page in numbers.chunks(PAGE) {
        let records = get(work, page)?;
        flow::count(work.tx, workspace, records.iter().map(|record| (record, -1)))?;
        words::remove(work.tx, workspace, &records)?;
        let sql = format!(
            "UPDATE todos SET deleted_at = ?2, updated_at = ?2, version = version + 1,
             source = NULL, wakes = NULL, alarm = NULL WHERE workspace = ?1 AND number IN ({})",
            number_list(page)
        );
        work.tx.execute(&sql, &params![workspace, work.now])?;
        let records = get(work, page)?;
        words::add(work.tx, workspace, &records)?;
        words::add_comments(work.tx, workspace, &records)?;
        for record in &records {
            work.emit(EventKind::TodoDeleted, record.id(), &record.title);
        }
        work.flush()?;
    }
    Ok(())
}

/// Fills the flow and the indexes of requirements and words for a workspace that has none yet.
pub(crate) fn reindex(tx: &Tx, workspace: i64) -> Result<()> {
    each_page(tx, workspace, &mut |records| {
        index(tx, workspace, &records)?;
        words::add_comments(tx, workspace, &records)
    })
}

/// Adds the comments to a word index that was made without them.
pub(crate) fn index_comments(tx: &Tx, workspace: i64) -> Result<()> {
    each_page(tx, workspace, &mut |records| words::add_comments(tx, workspace, &records))
}

fn index(tx: &Tx, workspace: i64, records: &[Record]) -> Result<()> {
    flow::count(tx, workspace, records.iter().map(|record| (record, 1)))?;
    requirements::index_many(tx, workspace, records)?;
    words::add(tx, workspace, records)
}
