//! The TODOs that wait for a person, as the inbox shows them.

use dayshift_api::work::{InboxItem, InboxKind, Outcome, Waiting};
use dayshift_api::{Code, Error, Result};
use dayshift_store::params;

use crate::status::needs;
use crate::todo::record::Record;
use crate::todo::store;
use crate::transaction::Work;

/// The TODO `id`, which must wait for a person.
pub(super) fn get(work: &Work<'_>, id: &str) -> Result<InboxItem> {
    item(work, store::load(work, id, "id")?)
}

/// The same for one that is loaded.
pub(super) fn item(work: &Work<'_>, todo: Record) -> Result<InboxItem> {
    let need = needs::row(work, &todo)?.ok_or_else(|| needs_nobody(&todo))?;
    let (kind, text) = match need.waiting {
        Waiting::Question => (InboxKind::Question, todo.question.as_ref().map(|it| &it.text)),
        Waiting::Review => (InboxKind::Review, todo.summary.as_ref()),
        _ => (InboxKind::Parked, todo.parked.as_ref()),
    };
    let attempt = attempt(work, &todo, kind)?;
    Ok(InboxItem {
        workspace: work.workspace.name.clone(),
        id: need.id.to_string(),
        kind,
        title: todo.title,
        priority: todo.priority,
        since: need.since,
        by: need.by,
        text: text.cloned().unwrap_or_default(),
        shortened: false,
        options: todo.question.map(|question| question.options).unwrap_or_default(),
        attempt,
        branch: attempt.and(need.branch),
        commit: attempt.and(need.commit),
        unlanded: todo.unlanded,
        run: None,
        version: None,
        read_only: false,
        cursor: work.workspace.last_event.to_string(),
    })
}

/// Work that was handed in with no lease must not be shown with an earlier attempt's commit.
fn attempt(work: &Work<'_>, todo: &Record, kind: InboxKind) -> Result<Option<u32>> {
    if kind != InboxKind::Review {
        return Ok(Some(todo.attempts).filter(|number| *number > 0));
    }
    let sql = "SELECT number FROM todo_attempts
               WHERE workspace = ?1 AND todo = ?2 AND number = ?3 AND outcome = ?4";
    work.tx.first(sql, &params![work.id(), todo.number, todo.attempts, Outcome::Submitted])
}

fn needs_nobody(todo: &Record) -> Error {
    let state = if todo.unlanded && todo.is_ready() {
        "approved, and has yet to land".to_owned()
    } else {
        todo.status.to_string()
    };
    Error::new(Code::NotFound, format!("{} does not need you now: it is {state}", todo.id()))
        .with_field("id")
}
