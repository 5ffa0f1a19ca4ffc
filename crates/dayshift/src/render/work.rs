//! Lists of TODOs, events and workspaces.

use dayshift_api::TodoId;
use dayshift_api::work::{Event, Events, Graph, Page, Planned, TodoRow, Waiting, Workspace};
use dayshift_views::event::columns;
use dayshift_views::label;
use dayshift_views::terse::{self, due, moment};
use serde::Deserialize;
use serde_json::Value;

use super::table::{headed, paged, paragraphs, table};
use crate::terminal;

pub(super) fn list(result: &Value) -> Option<String> {
    let page = Page::<TodoRow>::deserialize(result).ok()?;
    let row = |row: &TodoRow| {
        let labels = Some(&row.labels).filter(|labels| !labels.is_empty());
        let labels = labels.map(|labels| format!("  [{}]", labels.join(", "))).unwrap_or_default();
        let due = due(row.due, row.overdue);
        vec![
            row.id.to_string(),
            row.priority.to_string(),
            terse::row_status(row),
            due,
            format!("{}{labels}", row.title),
        ]
    };
    let rows = headed("ID PRIORITY STATUS DUE TITLE", page.items.iter().map(row));
    let rows = paged(&page, rows, "No TODOs match. Add one with: dayshift todo create \"Title\"");
    let way_out = |waiting| {
        let first = page.items.iter().find(|row| row.waiting == Some(waiting))?;
        terse::way_out(first.id, waiting)
    };
    let ways_out = [Waiting::Question, Waiting::Review, Waiting::Parked].map(way_out);
    Some(paragraphs([rows, Vec::from_iter(ways_out.into_iter().flatten()).join("\n")]))
}

pub(super) fn planned(result: &Value) -> Option<String> {
    let mut ids = Vec::from_iter(Planned::deserialize(result).ok()?.ids);
    ids.sort_by_key(|(_, id)| *id);
    // Only a result's values are made safe beforehand, and these are its names.
    let row =
        |(key, id): (String, TodoId)| vec![id.to_string(), terminal::escape_controls(&key).into()];
    Some(headed("ID KEY", ids.into_iter().map(row)))
}

pub(super) fn graph(result: &Value) -> Option<String> {
    let graph = Graph::deserialize(result).ok()?;
    if graph.todos.is_empty() {
        return Some("No TODO waits for another".to_owned());
    }
    let row = |row: &TodoRow| {
        let links = graph.dependencies.iter().filter(|link| link.todo == row.id);
        let needed = links.map(|link| link.depends_on.to_string()).collect::<Vec<_>>().join(", ");
        vec![row.id.to_string(), terse::row_status(row), needed, row.title.clone()]
    };
    let more = if graph.more { "\nThere are more. To see them, raise --limit" } else { "" };
    Some(headed("ID STATUS NEEDS TITLE", graph.todos.iter().map(row)) + more)
}

pub(super) fn history(result: &Value) -> Option<String> {
    let page = Page::<Event>::deserialize(result).ok()?;
    Some(paged(
        &page,
        table(page.items.iter().map(columns::in_history)),
        "Nothing has happened to it",
    ))
}

pub(super) fn events(result: &Value) -> Option<String> {
    let answer = Events::deserialize(result).ok()?;
    let rows = answer.events.iter().map(columns::in_workspace);
    let lines = [table(rows), format!("Next: --after {}", answer.cursor)];
    Some(lines.join("\n").trim_start().to_owned())
}

pub(super) fn workspaces(result: &Value) -> Option<String> {
    let page = Page::<Workspace>::deserialize(result).ok()?;
    if page.items.iter().any(|one| one.deleted_at.is_some()) {
        let row = |one: &Workspace| {
            let deleted = one.deleted_at.map(moment).unwrap_or_default();
            vec![one.name.clone(), deleted, one.folders.join(", ")]
        };
        return Some(paged(&page, headed("NAME DELETED FOLDER", page.items.iter().map(row)), ""));
    }
    let row = |one: &Workspace| {
        let counts = [one.todos.ready, one.todos.blocked, one.todos.claimed, one.todos.done];
        let rest = [one.timezone.clone(), one.folders.join(", ")];
        [one.name.clone()].into_iter().chain(counts.map(|n| n.to_string())).chain(rest).collect()
    };
    let rows = headed("NAME READY BLOCKED CLAIMED DONE ZONE FOLDER", page.items.iter().map(row));
    Some(paged(&page, rows, "No workspaces yet. The first TODO makes one"))
}

pub(super) fn deleted_workspace(result: &Value) -> Option<String> {
    let Workspace { name, todos, .. } = Workspace::deserialize(result).ok()?;
    let open = label::counted_plainly(todos.ready + todos.blocked, "open TODO");
    let undo = format!("dayshift workspace restore {}", dayshift_api::terminal::shell_word(&name));
    Some(format!("The workspace {name} is deleted, with {open}. Undo with: {undo}"))
}
