//! Running a command in a process group of its own, within limits.

mod capture;
mod group;
pub(crate) mod guardian;
#[cfg(target_os = "linux")]
mod strays;
pub(crate) mod supervise;

use std::io::{self, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::Cancellation;

use self::capture::{Capture, Keep};
use self::group::Group;

const POLL: Duration = Duration::from_millis(10);

/// A poll that takes longer than this was a sleep of the machine, and counts for no more.
const LONGEST_POLL: Duration = Duration::from_millis(250);

/// How long to wait for the last output, if a process that left the group still holds the pipe.
const DRAIN: Duration = Duration::from_secs(1);

/// What a command may use.
pub(crate) struct Limits {
    /// Time while the machine sleeps does not count.
    pub(crate) time: Duration,
    /// A command that prints more is ended.
    pub(crate) stdout_bytes: usize,
    /// How much is kept of the end of its standard error.
    pub(crate) stderr_bytes: usize,
}

/// Why a command is over.
pub(crate) enum Exit {
    Exited(ExitStatus),
    TimedOut,
    TooMuchOutput,
    Cancelled,
}

/// What a command left.
pub(crate) struct Output {
    pub(crate) exit: Exit,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
}

/// Runs `command` on `input` until it exits, passes a limit or is cancelled, and then ends all that
/// it started. With a [`guardian`], they also end if this process is killed.
pub(crate) fn run(
    mut command: Command,
    guardian: Option<Command>,
    input: Vec<u8>,
    limits: &Limits,
    cancellation: &Cancellation,
) -> io::Result<Output> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = Group::spawn(command, guardian)?;
    if let Some(mut pipe) = group.command().stdin().take() {
        // A command need not read its input, so neither blocking nor failing here matters.
        thread::spawn(move || pipe.write_all(&input));
    }
    // One byte more shows that the limit was passed.
    let stdout = group.command().stdout().take();
    let stdout = Capture::start(stdout, Keep::First(limits.stdout_bytes + 1));
    let stderr = group.command().stderr().take();
    let stderr = Capture::start(stderr, Keep::Last(limits.stderr_bytes));
    let exit = wait(&mut group, &stdout, limits, cancellation);
    drop(group);

    let deadline = Instant::now() + DRAIN;
    let stdout = stdout.finish(deadline);
    let stderr = stderr.finish(deadline);
    let exit = match exit {
        Exit::Cancelled => Exit::Cancelled,
        // It may have exited before all that it printed was read.
        _ if stdout.len() > limits.stdout_bytes => Exit::TooMuchOutput,
        exit => exit,
    };
    Ok(Output { exit, stdout, stderr })
}

fn wait(group: &mut Group, stdout: &Capture, limits: &Limits, cancellation: &Cancellation) -> Exit {
    // Whether the system's own clocks count a sleep differs between systems.
    let mut awake = Duration::ZERO;
    loop {
        let poll_began = Instant::now();
        if let Ok(Some(status)) = group.command().try_wait() {
            return Exit::Exited(status);
        }
        if stdout.len() > limits.stdout_bytes {
            return Exit::TooMuchOutput;
        }
        if awake > limits.time {
            return Exit::TimedOut;
        }
        if cancellation.sleep(POLL) {
            return Exit::Cancelled;
        }
        awake += poll_began.elapsed().min(LONGEST_POLL);
    }
}
