//! Running a long command whose output is wanted line by line.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use dayshift_api::Cancellation;

use super::group::Group;
use super::{DRAIN, LONGEST_POLL, guardian};

/// A longer line comes in pieces.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// How soon a silent command is seen to be cancelled or out of time.
const POLL: Duration = Duration::from_millis(50);

const GUARDIAN_PATIENCE: Duration = Duration::from_secs(5);

/// Where a command printed a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Its standard output.
    Out,
    /// Its standard error.
    Err,
}

/// Why a supervised command is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ended {
    /// By itself.
    Exited(ExitStatus),
    /// It took too long.
    TimedOut,
    /// It was no longer wanted.
    Cancelled,
}

type Line = (Stream, Vec<u8>);

/// Runs `command` on `input`, and then ends all that it started, even if this process is killed.
///
/// Time while the machine sleeps does not count towards `timeout`. Lines come without their ends.
pub fn supervise(
    mut command: Command,
    input: Vec<u8>,
    timeout: Duration,
    cancellation: &Cancellation,
    on_line: &mut dyn FnMut(Stream, &str),
) -> io::Result<Ended> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mark = new_mark();
    command.env(&mark, "1");
    let mut guardian = guardian::command().ok();
    // The command could read its guardian's environment.
    if let Some(guardian) = &mut guardian {
        guardian.env_clear();
    }
    let mut group = Group::spawn(command, guardian)?;
    group.mark(&mark);
    if let Some(mut pipe) = group.command().stdin().take() {
        // A command need not read its input, so neither blocking nor failing here matters.
        thread::spawn(move || pipe.write_all(&input));
    }
    let (sender, lines) = mpsc::sync_channel(16);
    read_lines(group.command().stdout().take(), Stream::Out, sender.clone());
    read_lines(group.command().stderr().take(), Stream::Err, sender);
    let mut pass_on = |(stream, line): Line| {
        on_line(stream, String::from_utf8_lossy(&line).trim_end_matches(['\n', '\r']));
    };
    let ended = wait(&mut group, &lines, timeout, cancellation, &mut pass_on);
    group.end(GUARDIAN_PATIENCE);

    let deadline = Instant::now() + DRAIN;
    while let Some(left) = deadline.checked_duration_since(Instant::now())
        && let Ok(line) = lines.recv_timeout(left)
    {
        pass_on(line);
    }
    ended
}

/// A variable's name that no other command on this machine has.
fn new_mark() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    format!("DAYSHIFT_TREE_{}_{}_{now}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed))
}

fn read_lines(pipe: Option<impl Read + Send + 'static>, stream: Stream, sender: SyncSender<Line>) {
    let Some(mut pipe) = pipe.map(BufReader::new) else { return };
    thread::spawn(move || {
        loop {
            let mut line = Vec::new();
            let read = (&mut pipe).take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
            if !matches!(read, Ok(1..)) || sender.send((stream, line)).is_err() {
                return;
            }
        }
    });
}

fn wait(
    group: &mut Group,
    lines: &Receiver<Line>,
    timeout: Duration,
    cancellation: &Cancellation,
    pass_on: &mut dyn FnMut(Line),
) -> io::Result<Ended> {
    let mut awake = Duration::ZERO;
    // A command that has closed its output is nearly always about to exit.
    let mut pause = Duration::from_micros(50);
    loop {
        let began = Instant::now();
        match lines.recv_timeout(POLL) {
            Ok(line) => {
                pass_on(line);
                lines.try_iter().take(1000).for_each(&mut *pass_on);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(pause);
                pause = (pause * 2).min(POLL);
            }
        }
        if let Some(status) = group.command().try_wait()? {
            return Ok(Ended::Exited(status));
        }
        if cancellation.is_cancelled() {
            return Ok(Ended::Cancelled);
        }
        awake += began.elapsed().min(LONGEST_POLL);
        if awake > timeout {
            return Ok(Ended::TimedOut);
        }
    }
}
