//! A TODO as answers show it.

use dayshift_api::work::{
    Comment, Completion, Event, Page, Status, Todo, TodoGet, TodoHistory, Waiting,
};
use dayshift_api::{Error, GroupId, RequirementId, Result, TodoId, comma_separated};
use dayshift_store::{Pipelined, format_once, params};
use dayshift_time::text::quoted;

use super::lane::Lane;
use super::record::Record;
use super::ties::Ties;
use super::{comments, links, store};
use crate::call::{Call, Run};
use crate::transaction::event::{COLUMNS, Stored};
use crate::transaction::{Work, page};
use crate::workspace::Locator;

const MAX_COMMENTS: usize = 50;
const MAX_COMMENT_BYTES: usize = 30_000;
const MAX_EVENTS: usize = 20;
const MAX_NEIGHBOURS: usize = 100;
const MAX_UNBLOCKED: usize = 1000;
/// A completion repeats only a summary as short as this.
const MAX_ECHOED_BYTES: usize = 100;

impl Run for TodoGet {
    fn run(self, call: &mut Call<'_>) -> Result<Todo> {
        let read = |work: &Work<'_>, call: &mut Call<'_>| {
            whole(work, call, store::load(work, &self.id, "id")?)
        };
        call.read(self.workspace.as_deref(), read)?.ok_or_else(|| TodoId::not_found(&self.id, "id"))
    }
}

impl Run for TodoHistory {
    fn run(self, call: &mut Call<'_>) -> Result<Page<Event>> {
        let limit = page::size(self.limit, 20);
        let range = page::Range::of(self.cursor.as_deref(), self.reverse == Some(true))?;
        let page = call.read(self.workspace.as_deref(), |work, _| {
            let id = store::load_any(work, &self.id, "id")?.id().to_string();
            let total = count_events(work, &id)?;
            let events = events(work, &id, range, limit + 1)?.all()?;
            // Only those that the page has room for are made whole.
            let rows = events.into_iter().map(|event| Ok((event.number, event.whole(work)?)));
            page::try_of(rows, limit, total)
        })?;
        page.ok_or_else(|| TodoId::not_found(&self.id, "id"))
    }
}

/// Changes the workspace of the TODO `id`. If there is no such workspace, there is no such TODO.
pub(super) fn changing<T>(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    id: &str,
    change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
) -> Result<T> {
    call.change(workspace, change)?.ok_or_else(|| TodoId::not_found(id, "id"))
}

/// A TODO as a write answers with it: with its links, but no body, comments or history.
pub(crate) fn after_change(work: &Work<'_>, call: &mut Call<'_>, record: Record) -> Result<Todo> {
    Ok(Todo { body: None, ..with_links(work, call, record, Ties::ANY)? })
}

/// A TODO that was completed, and those that this made ready. Its size does not grow with its past.
pub(super) fn completion(
    work: &Work<'_>,
    call: &mut Call<'_>,
    record: Record,
    unblocked: Vec<i64>,
) -> Result<Completion> {
    let mut todo = after_change(work, call, record)?;
    todo.warnings.retain(|warning| *warning != neighbours_are_cut());
    let todo = Todo {
        summary: todo.summary.filter(|summary| page::json_size(summary) <= MAX_ECHOED_BYTES),
        checklist: Vec::new(),
        paths: Vec::new(),
        subtasks: Vec::new(),
        blocks: Vec::new(),
        related: Vec::new(),
        ..todo
    };
    let unblocked = unblocked.into_iter().take(MAX_UNBLOCKED).map(TodoId::new).collect();
    Ok(Completion { todo, unblocked })
}

/// A TODO with all that `todo_get` shows.
pub(super) fn whole(work: &Work<'_>, call: &mut Call<'_>, record: Record) -> Result<Todo> {
    // All are sent before any is read, so that they take one round trip.
    let comments = comments::select(work, record.number, page::Range::LATEST, MAX_COMMENTS)?;
    let history = events(work, &record.id().to_string(), page::Range::LATEST, MAX_EVENTS + 1)?;
    let mut todo = with_links(work, call, record, Ties::ANY)?;
    todo.comments = Some(latest_comments(work, call, comments.all()?));
    todo.history = Some(latest_events(work, call, history.all()?));
    todo.subtask_states = super::list::subtasks(work, &todo.subtasks)?;
    todo.warnings.extend(call.take_warnings());
    Ok(todo)
}

