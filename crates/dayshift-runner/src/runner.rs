//! What a program holds: a service, and the means to carry out its jobs.

use std::ffi::OsString;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::thread;
use std::time::Duration;

use dayshift_api::Result;
use dayshift_api::triage::Run;
use dayshift_work::{JobRunner, Service, Settings, Slot, TriageJob, TriageRuns};

use crate::background::{BackgroundLoop, TIME_SLICE};
use crate::copies;
use crate::notify::{Destinations, Notifier, sender};
use crate::process::guardian;
use crate::triage::job::{self, Started};
use crate::triage::{TriageOptions, detached};

/// How many commands one process runs at once.
const MAX_COMMANDS: usize = 2;

/// A service whose jobs are carried out. Making one starts no thread and opens nothing.
#[derive(Debug)]
pub struct Runner {
    service: Arc<Service>,
    jobs: Arc<Jobs>,
}

impl Runner {
    /// Makes the service, and plugs itself into its settings.
    pub fn new(mut settings: Settings, triage: TriageOptions) -> Self {
        let jobs = Arc::new(Jobs {
            service: OnceLock::new(),
            triage,
            commands: Arc::default(),
            background: OnceLock::new(),
            notifier: OnceLock::new(),
        });
        settings.runner = Some(jobs.clone());
        let service = Arc::new(Service::new(settings));
        jobs.service.get_or_init(|| Arc::downgrade(&service));
        Self { service, jobs }
    }

    /// Has people told at `destinations` when they are needed. It is for a program whose `main`
    /// begins with [`run_as_copy`], and whose copies find the same database.
    #[must_use]
    pub fn notifying(self, destinations: Arc<dyn Destinations>) -> Self {
        self.jobs.notifier.get_or_init(|| Notifier::new(destinations));
        self
    }

    /// The service. It keeps all that it needs, so the runner may be dropped.
    pub fn service(&self) -> Arc<Service> {
        self.service.clone()
    }

    /// The one worker, for a process that lives long. Without it, a call waits for its jobs.
    pub fn worker(&self) -> Worker {
        self.jobs.background.get_or_init(|| BackgroundLoop::new("triage"));
        Worker(self.jobs.clone())
    }

    /// In a [detached](TriageOptions::detach) process: runs the job's command, and records its answer.
    pub fn run_job(&self, job: TriageJob) -> Result<()> {
        job::carry_out(&self.service, &self.jobs.triage, job)?;
        Ok(())
    }
}

/// If the program's `arguments` are those of a copy that a runner started, does that copy's work.
///
/// The program should then exit. It prints an error to standard output, for the process that began
/// the job to record. `runner` is called only in a copy that needs the settings.
pub fn run_as_copy(
    arguments: &[OsString],
    runner: impl FnOnce() -> Result<Runner>,
) -> Option<Result<()>> {
    let words: Vec<&str> = arguments.iter().map(|word| word.to_str()).collect::<Option<_>>()?;
    match words[..] {
        [guardian::ROLE] => {
            guardian::guard();
            Some(Ok(()))
        }
        [detached::LAUNCHER, workspace, run] => {
            Some(detached::launch(detached::parse_job(workspace, run)?))
        }
        [detached::RUNNER, workspace, run] => {
            let job = detached::parse_job(workspace, run)?;
            copies::leave_session();
            Some(runner().and_then(|runner| runner.run_job(job)))
        }
        [sender::LAUNCHER, key] => Some(sender::launch(key)),
        [sender::SENDER, key] => {
            copies::leave_session();
            Some(runner().and_then(|runner| {
                let send = |it: &Notifier| sender::run(&runner.service, it.destinations(), key);
                runner.jobs.notifier.get().map_or(Ok(()), send)
            }))
        }
        _ => None,
    }
}

/// Runs groups once their quiet period is over, and lets commands go on after `triage_run` has
/// answered. Once it is dropped it starts no more, and those that it has started go on.
#[derive(Debug)]
#[must_use = "dropping it stops it"]
pub struct Worker(Arc<Jobs>);

impl Worker {
    /// For a server: starts looking for groups to run, which otherwise begins with the first work
    /// operation, and sends notifications from this process.
    pub fn start(&self) {
        if let Some((notifier, service)) = self.0.notifier.get().zip(self.0.service()) {
            notifier.serve(service);
        }
        self.0.wake();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some(background) = self.0.background.get() {
            background.stop();
        }
        if let Some(notifier) = self.0.notifier.get() {
            notifier.stop();
        }
    }
}

/// The part of a runner that its service holds.
#[derive(Debug)]
struct Jobs {
    service: OnceLock<Weak<Service>>,
    triage: TriageOptions,
    /// How many [`CommandSlot`]s there are.
    commands: Arc<AtomicUsize>,
    /// Set once the process has a [`Worker`].
    background: OnceLock<BackgroundLoop>,
    notifier: OnceLock<Notifier>,
}

impl Jobs {
    fn service(&self) -> Option<Arc<Service>> {
        self.service.get()?.upgrade()
    }
}

impl JobRunner for Jobs {
    fn wake(&self) {
        if let Some((notifier, service)) = self.notifier.get().zip(self.service()) {
            notifier.before_call(&service, self.has_worker());
        }
        if let Some(background) = self.background.get()
            && let Some(service) = self.service()
        {
            background.start(move || TriageRuns::new(&service).start_due(TIME_SLICE));
        }
    }

    fn after_call(&self) {
        if let Some((notifier, service)) = self.notifier.get().zip(self.service()) {
            notifier.after_call(&service);
        }
    }

    fn has_worker(&self) -> bool {
        self.background.get().is_some()
    }

    fn triage_lease(&self, workspace: &str) -> Result<Option<Duration>> {
        let command = self.triage.commands.for_workspace(workspace)?;
        Ok(command.map(|command| command.lease()))
    }

    fn reserve(&self) -> Option<Slot> {
        let busy = self.commands.fetch_add(1, Ordering::AcqRel);
        let slot: Slot = Box::new(CommandSlot(self.commands.clone()));
        (busy < MAX_COMMANDS).then_some(slot)
    }

    fn run(&self, jobs: Vec<(TriageJob, Slot)>) -> Result<Vec<Run>> {
        let Some(service) = self.service() else { return Ok(Vec::new()) };
        let start = |(job, slot)| Started::new(service.clone(), self.triage.clone(), job, slot);
        let jobs: Vec<Started> = jobs.into_iter().map(start).collect();
        if !self.has_worker() {
            return wait_for_all(jobs);
        }
        for job in jobs {
            // A job goes on without this thread, even if that cannot be started.
            let _ = thread::Builder::new().name("triage".to_owned()).spawn(move || {
                if let Err(error) = job.wait() {
                    tracing::warn!(%error, "The end of a triage run could not be recorded");
                }
            });
        }
        Ok(Vec::new())
    }
}

fn wait_for_all(jobs: Vec<Started>) -> Result<Vec<Run>> {
    thread::scope(|scope| {
        let threads: Vec<_> = jobs.into_iter().map(|job| scope.spawn(|| job.wait())).collect();
        let mut runs = Vec::new();
        for thread in threads {
            runs.push(thread.join().unwrap_or_else(|panic| resume_unwind(panic))?);
        }
        Ok(runs)
    })
}

/// One of [`MAX_COMMANDS`], until it is dropped.
struct CommandSlot(Arc<AtomicUsize>);

impl Drop for CommandSlot {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::AcqRel);
    }
}
