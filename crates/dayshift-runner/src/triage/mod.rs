//! Triage runs that a command of the user's decides.

mod command;
pub(crate) mod detached;
pub(crate) mod job;

use std::io;
use std::process::{Child, Command};
use std::sync::Arc;

use dayshift_work::TriageJob;

pub use self::command::{TriageCommand, TriageCommands};
use crate::process::guardian;

/// Which commands triage runs, and in which processes.
#[derive(Clone, Debug)]
pub struct TriageOptions {
    /// The user's commands.
    pub commands: Arc<dyn TriageCommands>,
    /// Starts a process that outlives this one, and passes the job to
    /// [`Runner::run_job`](crate::Runner::run_job). Its standard output is a pipe, which ends when
    /// it does and holds only why it failed. Without it, a thread does the job.
    pub detach: Option<fn(TriageJob) -> io::Result<Child>>,
    /// A program that kills its own process group when its input ends. With it, a command does not
    /// outlive the process that runs it, even if that is killed.
    pub guardian: Option<fn() -> io::Result<Command>>,
}

impl TriageOptions {
    /// For a program whose `main` begins with [`run_as_copy`](crate::run_as_copy).
    pub fn new(commands: Arc<dyn TriageCommands>) -> Self {
        Self { commands, detach: Some(detached::start), guardian: Some(guardian::command) }
    }
}
