//! What a newcomer to a TODO needs, in Markdown of bounded size.

mod layout;

use std::iter::once;

use dayshift_api::requirement::Criterion;
use dayshift_api::work::{Attempt, Briefing, CommentKind, Outcome, Status, TodoBriefing};
use dayshift_api::{Result, TodoId};
use dayshift_store::{FromRow, Json, Pipelined, lookup, params};

use self::layout::{MAX_BYTES, Section};
use super::record::Record;
use super::ties::Ties;
use super::{attempts, store};
use crate::call::{Call, Run};
use crate::requirement_id;
use crate::transaction::{Work, page};

/// The most entries of most sections.
const MAX_ENTRIES: usize = 8;
/// The most dependencies, and the most subtasks.
const MAX_OUTCOMES: usize = 30;
/// Every subtask is told its parent's goal, so each is told only how that starts.
const MAX_GOAL_BYTES: usize = 700;
/// A question is cut first, so that its answer always has room.
const MAX_QUESTION_BYTES: usize = 300;
const MAX_OPTION_BYTES: usize = 60;

impl Run for TodoBriefing {
    fn run(self, call: &mut Call<'_>) -> Result<Briefing> {
        let found = call.read(self.workspace.as_deref(), |work, _| {
            let record = store::load(work, &self.id, "id")?;
            let briefing = Sources::ask(work, &record, Ties::ANY)?.write(work)?;
            Ok(Briefing { id: record.id(), briefing })
        })?;
        found.ok_or_else(|| TodoId::not_found(&self.id, "id"))
    }
}

/// Another TODO's number, status and title, and its summary or the start of its body.
type Other = (i64, Status, String, Option<String>);
/// A comment's TODO, kind, author and text.
type Said = (i64, Option<CommentKind>, String, String);
/// A requirement's id, title and criteria.
type Requirement = (String, String, Json<Vec<Criterion>>);

/// The queries for a briefing. All are sent before any is read, so that they take one round trip.
pub(super) struct Sources<'w> {
    id: TodoId,
    title: String,
    comments: Option<Pipelined<'w, Said>>,
    dependencies: Option<Pipelined<'w, Other>>,
    parents: Option<Pipelined<'w, Other>>,
    subtasks: Option<Pipelined<'w, Other>>,
    attempts: Option<Pipelined<'w, attempts::Stored>>,
    requirements: Vec<Pipelined<'w, Requirement>>,
}

impl<'w> Sources<'w> {
    pub(super) fn ask(work: &'w Work<'_>, record: &Record, ties: Ties) -> Result<Self> {
        // It is also told what was decided above it, and what its parents depend on.
        let has_parent = record.parent.is_some();
        let has_comments = has_parent || ties.has_comments;
        let has_dependencies = has_parent || ties.has_links;
        let has_subtasks = record.derived.subtasks > 0;
        let requirements = record.requirements.iter().take(MAX_ENTRIES + 1);
        Ok(Self {
            id: record.id(),
            title: record.title.clone(),
            comments: has_comments.then(|| comments(work, record)).transpose()?,
            dependencies: has_dependencies.then(|| dependencies(work, record)).transpose()?,
            parents: has_parent.then(|| parents(work, record)).transpose()?,
            subtasks: has_subtasks.then(|| subtasks(work, record)).transpose()?,
            attempts: ended_attempts(work, record)?,
            requirements: requirements.map(|id| requirement(work, id)).collect::<Result<_>>()?,
        })
    }

    pub(super) fn write(self, work: &Work<'_>) -> Result<String> {
        let (decisions, remarks) = sort_comments(&rows(self.comments)?, self.id);
        let attempts = rows(self.attempts)?.into_iter().rev();
        let attempts = attempts.map(|row| attempt(row.shown(work))).collect();
        let goals = rows(self.parents)?.iter().map(goal).collect();
        let mut dependencies = rows(self.dependencies)?;
        let subtasks = rows(self.subtasks)?;
        dependencies.retain(|other| !subtasks.contains(other));
        let dependencies = dependencies.iter().map(outcome).collect();
        let subtasks = subtasks.iter().map(outcome).collect();
        let criteria = rows(self.requirements)?.into_iter().map(criteria).collect();
        let mut sections = [
            Section::new("What people decided", 4, MAX_ENTRIES, decisions),
            Section::new("Earlier attempts", 2, MAX_ENTRIES, attempts),
            Section::new("Part of", 1, MAX_ENTRIES, goals),
            Section::new("Builds on", 1, MAX_OUTCOMES, dependencies),
            Section::new("Subtasks to check before you complete it", 1, MAX_OUTCOMES, subtasks),
            Section::new("Must meet", 2, MAX_ENTRIES, criteria),
            Section::new("Comments, latest first", 1, MAX_ENTRIES, remarks),
        ];
        Ok(layout::fit(&format!("{} {}", self.id, self.title), &mut sections))
    }
}

