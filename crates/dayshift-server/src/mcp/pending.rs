//! Calls that a client may still cancel.

use std::sync::{Arc, Mutex};

use dayshift_api::Cancellation;
use dayshift_api::semaphore::lock;
use serde_json::Value;

/// Calls whose answers are still wanted, each with its id. A call is known by its cancellation,
/// since a client may use an id twice.
#[derive(Default)]
pub(crate) struct PendingCalls(Mutex<Vec<(Value, Arc<Cancellation>)>>);

impl PendingCalls {
    pub(crate) fn len(&self) -> usize {
        lock(&self.0).len()
    }

    pub(crate) fn add(&self, id: Value, call: Arc<Cancellation>) {
        lock(&self.0).push((id, call));
    }

    pub(crate) fn contains(&self, call: &Arc<Cancellation>) -> bool {
        lock(&self.0).iter().any(|(_, other)| Arc::ptr_eq(other, call))
    }

    /// Returns whether it was still wanted.
    pub(crate) fn remove(&self, call: &Arc<Cancellation>) -> bool {
        lock(&self.0).extract_if(.., |(_, other)| Arc::ptr_eq(other, call)).count() > 0
    }

    /// Ends the calls with this id, and forgets them.
    pub(crate) fn cancel(&self, id: &Value) {
        for (_, call) in lock(&self.0).extract_if(.., |(other, _)| other == id) {
            call.cancel();
        }
    }

    /// Has every call answer now.
    pub(crate) fn end_waits(&self) {
        for (_, call) in lock(&self.0).iter() {
            call.cancel();
        }
    }
}
