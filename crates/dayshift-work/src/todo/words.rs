//! Keeping each TODO's entry in the word index: its own texts, and its latest comments.

use std::collections::BTreeSet;

use dayshift_api::{Result, TodoId};
use dayshift_store::{Pipelined, Tx, params, search};

use super::record::Record;
use super::store;
use crate::transaction::Work;

/// An entry is written whole each time, so these two bound what a comment costs.
const MAX_COMMENTS: usize = 200;
const MAX_COMMENT_BYTES: usize = 200_000;

/// How many TODOs' comments are asked for in one round trip.
const AT_ONCE: usize = 50;

/// Adds TODOs that have no entry yet. If any has comments, call [`add_comments`] once they are stored.
pub(super) fn add(tx: &Tx, workspace: i64, records: &[Record]) -> Result<()> {
    search::add(tx, records.iter().map(|record| (key(workspace, record), texts(record))))
}

/// Takes TODOs out of the index, as they are stored.
pub(super) fn remove<'r>(
    tx: &Tx,
    workspace: i64,
    records: impl IntoIterator<Item = &'r Record>,
) -> Result<()> {
    search::remove(tx, &Vec::from_iter(records.into_iter().map(|record| key(workspace, record))))
}

/// Adds their comments to the entries of `records`, whose numbers are close together.
pub(crate) fn add_comments(tx: &Tx, workspace: i64, records: &[Record]) -> Result<()> {
    let first = records.iter().map(|record| record.number).min();
    let last = records.iter().map(|record| record.number).max();
    let sql =
        "SELECT DISTINCT todo FROM todo_comments WHERE workspace = ?1 AND todo BETWEEN ?2 AND ?3";
    let numbers = BTreeSet::<i64>::from_iter(tx.all(sql, &params![workspace, first, last])?);
    let commented = Vec::from_iter(records.iter().filter(|it| numbers.contains(&it.number)));
    let mut comments = Vec::new();
    for some in commented.chunks(AT_ONCE) {
        let asked = some.iter().map(|record| latest_comments(tx, workspace, record.number));
        for answer in asked.collect::<Result<Vec<_>>>()? {
            comments.push(within_bound(answer.all()?));
        }
    }
    remove(tx, workspace, commented.iter().copied())?;
    let entries = commented.iter().zip(&comments);
    search::add(tx, entries.map(|(record, comments)| entry(workspace, record, comments)))
}

/// Writes the entry anew if the change from `before` to `after` touches it.
pub(super) fn after_change(work: &Work<'_>, before: &Record, after: &Record) -> Result<()> {
    let old_key = key(work.id(), before);
    if old_key == key(work.id(), after) && texts(before).eq(texts(after)) {
        return Ok(());
    }
    let comments = latest_comments(work.tx, work.id(), after.number)?;
    replace(work, old_key, after, comments)
}

/// Writes the entry anew for a comment that was just stored.
pub(super) fn after_comment(work: &Work<'_>, id: TodoId) -> Result<()> {
    let comments = latest_comments(work.tx, work.id(), id.number())?;
    // The caller's copy may hold changes that are yet to be saved.
    let stored = store::get(work, id)?;
    replace(work, key(work.id(), &stored), &stored, comments)
}

fn replace(
    work: &Work<'_>,
    old_key: i64,
    record: &Record,
    comments: Pipelined<'_, String>,
) -> Result<()> {
    let comments = within_bound(comments.all()?);
    search::remove(work.tx, &[old_key])?;
    search::add(work.tx, [entry(work.id(), record, &comments)])
}

fn latest_comments(tx: &Tx, workspace: i64, todo: i64) -> Result<Pipelined<'_, String>> {
    let sql = format!(
        "SELECT text FROM todo_comments WHERE workspace = ?1 AND todo = ?2
         ORDER BY number DESC LIMIT {MAX_COMMENTS}"
    );
    tx.pipeline(&sql, &params![workspace, todo])
}

fn within_bound(latest_first: Vec<String>) -> Vec<String> {
    let mut bytes = 0;
    let fits = |text: &String| {
        bytes += text.len();
        bytes <= MAX_COMMENT_BYTES
    };
    latest_first.into_iter().take_while(fits).collect()
}

fn entry<'a>(
    workspace: i64,
    record: &'a Record,
    comments: &'a [String],
) -> (i64, impl Iterator<Item = &'a str>) {
    (key(workspace, record), texts(record).chain(comments.iter().map(String::as_str)))
}

fn key(workspace: i64, record: &Record) -> i64 {
    search::key(workspace, record.lane().shelf(), record.number)
}

fn texts(record: &Record) -> impl Iterator<Item = &str> {
    let steps = record.checklist.iter().map(|step| &step.text);
    let lists = record.labels.iter().chain(steps).chain(&record.summary).chain(&record.source);
    [&record.title, &record.body].into_iter().chain(lists).map(String::as_str)
}
