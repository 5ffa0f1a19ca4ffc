//! What the agent programs that are known by name have in common.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use dayshift_api::{Client, Error, Result};
use dayshift_runner::{Ended, Stream};
use serde_json::Value;

use super::reset::{self, Reset};
use super::{Agent, Ending, Launch, Report, Transcript, claude, codex, gemini, opencode};

/// The most that the log shows of a tool's arguments or result.
const MAX_SHOWN_BYTES: usize = 2000;

/// A file's path in the worktree, and its text.
type NeededFile = (&'static str, String);

/// How one program is started and read.
#[derive(Debug)]
pub(super) struct Dialect {
    pub(super) name: &'static str,
    /// Adds all but the user's own flags, which it is shown.
    pub(super) prepare: fn(&mut Command, &Launch<'_>, &OwnFlags) -> Result<()>,
    /// A file that it needs in the worktree, given the `dayshift` program.
    pub(super) file: Option<fn(&std::path::Path) -> NeededFile>,
    /// Takes in one of its events, and gives what the log shows for it.
    pub(super) read: fn(&mut Seen, &Value) -> Option<String>,
    /// Exit codes by which it says that it can do nothing at all.
    pub(super) fatal_codes: &'static [i32],
}

const DIALECTS: [&Dialect; 4] =
    [&claude::DIALECT, &codex::DIALECT, &gemini::DIALECT, &opencode::DIALECT];

/// The flags that the user gave for an agent.
#[derive(Debug)]
pub(super) struct OwnFlags(Vec<String>);

impl OwnFlags {
    /// Adds `default`, unless the user has given its flag or one of `alike`.
    pub(super) fn unless_given(&self, command: &mut Command, default: &[&str], alike: &[&str]) {
        let mut names = self.0.iter().filter_map(|flag| flag.split('=').next());
        if !names.any(|name| name == default[0] || alike.contains(&name)) {
            command.args(default);
        }
    }
}

/// Claude Code, Codex, Gemini CLI or OpenCode.
#[derive(Debug)]
pub struct KnownAgent {
    dialect: &'static Dialect,
    program: PathBuf,
    flags: OwnFlags,
}

impl KnownAgent {
    /// The agent `name`, with more `flags`. `find` gives the path of a program by its name.
    pub fn new(
        name: &str,
        flags: Vec<String>,
        find: impl FnOnce(&str) -> Result<PathBuf>,
    ) -> Result<Self> {
        let wanted = name.to_lowercase();
        let wanted = wanted.trim_end_matches("-cli");
        let is_it = |dialect: &&Dialect| {
            wanted == dialect.name || wanted.strip_suffix("-code") == Some(dialect.name)
        };
        let dialect = DIALECTS.into_iter().find(is_it).ok_or_else(|| {
            Error::invalid("--agent", format!("There is no agent {name:?}")).with_hint(
                "Choose from claude, codex, gemini and opencode, or give any command after --",
            )
        })?;
        Ok(Self { dialect, program: find(dialect.name)?, flags: OwnFlags(flags) })
    }
}

impl Agent for KnownAgent {
    fn name(&self) -> &str {
        self.dialect.name
    }

    /// Another model or profile may have a limit of its own.
    fn account(&self) -> String {
        format!("{} {:?}", self.dialect.name, self.flags.0)
    }

    fn program(&self) -> &OsStr {
        self.program.as_os_str()
    }

    fn file(&self, program: &std::path::Path) -> Option<(&'static str, String)> {
        self.dialect.file.map(|file| file(program))
    }

    fn prepare(&self, command: &mut Command, launch: &Launch<'_>) -> Result<Box<dyn Transcript>> {
        (self.dialect.prepare)(command, launch, &self.flags)?;
        command.args(&self.flags.0);
        Ok(Box::new(Events { dialect: self.dialect, seen: Seen::default(), last_error: None }))
    }
}

/// What an agent's events have said so far. Only its own reports count, and never a tool's output.
#[derive(Debug, Default)]
pub(super) struct Seen {
    pub(super) message: String,
    pub(super) tokens: Option<u64>,
    pub(super) cost: Option<f64>,
    /// Why its turn failed.
    pub(super) failure: Option<String>,
    pub(super) limit: Option<Reset>,
    /// Whether it was refused as not signed in, or for want of credit.
    pub(super) is_refused: bool,
    /// Whether it means to sit out its limit, while another agent could work.
    pub(super) is_waiting: bool,
    /// The id of the last message whose tokens were counted.
    pub(super) counted: String,
}

impl Seen {
    pub(super) fn add_tokens(&mut self, usage: &Value, fields: &[&str]) {
        let sum =
            fields.iter().filter_map(|field| usage[field].as_u64()).fold(0, u64::saturating_add);
        self.tokens = Some(self.tokens.unwrap_or(0).saturating_add(sum));
    }

    /// Takes `text` as its latest words, and gives them for the log.
    pub(super) fn say(&mut self, text: &Value) -> Option<String> {
        let text = text.as_str().map(str::trim).filter(|text| !text.is_empty())?;
        text.clone_into(&mut self.message);
        Some(text.to_owned())
    }

    /// Takes in that its turn failed, and gives the line for the log.
    pub(super) fn fail(&mut self, message: &str) -> Option<String> {
        self.failure = Some(message.to_owned());
        Some(format!("Error: {message}"))
    }
}

/// Text, or nothing.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A value for the log, cut short.
pub(super) fn brief(value: &Value) -> String {
    let whole = match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim_end().to_owned(),
        other => other.to_string(),
    };
    let end = whole.floor_char_boundary(MAX_SHOWN_BYTES);
    if end < whole.len() { format!("{}…", &whole[..end]) } else { whole }
}

/// A call of a tool for the log, with what it gave.
pub(super) fn tool_call(name: &str, input: &Value, output: &Value) -> Option<String> {
    Some(format!("> {name} {}\n{}", brief(input), brief(output)).trim_end().to_owned())
}

struct Events {
    dialect: &'static Dialect,
    seen: Seen,
    /// The last line that was no event.
    last_error: Option<String>,
}

impl Transcript for Events {
    fn read(&mut self, stream: Stream, line: &str) -> Option<String> {
        let event =
            serde_json::from_str::<Value>(line).ok().filter(|event| event["type"].is_string());
        match event.filter(|_| stream == Stream::Out) {
            Some(event) => (self.dialect.read)(&mut self.seen, &event),
            None if line.trim().is_empty() => None,
            None => Some(self.last_error.insert(brief(&line.into())).clone()),
        }
    }

    fn has_given_up(&self) -> bool {
        self.seen.is_waiting
    }

    fn usage(&self) -> (Option<u32>, Option<f64>) {
        let tokens = self.seen.tokens.map(|tokens| tokens.try_into().unwrap_or(u32::MAX));
        (tokens, self.seen.cost.filter(|cost| *cost > 0.0 && *cost < 1e6))
    }

    fn finish(self: Box<Self>, ended: Ended, clock: &dyn Client) -> Report {
        let (tokens, cost) = self.usage();
        let Self { dialect, seen, last_error } = *self;
        let code = if let Ended::Exited(status) = ended { status.code() } else { None };
        let is_fatal =
            seen.is_refused || code.is_some_and(|code| dialect.fatal_codes.contains(&code));
        let ending = match (seen.limit, seen.failure) {
            (_, None) if code == Some(0) => Ending::Finished,
            (Some(limit), _) => Ending::Limited(reset::read(&limit, clock)),
            (None, failure) if is_fatal => {
                Ending::Unusable(failure.or(last_error).unwrap_or_default())
            }
            (None, failure) => Ending::Failed(failure),
        };
        Report {
            ending,
            last_message: Some(seen.message.trim().to_owned()).filter(|text| !text.is_empty()),
            tokens,
            cost,
        }
    }
}
