//! What the person chose, and how they stop a run.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use dayshift_api::Cancellation;
use jiff::Timestamp;

use crate::agent::Agent;

/// Gives the first moment, from the given one on, that lies in working hours.
type Hours = Box<dyn Fn(Timestamp) -> Timestamp + Send + Sync>;

/// How to run.
pub struct Options {
    /// A folder of the repository.
    pub folder: PathBuf,
    /// Where worktrees, logs and the journal are kept.
    pub data_folder: PathBuf,
    /// Tells the store or server from others that this machine uses.
    pub store: String,
    /// What screens call this machine.
    pub machine: String,
    /// How many agents work at once.
    pub workers: usize,
    /// Later ones take over while earlier ones are at a usage limit.
    pub agents: Vec<Arc<dyn Agent>>,
    /// The `dayshift` program, which agents start for its tools.
    pub program: PathBuf,
    /// All that agents, the set-up and the check are given. It holds none of Dayshift's credentials.
    pub environment: Vec<(OsString, OsString)>,
    /// A shell line that prepares a worktree.
    pub setup: Option<String>,
    /// A shell line that must pass before anything lands.
    pub check: Option<String>,
    /// How many checks run at once.
    pub checks: usize,
    /// Whether files that git ignores, such as a build's, stay in a worktree for its next use.
    pub keep_ignored: bool,
    /// The branch to land on. With none it is `dayshift/landed`, and no checkout is ever touched.
    pub into: Option<String>,
    /// The remote on which that branch is.
    pub push: Option<String>,
    /// Whether work that has passed waits for a person before it lands.
    pub review: bool,
    /// No agent is started while so many TODOs wait for review, or cannot land.
    pub max_waiting: usize,
    /// Only TODOs with this label are taken.
    pub label: Option<String>,
    /// No agent is started after this.
    pub until: Option<Timestamp>,
    /// No agent is started outside these.
    pub hours: Option<Hours>,
    /// No agent is started once so many tokens are used.
    pub max_tokens: Option<u64>,
    /// How long an agent, a set-up or a check may take.
    pub timeout: Duration,
    /// Whether to stay for more work once the queue is finished.
    pub watch: bool,
}

impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // The environment may hold the user's secrets.
        f.debug_struct("Options").field("folder", &self.folder).finish_non_exhaustive()
    }
}

/// Stops a run from another thread.
#[derive(Debug, Default)]
pub struct Control {
    pub(crate) draining: Cancellation,
    pub(crate) halted: Cancellation,
}

impl Control {
    /// Starts nothing more, and lets what has begun finish and land.
    pub fn drain(&self) {
        self.draining.cancel();
    }

    /// Ends all agents and checks, keeps their work, and gives their TODOs back.
    pub fn halt(&self) {
        self.draining.cancel();
        self.halted.cancel();
    }
}
