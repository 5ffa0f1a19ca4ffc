//! How each agent program is started, and how what it prints is read.

mod claude;
mod codex;
mod custom;
mod gemini;
mod known;
mod opencode;
mod reset;
#[cfg(test)]
mod tests;

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use dayshift_api::{Client, Result};
use dayshift_runner::{Ended, Stream};
use jiff::Timestamp;

pub use self::custom::CustomAgent;
pub use self::known::KnownAgent;

/// An agent program.
pub trait Agent: Send + Sync {
    /// The name under which it claims.
    fn name(&self) -> &str;

    /// What a usage limit applies to.
    fn account(&self) -> String {
        self.name().to_owned()
    }

    /// The program to start.
    fn program(&self) -> &OsStr;

    /// A file that it needs in the worktree, as its path and text. It is no part of the work.
    fn file(&self, _program: &Path) -> Option<(&'static str, String)> {
        None
    }

    /// Adds its arguments and variables to `command`, which gets the prompt on standard input.
    fn prepare(&self, command: &mut Command, launch: &Launch<'_>) -> Result<Box<dyn Transcript>>;
}

/// What an agent is started with.
#[derive(Debug)]
pub struct Launch<'a> {
    /// The worktree, which is also the command's folder.
    pub folder: &'a Path,
    /// An empty folder for files of this attempt's own, such as settings. Only the user can read it.
    pub scratch: &'a Path,
    /// The `dayshift` program. With no arguments, it is the MCP server.
    pub program: &'a Path,
    /// What that server needs in its environment. The command has them already.
    pub variables: &'a [(&'static str, String)],
}

/// Reads what one start of an agent prints.
pub trait Transcript {
    /// Takes a line, and gives what the log should show for it.
    fn read(&mut self, stream: Stream, line: &str) -> Option<String>;

    /// Whether the agent has said that it cannot go on, but has not exited.
    fn has_given_up(&self) -> bool {
        false
    }

    /// The tokens and the cost that it has reported so far.
    fn usage(&self) -> (Option<u32>, Option<f64>) {
        (None, None)
    }

    /// What came of it. `clock` reads times, such as that of a reset.
    fn finish(self: Box<Self>, ended: Ended, clock: &dyn Client) -> Report;
}

/// What came of one start of an agent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// How it ended.
    pub ending: Ending,
    /// Its last words, which are the summary if it handed in none.
    pub last_message: Option<String>,
    /// The tokens that it used.
    pub tokens: Option<u32>,
    /// What they cost, in US dollars.
    pub cost: Option<f64>,
}

/// How an agent ended.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    /// It ran to its end, which does not mean that it did the work.
    #[default]
    Finished,
    /// It failed, with the reason that it gave, if any.
    Failed(Option<String>),
    /// It met a usage limit, which ends at this time, if it said.
    Limited(Option<Timestamp>),
    /// It can do no TODO at all for this reason, as when it is not signed in.
    Unusable(String),
}
