//! A person's decision, recorded so that it can be undone.

use std::collections::BTreeMap;

use dayshift_api::triage::GroupStatus;
use dayshift_api::work::{Priority, Status};
use dayshift_api::{DecisionId, Result};
use dayshift_store::{Json, params};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::group::{Group, GroupState};
use super::{DECISION_NUMBER, REPORT_NUMBER, run};
use crate::todo;
use crate::todo::record::Record;
use crate::transaction::Work;
use crate::transaction::clock::StoredDue;

/// The JSON in `triage_decisions`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Changes {
    /// The group that reports were moved into.
    pub(super) target: Option<i64>,
    /// What history calls whoever decided. The column `actor` tells them from a namesake.
    #[serde(default)]
    pub(super) by: Option<String>,
    /// The workspace's latest report at the time.
    pub(super) last_report: i64,
    pub(super) moves: Vec<Move>,
    pub(super) groups: Vec<GroupChange>,
    pub(super) todos: Vec<TodoChange>,
}

/// Reports that came from one group, where one earlier decision, or none, had put them.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Move {
    pub(super) from: i64,
    pub(super) decision: Option<i64>,
    pub(super) reports: Vec<i64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct GroupChange {
    pub(super) number: i64,
    /// The decision about it before this one.
    pub(super) decision: Option<i64>,
    pub(super) before: GroupState,
    pub(super) after: GroupState,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct TodoChange {
    pub(super) number: i64,
    pub(super) before: TodoState,
    pub(super) after: TodoState,
}

/// The parts of a TODO that a decision can change. Times are in milliseconds.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TodoState {
    pub(super) status: Status,
    priority: Priority,
    due: Option<(i64, bool)>,
    labels: Vec<String>,
    summary: Option<String>,
    finished_at: Option<i64>,
}

impl TodoState {
    pub(super) fn of(todo: &Record) -> Self {
        Self {
            status: todo.status,
            priority: todo.priority,
            due: todo.due.map(|due| (due.at.as_millisecond(), due.all_day)),
            labels: todo.labels.clone(),
            summary: todo.summary.clone(),
            finished_at: todo.finished_at.map(Timestamp::as_millisecond),
        }
    }

    /// `todo` in this state, but for its status.
    pub(super) fn applied_to(&self, todo: &Record) -> Record {
        let moment = |milliseconds| Timestamp::from_millisecond(milliseconds).ok();
        Record {
            priority: self.priority,
            due: self.due.and_then(|(at, all_day)| Some(StoredDue { at: moment(at)?, all_day })),
            labels: self.labels.clone(),
            summary: self.summary.clone(),
            finished_at: self.finished_at.and_then(moment),
            ..todo.clone()
        }
    }
}

/// A decision that is being made.
pub(super) struct Decision {
    pub(super) number: i64,
    pub(super) changes: Changes,
    todos: BTreeMap<i64, TodoState>,
}

impl Decision {
    /// Begins a decision about `groups`, before they or their TODOs are changed.
    pub(super) fn begin<'g>(
        work: &Work<'_>,
        groups: impl IntoIterator<Item = &'g Group>,
    ) -> Result<Self> {
        let mut todos = BTreeMap::new();
        for group in groups {
            if let Some(todo) = group.todo(work)? {
                todos.insert(todo.number, TodoState::of(&todo));
            }
        }
        let last_report = work.take_numbers(REPORT_NUMBER, 0)? - 1;
        let changes = Changes { by: Some(work.actor.clone()), last_report, ..Changes::default() };
        Ok(Self { number: work.take_numbers(DECISION_NUMBER, 1)?, changes, todos })
    }

    pub(super) fn id(&self) -> DecisionId {
        DecisionId::new(self.number)
    }

    /// Stores `group` over `before`, as part of this decision.
    pub(super) fn save(
        &mut self,
        work: &mut Work<'_>,
        before: &Group,
        group: &mut Group,
    ) -> Result<()> {
        let earlier = group.decision.replace(self.number);
        self.changes.groups.push(GroupChange {
            number: group.number,
            decision: earlier,
            before: before.state.clone(),
            after: group.state.clone(),
        });
        save_overruling(work, before, group)
    }

    pub(super) fn record(mut self, work: &Work<'_>) -> Result<()> {
        for (number, before) in self.todos {
            let Some(todo) = todo::store::find(work, number)? else { continue };
            let after = TodoState::of(&todo);
            if after != before {
                self.changes.todos.push(TodoChange { number, before, after });
            }
        }
        let sql = "INSERT INTO triage_decisions (workspace, number, at, actor, changes) VALUES (?1, ?2, ?3, ?4, ?5)";
        let changes = Json(&self.changes);
        work.tx.execute(sql, &params![work.id(), self.number, work.now, work.author(), changes])?;
        Ok(())
    }
}

/// Stores `group` over `before`, and cancels its run if that has nothing left to decide.
pub(super) fn save_overruling(
    work: &mut Work<'_>,
    before: &Group,
    group: &mut Group,
) -> Result<()> {
    if let Some(run) = before.run
        && before.status() == GroupStatus::Running
        && group.status() != GroupStatus::Running
    {
        run::cancel(work, run, group)?;
    }
    group.save(work, before)
}
