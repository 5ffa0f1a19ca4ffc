//! The guardian: a copy of this program that leads a command's process group.
//!
//! Its input is a pipe from the process that runs the command. That pipe ends even if the process
//! is killed, and the guardian then kills the group. The pipe may name a variable, by which
//! the guardian finds what has left the group.

use std::io::{self, Read};
use std::process::Command;

use crate::copies;

/// The program's only argument in this role.
pub(crate) const ROLE: &str = "--triage-guardian";

pub(crate) fn command() -> io::Result<Command> {
    copies::command(&[ROLE])
}

/// What the guardian does.
pub(crate) fn guard() {
    #[cfg(target_os = "linux")]
    let began = std::time::Instant::now();
    let mut mark = String::new();
    let _ = io::stdin().read_to_string(&mut mark);
    #[cfg(target_os = "linux")]
    if !mark.is_empty() {
        super::strays::kill(&mark, began.elapsed());
    }
    #[cfg(unix)]
    {
        use rustix::process::{Signal, getpid, kill_process_group};
        let _ = kill_process_group(getpid(), Signal::KILL);
    }
}
