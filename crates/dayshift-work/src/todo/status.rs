//! Finishing and reopening. Who may do so is for `lease.rs` to say.

use dayshift_api::Result;
use dayshift_api::work::{EventKind, Status};
use dayshift_store::params;

use super::record::Record;
use super::{repeat, store};
use crate::call::Call;
use crate::transaction::Work;

/// Gives `record` a new status other than claimed, emits the event and saves it over `before`.
///
/// Gives the TODOs that became ready.
pub(crate) fn set(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    before: &Record,
    record: &mut Record,
    status: Status,
) -> Result<Vec<i64>> {
    let kind = match status {
        Status::Done => EventKind::TodoCompleted { summary: record.summary.clone() },
        Status::Cancelled => EventKind::TodoCancelled,
        Status::Open | Status::Claimed => EventKind::TodoReopened,
    };
    let event = work.emit(kind, record.id(), &record.title);
    record.status = status;
    record.finished_at = status.is_finished().then_some(event.at);
    record.lease_expires = None;
    if status == Status::Done {
        // The lease stays, so that its holder's retry is known for one.
        event.by(record.holder.as_ref());
        warn_of_loose_ends(work, call, record)?;
        record.successor = repeat::make_next(work, call, record)?.or(record.successor);
    } else {
        event.by(record.holder.take().as_ref().filter(|_| before.status == Status::Claimed));
        record.lease = None;
        record.summary = None;
    }
    touch(work, before, record)
}

/// Saves a change that callers should notice, as a new version.
pub(crate) fn touch(work: &mut Work<'_>, before: &Record, record: &mut Record) -> Result<Vec<i64>> {
    record.version = before.version + 1;
    record.updated_at = work.now;
    store::save(work, before, record)
}

fn warn_of_loose_ends(work: &Work<'_>, call: &mut Call<'_>, record: &Record) -> Result<()> {
    let sql = "SELECT COUNT(*) FROM todos /*sqlite INDEXED BY todos_by_parent*/
               WHERE parent = ?2 AND workspace = ?1 AND finished_at IS NULL AND deleted_at IS NULL";
    let subtasks: i64 = work.tx.one(sql, &params![work.id(), record.number])?;
    for (count, what) in [(record.blockers, "dependencies"), (subtasks, "subtasks")] {
        if count > 0 {
            call.warnings.add(format!("{} is done, with unfinished {what}: {count}", record.id()));
        }
    }
    Ok(())
}
