//! Wording for a line of a terminal, which is also read long after it was printed: it has no
//! "today" or "3m ago".

use dayshift_api::requirement::Gap;
use dayshift_api::work::{Status, Subtask, Todo, TodoRow, Waiting};
use dayshift_api::{Due, Moment, TodoId, comma_separated};

use crate::label;

/// `2026-03-04 15:30`, on the workspace's clock.
pub fn moment(moment: Moment) -> String {
    moment.datetime().strftime("%Y-%m-%d %H:%M").to_string()
}

/// A due date, with no time if it is a whole day.
pub fn due(due: Option<Due>, overdue: bool) -> String {
    let Some(due) = due else { return String::new() };
    let shown = match due.time() {
        Some(time) => format!("{} {}", due.date(), time.strftime("%H:%M")),
        None => due.date().to_string(),
    };
    if overdue { format!("{shown} overdue") } else { shown }
}

/// A TODO's status in a list.
pub fn row_status(row: &TodoRow) -> String {
    state(row.status, row.waiting, row.claimed_by.as_deref())
}

/// A subtask's status, under its parent.
pub fn subtask_status(subtask: &Subtask) -> String {
    state(subtask.status, subtask.waiting, subtask.claimed_by.as_deref())
}

fn state(status: Status, waiting: Option<Waiting>, holder: Option<&str>) -> String {
    match (holder, waiting) {
        (Some(agent), _) => label::claimed_by(agent),
        (None, Some(_)) => label::status(status, waiting).text,
        (None, None) => status.to_string(),
    }
}

/// A TODO's status, with who holds it or what it waits for.
pub fn status(todo: &Todo) -> String {
    if todo.deleted_at.is_some() {
        return format!("deleted; undo with: dayshift todo restore {}", todo.id);
    }
    if let Some((agent, until)) = todo.claimed_by.as_ref().zip(todo.lease_expires) {
        return format!("{} until {}", label::claimed_by(agent), moment(until));
    }
    match todo.waiting {
        None if todo.approved => "approved, and yet to land".to_owned(),
        None => todo.status.to_string(),
        Some(Waiting::Question) => "waits for an answer".to_owned(),
        Some(Waiting::Review) => "waits for review".to_owned(),
        Some(Waiting::Parked) => "parked".to_owned(),
        Some(Waiting::Parent) => {
            let parent = comma_separated(todo.parent.as_slice());
            format!("blocked while {parent}, or a TODO above it, waits or is cancelled")
        }
        Some(Waiting::Dependencies) => format!("blocked by {}", comma_separated(&todo.blocked_by)),
        Some(Waiting::Subtasks) => "waits for its subtasks".to_owned(),
        Some(Waiting::Start) => "waits for its start".to_owned(),
    }
}

/// How a person ends a wait, if it needs one.
pub fn way_out(id: TodoId, waiting: Waiting) -> Option<String> {
    match waiting {
        Waiting::Question => Some(format!("To answer: dayshift todo answer {id} TEXT")),
        Waiting::Review => {
            Some(format!("To review: dayshift todo approve {id}, or dayshift todo reject {id} WHY"))
        }
        Waiting::Parked => Some(format!("To go on: dayshift todo resume {id}")),
        Waiting::Parent | Waiting::Dependencies | Waiting::Subtasks | Waiting::Start => None,
    }
}

/// What stands against a requirement.
pub fn gaps(gaps: &[Gap]) -> String {
    let words: Vec<String> = gaps.iter().map(|gap| label::gap(*gap).text).collect();
    if words.is_empty() { "none".to_owned() } else { words.join(", ") }
}
