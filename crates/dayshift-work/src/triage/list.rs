//! The four lists of the triage screens.

use dayshift_api::triage::{GroupStatus, Section, Severity, TriageList, TriageRow};
use dayshift_api::work::{Page, TodoList, TodoRow};
use dayshift_api::{Error, Result};
use dayshift_store::params;
use jiff::Timestamp;

use super::group::{self, Group};
use super::report::placement;
use super::run::{self, Record};
use super::{GROUP, REPORT, todos};
use crate::call::{Call, Run};
use crate::todo;
use crate::transaction::{Work, page};

const DEFAULT_ROWS: usize = 20;
const REASON_BYTES: usize = 200;

impl Run for TriageList {
    fn run(self, call: &mut Call<'_>) -> Result<Page<TriageRow>> {
        let usual = if self.group.is_some() { Section::Reports } else { Section::Groups };
        let section = self.section.unwrap_or(usual);
        let workspace = self.workspace.as_deref();
        let filters = [
            (
                "status",
                self.status.is_some(),
                [Section::Groups, Section::Reports],
                "groups and reports",
            ),
            ("group", self.group.is_some(), [Section::Reports, Section::Runs], "reports and runs"),
        ];
        if let Some((field, .., names)) =
            filters.iter().find(|(_, given, fit, _)| *given && !fit.contains(&section))
        {
            return Err(Error::invalid(
                *field,
                format!("Only the sections {names} take a {field}"),
            ));
        }
        let list = match section {
            Section::Todos => return open_todos(call, self),
            Section::Groups => groups,
            Section::Reports => reports,
            Section::Runs => runs,
        };
        run::catch_up(call, workspace)?;
        let page = call.read(workspace, |work, _| {
            let group = self.group.as_ref().map(|id| Group::load(work, id, "group")).transpose()?;
            let limit = page::size(self.limit, DEFAULT_ROWS);
            let before = cursor(self.cursor.as_deref())?;
            let (rows, total) =
                list(work, &Query { status: self.status, group, before, rows: limit as i64 + 1 })?;
            let rows = rows.into_iter().map(|((group, number), mut row)| {
                row.reason = row.reason.map(|reason| page::shortened(&reason, REASON_BYTES));
                (format!("{group}.{number}"), row)
            });
            Ok(page::of(rows, limit, total))
        })?;
        Ok(Page { warnings: call.take_warnings(), ..page.unwrap_or_default() })
    }
}

/// A row's group and its own number.
type Place = (i64, i64);

/// Rows with their places, and how many there are on all pages.
type Found = (Vec<(Place, TriageRow)>, u64);

struct Query {
    status: Option<GroupStatus>,
    group: Option<Group>,
    before: Place,
    rows: i64,
}

fn cursor(text: Option<&str>) -> Result<Place> {
    let Some(text) = text else { return Ok((i64::MAX, i64::MAX)) };
    let parts = text.trim().split_once('.');
    let place = parts.and_then(|(group, number)| group.parse().ok().zip(number.parse().ok()));
    place.ok_or_else(|| page::bad_cursor(text, "cursor"))
}

fn with_status(work: &Work<'_>, status: GroupStatus, most: i64, rows: i64) -> Result<Vec<Group>> {
    let sql = format!(
        "SELECT {} FROM triage_groups /*sqlite INDEXED BY triage_groups_by_status*/
         WHERE status = ?2 AND workspace = ?1 AND number <= ?3 ORDER BY number DESC LIMIT ?4",
        group::COLUMNS
    );
    work.tx.all(&sql, &params![work.id(), status, most, rows])
}

fn groups(work: &Work<'_>, query: &Query) -> Result<Found> {
    let most = query.before.0.saturating_sub(1);
    let found = match query.status {
        Some(status) => with_status(work, status, most, query.rows)?,
        None => {
            let sql = format!(
                "SELECT {} FROM triage_groups WHERE workspace = ?1 AND number <= ?2
                 AND merged_into IS NULL ORDER BY number DESC LIMIT ?3",
                group::COLUMNS
            );
            work.tx.all(&sql, &params![work.id(), most, query.rows])?
        }
    };
    let row = |group: Group| {
        let row = TriageRow {
            id: group.id(),
            status: group.status().to_string(),
            todo: group.standing.todo.map(todo::record::id),
            severity: Some(group.severity),
            report_count: Some(group.reports.unsigned_abs()),
            reason: group.standing.reason,
            at: Some(work.instant(group.last_report_at)),
            runs_at: group.run_at.map(|at| work.instant(at)),
            title: group.title,
            ..TriageRow::default()
        };
        ((group.number, 0), row)
    };
    Ok((found.into_iter().map(row).collect(), group::total(work, "groups", query.status)?))
}

