//! Checking what is kept up change by change, against deriving all of it anew.

use std::fmt::Debug;

use dayshift_store::params;

use super::store::Store;
use crate::todo::record::{COLUMNS, Record};
use crate::todo::rederive;

pub(crate) fn assert_is_right(store: &Store, after: &str) {
    let kept = derived(store);
    store.write(|work| rederive::all(work.tx, work.id()));
    assert_eq!(kept, derived(store), "{after}");
}

/// All that is derived: rows, cut links, labels and counts.
fn derived(store: &Store) -> impl PartialEq + Debug + use<> {
    store.write(|work| {
        let id = work.id();
        let sql = format!("SELECT {COLUMNS} FROM todos WHERE workspace = ?1 ORDER BY number");
        let records: Vec<Record> = work.tx.all(&sql, &params![id])?;
        let all = |what: &str, table: &str, condition: &str| {
            let sql =
                format!("SELECT {what} FROM {table} WHERE workspace = ?1 {condition} ORDER BY 1");
            work.tx.all::<String>(&sql, &params![id])
        };
        Ok((
            Vec::from_iter(records.into_iter().map(|it| (it.number, it.derived))),
            all("number || lane || place", "todos", "")?,
            all("number || lane || place", "todo_labels", "")?,
            all("todo || '>' || target", "todo_links", "AND loops = 1")?,
            all("name || value", "counters", "AND value <> 0")?,
        ))
    })
}
