//! `workspace_status`. Each list is the start of one index, so its cost does not grow with the queue.

pub(crate) mod needs;
mod parents;
mod since;
#[cfg(test)]
mod tests;

use dayshift_api::work::{
    Completed, InProgress, NextStart, StallReason, Stalled, StatusReport, StatusTotals,
    WorkspaceStatus, event_type,
};
use dayshift_api::{Result, TodoId};
use dayshift_store::{Param, lookup, params};
use jiff::Timestamp;

use crate::call::{Call, Run};
use crate::todo::record::{COLUMNS, Record, TO_LAND};
use crate::todo::{self, view};
use crate::transaction::Work;
use crate::transaction::page::{self, shortened};
use crate::workspace::Workspace;

const DEFAULT_ROWS: usize = 20;
const TITLE_BYTES: usize = 200;
const SUMMARY_BYTES: usize = 400;

impl Run for WorkspaceStatus {
    fn run(self, call: &mut Call<'_>) -> Result<StatusReport> {
        let workspace = self.workspace.as_deref();
        let found = call.read(workspace, |work, call| {
            let since = since::read(&work.workspace, call, self.since.as_deref())?;
            report(work, since, page::size(self.limit, DEFAULT_ROWS))
        })?;
        let report = match found {
            Some(report) => report,
            None => before_the_first_write(call, &self)?,
        };
        Ok(StatusReport { warnings: call.take_warnings(), ..report })
    }
}

fn before_the_first_write(call: &mut Call<'_>, input: &WorkspaceStatus) -> Result<StatusReport> {
    let name = call.locate_by_name(input.workspace.as_deref())?.name();
    let workspace = Workspace::unsaved(name, &call.service.time);
    let since = since::read(&workspace, call, input.since.as_deref())?;
    if let Some(note) = view::unknown(call, input.workspace.as_deref()) {
        call.warnings.add(note);
    }
    let moment = |at: Timestamp| {
        dayshift_api::Moment::new(&at.to_zoned_datetime(workspace.zone.rules().clone()))
    };
    Ok(StatusReport {
        now: moment(call.now),
        since: moment(since),
        workspace: workspace.name,
        ..StatusReport::default()
    })
}

fn report(work: &Work<'_>, since: Timestamp, limit: usize) -> Result<StatusReport> {
    let todos = todo::counts(work)?;
    let held = Range::of_lane("held").first(work, limit)?;
    let claimed = Range::of_lane("claimed").first(work, limit)?;
    let (done, done_total) = done(work, since, limit)?;
    let (stalled, stalled_total) = stalled(work, limit)?;
    let (parents, parents_total) = parents::progress(work, limit)?;
    Ok(StatusReport {
        workspace: work.workspace.name.clone(),
        now: work.moment(work.now),
        since: work.moment(since),
        needs_you: needs::rows(work, held)?,
        stalled,
        done,
        working: claimed.into_iter().map(|todo| in_progress(work, todo)).collect::<Result<_>>()?,
        parents,
        totals: StatusTotals {
            needs_you: todos.needs_you.unwrap_or(0),
            stalled: stalled_total,
            done: done_total,
            working: todos.claimed,
            parents: parents_total,
        },
        todos,
        next_start: next_start(work)?,
        warnings: Vec::new(),
    })
}

/// A stretch of one index of `todos`.
struct Range {
    index: &'static str,
    /// It repeats a partial index's own condition, which is how the databases know that it fits.
    condition: String,
    /// The index's columns after those that the condition fixes.
    order: &'static str,
    /// The condition's `?2`.
    bound: Option<String>,
}

impl Range {
    fn new(index: &'static str, condition: &str, order: &'static str) -> Self {
        Self { index, condition: condition.to_owned(), order, bound: None }
    }

    fn of_lane(lane: &str) -> Self {
        Self::new("todos_by_place", &format!("lane = '{lane}'"), "place")
    }

    fn select(&self, columns: &str, limit: u64) -> String {
        let Self { index, condition, order, .. } = self;
        format!(
            "SELECT {columns} FROM todos /*sqlite INDEXED BY {index}*/
             WHERE workspace = ?1 AND {condition} ORDER BY {order} LIMIT {limit}"
        )
    }

