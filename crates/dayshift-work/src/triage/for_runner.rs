//! What a runner does in the database. Each step is one transaction, made as Dayshift itself.

use std::time::Duration;

use dayshift_api::{Cancellation, Result, Role, RunId, triage as api};
use dayshift_store::{ProcessLock, params};

use super::rules;
use super::run::{self, Ending};
use super::start::{self, Selection};
use crate::call::Call;
use crate::caller::Caller;
use crate::job::TriageJob;
use crate::service::Service;
use crate::transaction::{Work, event, rewind};

impl TriageJob {
    /// The run's id, such as `RUN-3`.
    pub fn run_id(self) -> RunId {
        RunId::new(self.run)
    }
}

/// A service's triage runs, as a runner sees them.
#[derive(Clone, Copy, Debug)]
pub struct TriageRuns<'a> {
    service: &'a Service,
}

impl<'a> TriageRuns<'a> {
    /// Those of `service`.
    pub fn new(service: &'a Service) -> Self {
        Self { service }
    }

    /// Starts the runs that are due, for about `budget` in each workspace, and hands their jobs to
    /// the service's runner. Says whether there is more that could be done at once.
    pub fn start_due(self, budget: Duration) -> Result<bool> {
        let mut more = false;
        let mut failure = None;
        for workspace in self.due_workspaces()? {
            // One workspace's trouble must not hold up the others.
            match self.start_due_in(workspace, budget) {
                Ok(is_out_of_time) => more |= is_out_of_time,
                Err(error) => failure = Some(error),
            }
        }
        match failure {
            Some(error) => Err(error),
            None => Ok(more),
        }
    }

    /// The name that the job's workspace has now.
    pub fn workspace_name(self, job: TriageJob) -> Result<String> {
        self.change_job(job, |work, _| Ok(work.workspace.name.clone()))
    }

    /// The lock, not yet held, that shows that the job's process lives.
    pub fn process_lock(self, job: TriageJob) -> ProcessLock<'a> {
        self.service.database.process_lock(run::lock_name(job.workspace, job.run))
    }

    /// Renews the run, and gives what its command is to read. `None` means that it has ended. Both
    /// happen under the workspace's lock, so a run that was given up on is never started.
    pub fn take_input(self, job: TriageJob, lease: Duration) -> Result<Option<String>> {
        self.change_job(job, |work, _| {
            run::renew(work, job.run, lease)?;
            run::input(work, job.run)
        })
    }

    /// Says that the job's process lives. Gives whether the run is still wanted.
    pub fn renew(self, job: TriageJob, lease: Duration) -> Result<bool> {
        self.change_job(job, |work, _| run::renew(work, job.run, lease))
    }

    /// Ends the run, unless it has ended already, and gives it as it is then.
    pub fn end(self, job: TriageJob, ending: &Ending, output: Option<&str>) -> Result<api::Run> {
        self.change_job(job, |work, call| {
            run::clear_lock(work, job.run)?;
            Ok(run::end(work, call, job.run, ending, output)?.view(work))
        })
    }

    /// Those with a group due, a run lapsed, or a time that only a wrong clock could have set.
    fn due_workspaces(self) -> Result<Vec<i64>> {
        let Some(tx) = self.service.database.read()? else { return Ok(Vec::new()) };
        let sql = format!(
            "SELECT id FROM workspaces
             WHERE deleted_at IS NULL AND (
                   EXISTS (SELECT 1 FROM triage_groups WHERE workspace = id AND run_at <= ?1)
                OR EXISTS (SELECT 1 FROM triage_groups WHERE workspace = id AND run_at > ?2)
                OR EXISTS (SELECT 1 FROM triage_runs WHERE workspace = id AND expires <= ?1)
                OR EXISTS (SELECT 1 FROM triage_runs WHERE workspace = id AND expires > ?3)
                OR {})",
            rewind::condition()
        );
        let now = tx.now(&self.service.settings.clock);
        tx.all(&sql, &params![now, now + rules::MAX_QUIET, run::latest_expiry(now)])
    }

    fn start_due_in(self, workspace: i64, budget: Duration) -> Result<bool> {
        let start = |work: &mut Work<'_>, call: &mut Call<'_>| {
            start::start(work, call, Selection::Due, budget)
        };
        let Some(started) = self.change(workspace, start)? else { return Ok(false) };
        let is_out_of_time = started.is_out_of_time();
        if let Some(runner) = &self.service.settings.runner {
            runner.run(started.jobs)?;
        }
        Ok(is_out_of_time)
    }

    fn change_job<T>(
        self,
        job: TriageJob,
        change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<T> {
        self.change(job.workspace, change)?
            .ok_or_else(|| RunId::not_found(&job.run_id().to_string(), "run"))
    }

    /// Changes the workspace with this id, if there is one.
    fn change<T>(
        self,
        workspace: i64,
        change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(name) = self.name_of(workspace)? else { return Ok(None) };
        let caller = Caller::new(event::CLOCK, Role::Admin);
        let cancellation = Cancellation::default();
        let mut call = Call::new(self.service, &caller, &cancellation);
        // A command that was running when its workspace was deleted still has its end recorded.
        call.reaches_deleted = true;
        call.change(Some(&name), change)
    }

    fn name_of(self, workspace: i64) -> Result<Option<String>> {
        let Some(tx) = self.service.database.read()? else { return Ok(None) };
        tx.first("SELECT name FROM workspaces WHERE id = ?1", &params![workspace])
    }
}
