//! A run's life: each step is one transaction, and only a run that is still running can end.
//! So a group gets one TODO, however many processes try and whichever of them die.

use std::time::Duration;

use dayshift_api::triage::{self as api, GroupStatus, RunResult, RunStatus};
use dayshift_api::work::{EventKind, Priority};
use dayshift_api::{Error, GroupId, Result, RunId, TodoId};
use dayshift_store::{Columns, Holder, Named, params, record};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use super::group::{Group, GroupState};
use super::report::Report;
use super::{RUN_NUMBER, todos, trimmed};
use crate::call::Call;
use crate::job::{JobRunner, TriageJob};
use crate::transaction::{Work, page, rewind};

pub(super) static COLUMNS: Columns = Columns::of::<RunRecord>();

/// The kept count of runs.
pub(super) const COUNTER: &str = "triage runs";

/// A group whose runs take their process down this often in a row stops being tried.
const MAX_CRASHES: i64 = 3;

/// How long a process that may only have lost its connection gets to come back.
const GRACE: Duration = Duration::from_secs(10);

/// A run's reason during that time.
const SILENT: &str = "Its process has not been heard from";

const INPUT_TEXT_BYTES: usize = 10_000;
const REASON_BYTES: usize = 2000;

/// What a run answers: the JSON that a command prints.
#[derive(Debug, Default, Deserialize)]
pub struct Verdict {
    pub(super) result: RunResult,
    pub(super) reason: Option<String>,
    pub(super) title: Option<String>,
    pub(super) body: Option<String>,
    pub(super) priority: Option<Priority>,
    pub(super) labels: Option<Vec<String>>,
}

/// How a run ends.
#[derive(Debug)]
pub enum Ending {
    /// With an answer.
    Decided(Verdict),
    /// With none, for this reason.
    Failed(String),
    /// Its process died.
    Abandoned,
}

/// How a workspace's runs are decided.
pub(super) enum Method<'a> {
    /// At once, by [`by_default`].
    Default,
    /// By the user's command.
    Command { runner: &'a dyn JobRunner, lease: Duration },
    /// The command is set up wrongly, so each run fails.
    BadSettings(Error),
}

impl<'a> Method<'a> {
    pub(super) fn of(call: &Call<'a>, workspace: &str) -> Self {
        let Some(runner) = call.service.settings.runner.as_deref() else { return Self::Default };
        match runner.triage_lease(workspace) {
            Ok(None) => Self::Default,
            Ok(Some(lease)) => Self::Command { runner, lease },
            Err(error) => Self::BadSettings(error),
        }
    }
}

record! {
    /// A row of `triage_runs`, without its input and output.
    #[derive(Clone, Debug, Default)]
    pub(super) struct RunRecord {
        pub(super) number: i64,
        #[column(Named("grp"))]
        pub(super) group: i64,
        pub(super) status: RunStatus,
        pub(super) result: Option<RunResult>,
        pub(super) todo: Option<i64>,
        pub(super) reports: i64,
        pub(super) started_at: Timestamp,
        pub(super) ended_at: Option<Timestamp>,
        pub(super) reason: Option<String>,
    }
}

impl RunRecord {
    pub(super) fn get(work: &Work<'_>, number: i64) -> Result<Self> {
        let sql = format!("SELECT {COLUMNS} FROM triage_runs WHERE workspace = ?1 AND number = ?2");
        work.tx
            .first(&sql, &params![work.id(), number])?
            .ok_or_else(|| RunId::not_found(&RunId::new(number).to_string(), "id"))
    }

    pub(super) fn view(self, work: &Work<'_>) -> api::Run {
        let took =
            |end: Timestamp| (end.as_millisecond() - self.started_at.as_millisecond()).max(0);
        api::Run {
            id: RunId::new(self.number),
            group: GroupId::new(self.group),
            status: self.status,
            result: self.result,
            todo: self.todo.map(TodoId::new),
            started_at: work.moment(self.started_at),
            duration_ms: self.ended_at.map(|end| took(end).unsigned_abs()),
            reason: self.reason,
            input: None,
            output: None,
        }
    }

