//! TODOs, events and workspaces.

use dayshift_api::comma_separated;
use dayshift_api::work::{
    Claim, Comment, Completion, Event, Events, Graph, Page, Todo, TodoRow, Workspace,
};
use dayshift_views::event::columns;
use dayshift_views::terse::{self, due, moment};
use dayshift_views::todo::facts::in_terminal;
use serde::Deserialize;
use serde_json::Value;

use super::table::{headed, paged, table};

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
    Some(paged(&page, rows, "No TODOs match. Add one with: dayshift todo create \"Title\""))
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

/// A TODO in full.
pub(super) fn todo(result: &Value) -> Option<String> {
    Todo::deserialize(result).ok().map(|todo| whole(&todo))
}

/// A TODO that was just changed: its facts, without its long texts.
pub(super) fn changed(result: &Value) -> Option<String> {
    Todo::deserialize(result).ok().map(|todo| facts(&todo, None))
}

pub(super) fn claim(result: &Value) -> Option<String> {
    let claim = Claim::deserialize(result).ok()?;
    let Some((todo, lease)) = claim.todo.zip(claim.lease) else { return claim.reason };
    let finish = format!("When it is done: dayshift todo complete {} --lease {lease}", todo.id);
    Some(format!("{}\n\n{finish}", whole(&todo)))
}

pub(super) fn completion(result: &Value) -> Option<String> {
    let done = Completion::deserialize(result).ok()?;
    Some(facts(&done.todo, Some(("unblocked", comma_separated(&done.unblocked)))))
}

pub(super) fn history(result: &Value) -> Option<String> {
    let page = Page::<Event>::deserialize(result).ok()?;
    Some(paged(
        &page,
        table(page.items.iter().map(columns::in_history)),
        "Nothing has happened to it",
    ))
}

pub(super) fn comments(result: &Value) -> Option<String> {
    let page = Page::<Comment>::deserialize(result).ok()?;
    Some(paged(&page, thread(&page.items), "It has no comments"))
}

pub(super) fn events(result: &Value) -> Option<String> {
    let answer = Events::deserialize(result).ok()?;
    let rows = answer.events.iter().map(columns::in_workspace);
    let lines = [table(rows), format!("Next: --after {}", answer.cursor)];
    Some(lines.join("\n").trim_start().to_owned())
}

pub(super) fn workspaces(result: &Value) -> Option<String> {
    let page = Page::<Workspace>::deserialize(result).ok()?;
    let row = |one: &Workspace| {
        let counts = [one.todos.ready, one.todos.blocked, one.todos.claimed, one.todos.done];
        let rest = [one.timezone.clone(), one.folders.join(", ")];
        [one.name.clone()].into_iter().chain(counts.map(|n| n.to_string())).chain(rest).collect()
    };
    let rows = headed("NAME READY BLOCKED CLAIMED DONE ZONE FOLDER", page.items.iter().map(row));
    Some(paged(&page, rows, "No workspaces yet. The first TODO makes one"))
}

fn whole(todo: &Todo) -> String {
    let steps = todo.checklist.iter().zip(1..).map(|(step, number)| {
        format!("{number}. [{}] {}", if step.done { 'x' } else { ' ' }, step.text)
    });
    let sections = [
        ("Checklist", steps.collect::<Vec<_>>().join("\n")),
        ("Summary", todo.summary.clone().unwrap_or_default()),
        ("Comments", thread(todo.comments())),
        ("History", table(todo.history().iter().map(columns::in_history))),
    ];
    let sections = sections.into_iter().filter(|(_, text)| !text.is_empty());
    let sections = sections.map(|(name, text)| format!("{name}\n{}", indented(&text)));
    let parts = [facts(todo, None), todo.body().trim_end().to_owned()].into_iter().chain(sections);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn facts(todo: &Todo, extra: Option<(&str, String)>) -> String {
    let known = in_terminal(todo).into_iter().chain(extra).filter(|(_, value)| !value.is_empty());
    let lines = table(known.map(|(name, value)| vec![name.to_owned(), value]));
    format!("{}\n{}", table([vec![todo.id.to_string(), todo.title.clone()]]), indented(&lines))
}

fn thread(comments: &[Comment]) -> String {
    let one = |it: &Comment| format!("{}  {}\n{}", moment(it.at), it.author, indented(&it.text));
    comments.iter().map(one).collect::<Vec<_>>().join("\n")
}

fn indented(text: &str) -> String {
    text.lines()
        .map(|line| format!("  {line}").trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}
