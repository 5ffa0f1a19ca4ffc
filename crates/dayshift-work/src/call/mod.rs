//! What an operation is handed while it runs, and through which it reaches its workspace.

mod dates;
mod lookup;
pub(crate) mod retry;
pub(crate) mod role;
mod transactions;
mod wait;

use std::cell::Cell;

use dayshift_api::work::{Agent, Head};
use dayshift_api::{Cancellation, Operation, Perform, Result, Role};
use dayshift_time::Warnings;
use jiff::Timestamp;

use self::retry::Retry;
pub(crate) use self::wait::Attempt;
use crate::caller::Caller;
use crate::service::Service;
use crate::watch::Mark;

/// What an operation does.
pub(crate) trait Run: Operation {
    fn run(self, call: &mut Call<'_>) -> Result<Self::Output>;
}

impl<O: Run> Perform<O> for Call<'_> {
    fn perform(&mut self, input: O) -> Result<O::Output> {
        input.run(self)
    }
}

/// One call of one operation.
pub(crate) struct Call<'a> {
    pub(crate) service: &'a Service,
    pub(crate) caller: &'a Caller,
    /// The agent that may be making it, with a name that fits a line.
    pub(crate) agent: Option<Agent>,
    /// What the caller's worktree has checked out.
    pub(crate) head: Head,
    pub(crate) cancellation: &'a Cancellation,
    /// When the call began, so that all of one answer agrees on what "now" is.
    pub(crate) now: Timestamp,
    pub(crate) warnings: Warnings,
    /// The least role that the caller must have in each workspace that the call uses.
    pub(crate) needs: Role,
    /// Whether it may use a deleted workspace, as one that restores it or takes access away must.
    pub(crate) reaches_deleted: bool,
    pub(crate) retry: Option<Retry>,
    /// Whether the caller's role came from an invitation that nobody has accepted yet.
    pub(crate) used_invitation: Cell<bool>,
    /// The workspace as its latest transaction found it, which is what a wait waits to change.
    pub(crate) last_seen: Option<Mark>,
}

impl<'a> Call<'a> {
    /// A call that only an admin may make, until [`Self::needs`] says less.
    pub(crate) fn new(
        service: &'a Service,
        caller: &'a Caller,
        cancellation: &'a Cancellation,
    ) -> Self {
        let now = service.settings.clock.now();
        Self {
            service,
            caller,
            agent: None,
            head: Head::default(),
            cancellation,
            now,
            warnings: Warnings::new(),
            needs: Role::Admin,
            reaches_deleted: false,
            retry: None,
            used_invitation: Cell::default(),
            last_seen: None,
        }
    }

    /// The connection of the agent that makes it, if an agent is known to.
    pub(crate) fn connection(&self) -> Option<&str> {
        self.agent.as_ref()?.connection.as_deref()
    }

    /// The assumptions made so far, for the answer's `warnings`.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings).into_vec()
    }
}
