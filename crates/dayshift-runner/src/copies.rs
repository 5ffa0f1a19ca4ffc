//! Starting copies of this program.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

/// This program with other arguments. It has this process's environment and folder, and so the same
/// settings.
pub(crate) fn command(arguments: &[&str]) -> io::Result<Command> {
    let mut command = Command::new(own_program()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "dayshift");
    command.args(arguments).stdin(Stdio::null()).stderr(Stdio::null());
    Ok(command)
}

fn own_program() -> io::Result<PathBuf> {
    // On Linux this still leads to the running program after an upgrade has replaced its file.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// Starts a process that a signal to this one's process group does not reach.
#[cfg(unix)]
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    std::os::unix::process::CommandExt::process_group(command, 0).spawn()
}

/// Starts a process that does not end with this one's console or job.
#[cfg(windows)]
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    use std::os::windows::process::CommandExt;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
    const CREATE_BREAKAWAY_FROM_JOB: u32 = 0x0100_0000;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let detached = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
    // A job may forbid leaving it.
    let outside_job = command.creation_flags(detached | CREATE_BREAKAWAY_FROM_JOB).spawn();
    outside_job.or_else(|_| command.creation_flags(detached).spawn())
}

/// Takes this process out of its parent's session, so that a closed terminal does not end it.
pub(crate) fn leave_session() {
    // It fails only for the leader of a process group, which is detached already.
    #[cfg(unix)]
    let _ = rustix::process::setsid();
}
