//! The configured command: what it is given, and how its answer is read.

use std::ffi::OsString;
use std::fmt::{self, Debug};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use dayshift_api::{Cancellation, Result};
use dayshift_time::text::quoted;
use dayshift_work::{Ending, TriageJob, Verdict};
use serde_json::Value;

use crate::process::{self, Exit, Limits};

const MAX_OUTPUT_BYTES: usize = 256 * 1024;
const KEPT_ERROR_BYTES: usize = 1000;
const MIN_LEASE: Duration = Duration::from_secs(2);

/// Each failed try at reading an object may read to the end, so their number is bounded.
const MAX_OBJECTS_TRIED: usize = 200;

/// Where a program keeps the commands that its user configured. Nothing else can name one.
pub trait TriageCommands: Debug + Send + Sync {
    /// The command for the workspace with this name, or `None` for the default run. An error fails
    /// the run.
    fn for_workspace(&self, name: &str) -> Result<Option<TriageCommand>>;
}

/// A command that reads a group as JSON and answers in JSON. No shell ever sees it.
#[derive(Clone)]
pub struct TriageCommand {
    /// The program.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<String>,
    /// Where it runs.
    pub directory: PathBuf,
    /// Its whole environment, but for `DAYSHIFT_TRIAGE_RUN`, which is the run's id.
    pub environment: Vec<(OsString, OsString)>,
    /// How long it may take.
    pub timeout: Duration,
}

/// How a run ends, and what its command printed if that was started.
pub(super) struct Outcome {
    pub(super) ending: Ending,
    pub(super) output: Option<String>,
}

impl From<Ending> for Outcome {
    fn from(ending: Ending) -> Self {
        Self { ending, output: None }
    }
}

impl TriageCommand {
    /// A command with an empty environment and ten minutes.
    pub fn new(program: PathBuf, arguments: Vec<String>, directory: PathBuf) -> Self {
        let timeout = Duration::from_secs(600);
        Self { program, arguments, directory, environment: Vec::new(), timeout }
    }

    /// How long its process may be silent before others look whether it has died.
    pub(crate) fn lease(&self) -> Duration {
        self.timeout.clamp(MIN_LEASE, TriageJob::MAX_LEASE)
    }

    /// Runs it to its end, for the run whose id is `run`.
    pub(super) fn execute(
        &self,
        run: &str,
        input: &str,
        mut guardian: Option<Command>,
        cancellation: &Cancellation,
    ) -> Outcome {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(&self.directory);
        command.env_clear().envs(self.environment.clone()).env("DAYSHIFT_TRIAGE_RUN", run);
        // The command could read its guardian's environment, so that has no secret of ours either.
        if let Some(guardian) = &mut guardian {
            guardian.env_clear().envs(self.environment.clone());
        }
        let limits = Limits {
            time: self.timeout,
            stdout_bytes: MAX_OUTPUT_BYTES,
            stderr_bytes: KEPT_ERROR_BYTES,
        };
        let line = format!("{input}\n").into_bytes();
        match process::run(command, guardian, line, &limits, cancellation) {
            Ok(output) => self.interpret(&output),
            Err(error) => {
                let program = self.program.display();
                let folder = self.directory.display();
                Ending::Failed(format!("Cannot start {program} in {folder}: {error}")).into()
            }
        }
    }

    fn interpret(&self, output: &process::Output) -> Outcome {
        let text = String::from_utf8_lossy(&output.stdout).into_owned();
        let mut failure = match output.exit {
            // The run has ended already, so this ending is never recorded.
            Exit::Cancelled => return Ending::Abandoned.into(),
            Exit::TooMuchOutput => {
                format!("The command printed more than {MAX_OUTPUT_BYTES} bytes")
            }
            Exit::TimedOut => {
                format!("The command was ended at its time limit, {:?}", self.timeout)
            }
            Exit::Exited(status) if !status.success() => format!("The command failed ({status})"),
            Exit::Exited(_) => match last_verdict(&text) {
                Ok(verdict) => {
                    return Outcome { ending: Ending::Decided(verdict), output: Some(text) };
                }
                Err(why) => {
                    format!("The command's answer, {}, does not fit: {why}", quoted(text.trim()))
                }
            },
        };
        let errors = String::from_utf8_lossy(&output.stderr);
        if !errors.trim().is_empty() {
            failure += &format!(". It said: {}", errors.trim());
        }
        Outcome { ending: Ending::Failed(failure), output: Some(text) }
    }
}

/// Its environment may hold secrets.
impl Debug for TriageCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TriageCommand({})", self.program.display())
    }
}

/// The last JSON object with a `result` in `text`. Agents put words and code fences around theirs.
fn last_verdict(text: &str) -> Result<Verdict, String> {
    let mut rest = text;
    let mut found = None;
    for _ in 0..MAX_OBJECTS_TRIED {
        let Some(start) = rest.find('{') else { break };
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let Some(Ok(value)) = values.next() else {
            rest = &rest[start + 1..];
            continue;
        };
        rest = &rest[start + values.byte_offset()..];
        if value.get("result").is_some() {
            found = Some(value);
        }
    }
    match found {
        Some(value) if !rest.contains('{') => {
            serde_json::from_value(value).map_err(|error| error.to_string())
        }
        _ => Err("it must end with a JSON object that has a result".to_owned()),
    }
}
