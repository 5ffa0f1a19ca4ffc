//! Leases: who holds a TODO, and who may therefore finish it or give it back.
//!
//! A lease is a secret token and an expiry. Every decision here is made under the workspace's
//! lock, after lapsed leases have been recorded. A lapsed lease keeps its token, so a slow holder
//! loses its work only once someone else has claimed it. A lease taken by someone who signed in
//! works for that identity alone.

use dayshift_api::work::{
    Claim, Completion, EventKind, Status, Todo, TodoClaim, TodoComplete, TodoCounts, TodoRelease,
    TodoRevoke,
};
use dayshift_api::{Code, Error, Result, TodoId};
use dayshift_store::params;
use dayshift_time::text::quoted;
use jiff::SignedDuration;
use ring::rand::{SystemRandom, generate};

use super::record::{Lane, Record};
use super::{comments, deadlines, fields, query, status, store, view};
use crate::call::{Call, Run};
use crate::transaction::Work;

const DEFAULT_SECONDS: u32 = 1800;
const MAX_UNBLOCKED: usize = 1000;

/// A TODO's id, and the token that holds it.
type Grant = (TodoId, String);

impl Run for TodoClaim {
    fn run(self, call: &mut Call<'_>) -> Result<Claim> {
        if self.lease.is_some() && self.id.is_none() {
            return Err(Error::invalid("id", "Renewing a lease needs its TODO's id"));
        }
        let workspace = self.workspace.as_deref();
        if let Some(claim) = call.change(workspace, |work, call| claim(work, call, &self))? {
            return Ok(claim);
        }
        // The workspace was never written to.
        if let Some(id) = &self.id {
            return Err(TodoId::not_found(id, "id"));
        }
        Ok(match view::unknown(call, workspace) {
            None => view::no_claim(TodoCounts::default(), &self),
            reason => Claim { reason, ..Claim::default() },
        })
    }
}

fn claim(work: &mut Work<'_>, call: &mut Call<'_>, input: &TodoClaim) -> Result<Claim> {
    let mut granted = None;
    let act = |work: &mut Work<'_>| -> Result<Option<Grant>> {
        granted = grant(work, input)?;
        let Some(record) = &granted else { return Ok(None) };
        Ok(record.lease.clone().map(|lease| (record.id(), lease)))
    };
    let Some((id, lease)) = work.once(input, input.idempotency_key.as_deref(), act)? else {
        return Ok(view::no_claim(deadlines::counts(work)?, input));
    };
    let record = match granted {
        Some(record) => record,
        // A retry must not be told that it holds what it has since lost.
        None => held(work, &id.to_string(), &lease)?,
    };
    if record.status != Status::Claimed {
        return Err(lost(&record));
    }
    let todo = view::after_change(work, call, record)?;
    Ok(Claim { todo: Some(todo), lease: Some(lease), reason: None })
}

fn grant(work: &mut Work<'_>, claim: &TodoClaim) -> Result<Option<Record>> {
    let chosen = match (&claim.id, &claim.lease) {
        (Some(id), Some(lease)) => Some(held(work, id, lease)?),
        (Some(id), None) => Some(claimable(work, id)?),
        (None, _) => query::next_ready(work, claim.label.as_deref())?,
    };
    let Some(before) = chosen else { return Ok(None) };
    let seconds = SignedDuration::from_secs(claim.lease_seconds.unwrap_or(DEFAULT_SECONDS).into());
    let expires = work.now + seconds;
    let mut record = before.clone();
    if claim.lease.is_none() {
        record.holder = fields::text_in(claim.agent.as_deref()).or(Some(work.actor.clone()));
        record.lease = Some(new_token());
        record.lease_owner = work.identity.clone();
    }
    record.status = Status::Claimed;
    record.lease_expires = Some(expires);
    let until = Some(work.moment(expires));
    if before.status == Status::Claimed {
        work.emit(EventKind::TodoRenewed { until }, record.id(), &record.title)
            .by(record.holder.as_ref());
        // A renewal is no new version, or a heartbeat would fail everyone's `expected_version`.
        store::save(work, &before, &mut record)?;
    } else {
        work.emit(EventKind::TodoClaimed { until }, record.id(), &record.title)
            .by(record.holder.as_ref());
        status::touch(work, &before, &mut record)?;
    }
    Ok(Some(record))
}

fn new_token() -> String {
    let random = generate(&SystemRandom::new()).expect("the system gives random numbers");
    format!("L-{:016x}", u64::from_le_bytes(random.expose()))
}

/// The TODO `id`, which must be ready.
fn claimable(work: &Work<'_>, id: &str) -> Result<Record> {
    let record = store::load(work, id, "id")?;
    refuse_if_claimed(work, &record, "Claim another. To renew your own, pass its lease too")?;
    match record.lane() {
        Lane::Ready => Ok(record),
        _ => Err(view::not_ready(work, &record)),
    }
}

/// Refuses to act on a TODO over its holder's head.
pub(super) fn refuse_if_claimed(work: &Work<'_>, record: &Record, hint: &str) -> Result<()> {
    let Some(expires) = record.lease_expires else { return Ok(()) };
    let message =
        format!("{} is held by {} until {}", record.id(), holder(record), work.moment(expires));
    Err(Error::new(Code::AlreadyClaimed, message).with_field("id").with_hint(hint))
}

/// The unfinished TODO `id`, whose last lease must be `lease`.
fn held(work: &Work<'_>, id: &str, lease: &str) -> Result<Record> {
    let record = store::load(work, id, "id")?;
    if record.is_pending() && is_last_lease(&record, lease) {
        refuse_if_anothers(work, &record)?;
        Ok(record)
    } else {
        Err(lost(&record))
    }
}

