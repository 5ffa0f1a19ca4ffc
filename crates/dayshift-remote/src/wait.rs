//! `events_wait` over HTTP: in slices that no proxy cuts off, and ending when it is cancelled.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use dayshift_api::work::Events;
use dayshift_api::{Answer, Cancellation, Code, Entry, Error, Result, arguments};
use serde_json::Value;

use crate::{Login, Remote};

/// Load balancers commonly give up on a silent request after 30 or 60 seconds.
const SLICE: Duration = Duration::from_secs(25);
const SHORTEST_SLICE: Duration = Duration::from_secs(1);
const LONGEST_SECONDS: f64 = 3600.0;
/// How often a blocked request looks at its cancellation.
const GLANCE: Duration = Duration::from_millis(40);
/// How long a cancelled call still waits for an answer that the server gives at once.
const GRACE: Duration = Duration::from_secs(2);
/// A server that has frozen is not waited for longer than this past the end of the wait.
const OVERRUN: Duration = Duration::from_secs(5);

pub(crate) fn for_events(
    remote: &Remote,
    entry: &'static Entry,
    mut given: Value,
    until: &Cancellation,
) -> Result<Answer> {
    let seconds = arguments::number(&given["timeout_seconds"]);
    let Some(seconds) = seconds.filter(|it| *it > 0.0 && *it <= LONGEST_SECONDS) else {
        return remote.send(entry, given, None);
    };
    let deadline = Instant::now() + Duration::from_secs_f64(seconds);
    // A first look that does not wait turns "now" into a cursor, so no later try can skip an
    // event, and gives an answer to return if the wait is cancelled.
    let started = Instant::now();
    let is_cancelled = || until.sleep(Duration::ZERO);
    let first =
        ask(remote, entry, given.clone(), started, || started.elapsed() >= GRACE && is_cancelled());
    let mut last = first.unwrap_or_else(|| {
        Err(Error::new(Code::Unavailable, "The wait ended before the server had answered"))
    })?;
    loop {
        let left = deadline.saturating_duration_since(Instant::now());
        let quiet =
            serde_json::from_str(&last.json).ok().filter(|it: &Events| it.events.is_empty());
        match quiet.filter(|_| !left.is_zero() && !is_cancelled()) {
            Some(quiet) => given["after"] = quiet.cursor.into(),
            None => return Ok(last),
        }
        let is_over = || is_cancelled() || Instant::now() > deadline + OVERRUN;
        if let Some(answer) = ask(remote, entry, given.clone(), deadline, is_over) {
            last = answer?;
        }
    }
}

/// How long one request may wait. It ends with its token, at which the server would refuse it.
pub(crate) fn slice(deadline: Instant, login: Option<Login>) -> Duration {
    let expires = login.and_then(|login| login.expires);
    let lasts =
        expires.map_or(SLICE, |at| at.duration_since(SystemTime::now()).unwrap_or_default());
    deadline.saturating_duration_since(Instant::now()).min(lasts.clamp(SHORTEST_SLICE, SLICE))
}

/// `None` once `is_over`. The request is then left to end by itself, within its slice.
fn ask(
    remote: &Remote,
    entry: &'static Entry,
    arguments: Value,
    deadline: Instant,
    is_over: impl Fn() -> bool,
) -> Option<Result<Answer>> {
    let remote = remote.clone();
    let (sender, receiver) = mpsc::channel();
    // If there is no thread to be had, the channel closes and that is reported below.
    let _ = thread::Builder::new()
        .spawn(move || sender.send(remote.send(entry, arguments, Some(deadline))));
    loop {
        match receiver.recv_timeout(GLANCE) {
            Err(RecvTimeoutError::Timeout) => {
                if is_over() {
                    return None;
                }
            }
            received => {
                let lost = Error::new(Code::InternalError, "The waiting thread ended early");
                return Some(received.unwrap_or(Err(lost)));
            }
        }
    }
}
