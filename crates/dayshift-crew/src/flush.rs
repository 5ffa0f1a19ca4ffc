//! How other threads ask the one that publishes to hurry, and wait for it for a while.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use dayshift_api::semaphore::lock;

#[derive(Default)]
pub(crate) struct Flush {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// How many requests there have been, and how many of them are dealt with.
    requested: u64,
    served: u64,
    /// Whether the last try failed, so that there is no use in waiting for the next.
    is_failing: bool,
}

impl Flush {
    /// Has all that is ready published at once, and waits up to `timeout` for that.
    pub(crate) fn request(&self, timeout: Duration) {
        let mut state = lock(&self.state);
        state.requested += 1;
        let own = state.requested;
        self.changed.notify_all();
        let is_pending = |state: &mut State| state.served < own && !state.is_failing;
        drop(self.changed.wait_timeout_while(state, timeout, is_pending));
    }

    /// Waits up to `timeout` for a request that is not served. Gives the number of the latest.
    pub(crate) fn wait_for_request(&self, timeout: Duration) -> Option<u64> {
        let is_idle = |state: &mut State| state.served == state.requested;
        let woken = self.changed.wait_timeout_while(lock(&self.state), timeout, is_idle);
        let (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
        (state.served < state.requested).then_some(state.requested)
    }

    /// Ends the waits of `request` and those before it.
    pub(crate) fn serve(&self, request: Option<u64>, has_failed: bool) {
        let mut state = lock(&self.state);
        state.served = request.unwrap_or(state.served);
        state.is_failing = has_failed;
        self.changed.notify_all();
    }
}
