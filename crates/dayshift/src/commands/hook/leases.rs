//! Remembering the leases that a session wins, and renewing them while it works.

use dayshift_api::work::{ClaimRow, TodoClaim, TodoClaims};

use super::context::Context;
use super::queue::Failure;
use super::session::{Held, Said};

/// A lease is renewed once this part of it has passed, which leaves most of it for one long command.
const RENEW_AFTER: i64 = 6;

/// Notes a claim that the agent's tool call has won, or may have given up.
pub(super) fn observe(context: &mut Context<'_>) {
    let event = context.event;
    for held in &mut context.session.state.claims {
        if event.tool.was_given(&held.lease) {
            held.seconds = None;
        }
    }
    let Some(grant) = event.tool.grant.as_ref().filter(|_| context.assigned.is_none()) else {
        return;
    };
    context.session.keep();
    let project = context.project();
    let held = Held {
        id: grant.id,
        lease: grant.lease.clone(),
        workspace: grant.workspace.clone().unwrap_or(project.clone()),
        project,
        names: None,
        subagent: event.subagent.clone(),
        renewed_at: context.now,
        seconds: None,
    };
    let state = &mut context.session.state;
    state.claims.retain(|old| old.lease != held.lease);
    // Resuming has ended an earlier lease on it, which is no loss to tell of.
    for old in state.claims.iter_mut().filter(|old| old.id == held.id) {
        old.seconds = None;
    }
    state.claims.push(held);
    state.briefed = None;
}

/// Confirms the leases that are in doubt, and renews those that are due.
pub(super) fn maintain(context: &mut Context<'_>) {
    for_each(context, |context, held| {
        if held.seconds.is_none() {
            check(context, held)?;
        }
        renew_if_due(context, held)
    });
}

/// Every claim that is not known to be lost, with its row if the queue has answered.
pub(super) fn checked(context: &mut Context<'_>) -> Vec<(Held, Option<ClaimRow>)> {
    for_each(context, check)
}

/// Does `act` with each claim, and forgets those that the queue refuses.
fn for_each<T>(
    context: &mut Context<'_>,
    act: impl Fn(&mut Context<'_>, &mut Held) -> Result<T, Failure>,
) -> Vec<(Held, Option<T>)> {
    let mut kept = Vec::new();
    for mut held in std::mem::take(&mut context.session.state.claims) {
        match act(context, &mut held) {
            // The agent has given it up itself, or it is in a queue that the hook does not reach.
            Err(Failure::Refused(_)) if held.seconds.is_none() => {}
            Err(Failure::Refused(error)) => {
                let text = format!(
                    "Dayshift: you no longer hold {}, so stop work on it. {}.",
                    held.id, error.message
                );
                // Whoever holds it now may have the same name.
                context.session.is_new(Said::Inherited(held.id));
                context.tell(held.subagent, text);
            }
            outcome => kept.push((held, outcome.ok())),
        }
    }
    context.session.state.claims = kept.iter().map(|(held, _)| held.clone()).collect();
    kept
}

fn check(context: &mut Context<'_>, held: &mut Held) -> Result<ClaimRow, Failure> {
    let mut claims = context.queue.run(TodoClaims {
        id: Some(held.id.to_string()),
        lease: Some(held.lease.clone()),
        workspace: Some(held.workspace.clone()),
    })?;
    let row = claims.items.pop().ok_or(Failure::Unreachable)?;
    held.seconds = Some(row.lease_seconds);
    held.names = Some((context.default_name(), row.claimed_by.clone()));
    Ok(row)
}

fn renew_if_due(context: &mut Context<'_>, held: &mut Held) -> Result<(), Failure> {
    let interval = i64::from(held.seconds.unwrap_or(0)) * 1000 / RENEW_AFTER;
    // After the clock was set back, it is due too.
    if (0..interval).contains(&context.now.saturating_sub(held.renewed_at)) {
        return Ok(());
    }
    context.queue.run(TodoClaim {
        id: Some(held.id.to_string()),
        lease: Some(held.lease.clone()),
        lease_seconds: held.seconds,
        workspace: Some(held.workspace.clone()),
        ..TodoClaim::default()
    })?;
    held.renewed_at = context.now;
    Ok(())
}
