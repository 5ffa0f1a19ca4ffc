//! Writing a TODO's row, with the labels and counts that follow its lane and place.

use std::collections::BTreeSet;
use std::fmt::Write;

use dayshift_api::Result;
use dayshift_store::{Param, Tx, params};

use super::record::{COLUMNS, Record};
use crate::transaction::Work;

/// Stores what differs between `before` and `after`, and derives nothing from it for other TODOs.
pub(super) fn update(work: &mut Work<'_>, before: &Record, after: &Record) -> Result<()> {
    let id = work.id();
    update_columns(work.tx, id, after.number, before.row(id), after.row(id))?;
    if before.lane() != after.lane() || before.labels != after.labels {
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

fn label_keys(record: &Record) -> BTreeSet<String> {
    record.labels.iter().map(|label| label.to_lowercase()).collect()
}

/// The names of the kept counts that it is in.
pub(super) fn counters(record: &Record) -> impl Iterator<Item = String> {
    let lane = record.lane();
    let by_label = label_keys(record).into_iter().map(move |label| lane.counter(Some(&label)));
    by_label.chain([lane.counter(None)])
}

pub(super) fn count(work: &mut Work<'_>, record: &Record, change: i64) {
    for name in counters(record) {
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
        rows.extend(label_keys(record).into_iter().map(row));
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
