//! The configured command: a real child process, within limits.

use std::ffi::OsString;
use std::fmt::Debug;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use dayshift_api::{Cancellation, Result};
use dayshift_time::text::quoted;

use super::job::TriageJob;
use super::run::{self, Ending, Verdict};

const MAX_OUTPUT_BYTES: usize = 256 * 1024;
const KEPT_ERROR_BYTES: usize = 1000;
const STEP: Duration = Duration::from_millis(10);

/// A step that takes longer than this was a sleep of the machine, and counts for no more.
const LONGEST_STEP: Duration = Duration::from_millis(250);

/// How long to wait for the last output, if a process that left the group still holds the pipe.
const DRAIN: Duration = Duration::from_secs(1);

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
    /// A program and an argument that kill their own process group when their input ends. With it,
    /// the command does not outlive this process even if that is killed.
    pub guardian: Option<(PathBuf, String)>,
    /// Starts a process that outlives this one, and passes the job to
    /// [`Service::run_triage_job`](crate::Service::run_triage_job). Its standard output is a pipe,
    /// which ends when it does and holds only why it failed. Without it, a thread does the job.
    pub runner: Option<fn(TriageJob) -> io::Result<Child>>,
}

impl TriageCommand {
    /// A command with an empty environment, ten minutes, no guardian and no runner.
    pub fn new(program: PathBuf, arguments: Vec<String>, directory: PathBuf) -> Self {
        let timeout = Duration::from_secs(600);
        Self {
            program,
            arguments,
            directory,
            environment: Vec::new(),
            timeout,
            guardian: None,
            runner: None,
        }
    }

    /// How long its process may be silent before others look whether it has died.
    pub(super) fn lease(&self) -> Duration {
        self.timeout.clamp(Duration::from_secs(2), run::MAX_LEASE)
    }

    /// Runs it to its end, and also gives what it printed. `None` means that `stop` ended it.
    pub(super) fn execute(
        &self,
        run: &str,
        input: &str,
        stop: &Cancellation,
    ) -> Option<(Ending, Option<String>)> {
        let mut group = match ProcessGroup::spawn(self, run) {
            Ok(group) => group,
            Err(error) => {
                let program = self.program.display();
                let folder = self.directory.display();
                let why = format!("Cannot start {program} in {folder}: {error}");
                return Some((Ending::Failed(why), None));
            }
        };
        let pipe = group.child.stdin.take();
        let line = format!("{input}\n");
        // A command need not read its input, so neither blocking nor failing here matters.
        thread::spawn(move || pipe.map(|mut pipe| pipe.write_all(line.as_bytes())));
        let output =
            Capture::start(group.child.stdout.take(), |kept| kept.truncate(MAX_OUTPUT_BYTES + 1));
        let errors = Capture::start(group.child.stderr.take(), |kept| {
            kept.drain(..kept.len().saturating_sub(KEPT_ERROR_BYTES));
        });
        let exited = self.watch(&mut group.child, &output, stop);
        drop(group);

        let deadline = Instant::now() + DRAIN;
        let output = output.finish(deadline);
        let errors = errors.finish(deadline);
        let too_long = output.len() > MAX_OUTPUT_BYTES;
        let text = String::from_utf8_lossy(&output).into_owned();
        let failure = match exited {
            Exit::Stopped => return None,
            _ if too_long => format!("The command printed more than {MAX_OUTPUT_BYTES} bytes"),
            Exit::Ended => format!("The command was ended at its time limit, {:?}", self.timeout),
            Exit::Own(status) if !status.success() => format!("The command failed ({status})"),
            Exit::Own(_) => match verdict(&text) {
                Ok(verdict) => return Some((Ending::Decided(verdict), Some(text))),
                Err(why) => {
                    format!("The command's answer, {}, does not fit: {why}", quoted(text.trim()))
                }
            },
        };
        let said = match String::from_utf8_lossy(&errors).trim() {
            "" => String::new(),
            errors => format!(". It said: {errors}"),
        };
        Some((Ending::Failed(failure + &said), Some(text)))
    }

    fn watch(&self, child: &mut Child, output: &Capture, stop: &Cancellation) -> Exit {
        // Whether the system's own clocks count a sleep differs between systems.
        let mut awake = Duration::ZERO;
        loop {
            let step = Instant::now();
            if let Ok(Some(status)) = child.try_wait() {
                return Exit::Own(status);
            }
            if awake > self.timeout || output.kept().len() > MAX_OUTPUT_BYTES {
                return Exit::Ended;
            }
            if stop.sleep(STEP) {
                return Exit::Stopped;
            }
            awake += step.elapsed().min(LONGEST_STEP);
        }
    }
}

