//! How busy a service is.

use crate::Service;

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
    /// Whether rate limits should be shared through Redis, but are counted here while it is away.
    pub rate_limit_degraded: bool,
    /// Calls counted so far without the Redis that should have counted them.
    pub rate_limit_fallbacks: u64,
}

impl Service {
    /// How busy it is. This opens nothing and does not wait.
    pub fn load(&self) -> Load {
        let redis = self.settings.redis.as_ref();
        let (rate_limit_degraded, rate_limit_fallbacks) =
            redis.map(crate::Redis::state).unwrap_or_default();
        let pool = self.database.stats();
        Load {
            connection_limit: pool.connection_limit,
            connections_in_use: pool.connections_in_use,
            queued: pool.queued,
            queue_refusals: pool.queue_refusals,
            waiting_for_events: self.watch.waiting(),
            rate_limit_degraded,
            rate_limit_fallbacks,
        }
    }
}
