//! Where the database is, and how it is shared.

use std::time::Duration;

use crate::storage::Storage;

/// The settings of a [`Database`](crate::Database).
#[derive(Clone, Debug)]
pub struct Options {
    /// Where data is kept. Without it, every transaction is refused.
    pub storage: Option<Storage>,
    /// How long to wait for other writers.
    pub lock_timeout: Duration,
    /// How long PostgreSQL and this process wait to hear from each other inside a transaction.
    pub silence_timeout: Duration,
    /// The most connections.
    pub connections: usize,
    /// The most calls that wait for a connection, or for one workspace.
    pub queue: usize,
}
