//! Seeing a run's command through, from its start to the recording of its answer.

use std::io;
use std::process::Child;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use dayshift_api::triage::Run;
use dayshift_api::{Cancellation, Code, Result};
use dayshift_work::{Ending, Service, Slot, TriageJob, TriageRuns, Verdict};

use super::command::{Outcome, TriageCommand};
use super::{TriageOptions, detached};

/// How often, and how far apart, a step is tried while the database is away.
const TRIES: u32 = 600;
const RETRY_PAUSE: Duration = Duration::from_secs(1);

const RENEWALS_PER_LEASE: u32 = 5;

/// A job that this process has begun. It counts against the process's limit until it is dropped.
pub(crate) struct Started {
    job: TriageJob,
    service: Arc<Service>,
    options: TriageOptions,
    /// Its runner, unless this process is to carry it out.
    runner: Option<io::Result<Child>>,
    _slot: Slot,
}

impl Started {
    /// Starts the job's runner, which goes on whether or not anything waits for it.
    pub(crate) fn new(
        service: Arc<Service>,
        options: TriageOptions,
        job: TriageJob,
        slot: Slot,
    ) -> Self {
        let runner = options.detach.map(|start| start(job));
        Self { job, service, options, runner, _slot: slot }
    }

    /// Waits for the job's end, and gives its run as it is then.
    pub(crate) fn wait(self) -> Result<Run> {
        let Some(runner) = self.runner else {
            return carry_out(&self.service, &self.options, self.job);
        };
        // This counts only if the runner has recorded no ending itself.
        let ending = match runner.and_then(Child::wait_with_output) {
            Ok(output) => match String::from_utf8_lossy(&output.stdout).trim() {
                "" => Ending::Abandoned,
                why => Ending::Failed(why.to_owned()),
            },
            Err(error) => Ending::Failed(detached::cannot_start(&error)),
        };
        record(TriageRuns::new(&self.service), self.job, &ending.into())
    }
}

/// Runs the job's command in this process, and records its answer.
pub(crate) fn carry_out(service: &Service, options: &TriageOptions, job: TriageJob) -> Result<Run> {
    let runs = TriageRuns::new(service);
    let workspace = retry(|| runs.workspace_name(job))?;
    match options.commands.for_workspace(&workspace)? {
        Some(command) => run_command(runs, options, job, &command),
        // The command was taken out of the settings a moment ago.
        None => record(runs, job, &Ending::Decided(Verdict::default()).into()),
    }
}

fn run_command(
    runs: TriageRuns<'_>,
    options: &TriageOptions,
    job: TriageJob,
    command: &TriageCommand,
) -> Result<Run> {
    let lease = command.lease();
    let mut lock = runs.process_lock(job);
    // Where it cannot be had, the lease still tells that this process lives.
    let _ = lock.hold();
    let Some(input) = retry(|| runs.take_input(job, lease))? else {
        // The run has ended already, so this ending is never recorded.
        return record(runs, job, &Ending::Abandoned.into());
    };
    let stop = Cancellation::default();
    let keep_alive = || {
        while !stop.sleep(lease / RENEWALS_PER_LEASE) {
            let _ = lock.hold();
            // If the database is away, the run goes on.
            if runs.renew(job, lease) == Ok(false) {
                stop.cancel();
            }
        }
    };
    thread::scope(|scope| {
        scope.spawn(keep_alive);
        let _stop = CancelOnDrop(&stop);
        let guardian = options.guardian.and_then(|make| make().ok());
        let outcome = command.execute(&job.run_id().to_string(), &input, guardian, &stop);
        record(runs, job, &outcome)
    })
}

fn record(runs: TriageRuns<'_>, job: TriageJob, outcome: &Outcome) -> Result<Run> {
    retry(|| runs.end(job, &outcome.ending, outcome.output.as_deref()))
}

/// Outwaits a database that is locked or away: an answer that went unrecorded would have to be paid
/// for again.
fn retry<T>(step: impl Fn() -> Result<T>) -> Result<T> {
    for _ in 1..TRIES {
        match step() {
            Err(error) if error.code == Code::Unavailable => thread::sleep(RETRY_PAUSE),
            outcome => return outcome,
        }
    }
    step()
}

struct CancelOnDrop<'a>(&'a Cancellation);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
