//! Starting what works in a worktree: agents, and the user's own shell lines.

use std::collections::VecDeque;
use std::path::Path;
use std::process::Command;

use dayshift_api::Cancellation;
use dayshift_runner::{Ended, supervise};

use crate::git::LOCATIONS;
use crate::options::Options;
use crate::secrets::Secrets;

/// How much is kept of the end of a command's output.
const TAIL_BYTES: usize = 6000;

/// What stands between how a command ended and the end of its output.
const BEFORE_TAIL: &str = ". Its output ended:";

/// `program`, to be run in `folder` with only the environment that the run was given for it.
pub(crate) fn command(
    options: &Options,
    program: impl AsRef<std::ffi::OsStr>,
    folder: &Path,
) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear().envs(options.environment.iter().cloned());
    for name in LOCATIONS {
        command.env_remove(name);
    }
    command.env("PWD", folder);
    command
}

/// Runs a shell line in `folder`. If it does not succeed, gives why, and the end of its output.
pub(crate) fn run(
    options: &Options,
    secrets: &Secrets,
    line: &str,
    folder: &Path,
    cancellation: &Cancellation,
    on_line: &mut dyn FnMut(&str),
) -> Result<(), String> {
    let mut shell = command(options, if cfg!(windows) { "cmd" } else { "/bin/sh" }, folder);
    cfg_select! {
        windows => { std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/D /S /C \"{line}\"")); }
        _ => { shell.args(["-c", line]); }
    }
    let mut tail = Tail::default();
    let ended = supervise(shell, Vec::new(), options.timeout, cancellation, &mut |_, line| {
        let line = secrets.mask(line);
        tail.push(&line);
        on_line(&line);
    });
    match ended {
        Ok(Ended::Exited(status)) if status.success() => Ok(()),
        Ok(ended) => Err(tail.after(&describe(options, ended))),
        Err(error) => Err(format!("could not be started: {error}")),
    }
}

/// How a command ended, to follow its name.
pub(crate) fn describe(options: &Options, ended: Ended) -> String {
    match ended {
        Ended::Exited(status) => match status.code() {
            Some(code) => format!("exited with {code}"),
            None => format!("was ended by {status}"),
        },
        Ended::TimedOut => {
            let timeout = jiff::SignedDuration::try_from(options.timeout).unwrap_or_default();
            format!("was ended after {timeout:#}, which is the timeout")
        }
        Ended::Cancelled => "was stopped".to_owned(),
    }
}

/// Why a command failed, as [`run`] says it, less the end of its output.
pub(crate) fn without_tail(why: &str) -> &str {
    why.split_once(BEFORE_TAIL).map_or(why, |(sentence, _)| sentence)
}

/// The last lines of some output.
#[derive(Debug, Default)]
pub(crate) struct Tail {
    lines: VecDeque<String>,
    bytes: usize,
}

impl Tail {
    pub(crate) fn push(&mut self, line: &str) {
        let line = &line[..line.floor_char_boundary(TAIL_BYTES / 4)];
        self.bytes += line.len() + 1;
        self.lines.push_back(line.to_owned());
        while self.bytes > TAIL_BYTES
            && let Some(first) = self.lines.pop_front()
        {
            self.bytes -= first.len() + 1;
        }
    }

    pub(crate) fn text(&self) -> String {
        Vec::from_iter(self.lines.iter().map(String::as_str)).join("\n").trim().to_owned()
    }

    /// `sentence`, and then these lines as Markdown's code, if there are any.
    pub(crate) fn after(&self, sentence: &str) -> String {
        match self.text() {
            text if text.is_empty() => sentence.to_owned(),
            text => {
                format!("{sentence}{BEFORE_TAIL}\n\n    {}", text.replace('\n', "\n    "))
            }
        }
    }
}