/// A TODO with its links, and the call's warnings.
pub(super) fn with_links(
    work: &Work<'_>,
    call: &mut Call<'_>,
    record: Record,
    ties: Ties,
) -> Result<Todo> {
    let has_neighbours = ties.has_links || ties.is_linked_to || record.derived.subtasks > 0;
    let neighbours = has_neighbours.then(|| neighbours(work, record.number)).transpose()?;
    let group = if ties.has_group { group_of(work, record.number)? } else { None };
    let mut todo = Todo {
        id: record.id(),
        workspace: work.workspace.name.clone(),
        ready: record.is_ready(),
        waiting: record.waiting(),
        overdue: record.is_overdue(work.now),
        anothers_lease: super::lease::is_held_by_another(work, &record),
        approved: record.unlanded && !record.in_review,
        question: record.question.map(|question| *question),
        parked: record.parked,
        not_before: record.not_before.map(|moment| work.moment(moment)),
        paths: record.paths,
        failures: Some(record.failures).filter(|failures| *failures > 0),
        comments: None,
        history: None,
        title: record.title,
        body: Some(record.body),
        status: record.status,
        priority: record.priority,
        labels: record.labels,
        parent: record.parent.map(TodoId::new),
        due: record.due.map(|due| work.due(due.at)),
        repeat: record.schedule.map(|schedule| schedule.rule),
        requirements: record.requirements.into_iter().map(RequirementId::new).collect(),
        claimed_by: record.holder.filter(|_| record.status == Status::Claimed),
        lease_expires: record.lease_expires.map(|moment| work.moment(moment)),
        version: record.version.unsigned_abs(),
        assignee: record.assignee,
        checklist: record.checklist,
        summary: record.summary,
        next: record.successor.map(TodoId::new),
        source: record.source,
        group,
        created_by: record.created_by,
        created_at: work.moment(record.created_at),
        updated_at: work.moment(record.updated_at),
        finished_at: record.finished_at.map(|moment| work.moment(moment)),
        deleted_at: record.deleted_at.map(|moment| work.moment(moment)),
        // These are filled in below. With no `..`, a new field cannot be forgotten.
        depends_on: Vec::new(),
        blocked_by: Vec::new(),
        subtasks: Vec::new(),
        subtask_states: Vec::new(),
        blocks: Vec::new(),
        related: Vec::new(),
        warnings: Vec::new(),
    };
    if let Some(neighbours) = neighbours {
        add_neighbours(call, neighbours.all()?, &mut todo);
    }
    todo.warnings = call.take_warnings();
    Ok(todo)
}

/// How another TODO is linked to this one, its number and its lane.
type Neighbour = (String, i64, String);

fn neighbours<'w>(work: &'w Work<'_>, number: i64) -> Result<Pipelined<'w, Neighbour>> {
    fn incoming(kind: &str) -> String {
        format!(
            "SELECT * FROM (SELECT kind || ' this', todo FROM todo_links
             /*sqlite INDEXED BY todo_links_by_target*/
             WHERE target = ?2 AND workspace = ?1 AND kind = '{kind}'
             ORDER BY todo LIMIT {MAX_NEIGHBOURS}) AS {kind}"
        )
    }
    let sql = format_once!(
        "SELECT kind, other, (SELECT lane FROM todos WHERE workspace = ?1 AND number = other) FROM (
             SELECT kind, target AS other FROM todo_links WHERE workspace = ?1 AND todo = ?2
             UNION ALL {} UNION ALL {}
             UNION ALL SELECT * FROM (SELECT 'subtask', number FROM todos
                 /*sqlite INDEXED BY todos_by_parent*/ WHERE parent = ?2 AND workspace = ?1
                 ORDER BY number LIMIT {MAX_NEIGHBOURS}) AS subtasks
         ) AS neighbours",
        incoming(links::DEPENDS_ON),
        incoming(links::RELATED),
    );
    work.tx.pipeline(sql, &params![work.id(), number])
}

/// Fills in the TODOs that it is linked to. Deleted ones are left out until they are restored.
fn add_neighbours(call: &mut Call<'_>, mut neighbours: Vec<Neighbour>, todo: &mut Todo) {
    // In SQL, setting up the sort would cost more than the rest of the query.
    neighbours.sort_by_key(|(_, other, _)| *other);
    for (kind, other, lane) in neighbours {
        let is = |lanes: &[Lane]| lanes.iter().any(|one| one.name() == lane);
        let list = match kind.as_str() {
            _ if is(&[Lane::Deleted]) => continue,
            links::DEPENDS_ON => {
                if !is(&[Lane::Done, Lane::Cancelled]) {
                    todo.blocked_by.push(TodoId::new(other));
                }
                &mut todo.depends_on
            }
            "depends_on this" => &mut todo.blocks,
            "subtask" => &mut todo.subtasks,
            _ => &mut todo.related,
        };
        list.push(TodoId::new(other));
    }
    todo.related.dedup();
    if todo.subtasks.len().max(todo.blocks.len()) == MAX_NEIGHBOURS {
        call.warnings.add(neighbours_are_cut());
    }
}

fn neighbours_are_cut() -> String {
    format!("subtasks and blocks each stop at {MAX_NEIGHBOURS}")
}

