//! A TODO's fields as names and values, in the order shown. A new field goes in both lists.

use dayshift_api::comma_separated;
use dayshift_api::work::{Todo, Waiting};

use crate::{Scope, label, terse};

/// The most ids that a sentence names.
const MAX_BLOCKERS: usize = 5;

/// For the web and Director, which show its status, labels and links elsewhere.
pub(super) fn on_screen(todo: &Todo, scope: &Scope) -> Vec<(&'static str, String)> {
    let when = |moment| label::in_full(&scope.zoned(moment));
    let all = [
        ("Starts", todo.not_before.map(|start| when(start.timestamp()))),
        ("Due", todo.due.map(|due| when(due.timestamp()))),
        ("Repeats", todo.repeat.clone()),
        ("Assignee", todo.assignee.clone()),
        ("Paths", Some(todo.paths.join(", ")).filter(|paths| !paths.is_empty())),
        ("Failures", todo.failures.map(|failures| failures.to_string())),
        ("Added", Some(format!("{} by {}", when(todo.created_at.timestamp()), todo.created_by))),
        ("Finished", todo.finished_at.map(|at| when(at.timestamp()))),
        ("Removed", todo.deleted_at.map(|at| when(at.timestamp()))),
        ("Source", source(todo)),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Where it was imported from, less the digest by which a plan's task is recognised.
fn source(todo: &Todo) -> Option<String> {
    let source = todo.source.as_deref()?;
    Some(source.split_once("#=").map_or(source, |(plan, _)| plan).to_owned())
}

/// Why no agent can take it, if it is open.
pub(super) fn waits(todo: &Todo, scope: &Scope) -> Option<String> {
    Some(match todo.waiting? {
        Waiting::Question => "It waits for the answer to its question".to_owned(),
        Waiting::Review => "Its work waits for a review".to_owned(),
        Waiting::Parked => {
            let reason = todo.parked.as_deref().unwrap_or_default().trim_end_matches('.');
            format!("It is parked until someone resumes it: {reason}")
        }
        Waiting::Parent => {
            format!(
                "It waits because {}, or a TODO above that, waits or is cancelled",
                todo.parent?
            )
        }
        Waiting::Dependencies => match todo.blocked_by.len() {
            ..=MAX_BLOCKERS => {
                format!("It waits for {} to finish", comma_separated(&todo.blocked_by))
            }
            count => format!("It waits for {count} TODOs to finish"),
        },
        Waiting::Subtasks => "It waits for its subtasks to finish".to_owned(),
        Waiting::Start => {
            let start = scope.zoned(todo.not_before?.timestamp());
            format!("It does not start before {}", label::in_full(&start))
        }
    })
}

/// For the command line. A value is empty if the TODO has none.
pub fn in_terminal(todo: &Todo) -> Vec<(&'static str, String)> {
    let text = |value: &Option<String>| value.clone().unwrap_or_default();
    // Where their states are known, they have a table of their own.
    let subtasks = if todo.subtask_states.is_empty() {
        comma_separated(&todo.subtasks)
    } else {
        String::new()
    };
    vec![
        ("status", terse::status(todo)),
        ("failures", todo.failures.map(|count| count.to_string()).unwrap_or_default()),
        ("priority", todo.priority.to_string()),
        ("not before", todo.not_before.map(terse::moment).unwrap_or_default()),
        ("due", terse::due(todo.due, todo.overdue)),
        ("repeat", text(&todo.repeat)),
        ("next", comma_separated(todo.next.as_slice())),
        ("labels", todo.labels.join(", ")),
        ("assignee", text(&todo.assignee)),
        ("paths", todo.paths.join(", ")),
        ("parent", comma_separated(todo.parent.as_slice())),
        ("subtasks", subtasks),
        ("depends on", comma_separated(&todo.depends_on)),
        ("blocks", comma_separated(&todo.blocks)),
        ("related", comma_separated(&todo.related)),
        ("requirements", comma_separated(&todo.requirements)),
        ("group", comma_separated(todo.group.as_slice())),
        ("source", text(&source(todo))),
        ("workspace", todo.workspace.clone()),
    ]
}
