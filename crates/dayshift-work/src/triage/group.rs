//! A group as it is stored.

use dayshift_api::triage::{self as api, GroupStatus, Severity};
use dayshift_api::work::Status;
use dayshift_api::{DecisionId, GroupId, Result, RunId, TodoId};
use dayshift_store::{Columns, Flatten, ToRow, number_list, params, placeholders, record};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::rules::Rules;
use super::{GROUP_NUMBER, todos, words};
use crate::digest::sha256;
use crate::todo;
use crate::todo::record::Record;
use crate::transaction::Work;

pub(super) static COLUMNS: Columns = Columns::of::<Group>();

record! {
    /// What has come of a group: the part of it that undoing a decision puts back.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub(super) struct GroupState {
        pub(super) status: GroupStatus,
        pub(super) todo: Option<i64>,
        pub(super) merged_into: Option<i64>,
        pub(super) reason: Option<String>,
    }
}

impl GroupState {
    pub(super) fn of(status: GroupStatus) -> Self {
        Self { status, ..Self::default() }
    }

    pub(super) fn triaged(todo: i64) -> Self {
        Self { todo: Some(todo), ..Self::of(GroupStatus::Triaged) }
    }

    pub(super) fn merged(into: i64) -> Self {
        Self { merged_into: Some(into), ..Self::of(GroupStatus::Merged) }
    }

    /// Whether it was decided that there is nothing to do.
    pub(super) fn is_closed(&self) -> bool {
        matches!(self.status, GroupStatus::Dismissed | GroupStatus::NotABug)
    }
}

record! {
    /// A row of `triage_groups`. The migration explains the columns.
    #[derive(Clone, Debug, Default, PartialEq)]
    pub(super) struct Group {
        pub(super) number: i64,
        #[column(Flatten)]
        pub(super) state: GroupState,
        pub(super) reports: i64,
        pub(super) severity: Severity,
        pub(super) last_report_at: Timestamp,
        pub(super) created_at: Timestamp,
        pub(super) waiting_since: Option<Timestamp>,
        pub(super) run_at: Option<Timestamp>,
        pub(super) run: Option<i64>,
        pub(super) decision: Option<i64>,
        pub(super) crashes: i64,
        pub(super) title: String,
    }
}

impl Group {
    /// Stores a new group, which has no reports yet.
    pub(super) fn create(work: &mut Work<'_>, title: String) -> Result<Self> {
        let number = work.take_numbers(GROUP_NUMBER, 1)?;
        let group = Self {
            number,
            title,
            created_at: work.now,
            last_report_at: work.now,
            severity: Severity::Low,
            ..Self::default()
        };
        group.insert(work)?;
        words::add_group(work, &group)?;
        Ok(group)
    }

    pub(super) fn get(work: &Work<'_>, number: i64) -> Result<Self> {
        work.tx.pipeline(&Self::select(), &params![work.id(), number])?.one()
    }