fn latest_comments(
    work: &Work<'_>,
    call: &mut Call<'_>,
    newest_first: Vec<comments::Stored>,
) -> Vec<Comment> {
    let mut shown = Vec::new();
    let mut bytes = 0;
    let mut earlier = 0;
    for (number, comment) in newest_first.into_iter().map(|row| comments::shown(work, row)) {
        bytes += comment.text.len();
        if bytes > MAX_COMMENT_BYTES && !shown.is_empty() {
            break;
        }
        shown.insert(0, comment);
        earlier = number - 1;
    }
    if earlier > 0 {
        call.warnings.add(format!("Earlier comments left out: {earlier}. See todo_comments"));
    }
    shown
}

fn latest_events(work: &Work<'_>, call: &mut Call<'_>, newest_first: Vec<Stored>) -> Vec<Event> {
    if newest_first.len() > MAX_EVENTS {
        call.warnings.add("Earlier history is left out. See todo_history");
    }
    let own =
        |event: Stored| Event { subject: String::new(), title: String::new(), ..event.brief(work) };
    newest_first.into_iter().take(MAX_EVENTS).rev().map(own).collect()
}

fn events<'w>(
    work: &'w Work<'_>,
    id: &str,
    range: page::Range,
    limit: usize,
) -> Result<Pipelined<'w, Stored>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM events /*sqlite INDEXED BY events_by_subject*/
         WHERE subject = ?2 AND workspace = ?1 AND {} LIMIT {limit}",
        range.sql("?3"),
    );
    work.tx.pipeline(&sql, &params![work.id(), id, range.past])
}

pub(super) fn count_events(work: &Work<'_>, id: &str) -> Result<u64> {
    let sql = "SELECT COUNT(*) FROM events WHERE subject = ?2 AND workspace = ?1";
    work.tx.one(sql, &params![work.id(), id]).map(i64::unsigned_abs)
}

/// What to say of a workspace that was not found, lest a slip pass for an empty queue.
pub(crate) fn unknown(call: &Call<'_>, workspace: Option<&str>) -> Option<String> {
    let what = match Locator::parse(workspace?, "workspace").ok()? {
        Locator::Name(name) => quoted(&name),
        // On this machine it is the caller's own repository, and no slip.
        Locator::Folder(_) if call.caller.is_local => return None,
        other => format!("for {other}"),
    };
    Some(format!("There is no workspace {what} yet: its first TODO makes it"))
}

/// Keeps an agent from finishing a TODO whose approved work has yet to land.
pub(super) fn refuse_if_unlanded(record: &Record) -> Result<()> {
    if !record.unlanded {
        return Ok(());
    }
    let message = format!("{} is approved, and is done once its work has landed", record.id());
    Err(Error::invalid("id", message).with_hint("`dayshift run` lands it"))
}

/// The refusal to work on a TODO that is finished or waits.
pub(super) fn not_ready(work: &Work<'_>, record: &Record) -> Error {
    const NEXT: &str = "Leave out id to claim the next ready TODO";
    let id = record.id();
    let by_command = |verb| format!("A person can run `dayshift todo {verb} {id}`");
    let (state, hint) = match record.waiting() {
        None => (
            format!("is {}", record.status),
            "To reopen it, call todo_update with status open".to_owned(),
        ),
        Some(Waiting::Question) => {
            ("waits for the answer to a question".to_owned(), by_command("answer"))
        }
        Some(Waiting::Review) => ("waits for review".to_owned(), by_command("approve")),
        Some(Waiting::Parked) => ("is parked".to_owned(), by_command("resume")),
        Some(Waiting::Parent) => {
            let parent = TodoId::new(record.parent.unwrap_or_default());
            (
                format!(
                    "waits for its parent {parent}: that, or one above it, waits or is cancelled"
                ),
                NEXT.to_owned(),
            )
        }
        Some(Waiting::Dependencies) => {
            let blockers = links::targets(work, record.number, links::DEPENDS_ON)
                .and_then(|targets| links::pending(work, &targets));
            let ids = Vec::from_iter(blockers.into_iter().flatten().take(20).map(TodoId::new));
            let hint = "Finish those first, or leave out id to claim the next ready TODO";
            (format!("is blocked by {}", comma_separated(&ids)), hint.to_owned())
        }
        Some(Waiting::Subtasks) => (
            format!("waits for its unfinished subtasks: {}", record.derived.open_subtasks),
            NEXT.to_owned(),
        ),
        Some(Waiting::Start) => {
            let start = work.moment(record.wakes.unwrap_or_default());
            (
                format!("does not start before {start}"),
                "To start it now, clear its not_before".to_owned(),
            )
        }
    };
    Error::invalid("id", format!("{id} {state}")).with_hint(hint)
}

/// The id of the group whose TODO has this number.
pub(crate) fn group_of(work: &Work<'_>, todo: i64) -> Result<Option<GroupId>> {
    let sql = "SELECT number FROM triage_groups WHERE todo = ?2 AND workspace = ?1";
    let number: Option<i64> = work.tx.pipeline(sql, &params![work.id(), todo])?.first()?;
    Ok(number.map(GroupId::new))
}
