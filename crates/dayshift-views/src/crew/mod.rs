//! The crew at work: its runs and their attempts, now and by night.

mod command;
mod detail;
mod night;
mod row;
mod text;
mod todo;
pub mod words;

use std::time::Duration;

use dayshift_api::crew::{
    CrewClearLimit, CrewPause, CrewReport, CrewRun, CrewStatus, MachineLimit, RunState, Stage,
};
use dayshift_api::work::OutputKind;
use dayshift_api::{Client, Moment, Result};

pub use self::command::CrewCommand;
pub(crate) use self::detail::DIFF_BYTES;
pub use self::detail::{AttemptDetail, Output};
pub use self::night::{Bar, NightView};
pub use self::row::AttemptRow;
pub use self::text::readable;
pub use self::todo::TodoWork;
use crate::{CrewFilter, Label, Scope};

/// The most attempts that are shown as going on.
const MAX_LIVE: u32 = 100;

/// An attempt's outputs, in the order shown.
pub const OUTPUTS: [OutputKind; 3] = [OutputKind::Log, OutputKind::Diff, OutputKind::Check];

/// The crew as it is now, and one night of its work.
#[derive(Clone, Debug)]
pub struct Crew {
    /// Who paused it, when and why, while it is paused.
    pub paused: Option<String>,
    /// Whether the person may pause it now.
    pub can_pause: bool,
    /// What resumes it, if it is paused and the person may.
    pub resume: Option<CrewCommand>,
    /// The runs that are going, or else the last one.
    pub runs: Vec<RunSummary>,
    /// Whether any of those is going.
    pub has_live_run: bool,
    /// The attempts that have an agent, with a run or without, oldest first.
    pub working: Vec<AttemptRow>,
    /// Those whose finished work is being checked, or waits for that or to land.
    pub landing: Vec<AttemptRow>,
    /// How many more attempts are going on than those.
    pub more: u64,
    /// The usage limits that have yet to reset.
    pub limits: Vec<LimitRow>,
    /// The night that was asked for.
    pub night: NightView,
}

/// One `dayshift run`.
#[derive(Clone, Debug)]
pub struct RunSummary {
    /// Its machine.
    pub machine: String,
    /// Whether it is going.
    pub state: Label,
    /// Its workers, agents and branch.
    pub setup: String,
    /// What it has done and used since it began.
    pub tally: String,
    /// Why it starts no agent, why it ended, or what is in its way.
    pub notes: Vec<Label>,
}

/// A usage limit.
#[derive(Clone, Debug)]
pub struct LimitRow {
    /// Tells it from the others.
    pub key: String,
    /// Which agent, where, and until when.
    pub text: String,
    /// What clears it, if the person may.
    pub clear: Option<CrewCommand>,
}

impl Crew {
    /// How often a host loads it again while [`Self::is_changing`]. What runs publish is no event.
    pub const POLL: Duration = Duration::from_secs(2);
    /// What to say when no run has ever reported, and no agent has ever claimed.
    pub const EMPTY: &str = "No agent has worked here yet. In the repository, run \
        `dayshift run --agent codex --check 'make test'` to start agents on the queue. \
        To watch a crew that needs no model, run `dayshift demo`.";
    /// What to say when no run is going.
    pub const NO_RUN: &str = "No run is going. Start one with `dayshift run` in the repository.";
    /// What to say when no agent is at work.
    pub const NONE_WORKING: &str = "No agent is at work.";
    /// What to say when the landing queue is empty.
    pub const NONE_LANDING: &str = "Nothing waits to be checked or to land.";
    /// What pausing does.
    pub const PAUSING: &str = "No run starts another agent until the crew is resumed. \
        What has begun finishes and lands. Agents that claim with no run go on.";
    /// What clearing a limit does.
    pub const CLEARING: &str = "Runs start this agent again at once. \
        If the limit still holds, the agent meets it again, which is no failure.";

    /// Loads it.
    pub fn load(client: &dyn Client, scope: &Scope, filter: &CrewFilter) -> Result<Self> {
        let input =
            CrewStatus { limit: Some(MAX_LIVE), tails: Some(true), workspace: scope.argument() };
        let report = client.run(&input)?;
        let when = |at| when(scope, at);
        let mut working = Vec::new();
        let mut landing = Vec::new();
        for attempt in &report.attempts {
            let row = AttemptRow::live(attempt, &report, scope);
            match attempt.stage {
                Some(Stage::Queued | Stage::Checking) => landing.push(row),
                _ => working.push(row),
            }
        }
        let may_steer = scope.may::<CrewPause>();
        let pause = report.paused.as_ref();
        Ok(Self {
            paused: pause.map(|pause| words::paused(pause, when)),
            can_pause: may_steer && pause.is_none(),
            resume: pause.filter(|_| may_steer).map(|it| CrewCommand::Resume(it.at)),
            runs: report.runs.iter().map(|run| RunSummary::of(run, scope)).collect(),
            has_live_run: has_live_run(&report),
            working,
            landing,
            more: report.total.saturating_sub(report.attempts.len() as u64),
            limits: report.limits.iter().map(|limit| LimitRow::of(limit, scope)).collect(),
            night: NightView::load(client, scope, filter.night.as_deref())?,
        })
    }

    /// Whether it changes with no event. An attempt with no run may be one whose run has yet to report.
    pub fn is_changing(&self) -> bool {
        self.has_live_run || !self.working.is_empty()
    }

    /// Whether there is nothing to show but [`Self::EMPTY`].
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.working.is_empty() && self.night.is_only_night_and_empty()
    }
}

impl RunSummary {
    fn of(run: &CrewRun, scope: &Scope) -> Self {
        Self {
            machine: run.report.machine.clone(),
            state: words::run_state(run),
            setup: words::run_setup(run),
            tally: format!("{} since {}", words::run_tally(run), clock(scope, run.started)),
            notes: words::run_notes(run, |at| clock(scope, at)),
        }
    }
}

impl LimitRow {
    fn of(MachineLimit { machine, limit }: &MachineLimit, scope: &Scope) -> Self {
        let left = scope.now.timestamp().duration_until(limit.until.timestamp());
        let clear = CrewCommand::ClearLimit { agent: limit.agent.clone(), key: limit.key.clone() };
        Self {
            key: limit.key.clone(),
            text: format!(
                "{} on {machine} resets {}, in {}",
                limit.agent,
                when(scope, limit.until),
                words::duration(left.as_secs())
            ),
            clear: scope.may::<CrewClearLimit>().then_some(clear),
        }
    }
}

fn has_live_run(report: &CrewReport) -> bool {
    report.runs.iter().any(|run| run.state == RunState::Live)
}

/// A time on the workspace's clock, with its day unless that is today: `22:10`, `Tue 3 Mar 22:10`.
fn clock(scope: &Scope, at: Moment) -> String {
    let at = scope.zoned(at.timestamp());
    let format = if at.date() == scope.now.date() { "%H:%M" } else { "%a %-d %b %H:%M" };
    at.strftime(format).to_string()
}

/// The same after a verb: `at 22:10`, `on Tue 3 Mar 22:10`.
fn when(scope: &Scope, at: Moment) -> String {
    let is_today = scope.zoned(at.timestamp()).date() == scope.now.date();
    format!("{} {}", if is_today { "at" } else { "on" }, clock(scope, at))
}
