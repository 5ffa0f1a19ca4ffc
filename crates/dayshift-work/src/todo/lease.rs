//! Leases: who holds a TODO, and who may therefore finish it or give it back.
//!
//! A lease is a secret token and an expiry. Every decision here is made under the workspace's
//! lock, after lapsed leases have been recorded. A lapsed lease keeps its token, so a slow holder
//! loses its work only once someone else has claimed it. A lease taken by someone who signed in
//! works for that identity alone.

use dayshift_api::work::{EventKind, Outcome, Status};
use dayshift_api::{Code, Error, Result, TodoId, random};
use dayshift_time::text::quoted;
use jiff::{SignedDuration, Timestamp};

use super::attempts::{self, Ending};
use super::record::Record;
use super::store;
use crate::call::Call;
use crate::transaction::Work;

const DEFAULT_SECONDS: u32 = 1800;

/// Gives `record` a new token for `agent`, so that no earlier one works.
pub(super) fn issue(work: &Work<'_>, call: &Call<'_>, record: &mut Record, agent: &str) {
    record.lease = Some(format!("L-{}", random::hex::<8>()));
    record.holder = Some(agent.to_owned());
    record.lease_owner = work.identity.clone();
    record.lease_connection = call.connection().map(str::to_owned);
}

/// Takes the caller's connection for the holder's from now on. It may have been made anew.
pub(super) fn bind(call: &Call<'_>, record: &mut Record) {
    record.lease_connection =
        call.connection().map(str::to_owned).or(record.lease_connection.take());
}

/// The length of a renewal that asks for none, so that it never cuts a long lease short.
pub(super) fn length_to_keep(record: &Record) -> Option<u32> {
    record.lease_seconds.filter(|seconds| *seconds > DEFAULT_SECONDS)
}

/// The length that its holder last asked for.
pub(super) fn length(record: &Record) -> SignedDuration {
    SignedDuration::from_secs(record.lease_seconds.unwrap_or(DEFAULT_SECONDS).into())
}

pub(super) fn hold(record: &mut Record, until: Timestamp) {
    record.status = Status::Claimed;
    record.lease_expires = Some(until);
}

/// Ends any lease for good, and leaves its TODO open.
pub(super) fn end(record: &mut Record) {
    record.status = Status::Open;
    record.holder = None;
    record.lease = None;
    record.lease_expires = None;
}

/// Whether its last token still works, though it may have lapsed.
fn has_token(record: &Record) -> bool {
    record.is_pending() && record.lease.is_some() && !record.in_review
}

pub(super) fn has_lapsed(record: &Record) -> bool {
    has_token(record) && record.lease_expires.is_none()
}

/// For a holder that acts on its TODO: if its lease had lapsed, that is forgiven.
pub(super) fn take_up(work: &mut Work<'_>, record: &mut Record) -> Result<()> {
    if has_lapsed(record) { attempts::revive(work, record) } else { Ok(()) }
}

/// Whether the caller, as `agent`, made the claim whose token still works.
pub(super) fn is_usable_by(work: &Work<'_>, record: &Record, agent: &str) -> bool {
    has_token(record) && record.holder.as_deref() == Some(agent) && !is_anothers(work, record)
}

/// Whether the caller is known to be the holder, with no token to show.
pub(super) fn is_callers(work: &Work<'_>, call: &Call<'_>, record: &Record) -> bool {
    let name = match call.connection() {
        Some(_) => record.holder.as_ref(),
        // It may be a person in the holder's folder, whose comment must not resume what is parked.
        None => call.agent.as_ref().map(|agent| &agent.name).filter(|_| record.parked.is_none()),
    };
    record.lease_connection.as_deref() == call.connection()
        && name.is_some_and(|name| is_usable_by(work, record, name))
}

/// Whether an agent with the holder's name makes the call, which may or may not be the holder.
pub(super) fn seems_callers(work: &Work<'_>, call: &Call<'_>, record: &Record) -> bool {
    let agent = call.agent.as_ref().filter(|agent| agent.connection.is_some());
    agent.is_some_and(|agent| is_usable_by(work, record, &agent.name))
}

