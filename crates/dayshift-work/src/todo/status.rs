//! Finishing and reopening. Who may do so is for `lease.rs` to say.

use dayshift_api::Result;
use dayshift_api::work::{EventKind, Outcome, Status};

use super::attempts::{self, Ending};
use super::record::{Derived, Record};
use super::{repeat, store};
use crate::call::Call;
use crate::transaction::{Work, page};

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
        Status::Cancelled => EventKind::TodoCancelled { held: hold_of(before) },
        Status::Open | Status::Claimed => EventKind::TodoReopened,
    };
    if before.status == Status::Claimed && status == Status::Cancelled {
        attempts::end(work, before, &Ending::now(work, Outcome::Cancelled, None))?;
    } else if before.in_review && status == Status::Cancelled {
        attempts::judge(work, before, Outcome::Cancelled)?;
    }
    let event = work.emit(kind, record.id(), &record.title);
    record.status = status;
    record.finished_at = status.is_finished().then_some(event.at);
    record.lease_expires = None;
    record.question = None;
    record.in_review = false;
    record.unlanded = false;
    record.parked = None;
    record.failures = 0;
    record.failed_at = None;
    if status == Status::Done {
        // The lease stays, so that its holder's retry is known for one.
        event.agent = record.holder.clone().or(event.agent.take());
        warn_of_loose_ends(call, record);
        record.successor = repeat::make_next(work, call, record)?.or(record.successor);
    } else {
        event.by(record.holder.take().as_ref().filter(|_| before.status == Status::Claimed));
        record.lease = None;
        record.summary = None;
    }
    touch(work, before, record)
}

/// Why it waits for a person, if it does.
fn hold_of(record: &Record) -> Option<String> {
    let question = record.question.as_ref().map(|it| format!("Not yet answered: {}", it.text));
    let review = record.in_review.then(|| "Its work has not been reviewed".to_owned());
    record.parked.clone().or(question).or(review).map(|reason| page::shortened(&reason, 160))
}

/// Saves a change that callers should notice, as a new version.
pub(crate) fn touch(work: &mut Work<'_>, before: &Record, record: &mut Record) -> Result<Vec<i64>> {
    record.version = before.version + 1;
    record.updated_at = work.now;
    store::save(work, before, record)
}

fn warn_of_loose_ends(call: &mut Call<'_>, record: &Record) {
    let Derived { blockers, open_subtasks, .. } = record.derived;
    for (count, what) in [(blockers, "dependencies"), (open_subtasks, "subtasks")] {
        if count > 0 {
            call.warnings.add(format!("{} is done, with unfinished {what}: {count}", record.id()));
        }
    }
}
