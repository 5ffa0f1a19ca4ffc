//! All that outlives a call: Dayshift's background threads and the commands that it starts.
//!
//! A [`Runner`] makes a service and carries out the jobs that its operations hand on. `process`,
//! `background` and `copies` know nothing of what a job is for; `triage` and `notify` are built on them.

mod background;
mod copies;
mod notify;
mod process;
mod runner;
mod triage;

pub use notify::{Destination, Destinations, pipe_to_command};
pub use process::supervise::{Ended, Stream, supervise};
pub use runner::{Runner, Worker, run_as_copy};
pub use triage::{TriageCommand, TriageCommands, TriageOptions};
