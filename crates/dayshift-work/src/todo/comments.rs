//! Comments on a TODO.

use dayshift_api::work::{Comment, CommentKind, EventKind, Page, TodoComments};
use dayshift_api::{Result, TodoId};
use dayshift_store::{Columns, Pipelined, params, record};
use jiff::Timestamp;

use super::record::Record;
use super::{store, words};
use crate::call::{Call, Run};
use crate::transaction::{Work, page};

/// Stores a comment after the TODO's others, makes it findable, and emits no event.
pub(super) fn insert(
    work: &Work<'_>,
    record: &Record,
    author: &str,
    text: &str,
    kind: Option<CommentKind>,
) -> Result<()> {
    let sql = "INSERT INTO todo_comments (workspace, todo, number, at, author, text, kind)
               SELECT ?1, ?2, COALESCE(MAX(number), 0) + 1, ?3, ?4, ?5, ?6
               FROM todo_comments WHERE workspace = ?1 AND todo = ?2";
    work.tx.defer(sql, &params![work.id(), record.number, work.now, author, text, kind])?;
    words::after_comment(work, record.id())
}

/// Adds a comment by `agent`, or else by the caller. Blank text adds none.
pub(crate) fn add(
    work: &mut Work<'_>,
    record: &Record,
    agent: Option<&String>,
    text: Option<&str>,
    kind: Option<CommentKind>,
) -> Result<()> {
    let Some(text) = text.filter(|text| !text.trim().is_empty()) else { return Ok(()) };
    let agent = agent.or(work.agent.as_ref()).cloned();
    let comment = Some(page::shortened(text, 160));
    work.emit(EventKind::TodoCommented { comment }, record.id(), &record.title).by(agent.as_ref());
    insert(work, record, &author(work, agent.as_ref()), text, kind)
}

/// The name under which `agent`, or else the caller, writes.
pub(super) fn author(work: &Work<'_>, agent: Option<&String>) -> String {
    match agent {
        // An agent chooses its own name, so where callers are known it does not stand alone.
        Some(agent) if work.identity.is_some() && *agent != work.actor => {
            format!("{agent}, for {}", work.actor)
        }
        agent => agent.unwrap_or(&work.actor).clone(),
    }
}

/// Up to `limit` of a TODO's comments.
pub(super) fn select<'w>(
    work: &'w Work<'_>,
    todo: i64,
    range: page::Range,
    limit: usize,
) -> Result<Pipelined<'w, Stored>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM todo_comments
         WHERE workspace = ?1 AND todo = ?2 AND {} LIMIT {limit}",
        range.sql("?3"),
    );
    work.tx.pipeline(&sql, &params![work.id(), todo, range.past])
}

pub(super) fn count(work: &Work<'_>, todo: i64) -> Result<u64> {
    let sql = "SELECT COUNT(*) FROM todo_comments WHERE workspace = ?1 AND todo = ?2";
    work.tx.one(sql, &params![work.id(), todo]).map(i64::unsigned_abs)
}

pub(super) static COLUMNS: Columns = Columns::of::<Stored>();

record! {
    /// A row of `todo_comments`.
    pub(super) struct Stored {
        number: i64,
        at: Timestamp,
        author: String,
        text: String,
        kind: Option<CommentKind>,
    }
}

/// A comment as answers show it, and its number.
pub(super) fn shown(work: &Work<'_>, comment: Stored) -> (i64, Comment) {
    let Stored { number, at, author, text, kind } = comment;
    (number, Comment { at: work.moment(at), author, text, kind })
}

impl Run for TodoComments {
    fn run(self, call: &mut Call<'_>) -> Result<Page<Comment>> {
        let limit = page::size(self.limit, 20);
        let range = page::Range::of(self.cursor.as_deref(), self.reverse == Some(true))?;
        let page = call.read(self.workspace.as_deref(), |work, _| {
            let todo = store::load_any(work, &self.id, "id")?.number;
            let total = count(work, todo)?;
            let rows = select(work, todo, range, limit + 1)?.all()?;
            Ok(page::of(rows.into_iter().map(|row| shown(work, row)), limit, total))
        })?;
        page.ok_or_else(|| TodoId::not_found(&self.id, "id"))
    }
}
