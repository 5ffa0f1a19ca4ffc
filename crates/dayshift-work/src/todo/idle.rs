//! The answer to a claim that found nothing, which tells an agent whether to wait or stop.

use std::collections::HashSet;

use dayshift_api::Result;
use dayshift_api::work::Claim;
use dayshift_store::{lookup, params};
use dayshift_time::text::quoted;
use jiff::{SignedDuration, Timestamp};

use super::lane::Lane;
use super::next::Wish;
use super::readiness::Outlook;
use super::record::{Record, columns_without_texts};
use super::tally;
use crate::transaction::Work;

/// How long a silent assignee, which may well be a person, is still expected to come for its work.
/// So is a runner, for work that is approved.
const STILL_AROUND: SignedDuration = SignedDuration::from_mins(30);
/// How many of the latest events are searched for a sign of it.
const RECENT_EVENTS: i64 = 1000;
/// The most waiting TODOs that are looked into. Of any more, the best is assumed.
const MAX_EXAMINED: usize = 200;

/// How many unfinished TODOs are in each lane.
struct Counts {
    ready: u64,
    aside: u64,
    blocked: u64,
    held: u64,
    claimed: u64,
}

impl Counts {
    fn read(work: &Work<'_>, label: Option<&str>) -> Result<Self> {
        let lanes = [Lane::Ready, Lane::Aside, Lane::Blocked, Lane::Held, Lane::Claimed];
        let counts = tally::in_lanes(work, &lanes, None, label)?;
        let [ready, aside, blocked, held, claimed] = counts.try_into().unwrap_or_default();
        Ok(Self { ready, aside, blocked, held, claimed })
    }

    fn in_words(&self) -> String {
        let parts = [
            (self.claimed, "claimed"),
            (self.blocked, "blocked"),
            (self.held, "waiting for a person"),
            (self.aside, "for other agents, in claimed paths or to be landed"),
        ];
        let parts = parts.iter().filter(|(count, _)| *count > 0);
        Vec::from_iter(parts.map(|(count, what)| format!("{count} {what}"))).join(", ")
    }
}

/// Says why no TODO is ready for `wish`, and whether one may yet be.
pub(super) fn answer(
    work: &mut Work<'_>,
    wish: &Wish<'_>,
    next_start: Option<Timestamp>,
) -> Result<Claim> {
    work.flush()?;
    let counts = Counts::read(work, None)?;
    let is_finished = !has_hope(work, wish, &counts)?;
    let parts = counts.in_words();
    let mut reason = match (&wish.label, is_finished) {
        (Some(label), _) => format!("No ready TODO has the label {}", quoted(label)),
        (None, _) if parts.is_empty() => "There is no unfinished TODO".to_owned(),
        (None, true) => format!("None is ready: {parts}"),
        (None, false) => format!("None is ready yet: {parts}"),
    };
    if let Some(start) = next_start {
        reason += &format!(". The next start is at {}", work.moment(start));
    }
    Ok(Claim { finished: Some(is_finished), reason: Some(reason), ..Claim::default() })
}

/// Whether a TODO can become ready for `wish` without a person or a start date.
fn has_hope(work: &Work<'_>, wish: &Wish<'_>, all: &Counts) -> Result<bool> {
    let labelled =
        wish.label.as_deref().map(|label| Counts::read(work, Some(label))).transpose()?;
    let wanted = labelled.as_ref().unwrap_or(all);
    // Any claim may end with its TODO unfinished, and then frees its paths too.
    if wanted.claimed > 0 || (wanted.aside > 0 && all.claimed > 0) {
        return Ok(true);
    }
    if wanted.blocked == 0 || all.claimed + all.ready + all.aside == 0 {
        return Ok(false);
    }
    let agent = wish.agent.to_lowercase();
    let mut around = recent_agents(work)?;
    around.insert(agent.clone());
    let will_be_taken = |todo: &Record| {
        let is_fresh = todo.updated_at > work.now - STILL_AROUND;
        let is_around = |name: &String| around.contains(&name.to_lowercase());
        is_fresh || (!todo.unlanded && todo.assignee.as_ref().is_none_or(is_around))
    };
    // Nothing else can start to move the queue, however much of it is not looked into below.
    let is_moving = all.claimed > 0
        || first_in(work, Lane::Ready, None)?.iter().any(will_be_taken)
        || first_in(work, Lane::Aside, None)?.iter().any(will_be_taken);
    if !is_moving {
        return Ok(false);
    }
    let mut outlook = Outlook::new(work, &will_be_taken);
    let blocked = first_in(work, Lane::Blocked, wish.label.as_deref())?;
    if blocked.len() > MAX_EXAMINED {
        return Ok(true);
    }
    for todo in blocked.iter().filter(|todo| todo.wakes.is_none()) {
        let is_for_it = todo.assignee.as_ref().is_none_or(|name| name.to_lowercase() == agent);
        if is_for_it && outlook.can_become_ready(todo)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first TODOs in `lane`: one more than are looked into, if it has that many.
fn first_in(work: &Work<'_>, lane: Lane, label: Option<&str>) -> Result<Vec<Record>> {
    let source = match label {
        Some(_) => "todo_labels /*sqlite INDEXED BY todo_labels_by_place*/ WHERE label = ?2 AND",
        None => "todos /*sqlite INDEXED BY todos_by_place*/ WHERE",
    };
    let sql = format!(
        "SELECT {} FROM (SELECT number FROM {source} lane = '{}' AND workspace = ?1
             ORDER BY place LIMIT {MAX_EXAMINED} + 1) AS page {}",
        columns_without_texts(),
        lane.name(),
        lookup("todos", "found.number = page.number"),
    );
    let id = work.id();
    work.tx.all(&sql, &params![id, label][..1 + usize::from(label.is_some())])
}

/// In lower case.
fn recent_agents(work: &Work<'_>) -> Result<HashSet<String>> {
    let sql = "SELECT DISTINCT agent FROM events
               WHERE workspace = ?1 AND number > ?2 AND at > ?3 AND agent IS NOT NULL";
    let first = work.workspace.last_event - RECENT_EVENTS;
    let agents: Vec<String> =
        work.tx.all(sql, &params![work.id(), first, work.now - STILL_AROUND])?;
    Ok(agents.iter().map(|agent| agent.to_lowercase()).collect())
}

/// The first `not_before` that is yet to come.
pub(super) fn next_start(work: &Work<'_>) -> Result<Option<Timestamp>> {
    let sql = "SELECT wakes FROM todos WHERE workspace = ?1 AND wakes IS NOT NULL
               ORDER BY wakes LIMIT 1";
    work.tx.pipeline(sql, &params![work.id()])?.first()
}
