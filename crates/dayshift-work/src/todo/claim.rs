//! Claiming a TODO, renewing the claim, and getting it back under a new lease.

use dayshift_api::work::{Approved, Claim, TodoClaim};
use dayshift_api::{Error, Result, TodoId};
use dayshift_store::params;
use dayshift_time::text::quoted;
use jiff::{SignedDuration, Timestamp};

use super::lane::Lane;
use super::next::{self, Found, Wish};
use super::record::{COLUMNS, Record};
use super::ties::Ties;
use super::{attempts, briefing, fields, idle, lease, status, store, view};
use crate::call::{Attempt, Call, Run};
use crate::transaction::Work;

/// A TODO's id, and the token that holds it.
type Grant = (TodoId, String);

/// What one transaction of a claim came to.
struct Reply {
    claim: Claim,
    /// If it got no TODO: the first start that is yet to come.
    next_start: Option<Timestamp>,
}

impl Run for TodoClaim {
    fn run(self, call: &mut Call<'_>) -> Result<Claim> {
        if self.lease.is_some() && self.id.is_none() {
            return Err(Error::invalid("id", "Renewing a lease needs its TODO's id"));
        }
        let workspace = self.workspace.as_deref();
        let seconds = self.wait_seconds.filter(|_| self.resume != Some(true)).unwrap_or(0.0);
        let deadline = call.now + SignedDuration::from_secs_f64(seconds);
        // One that was finished from the start is waited on, since only new work can be meant.
        let mut had_hope = false;
        call.wait(workspace, Some(seconds), |call| {
            let found = call.change(workspace, |work, call| claim(work, call, &self))?;
            let Reply { claim, next_start } = match found {
                Some(Some(reply)) => reply,
                Some(None) => return Ok(Attempt::Again),
                None => return without_workspace(call, &self).map(Attempt::NotYet),
            };
            let is_over = had_hope
                && claim.finished == Some(true)
                && next_start.is_none_or(|start| start > deadline);
            had_hope |= claim.finished == Some(false);
            let is_done = claim.todo.is_some() || is_over;
            Ok(if is_done { Attempt::Done(claim) } else { Attempt::NotYet(claim) })
        })
    }
}

fn without_workspace(call: &Call<'_>, input: &TodoClaim) -> Result<Claim> {
    if let Some(id) = &input.id {
        return Err(TodoId::not_found(id, "id"));
    }
    let unknown = view::unknown(call, input.workspace.as_deref());
    let reason = unknown.unwrap_or_else(|| "There is no unfinished TODO".to_owned());
    Ok(Claim { finished: Some(true), reason: Some(reason), ..Claim::default() })
}

/// `None` if it has more TODOs to set aside before it can tell.
fn claim(work: &mut Work<'_>, call: &mut Call<'_>, input: &TodoClaim) -> Result<Option<Reply>> {
    let known = call.agent.as_ref().map(|agent| agent.name.clone());
    let agent = fields::text_in(input.agent.as_deref()).or(known).unwrap_or(work.actor.clone());
    let label = fields::text_in(input.label.as_deref()).map(|label| label.to_lowercase());
    let wish = Wish { agent: &agent, label, approved: approved(work, input)? };
    let mut granted = Found::Nothing;
    let act = |work: &mut Work<'_>| -> Result<Option<Grant>> {
        granted = grant(work, call, input, &wish)?;
        let Found::Todo(record, _) = &granted else { return Ok(None) };
        Ok(record.lease.clone().map(|lease| (record.id(), lease)))
    };
    // A retry may wait for less. Another agent with the same key must not get this one's lease.
    let keyed =
        TodoClaim { agent: Some(agent.clone()), wait_seconds: None, branch: None, ..input.clone() };
    let grant = work.once(&keyed, input.idempotency_key.as_deref(), act)?;
    let (record, ties, lease) = match (grant, granted) {
        (Some((_, lease)), Found::Todo(record, ties)) => (record, ties, lease),
        // A retry must not be told that it holds what it has since lost.
        (Some((id, lease)), _) => (lease::live(work, &id.to_string(), &lease)?, Ties::ANY, lease),
        (None, Found::Unfinished) => return Ok(None),
        (None, _) => return nothing(work, input, &wish).map(Some),
    };
    let attempt = input.approved.map(|_| record.attempts);
    let is_renewal = input.lease.is_some();
    let sources = (!is_renewal).then(|| briefing::Sources::ask(work, &record, ties)).transpose()?;
    let mut todo = view::with_links(work, call, record, ties)?;
    if is_renewal {
        todo.body = None;
    }
    let briefing = sources.map(|sources| sources.write(work)).transpose()?;
    let claim =
        Claim { todo: Some(todo), lease: Some(lease), briefing, attempt, ..Claim::default() };
    Ok(Some(Reply { claim, next_start: None }))
}

/// Which approved work `claim` takes. While the crew is paused, a run gets only what needs no agent.
fn approved(work: &Work<'_>, claim: &TodoClaim) -> Result<Option<Approved>> {
    let sql = "SELECT crew_pause IS NOT NULL FROM workspaces WHERE id = ?1";
    if claim.approved == Some(Approved::First) && work.tx.one(sql, &params![work.id()])? {
        return Ok(Some(Approved::Only));
    }
    Ok(claim.approved)
}

