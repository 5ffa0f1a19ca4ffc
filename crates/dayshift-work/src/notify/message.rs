//! Making a workspace's next message, under its lock.

use std::collections::BTreeMap;

use dayshift_api::work::{EventKind, Waiting, event_type};
use dayshift_api::{Result, TodoId};
use dayshift_store::{Json, params};
use serde_json::{Map, Value};

use super::state::{self, FOR_PEOPLE, State};
use super::{Notification, Subscription};
use crate::status::needs;
use crate::todo::record::Record;
use crate::todo::{self, store};
use crate::transaction::Work;

/// How many events one message stands for. More are left to the next.
const MAX_EVENTS: usize = 1000;
const MAX_ROWS: usize = 20;

/// A message that is this process's to send.
pub(super) struct Taken {
    pub(super) notification: Notification,
    pub(super) state: State,
    /// The last event that it covers.
    pub(super) last_event: i64,
}

/// Takes the message that is due, if no other process has and anything is left to tell.
pub(super) fn take(work: &mut Work<'_>, subscription: &Subscription) -> Result<Option<Taken>> {
    let is_due =
        |state: &State| state.message_due(subscription, work.now).is_some_and(|at| at <= work.now);
    let found = state::read(work.tx, subscription, Some(work.id()))?.pop();
    let Some(state) = found.filter(is_due) else { return Ok(None) };
    let (mut todos, last_event) = still_waiting(work, &state, &subscription.waits)?;
    let is_finished = state.finished_at.is_some();
    if todos.is_empty() && !is_finished {
        state.skip(work.tx, subscription, last_event)?;
        return Ok(None);
    }
    state.sending(work.tx, subscription, work.now)?;
    let total = todos.len() as u64;
    todos.sort_by_key(|todo| (todo.priority as i64, todo.number));
    todos.truncate(MAX_ROWS);
    let notification = Notification {
        workspace: work.workspace.name.clone(),
        needs_you: needs::rows(work, todos)?,
        total,
        is_finished,
        todos: todo::counts(work)?,
    };
    Ok(Some(Taken { notification, state, last_event }))
}

/// The TODOs that began to wait after the cursor and still do, and the last event that was read.
fn still_waiting(work: &Work<'_>, state: &State, waits: &[Waiting]) -> Result<(Vec<Record>, i64)> {
    type Row = (i64, String, String, Json<Map<String, Value>>);
    // The time keeps out the past of a workspace that was restored since.
    let sql = format!(
        "SELECT number, subject, type, details FROM events /*sqlite INDEXED BY events_for_people*/
         WHERE workspace = ?1 AND number > ?2 AND {FOR_PEOPLE} AND at >= ?3
         ORDER BY number LIMIT {MAX_EVENTS}"
    );
    let events: Vec<Row> =
        work.tx.all(&sql, &params![work.id(), state.cursor, state.started_at])?;
    let last_event = events.get(MAX_EVENTS - 1).map_or(work.workspace.last_event, |event| event.0);

    // Of each TODO's events of one type, the last decides. Who parks a TODO need not be told.
    let mut is_news = BTreeMap::new();
    for (_, subject, kind, Json(details)) in events {
        let parsed = EventKind::from_parts(&kind, &details);
        let has_failed = matches!(parsed, EventKind::TodoParked { failures: Some(_), .. });
        let is_automatic = has_failed || kind != event_type::TODO_PARKED;
        is_news.insert((subject, kind), is_automatic);
    }
    is_news.retain(|_, is_news| *is_news);
    let mut todos = Vec::new();
    for (subject, kind) in is_news.into_keys() {
        let todo = store::find(work, TodoId::from_argument(&subject, "id")?.number())?;
        todos.extend(todo.filter(|todo| {
            let waiting = todo.waiting().filter(|waiting| waits.contains(waiting));
            waiting.and_then(needs::announced_by) == Some(&kind)
        }));
    }
    Ok((todos, last_event))
}
