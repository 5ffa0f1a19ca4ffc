//! Loading and saving TODOs, with all that is derived from them.

use std::collections::BTreeSet;

use dayshift_api::{Code, Error, Result, TodoId};
use dayshift_store::{format_once, params};

use super::record::{COLUMNS, Record};
use super::{bulk, flow, links, readiness, requirements, row, words};
use crate::transaction::Work;

/// The kind of number that `Work::take_numbers` gives TODOs.
pub(crate) const NUMBER: &str = "todo";

/// The TODO with this number, deleted or not.
pub(crate) fn find(work: &Work<'_>, number: i64) -> Result<Option<Record>> {
    let sql = format_once!("SELECT {COLUMNS} FROM todos WHERE workspace = ?1 AND number = ?2");
    work.tx.pipeline(sql, &params![work.id(), number])?.first()
}

/// The TODO `id`, deleted or not.
pub(crate) fn get(work: &Work<'_>, id: TodoId) -> Result<Record> {
    find(work, id.number())?.ok_or_else(|| TodoId::not_found(&id.to_string(), "id"))
}

/// The TODO that the argument `field` names, deleted or not.
pub(crate) fn load_any(work: &Work<'_>, id: &str, field: &str) -> Result<Record> {
    find(work, TodoId::from_argument(id, field)?.number())?
        .ok_or_else(|| TodoId::not_found(id, field))
}

/// The TODO that the argument `field` names, which must not be deleted.
pub(crate) fn load(work: &Work<'_>, id: &str, field: &str) -> Result<Record> {
    let record = load_any(work, id, field)?;
    if record.deleted_at.is_some() { Err(gone(&record, field)) } else { Ok(record) }
}

pub(super) fn gone(record: &Record, field: &str) -> Error {
    let id = record.id();
    let error = match &record.moved_to {
        Some(place) => Error::new(Code::NotFound, format!("{id} was moved, and is now {place}")),
        None => Error::new(Code::NotFound, format!("{id} was deleted"))
            .with_hint(format!("`dayshift todo restore {id}` brings it back")),
    };
    error.with_field(field)
}

/// Stores a new TODO that depends on `dependencies`, and emits no event.
pub(crate) fn insert(
    work: &mut Work<'_>,
    record: &mut Record,
    dependencies: &BTreeSet<i64>,
) -> Result<()> {
    bulk::insert(work, std::slice::from_mut(record))?;
    let number = record.number;
    links::add(work, links::DEPENDS_ON, dependencies.iter().map(|target| (number, *target)))?;
    readiness::after_insert(work, record, !dependencies.is_empty())
}

/// Stores what differs between `before` and `after`. Emit the change's own event first.
///
/// Gives the other TODOs that became ready.
pub(crate) fn save(work: &mut Work<'_>, before: &Record, after: &mut Record) -> Result<Vec<i64>> {
    let fresh;
    let mut before = before;
    // An earlier change in this transaction may have reached it since it was read.
    if work.has_rederived {
        fresh = Record { derived: get(work, before.id())?.derived, ..before.clone() };
        before = &fresh;
    }
    after.derived.clone_from(&before.derived);
    if before.paths != after.paths {
        after.derived.aside = None;
    }
    if (before.due, before.is_pending()) != (after.due, after.is_pending()) {
        after.alarm = after.due.filter(|_| after.is_pending()).map(|due| due.at);
    }
    after.wakes = match (before.is_pending(), after.is_pending()) {
        (_, false) => None,
        (false, true) => after.not_before.filter(|start| *start > work.now),
        (true, true) => after.wakes,
    };
    after.update_aside();
    row::update(work, before, after)?;
    flow::count(work.tx, work.id(), [(before, -1), (&*after, 1)])?;
    requirements::index(work, after.number, &before.requirements, &after.requirements)?;
    words::after_change(work, before, after)?;
    readiness::after_change(work, before, after)
}