    /// Stores how it ended, with the event.
    fn close(&mut self, work: &mut Work<'_>, title: &str, output: Option<&str>) -> Result<()> {
        self.ended_at = Some(work.now);
        let group = Some(GroupId::new(self.group));
        let status = Some(self.status);
        let reason = self.reason.clone();
        let kind = if self.status == RunStatus::Failed {
            EventKind::TriageRunFailed { group, status, reason }
        } else {
            let todo = self.todo.map(TodoId::new);
            EventKind::TriageRunEnded { group, status, result: self.result, todo, reason }
        };
        work.emit(kind, RunId::new(self.number), title);
        let sql = "UPDATE triage_runs SET status = ?3, result = ?4, todo = ?5, ended_at = ?6,
                   reason = ?7, output = ?8, expires = NULL WHERE workspace = ?1 AND number = ?2";
        let Self { number, status, result, todo, ended_at, reason, .. } = &*self;
        let id = work.id();
        work.tx
            .execute(sql, &params![id, number, status, result, todo, ended_at, reason, output])?;
        Ok(())
    }
}

/// Starts a run of `before`, whose process is looked for unless it renews it within `lease`.
pub(super) fn begin(work: &mut Work<'_>, before: &Group, lease: Duration) -> Result<RunRecord> {
    let number = work.take_numbers(RUN_NUMBER, 1)?;
    let mut group =
        Group { state: GroupState::of(GroupStatus::Running), run: Some(number), ..before.clone() };
    group.save(work, before)?;
    let reports = Report::sample(work, group.number)?.into_iter();
    let input = json!({
        "version": 1,
        "workspace": work.workspace.name,
        "run": RunId::new(number),
        "group": {
            "id": group.id(), "title": group.title, "severity": group.severity,
            "priority": todos::priority(&group), "report_count": group.reports,
        },
        "reports": reports.map(|report| report.view(work, INPUT_TEXT_BYTES)).collect::<Vec<_>>(),
    })
    .to_string();
    let run = RunRecord {
        number,
        group: group.number,
        reports: group.reports,
        started_at: work.now,
        ..RunRecord::default()
    };
    let id = work.id();
    let expires = expiry(work, lease);
    let head = "INSERT INTO triage_runs (workspace, number, grp, status, reports, started_at, expires, input)";
    work.tx.insert_many(
        head,
        &[params![id, number, run.group, run.status, run.reports, work.now, expires, input]],
        "",
    )?;
    work.count(COUNTER.to_owned(), 1);
    let started = EventKind::TriageRunStarted { group: Some(group.id()) };
    work.emit(started, RunId::new(number), &group.title);
    Ok(run)
}

fn expiry(work: &Work<'_>, lease: Duration) -> i64 {
    work.now.as_millisecond() + lease.as_millis() as i64
}

/// Says that a run's process is alive. Gives whether the run is still wanted.
pub(super) fn renew(work: &Work<'_>, number: i64, lease: Duration) -> Result<bool> {
    extend(work, number, lease, None)
}

fn extend(work: &Work<'_>, number: i64, lease: Duration, reason: Option<&str>) -> Result<bool> {
    let sql = "UPDATE triage_runs SET expires = ?3, reason = ?4
               WHERE workspace = ?1 AND number = ?2 AND status = 'running'";
    Ok(work.tx.execute(sql, &params![work.id(), number, expiry(work, lease), reason])? == 1)
}

/// What a run's command is to read, unless the run has ended.
pub(super) fn input(work: &Work<'_>, number: i64) -> Result<Option<String>> {
    let sql =
        "SELECT input FROM triage_runs WHERE workspace = ?1 AND number = ?2 AND status = 'running'";
    work.tx.first(sql, &params![work.id(), number])
}

/// The name of the lock that a run's process holds while it lives.
pub(super) fn lock_name(workspace: i64, number: i64) -> String {
    format!("run-{workspace}-{number}")
}

/// Clears away what is left of a run's lock, if its process was killed. Looking for it does that.
pub(super) fn clear_lock(work: &Work<'_>, number: i64) -> Result<()> {
    work.tx.lock_holder(&lock_name(work.id(), number))?;
    Ok(())
}

