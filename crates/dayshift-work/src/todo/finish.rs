//! Ending a claim: completing its TODO, giving it back, or taking it away.

use dayshift_api::work::{
    AttemptFacts, Cause, CommentKind, Completion, EventKind, Outcome, Status, Todo, TodoComplete,
    TodoRelease, TodoRevoke,
};
use dayshift_api::{Error, Result};

use super::attempts::{self, Ending};
use super::record::Record;
use super::{comments, fields, holds, lease, seen, status, store, view};
use crate::call::{Call, Run};
use crate::transaction::Work;

impl Run for TodoComplete {
    fn run(self, call: &mut Call<'_>) -> Result<Completion> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            if before.status != Status::Done {
                seen::check(work, &before, self.unchanged_since.as_deref())?;
            }
            let mut record = before.clone();
            match &self.lease {
                Some(lease) => lease::check_token(work, &before, lease)?,
                None => lease::take_over(work, &mut record, "complete")?,
            }
            if before.status == Status::Cancelled {
                return Err(view::not_ready(work, &before));
            }
            if before.status == Status::Done || before.in_review {
                let state = if before.in_review { "waits for review" } else { "was already done" };
                call.warnings.add(format!("{} {state}: nothing changed", before.id()));
                return view::completion(work, call, before, Vec::new());
            }
            if self.lease.is_none() {
                holds::refuse_agent(work, call, &before, "complete")?;
            }
            // A person may have merged it by hand.
            if call.connection().is_some() {
                view::refuse_if_unlanded(&before)?;
            }
            let needs_review =
                self.review == Some(true) || (work.workspace.review && !before.unlanded);
            record.unlanded = self.unlanded == Some(true);
            record.summary = fields::text_in(self.summary.as_deref());
            if self.lease.is_some() {
                end_attempt(work, &mut record, needs_review, &self.facts)?;
            }
            let unblocked = complete(work, call, &before, &mut record, needs_review)?;
            view::completion(work, call, record, unblocked)
        })
    }
}

/// Ends the attempt of a holder that completes `record`.
pub(super) fn end_attempt(
    work: &mut Work<'_>,
    record: &mut Record,
    needs_review: bool,
    facts: &AttemptFacts,
) -> Result<()> {
    lease::take_up(work, record)?;
    let outcome = if needs_review { Outcome::Submitted } else { Outcome::Done };
    attempts::end(work, record, &Ending::now(work, outcome, record.summary.as_deref()).with(facts))
}

/// Marks `record` done, or hands it in for review. Gives the TODOs that became ready.
pub(super) fn complete(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    before: &Record,
    record: &mut Record,
    needs_review: bool,
) -> Result<Vec<i64>> {
    // An agent that finishes what it never claimed is credited too.
    record.holder = record.holder.take().or(work.agent.clone());
    if !needs_review {
        return status::set(work, call, before, record, Status::Done);
    }
    // The holder stays, to be credited, and its token, so that its retry is known for one.
    record.status = Status::Open;
    record.finished_at = None;
    record.lease_expires = None;
    record.question = None;
    record.parked = None;
    record.in_review = true;
    let submitted = EventKind::TodoSubmitted { summary: record.summary.clone() };
    work.emit(submitted, record.id(), &record.title).by(record.holder.as_ref());
    status::touch(work, before, record)
}

impl Run for TodoRelease {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = lease::held(work, &self.id, &self.lease)?;
            let note = self.comment.as_deref();
            let holder = before.holder.as_ref();
            let mut record = before.clone();
            lease::take_up(work, &mut record)?;
            comments::add(work, &before, holder, note, Some(CommentKind::Handover))?;
            work.emit(EventKind::TodoReleased, before.id(), &before.title).by(holder);
            record.status = Status::Open;
            // An approval outlasts a runner, but not a change to the work.
            record.unlanded &= matches!(self.cause, Some(Cause::Unlanded | Cause::Interrupted));
            let outcome = self.cause.map_or(Outcome::Released, Outcome::from);
            let ending = Ending::now(work, outcome, note).with(&self.facts);
            attempts::give_up(work, &mut record, &ending)?;
            lease::end(&mut record);
            status::touch(work, &before, &mut record)?;
            view::after_change(work, call, record)
        })
    }
}

impl Run for TodoRevoke {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            seen::check(work, &before, self.unchanged_since.as_deref())?;
            if before.status != Status::Claimed {
                let message = format!("Nobody holds {}: it is {}", before.id(), before.status);
                return Err(Error::invalid("id", message));
            }
            lease::check_may_end(work, call, &before)?;
            comments::add(work, &before, None, self.comment.as_deref(), None)?;
            work.emit(EventKind::TodoRevoked, before.id(), &before.title)
                .by(before.holder.as_ref());
            attempts::end(work, &before, &Ending::now(work, Outcome::Revoked, None))?;
            let mut record = before.clone();
            lease::end(&mut record);
            status::touch(work, &before, &mut record)?;
            view::after_change(work, call, record)
        })
    }
}