fn rows<'w, T: FromRow>(queries: impl IntoIterator<Item = Pipelined<'w, T>>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for query in queries {
        all.extend(query.all()?);
    }
    Ok(all)
}

/// The start of a query with the table `line`: `record` at level 0, and the nearest TODOs above it.
fn with_line(record: &Record) -> String {
    const OWN: &str = "SELECT number, parent, 0 FROM todos WHERE workspace = ?1 AND number = ?2";
    if record.parent.is_none() {
        return "WITH line (member, level) AS (SELECT CAST(?2 AS BIGINT), 0)".to_owned();
    }
    format!(
        "WITH RECURSIVE line (member, above, level) AS (
             {OWN} UNION ALL SELECT found.number, found.parent, level + 1 FROM line {}
             AND found.deleted_at IS NULL AND level <= {MAX_ENTRIES})",
        lookup("todos", "found.number = line.above"),
    )
}

/// The columns of an [`Other`].
fn other(text: &str) -> String {
    format!("found.number, found.status, found.title, substr(found.{text}, 1, {MAX_BYTES})")
}

/// What people decided on it and above it, and its own plain comments. The latest come first.
fn comments<'w>(work: &'w Work<'_>, record: &Record) -> Result<Pipelined<'w, Said>> {
    let said = format!(
        "SELECT found.todo, found.kind, found.author, substr(found.text, 1, {MAX_BYTES}) AS text,
             found.number, level FROM line {}",
        lookup("todo_comments", "found.todo = line.member"),
    );
    let sql = format!(
        "{} SELECT todo, kind, author, text FROM (
             SELECT * FROM ({said} AND found.kind IN ('question', 'answer', 'rejection', 'resumption')
                 ORDER BY level, found.number DESC LIMIT 3 * {MAX_ENTRIES}) AS decisions
             UNION ALL SELECT * FROM (
                 SELECT todo, kind, author, substr(text, 1, {MAX_BYTES}), number, 0 AS level
                 FROM todo_comments WHERE workspace = ?1 AND todo = ?2 AND kind IS NULL
                 ORDER BY number DESC LIMIT {MAX_ENTRIES} + 1) AS remarks
         ) AS said ORDER BY level, number DESC",
        with_line(record),
    );
    work.tx.pipeline(&sql, &params![work.id(), record.number])
}

/// What it waited for, itself or through its parents. What was cancelled comes first.
fn dependencies<'w>(work: &'w Work<'_>, record: &Record) -> Result<Pipelined<'w, Other>> {
    let sql = format!(
        "{}, needed (other, level) AS (
             SELECT found.target, MIN(level) FROM line {} AND (level = 0 OR found.loops = 0)
             GROUP BY found.target
         ) SELECT {} FROM needed {}
         AND found.status IN ('cancelled', 'done') AND found.deleted_at IS NULL
         ORDER BY found.status, level, found.number LIMIT {MAX_OUTCOMES} + 1",
        with_line(record),
        lookup("todo_links", "found.todo = line.member AND found.kind = 'depends_on'"),
        other("summary"),
        lookup("todos", "found.number = needed.other"),
    );
    work.tx.pipeline(&sql, &params![work.id(), record.number])
}

/// The nearest comes first.
fn parents<'w>(work: &'w Work<'_>, record: &Record) -> Result<Pipelined<'w, Other>> {
    let sql = format!(
        "{} SELECT {} FROM line {} AND level > 0 ORDER BY level",
        with_line(record),
        other("body"),
        lookup("todos", "found.number = line.member"),
    );
    work.tx.pipeline(&sql, &params![work.id(), record.number])
}

fn subtasks<'w>(work: &'w Work<'_>, record: &Record) -> Result<Pipelined<'w, Other>> {
    let sql = format!(
        "SELECT {} FROM todos AS found /*sqlite INDEXED BY todos_by_parent*/
         WHERE parent = ?2 AND workspace = ?1 AND deleted_at IS NULL
         ORDER BY number LIMIT {MAX_OUTCOMES} + 1",
        other("summary"),
    );
    work.tx.pipeline(&sql, &params![work.id(), record.number])
}

