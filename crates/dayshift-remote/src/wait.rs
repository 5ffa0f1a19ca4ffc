//! Waiting over HTTP: in slices that no proxy cuts off, and ending when it is cancelled.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use dayshift_api::{Answer, Cancellation, Code, Effect, Entry, Error, Result, Wait, arguments};
use serde_json::Value;

use crate::account::Login;
use crate::retry;

/// Load balancers commonly give up on a silent request after 30 or 60 seconds.
const READ_SLICE: Duration = Duration::from_secs(25);
/// A request that may write cannot be left behind, so a cancelled call waits this long at most.
const WRITE_SLICE: Duration = Duration::from_secs(5);
const SHORTEST_SLICE: Duration = Duration::from_secs(1);
/// How often a blocked request looks at its cancellation.
const POLL_INTERVAL: Duration = Duration::from_millis(40);
/// How long a cancelled read still waits for an answer that the server gives at once.
const GRACE: Duration = Duration::from_secs(2);
/// A server that has frozen is not waited for longer than this past the end of the wait.
const OVERRUN: Duration = Duration::from_secs(5);

/// Calls an operation that waits. `send` makes one request, which may wait until the deadline that
/// it is given.
pub(crate) fn in_slices(
    entry: &Entry,
    wait: Wait,
    mut arguments: Value,
    until: &Cancellation,
    send: impl Fn(Value, Option<Instant>) -> Result<Answer> + Clone + Send + 'static,
) -> Result<Answer> {
    let Some(timeout) = timeout(entry, wait, &arguments) else { return send(arguments, None) };
    let started = Instant::now();
    let deadline = started + timeout;
    let writes = entry.spec.effect != Effect::Reads;
    let is_cancelled = || until.sleep(Duration::ZERO);
    let request = |arguments: &Value, deadline| {
        let send = send.clone();
        let arguments = arguments.clone();
        move || send(arguments, Some(deadline))
    };
    let is_overrun = || Instant::now() > deadline + OVERRUN;
    let no_answer = || {
        let error = Error::new(Code::Unavailable, "The wait ended before the server had answered");
        if writes { retry::unknown_outcome(&error) } else { error }
    };

    // A first request that does not wait gives an answer to return if the wait is cancelled. It
    // also turns "now" into a cursor, so that no later request can skip a row.
    let gives_up = || !writes && started.elapsed() >= GRACE && is_cancelled();
    let mut last = run_unless(gives_up, request(&arguments, started))?.ok_or_else(no_answer)?;
    let mut had_hope = false;
    loop {
        let result: Value = serde_json::from_str(&last.json).unwrap_or_default();
        let is_finished = wait.finished.is_some_and(|field| result[field] == true);
        let is_over = !wait.has_timed_out(&result) || (had_hope && is_finished);
        if is_over || Instant::now() >= deadline || is_cancelled() {
            return Ok(last);
        }
        had_hope |= !is_finished;
        if let Some(feed) = entry.spec.feed {
            arguments[feed.after] = result[feed.cursor].clone();
        }
        let gives_up = || is_overrun() || (!writes && is_cancelled());
        let sent = Instant::now();
        match run_unless(gives_up, request(&arguments, deadline))? {
            // The server saw no reason to wait, and asking again would be a spin.
            Some(answer) if wait.finished.is_some() && sent.elapsed() < SHORTEST_SLICE / 2 => {
                return Ok(answer);
            }
            Some(answer) => last = answer,
            None if writes => return Err(no_answer()),
            None => return Ok(last),
        }
    }
}

/// How long the caller asks to wait. With `None`, the server answers or refuses at once.
fn timeout(entry: &Entry, wait: Wait, arguments: &Value) -> Option<Duration> {
    let seconds = arguments::number(&arguments[wait.timeout]).filter(|seconds| *seconds > 0.0)?;
    let longest = entry.input_schema()["properties"][wait.timeout]["maximum"].as_f64()?;
    (seconds <= longest).then(|| Duration::from_secs_f64(seconds))
}

/// How long one request may wait. It ends with its token, at which the server would refuse it.
pub(crate) fn slice(deadline: Instant, writes: bool, login: Option<Login>) -> Duration {
    let mut longest = if writes { WRITE_SLICE } else { READ_SLICE };
    if let Some(expires) = login.and_then(|login| login.expires) {
        let token_lasts = expires.duration_since(SystemTime::now()).unwrap_or_default();
        longest = token_lasts.clamp(SHORTEST_SLICE, longest);
    }
    deadline.saturating_duration_since(Instant::now()).min(longest)
}

/// Gives `None` once `gives_up`. The request is then left to end by itself, within its slice.
fn run_unless(
    gives_up: impl Fn() -> bool,
    request: impl FnOnce() -> Result<Answer> + Send + 'static,
) -> Result<Option<Answer>> {
    let (sender, receiver) = mpsc::channel();
    // If there is no thread to be had, the channel closes and that is reported below.
    let _ = thread::Builder::new().spawn(move || sender.send(request()));
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(answer) => return Ok(Some(answer?)),
            Err(RecvTimeoutError::Timeout) if gives_up() => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new(Code::InternalError, "The waiting thread ended early"));
            }
        }
    }
}
