//! The crew as it is now.

use dayshift_api::crew::{
    CrewPaused, CrewReport, CrewRun, CrewStatus, LiveAttempt, RunState, Stage,
};
use dayshift_api::{Result, Role};
use dayshift_store::{Json, params};
use jiff::SignedDuration;

use super::runs;
use crate::call::{Call, Run};
use crate::todo::{self, live, outputs};
use crate::transaction::Work;

const DEFAULT_ATTEMPTS: u32 = 50;
/// How much is given of the end of a log, and of how many logs.
const TAIL_BYTES: u32 = 2000;
const MAX_TAILS: usize = 24;
/// How long a silent run is shown beside live ones, unless a later one has taken its place.
const SILENT_SHOWN_FOR: SignedDuration = SignedDuration::from_hours(24);

impl Run for CrewStatus {
    fn run(self, call: &mut Call<'_>) -> Result<CrewReport> {
        let report = call.read(self.workspace.as_deref(), |work, call| {
            let mut report = report(work, call, self.limit)?;
            if self.tails == Some(true) && call.role_in(work)? >= Some(Role::Member) {
                add_tails(work, &mut report.attempts)?;
            }
            Ok(report)
        })?;
        Ok(report.unwrap_or_else(|| CrewReport { now: super::now(call), ..CrewReport::default() }))
    }
}

pub(super) fn report(
    work: &Work<'_>,
    call: &mut Call<'_>,
    limit: Option<u32>,
) -> Result<CrewReport> {
    let all = runs::all(work)?;
    let limits = runs::limits(&all);
    let runs = worth_showing(work, all);
    let mut attempts = live::attempts(work, limit.unwrap_or(DEFAULT_ATTEMPTS))?;
    for attempt in &mut attempts {
        add_progress(attempt, &runs);
    }
    Ok(CrewReport {
        now: work.moment(work.now),
        paused: paused(work)?,
        runs,
        attempts,
        total: todo::counts(work)?.claimed,
        limits,
        warnings: call.take_warnings(),
    })
}

pub(super) fn paused(work: &Work<'_>) -> Result<Option<CrewPaused>> {
    let sql = "SELECT crew_pause FROM workspaces WHERE id = ?1";
    let stored: Option<Json<CrewPaused>> = work.tx.one(sql, &params![work.id()])?;
    Ok(stored.map(|Json(pause)| CrewPaused { at: work.moment(pause.at.timestamp()), ..pause }))
}

/// The live runs, and the silent ones that still matter. With neither, the last one.
fn worth_showing(work: &Work<'_>, all: Vec<CrewRun>) -> Vec<CrewRun> {
    let matters = |run: &&CrewRun| {
        let seen = run.seen.timestamp();
        let took_its_place = |other: &CrewRun| {
            other.report.machine == run.report.machine && other.started.timestamp() > seen
        };
        match run.state {
            RunState::Live => true,
            RunState::Silent => {
                work.now.duration_since(seen) < SILENT_SHOWN_FOR && !all.iter().any(took_its_place)
            }
            RunState::Ended => false,
        }
    };
    let mut shown = Vec::from_iter(all.iter().filter(matters).cloned());
    if shown.is_empty() {
        shown.extend(all.into_iter().next());
    }
    shown.sort_by_key(|run| (run.state != RunState::Live, run.started.timestamp()));
    shown
}

fn add_progress(attempt: &mut LiveAttempt, runs: &[CrewRun]) {
    for (run, place) in runs.iter().zip(0..) {
        let mut jobs = run.report.jobs.iter();
        if let Some(job) = jobs.find(|job| job.id == attempt.id && job.attempt == attempt.attempt) {
            attempt.run = Some(place);
            attempt.stage = Some(job.stage);
            attempt.tokens = job.tokens;
            attempt.cost = job.cost;
            return;
        }
    }
}

fn add_tails(work: &Work<'_>, attempts: &mut [LiveAttempt]) -> Result<()> {
    let has_an_agent = |attempt: &&mut LiveAttempt| {
        matches!(attempt.stage, Some(Stage::Preparing | Stage::Working | Stage::Ending))
    };
    let mut asked = Vec::new();
    for attempt in attempts.iter_mut().filter(has_an_agent).take(MAX_TAILS) {
        let pieces = outputs::ask_for_tail(work, attempt.id, attempt.attempt, TAIL_BYTES)?;
        asked.push((attempt, pieces));
    }
    for (attempt, pieces) in asked {
        attempt.tail = outputs::last_lines(pieces.all()?, TAIL_BYTES);
    }
    Ok(())
}
