//! Objecting, once for each claim, when an agent stops with it open.

use super::context::{Context, named};
use super::leases;
use super::session::Said;

const CHOICES: &str = "todo_complete if it is done, todo_ask if it needs a person, or todo_release \
                       with a comment for the next agent";

pub(super) fn objections(context: &mut Context<'_>) -> Vec<String> {
    if !context.event.may_object || context.assigned.is_some() {
        return Vec::new();
    }
    let mut objections = Vec::new();
    let held = leases::checked(context);
    // Where the queue does not answer, the agent could do nothing about it either.
    for (held, claim) in held.iter().filter_map(|(held, claim)| Some((held, claim.as_ref()?))) {
        if context.session.is_new(Said::Holding(held.lease.clone())) {
            objections.push(format!(
                "Dayshift: you still hold {}, with the lease {}. Call {CHOICES}. If you are \
                 waiting for the user and will go on with it, just stop again.",
                named(claim),
                held.lease
            ));
        }
    }
    if !held.is_empty() {
        return objections;
    }
    for claim in context.other_claims() {
        // Without a memory it would object after every turn.
        if context.is_inherited(&claim)
            && context.session.keep()
            && context.session.is_new(Said::Inherited(claim.id))
        {
            objections.push(format!(
                "Dayshift: {} is still claimed under your name. If you have worked on it, {}, and \
                 then {CHOICES}. If not, leave it alone and stop again.",
                named(&claim),
                context.resume_call(&claim)
            ));
        }
    }
    objections
}
