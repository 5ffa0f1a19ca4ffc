//! Wording for a line of a terminal, which is also read long after it was printed: it has no
//! "today" or "3m ago".

use dayshift_api::requirement::Gap;
use dayshift_api::work::{Status, Todo, TodoRow};
use dayshift_api::{Due, Moment, comma_separated};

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
    match &row.claimed_by {
        Some(agent) => label::claimed_by(agent),
        None if row.blocked => "blocked".to_owned(),
        None => row.status.to_string(),
    }
}

/// A TODO's status, with who holds it or what blocks it.
pub fn status(todo: &Todo) -> String {
    if todo.deleted_at.is_some() {
        format!("deleted; undo with: dayshift todo restore {}", todo.id)
    } else if let Some(agent) = &todo.claimed_by
        && let Some(until) = todo.lease_expires
    {
        format!("{} until {}", label::claimed_by(agent), moment(until))
    } else if todo.status == Status::Open && !todo.ready {
        format!("blocked by {}", comma_separated(&todo.blocked_by))
    } else {
        todo.status.to_string()
    }
}

/// What stands against a requirement.
pub fn gaps(gaps: &[Gap]) -> String {
    let words: Vec<String> = gaps.iter().map(|gap| label::gap(*gap).text).collect();
    if words.is_empty() { "none".to_owned() } else { words.join(", ") }
}
