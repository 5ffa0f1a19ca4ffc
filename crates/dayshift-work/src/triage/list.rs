//! The four lists of the triage screens.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dayshift_api::triage::{GroupStatus, Section, Severity, TriageList, TriageRow};
use dayshift_api::work::{Page, TodoList, TodoRow};
use dayshift_api::{Error, GroupId, ReportId, Result, TodoId, TriageId};
use dayshift_store::{Columns, Named, number_list, params, record};
use jiff::Timestamp;

use super::group::{self, Group};
use super::report::placement;
use super::run::{self, RunRecord};
use super::todos;
use super::words::{self, Hits};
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
        if self.status.is_some() && !matches!(section, Section::Groups | Section::Reports) {
            return Err(Error::invalid(
                "status",
                "Only the sections groups and reports take a status",
            ));
        }
        if self.group.is_some() && !matches!(section, Section::Reports | Section::Runs) {
            return Err(Error::invalid("group", "Only the sections reports and runs take a group"));
        }
        let text = self.query.as_deref().filter(|text| !text.trim().is_empty());
        let list = match section {
            Section::Todos if text.is_some() => found_todos,
            Section::Todos => return open_todos(call, self),
            Section::Groups => groups,
            Section::Reports => reports,
            Section::Runs => runs,
        };
        run::catch_up(call, workspace)?;
        let page = call.read(workspace, |work, call| {
            let group = self.group.as_ref().map(|id| Group::load(work, id, "group")).transpose()?;
            let limit = page::size(self.limit, DEFAULT_ROWS);
            let before = cursor(self.cursor.as_deref())?;
            let hits = text.map(|text| words::find(work, call, text)).transpose()?;
            let query = Query { status: self.status, group, hits, before, rows: limit as i64 + 1 };
            let Found { mut rows, total } = list(work, &query)?;
            add_standing(work, Vec::from_iter(rows.iter_mut().map(|(_, row)| row)))?;
            let rows = rows.into_iter().map(|(position, mut row)| {
                row.reason = row.reason.map(|reason| page::shortened(&reason, REASON_BYTES));
                (format!("{}.{}", position.group, position.number), row)
            });
            Ok(page::of(rows, limit, total))
        })?;
        Ok(Page { warnings: call.take_warnings(), ..page.unwrap_or_default() })
    }
}

/// Where a row is in its list, which is what a cursor holds.
#[derive(Clone, Copy)]
struct Position {
    group: i64,
    /// The row's own number, or 0 for a group.
    number: i64,
}

#[derive(Default)]
struct Found {
    rows: Vec<(Position, TriageRow)>,
    /// How many there are on all pages.
    total: u64,
}

struct Query {
    status: Option<GroupStatus>,
    group: Option<Group>,
    hits: Option<Hits>,
    before: Position,
    rows: i64,
}

impl Query {
    /// The groups that a search found and that meet the other filters, newest first. Each is its
    /// number and its TODO's.
    fn groups_among(&self, work: &Work<'_>, hits: &Hits) -> Result<Vec<(i64, Option<i64>)>> {
        let is_wanted = |number: &i64| self.group.as_ref().is_none_or(|it| it.number == *number);
        let numbers = Vec::from_iter(hits.groups.iter().copied().filter(is_wanted));
        let sql = format!(
            "SELECT number, todo, status FROM triage_groups
             WHERE workspace = ?1 AND number IN ({}) ORDER BY number DESC",
            number_list(&numbers)
        );
        let mut groups: Vec<((i64, Option<i64>), GroupStatus)> =
            work.tx.all(&sql, &params![work.id()])?;
        groups.retain(|(_, status)| match self.status {
            Some(wanted) => *status == wanted,
            None => *status != GroupStatus::Merged,
        });
        Ok(groups.into_iter().map(|(group, _)| group).collect())
    }
}

/// Adds to each row its version, and what has become of its TODO.
fn add_standing(work: &Work<'_>, rows: Vec<&mut TriageRow>) -> Result<()> {
    let group_of = |row: &TriageRow| match row.id {
        TriageId::Group(id) => Some(id.number()),
        TriageId::Report(_) => row.group.map(GroupId::number),
        TriageId::Run(_) | TriageId::Todo(_) => None,
    };
    let numbers = Vec::from_iter(rows.iter().filter_map(|row| group_of(row)));
    let groups = Group::numbered(work, &numbers)?;
    let numbers = Vec::from_iter(rows.iter().filter_map(|row| row.todo.map(TodoId::number)));
    let records = todo::query::without_texts(work, &numbers)?;
    for row in rows {
        let group = groups.iter().find(|group| Some(group.number) == group_of(row));
        row.version = group.map(Group::version);
        if let Some(todo) = records.iter().find(|todo| Some(todo.id()) == row.todo) {
            row.todo_status = todo.deleted_at.is_none().then_some(todo.status);
            row.todo_moved_to.clone_from(&todo.moved_to);
            row.regression = todos::is_regression(todo);
        }
    }
    Ok(())
}

