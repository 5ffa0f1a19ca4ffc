//! A bounded set of connections, each opened when it is first needed, and shared out fairly.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use dayshift_api::Result;
use dayshift_api::semaphore::{KeyedSemaphore, Permit, lock};

use crate::connection::Connection;
use crate::error::busy;
use crate::options::Options;

/// How often idle connections are tidied.
const TIDY_INTERVAL: Duration = Duration::from_secs(30);

/// What a call wants of a workspace. Each has its own queue, so that no workspace, however busy,
/// takes every connection.
#[derive(Clone, Copy, Debug)]
pub enum Use {
    /// Reading.
    Read,
    /// Writing.
    Write,
    /// Reading events, which all of a workspace's listeners do at the same moment.
    Listen,
}

/// How busy the connections are at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PoolStats {
    /// The most connections that are opened.
    pub connection_limit: usize,
    /// How many of them are in use.
    pub connections_in_use: usize,
    /// Calls that are waiting for a connection, or for a workspace.
    pub queued: usize,
    /// Calls refused so far because such a queue was full or too slow.
    pub queue_refusals: u64,
}

pub(super) struct Pool {
    size: usize,
    timeout: Duration,
    idle: Mutex<Idle>,
    users: Arc<KeyedSemaphore>,
    readers: Arc<KeyedSemaphore>,
    writers: Arc<KeyedSemaphore>,
    listeners: Arc<KeyedSemaphore>,
    /// The writers of all workspaces, where they share one lock.
    file_writers: Arc<KeyedSemaphore>,
}

/// The connections that nobody is using, with the last one used on top.
struct Idle {
    connections: Vec<Box<dyn Connection>>,
    /// How many at the bottom have not been used since `tidied`.
    unneeded: usize,
    tidied: Instant,
}

impl Idle {
    fn take(&mut self) -> Option<Box<dyn Connection>> {
        let connection = self.connections.pop();
        self.unneeded = self.unneeded.min(self.connections.len());
        connection
    }

    /// Gives up those that only an earlier burst needed. The others empty their caches, which would
    /// otherwise go on filling for hours with statements that are never run again.
    fn tidy(&mut self) -> Vec<Box<dyn Connection>> {
        let unneeded = self.connections.drain(..self.unneeded).collect();
        self.connections.iter_mut().for_each(|connection| connection.empty_caches());
        self.unneeded = self.connections.len();
        self.tidied = Instant::now();
        unneeded
    }
}

impl Pool {
    pub(super) fn new(options: &Options) -> Self {
        let size = options.connections;
        let room = options.queue;
        Self {
            size,
            timeout: options.lock_timeout,
            idle: Mutex::new(Idle { connections: Vec::new(), unneeded: 0, tidied: Instant::now() }),
            users: KeyedSemaphore::new(size, room),
            readers: KeyedSemaphore::new(size / 2, room),
            // One holds the lock, and one is ready to take it. More could only wait.
            writers: KeyedSemaphore::new(2, room),
            listeners: KeyedSemaphore::new(2, usize::MAX),
            // While that lock is held for long, those who wait must leave connections to readers.
            file_writers: KeyedSemaphore::new(size - size.div_ceil(4), room),
        }
    }

    /// Waits for the right to use one connection.
    pub(super) fn reserve(self: &Arc<Self>) -> Result<Slot> {
        let permit = self.users.acquire(String::new(), self.timeout);
        let full = || busy(format!("All {} database connections are in use", self.size));
        Ok(Slot { pool: self.clone(), _permit: permit.ok_or_else(full)?, _writer: None })
    }

    /// The same, for writing to a SQLite file.
    pub(super) fn reserve_for_file_writer(self: &Arc<Self>, timeout: Duration) -> Result<Slot> {
        let writer = self.file_writers.acquire(String::new(), timeout);
        let full = || busy("Too many calls are waiting to write".to_owned());
        let writer = writer.ok_or_else(full)?;
        Ok(Slot { _writer: Some(writer), ..self.reserve()? })
    }

    pub(super) fn permit(
        &self,
        workspace: &str,
        purpose: Use,
        timeout: Duration,
    ) -> Result<Permit> {
        let semaphore = match purpose {
            Use::Read => &self.readers,
            Use::Write => &self.writers,
            Use::Listen => &self.listeners,
        };
        semaphore
            .acquire(workspace.to_lowercase(), timeout)
            .ok_or_else(|| busy("Too many calls are waiting for this workspace".to_owned()))
    }

    fn put_back(&self, connection: Option<Box<dyn Connection>>) {
        let mut idle = lock(&self.idle);
        idle.connections.extend(connection);
        if idle.tidied.elapsed() >= TIDY_INTERVAL {
            let unneeded = idle.tidy();
            // Closing them must not keep others from the pool.
            drop(idle);
            unneeded.into_iter().for_each(|mut connection| connection.abandon());
        }
    }

    pub(super) fn stats(&self) -> PoolStats {
        let all = [&self.users, &self.readers, &self.writers, &self.listeners, &self.file_writers];
        let all = all.map(|semaphore| semaphore.stats());
        PoolStats {
            connection_limit: self.size,
            connections_in_use: all[0].served,
            queued: all.iter().map(|stats| stats.waiting).sum(),
            queue_refusals: all.iter().map(|stats| stats.refused).sum(),
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Closing a PostgreSQL client blocks on its own runtime, which an async thread may not do.
        let idle = std::mem::take(&mut lock(&self.idle).connections);
        if idle
            .iter()
            .any(|connection| connection.dialect() == crate::connection::Dialect::Postgres)
        {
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
pub(super) struct Slot {
    pool: Arc<Pool>,
    _permit: Permit,
    _writer: Option<Permit>,
}

impl Slot {
    pub(super) fn idle(&mut self) -> Option<Box<dyn Connection>> {
        lock(&self.pool.idle).take()
    }

    /// Closes every idle connection, at once, so that none of them costs another call its wait.
    pub(super) fn abandon_idle(&mut self) {
        while let Some(mut connection) = self.idle() {
            connection.abandon();
        }
    }

    pub(super) fn holding(self, connection: Box<dyn Connection>) -> Pooled {
        Pooled { connection: Some(connection), slot: self }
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
        self.slot.pool.put_back(self.connection.take());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_connections_of_a_burst_are_closed_once_an_interval_has_done_without_them() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("pool.db");
        let connect = |_| crate::sqlite::connect(&file, true, Duration::ZERO).unwrap().unwrap();
        let connections = (0..5).map(connect).collect();
        let mut idle = Idle { connections, unneeded: 0, tidied: Instant::now() };
        assert_eq!(idle.tidy().len(), 0);

        let in_use = [idle.take().unwrap(), idle.take().unwrap()];
        idle.connections.extend(in_use);
        assert_eq!(idle.tidy().len(), 3);
        assert_eq!(idle.connections.len(), 2);
    }
}
