//! Following a workspace's events: `events_wait`, over and over.

use std::time::Duration;

use crate::work::{Events, EventsWait};
use crate::{Cancellation, Client, Result, jittered};

/// How long an [`EventFollower`] pauses between calls.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pauses {
    /// After some events, so that more gather for the next call.
    pub gather: Duration,
    /// After a first failure. It doubles with each that follows.
    pub first_retry: Duration,
    /// The most that it doubles to.
    pub longest_retry: Duration,
}

/// Keeps the cursor and the back-off between calls, so that no event is missed or repeated.
///
/// Its owner sleeps for [`Self::pause`], calls [`Self::poll`], and decides which errors to give up on.
#[derive(Clone, Debug)]
pub struct EventFollower {
    input: EventsWait,
    pauses: Pauses,
    pause: Duration,
    next_retry: Duration,
    is_connected: bool,
}

impl EventFollower {
    /// Follows what `input` asks for. With no `after`, it starts from the first call that succeeds.
    pub fn new(input: EventsWait, pauses: Pauses) -> Self {
        Self {
            input,
            pauses,
            pause: Duration::ZERO,
            next_retry: pauses.first_retry,
            is_connected: false,
        }
    }

    /// Where the next call starts, unless that is the present.
    pub fn cursor(&self) -> Option<&str> {
        self.input.after.as_deref()
    }

    /// How long to sleep before the next call.
    pub fn pause(&self) -> Duration {
        self.pause
    }

    /// Gives up the cursor, and goes on from the present with no pause.
    pub fn skip_to_present(&mut self) {
        self.input.after = None;
        self.pause = Duration::ZERO;
    }

    /// The next events, waiting up to `wait` for one.
    ///
    /// The first call, and the first after a failure, do not wait. They show at once whether the
    /// service answers.
    pub fn poll(
        &mut self,
        client: &dyn Client,
        wait: Duration,
        cancellation: &Cancellation,
    ) -> Result<Events> {
        let wait = if self.is_connected { wait } else { Duration::ZERO };
        let input = EventsWait {
            after: Some(self.cursor().unwrap_or("now").to_owned()),
            timeout_seconds: Some(wait.as_secs_f64()),
            ..self.input.clone()
        };
        let outcome = client.run_until(&input, cancellation);
        self.is_connected = outcome.is_ok();
        match &outcome {
            Ok(batch) => {
                let should_gather = !batch.events.is_empty() && !batch.more;
                self.input.after = Some(batch.cursor.clone());
                self.pause = if should_gather { self.pauses.gather } else { Duration::ZERO };
                self.next_retry = self.pauses.first_retry;
            }
            Err(error) => {
                let requested = Duration::from_millis(error.retry_after_ms.unwrap_or(0));
                self.pause = jittered(self.next_retry).max(requested);
                self.next_retry = (self.next_retry * 2).min(self.pauses.longest_retry);
            }
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use serde_json::{Value, json};

    use super::*;
    use crate::{Answer, Code, Error, Invocation, Output};

    /// Gives one outcome, and notes what was asked.
    struct Once(Result<Value>, Mutex<Value>);

    impl Client for Once {
        fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
            *self.1.lock().unwrap() = invocation.into_json()?;
            Ok(Answer { json: self.0.clone()?.to_string(), text: None }.into())
        }
    }

    #[test]
    fn the_cursor_outlasts_failures_and_pauses_grow_until_a_success() {
        let seconds = Duration::from_secs;
        let pauses =
            Pauses { gather: seconds(1), first_retry: seconds(4), longest_retry: seconds(8) };
        let mut follower = EventFollower::new(EventsWait::default(), pauses);
        let event = json!({"cursor": "1", "type": "todo.created", "at": "2026-03-04T10:00:00+00:00", "actor": "a"});
        let batch = |cursor, more| Ok(json!({"events": [event], "cursor": cursor, "more": more}));
        let away = Error::new(Code::Unavailable, "Away");
        let busy = Error { retry_after_ms: Some(60_000), ..away.clone() };
        for (outcome, after, wait, pause) in [
            (batch("1", true), "now", 0.0, 0..1),
            (batch("2", false), "1", 20.0, 1..2),
            (Err(away.clone()), "2", 20.0, 2..4),
            (Err(away.clone()), "2", 0.0, 4..8),
            (Err(away.clone()), "2", 0.0, 4..8),
            (Err(busy), "2", 0.0, 60..61),
            (batch("3", false), "2", 0.0, 1..2),
            (Err(away), "3", 20.0, 2..4),
        ] {
            let client = Once(outcome, Mutex::default());
            let polled = follower.poll(&client, seconds(20), &Cancellation::default());
            assert_eq!(polled.err(), client.0.err());
            let asked = client.1.into_inner().unwrap();
            assert_eq!(asked["after"], after);
            assert_eq!(asked["timeout_seconds"], wait);
            assert!(pause.contains(&follower.pause().as_secs()), "{follower:?}");
        }
    }
}
