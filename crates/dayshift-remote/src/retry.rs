//! Trying again: how soon, for how long, and what to say at the end.

use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::{Code, Error, Result, jittered};

use crate::failure::{CallError, Reach};

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// How long after its first failure a call is still tried.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeouts {
    /// Short, since on standard input the time tools wait their turn behind it.
    pub(crate) outage: Duration,
    /// For a write that may have happened: only an answer can tell.
    pub(crate) doubt: Duration,
    /// For a person, who would rather wait than be refused. Commands that run side by side
    /// may need more than one window.
    pub(crate) rate_limit: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            outage: Duration::from_secs(3),
            doubt: Duration::from_secs(15),
            rate_limit: Duration::from_secs(185),
        }
    }
}

/// The tries of one call.
pub(crate) struct Retries {
    pub(crate) timeouts: Timeouts,
    pub(crate) writes: bool,
    /// Is told of each wait for the rate limit. Without it, there are none.
    pub(crate) on_limit: Option<fn(Duration)>,
}

impl Retries {
    pub(crate) fn run<T>(&self, mut attempt: impl FnMut() -> Result<T, CallError>) -> Result<T> {
        let mut first_failure = None;
        let mut pause = FIRST_PAUSE;
        let mut in_doubt = false;
        loop {
            let CallError { error, reach, is_transient } = match attempt() {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            in_doubt = match reach {
                Reach::Refused => false,
                Reach::NotRun => in_doubt,
                Reach::Unknown => self.writes,
            };
            let is_limited = error.code == Code::RateLimitExceeded;
            let on_limit = self.on_limit.filter(|_| is_limited);
            let timeout = if on_limit.is_some() {
                self.timeouts.rate_limit
            } else if in_doubt && (is_transient || is_limited) {
                self.timeouts.doubt
            } else if is_transient {
                self.timeouts.outage
            } else {
                Duration::ZERO
            };
            let wait = Duration::from_millis(error.retry_after_ms.unwrap_or(0)) + jittered(pause);
            if first_failure.get_or_insert_with(Instant::now).elapsed() + wait > timeout {
                return Err(if in_doubt { unknown_outcome(&error) } else { error });
            }
            if let Some(notify) = on_limit {
                notify(wait);
            }
            thread::sleep(wait);
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}

pub(crate) fn unknown_outcome(last: &Error) -> Error {
    let message = format!("It is unknown whether the change was made. {}", last.message);
    Error::new(Code::Unavailable, message)
        .with_hint("Once the server answers, look at what it holds before you repeat the call")
}
