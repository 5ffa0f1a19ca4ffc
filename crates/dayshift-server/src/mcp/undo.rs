//! Taking back a call whose answer reaches nobody, so that no TODO is held by an agent that does
//! not know it.

use std::sync::Mutex;

use dayshift_api::semaphore::lock;
use dayshift_api::{Cancellation, Client, Invocation, Output, Result};
use serde_json::Value;

/// Passes one request's calls on, and remembers how to take them back.
pub(super) struct Undoable<'a> {
    client: &'a dyn Client,
    undo: Mutex<Option<(&'static str, Value)>>,
}

impl<'a> Undoable<'a> {
    pub(super) fn new(client: &'a dyn Client) -> Self {
        Self { client, undo: Mutex::default() }
    }

    pub(super) fn undo(self) {
        let Some((name, arguments)) = lock(&self.undo).take() else { return };
        if let Err(error) = self.client.call(name, arguments) {
            tracing::warn!(
                error = error.message,
                "A call whose answer was not sent was not undone"
            );
        }
    }
}

impl Client for Undoable<'_> {
    fn invoke(&self, invocation: Invocation, until: &Cancellation) -> Result<Output> {
        let Some(undo) = invocation.entry().spec.undo else {
            return self.client.invoke(invocation, until);
        };
        let arguments = invocation.coerced_arguments()?;
        let answer = self.client.invoke(invocation, until)?.into_answer()?;
        let result = serde_json::from_str(&answer.json).unwrap_or_default();
        *lock(&self.undo) = undo(&arguments, &result);
        Ok(answer.into())
    }
}
