//! Many TODOs at once, in few statements.

use dayshift_api::Result;
use dayshift_store::{Param, Tx, params, search};

use super::record::{COLUMNS, Record};
use super::{flow, requirements, store};
use crate::transaction::Work;

/// Like [`store::insert`], for each of `records`.
pub(crate) fn insert(work: &mut Work<'_>, records: &[Record]) -> Result<()> {
    let workspace = work.id();
    let rows: Vec<_> = records.iter().map(|record| record.row(workspace)).collect();
    let head = format!("INSERT INTO todos (workspace, lane, place, {COLUMNS})");
    work.tx.insert_many(&head, &rows, "")?;
    for record in records {
        store::count(work, record, 1);
    }
    index(work.tx, workspace, records)
}

/// Hands over a workspace's TODOs, deleted ones included, in pages and by number.
pub(crate) fn each_page(
    tx: &Tx,
    workspace: i64,
    visit: &mut dyn FnMut(Vec<Record>) -> Result<()>,
) -> Result<()> {
    let sql = format!(
        "SELECT {COLUMNS} FROM todos WHERE workspace = ?1 AND number > ?2 ORDER BY number LIMIT 1000"
    );
    let mut after = 0_i64;
    loop {
        let records: Vec<Record> = tx.all(&sql, &params![workspace, after])?;
        let Some(last) = records.last() else { return Ok(()) };
        after = last.number;
        visit(records)?;
    }
}

/// Fills the flow and the indexes of labels, requirements and words for a workspace that has none yet.
pub(crate) fn reindex(tx: &Tx, workspace: i64) -> Result<()> {
    each_page(tx, workspace, &mut |records| index(tx, workspace, &records))
}

fn index(tx: &Tx, workspace: i64, records: &[Record]) -> Result<()> {
    let mut labels = Vec::new();
    for record in records {
        let lane = record.lane().name();
        let place = record.sort_key();
        let row = |key: String| {
            params![workspace, record.number, key, lane, place].map(Param::into_owned)
        };
        labels.extend(store::label_keys(record).into_iter().map(row));
    }
    tx.insert_many("INSERT INTO todo_labels (workspace, number, label, lane, place)", &labels, "")?;
    flow::count(tx, workspace, records.iter().map(|record| (record, 1)))?;
    requirements::index_many(tx, workspace, records)?;
    let key = |record: &Record| search::key(workspace, record.lane().shelf(), record.number);
    search::add(tx, records.iter().map(|record| (key(record), store::texts(record))))
}
