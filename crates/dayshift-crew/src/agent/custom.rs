//! Any command, as an agent.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use dayshift_api::time::{ParseTime, Prefer};
use dayshift_api::{Client, Result};
use dayshift_runner::{Ended, Stream};

use super::{Agent, Ending, Launch, Report, Transcript};

/// `EX_TEMPFAIL`: the command met a usage limit, and its last line says until when.
const LIMITED: i32 = 75;

/// A command that reads its prompt on standard input.
#[derive(Debug)]
pub struct CustomAgent {
    name: String,
    program: PathBuf,
    arguments: Vec<OsString>,
}

impl CustomAgent {
    /// `program` must be an absolute path, or it would be a file that some agent may have written.
    pub fn new(program: PathBuf, arguments: Vec<OsString>) -> Self {
        let name = Path::new(&program).file_stem().unwrap_or_default().to_string_lossy();
        Self { name: name.chars().take(100).collect(), program, arguments }
    }

    /// Has it claim under `name`, and not under its file's.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }
}

impl Agent for CustomAgent {
    fn name(&self) -> &str {
        &self.name
    }

    fn account(&self) -> String {
        format!("{:?} {:?}", self.program, self.arguments)
    }

    fn program(&self) -> &OsStr {
        self.program.as_os_str()
    }

    fn prepare(&self, command: &mut Command, _: &Launch<'_>) -> Result<Box<dyn Transcript>> {
        command.args(&self.arguments);
        Ok(Box::<LastLines>::default())
    }
}

#[derive(Default)]
struct LastLines {
    out: Option<String>,
    err: Option<String>,
}

impl Transcript for LastLines {
    fn read(&mut self, stream: Stream, line: &str) -> Option<String> {
        let last = if stream == Stream::Out { &mut self.out } else { &mut self.err };
        if !line.trim().is_empty() {
            *last = Some(line.trim().to_owned());
        }
        Some(line.to_owned())
    }

    fn finish(self: Box<Self>, ended: Ended, clock: &dyn Client) -> Report {
        let read_time = |text: &String| {
            let input = ParseTime {
                text: text.clone(),
                prefer: Some(Prefer::Future),
                ..ParseTime::default()
            };
            Some(clock.run(&input).ok()?.iso.timestamp())
        };
        let ending = match ended {
            Ended::Exited(status) if status.success() => Ending::Finished,
            Ended::Exited(status) if status.code() == Some(LIMITED) => {
                match self.out.iter().chain(&self.err).find_map(read_time) {
                    Some(reset) => Ending::Limited(Some(reset)),
                    None => Ending::Failed(Some(
                        "For a usage limit, its last line must be a time".to_owned(),
                    )),
                }
            }
            _ => Ending::Failed(None),
        };
        Report { ending, last_message: self.out, ..Report::default() }
    }
}
