//! One TODO: its facts and texts, its claims and its attempts.

use dayshift_api::comma_separated;
use dayshift_api::work::{
    Attempt, Briefing, Claim, Comment, Completion, Inspection, LinkedRequirement, LinkedTodo, Page,
    Question, Status, Subtask, Todo,
};
use dayshift_views::crew::words;
use dayshift_views::event::columns;
use dayshift_views::label;
use dayshift_views::terse::{self, moment};
use dayshift_views::todo::facts::in_terminal;
use serde::Deserialize;
use serde_json::Value;

use super::table::{paged, paragraphs, table};

/// A TODO in full.
pub(super) fn todo(result: &Value) -> Option<String> {
    Todo::deserialize(result).ok().map(|todo| whole(&todo))
}

/// A TODO's facts, and a line for each thing that it is linked to.
pub(super) fn inspection(result: &Value) -> Option<String> {
    let found = Inspection::deserialize(result).ok()?;
    let todo = |it: &LinkedTodo| {
        let relation =
            serde_json::json!(it.relation).as_str().unwrap_or_default().replace('_', " ");
        let state = label::status(it.status, it.waiting).text;
        let state = if it.deleted { "deleted".to_owned() } else { state };
        vec![relation, it.id.to_string(), state, it.title.clone()]
    };
    let requirement = |it: &LinkedRequirement| {
        let state = if it.deleted { "deleted" } else { "" };
        let title = it.title.clone().unwrap_or_default();
        vec!["requirement".to_owned(), it.id.to_string(), state.to_owned(), title]
    };
    let links = found.linked.iter().map(todo).chain(found.requirements.iter().map(requirement));
    let moved = found.moved_to.map(|to| ("moved to", format!("{} in {}", to.id, to.workspace)));
    let progress =
        found.progress.map(|it| ("subtasks done", format!("{} of {}", it.done, it.total)));
    Some(paragraphs([facts(&found.todo, moved.or(progress)), section("Links", &table(links))]))
}

/// A TODO that was just changed: its facts, without its long texts.
pub(super) fn changed(result: &Value) -> Option<String> {
    let todo = Todo::deserialize(result).ok()?;
    Some(paragraphs([facts(&todo, None), hold(&todo), way_out(&todo)]))
}

/// A TODO that was changed along with others: what has become of it.
pub(super) fn in_a_line(result: &Value) -> Option<String> {
    let todo = Todo::deserialize(result).ok()?;
    let unblocked = Completion::deserialize(result).map(|done| done.unblocked).unwrap_or_default();
    let mut state = terse::status(&todo);
    if !unblocked.is_empty() {
        state += &format!("; unblocked {}", comma_separated(&unblocked));
    }
    Some(line([todo.id.to_string(), todo.title, format!("({state})")]))
}

pub(super) fn claim(result: &Value) -> Option<String> {
    let claim = Claim::deserialize(result).ok()?;
    let Some((todo, lease)) = claim.todo.zip(claim.lease) else {
        let outlook = match claim.finished? {
            true => "The queue is finished: more work needs a person or a start date",
            false => "More may become ready. To wait for it, add --wait-seconds 50",
        };
        return Some(format!("{}\n{outlook}", claim.reason?));
    };
    // Its first line is the title again.
    let briefing = claim.briefing.as_deref().and_then(|text| text.split_once('\n'));
    let briefing = section("Briefing", briefing.map_or("", |(_, rest)| rest.trim()));
    let finish = format!("When it is done: dayshift todo complete {} --lease {lease}", todo.id);
    Some(paragraphs([whole(&todo), briefing, finish]))
}

pub(super) fn briefing(result: &Value) -> Option<String> {
    Some(Briefing::deserialize(result).ok()?.briefing.trim_end().to_owned())
}

pub(super) fn completion(result: &Value) -> Option<String> {
    let done = Completion::deserialize(result).ok()?;
    let unblocked = ("unblocked", comma_separated(&done.unblocked));
    Some(paragraphs([facts(&done.todo, Some(unblocked)), way_out(&done.todo)]))
}

pub(super) fn comments(result: &Value) -> Option<String> {
    let page = Page::<Comment>::deserialize(result).ok()?;
    Some(paged(&page, thread(&page.items), "It has no comments"))
}

pub(super) fn attempts(result: &Value) -> Option<String> {
    let page = Page::<Attempt>::deserialize(result).ok()?;
    let heads = table(page.items.iter().map(attempt));
    let with_note = |(head, attempt): (&str, &Attempt)| match &attempt.note {
        Some(note) => format!("{head}\n{}", indented(&indented(note))),
        None => head.to_owned(),
    };
    let rows = Vec::from_iter(heads.lines().zip(&page.items).map(with_note)).join("\n");
    Some(paged(&page, rows, "Nobody has claimed it"))
}

