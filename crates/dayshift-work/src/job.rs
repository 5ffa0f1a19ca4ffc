//! How an operation hands on what outlives its call. This crate starts no thread or process itself.

use std::fmt::Debug;
use std::time::Duration;

use dayshift_api::Result;
use dayshift_api::triage::Run;

/// A triage run that has begun, and whose command is still to be carried out.
#[derive(Clone, Copy, Debug)]
pub struct TriageJob {
    /// The workspace's id, since it may be renamed meanwhile.
    pub workspace: i64,
    /// The run's number.
    pub run: i64,
}

impl TriageJob {
    /// The longest lease of a run.
    pub const MAX_LEASE: Duration = Duration::from_secs(20);
}

/// A runner's room for one job. Dropping it frees the room.
pub type Slot = Box<dyn Send>;

/// What carries out a service's jobs.
pub trait JobRunner: Debug + Send + Sync {
    /// Says that a work operation was called, and so that there is reason to look at the database.
    fn wake(&self);

    /// Says that such a call is about to answer, and holds no transaction.
    fn after_call(&self) {}

    /// Whether this process lives long, and starts by itself the runs that are due.
    fn has_worker(&self) -> bool;

    /// The lease of a run in the workspace with this name, or `None` if it has no triage command.
    /// An error means that its command is set up wrongly.
    fn triage_lease(&self, workspace: &str) -> Result<Option<Duration>>;

    /// Room for one more job, if there is any.
    fn reserve(&self) -> Option<Slot>;

    /// Starts jobs whose runs have been committed. With a worker, it gives no runs and returns at
    /// once. Without one, it waits, and gives each run as it ended.
    fn run(&self, jobs: Vec<(TriageJob, Slot)>) -> Result<Vec<Run>>;
}
