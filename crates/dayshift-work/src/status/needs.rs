//! The TODOs that wait for a person, each with what that person must know.

use dayshift_api::Result;
use dayshift_api::work::{Need, Waiting, event_type};
use dayshift_store::params;

use super::{last_event, title};
use crate::todo::record::Record;
use crate::transaction::Work;
use crate::transaction::page::{self, shortened};

const TEXT_BYTES: usize = 1500;
const OPTION_BYTES: usize = 200;

/// The type of the event with which a TODO begins to wait so, if it then waits for a person.
pub(crate) fn announced_by(waiting: Waiting) -> Option<&'static str> {
    match waiting {
        Waiting::Question => Some(event_type::TODO_ASKED),
        Waiting::Review => Some(event_type::TODO_SUBMITTED),
        Waiting::Parked => Some(event_type::TODO_PARKED),
        _ => None,
    }
}

/// A row for each of `todos` that waits for a person, as far as they fit on a page.
pub(crate) fn rows(work: &Work<'_>, todos: Vec<Record>) -> Result<Vec<Need>> {
    let limit = todos.len();
    let mut rows = Vec::new();
    for todo in todos {
        rows.extend(row(work, &todo)?.map(|row| ((), row)));
    }
    Ok(page::fill(rows, limit).0)
}

/// What a person must know of `todo`, if it waits for one.
pub(crate) fn row(work: &Work<'_>, todo: &Record) -> Result<Option<Need>> {
    let found = todo.waiting().and_then(|waiting| Some((waiting, announced_by(waiting)?)));
    let Some((waiting, kind)) = found else { return Ok(None) };
    // One that was moved here has left its events behind.
    let (since, by) = last_event(work, todo.id(), kind)?.unzip();
    let sql = "SELECT branch, commit_id FROM todo_attempts
               WHERE workspace = ?1 AND todo = ?2 AND number = ?3";
    let attempt = work.tx.first(sql, &params![work.id(), todo.number, todo.attempts])?;
    let (branch, commit) = attempt.unwrap_or_default();
    let text_of = |own: Waiting, text: Option<&String>| {
        text.filter(|_| waiting == own).map(|text| shortened(text, TEXT_BYTES))
    };
    let question = todo.question.as_ref();
    let options = question.iter().flat_map(|question| &question.options);
    Ok(Some(Need {
        id: todo.id(),
        title: title(todo),
        waiting,
        since: work.moment(since.unwrap_or(todo.updated_at)),
        by: question.map(|question| question.asked_by.clone()).or(by),
        question: text_of(Waiting::Question, question.map(|question| &question.text)),
        options: options.map(|option| shortened(option, OPTION_BYTES)).collect(),
        summary: text_of(Waiting::Review, todo.summary.as_ref()),
        reason: text_of(Waiting::Parked, todo.parked.as_ref()),
        branch,
        commit,
    }))
}
