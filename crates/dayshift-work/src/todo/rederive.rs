//! Deriving readiness anew, with the lanes, labels and counts that follow from it. It is for changes
//! that write rows and links directly, and not through `store::save`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use dayshift_api::Result;
use dayshift_store::{Param, Tx, number_list, params};

use super::bulk::{self, PAGE};
use super::readiness::{self, Edits};
use super::record::Record;
use super::{query, row, store, tally};
use crate::call::Call;
use crate::transaction::{Work, counters};

/// Derives every TODO of a workspace. It trusts no count.
pub(crate) fn all(tx: &Tx, workspace: i64) -> Result<()> {
    let counts = save(tx, workspace, readiness::derive_all(tx, workspace)?)?;
    let sql = "UPDATE counters SET value = 0 WHERE workspace = ?1 AND name LIKE 'todos %'";
    tx.execute(sql, &params![workspace])?;
    counters::add(tx, workspace, &counts)
}

/// Runs `change`, which may write `todos` and the links among them, and derives all that is tied to
/// those. Tells of each TODO that became ready.
pub(crate) fn after(
    work: &mut Work<'_>,
    call: &Call<'_>,
    todos: &BTreeSet<i64>,
    change: impl FnOnce(&mut Work<'_>) -> Result<()>,
) -> Result<()> {
    let workspace = work.id();
    let Some(tied) = readiness::tied_to(work, todos, PAGE)? else {
        call.expect_rows(work, work.last_number(store::NUMBER)? as usize)?;
        let was_ready = bulk::ready(work.tx, workspace)?;
        change(work)?;
        all(work.tx, workspace)?;
        let freed = &bulk::ready(work.tx, workspace)? - &was_ready;
        return readiness::announce(work, &Vec::from_iter(BTreeSet::from_iter(freed)), None);
    };
    let before = query::without_texts(work, &tied)?;
    change(work)?;
    for todo in &before {
        row::count(work, todo, -1);
    }
    let derived = readiness::derive_some(work.tx, workspace, &tied)?;
    for (name, count) in save(work.tx, workspace, derived)? {
        work.count(name, count);
    }
    let freed = &ready_among(&query::without_texts(work, &tied)?) - &ready_among(&before);
    readiness::announce(work, &Vec::from_iter(freed), None)
}

fn ready_among(todos: &[Record]) -> BTreeSet<i64> {
    todos.iter().filter(|todo| todo.is_ready()).map(|todo| todo.number).collect()
}

/// Stores what was derived, and gives how many of those TODOs are in each count.
fn save(tx: &Tx, workspace: i64, mut todos: Edits) -> Result<BTreeMap<String, i64>> {
    let mut counts: BTreeMap<String, i64> = BTreeMap::new();
    while let page = Vec::from_iter(todos.by_ref().take(PAGE))
        && !page.is_empty()
    {
        let numbers = number_list(&Vec::from_iter(page.iter().map(|(_, todo)| todo.number)));
        let own = format!("WHERE workspace = ?1 AND number IN ({numbers})");
        let sql = format!("SELECT number, lane, place FROM todos {own}");
        let stored: Vec<(i64, (String, String))> = tx.all(&sql, &params![workspace])?;
        let stored = HashMap::<_, _>::from_iter(stored);
        for (derived, todo) in &page {
            let before = Record { derived: derived.clone(), ..todo.clone() };
            let mut old_row = before.row(workspace);
            let (lane, place) = &stored[&todo.number];
            old_row.splice(1..3, params![lane, place].map(Param::into_owned));
            row::update_columns(tx, workspace, todo.number, old_row, todo.row(workspace))?;
            for name in tally::names(todo) {
                *counts.entry(name).or_default() += 1;
            }
        }
        tx.execute(&format!("DELETE FROM todo_labels {own}"), &params![workspace])?;
        row::add_labels(tx, workspace, page.iter().map(|(_, todo)| todo))?;
    }
    Ok(counts)
}