fn nothing(work: &mut Work<'_>, input: &TodoClaim, wish: &Wish<'_>) -> Result<Reply> {
    let next_start = idle::next_start(work)?;
    let mut claim = idle::answer(work, wish, next_start)?;
    if input.resume == Some(true) {
        claim.reason = Some(why_not_resumed(work, input.id.as_deref(), wish.agent)?);
        if next::may_find(work, wish)? {
            claim.finished = Some(false);
        }
    }
    // A runner that can start no agent for now must not take the queue for finished.
    let any = Wish { agent: wish.agent, label: wish.label.clone(), approved: None };
    if wish.approved == Some(Approved::Only) && next::may_find(work, &any)? {
        claim.finished = Some(false);
    }
    Ok(Reply { claim, next_start })
}

fn why_not_resumed(work: &Work<'_>, id: Option<&str>, agent: &str) -> Result<String> {
    let name = quoted(agent);
    let Some(id) = id else { return Ok(format!("{name} holds no TODO. Claim without resume")) };
    let todo = store::load(work, id, "id")?;
    let id = todo.id();
    Ok(match todo.holder.as_deref().map(quoted) {
        _ if lease::is_usable_by(work, &todo, agent) => {
            format!("Your lease ran out, and {}", view::not_ready(work, &todo).message)
        }
        Some(holder) if todo.lease_expires.is_some() && holder != name => {
            format!("{id} is held by {holder}, not by {name}. If that is you, pass it as agent")
        }
        _ => format!("{name} does not hold {id}. Claim without resume"),
    })
}

fn grant(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    claim: &TodoClaim,
    wish: &Wish<'_>,
) -> Result<Found> {
    let is_resumed = claim.resume == Some(true) && claim.lease.is_none();
    let chosen = match (&claim.id, &claim.lease) {
        (Some(id), Some(lease)) => Found::Todo(lease::held(work, id, lease)?, Ties::ANY),
        (id, None) if is_resumed => match own(work, call, id.as_deref(), wish.agent)? {
            Some(record) => Found::Todo(record, Ties::ANY),
            None => Found::Nothing,
        },
        (Some(id), None) => Found::Todo(claimable(work, call, id)?, Ties::ANY),
        (None, _) => next::choose(work, wish)?,
    };
    let Found::Todo(before, ties) = chosen else { return Ok(chosen) };
    let mut record = before.clone();
    if claim.lease.is_none() {
        lease::issue(work, call, &mut record, wish.agent);
    }
    if claim.lease.is_none() && !is_resumed {
        attempts::begin(work, &mut record, claim.branch.as_deref())?;
        record.lease_seconds = claim.lease_seconds;
    } else {
        if lease::has_lapsed(&before) {
            next::warn_of_overlap(work, call, &before)?;
        }
        lease::take_up(work, &mut record)?;
        lease::bind(call, &mut record);
        record.lease_seconds = claim.lease_seconds.or(lease::length_to_keep(&before));
    }
    lease::extend(work, &mut record);
    if before.lease_expires.is_some() {
        // A renewal is no new version, or a heartbeat would fail everyone's `expected_version`.
        store::save(work, &before, &mut record)?;
    } else {
        status::touch(work, &before, &mut record)?;
    }
    Ok(Found::Todo(record, ties))
}

/// The TODO `id`, which must be ready.
fn claimable(work: &Work<'_>, call: &mut Call<'_>, id: &str) -> Result<Record> {
    let record = store::load(work, id, "id")?;
    let hint = "Claim another. If it is yours, pass its lease too, or resume if you have lost that";
    lease::refuse_if_claimed(work, &record, hint)?;
    if !record.is_ready() {
        return Err(view::not_ready(work, &record));
    }
    view::refuse_if_unlanded(&record)?;
    next::warn_of_overlap(work, call, &record)?;
    Ok(record)
}

/// The TODO that `agent` holds, or held until its lease lapsed. Of several, it is the one that this
/// connection claimed, then one that is live, then the most urgent.
fn own(work: &Work<'_>, call: &Call<'_>, id: Option<&str>, agent: &str) -> Result<Option<Record>> {
    let held: Vec<Record> = match id {
        Some(id) => vec![store::load(work, id, "id")?],
        None => {
            let sql = format!(
                "SELECT {COLUMNS} FROM todos /*sqlite INDEXED BY todos_by_holder*/
                 WHERE holder = ?2 AND workspace = ?1 AND {}
                 ORDER BY COALESCE(lease_connection, '') <> ?3, lease_expires IS NULL, place
                 LIMIT 100",
                Lane::condition(&[Lane::Claimed, Lane::Ready, Lane::Aside])
            );
            let connection = call.connection().unwrap_or_default();
            work.tx.all(&sql, &params![work.id(), agent, connection])?
        }
    };
    // One that lapsed and now waits is not handed out to anyone.
    let is_own = |todo: &Record| lease::is_usable_by(work, todo, agent) && todo.waiting().is_none();
    Ok(held.into_iter().find(is_own))
}
