//! The thread that publishes a run's state and its attempts' output, for screens and other machines.
//!
//! It makes one call a second while anything changes, and one now and then to show that the run is
//! alive. No attempt depends on it: what could not be sent is sent later.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::crew::{CrewPublish, PauseReason, RunJob, RunReport, Stage, UsageLimit};
use dayshift_api::semaphore::lock;
use dayshift_api::{Cancellation, Code, Moment, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::crew::Crew;
use crate::event::Pause;
use crate::{files, panics};

const INTERVAL: Duration = Duration::from_secs(1);
const HEARTBEAT: Duration = Duration::from_secs(CrewPublish::HEARTBEAT_SECONDS);
/// How long a run that has ended waits for its last report to arrive.
const LAST_WAIT: Duration = Duration::from_secs(5);
/// The most that the queue takes of a list, and of a text.
const MAX_JOBS: usize = 1000;
const MAX_TEXT_BYTES: usize = 1000;

pub(crate) struct Publisher {
    crew: Arc<Crew>,
    ended: Arc<Cancellation>,
}

impl Publisher {
    pub(crate) fn start(crew: &Arc<Crew>) -> Self {
        let ended = Arc::new(Cancellation::default());
        let mut sender = Sender {
            crew: crew.clone(),
            ended: ended.clone(),
            key: files::random_text(16),
            last: None,
        };
        thread::spawn(move || sender.run());
        Self { crew: crew.clone(), ended }
    }

    /// Publishes what is left, and that the run has ended.
    pub(crate) fn finish(self) {
        self.ended.cancel();
        self.crew.flush.request(LAST_WAIT);
    }
}

struct Sender {
    crew: Arc<Crew>,
    ended: Arc<Cancellation>,
    key: String,
    /// The last report that arrived, and when it was sent.
    last: Option<(RunReport, Instant)>,
}

impl Sender {
    fn run(&mut self) {
        let mut pause = Duration::ZERO;
        let mut has_warned = false;
        loop {
            let request = self.crew.flush.wait_for_request(pause);
            let is_last = request.is_some() && self.ended.is_cancelled();
            let outcome = panics::contain(|| self.send_all(request.is_some()));
            self.crew.flush.serve(request, outcome.is_err());
            if is_last {
                // For a request that came between its end and that one.
                self.crew.flush.serve(None, true);
                return;
            }
            let Err(error) = outcome else {
                pause = INTERVAL;
                continue;
            };
            pause = (pause * 2).clamp(INTERVAL, HEARTBEAT);
            // The run says by itself that the queue is out of reach.
            if !has_warned && !matches!(error.code, Code::Unavailable | Code::RateLimitExceeded) {
                has_warned = true;
                self.crew.notice(format!("Screens cannot show this run: {}", error.message));
            }
        }
    }

    /// Sends all that is new. If `is_requested`, it asks for news even with nothing to tell.
    fn send_all(&mut self, is_requested: bool) -> Result<()> {
        loop {
            let report = report(&self.crew, self.ended.is_cancelled());
            let mut batch = self.crew.outbox.next_batch();
            let is_known = self
                .last
                .as_ref()
                .is_some_and(|(last, at)| *last == report && at.elapsed() < HEARTBEAT);
            if is_known && batch.pieces.is_empty() && !is_requested {
                return Ok(());
            }
            let input = CrewPublish {
                run: self.key.clone(),
                report,
                outputs: std::mem::take(&mut batch.pieces),
                workspace: None,
            };
            let sent_at = Instant::now();
            let answer = self.crew.queue.client.run(&input)?;
            self.last = Some((input.report, sent_at));
            let has_more = batch.has_more;
            self.crew.outbox.acknowledge(batch);
            self.drop_limits(&answer.cleared)?;
            if !has_more {
                return Ok(());
            }
        }
    }

    fn drop_limits(&self, cleared: &[String]) -> Result<()> {
        for key in cleared {
            for agent in &self.crew.options.agents {
                if self.crew.limits.clear(&**agent, key)? {
                    self.crew.notice(format!("The usage limit of {} was cleared", agent.name()));
                    self.crew.wake();
                }
            }
        }
        Ok(())
    }
}

fn report(crew: &Crew, ended: bool) -> RunReport {
    let shown = |text: &str| {
        let text = crew.secrets.mask(text);
        text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned()
    };
    let summary = crew.summary().clone();
    let jobs = Vec::from_iter(crew.jobs().iter().take(MAX_JOBS).map(|job| job.report().clone()));
    // The summary counts an agent once it has exited.
    let working = || jobs.iter().filter(|job: &&RunJob| job.stage == Stage::Working);
    let pause = if ended { summary.pause } else { lock(&crew.state.pause).clone() };
    let (pause, pause_until) = pause.as_ref().map(reason).unzip();
    let is_stuck = crew.state.stuck.load(Ordering::SeqCst) > 0;
    RunReport {
        machine: crew.options.machine.clone(),
        branch: shown(&crew.branch.title()),
        workers: crew.options.workers as u32,
        agents: crew.options.agents.iter().map(|agent| agent.name().to_owned()).collect(),
        pause,
        pause_until: pause_until.flatten().map(moment),
        obstacle: is_stuck.then(|| shown(&lock(&crew.state.why_stuck))),
        limits: limits(crew),
        done: summary.done,
        failed: summary.failed,
        tokens: summary.tokens + working().filter_map(|job| job.tokens).map(u64::from).sum::<u64>(),
        cost: summary.cost + working().filter_map(|job| job.cost).sum::<f64>(),
        ended,
        fault: summary.fault.as_deref().map(shown),
        jobs,
    }
}

fn limits(crew: &Crew) -> Vec<UsageLimit> {
    let mut limits = Vec::new();
    for agent in &crew.options.agents {
        if let Some((until, key)) = crew.limits.reset(&**agent).zip(crew.limits.key(&**agent)) {
            limits.push(UsageLimit { key, agent: agent.name().to_owned(), until: moment(until) });
        }
    }
    limits
}

fn reason(pause: &Pause) -> (PauseReason, Option<Timestamp>) {
    match pause {
        Pause::Paused { .. } => (PauseReason::Paused, None),
        Pause::Draining => (PauseReason::Draining, None),
        Pause::Until => (PauseReason::Until, None),
        Pause::Budget => (PauseReason::Budget, None),
        Pause::Hours { until } => (PauseReason::Hours, Some(*until)),
        // That is the time with no agent that could be started at all.
        Pause::Limit { until } => {
            (PauseReason::Limit, Some(*until).filter(|it| *it < Timestamp::MAX))
        }
        Pause::Waiting => (PauseReason::Waiting, None),
    }
}

fn moment(at: Timestamp) -> Moment {
    Moment::in_seconds(&at.to_zoned_datetime(TimeZone::UTC))
}