fn is_last_lease(record: &Record, lease: &str) -> bool {
    record.lease.as_deref() == Some(lease.trim())
}

fn is_anothers(work: &Work<'_>, record: &Record) -> bool {
    record.lease_owner.is_some() && record.lease_owner != work.identity
}

pub(super) fn is_held_by_another(work: &Work<'_>, record: &Record) -> bool {
    record.status == Status::Claimed && is_anothers(work, record)
}

/// Refuses to end a live lease over its owner's head, unless the caller is an admin.
pub(super) fn check_may_end(work: &Work<'_>, call: &Call<'_>, record: &Record) -> Result<()> {
    if is_held_by_another(work, record) {
        call.require_admin(work, "Only an admin may end someone else's lease")
    } else {
        Ok(())
    }
}

fn refuse_if_anothers(work: &Work<'_>, record: &Record) -> Result<()> {
    if !is_anothers(work, record) {
        return Ok(());
    }
    Err(Error::new(Code::Forbidden, format!("That lease on {} is someone else's", record.id()))
        .with_field("lease")
        .with_hint("Only whoever claimed it may use it. An admin can run `dayshift todo revoke`"))
}

fn lost(record: &Record) -> Error {
    let now = match record.status {
        Status::Claimed => format!("{} holds it", holder(record)),
        status => format!("it is {status}"),
    };
    Error::new(Code::LeaseLost, format!("That lease does not hold {}: {now}", record.id()))
        .with_field("lease")
        .with_hint("Stop work on it, and call todo_claim for another")
}

fn holder(record: &Record) -> String {
    quoted(record.holder.as_deref().unwrap_or_default())
}

impl Run for TodoComplete {
    fn run(self, call: &mut Call<'_>) -> Result<Completion> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            let mut record = before.clone();
            match &self.lease {
                Some(lease) if is_last_lease(&before, lease) => refuse_if_anothers(work, &before)?,
                Some(_) => return Err(lost(&before)),
                None => take_over(work, &mut record)?,
            }
            let unblocked = match before.status {
                Status::Cancelled => return Err(view::not_ready(work, &before)),
                Status::Done => {
                    call.warnings.add(format!("{} was already done: nothing changed", before.id()));
                    Vec::new()
                }
                Status::Open | Status::Claimed => {
                    record.summary = fields::text_in(self.summary.as_deref());
                    status::set(work, call, &before, &mut record, Status::Done)?
                }
            };
            let unblocked = unblocked.into_iter().take(MAX_UNBLOCKED).map(TodoId::new).collect();
            let todo = view::after_change(work, call, record)?;
            Ok(Completion { todo, unblocked })
        })
    }
}

/// Lets someone with no lease complete a TODO that nobody holds, which ends any lapsed lease.
pub(super) fn take_over(work: &Work<'_>, record: &mut Record) -> Result<()> {
    refuse_if_claimed(work, record, "Only its holder can complete it: pass the lease")?;
    record.holder = None;
    record.lease = None;
    Ok(())
}

impl Run for TodoRelease {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = held(work, &self.id, &self.lease)?;
            comments::add(work, &before, before.holder.as_ref(), self.comment.as_deref())?;
            end(work, call, &before, EventKind::TodoReleased)
        })
    }
}

impl Run for TodoRevoke {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        view::changing(call, self.workspace.as_deref(), &self.id, |work, call| {
            let before = store::load(work, &self.id, "id")?;
            if before.status != Status::Claimed {
                let message = format!("Nobody holds {}: it is {}", before.id(), before.status);
                return Err(Error::invalid("id", message));
            }
            check_may_end(work, call, &before)?;
            comments::add(work, &before, None, self.comment.as_deref())?;
            end(work, call, &before, EventKind::TodoRevoked)
        })
    }
}

/// Ends a lease for good, and leaves its TODO open.
fn end(work: &mut Work<'_>, call: &mut Call<'_>, before: &Record, kind: EventKind) -> Result<Todo> {
    work.emit(kind, before.id(), &before.title).by(before.holder.as_ref());
    let mut record = Record {
        status: Status::Open,
        holder: None,
        lease: None,
        lease_expires: None,
        ..before.clone()
    };
    status::touch(work, before, &mut record)?;
    view::after_change(work, call, record)
}

/// Opens every TODO whose lease has run out, and emits an event for each.
pub(super) fn expire(work: &mut Work<'_>) -> Result<()> {
    let sql = "UPDATE todos /*sqlite INDEXED BY todos_by_expiry*/
               SET status = 'open', lease_expires = NULL,
                   lane = CASE blockers WHEN 0 THEN 'ready' ELSE 'blocked' END
               WHERE workspace = ?1 AND lease_expires <= ?2
               RETURNING number, title, holder, blockers";
    let mut rows: Vec<(i64, String, Option<String>, i64)> =
        work.tx.all(sql, &params![work.id(), work.now])?;
    rows.sort();
    let mut ready = Vec::new();
    let mut blocked = Vec::new();
    for (number, title, holder, blockers) in rows {
        let lapse = work.emit(EventKind::TodoLeaseExpired, TodoId::new(number), &title);
        lapse.by(holder.as_ref()).by_the_clock();
        if blockers == 0 {
            ready.push(number);
        } else {
            blocked.push(number);
        }
    }
    store::follow_lane(work, &ready, Lane::Claimed, Lane::Ready)?;
    store::follow_lane(work, &blocked, Lane::Claimed, Lane::Blocked)
}
