//! A bounded set of connections, each opened when it is first needed.

use std::fmt;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use dayshift_api::Result;

use super::Connection;

pub(super) const MAX_CONNECTIONS: usize = 16;

#[derive(Default)]
pub(super) struct Pool {
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<Box<dyn Connection>>,
    reserved: usize,
}

impl Pool {
    /// Waits for the right to use one connection.
    pub(super) fn reserve(self: &Arc<Self>, patience: Duration) -> Result<Slot> {
        let full = |state: &mut State| state.reserved == MAX_CONNECTIONS;
        let waited = self.freed.wait_timeout_while(self.state(), patience, full);
        let (mut state, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        if wait.timed_out() {
            return Err(super::busy(format!(
                "All {MAX_CONNECTIONS} database connections are in use"
            )));
        }
        state.reserved += 1;
        Ok(Slot(self.clone()))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Closing a PostgreSQL client blocks on its own runtime, which an async thread may not do.
        let idle = std::mem::take(&mut self.state().idle);
        if idle.iter().any(|connection| connection.dialect() == super::Dialect::Postgres) {
            std::thread::scope(|scope| drop(scope.spawn(|| drop(idle))));
        }
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").finish_non_exhaustive()
    }
}

/// The right to use one connection.
pub(super) struct Slot(Arc<Pool>);

impl Slot {
    pub(super) fn idle(&mut self) -> Option<Box<dyn Connection>> {
        self.0.state().idle.pop()
    }

    pub(super) fn holding(self, connection: Box<dyn Connection>) -> Pooled {
        Pooled { connection: Some(connection), slot: self }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.0.state().reserved -= 1;
        self.0.freed.notify_one();
    }
}

/// A connection that goes back to its pool.
pub(super) struct Pooled {
    connection: Option<Box<dyn Connection>>,
    slot: Slot,
}

impl Pooled {
    pub(super) fn get(&mut self) -> &mut dyn Connection {
        self.connection.as_deref_mut().expect("a connection is discarded only as its user drops")
    }

    /// Closes a connection whose state is unknown.
    pub(super) fn discard(&mut self) {
        self.connection = None;
    }
}

impl Drop for Pooled {
    fn drop(&mut self) {
        self.slot.0.state().idle.extend(self.connection.take());
    }
}
