//! Handing a message to a command of the user's.

use std::process::Command;
use std::time::Duration;

use dayshift_api::{Cancellation, Code, Error, Result};

use crate::process::{self, Exit, Limits, guardian};

const LIMITS: Limits =
    Limits { time: Duration::from_secs(30), stdout_bytes: 1 << 20, stderr_bytes: 1000 };

/// Runs `command` on `input`, and then ends all that it started. It is for a program whose `main`
/// begins with [`run_as_copy`](crate::run_as_copy).
///
/// What the command says may hold a secret, so that is only ever in the error's hint.
pub fn pipe_to_command(command: Command, input: Vec<u8>) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let failure = |why: String| Error::new(Code::Unavailable, format!("{program} {why}"));
    let mut guardian = guardian::command().ok();
    // The command could read its guardian's environment, so that has no more than its own.
    if let Some(guardian) = &mut guardian {
        guardian
            .env_clear()
            .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    }
    let output = process::run(command, guardian, input, &LIMITS, &Cancellation::default())
        .map_err(|error| failure(format!("cannot be started: {error}")))?;
    let error = match output.exit {
        Exit::Exited(status) if status.success() => return Ok(()),
        Exit::Exited(status) => failure(format!("failed ({status})")),
        Exit::TooMuchOutput => failure("printed more than 1 MB".to_owned()),
        Exit::TimedOut | Exit::Cancelled => failure(format!("took more than {:?}", LIMITS.time)),
    };
    match String::from_utf8_lossy(&output.stderr).trim() {
        "" => Err(error),
        said => Err(error.with_hint(format!("It said: {said:?}"))),
    }
}
