//! The requirements that a TODO serves. Its `requirements` field is the truth, and the table
//! `todo_requirements` is the way back from a requirement.

use std::collections::BTreeSet;

use dayshift_api::Result;
use dayshift_store::{Tx, params};

use super::record::Record;
use crate::requirement_id;
use crate::transaction::Work;

const FIELD: &str = "requirements";

/// The `given` ids as their requirements spell them. One that is unknown is refused, unless it is
/// among those that the TODO `had` already.
pub(super) fn resolve(work: &Work<'_>, given: &[String], had: &[String]) -> Result<Vec<String>> {
    let mut ids = Vec::with_capacity(given.len());
    for id in given {
        let key = requirement_id::key(id);
        match had.iter().find(|old| requirement_id::key(old) == key) {
            Some(old) => ids.push(old.clone()),
            None => ids.push(stored_spelling(work, id)?),
        }
    }
    Ok(ids)
}

fn stored_spelling(work: &Work<'_>, id: &str) -> Result<String> {
    let sql = "SELECT id, deleted_at IS NOT NULL FROM requirements
               WHERE workspace = ?1 AND id_key = ?2";
    match work.tx.first::<(String, bool)>(sql, &params![work.id(), requirement_id::key(id)])? {
        Some((stored, false)) => Ok(stored),
        Some((stored, true)) => Err(requirement_id::deleted(&stored, FIELD)),
        None => Err(requirement_id::not_found(work, id, FIELD)?),
    }
}

/// Keeps the way back right when a TODO's requirements change.
pub(super) fn index(work: &Work<'_>, todo: i64, before: &[String], after: &[String]) -> Result<()> {
    if before == after {
        return Ok(());
    }
    let keys = |ids: &[String]| BTreeSet::from_iter(ids.iter().map(|id| requirement_id::key(id)));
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
pub(super) fn index_many(tx: &Tx, workspace: i64, todos: &[Record]) -> Result<()> {
    let links = todos
        .iter()
        .flat_map(|todo| todo.requirements.iter().map(|id| (requirement_id::key(id), todo.number)));
    let links = BTreeSet::from_iter(links);
    let rows: Vec<_> = links.iter().map(|(key, todo)| params![workspace, *key, *todo]).collect();
    tx.insert_many("INSERT INTO todo_requirements", &rows, "")
}