fn reports(work: &Work<'_>, query: &Query) -> Result<Found> {
    let Query { before, rows, .. } = *query;
    let (groups, total) = match (&query.group, query.status) {
        (None, None) => {
            return Ok((
                report_rows(work, None, before.1, rows)?,
                group::total(work, "reports", None)?,
            ));
        }
        // The cursor's own group may have nothing left, so one more is needed.
        (None, Some(status)) => (
            with_status(work, status, before.0, rows + 1)?,
            group::total(work, "reports", Some(status))?,
        ),
        (Some(group), status) if status.is_some_and(|status| status != group.status()) => {
            (Vec::new(), 0)
        }
        (Some(group), _) => (vec![group.clone()], group.reports.unsigned_abs()),
    };
    let mut found = Vec::new();
    for group in groups {
        let below = if group.number == before.0 { before.1 } else { i64::MAX };
        found.extend(report_rows(work, Some(group.number), below, rows - found.len() as i64)?);
        if found.len() as i64 == rows {
            break;
        }
    }
    Ok((found, total))
}

/// Up to `rows` reports with numbers under `below`, in one group or in any.
fn report_rows(
    work: &Work<'_>,
    group: Option<i64>,
    below: i64,
    rows: i64,
) -> Result<Vec<(Place, TriageRow)>> {
    let members = match group {
        Some(group) => {
            format!("/*sqlite INDEXED BY triage_members_by_group*/ WHERE grp = {group} AND")
        }
        None => "WHERE".to_owned(),
    };
    let sql = format!(
        "SELECT m.grp, m.report, m.decision, r.reason, r.title, r.reporter, r.severity, r.created_at, g.status, g.todo
         FROM (SELECT grp, report, decision FROM triage_members {members} workspace = ?1 AND report < ?2
               ORDER BY report DESC LIMIT ?3) m
         CROSS JOIN triage_reports r CROSS JOIN triage_groups g
         WHERE r.workspace = ?1 AND r.number = m.report AND g.workspace = ?1 AND g.number = m.grp
         ORDER BY m.report DESC"
    );
    type Why = (Option<i64>, Option<String>);
    type Columns = (Place, Why, (String, String, Severity, Timestamp), GroupStatus, Option<i64>);
    let row =
        |(place, (decision, reason), (title, reporter, severity, at), status, todo): Columns| {
            let row = TriageRow {
                id: REPORT.id(place.1),
                title,
                status: status.to_string(),
                group: Some(GROUP.id(place.0)),
                todo: todo.map(todo::record::id),
                severity: Some(severity),
                reporter: Some(reporter),
                reason: placement(decision, reason),
                at: Some(work.instant(at)),
                ..TriageRow::default()
            };
            (place, row)
        };
    Ok(work.tx.all(&sql, &params![work.id(), below, rows])?.into_iter().map(row).collect())
}

fn runs(work: &Work<'_>, query: &Query) -> Result<Found> {
    let (these, total) = match &query.group {
        Some(Group { number, .. }) => {
            let these = format!(
                "/*sqlite INDEXED BY triage_runs_by_group*/ WHERE grp = {number} AND workspace = ?1"
            );
            let total: i64 = work
                .tx
                .one(&format!("SELECT COUNT(*) FROM triage_runs {these}"), &params![work.id()])?;
            (these, total.unsigned_abs())
        }
        None => (
            "WHERE workspace = ?1".to_owned(),
            work.counted(&[run::COUNTER.to_owned()])?.iter().sum(),
        ),
    };
    let sql = format!(
        "SELECT {}, (SELECT g.title FROM triage_groups g WHERE g.workspace = ?1 AND g.number = grp)
         FROM triage_runs {these} AND number < ?2 ORDER BY number DESC LIMIT ?3",
        run::COLUMNS
    );
    let row = |(run, title): (Record, String)| {
        let place = (run.group, run.number);
        let run = run.view(work);
        let row = TriageRow {
            id: run.id,
            title,
            status: run.status.to_string(),
            group: Some(run.group),
            todo: run.todo,
            result: run.result,
            reason: run.reason,
            duration_ms: run.duration_ms,
            at: Some(run.started_at),
            ..TriageRow::default()
        };
        (place, row)
    };
    let found = work.tx.all(&sql, &params![work.id(), query.before.1, query.rows])?;
    Ok((found.into_iter().map(row).collect(), total))
}

fn open_todos(call: &mut Call<'_>, input: TriageList) -> Result<Page<TriageRow>> {
    let TriageList { limit, cursor, workspace, .. } = input;
    let label = Some(todos::LABEL.to_owned());
    let Page { items, total, next_cursor, warnings } =
        TodoList { label, limit, cursor, workspace: workspace.clone(), ..TodoList::default() }
            .run(call)?;
    let items = call.read(workspace.as_deref(), |work, _| {
        let row = |todo: TodoRow| {
            Ok(TriageRow {
                group: todo::view::group_of(work, todo::record::number(&todo.id, "id")?)?,
                todo: Some(todo.id.clone()),
                id: todo.id,
                title: todo.title,
                status: todo.status.to_string(),
                priority: Some(todo.priority),
                due: todo.due,
                claimed_by: todo.claimed_by,
                workspace: Some(work.workspace.name.clone()),
                ..TriageRow::default()
            })
        };
        items.into_iter().map(row).collect()
    })?;
    Ok(Page { items: items.unwrap_or_default(), total, next_cursor, warnings })
}