fn attempt(attempt: &Attempt) -> Vec<String> {
    let took = attempt.end.map(|end| end.timestamp().duration_since(attempt.start.timestamp()));
    let outcome = words::outcome(attempt.outcome, attempt.failed).text;
    let facts = &attempt.facts;
    let facts = [
        facts.branch.as_ref().map(|branch| format!("branch {branch}")),
        facts.commit.as_ref().map(|commit| format!("commit {commit}")),
        facts.tokens.map(|tokens| label::counted(tokens.into(), "token")),
        facts.cost.map(|cost| format!("${cost:.2}")),
    ];
    vec![
        format!("{}.", attempt.number),
        moment(attempt.start),
        attempt.agent.clone(),
        outcome.replace('_', " "),
        took.map(|took| label::span(took.as_secs().unsigned_abs())).unwrap_or_default(),
        Vec::from_iter(facts.into_iter().flatten()).join(", "),
    ]
}

/// A TODO whose steps were just changed.
pub(super) fn steps(result: &Value) -> Option<String> {
    let todo = Todo::deserialize(result).ok()?;
    Some(paragraphs([line([todo.id.to_string(), todo.title.clone()]), checklist(&todo)]))
}

fn checklist(todo: &Todo) -> String {
    let steps = todo.checklist.iter().zip(1..).map(|(step, number)| {
        format!("{number}. [{}] {}", if step.done { 'x' } else { ' ' }, step.text)
    });
    section("Checklist", &steps.collect::<Vec<_>>().join("\n"))
}

fn whole(todo: &Todo) -> String {
    paragraphs([
        facts(todo, None),
        hold(todo),
        todo.body().trim_end().to_owned(),
        subtasks(&todo.subtask_states),
        checklist(todo),
        section("Summary", todo.summary.as_deref().unwrap_or_default()),
        section("Comments", &thread(todo.comments())),
        section("History", &table(todo.history().iter().map(columns::in_history))),
        way_out(todo),
    ])
}

fn facts(todo: &Todo, extra: Option<(&str, String)>) -> String {
    let known = in_terminal(todo).into_iter().chain(extra).filter(|(_, value)| !value.is_empty());
    let lines = table(known.map(|(name, value)| vec![name.to_owned(), value]));
    format!("{}\n{}", line([todo.id.to_string(), todo.title.clone()]), indented(&lines))
}

/// Its open question, and why it is parked.
fn hold(todo: &Todo) -> String {
    let asked = todo.question.as_ref().map(question).unwrap_or_default();
    paragraphs([asked, section("Parked", todo.parked.as_deref().unwrap_or_default())])
}

fn question(question: &Question) -> String {
    let options = question.options.iter().zip(1..);
    let options = table(options.map(|(option, number)| vec![format!("{number}. {option}")]));
    let heading = line([format!("Question from {}", question.asked_by)]);
    section(&heading, format!("{}\n{options}", question.text).trim_end())
}

fn way_out(todo: &Todo) -> String {
    todo.waiting.and_then(|waiting| terse::way_out(todo.id, waiting)).unwrap_or_default()
}

fn subtasks(all: &[Subtask]) -> String {
    let count = |status| all.iter().filter(|one| one.status == status).count();
    let wanted = all.len() - count(Status::Cancelled);
    let row =
        |one: &Subtask| vec![one.id.to_string(), terse::subtask_status(one), one.title.clone()];
    section(
        &format!("Subtasks ({} of {wanted} done)", count(Status::Done)),
        &table(all.iter().map(row)),
    )
}

fn thread(comments: &[Comment]) -> String {
    let one = |comment: &Comment| {
        let author = match comment.kind {
            Some(_) => format!("{} {}", comment.author, label::commented(comment.kind)),
            None => comment.author.clone(),
        };
        format!("{}\n{}", line([moment(comment.at), author]), indented(&comment.text))
    };
    comments.iter().map(one).collect::<Vec<_>>().join("\n")
}

/// Cells on one line, whatever line breaks they hold.
fn line(cells: impl Into<Vec<String>>) -> String {
    table([cells.into()])
}

/// `text` under a heading, or nothing if it is empty.
fn section(heading: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{heading}\n{}", indented(text)) }
}

fn indented(text: &str) -> String {
    text.lines()
        .map(|line| format!("  {line}").trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}
