//! What all of a run's threads share.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::Thread;

use dayshift_api::semaphore::lock;
use dayshift_api::work::{TodoClaim, WorkspaceGet};
use dayshift_api::{Code, Error, Result};
use jiff::Timestamp;

use crate::event::{Event, Pause, Summary};
use crate::flush::Flush;
use crate::git::{Branch, Repository};
use crate::job::{Held, Job, LeaseState, Progress, Said};
use crate::journal::Journal;
use crate::limits::Limits;
use crate::log::{Log, Logs};
use crate::options::Options;
use crate::outbox::Outbox;
use crate::queue::Queue;
use crate::secrets::Secrets;

/// So long after a run has died, another machine can have its TODOs.
pub(crate) const LEASE_SECONDS: u32 = 300;

pub(crate) struct Crew {
    pub(crate) options: Options,
    pub(crate) queue: Queue,
    pub(crate) repository: Repository,
    pub(crate) branch: Branch,
    pub(crate) journal: Journal,
    pub(crate) limits: Limits,
    pub(crate) logs: Logs,
    pub(crate) secrets: Secrets,
    pub(crate) outbox: Outbox,
    pub(crate) flush: Flush,
    /// The workspace's name.
    pub(crate) workspace: String,
    /// The gateway's address.
    pub(crate) gateway: String,
    pub(crate) dispatcher: Thread,
    pub(crate) state: State,
}

/// What changes as it runs.
#[derive(Default)]
pub(crate) struct State {
    jobs: Mutex<Vec<Arc<Job>>>,
    summary: Mutex<Summary>,
    /// When the leases were last looked at.
    pub(crate) leases_kept: Mutex<Option<Timestamp>>,
    /// Whether anything has happened since the last claim found nothing.
    pub(crate) is_worth_claiming: AtomicBool,
    /// Whether the workspace has all work reviewed, as last seen.
    pub(crate) is_review_the_rule: AtomicBool,
    /// The pause that a person has put the crew in, as last heard.
    pub(crate) crew_pause: Mutex<Option<Pause>>,
    /// Why no agent is being started.
    pub(crate) pause: Mutex<Option<Pause>>,
    /// How many jobs cannot land, and why.
    pub(crate) stuck: AtomicUsize,
    pub(crate) why_stuck: Mutex<String>,
    /// How many attempts in a row have come to nothing.
    pub(crate) setbacks: AtomicU32,
    /// How many set-ups in a row have failed.
    pub(crate) failed_setups: AtomicU32,
    /// The names of the agents that can do no work at all.
    pub(crate) unusable: Mutex<Vec<String>>,
}

impl Crew {
    pub(crate) fn tell(&self, event: Event) {
        (self.queue.observer)(event);
    }

    pub(crate) fn notice(&self, text: String) {
        self.tell(Event::Notice { text });
    }

    /// Has the dispatcher look at the queue again.
    pub(crate) fn wake(&self) {
        self.state.is_worth_claiming.store(true, Ordering::SeqCst);
        self.dispatcher.unpark();
    }

    /// Starts nothing more, and makes the run a failure.
    pub(crate) fn fail(&self, why: String) {
        self.summary().fault.get_or_insert(why);
        self.queue.control.drain();
        self.wake();
    }

    /// Ends the run at once, as a failure.
    pub(crate) fn abort(&self, error: &Error) {
        // What a halt cuts short is no fault.
        if !self.queue.control.halted.is_cancelled() {
            self.fail(error.to_string());
            self.queue.control.halt();
        }
    }

    /// Whether all work waits for a person before it lands.
    pub(crate) fn has_review(&self) -> bool {
        self.options.review || self.state.is_review_the_rule.load(Ordering::SeqCst)
    }

    /// Reads the workspace's rule of review again, since a run may last for days.
    pub(crate) fn read_review_rule(&self) -> Result<()> {
        let workspace = self.queue.run(&WorkspaceGet::default())?;
        self.state.is_review_the_rule.store(workspace.review, Ordering::SeqCst);
        Ok(())
    }

    pub(crate) fn summary(&self) -> MutexGuard<'_, Summary> {
        lock(&self.state.summary)
    }

    pub(crate) fn jobs(&self) -> Vec<Arc<Job>> {
        lock(&self.state.jobs).clone()
    }

    /// Takes on a claim. It is in the journal before anything is done for it.
    pub(crate) fn add(&self, claim: Held, progress: Progress) -> Result<Arc<Job>> {
        self.journal.write(&claim, &progress)?;
        self.logs.remove(claim.id, claim.attempt);
        Ok(self.adopt(claim, progress))
    }

    /// Takes on a job that some journal has already.
    pub(crate) fn adopt(&self, claim: Held, progress: Progress) -> Arc<Job> {
        let path = self.logs.log(claim.id, claim.attempt);
        let log = Log::open(&path);
        self.outbox.open_log(&claim, path);
        let job = Arc::new(Job::new(claim, progress, log));
        lock(&self.state.jobs).push(job.clone());
        job
    }

    /// Changes a job's progress, and the journal with it.
    pub(crate) fn record(&self, job: &Job, change: impl FnOnce(&mut Progress)) -> Result<()> {
        let mut progress = job.progress();
        change(&mut progress);
        self.journal.write(&job.claim, &progress)
    }

    /// Lets go of a job. Unless it is taken from the journal too, the next run sees to it.
    pub(crate) fn forget(&self, job: &Job) {
        job.stop.cancel();
        self.outbox.close_log(&job.claim);
        let mut jobs = lock(&self.state.jobs);
        jobs.retain(|other| !std::ptr::eq(&**other, job));
        // Under the lock, so that whoever sees it gone also looks at the queue again.
        self.wake();
    }

    /// Renews a job's lease, and says whether it still holds. If not, its agent is ended.
    pub(crate) fn renew(&self, job: &Job) -> Result<bool> {
        let now = Timestamp::now();
        let renewal = TodoClaim {
            id: Some(job.id().to_string()),
            lease: Some(job.claim.lease.clone()),
            lease_seconds: Some(LEASE_SECONDS),
            ..TodoClaim::default()
        };
        match self.queue.run(&renewal) {
            Ok(_) => *job.lease() = LeaseState::RenewedAt(now),
            Err(error) if is_loss(error.code) => {
                *job.lease() = LeaseState::Lost;
                // An agent that has asked a question gets a moment to finish.
                if !matches!(job.progress().said, Some(Said::Asked { .. })) {
                    job.stop.cancel();
                }
            }
            Err(error) => return Err(error),
        }
        Ok(!job.is_lost())
    }
}

/// Whether a refusal means that the TODO is no longer the run's.
pub(crate) fn is_loss(code: Code) -> bool {
    matches!(code, Code::LeaseLost | Code::NotFound)
}
