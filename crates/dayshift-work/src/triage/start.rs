//! Choosing the groups to run, and starting them.

use std::time::{Duration, Instant};

use dayshift_api::triage::{self as api, GroupStatus, Runs, TriageRetry, TriageRun};
use dayshift_api::{DecisionId, Error, GroupId, Result, RunId};
use dayshift_store::params;

use super::group::{self, COLUMNS, Group};
use super::rules;
use super::run::{self, Ending, Method, RunRecord};
use crate::call::{Call, Run};
use crate::job::{JobRunner, Slot, TriageJob};
use crate::transaction::Work;

/// How long a call goes on starting runs, and how many its answer has room for.
const BUDGET: Duration = Duration::from_millis(300);
const MAX_RUNS: usize = 300;

/// No command starts by itself while this many run in its workspace.
const MAX_COMMANDS: usize = 2;

/// The groups to run.
#[derive(Clone, Copy)]
pub(super) enum Selection<'a> {
    /// With `overrule`, even if it was found that there is nothing to do.
    Named {
        id: &'a str,
        overrule: bool,
    },
    All(GroupStatus),
    /// Those whose quiet period is over.
    Due,
}

/// What one transaction started.
#[derive(Default)]
pub(super) struct Started {
    runs: Vec<api::Run>,
    /// The commands to carry out once it has committed.
    pub(super) jobs: Vec<(TriageJob, Slot)>,
    /// Whether it left any of the groups for later.
    more: bool,
    /// Whether the named group needed no run.
    unchanged: bool,
    waiting: u64,
}

impl Started {
    /// Whether groups were left for want of time, rather than of room for another command.
    pub(super) fn is_out_of_time(&self) -> bool {
        self.more && self.runs.len() > self.jobs.len()
    }
}

impl Run for TriageRun {
    fn run(self, call: &mut Call<'_>) -> Result<Runs> {
        let named = self.group.as_deref().map(|id| Selection::Named { id, overrule: false });
        run_now(
            call,
            self.workspace.as_deref(),
            named.unwrap_or(Selection::All(GroupStatus::Waiting)),
        )
    }
}

impl Run for TriageRetry {
    fn run(self, call: &mut Call<'_>) -> Result<Runs> {
        let named = self.group.as_deref().map(|id| Selection::Named { id, overrule: true });
        run_now(
            call,
            self.workspace.as_deref(),
            named.unwrap_or(Selection::All(GroupStatus::Failed)),
        )
    }
}

fn run_now(
    call: &mut Call<'_>,
    workspace: Option<&str>,
    mut selection: Selection<'_>,
) -> Result<Runs> {
    let runner = call.service.settings.runner.as_deref();
    let has_worker = runner.is_some_and(JobRunner::has_worker);
    let mut answer = Runs::default();
    let more = loop {
        let started = call.change(workspace, |work, call| start(work, call, selection, BUDGET))?;
        let Some(started) = started else {
            if let Selection::Named { id, .. } = selection {
                return Err(GroupId::not_found(id, "group"));
            }
            break false;
        };
        answer.runs.extend(started.runs);
        answer.waiting = started.waiting;
        answer.unchanged = started.unchanged;
        let Some(runner) = runner.filter(|_| !started.jobs.is_empty()) else { break started.more };
        let warnings = call.warnings.clone().into_vec();
        call.commit_early(&Runs { warnings, ..answer.clone() })?;
        for run in runner.run(started.jobs)? {
            answer.runs.retain(|other| other.id != run.id);
            answer.runs.push(run);
        }
        // With no worker the commands have ended by now, so there is room for more.
        if has_worker || !started.more {
            break started.more;
        }
        selection = Selection::Due;
    };
    if more && has_worker {
        call.warnings.add("More groups wait: this server will run them in turn");
    } else if more {
        call.warnings.add("More groups wait: run this again, or leave them to a Dayshift server");
    }
    Ok(Runs { warnings: call.take_warnings(), ..answer })
}

