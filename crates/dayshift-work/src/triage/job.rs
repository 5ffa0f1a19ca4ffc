//! Seeing a run's command through, from its start to the recording of its answer.
//!
//! A command may be a paid agent, and the process that notices a group may live for a second. So a
//! runner does this: a process of its own, which nobody ends with the one that started it.

use std::process::Child;
use std::thread;
use std::time::Duration;

use dayshift_api::triage as api;
use dayshift_api::{Cancellation, Code, Result};

use super::command::TriageCommand;
use super::run::{self, Ending, Verdict};
use super::worker::{Slot, change};
use super::{RUN, trimmed};
use crate::Service;
use crate::call::Call;
use crate::transaction::Work;

/// How often, and how far apart, a step is tried while the database is away.
const TRIES: u32 = 600;
const RETRY_PAUSE: Duration = Duration::from_secs(1);

/// A run that has begun, and whose command is still to be carried out.
#[derive(Clone, Copy, Debug)]
pub struct TriageJob {
    /// The workspace's id, since it may be renamed meanwhile.
    pub workspace: i64,
    /// The run's number.
    pub run: i64,
}

impl TriageJob {
    /// Gives the run as it is afterwards.
    fn carry_out(self, service: &Service, command: &TriageCommand) -> Result<api::Run> {
        let mut lock = service.database.process_lock(run::lock_name(self.workspace, self.run));
        // Where it cannot be had, the lease still tells that this process lives.
        let _ = lock.hold();
        // Under the workspace's lock, so that a run which was given up on is never started.
        let input = self.change(service, |work, _| {
            run::renew(work, self.run, command.lease())?;
            run::input(work, self.run)
        })?;
        let stop = Cancellation::default();
        let keep_alive = || {
            while !stop.sleep(command.lease() / 5) {
                let _ = lock.hold();
                // If the database is away, the run goes on.
                let renew = |work: &mut Work<'_>, _: &mut Call<'_>| {
                    run::renew(work, self.run, command.lease())
                };
                if change(service, self.workspace, renew) == Ok(Some(false)) {
                    stop.cancel();
                }
            }
        };
        thread::scope(|scope| {
            scope.spawn(keep_alive);
            let _stop = StopOnDrop(&stop);
            let ended = input.and_then(|input| command.execute(&RUN.id(self.run), &input, &stop));
            // With no ending, the run has had one already.
            let (ending, output) = ended.unwrap_or((Ending::Abandoned, None));
            self.end(service, &ending, output.as_deref())
        })
    }

    fn end(self, service: &Service, ending: &Ending, output: Option<&str>) -> Result<api::Run> {
        self.change(service, |work, call| {
            run::clear_lock(work, self.run)?;
            Ok(run::end(work, call, self.run, ending, output)?.view(work))
        })
    }

    /// Changes its workspace, and outwaits a database that is locked or away: an answer that went
    /// unrecorded would have to be paid for again.
    fn change<T>(
        self,
        service: &Service,
        step: impl Fn(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut tries = 1;
        loop {
            match change(service, self.workspace, &step) {
                Err(error) if error.code == Code::Unavailable && tries < TRIES => tries += 1,
                outcome => return outcome?.ok_or_else(|| RUN.not_found(&RUN.id(self.run), "run")),
            }
            thread::sleep(RETRY_PAUSE);
        }
    }
}

struct StopOnDrop<'a>(&'a Cancellation);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// A job that this process has begun. It counts against its limit until it is dropped.
pub(super) struct Job {
    pub(super) id: TriageJob,
    pub(super) command: TriageCommand,
    pub(super) _slot: Slot,
}

impl Job {
    /// Starts its runner, if it has one. What this gives waits for the job's end, and need not be
    /// called for the runner to go on.
    pub(super) fn launch(self) -> impl FnOnce(&Service) -> Result<api::Run> + Send {
        let runner = self.command.runner.map(|start| start(self.id));
        move |service| {
            let Self { id, command, .. } = &self;
            let Some(runner) = runner else { return id.carry_out(service, command) };
            // This counts only if the runner has recorded no ending itself.
            let ending = match runner.and_then(Child::wait_with_output) {
                Ok(output) => trimmed(Some(&String::from_utf8_lossy(&output.stdout)))
                    .map_or(Ending::Abandoned, Ending::Failed),
                Err(error) => Ending::Failed(format!("Cannot start a process for it: {error}")),
            };
            let ended = id.end(service, &ending, None);
            drop(self);
            ended
        }
    }
}

impl Service {
    /// In a [runner](TriageCommand::runner): carries out the job's command, and records its answer.
    pub fn run_triage_job(&self, job: TriageJob) -> Result<()> {
        let workspace = job.change(self, |work, _| Ok(work.workspace.name.clone()))?;
        match self.triage_command(&workspace).transpose()? {
            Some(command) => job.carry_out(self, &command),
            // The command was taken out of the settings a moment ago.
            None => job.end(self, &Ending::Decided(Verdict::default()), None),
        }
        .map(drop)
    }
}
