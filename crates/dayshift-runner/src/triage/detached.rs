//! The process that carries out one job.
//!
//! A command may be a paid agent, and the process that notices a group may live for a second. A
//! client ends its MCP server by signalling its process, its process group or all its descendants.
//! A **runner** is none of these: it has a session of its own, and the **launcher** that started it
//! exits at once.

use std::io;
use std::process::{Child, Command, Stdio};

use dayshift_api::{Code, Error, Result};
use dayshift_work::TriageJob;

use crate::copies;

/// The program's first argument in each role. The job follows.
pub(crate) const LAUNCHER: &str = "--triage-launcher";
pub(crate) const RUNNER: &str = "--triage-runner";

/// Starts a runner for `job`. The child's output ends when the runner does.
pub(super) fn start(job: TriageJob) -> io::Result<Child> {
    // A container's first process would inherit the orphan, and never reap it.
    let role = if std::process::id() == 1 { RUNNER } else { LAUNCHER };
    copies::spawn_detached(command(role, job)?.stdout(Stdio::piped()))
}

/// What the launcher does.
pub(crate) fn launch(job: TriageJob) -> Result<()> {
    let failure = |error| Error::new(Code::Unavailable, cannot_start(&error));
    command(RUNNER, job).and_then(|mut runner| runner.spawn()).map_err(failure)?;
    Ok(())
}

pub(super) fn cannot_start(error: &io::Error) -> String {
    format!("Cannot start a process for it: {error}")
}

fn command(role: &str, job: TriageJob) -> io::Result<Command> {
    copies::command(&[role, &job.workspace.to_string(), &job.run.to_string()])
}

/// The job that two arguments name.
pub(crate) fn parse_job(workspace: &str, run: &str) -> Option<TriageJob> {
    Some(TriageJob { workspace: workspace.parse().ok()?, run: run.parse().ok()? })
}
