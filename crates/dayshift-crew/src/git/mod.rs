//! Running git.
//!
//! Hooks and the file monitor are off, since their commands may come from files that an agent wrote.

mod branch;
mod leftovers;
mod remote;
mod repository;
mod worktree;

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use dayshift_api::{Code, Error, Result};

pub(crate) use self::branch::{Branch, Moved};
pub(crate) use self::remote::{OUTAGE, is_unreachable};
pub(crate) use self::repository::Repository;
pub(crate) use self::worktree::Worktree;

/// What would make git use another repository than the one that it is told.
pub const LOCATIONS: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// How git is started for one folder.
#[derive(Clone, Debug)]
pub(crate) struct Git {
    folder: PathBuf,
    variables: Vec<(&'static str, std::ffi::OsString)>,
}

impl Git {
    fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), variables: Vec::new() }
    }

    fn with(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name, value.as_ref().to_owned()));
        self
    }

    fn command<S: AsRef<OsStr>>(&self, arguments: &[S]) -> Command {
        let mut command = Command::new("git");
        // Landed work is looked for by its date, so that must be the true one.
        for name in LOCATIONS.into_iter().chain(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"]) {
            command.env_remove(name);
        }
        command.current_dir(&self.folder).envs(self.variables.iter().cloned());
        command.env("GIT_TERMINAL_PROMPT", "0").env("LC_ALL", "C");
        for setting in
            ["core.hooksPath=/dev/null", "core.fsmonitor=false", "maintenance.auto=false"]
        {
            command.args(["-c", setting]);
        }
        // Ctrl+C is for the run, which then still needs its git to finish.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.args(arguments).stdin(Stdio::null());
        command
    }

    /// Runs it to its end, however that is.
    fn output<S: AsRef<OsStr>>(&self, arguments: &[S], input: Option<&str>) -> Result<Output> {
        let mut command = self.command(arguments);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        if input.is_some() {
            command.stdin(Stdio::piped());
        }
        let run = |mut child: std::process::Child| {
            if let Some((mut pipe, input)) = child.stdin.take().zip(input) {
                // If git has stopped reading, its own message says why.
                let _ = pipe.write_all(input.as_bytes());
            }
            child.wait_with_output()
        };
        command.spawn().and_then(run).map_err(|error| self.not_run(&error))
    }

    fn not_run(&self, error: &std::io::Error) -> Error {
        let message = format!("git could not be run in {}: {error}", self.folder.display());
        Error::new(Code::Unavailable, message)
    }

    /// What it printed, without the last line's end, if it succeeded.
    fn run<S: AsRef<OsStr>>(&self, arguments: &[S]) -> Result<String> {
        self.run_on(arguments, None)
    }

    fn run_on<S: AsRef<OsStr>>(&self, arguments: &[S], input: Option<&str>) -> Result<String> {
        printed(arguments, &self.output(arguments, input)?)
    }

    /// For a command that answers yes or no by how it exits.
    fn succeeds(&self, arguments: &[&str]) -> Result<bool> {
        Ok(self.output(arguments, None)?.status.success())
    }
}

fn printed<S: AsRef<OsStr>>(arguments: &[S], output: &Output) -> Result<String> {
    if !output.status.success() {
        return Err(failure(arguments, output));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
}

fn failure<S: AsRef<OsStr>>(arguments: &[S], output: &Output) -> Error {
    let verb = arguments.first().map(|verb| verb.as_ref().to_string_lossy()).unwrap_or_default();
    let said = String::from_utf8_lossy(&output.stderr);
    let lines = said.lines().map(str::trim).filter(|line| !line.starts_with("hint:"));
    let said = Vec::from_iter(lines.filter(|line| !line.is_empty()).take(8)).join(" ");
    Error::new(Code::Unavailable, format!("git {verb} failed: {said}"))
}

/// The names in output that `-z` has separated.
fn names(text: &str) -> impl Iterator<Item = String> {
    text.split('\0').filter(|name| !name.is_empty()).map(str::to_owned)
}