    /// The groups with these numbers, newest first.
    pub(super) fn numbered(work: &Work<'_>, numbers: &[i64]) -> Result<Vec<Self>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM triage_groups WHERE workspace = ?1 AND number IN ({})
             ORDER BY number DESC",
            number_list(numbers)
        );
        work.tx.all(&sql, &params![work.id()])
    }

    /// The group that the argument `field` names.
    pub(super) fn load(work: &Work<'_>, id: &str, field: &str) -> Result<Self> {
        let found = work.tx.first(
            &Self::select(),
            &params![work.id(), GroupId::from_argument(id, field)?.number()],
        )?;
        found.ok_or_else(|| GroupId::not_found(id, field))
    }

    /// The same, or the group that it was merged into.
    pub(super) fn load_following_merges(
        work: &Work<'_>,
        warnings: &mut dayshift_time::Warnings,
        id: &str,
        field: &str,
    ) -> Result<Self> {
        let mut group = Self::load(work, id, field)?;
        while let Some(next) = group.state.merged_into {
            warnings.add(format!("{} was merged into {}", group.id(), GroupId::new(next)));
            group = Self::get(work, next)?;
        }
        Ok(group)
    }

    fn select() -> String {
        format!("SELECT {COLUMNS} FROM triage_groups WHERE workspace = ?1 AND number = ?2")
    }

    pub(super) fn id(&self) -> GroupId {
        GroupId::new(self.number)
    }

    pub(super) fn status(&self) -> GroupStatus {
        self.state.status
    }

    /// Names what a person decides on. Another report alone does not change it, or a storm of them
    /// could never be dismissed.
    pub(super) fn version(&self) -> String {
        let Self { number, severity, decision, .. } = self;
        let GroupState { status, todo, .. } = &self.state;
        sha256(&json!([number, status, todo, severity, decision]).to_string(), 4)
    }

    /// Makes it wait, with its quiet period starting now.
    pub(super) fn wait(&mut self, work: &Work<'_>) -> Result<()> {
        self.state = GroupState::of(GroupStatus::Waiting);
        // A clock that ran ahead must not lift the limit on its wait.
        let since = self.waiting_since.map_or(work.now, |since| since.min(work.now));
        self.waiting_since = Some(since);
        self.run_at = Rules::load(work)?.run_at(since, work.now);
        Ok(())
    }

    /// Makes it wait only for a process that is free to run it.
    pub(super) fn wait_no_longer(&mut self, now: Timestamp) {
        self.state = GroupState::of(GroupStatus::Waiting);
        self.waiting_since = self.waiting_since.or(Some(now));
        self.run_at = Some(now);
    }

    /// Works out again what it derives from its members.
    pub(super) fn recount(&mut self, work: &Work<'_>) -> Result<()> {
        let sql = "SELECT COUNT(*), MIN(severity), MAX(created_at)
                   FROM triage_members /*sqlite INDEXED BY triage_members_by_group*/
                   WHERE grp = ?2 AND workspace = ?1";
        let (reports, severity, last): (i64, Option<Severity>, Option<Timestamp>) =
            work.tx.one(sql, &params![work.id(), self.number])?;
        self.reports = reports;
        self.severity = severity.unwrap_or(self.severity);
        self.last_report_at = last.unwrap_or(self.last_report_at);
        Ok(())
    }

    pub(super) fn insert(&self, work: &mut Work<'_>) -> Result<()> {
        let list = placeholders(1, 1 + COLUMNS.names().len());
        self.write(
            work,
            &format!("INSERT INTO triage_groups (workspace, {COLUMNS}) VALUES ({list})"),
        )
    }

    /// Stores it over `before`, and keeps the counts right.
    pub(super) fn save(&mut self, work: &mut Work<'_>, before: &Self) -> Result<()> {
        if self.status() != GroupStatus::Waiting {
            self.waiting_since = None;
            self.run_at = None;
        }
        before.count(work, -1);
        // Setting a key, even to itself, would have every member checked against it.
        let changes =
            COLUMNS.names().iter().zip(2..).skip(1).map(|(name, at)| format!("{name} = ?{at}"));
        let changes = changes.collect::<Vec<_>>().join(", ");
        self.write(
            work,
            &format!("UPDATE triage_groups SET {changes} WHERE workspace = ?1 AND number = ?2"),
        )
    }

    fn write(&self, work: &mut Work<'_>, sql: &str) -> Result<()> {
        self.count(work, 1);
        work.tx.defer(sql, &self.values_after(&params![work.id()]))
    }

    fn count(&self, work: &mut Work<'_>, sign: i64) {
        for (what, count) in [("groups", 1), ("reports", self.reports)] {
            work.count(counter(what, Some(self.status())), sign * count);
            let unmerged = if self.status() == GroupStatus::Merged { 0 } else { count };
            work.count(counter(what, None), sign * unmerged);
        }
    }

    /// Its TODO, deleted or not.
    pub(super) fn any_todo(&self, work: &Work<'_>) -> Result<Option<Record>> {
        let Some(number) = self.state.todo else { return Ok(None) };
        todo::store::find(work, number)
    }

    /// Its TODO, unless that was deleted or has left the workspace.
    pub(super) fn todo(&self, work: &Work<'_>) -> Result<Option<Record>> {
        Ok(self.any_todo(work)?.filter(|todo| todo.deleted_at.is_none()))
    }

    /// The group as answers show it.
    pub(super) fn view(&self, work: &Work<'_>) -> Result<api::Group> {
        let todo = self.any_todo(work)?;
        let todo_moved_to = todo.as_ref().and_then(|todo| todo.moved_to.clone());
        let todo = todo.filter(|todo| todo.deleted_at.is_none());
        Ok(api::Group {
            id: self.id(),
            title: self.title.clone(),
            status: self.status(),
            severity: self.severity,
            report_count: self.reports.unsigned_abs(),
            todo: self.state.todo.map(TodoId::new),
            todo_status: todo.as_ref().map(|todo| todo.status),
            todo_moved_to,
            regression: todo.as_ref().is_some_and(todos::is_regression),
            claimed_by: todo
                .filter(|todo| todo.status == Status::Claimed)
                .and_then(|todo| todo.holder),
            reason: self.state.reason.clone(),
            merged_into: self.state.merged_into.map(GroupId::new),
            runs_at: self.run_at.map(|at| work.moment(at)),
            run: self.run.map(RunId::new),
            decision: self.decision.map(DecisionId::new),
            created_at: work.moment(self.created_at),
            last_report_at: work.moment(self.last_report_at),
            version: self.version(),
        })
    }
}

pub(super) fn counter(what: &str, status: Option<GroupStatus>) -> String {
    match status {
        Some(status) => format!("triage {what} {status}"),
        None => format!("triage {what}"),
    }
}

/// How many "groups" or "reports" have a status, or how many there are that were not merged away.
pub(super) fn total(work: &Work<'_>, what: &str, status: Option<GroupStatus>) -> Result<u64> {
    Ok(work.counted(&[counter(what, status)])?.iter().sum())
}