/// Starts or renews the lease, for its length from now, and emits the event. It is not yet saved.
pub(super) fn extend(work: &mut Work<'_>, record: &mut Record) {
    let expires = work.now + length(record);
    let until = Some(work.moment(expires));
    let kind = match record.lease_expires {
        Some(_) => EventKind::TodoRenewed { until },
        None => EventKind::TodoClaimed { until },
    };
    hold(record, expires);
    work.emit(kind, record.id(), &record.title).by(record.holder.as_ref());
}

/// Refuses to act on a TODO over its holder's head.
pub(super) fn refuse_if_claimed(work: &Work<'_>, record: &Record, hint: &str) -> Result<()> {
    let Some(expires) = record.lease_expires else { return Ok(()) };
    let message =
        format!("{} is held by {} until {}", record.id(), holder(record), work.moment(expires));
    Err(Error::new(Code::AlreadyClaimed, message).with_field("id").with_hint(hint))
}

/// The unfinished TODO `id`, whose last lease must be `lease`.
pub(super) fn held(work: &Work<'_>, id: &str, lease: &str) -> Result<Record> {
    let record = store::load(work, id, "id")?;
    if !has_token(&record) {
        return Err(lost(&record));
    }
    check_token(work, &record, lease)?;
    Ok(record)
}

/// The same, and that lease must not have lapsed.
pub(super) fn live(work: &Work<'_>, id: &str, lease: &str) -> Result<Record> {
    let record = held(work, id, lease)?;
    if has_lapsed(&record) { Err(lost(&record)) } else { Ok(record) }
}

/// Refuses a `lease` that was not the last on `record`, or is not the caller's.
pub(super) fn check_token(work: &Work<'_>, record: &Record, lease: &str) -> Result<()> {
    if record.lease.as_deref() != Some(lease.trim()) {
        return Err(lost(record));
    }
    if !is_anothers(work, record) {
        return Ok(());
    }
    Err(Error::new(Code::Forbidden, format!("That lease on {} is someone else's", record.id()))
        .with_field("lease")
        .with_hint("Only whoever claimed it may use it. An admin can run `dayshift todo revoke`"))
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

fn lost(record: &Record) -> Error {
    let now = match record.status {
        Status::Claimed => format!("{} holds it", holder(record)),
        _ if record.in_review => "it waits for review".to_owned(),
        status => format!("it is {status}"),
    };
    Error::new(Code::LeaseLost, format!("That lease does not hold {}: {now}", record.id()))
        .with_field("lease")
        .with_hint("Stop work on it, and call todo_claim for another")
}

fn holder(record: &Record) -> String {
    quoted(record.holder.as_deref().unwrap_or_default())
}

/// Lets someone with no lease act on a TODO that nobody holds, which ends any lapsed lease.
pub(super) fn take_over(work: &Work<'_>, record: &mut Record, verb: &str) -> Result<()> {
    let hint = format!(
        "Only its holder can {verb} it: pass the lease. \
         If you have lost that, call todo_claim with resume"
    );
    refuse_if_claimed(work, record, &hint)?;
    record.holder = work.agent.clone();
    record.lease = None;
    Ok(())
}

/// Opens a TODO whose lease ran out `at`. The lapse is recorded at that time.
pub(super) fn lapse(work: &mut Work<'_>, number: i64, at: Timestamp) -> Result<()> {
    let before = store::get(work, TodoId::new(number))?;
    let event = work.emit(EventKind::TodoLeaseExpired, before.id(), &before.title);
    event.by(before.holder.as_ref()).by_the_clock();
    event.at = at;
    let mut record = Record { status: Status::Open, lease_expires: None, ..before.clone() };
    let ending = Ending { at, ..Ending::now(work, Outcome::Lapsed, None) };
    attempts::give_up(work, &mut record, &ending)?;
    store::save(work, &before, &mut record)?;
    Ok(())
}