/// Starts as many runs as there is time and room for. The other groups become due.
pub(super) fn start(
    work: &mut Work<'_>,
    call: &mut Call<'_>,
    selection: Selection<'_>,
    budget: Duration,
) -> Result<Started> {
    let began = Instant::now();
    let mut started = Started::default();
    run::recover(work, call)?;
    rules::rewind(work)?;
    let groups = choose(work, call, selection, &mut started)?;
    // Finding the method reads the user's settings, which is not worth it for no group.
    let method =
        if groups.is_empty() { Method::Default } else { Method::of(call, &work.workspace.name) };
    for group in groups.iter().take(MAX_RUNS) {
        if !started.runs.is_empty() && began.elapsed() > budget {
            break;
        }
        let run = match &method {
            Method::Default => run::by_default(work, call, group)?,
            Method::BadSettings(error) => {
                let run = run::begin(work, group, Duration::ZERO)?;
                run::end(work, call, run.number, &Ending::Failed(error.to_string()), None)?
            }
            Method::Command { runner, lease } => {
                // Commands outlive their process, so its own limit alone would bound nothing.
                if matches!(selection, Selection::Due) && run::running(work)? >= MAX_COMMANDS {
                    break;
                }
                let Some(slot) = runner.reserve() else { break };
                let run = run::begin(work, group, *lease)?;
                started.jobs.push((TriageJob { workspace: work.id(), run: run.number }, slot));
                run
            }
        };
        started.runs.push(run.view(work));
    }
    let left = groups.get(started.runs.len()..).unwrap_or_default();
    started.more = !left.is_empty();
    postpone(work, selection, left)?;
    work.flush()?;
    started.waiting = group::total(work, "groups", Some(GroupStatus::Waiting))?;
    Ok(started)
}

fn choose(
    work: &Work<'_>,
    call: &mut Call<'_>,
    selection: Selection<'_>,
    started: &mut Started,
) -> Result<Vec<Group>> {
    let select = format!("SELECT {COLUMNS} FROM triage_groups");
    let limit = MAX_RUNS as i64 + 1;
    match selection {
        Selection::All(status) => {
            let sql = format!(
                "{select} /*sqlite INDEXED BY triage_groups_by_status*/
                 WHERE status = ?2 AND workspace = ?1 ORDER BY number LIMIT ?3"
            );
            work.tx.all(&sql, &params![work.id(), status, limit])
        }
        Selection::Due => {
            let sql = format!(
                "{select} WHERE workspace = ?1 AND run_at <= ?2 ORDER BY run_at, number LIMIT ?3"
            );
            work.tx.all(&sql, &params![work.id(), work.now, limit])
        }
        Selection::Named { id, overrule } => {
            let group = Group::load_following_merges(work, &mut call.warnings, id, "group")?;
            let todo = group.todo(work)?;
            if group.state.is_closed() && (!overrule || todo.is_some()) {
                return Err(refusal_of_closed(&group, todo.is_some()));
            }
            let why = match (todo, group.run) {
                (Some(todo), _) => format!("already has its TODO, {}", todo.id()),
                (None, Some(run)) if group.status() == GroupStatus::Running => {
                    format!("is being run as {}", RunId::new(run))
                }
                (None, _) => return Ok(vec![group]),
            };
            call.warnings.add(format!("{} {why}: nothing was started", group.id()));
            started.unchanged = true;
            if let Some(number) = group.run {
                started.runs.push(RunRecord::get(work, number)?.view(work));
            }
            Ok(Vec::new())
        }
    }
}

fn refusal_of_closed(group: &Group, has_todo: bool) -> Error {
    let hint = match group.decision {
        Some(number) if has_todo => {
            format!(
                "`dayshift triage undo {}` takes back the latest decision",
                DecisionId::new(number)
            )
        }
        _ => format!("`dayshift triage retry {}` runs it all the same", group.id()),
    };
    Error::invalid("group", format!("{} is {}", group.id(), group.status())).with_hint(hint)
}

/// Ends the quiet period of groups that were asked for and could not be started.
fn postpone(work: &mut Work<'_>, selection: Selection<'_>, left: &[Group]) -> Result<()> {
    match selection {
        Selection::Due => {}
        Selection::All(GroupStatus::Waiting) => {
            let sql = "UPDATE triage_groups SET run_at = ?2 WHERE workspace = ?1 AND number IN (
                           SELECT number FROM triage_groups /*sqlite INDEXED BY triage_groups_by_status*/
                           WHERE status = 'waiting' AND workspace = ?1 ORDER BY number LIMIT 2000)";
            work.tx.execute(sql, &params![work.id(), work.now])?;
        }
        _ => {
            for before in left {
                let mut group = before.clone();
                group.wait_no_longer(work.now);
                group.save(work, before)?;
            }
        }
    }
    Ok(())
}
