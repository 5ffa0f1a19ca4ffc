//! Running groups by themselves, and seeing commands through, in a process that lives long.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use dayshift_api::{Cancellation, Error, Result, Role};
use dayshift_store::params;

use super::command::TriageCommand;
use super::job::Job;
use super::start::{self, Which};
use super::{rules, run};
use crate::call::Call;
use crate::transaction::{Work, event, rewind};
use crate::{Caller, Service};

/// How many commands one process runs at once, and how many start by themselves in one workspace.
pub(super) const MAX_COMMANDS: usize = 2;

/// Other processes file reports too, so waiting is looking again: this often, or less after a failure.
const PAUSE: Duration = Duration::from_secs(1);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(15);

/// How long the background holds a workspace's lock, and leaves it to others in between.
const TURN: Duration = Duration::from_millis(40);

/// How long stopping waits for a turn to end, so that each run that it began has its runner.
const GRACE: Duration = Duration::from_millis(250);

/// A service's share in background work.
#[derive(Debug, Default)]
pub(crate) struct Background {
    worker: OnceLock<Arc<Shared>>,
    commands: Arc<AtomicUsize>,
}

/// Leave to run one command, until it is dropped.
pub(super) struct Slot(Arc<AtomicUsize>);

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::AcqRel);
    }
}

impl Background {
    /// Says that a work tool was used, and so that there is reason to look at the database.
    pub(crate) fn wake(&self) {
        self.worker.get().inspect(|worker| worker.start());
    }

    pub(super) fn has_worker(&self) -> bool {
        self.worker.get().is_some()
    }

    pub(super) fn reserve(&self) -> Option<Slot> {
        let busy = self.commands.fetch_add(1, Ordering::AcqRel);
        let slot = Slot(self.commands.clone());
        (busy < MAX_COMMANDS).then_some(slot)
    }

    /// Leaves `jobs` to the worker, or gives them back if there is none.
    pub(super) fn hand_over(&self, jobs: Vec<Job>) -> Vec<Job> {
        let Some(worker) = self.worker.get() else { return jobs };
        for job in jobs {
            let finish = job.launch();
            // Nothing waits for this thread, since the job goes on without it.
            worker.spawn(move |worker, service| {
                finish(service).err().inspect(worker.complain);
            });
        }
        Vec::new()
    }
}

/// Changes the workspace with this id, as Dayshift itself.
pub(super) fn change<T>(
    service: &Service,
    workspace: i64,
    change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
) -> Result<Option<T>> {
    let name = |tx: dayshift_store::Tx| {
        tx.first::<String>("SELECT name FROM workspaces WHERE id = ?1", &params![workspace])
    };
    let Some(name) = service.database.read()?.map_or(Ok(None), name)? else { return Ok(None) };
    let caller = Caller::new(event::CLOCK, Role::Admin);
    let cancellation = Cancellation::default();
    Call::new(service, &caller, &cancellation).change(Some(&name), change)
}

/// Gives a turn to each workspace that has a group due, a run lapsed, or a time that only a wrong
/// clock could have set. Says whether there is more that could be done at once.
pub(super) fn take_turns(service: &Service) -> Result<bool> {
    let sql = format!(
        "SELECT id FROM workspaces
         WHERE EXISTS (SELECT 1 FROM triage_groups WHERE workspace = id AND run_at <= ?1)
            OR EXISTS (SELECT 1 FROM triage_groups WHERE workspace = id AND run_at > ?2)
            OR EXISTS (SELECT 1 FROM triage_runs WHERE workspace = id AND expires <= ?1)
            OR EXISTS (SELECT 1 FROM triage_runs WHERE workspace = id AND expires > ?3)
            OR {}",
        rewind::condition()
    );
    let due = |tx: dayshift_store::Tx| {
        let now = tx.now(&service.settings.clock);
        tx.all::<i64>(&sql, &params![now, now + rules::MAX_QUIET, run::latest_expiry(now)])
    };
    let mut more = false;
    let mut failure = None;
    for workspace in service.database.read()?.map_or(Ok(Vec::new()), due)? {
        // One workspace's trouble must not hold up the others.
        match change(service, workspace, |work, call| start::start(work, call, Which::Due, TURN)) {
            Ok(started) => {
                let started = started.unwrap_or_default();
                more |= started.is_out_of_time();
                service.triage.hand_over(started.jobs);
            }
            Err(error) => failure = Some(error),
        }
    }
    failure.map_or(Ok(more), Err)
}

#[derive(Debug)]
struct Shared {
    service: Weak<Service>,
    complain: fn(&Error),
    stop: Cancellation,
    watcher: OnceLock<Option<JoinHandle<()>>>,
}

impl Shared {
    fn start(self: &Arc<Self>) {
        self.watcher.get_or_init(|| self.spawn(Self::watch));
    }

    fn watch(&self, service: &Service) {
        let mut pause = PAUSE;
        let mut last_failure = None;
        while !self.stop.sleep(pause) {
            let outcome = take_turns(service);
            pause = outcome
                .as_ref()
                .map_or(PAUSE_AFTER_FAILURE, |more| if *more { TURN } else { PAUSE });
            let failure = outcome.err();
            if failure != last_failure {
                failure.as_ref().inspect(|error| (self.complain)(error));
            }
            last_failure = failure;
        }
    }

    fn spawn(
        self: &Arc<Self>,
        task: impl FnOnce(&Self, &Service) + Send + 'static,
    ) -> Option<JoinHandle<()>> {
        let worker = self.clone();
        let thread = thread::Builder::new().name("triage".to_owned()).spawn(move || {
            worker.service.upgrade().inspect(|service| task(&worker, service));
        });
        thread.ok()
    }

    fn is_watching(&self) -> bool {
        self.watcher.get().and_then(Option::as_ref).is_some_and(|thread| !thread.is_finished())
    }
}

/// Runs groups once their quiet period is over, and lets commands go on after `triage_run` has
/// answered. Once it is dropped it starts no more, and those that it has started go on.
#[derive(Debug)]
#[must_use = "dropping it stops it"]
pub struct TriageWorker(Arc<Shared>);

impl TriageWorker {
    /// Starts looking for groups to run. Without this it starts with the first work tool's call.
    pub fn start(&self) {
        self.0.start();
    }
}

impl Drop for TriageWorker {
    fn drop(&mut self) {
        self.0.stop.cancel();
        let deadline = Instant::now() + GRACE;
        while self.0.is_watching() && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(200));
        }
    }
}

impl Service {
    /// This service's one worker, for a process that lives long. Until it starts, it has no thread
    /// and opens nothing. `complain` hears of what goes wrong outside any call.
    pub fn triage_worker(self: &Arc<Self>, complain: fn(&Error)) -> TriageWorker {
        let new = || {
            let service = Arc::downgrade(self);
            Arc::new(Shared {
                service,
                complain,
                stop: Cancellation::default(),
                watcher: OnceLock::new(),
            })
        };
        TriageWorker(self.triage.worker.get_or_init(new).clone())
    }

    /// The command for a workspace's runs, if one is configured, well or badly.
    pub(super) fn triage_command(&self, workspace: &str) -> Option<Result<TriageCommand>> {
        self.settings.triage_commands.as_ref()?.for_workspace(workspace).transpose()
    }
}