/// Its environment may hold secrets.
impl Debug for TriageCommand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "TriageCommand({})", self.program.display())
    }
}

enum Exit {
    Own(ExitStatus),
    /// It passed a limit.
    Ended,
    Stopped,
}

/// The last JSON object with a `result` in `text`. Agents put words and code fences around theirs.
fn verdict(text: &str) -> Result<Verdict, String> {
    let mut rest = text;
    let mut found = None;
    // Each failed try may read to the end, so their number is bounded.
    for _ in 0..200 {
        let Some(start) = rest.find('{') else { break };
        let mut values =
            serde_json::Deserializer::from_str(&rest[start..]).into_iter::<serde_json::Value>();
        let value = values.next().and_then(Result::ok);
        rest = &rest[start + value.as_ref().map_or(1, |_| values.byte_offset())..];
        found = value.filter(|value| value.get("result").is_some()).or(found);
    }
    let found = found
        .filter(|_| !rest.contains('{'))
        .ok_or("it must end with a JSON object that has a result")?;
    serde_json::from_value(found).map_err(|error| error.to_string())
}

/// A command and all that it starts. Dropping this ends them.
struct ProcessGroup {
    child: Child,
    guardian: Option<Child>,
}

impl ProcessGroup {
    fn spawn(settings: &TriageCommand, run: &str) -> io::Result<Self> {
        let mut command = Command::new(&settings.program);
        command.args(&settings.arguments).current_dir(&settings.directory);
        command
            .env_clear()
            .envs(settings.environment.iter().cloned())
            .env("DAYSHIFT_TRIAGE_RUN", run);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let guardian = platform::join_group(&mut command, settings);
        match command.spawn() {
            Ok(child) => Ok(Self { child, guardian }),
            Err(error) => {
                guardian.into_iter().for_each(|mut guardian| reap(&mut guardian));
                Err(error)
            }
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        platform::kill_group(self.guardian.as_ref().unwrap_or(&self.child));
        self.guardian.iter_mut().chain([&mut self.child]).for_each(reap);
    }
}

fn reap(child: &mut Child) {
    // Either fails only if it has gone already.
    let _ = (child.kill(), child.wait());
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process_group};

    /// Has `command` start in a new process group. Gives the guardian, which leads it, if any.
    pub(super) fn join_group(
        command: &mut Command,
        settings: &super::TriageCommand,
    ) -> Option<Child> {
        let guardian = settings.guardian.as_ref().and_then(|(program, argument)| {
            let mut guardian = Command::new(program);
            guardian.arg(argument).env_clear().envs(settings.environment.iter().cloned());
            guardian.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            guardian.process_group(0).spawn().ok()
        });
        command.process_group(guardian.as_ref().map_or(0, |leader| leader.id().cast_signed()));
        guardian
    }

    pub(super) fn kill_group(leader: &Child) {
        // It fails only if they have all gone already.
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }
}

#[cfg(windows)]
mod platform {
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    /// Without it, a command opens a console over `mcp-web`, or shares Director's and its Ctrl+C.
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    pub(super) fn join_group(command: &mut Command, _: &super::TriageCommand) -> Option<Child> {
        command.creation_flags(CREATE_NO_WINDOW);
        None
    }

    pub(super) fn kill_group(leader: &Child) {
        let arguments = ["/F", "/T", "/PID", &leader.id().to_string()];
        let _ = Command::new("taskkill").args(arguments).creation_flags(CREATE_NO_WINDOW).output();
    }
}

/// A pipe that is read to its end, so that its writer never blocks, and is kept in part.
struct Capture {
    kept: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn start(mut pipe: Option<impl Read + Send + 'static>, trim: fn(&mut Vec<u8>)) -> Self {
        let kept = Arc::new(Mutex::new(Vec::new()));
        let shared = kept.clone();
        let reader = thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Some(Ok(count @ 1..)) = pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
                let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend(&buffer[..count]);
                trim(&mut kept);
            }
        });
        Self { kept, reader }
    }

    fn kept(&self) -> MutexGuard<'_, Vec<u8>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn finish(self, deadline: Instant) -> Vec<u8> {
        while !self.reader.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        std::mem::take(&mut self.kept())
    }
}
