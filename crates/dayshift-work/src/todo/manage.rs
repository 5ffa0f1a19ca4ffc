//! Deleting and restoring.

use dayshift_api::Result;
use dayshift_api::work::{EventKind, Todo, TodoDelete, TodoRestore};

use super::record::Record;
use super::{holds, lease, seen, status, store, view};
use crate::call::{Call, Run};
use crate::transaction::Work;

impl Run for TodoDelete {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            seen::check(work, &before, self.unchanged_since.as_deref())?;
            holds::refuse_agent(work, call, &before, "delete")?;
            work.emit(EventKind::TodoDeleted, before.id(), &before.title);
            let record = delete(work, &before, None)?;
            view::after_change(work, call, record)
        })
    }
}

/// Takes a TODO that nobody holds out of the queue, and ends any lapsed lease on it.
pub(super) fn delete(
    work: &mut Work<'_>,
    before: &Record,
    moved_to: Option<String>,
) -> Result<Record> {
    lease::refuse_if_claimed(work, before, "`dayshift todo revoke` takes it back first")?;
    let deleted_at = Some(work.now);
    let mut record = Record { deleted_at, moved_to, holder: None, lease: None, ..before.clone() };
    status::touch(work, before, &mut record)?;
    Ok(record)
}

impl Run for TodoRestore {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load_any(work, &self.id, "id")?;
            let record = restore(work, call, &before)?;
            view::after_change(work, call, record)
        })
    }
}

pub(super) fn restore(work: &mut Work<'_>, call: &mut Call<'_>, before: &Record) -> Result<Record> {
    if before.moved_to.is_some() {
        return Err(store::gone(before, "id"));
    }
    let mut record = Record { deleted_at: None, ..before.clone() };
    if record == *before {
        call.warnings.add(format!("{} was not deleted: nothing changed", record.id()));
    } else {
        work.emit(EventKind::TodoRestored, record.id(), &record.title);
        status::touch(work, before, &mut record)?;
    }
    Ok(record)
}
