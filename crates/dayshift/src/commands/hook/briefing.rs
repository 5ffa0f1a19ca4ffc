//! What an agent is told when its context is new: the date, and its TODO.

use dayshift_api::TodoId;
use dayshift_api::time::GetCurrentTime;
use dayshift_api::work::{ClaimRow, TodoBriefing};
use jiff::civil::Time;

use super::context::{Context, named};
use super::leases;
use super::session::Said;

/// The same start within this time comes from a hook that is installed twice.
const TWIN_MS: u64 = 2000;
/// Claude Code takes 10,000 characters, and a briefing has up to 4,000.
const MAX_BRIEFINGS: usize = 2;
const MAX_INHERITED: usize = 3;

pub(super) fn at_start(context: &mut Context<'_>) -> Vec<String> {
    let source = &context.event.source;
    let briefed = context.session.state.briefed.as_ref().filter(|(why, _)| why == source);
    if briefed.is_some_and(|(_, at)| at.abs_diff(context.now) < TWIN_MS) {
        return Vec::new();
    }
    leases::maintain(context);
    let parts = whole(context);
    // A twin has been waiting for the lock until now.
    let now = context.config.settings.clock.now().as_millisecond();
    context.session.state.briefed = Some((source.clone(), now));
    parts
}

pub(super) fn whole(context: &mut Context<'_>) -> Vec<String> {
    context.session.state.is_compacted = false;
    // Its context no longer holds the warnings.
    context.session.state.said.retain(|said| !matches!(said, Said::Edit { .. }));
    let mut parts = Vec::from_iter(date(context));
    for (place, (id, workspace, text)) in todos(context).into_iter().enumerate() {
        parts.push(text);
        if place < MAX_BRIEFINGS
            && let Ok(found) = context.queue.run(TodoBriefing { id: id.to_string(), workspace })
        {
            parts.push(found.briefing);
        }
    }
    parts
}

pub(super) fn date(context: &mut Context<'_>) -> Option<String> {
    let now = context.client.run(&GetCurrentTime::default()).ok()?;
    let local = now.iso.datetime();
    let left = local.time().duration_until(Time::MAX).as_millis() as i64 + 1;
    context.session.state.day_ends = Some(now.iso.timestamp().as_millisecond() + left);
    let time = local.strftime("%Y-%m-%d, %H:%M");
    let offset = now.offset.replace('Z', "+00:00");
    Some(format!("It is {} {time}, in {} (UTC{}).", now.day_of_week, now.timezone, offset))
}

/// The agent's TODOs, each with its workspace and what to say of it.
fn todos(context: &mut Context<'_>) -> Vec<(TodoId, Option<String>, String)> {
    let holding = |id: TodoId, lease: &str| {
        format!("Dayshift: you hold {id}, with the lease {lease}. todo_get has its body.")
    };
    if let Some((id, lease)) = &context.assigned {
        return vec![(*id, None, holding(*id, lease))];
    }
    let mut todos = Vec::new();
    for (held, _) in leases::checked(context) {
        let text =
            format!("{} Its workspace is {:?}.", holding(held.id, &held.lease), held.workspace);
        todos.push((held.id, Some(held.workspace), text));
    }
    if todos.is_empty() {
        let claims = context.other_claims();
        let ours = claims.iter().filter(|claim| context.has_our_name(claim)).take(MAX_INHERITED);
        todos.extend(ours.map(|claim| (claim.id, None, how_to_resume(context, claim))));
    }
    todos
}

fn how_to_resume(context: &Context<'_>, claim: &ClaimRow) -> String {
    let todo = named(claim);
    let call = context.resume_call(claim);
    match context.neighbour_on(claim) {
        None => format!(
            "Dayshift: {todo} is claimed under your name, {:?}. To go on with it, {call}, which \
             gives you a new lease.",
            claim.claimed_by
        ),
        Some(at) => format!(
            "Dayshift: {todo} was claimed by another session in this folder, which was last active \
             {} s ago. If you are taking over from it, {call}. Otherwise leave that TODO alone, \
             since resuming ends the other's lease.",
            context.now.saturating_sub(at).max(0) / 1000
        ),
    }
}