    fn values(&self, work: &Work<'_>) -> Vec<Param<'static>> {
        let values = params![work.id(), self.bound].map(Param::into_owned);
        values.into_iter().take(1 + usize::from(self.bound.is_some())).collect()
    }

    fn first(&self, work: &Work<'_>, limit: usize) -> Result<Vec<Record>> {
        let page = self.select(&format!("number, {}", self.order), limit as u64);
        let sql = format!(
            "SELECT {} FROM ({page}) AS page {} ORDER BY page.{}",
            COLUMNS.map(|name| format!("found.{name}")),
            lookup("todos", "found.number = page.number"),
            self.order.replace(", ", ", page."),
        );
        work.tx.all(&sql, &self.values(work))
    }

    fn count(&self, work: &Work<'_>) -> Result<u64> {
        let rows = self.select("1", StatusTotals::MAX_COUNTED);
        let sql = format!("SELECT COUNT(*) FROM ({rows}) AS counted");
        Ok(work.tx.one::<i64>(&sql, &self.values(work))?.unsigned_abs())
    }
}

fn title(todo: &Record) -> String {
    shortened(&todo.title, TITLE_BYTES)
}

/// When an event of this type last happened to a TODO, and whose doing it was.
fn last_event(work: &Work<'_>, id: TodoId, kind: &str) -> Result<Option<(Timestamp, String)>> {
    // The sum keeps PostgreSQL from reading the whole log backwards, by its primary key.
    let sql =
        "SELECT at, COALESCE(agent, actor) FROM events /*sqlite INDEXED BY events_by_subject*/
               WHERE subject = ?2 AND workspace = ?1 AND type = ?3
               ORDER BY number /*postgres + 0*/ DESC LIMIT 1";
    work.tx.first(sql, &params![work.id(), id.to_string(), kind])
}

fn done(work: &Work<'_>, since: Timestamp, limit: usize) -> Result<(Vec<Completed>, u64)> {
    let range = Range {
        bound: Some(Record::last_place_finished_at(since)),
        ..Range::new("todos_by_place", "lane = 'done' AND place <= ?2", "place")
    };
    let mut rows = Vec::new();
    for todo in range.first(work, limit)? {
        let by = match &todo.holder {
            Some(holder) => Some(holder.clone()),
            None => last_event(work, todo.id(), event_type::TODO_COMPLETED)?.map(|(_, by)| by),
        };
        rows.push(Completed {
            id: todo.id(),
            title: title(&todo),
            at: work.moment(todo.finished_at.unwrap_or(todo.created_at)),
            by,
            summary: todo.summary.map(|summary| shortened(&summary, SUMMARY_BYTES)),
        });
    }
    Ok((rows, range.count(work)?))
}

fn in_progress(work: &Work<'_>, todo: Record) -> Result<InProgress> {
    let sql =
        "SELECT started_at FROM todo_attempts WHERE workspace = ?1 AND todo = ?2 AND number = ?3";
    let started = work.tx.first(sql, &params![work.id(), todo.number, todo.attempts])?;
    Ok(InProgress {
        id: todo.id(),
        title: title(&todo),
        // A claim from before attempts were kept has none.
        since: work.moment(started.unwrap_or(todo.updated_at)),
        lease_expires: work.moment(todo.lease_expires.unwrap_or(work.now)),
        failures: todo.failures,
        agent: todo.holder.unwrap_or_default(),
    })
}

fn stalled(work: &Work<'_>, limit: usize) -> Result<(Vec<Stalled>, u64)> {
    let cancelled = "lane = 'cancelled' AND open_subtasks > 0";
    let approved = format!("aside = '{TO_LAND}'");
    // An assignee's group starts with '@', and 'A' is the next sign.
    let assigned = "aside > '@' AND aside < 'A'";
    let mut rows = Vec::new();
    let mut total = 0;
    for (reason, range) in [
        (StallReason::Cancelled, Range::new("todos_holding_subtasks", cancelled, "place")),
        (StallReason::Approved, Range::new("todos_by_aside", &approved, "place")),
        (StallReason::Assigned, Range::new("todos_by_aside", assigned, "aside, place")),
    ] {
        total += range.count(work)?;
        for todo in range.first(work, limit - rows.len())? {
            let open_subtasks = todo.derived.open_subtasks.unsigned_abs();
            rows.push(Stalled {
                id: todo.id(),
                title: title(&todo),
                reason,
                open_subtasks: (reason == StallReason::Cancelled).then_some(open_subtasks),
                assignee: todo.assignee.filter(|_| reason == StallReason::Assigned),
            });
        }
    }
    Ok((rows, total.min(StatusTotals::MAX_COUNTED)))
}

fn next_start(work: &Work<'_>) -> Result<Option<NextStart>> {
    let first = Range::new("todos_by_start", "wakes IS NOT NULL", "wakes").first(work, 1)?.pop();
    Ok(first.and_then(|todo| {
        Some(NextStart { id: todo.id(), title: title(&todo), at: work.moment(todo.wakes?) })
    }))
}
