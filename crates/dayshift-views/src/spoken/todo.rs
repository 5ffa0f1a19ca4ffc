//! A TODO, and what can be done with it, in spoken sentences.

use dayshift_api::Role;
use dayshift_api::work::{Status, Todo, Waiting};

use super::{brief, count, series};
use crate::label;
use crate::todo::Action;

/// How many of the TODOs that it waits for are named.
const MAX_BLOCKERS: usize = 3;

/// All that is worth hearing about it. `due` is its due date in words.
pub fn describe(todo: &Todo, due: Option<String>) -> String {
    let mut sentences = vec![format!("{}, {}, {}", todo.id, brief(&todo.title), status(todo))];
    if !todo.status.is_finished() {
        let due = match due {
            Some(due) if todo.overdue => format!("is overdue. It was due {due}"),
            Some(due) => format!("is due {due}"),
            None => "has no due date".to_owned(),
        };
        sentences.push(format!("It has {} priority and {due}", todo.priority));
    }
    let (source, text) = match (&todo.summary, todo.comments().last()) {
        (Some(summary), _) => ("The summary says", brief(summary)),
        (None, Some(comment)) => ("The last comment says", brief(&comment.text)),
        (None, None) => ("The details say", brief(todo.body())),
    };
    if !text.is_empty() {
        sentences.push(format!("{source}: {text}"));
    }
    sentences.join(". ") + "."
}

fn status(todo: &Todo) -> String {
    let awaited = match todo.waiting {
        None if todo.status == Status::Claimed => {
            return format!("is not done yet. {} is working on it", holder(todo));
        }
        None => return format!("is {}", todo.status),
        Some(Waiting::Parked) => return "is parked".to_owned(),
        Some(Waiting::Question) => "an answer".to_owned(),
        Some(Waiting::Review) => "review".to_owned(),
        Some(Waiting::Parent) => "its parent".to_owned(),
        Some(Waiting::Subtasks) => "its subtasks".to_owned(),
        Some(Waiting::Start) => "its start date".to_owned(),
        Some(Waiting::Dependencies) => {
            let first = todo.blocked_by.iter().take(MAX_BLOCKERS);
            series(&Vec::from_iter(first.map(ToString::to_string)), "and")
        }
    };
    format!("is open, but waits for {awaited}")
}

/// Why a member or an admin is not offered `action`. `None` if they are.
pub fn why_not(action: Action, todo: &Todo, role: Option<Role>) -> Option<String> {
    let offered = Action::offered_for(todo, role);
    if offered.contains(&action) {
        return None;
    }
    let title = brief(&todo.title);
    let holder = holder(todo);
    Some(match (action, todo.status) {
        (Action::Complete, Status::Done)
        | (Action::Cancel, Status::Cancelled)
        | (Action::Reopen, Status::Open) => format!("{title} is already {}.", todo.status),
        (Action::Complete, Status::Open) => format!("{title} already waits for review."),
        (Action::Complete, Status::Claimed) => {
            let or_cancel = if offered.contains(&Action::Cancel) { " or cancel it" } else { "" };
            format!(
                "{holder} is working on {title}, and only its holder can mark it done. You can \
                 comment on it{or_cancel}."
            )
        }
        (Action::Reopen, Status::Claimed) => {
            format!("{title} is not finished. {holder} is working on it.")
        }
        (_, Status::Claimed) => {
            format!("{holder} is working on {title}, and only an admin can take it away.")
        }
        (_, status) => format!("{title} is {status}. Reopen it first."),
    })
}

/// What the speaker should know before saying yes to `action`.
pub fn warning(action: Action, todo: &Todo) -> Option<String> {
    match (action, todo.status) {
        (Action::Cancel, Status::Claimed) => Some(label::will_lose(&holder(todo))),
        (_, Status::Claimed) => Some(format!("{} is working on it.", holder(todo))),
        (Action::Complete, _) if !todo.blocked_by.is_empty() => Some(format!(
            "It still waits for {}.",
            count(todo.blocked_by.len() as u64, "other task")
        )),
        (Action::Reopen, _) | (_, Status::Open) => None,
        (_, status) => Some(format!("It is {status}.")),
    }
}

fn holder(todo: &Todo) -> String {
    brief(todo.claimed_by.as_deref().unwrap_or_default())
}
