//! What both databases offer.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use dayshift_api::semaphore::lock;
use dayshift_api::{Error, Result};
use jiff::Timestamp;

use crate::value::{Param, Row};

/// Which database is in use, for the few places where they differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// One file.
    Sqlite,
    /// A server.
    Postgres,
}

/// What a transaction is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    Write,
    /// Writing, with its own limit on waiting for a lock.
    WriteWithin(Duration),
    Migrate,
}

/// How long to wait.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeouts {
    /// For another's lock.
    pub(crate) lock: Duration,
    /// For any word from the other end of a connection.
    pub(crate) silence: Duration,
}

/// Where a queued statement's rows go.
#[derive(Clone, Default)]
pub(crate) struct Reply(Arc<Mutex<Option<Vec<Row>>>>);

impl Reply {
    pub(crate) fn fill(&self, rows: Vec<Row>) {
        *lock(&self.0) = Some(rows);
    }

    /// The rows, if they have come.
    pub(crate) fn take(&self) -> Option<Vec<Row>> {
        lock(&self.0).take()
    }
}

/// An open connection to either database.
pub(crate) trait Connection: Send {
    fn dialect(&self) -> Dialect;
    /// Begins a transaction, and gives the schema's version as it sees it. 0 is no schema.
    fn begin(&mut self, mode: Mode) -> Result<i64>;
    fn commit(&mut self) -> Result<()>;
    /// Runs statements that have no parameters.
    fn batch(&mut self, sql: &str) -> Result<()>;
    fn execute(&mut self, sql: &str, params: &[Param<'_>]) -> Result<u64>;
    /// Runs one statement for each of `rows`.
    fn execute_each(&mut self, sql: &str, rows: &[&[Param<'_>]]) -> Result<()> {
        rows.iter().try_for_each(|row| self.execute(sql, row).map(drop))
    }
    fn query(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<Row>>;
    /// Runs a query outside any transaction.
    fn query_alone(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<Row>> {
        self.query(sql, params)
    }
    /// Whether it still leads to the database, after lying idle.
    fn is_current(&mut self) -> bool;
    /// Runs a statement before any later one, and at the latest in [`Self::flush`].
    fn queue(&mut self, sql: &str, params: &[Param<'_>], reply: Option<Reply>) -> Result<()> {
        let rows = self.query(sql, params)?;
        if let Some(reply) = reply {
            reply.fill(rows);
        }
        Ok(())
    }
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
    fn rollback(&mut self) -> Result<()>;
    /// Lifts this transaction's limits on time and memory, for work that grows with the store.
    fn allow_long_work(&mut self) -> Result<()>;
    /// `None` if its long writes hold up no other workspace anyway.
    fn long_writes(&mut self) -> Option<&mut dyn LongWrites> {
        None
    }
    /// Holds a lock until this connection closes. The connection is then of no other use.
    fn hold_lock(&mut self, name: &str) -> Result<()>;
    fn lock_holder(&mut self, name: &str) -> Result<Holder>;
    /// Adds to the error of a wait for a lock who has that lock. It may end the transaction.
    fn name_lock_holder(&mut self, error: Error) -> Error {
        error
    }
    /// Whether it goes through a pooler, whose few sessions all its clients share.
    fn is_pooled(&self) -> bool {
        false
    }
    /// The time by the database's own clock, if it has one.
    fn now(&self) -> Option<Timestamp> {
        None
    }
    /// Whether the server stopped answering, as opposed to closing the connection.
    fn fell_silent(&self) -> bool {
        false
    }
    /// Frees the memory that only makes later statements quicker.
    fn empty_caches(&mut self) {}
    /// Lets it close without a word to the server.
    fn abandon(&mut self) {}
}

/// What a database with one write lock does for long writes. The methods of `Tx` that call these
/// explain them.
pub(crate) trait LongWrites {
    fn start(&mut self, targets: &[Target]) -> Result<()>;
    fn make_way(&mut self) -> Result<()>;
    /// The table in which this connection's changes to the word index wait, during a long write.
    fn word_queue(&self) -> Option<String>;
    fn find(&mut self, workspace: Option<i64>) -> Result<Option<LongWrite>>;
    /// Has the rollback of this transaction settle an abandoned write.
    fn take_over(&mut self, id: i64) -> Result<()>;
    fn hide(&mut self) -> Result<()>;
}

/// A workspace that a long write is to change.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Its id.
    pub workspace: i64,
    /// Whether the same transaction made it.
    pub is_new: bool,
}

/// Another connection's long write.
#[derive(Clone, Copy, Debug)]
pub struct LongWrite {
    pub(crate) id: i64,
    /// Whether its process has ended, so that the next writer of its workspace clears up after it.
    pub is_abandoned: bool,
}

/// What a lock tells of the process that took it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// It holds the lock.
    Alive,
    /// It has ended.
    Gone,
    /// Nobody holds it, but a living process may only have lost its connection.
    Unknown,
}
