//! Calling the queue, with a limit on how long the agent is kept waiting.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::{Client, Code, Error, Operation, Result};

use crate::{connect, terminal};

#[derive(Clone, Copy, Debug)]
pub(super) struct Deadline(Instant);

impl Deadline {
    pub fn after(duration: Duration) -> Self {
        Self(Instant::now() + duration)
    }

    /// Waits for `work` until the deadline. What is left running ends with the process.
    pub fn run<T: Send + 'static>(
        self,
        what: &str,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, receiver) = mpsc::channel();
        // Without a thread the sender is dropped, which ends the wait too.
        let _ = thread::Builder::new().spawn(move || drop(sender.send(work())));
        let outcome = receiver.recv_timeout(self.0.saturating_duration_since(Instant::now()));
        outcome.map_err(|_| Error::new(Code::Unavailable, format!("{what} took too long")))?
    }
}

/// Why a call has no answer.
#[derive(Debug)]
pub(super) enum Failure {
    /// Asking again would change nothing.
    Refused(Error),
    Unreachable,
}

pub(super) struct Queue {
    client: Arc<dyn Client>,
    deadline: Deadline,
    /// Whether it failed so lately that it is not asked.
    is_avoided: bool,
    /// Whether it has failed during this event.
    pub has_failed: bool,
}

impl Queue {
    pub fn new(client: Arc<dyn Client>, deadline: Deadline, is_avoided: bool) -> Self {
        Self { client, deadline, is_avoided, has_failed: false }
    }

    pub fn run<O: Operation>(&mut self, input: O) -> std::result::Result<O::Output, Failure> {
        if self.is_avoided || self.has_failed {
            return Err(Failure::Unreachable);
        }
        let client = self.client.clone();
        let outcome = self.deadline.run("The queue", move || client.run(&input));
        outcome.map_err(|error| {
            if matches!(error.code, Code::LeaseLost | Code::NotFound | Code::Forbidden) {
                return Failure::Refused(error);
            }
            terminal::note(&connect::describe(&error));
            self.has_failed = true;
            Failure::Unreachable
        })
    }
}