fn cursor(text: Option<&str>) -> Result<Position> {
    let Some(text) = text else { return Ok(Position { group: i64::MAX, number: i64::MAX }) };
    let parse = || {
        let (group, number) = text.trim().split_once('.')?;
        Some(Position { group: group.parse().ok()?, number: number.parse().ok()? })
    };
    parse().ok_or_else(|| page::bad_cursor(text, "cursor"))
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
    let most = query.before.group.saturating_sub(1);
    let mut total = group::total(work, "groups", query.status)?;
    let found = match (&query.hits, query.status) {
        (Some(hits), _) => {
            let all = query.groups_among(work, hits)?;
            total = all.len() as u64;
            let rest = all.into_iter().map(|(number, _)| number).filter(|number| *number <= most);
            Group::numbered(work, &Vec::from_iter(rest.take(query.rows as usize)))?
        }
        (None, Some(status)) => with_status(work, status, most, query.rows)?,
        (None, None) => {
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
            id: TriageId::Group(group.id()),
            status: group.status().to_string(),
            todo: group.state.todo.map(TodoId::new),
            severity: Some(group.severity),
            report_count: Some(group.reports.unsigned_abs()),
            reason: group.state.reason,
            at: Some(work.moment(group.last_report_at)),
            runs_at: group.run_at.map(|at| work.moment(at)),
            title: group.title,
            ..TriageRow::default()
        };
        (Position { group: group.number, number: 0 }, row)
    };
    let rows = found.into_iter().map(row).collect();
    Ok(Found { rows, total })
}

fn reports(work: &Work<'_>, query: &Query) -> Result<Found> {
    let Query { before, rows, .. } = *query;
    if let Some(hits) = &query.hits {
        let groups = BTreeMap::from_iter(query.groups_among(work, hits)?);
        let found = hits.reports.iter().filter(|(_, group)| groups.contains_key(group));
        let numbers = Vec::from_iter(found.map(|(report, _)| *report));
        let rows = report_rows(work, Among::Numbers(&numbers), before.number, rows)?;
        return Ok(Found { rows, total: numbers.len() as u64 });
    }
    let groups = match (&query.group, query.status) {
        (None, None) => {
            let rows = report_rows(work, Among::All, before.number, rows)?;
            return Ok(Found { rows, total: group::total(work, "reports", None)? });
        }
        // The cursor's own group may have nothing left, so one more is needed.
        (None, Some(status)) => with_status(work, status, before.group, rows + 1)?,
        (Some(group), Some(status)) if status != group.status() => return Ok(Found::default()),
        (Some(group), _) => vec![group.clone()],
    };
    let total = match &query.group {
        Some(group) => group.reports.unsigned_abs(),
        None => group::total(work, "reports", query.status)?,
    };
    let mut found = Vec::new();
    for group in groups {
        let below = if group.number == before.group { before.number } else { i64::MAX };
        found.extend(report_rows(
            work,
            Among::Group(group.number),
            below,
            rows - found.len() as i64,
        )?);
        if found.len() as i64 == rows {
            break;
        }
    }
    Ok(Found { rows: found, total })
}

record! {
    /// What the list shows of a report and its group.
    struct ListedReport {
        #[column(Named("m.grp"))]
        group: i64,
        #[column(Named("m.report"))]
        number: i64,
        #[column(Named("m.decision"))]
        decision: Option<i64>,
        #[column(Named("r.reason"))]
        reason: Option<String>,
        #[column(Named("r.title"))]
        title: String,
        #[column(Named("r.reporter"))]
        reporter: String,
        #[column(Named("r.severity"))]
        severity: Severity,
        #[column(Named("r.created_at"))]
        created_at: Timestamp,
        #[column(Named("g.status"))]
        status: GroupStatus,
        #[column(Named("g.todo"))]
        todo: Option<i64>,
    }
}

static LISTED_REPORT: Columns = Columns::of::<ListedReport>();

/// The reports to choose from.
enum Among<'a> {
    All,
    Group(i64),
    Numbers(&'a [i64]),
}

