//! One claim, for as long as the run holds it.

use std::sync::{Mutex, MutexGuard};

use dayshift_api::crew::{RunJob, Stage};
use dayshift_api::semaphore::lock;
use dayshift_api::work::AttemptFacts;
use dayshift_api::{Cancellation, TodoId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::git::Worktree;
use crate::log::Log;

pub(crate) struct Job {
    pub(crate) claim: Held,
    /// What its agent has for a lease. It works only at the gateway, so the agent cannot finish the TODO.
    pub(crate) secret: String,
    /// Ends its agent, once the lease is lost or the run halts.
    pub(crate) stop: Cancellation,
    progress: Mutex<Progress>,
    lease: Mutex<LeaseState>,
    log: Mutex<Log>,
    report: Mutex<RunJob>,
}

/// What the claim gave.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Held {
    pub(crate) id: TodoId,
    pub(crate) title: String,
    /// Tells the TODO from those of other workspaces that have its id.
    pub(crate) created: Timestamp,
    pub(crate) attempt: u32,
    pub(crate) agent: String,
    pub(crate) lease: String,
}

/// How far a job has come. The journal has a copy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Where its agent works, until that work is committed.
    pub(crate) site: Option<Site>,
    /// The branch and commit of its work, and what that cost.
    pub(crate) facts: AttemptFacts,
    /// Whether that work is all one commit, whose message the run wrote.
    pub(crate) is_one_commit: bool,
    /// Whether its agent has finished, so that its work is to be landed even if the run is killed now.
    pub(crate) is_finished: bool,
    /// Whether that work is an earlier attempt's, and no agent was started in this one.
    pub(crate) is_reused: bool,
    /// Whether it must be reviewed, whichever run comes to land it.
    pub(crate) must_be_reviewed: bool,
    /// The label that its run was kept to.
    pub(crate) label: Option<String>,
    /// Whether a person has approved that very work.
    pub(crate) is_approved: bool,
    /// What the agent said through the gateway.
    pub(crate) said: Option<Said>,
    pub(crate) summary: Option<String>,
}

impl Progress {
    pub(crate) fn is_handed_in(&self) -> bool {
        matches!(self.said, Some(Said::Complete { .. }))
    }

    /// Whether it is owed a review that it has not had.
    pub(crate) fn wants_review(&self) -> bool {
        let was_asked_for = self.said == Some(Said::Complete { wants_review: true });
        !self.is_approved && (self.must_be_reviewed || was_asked_for)
    }
}

/// A worktree in which an agent may have left work.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Site {
    pub(crate) worktree: Worktree,
    pub(crate) branch: String,
    /// The landed commit that it began from.
    pub(crate) base: String,
    /// The commit that was checked out: that, or that with earlier work.
    pub(crate) start: String,
    /// When that was.
    pub(crate) began: Timestamp,
    /// The tree as the set-up left it, if there is a set-up.
    pub(crate) prepared: Option<String>,
}

/// How an agent ended its part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Said {
    Complete { wants_review: bool },
    GiveUp { comment: Option<String> },
    Asked { at: Timestamp, question: String },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeaseState {
    /// By this machine's clock, which goes on while it sleeps.
    RenewedAt(Timestamp),
    Lost,
}

impl Job {
    pub(crate) fn new(claim: Held, progress: Progress, log: Log) -> Self {
        let report = RunJob {
            id: claim.id,
            attempt: claim.attempt,
            stage: Stage::Preparing,
            tokens: progress.facts.tokens,
            cost: progress.facts.cost,
        };
        Self {
            claim,
            secret: format!("L-{}", files::random_text(16)),
            stop: Cancellation::default(),
            progress: Mutex::new(progress),
            lease: Mutex::new(LeaseState::RenewedAt(Timestamp::now())),
            log: Mutex::new(log),
            report: Mutex::new(report),
        }
    }

    pub(crate) fn id(&self) -> TodoId {
        self.claim.id
    }

    /// Change it through `Crew::record`, so that the journal follows.
    pub(crate) fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }

    pub(crate) fn lease(&self) -> MutexGuard<'_, LeaseState> {
        lock(&self.lease)
    }

    pub(crate) fn is_lost(&self) -> bool {
        *self.lease() == LeaseState::Lost
    }

    /// What screens are told of it.
    pub(crate) fn report(&self) -> MutexGuard<'_, RunJob> {
        lock(&self.report)
    }

    pub(crate) fn log(&self) -> MutexGuard<'_, Log> {
        lock(&self.log)
    }
}
