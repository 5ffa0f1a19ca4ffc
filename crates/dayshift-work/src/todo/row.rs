//! Writing a TODO's row, with the labels and counts that follow its lane and place.

use std::fmt::Write;

use dayshift_api::Result;
use dayshift_store::{Param, Tx, params};

use super::record::{COLUMNS, Record};
use super::tally;
use crate::transaction::Work;

/// Stores what differs between `before` and `after`, and derives nothing from it for other TODOs.
pub(super) fn update(work: &mut Work<'_>, before: &Record, after: &Record) -> Result<()> {
    let id = work.id();
    update_columns(work.tx, id, after.number, before.row(id), after.row(id))?;
    if !tally::is_unchanged(before, after) {
        count(work, before, -1);
        count(work, after, 1);
    }
    update_labels(work, before, after)
}

/// Sets only the columns that changed, so that the indexes of the others are left alone.
pub(super) fn update_columns(
    tx: &Tx,
    workspace: i64,
    number: i64,
    before: Vec<Param<'_>>,
    after: Vec<Param<'_>>,
) -> Result<()> {
    let mut values = Vec::from(params![workspace, number]);
    let mut changes = String::new();
    let names = ["workspace", "lane", "place"].iter().chain(COLUMNS.names());
    for (name, (old, new)) in names.zip(before.into_iter().zip(after)) {
        if old != new {
            values.push(new);
            let _ = write!(changes, ", {name} = ?{}", values.len());
        }
    }
    let Some(changes) = changes.strip_prefix(", ") else { return Ok(()) };
    let sql = format!("UPDATE todos SET {changes} WHERE workspace = ?1 AND number = ?2");
    tx.defer(&sql, &values)
}

pub(super) fn count(work: &mut Work<'_>, record: &Record, change: i64) {
    for name in tally::names(record) {
        work.count(name, change);
    }
}

pub(super) fn add_labels<'r>(
    tx: &Tx,
    workspace: i64,
    records: impl IntoIterator<Item = &'r Record>,
) -> Result<()> {
    let mut rows = Vec::new();
    for record in records.into_iter().filter(|record| !record.labels.is_empty()) {
        let lane = record.lane().name();
        let place = record.sort_key();
        let row = |key: String| {
            params![workspace, record.number, key, lane, place].map(Param::into_owned)
        };
        rows.extend(record.label_keys().into_iter().map(row));
    }
    tx.insert_many("INSERT INTO todo_labels (workspace, number, label, lane, place)", &rows, "")
}

fn update_labels(work: &Work<'_>, before: &Record, after: &Record) -> Result<()> {
    const OWN: &str = "WHERE workspace = ?1 AND number = ?2";
    let id = work.id();
    if before.labels != after.labels {
        work.tx.defer(&format!("DELETE FROM todo_labels {OWN}"), &params![id, after.number])?;
        return add_labels(work.tx, id, [after]);
    }
    if after.labels.is_empty() {
        return Ok(());
    }
    let lane = after.lane().name();
    let place = after.sort_key();
    if before.lane() == after.lane() && before.sort_key() == place {
        return Ok(());
    }
    let sql = format!("UPDATE todo_labels SET lane = ?3, place = ?4 {OWN}");
    work.tx.defer(&sql, &params![id, after.number, lane, place])
}