/// Up to `rows` reports with numbers under `below`.
fn report_rows(
    work: &Work<'_>,
    among: Among<'_>,
    below: i64,
    rows: i64,
) -> Result<Vec<(Position, TriageRow)>> {
    let members = match among {
        Among::Group(group) => {
            format!("/*sqlite INDEXED BY triage_members_by_group*/ WHERE grp = {group} AND")
        }
        Among::Numbers(numbers) => format!("WHERE report IN ({}) AND", number_list(numbers)),
        Among::All => "WHERE".to_owned(),
    };
    let sql = format!(
        "SELECT {LISTED_REPORT}
         FROM (SELECT grp, report, decision FROM triage_members {members} workspace = ?1 AND report < ?2
               ORDER BY report DESC LIMIT ?3) m
         CROSS JOIN triage_reports r CROSS JOIN triage_groups g
         WHERE r.workspace = ?1 AND r.number = m.report AND g.workspace = ?1 AND g.number = m.grp
         ORDER BY m.report DESC"
    );
    let row = |report: ListedReport| {
        let row = TriageRow {
            id: TriageId::Report(ReportId::new(report.number)),
            title: report.title,
            status: report.status.to_string(),
            group: Some(GroupId::new(report.group)),
            todo: report.todo.map(TodoId::new),
            severity: Some(report.severity),
            reporter: Some(report.reporter),
            reason: placement(report.decision, report.reason),
            at: Some(work.moment(report.created_at)),
            ..TriageRow::default()
        };
        (Position { group: report.group, number: report.number }, row)
    };
    Ok(work.tx.all(&sql, &params![work.id(), below, rows])?.into_iter().map(row).collect())
}

fn runs(work: &Work<'_>, query: &Query) -> Result<Found> {
    let groups = match &query.hits {
        Some(hits) => Some(Vec::from_iter(
            query.groups_among(work, hits)?.into_iter().map(|(number, _)| number),
        )),
        None => query.group.as_ref().map(|group| vec![group.number]),
    };
    let these = match &groups {
        Some(groups) => format!(
            "/*sqlite INDEXED BY triage_runs_by_group*/ WHERE grp IN ({}) AND workspace = ?1",
            number_list(groups)
        ),
        None => "WHERE workspace = ?1".to_owned(),
    };
    let total = if groups.is_some() {
        let sql = format!("SELECT COUNT(*) FROM triage_runs {these}");
        work.tx.one::<i64>(&sql, &params![work.id()])?.unsigned_abs()
    } else {
        work.counted(&[run::COUNTER.to_owned()])?.iter().sum()
    };
    let sql = format!(
        "SELECT {}, (SELECT g.title FROM triage_groups g WHERE g.workspace = ?1 AND g.number = grp)
         FROM triage_runs {these} AND number < ?2 ORDER BY number DESC LIMIT ?3",
        run::COLUMNS
    );
    let row = |(run, title): (RunRecord, String)| {
        let position = Position { group: run.group, number: run.number };
        let run = run.view(work);
        let row = TriageRow {
            id: TriageId::Run(run.id),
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
        (position, row)
    };
    let found = work.tx.all(&sql, &params![work.id(), query.before.number, query.rows])?;
    Ok(Found { rows: found.into_iter().map(row).collect(), total })
}

fn open_todos(call: &mut Call<'_>, input: TriageList) -> Result<Page<TriageRow>> {
    let TriageList { limit, cursor, workspace, .. } = input;
    let label = Some(todos::LABEL.to_owned());
    let Page { items, total, next_cursor, warnings } =
        TodoList { label, limit, cursor, workspace: workspace.clone(), ..TodoList::default() }
            .run(call)?;
    let items = call.read(workspace.as_deref(), |work, _| {
        let rows = items.into_iter().map(|todo| todo_row(work, todo));
        let mut rows = rows.collect::<Result<Vec<_>>>()?;
        add_standing(work, rows.iter_mut().collect())?;
        Ok(rows)
    })?;
    Ok(Page { items: items.unwrap_or_default(), total, next_cursor, warnings })
}

/// The unfinished TODOs of the groups that a search found. Searching the TODOs' own words would
/// read every TODO that has them, though few come from triage.
fn found_todos(work: &Work<'_>, query: &Query) -> Result<Found> {
    let groups = query.hits.as_ref().map(|hits| query.groups_among(work, hits)).transpose()?;
    let numbers = groups.into_iter().flatten().filter_map(|(_, todo)| todo);
    let mut records = todo::query::without_texts(work, &Vec::from_iter(numbers))?;
    records.retain(|todo| todo.deleted_at.is_none() && !todo.status.is_finished());
    records.sort_by_key(|todo| Reverse(todo.number));
    let total = records.len() as u64;
    let rest = records.into_iter().filter(|todo| todo.number < query.before.number);
    let rows = rest.take(query.rows as usize).map(|todo| {
        let position = Position { group: 0, number: todo.number };
        Ok((position, todo_row(work, todo::list::row(work, todo))?))
    });
    Ok(Found { rows: rows.collect::<Result<_>>()?, total })
}

fn todo_row(work: &Work<'_>, todo: TodoRow) -> Result<TriageRow> {
    Ok(TriageRow {
        group: todo::view::group_of(work, todo.id.number())?,
        todo: Some(todo.id),
        id: TriageId::Todo(todo.id),
        title: todo.title,
        status: todo.status.to_string(),
        priority: Some(todo.priority),
        due: todo.due,
        claimed_by: todo.claimed_by,
        workspace: Some(work.workspace.name.clone()),
        ..TriageRow::default()
    })
}
