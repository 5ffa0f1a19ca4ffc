//! The settings of the runner, which does all that outlives a call.

use std::ffi::OsString;
use std::process::ExitCode;

use dayshift_api::Result;
use dayshift_runner::{Runner, Worker};

use crate::config::{self, Config};
use crate::environment;
use crate::terminal;

/// The worker of a process that lives long. A triage command's own Dayshift has none, or each
/// run would start more.
pub(crate) fn worker(runner: &Runner) -> Option<Worker> {
    environment::variable("DAYSHIFT_TRIAGE_RUN").is_none().then(|| runner.worker())
}

/// If `arguments` are those of a copy that a runner started, does that copy's work.
pub(crate) fn run_as_copy(arguments: &[OsString]) -> Option<ExitCode> {
    let Err(error) = dayshift_runner::run_as_copy(arguments, runner_of_a_copy)? else {
        return Some(ExitCode::SUCCESS);
    };
    // The process that began the run records this, if it is still there.
    let _ = terminal::print(&error.to_string());
    Some(ExitCode::FAILURE)
}

fn runner_of_a_copy() -> Result<Runner> {
    // The first process may have had flags that overrode these two variables.
    let flags = clap::Command::new("runner").args(config::global_flags());
    let flags = flags.get_matches_from(["runner", "--server=off", "--toolsets=all"]);
    Config::read(Some(&flags))?.runner()
}
