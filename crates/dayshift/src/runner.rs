//! The copies of the program that see a triage command through.
//!
//! A client ends its MCP server by signalling its process, its process group or all its
//! descendants. A **runner** is none of these: it has a session of its own, and the **launcher**
//! that started it exits at once. Its **guardian** ends the command if the runner is killed.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, ExitCode, Stdio};

use dayshift_api::Result;
use dayshift_work::TriageJob;

use crate::config::{self, Config};
use crate::terminal;

/// The program's first argument in each role.
const LAUNCHER: &str = "--triage-launcher";
const RUNNER: &str = "--triage-runner";
const GUARDIAN: &str = "--triage-guardian";

/// Plays the role that `arguments` name, if they name one.
pub(crate) fn play_role(arguments: &[OsString]) -> Option<ExitCode> {
    let words = arguments.iter().map(|word| word.to_str()).collect::<Option<Vec<_>>>()?;
    let job = |workspace: &str, run: &str| {
        Some(TriageJob { workspace: workspace.parse().ok()?, run: run.parse().ok()? })
    };
    let outcome = match words[..] {
        [GUARDIAN] => return Some(guard()),
        [LAUNCHER, workspace, run] => launch(job(workspace, run)?),
        [RUNNER, workspace, run] => carry_out(job(workspace, run)?),
        _ => return None,
    };
    let Err(error) = outcome else { return Some(ExitCode::SUCCESS) };
    // The process that began the run records this, if it is still there.
    let _ = terminal::print(&error.to_string());
    Some(ExitCode::FAILURE)
}

/// Starts a runner for `job`. The child's output ends when the runner does.
pub(crate) fn start(job: TriageJob) -> io::Result<Child> {
    // A container's first process would inherit the orphan, and never reap it.
    let role = if std::process::id() == 1 { RUNNER } else { LAUNCHER };
    let mut command = copy(role, job)?;
    command.stdout(Stdio::piped());
    spawn_apart(&mut command)
}

/// The program and the argument that make a guardian.
pub(crate) fn guardian() -> Option<(PathBuf, String)> {
    Some((own_program().ok()?, GUARDIAN.to_owned()))
}

fn launch(job: TriageJob) -> Result<()> {
    let runner = copy(RUNNER, job).and_then(|mut runner| runner.spawn());
    runner.map(drop).map_err(|error| terminal::failure("Cannot start a process for it", &error))
}

fn carry_out(job: TriageJob) -> Result<()> {
    // It fails only for the leader of a process group, which is apart already.
    #[cfg(unix)]
    let _ = rustix::process::setsid();
    // The first process may have had flags that overrode these two variables.
    let flags = clap::Command::new("runner").args(config::global_flags());
    let flags = flags.get_matches_from(["runner", "--server=off", "--toolsets=all"]);
    Config::read(Some(&flags))?.service()?.run_triage_job(job)
}

/// Waits for the process that started it to go, however it does, and then kills the process group
/// that it leads.
fn guard() -> ExitCode {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::getpid(),
        rustix::process::Signal::KILL,
    );
    ExitCode::FAILURE
}

fn own_program() -> io::Result<PathBuf> {
    // On Linux this still leads to the running program after an upgrade has replaced its file.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// It has this process's environment and folder, and so its database and its command.
fn copy(role: &str, job: TriageJob) -> io::Result<Command> {
    let mut command = Command::new(own_program()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "dayshift");
    command.args([role, &job.workspace.to_string(), &job.run.to_string()]);
    command.stdin(Stdio::null()).stderr(Stdio::null());
    Ok(command)
}

#[cfg(unix)]
fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    std::os::unix::process::CommandExt::process_group(command, 0).spawn()
}

#[cfg(windows)]
fn spawn_apart(command: &mut Command) -> io::Result<Child> {
    use std::os::windows::process::CommandExt;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
    const CREATE_BREAKAWAY_FROM_JOB: u32 = 0x0100_0000;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let apart = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
    // A job may forbid leaving it.
    let outside_job = command.creation_flags(apart | CREATE_BREAKAWAY_FROM_JOB).spawn();
    outside_job.or_else(|_| command.creation_flags(apart).spawn())
}