/// Ends a run, unless it has ended already, and gives it as it is then.
pub(super) fn end(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    number: i64,
    ending: &Ending,
    output: Option<&str>,
) -> Result<RunRecord> {
    let mut run = RunRecord::get(work, number)?;
    if run.status != RunStatus::Running {
        return Ok(run);
    }
    let before = Group::get(work, run.group)?;
    let mut group = Group { crashes: 0, ..before.clone() };
    let reason = match ending {
        Ending::Decided(verdict) => verdict.reason.as_deref(),
        Ending::Failed(why) => Some(why.as_str()),
        Ending::Abandoned => Some("The process that ran it died"),
    };
    run.reason = trimmed(reason).map(|reason| page::shortened(&reason, REASON_BYTES));
    let with_reason = |status| GroupState { reason: run.reason.clone(), ..GroupState::of(status) };
    run.status = match ending {
        Ending::Decided(verdict) => {
            match verdict.result {
                RunResult::NotABug => group.state = with_reason(GroupStatus::NotABug),
                // A report that came meanwhile may say what is missing.
                RunResult::NeedsInfo if group.reports > run.reports => group.wait(work)?,
                RunResult::NeedsInfo => group.state = with_reason(GroupStatus::NeedsInfo),
                _ => group.state = GroupState::triaged(todos::create(work, call, &group, verdict)?),
            }
            run.result = Some(verdict.result);
            run.todo = group.state.todo;
            RunStatus::Finished
        }
        Ending::Abandoned if before.crashes + 1 < MAX_CRASHES => {
            group.crashes = before.crashes + 1;
            group.wait_no_longer(work.now);
            RunStatus::Failed
        }
        Ending::Abandoned | Ending::Failed(_) => {
            group.state = with_reason(GroupStatus::Failed);
            RunStatus::Failed
        }
    };
    group.save(work, &before)?;
    run.close(work, &group.title, output)?;
    Ok(run)
}

/// The run that needs no command, from start to end.
pub(super) fn by_default(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    group: &Group,
) -> Result<RunRecord> {
    let run = begin(work, group, Duration::ZERO)?;
    let priority = todos::priority(group);
    let output = json!({"result": RunResult::Todo, "priority": priority}).to_string();
    end(work, call, run.number, &Ending::Decided(Verdict::default()), Some(&output))
}

/// Ends a run that a person's decision has overtaken. Its process notices when it next renews.
pub(super) fn cancel(work: &mut Work<'_>, number: i64, group: &Group) -> Result<()> {
    let reason = Some(format!("Its group became {} during the run", group.status()));
    let mut run =
        RunRecord { status: RunStatus::Cancelled, reason, ..RunRecord::get(work, number)? };
    clear_lock(work, number)?;
    run.close(work, &group.title, None)
}

/// How many commands are at work in the workspace.
pub(super) fn running(work: &Work<'_>) -> Result<usize> {
    let sql = "SELECT number FROM triage_runs /*sqlite INDEXED BY triage_runs_by_expiry*/
               WHERE workspace = ?1 AND expires IS NOT NULL";
    Ok(work.tx.all::<i64>(sql, &params![work.id()])?.len())
}

/// The latest expiry that a right clock can have given a run by `now`.
pub(super) fn latest_expiry(now: Timestamp) -> i64 {
    now.as_millisecond() + TriageJob::MAX_LEASE.as_millis() as i64 + rewind::TOLERANCE_MS
}

/// The runs whose lease has run out, or was last renewed by a clock that ran ahead.
fn lapsed(work: &Work<'_>) -> Result<Vec<i64>> {
    let sql = "SELECT number FROM triage_runs /*sqlite INDEXED BY triage_runs_by_expiry*/
               WHERE workspace = ?1 AND expires IS NOT NULL AND (expires <= ?2 OR expires > ?3)
               ORDER BY expires LIMIT 100";
    work.tx.all(sql, &params![work.id(), work.now, latest_expiry(work.now)])
}

/// Records as failed those of them whose process is gone, and has their groups wait for another
/// run. A lapsed lease alone proves nothing, since every lease lapses while a machine sleeps.
pub(super) fn recover(work: &mut Work<'_>, call: &mut Call<'_>) -> Result<()> {
    for number in lapsed(work)? {
        match work.tx.lock_holder(&lock_name(work.id(), number))? {
            Holder::Alive => {
                renew(work, number, GRACE)?;
            }
            Holder::Unknown if RunRecord::get(work, number)?.reason.is_none() => {
                extend(work, number, GRACE, Some(SILENT))?;
            }
            Holder::Unknown | Holder::Gone => {
                end(work, call, number, &Ending::Abandoned, None)?;
            }
        }
    }
    Ok(())
}

/// The same, before a workspace is read, so that no run shows as running with nobody behind it.
pub(super) fn catch_up(call: &mut Call<'_>, workspace: Option<&str>) -> Result<()> {
    let lapsed = call.read(workspace, |work, _| lapsed(work))?.unwrap_or_default();
    // A full disk must not stop reading.
    if !lapsed.is_empty()
        && let Err(error) = call.change(workspace, recover)
    {
        call.warnings.add(error.message);
    }
    Ok(())
}
