//! How front ends call operations.

use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use serde_json::Value;

use crate::semaphore::lock;
use crate::{Answer, Invocation, Operation, Output, Result};

/// Something that carries out operations for one caller.
pub trait Client: Send + Sync {
    /// Carries out an operation. One that waits answers early once `cancellation` is set.
    fn invoke(&self, invocation: Invocation, cancellation: &Cancellation) -> Result<Output>;

    /// Calls the operation `name` with JSON, as a protocol does.
    fn call(&self, name: &str, arguments: Value) -> Result<Answer> {
        self.call_until(name, arguments, &Cancellation::default())
    }

    /// The same for one that waits, which answers early once `cancellation` is set.
    fn call_until(
        &self,
        name: &str,
        arguments: Value,
        cancellation: &Cancellation,
    ) -> Result<Answer> {
        self.invoke(Invocation::named(name, arguments)?, cancellation)?.into_answer()
    }
}

impl dyn Client + '_ {
    /// Calls an operation by its type.
    pub fn run<O: Operation>(&self, input: &O) -> Result<O::Output> {
        self.run_until(input, &Cancellation::default())
    }

    /// The same for one that waits, which answers early once `cancellation` is set.
    pub fn run_until<O: Operation>(
        &self,
        input: &O,
        cancellation: &Cancellation,
    ) -> Result<O::Output> {
        self.invoke(Invocation::of(input.clone())?, cancellation)?.into_typed::<O>()
    }
}

/// A flag that one thread sets to end another's wait.
#[derive(Debug, Default)]
pub struct Cancellation {
    cancelled: Mutex<bool>,
    changed: Condvar,
    parked: Mutex<Vec<Thread>>,
}

impl Cancellation {
    /// Ends every wait, now and later.
    pub fn cancel(&self) {
        *lock(&self.cancelled) = true;
        self.changed.notify_all();
        for thread in lock(&self.parked).iter() {
            thread.unpark();
        }
    }

    /// Whether it has been set.
    pub fn is_cancelled(&self) -> bool {
        *lock(&self.cancelled)
    }

    /// Like [`Self::sleep`], but [`Thread::unpark`] ends it too, and it may end for no reason.
    pub fn park(&self, duration: Duration) -> bool {
        let this = thread::current();
        lock(&self.parked).push(this.clone());
        let is_cancelled = *lock(&self.cancelled);
        if !is_cancelled {
            thread::park_timeout(duration);
        }
        lock(&self.parked).retain(|other| other.id() != this.id());
        *lock(&self.cancelled)
    }

    /// Sleeps for `duration`, or until cancelled. Returns whether it was cancelled.
    pub fn sleep(&self, duration: Duration) -> bool {
        let cancelled = lock(&self.cancelled);
        let woken = self.changed.wait_timeout_while(cancelled, duration, |cancelled| !*cancelled);
        let (cancelled, _) = woken.unwrap_or_else(PoisonError::into_inner);
        *cancelled
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::Echo;

    #[test]
    fn cancelling_ends_a_sleep() {
        let cancellation = Cancellation::default();
        assert!(!cancellation.sleep(Duration::ZERO));
        std::thread::scope(|scope| {
            let sleeper = scope.spawn(|| cancellation.sleep(Duration::from_secs(3600)));
            cancellation.cancel();
            assert!(sleeper.join().unwrap());
        });
    }

    struct Answers(&'static str);

    impl Client for Answers {
        fn invoke(&self, _: Invocation, _: &Cancellation) -> Result<Output> {
            Ok(Answer { json: self.0.to_owned(), text: None }.into())
        }
    }

    #[test]
    fn a_typed_call_decodes_the_answer_or_names_the_mismatch() {
        let run = |json| (&Answers(json) as &dyn Client).run(&Echo { text: String::new() });
        assert_eq!(run(r#"{"text":"a"}"#).unwrap().text, "a");
        assert!(run("{}").unwrap_err().message.starts_with("echo: missing field `text`"));
    }
}
