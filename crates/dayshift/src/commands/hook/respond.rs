//! What each kind of event is answered with.

use super::context::Context;
use super::event::{Dialect, Kind};
use super::{briefing, edits, leases, stop, transcript};
use crate::terminal;

/// The text of the answer, which is empty if there is nothing to say.
pub(super) fn text(mut context: Context<'_>) -> String {
    let kind = context.event.kind;
    let mut parts = Vec::new();
    match kind {
        Kind::Start => parts = briefing::at_start(&mut context),
        Kind::Prompt | Kind::AfterTool => {
            leases::observe(&mut context);
            leases::maintain(&mut context);
            parts = reminders(&mut context);
        }
        Kind::Compacting => context.session.state.is_compacted = true,
        Kind::Stop => parts = stop::objections(&mut context),
        Kind::BeforeTool | Kind::End => {}
    }
    if context.event.shows_edits() {
        for warning in edits::warnings(&mut context) {
            if !context.event.takes_context() {
                parts.push(warning.clone());
            }
            context.tell(context.event.subagent.clone(), warning);
        }
    }
    if context.event.takes_context() {
        parts.extend(take_notices(&mut context));
    }
    finish(context);
    parts.join("\n\n")
}

/// What the agent has lost to compaction, or what midnight has made untrue.
fn reminders(context: &mut Context<'_>) -> Vec<String> {
    let event = context.event;
    if event.subagent.is_some() {
        return Vec::new();
    }
    let state = &mut context.session.state;
    if let Some(path) = event.transcript.as_ref().filter(|_| event.dialect == Dialect::Gemini) {
        let has_summary = transcript::has_new_summary(path, &mut state.transcript_read);
        state.is_compacted |= has_summary == Some(true);
    }
    if state.is_compacted {
        briefing::whole(context)
    } else if state.day_ends.is_some_and(|end| end <= context.now) {
        Vec::from_iter(briefing::date(context))
    } else {
        Vec::new()
    }
}

/// A subagent is told only what concerns it. Its parent is told the rest.
fn take_notices(context: &mut Context<'_>) -> Vec<String> {
    let subagent = &context.event.subagent;
    let notices = &mut context.session.state.notices;
    let taken = notices.extract_if(.., |it| subagent.is_none() || it.subagent == *subagent);
    taken.map(|notice| notice.text).collect()
}

fn finish(Context { event, queue, mut session, now, .. }: Context<'_>) {
    if queue.has_failed && session.keep() {
        session.state.failed_at = Some(now);
    }
    let is_at_work = event.kind != Kind::End && !session.state.claims.is_empty();
    session.state.active_at = is_at_work.then_some(now);
    if let Err(error) = session.save() {
        terminal::note(&format!("error: Cannot save the session's state: {error}"));
    }
}
