//! Each run's latest report, and the usage limits in those reports.

use dayshift_api::Result;
use dayshift_api::crew::{
    CrewPublish, CrewRun, MachineLimit, Published, RunReport, RunState, UsageLimit,
};
use dayshift_store::{Json, params};
use jiff::{SignedDuration, Timestamp};

use crate::call::{Call, Run};
use crate::todo::outputs;
use crate::transaction::Work;

/// A run that has missed three reports is silent.
const SILENT_AFTER: SignedDuration =
    SignedDuration::from_secs(3 * CrewPublish::HEARTBEAT_SECONDS as i64);
/// The most reports that a workspace keeps.
const MAX_RUNS: usize = 50;

impl Run for CrewPublish {
    fn run(self, call: &mut Call<'_>) -> Result<Published> {
        let published = call.change(self.workspace.as_deref(), |work, _| {
            let sql = "SELECT seen_at FROM crew_runs WHERE workspace = ?1 AND run = ?2";
            let seen: Option<Timestamp> = work.tx.first(sql, &params![work.id(), self.run])?;
            let sql = "INSERT INTO crew_runs (workspace, run, started_at, seen_at, report)
                       VALUES (?1, ?2, ?3, ?3, ?4)
                       ON CONFLICT (workspace, run) DO UPDATE SET seen_at = ?3, report = ?4";
            let report = Json(&self.report);
            work.tx.defer(sql, &params![work.id(), self.run, work.now, report])?;
            for piece in &self.outputs {
                outputs::append(work, piece)?;
            }
            // At a run's first report, and then once a minute.
            let minute = |at: Timestamp| at.as_second() / 60;
            if seen.map(minute) != Some(minute(work.now)) {
                prune(work)?;
            }
            let limits = &self.report.limits;
            let mut cleared = if limits.is_empty() { Vec::new() } else { cleared_keys(work)? };
            cleared.retain(|key| limits.iter().any(|limit| limit.key == *key));
            Ok(Published { cleared })
        })?;
        Ok(published.unwrap_or_default())
    }
}

fn prune(work: &Work<'_>) -> Result<()> {
    let sql = format!(
        "DELETE FROM crew_runs WHERE workspace = ?1 AND run NOT IN (
             SELECT run FROM crew_runs WHERE workspace = ?1 ORDER BY seen_at DESC LIMIT {MAX_RUNS}
         )"
    );
    work.tx.defer(&sql, &params![work.id()])?;
    let sql = "DELETE FROM crew_cleared_limits WHERE workspace = ?1 AND resets_at < ?2";
    work.tx.defer(sql, &params![work.id(), work.now])?;
    outputs::prune(work)
}

fn cleared_keys(work: &Work<'_>) -> Result<Vec<String>> {
    let sql = "SELECT limit_key FROM crew_cleared_limits WHERE workspace = ?1";
    work.tx.all(sql, &params![work.id()])
}

/// Every run that is kept, the last to report first. Their limits are those that still hold.
pub(super) fn all(work: &Work<'_>) -> Result<Vec<CrewRun>> {
    let sql = format!(
        "SELECT started_at, seen_at, report FROM crew_runs WHERE workspace = ?1
         ORDER BY seen_at DESC, started_at DESC, run LIMIT {MAX_RUNS}"
    );
    let rows = work.tx.pipeline(&sql, &params![work.id()])?;
    let cleared = cleared_keys(work)?;
    let run = |(started, seen, Json(mut report)): (Timestamp, Timestamp, Json<RunReport>)| {
        report.pause_until = report.pause_until.map(|at| work.moment(at.timestamp()));
        report.limits.retain(|it| it.until.timestamp() > work.now && !cleared.contains(&it.key));
        for limit in &mut report.limits {
            limit.until = work.moment(limit.until.timestamp());
        }
        let state = if report.ended {
            RunState::Ended
        } else if work.now.duration_since(seen).abs() > SILENT_AFTER {
            RunState::Silent
        } else {
            RunState::Live
        };
        CrewRun { state, started: work.moment(started), seen: work.moment(seen), report }
    };
    Ok(rows.all()?.into_iter().map(run).collect())
}

/// The limits among `runs`, which are in the order of [`all`]. A limit outlasts its run, so for
/// each agent on each machine, the latest run that has that agent decides.
pub(super) fn limits(runs: &[CrewRun]) -> Vec<MachineLimit> {
    let mut limits: Vec<MachineLimit> = Vec::new();
    for (place, run) in runs.iter().enumerate() {
        let machine = &run.report.machine;
        for limit in &run.report.limits {
            let knows_better = |later: &CrewRun| {
                later.report.machine == *machine && later.report.agents.contains(&limit.agent)
            };
            let is_outdated = run.state != RunState::Live && runs[..place].iter().any(knows_better);
            if !is_outdated && limits.iter().all(|known| known.limit.key != limit.key) {
                limits.push(MachineLimit { machine: machine.clone(), limit: limit.clone() });
            }
        }
    }
    limits.sort_by_key(|it| it.limit.until.timestamp());
    limits
}

/// Has every run that reports `limit` told to drop it.
pub(super) fn clear(work: &Work<'_>, limit: &UsageLimit) -> Result<()> {
    let sql =
        "INSERT INTO crew_cleared_limits (workspace, limit_key, resets_at) VALUES (?1, ?2, ?3)";
    work.tx.defer(sql, &params![work.id(), limit.key, limit.until.timestamp()])
}
