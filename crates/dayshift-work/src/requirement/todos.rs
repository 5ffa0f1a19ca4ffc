//! Links between TODOs and requirements. A TODO's `requirements` field is the truth, and the table
//! `todo_requirements` is the way back from a requirement.

use std::collections::BTreeSet;

use dayshift_api::work::event_type;
use dayshift_api::{Code, Error, Result};
use dayshift_store::{Tx, params};
use serde_json::json;

use super::{id, store};
use crate::todo;
use crate::todo::record::Record;
use crate::transaction::Work;

const MAX_PER_TODO: usize = 100;

/// The `given` ids as their requirements spell them. One that is unknown is refused, unless it is
/// among those that the TODO `had` already.
pub(crate) fn resolve(work: &Work<'_>, given: &[String], had: &[String]) -> Result<Vec<String>> {
    let spell = |id: &String| match had.iter().find(|old| id::key(old) == id::key(id)) {
        Some(old) => Ok(old.clone()),
        None => store::load(work, id, "requirements").map(|record| record.id),
    };
    given.iter().map(spell).collect()
}

/// The keys of the ids of the workspace's requirements, in upper case.
pub(crate) fn known(work: &Work<'_>) -> Result<BTreeSet<String>> {
    let sql = "SELECT id_key FROM requirements WHERE workspace = ?1 AND deleted_at IS NULL";
    work.tx.all(sql, &params![work.id()]).map(BTreeSet::from_iter)
}

/// Keeps the way back right when a TODO's requirements change.
pub(crate) fn index(work: &Work<'_>, todo: i64, before: &[String], after: &[String]) -> Result<()> {
    if before == after {
        return Ok(());
    }
    let keys = |ids: &[String]| BTreeSet::from_iter(ids.iter().map(|id| id::key(id)));
    let workspace = work.id();
    let before = keys(before);
    let after = keys(after);
    for key in before.difference(&after) {
        let sql = "DELETE FROM todo_requirements
                   WHERE workspace = ?1 AND requirement = ?2 AND todo = ?3";
        work.tx.execute(sql, &params![workspace, key, todo])?;
    }
    let rows: Vec<_> =
        after.difference(&before).map(|key| params![workspace, *key, todo]).collect();
    work.tx.insert_many("INSERT INTO todo_requirements", &rows, "")
}

/// Like [`index`], for many TODOs that have no way back yet.
pub(crate) fn index_many(tx: &Tx, workspace: i64, todos: &[Record]) -> Result<()> {
    let links =
        todos.iter().flat_map(|todo| todo.requirements.iter().map(|id| (id::key(id), todo.number)));
    let links = BTreeSet::from_iter(links);
    let rows: Vec<_> = links.iter().map(|(key, todo)| params![workspace, *key, *todo]).collect();
    tx.insert_many("INSERT INTO todo_requirements", &rows, "")
}

/// Puts a requirement in a TODO's field or takes it out, and says whether that changed anything.
pub(super) fn set(
    work: &mut Work<'_>,
    before: &Record,
    requirement: &str,
    linked: bool,
) -> Result<bool> {
    let key = id::key(requirement);
    let mut after = before.clone();
    after.requirements.retain(|other| id::key(other) != key);
    if linked == (after.requirements != before.requirements) {
        return Ok(false);
    }
    after.requirements.extend(linked.then(|| requirement.to_owned()));
    if after.requirements.len() > MAX_PER_TODO.max(before.requirements.len()) {
        let message = format!("{} has {MAX_PER_TODO} requirements, which is the limit", after.id());
        return Err(Error::new(Code::LimitExceeded, message).with_field("links"));
    }
    let change = json!({"from": before.requirements, "to": after.requirements});
    work.emit(event_type::TODO_UPDATED, after.id(), &after.title).with("requirements", change);
    todo::status::touch(work, before, &mut after).map(|_| true)
}