/// The last few, oldest first.
fn ended_attempts<'w>(
    work: &'w Work<'_>,
    record: &Record,
) -> Result<Option<Pipelined<'w, attempts::Stored>>> {
    let ended = record.attempts.saturating_sub(u32::from(record.status == Status::Claimed));
    if ended == 0 {
        return Ok(None);
    }
    let shown = ended.min(MAX_ENTRIES as u32 + 1);
    attempts::select(work, record.number, (ended - shown).into(), shown as usize).map(Some)
}

fn requirement<'w>(work: &'w Work<'_>, id: &str) -> Result<Pipelined<'w, Requirement>> {
    let sql = "SELECT id, title, criteria FROM requirements
               WHERE id_key = ?2 AND workspace = ?1 AND deleted_at IS NULL";
    work.tx.pipeline(sql, &params![work.id(), requirement_id::key(id)])
}

/// Sorts comments, the latest first, into what people decided and the rest.
fn sort_comments(said: &[Said], own: TodoId) -> (Vec<String>, Vec<String>) {
    let mut decisions = Vec::new();
    let mut remarks = Vec::new();
    for (place, (todo, kind, author, text)) in said.iter().enumerate() {
        let id = TodoId::new(*todo);
        let about = if id == own { String::new() } else { format!(" on {id}") };
        let told = |verb: &str| entry(&format!("{author} {verb}{about}"), Some(text));
        match kind {
            Some(CommentKind::Answer) => {
                let asked = said[place..].iter().find(|it| it.1 == Some(CommentKind::Question));
                let asked = asked.map(|asked| question(&asked.3));
                let asked = entry("Asked", asked.as_deref());
                decisions.push(format!("{asked}\n{}", told("answered")));
            }
            Some(CommentKind::Rejection) => decisions.push(told("rejected the work")),
            Some(CommentKind::Resumption) => decisions.push(told("resumed it")),
            Some(_) => {}
            None => remarks.push(entry(author, Some(text))),
        }
    }
    (decisions, remarks)
}

/// The start of a question, and of each of its options, since the answer may give one's number.
fn question(in_full: &str) -> String {
    let (text, options) = in_full.split_at(in_full.rfind("\n1. ").unwrap_or(in_full.len()));
    let options = options.lines().skip(1).map(|line| page::shortened(line, MAX_OPTION_BYTES));
    Vec::from_iter(once(page::shortened(text, MAX_QUESTION_BYTES)).chain(options)).join("\n")
}

fn attempt(Attempt { agent, outcome, note, facts, .. }: Attempt) -> String {
    // A question stands with its answer.
    let note = note.filter(|_| outcome != Some(Outcome::Asked));
    let outcome = outcome.map(|outcome| outcome.to_string());
    let branch = facts.branch.map(|branch| format!("branch {branch}"));
    let commit = facts.commit.map(|commit| format!("commit {commit}"));
    let known = Vec::from_iter([outcome, branch, commit].into_iter().flatten());
    entry(&format!("{agent} ({})", known.join(", ")), note.as_deref())
}

fn goal((number, _, title, body): &Other) -> String {
    let head = format!("{} {title}", TodoId::new(*number));
    page::shortened(&entry(&head, body.as_deref()), MAX_GOAL_BYTES)
}

fn outcome((number, status, title, summary): &Other) -> String {
    let id = TodoId::new(*number);
    // A long title must leave room for the summary.
    let title = page::shortened(title, 60);
    let head = match status {
        Status::Done => format!("{id} {title}"),
        Status::Cancelled => format!("{id} was cancelled, and not done: {title}"),
        Status::Open | Status::Claimed => format!("{id} is not finished: {title}"),
    };
    entry(&head, summary.as_deref())
}

fn criteria((id, title, Json(criteria)): Requirement) -> String {
    let line = |it: &Criterion| format!("\n- [{}] {}", if it.met { 'x' } else { ' ' }, it.text);
    format!("{id} {title}{}", String::from_iter(criteria.iter().map(line)))
}

fn entry(head: &str, text: Option<&str>) -> String {
    match text.map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) => format!("{head}: {text}"),
        None => head.to_owned(),
    }
}
