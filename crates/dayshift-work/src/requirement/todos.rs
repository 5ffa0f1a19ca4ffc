//! Changing which requirements a TODO serves.

use std::collections::BTreeSet;

use dayshift_api::work::{Change, EventKind};
use dayshift_api::{Code, Error, Result};
use dayshift_store::params;

use crate::todo::record::Record;
use crate::transaction::Work;
use crate::{requirement_id, todo};

const MAX_PER_TODO: usize = 100;

/// The keys of the ids of the workspace's requirements, in upper case.
pub(crate) fn known(work: &Work<'_>) -> Result<BTreeSet<String>> {
    let sql = "SELECT id_key FROM requirements WHERE workspace = ?1 AND deleted_at IS NULL";
    work.tx.all(sql, &params![work.id()]).map(BTreeSet::from_iter)
}

/// Puts a requirement in a TODO's field or takes it out, and says whether that changed anything.
pub(super) fn set(
    work: &mut Work<'_>,
    before: &Record,
    requirement: &str,
    linked: bool,
) -> Result<bool> {
    let key = requirement_id::key(requirement);
    let mut after = before.clone();
    after.requirements.retain(|other| requirement_id::key(other) != key);
    if linked == (after.requirements != before.requirements) {
        return Ok(false);
    }
    if linked {
        after.requirements.push(requirement.to_owned());
    }
    if after.requirements.len() > MAX_PER_TODO.max(before.requirements.len()) {
        let message = format!("{} has {MAX_PER_TODO} requirements, which is the limit", after.id());
        return Err(Error::new(Code::LimitExceeded, message).with_field("links"));
    }
    let changes = vec![Change::new("requirements", &before.requirements, &after.requirements)];
    work.emit(EventKind::TodoUpdated { changes, linked_by: None }, after.id(), &after.title);
    todo::status::touch(work, before, &mut after)?;
    Ok(true)
}
