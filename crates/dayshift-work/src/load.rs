//! How busy a service is.

use crate::service::Service;

/// How busy a service is at one moment, for its metrics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Load {
    /// The most database connections that it opens.
    pub connection_limit: usize,
    /// How many of them calls are using.
    pub connections_in_use: usize,
    /// Calls that are waiting for a connection, or for their turn in a workspace.
    pub queued: usize,
    /// Calls refused so far because such a queue was full or too slow.
    pub queue_refusals: u64,
    /// Calls that are waiting for an event.
    pub waiting_for_events: usize,
}

impl Service {
    /// How busy it is. This opens nothing and does not wait.
    pub fn load(&self) -> Load {
        let pool = self.database.stats();
        Load {
            connection_limit: pool.connection_limit,
            connections_in_use: pool.connections_in_use,
            queued: pool.queued,
            queue_refusals: pool.queue_refusals,
            waiting_for_events: self.watch.waiting(),
        }
    }
}
