//! One small adapter over SQLite and PostgreSQL, so that SQL is written once.
//!
//! Write parameters as `?1`, and keep to what both understand: `RETURNING`, `ON CONFLICT`,
//! recursive queries, row values and partial indexes. Columns are `BIGINT`, `TEXT` or
//! `DOUBLE PRECISION`; cast a `SUM` to `BIGINT`. Two hints reach one database alone:
//! `/*sqlite INDEXED BY name*/` and `/*postgres FOR UPDATE*/`.
//!
//! Each statement is a round trip to PostgreSQL, and is planned for its values. For the few that
//! most calls make, and whose plan is the same for any values, [`Tx::defer`] and [`Tx::pipeline`] save
//! both.

mod descriptors;
mod pool;
mod postgres;
mod process_lock;
mod query_without_tx;
mod schema;
pub(crate) mod search;
mod sqlite;
mod storage;
#[cfg(test)]
mod tests;
mod tx;
mod value;
pub(crate) mod watch;

use std::cmp::Ordering;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use dayshift_api::{Code, Error, Result};
use jiff::Timestamp;

pub(crate) use self::pool::Use;
use self::pool::{Pool, Pooled};
pub(crate) use self::process_lock::Holder;
pub(crate) use self::schema::VERSION as SCHEMA_VERSION;
pub use self::storage::Storage;
pub(crate) use self::tx::{Pipelined, Tx};
pub(crate) use self::value::{Column, FromRow, Json, Param, Row, ToParam, Value, params};
use self::watch::Watch;
use crate::semaphore::Permit;
use crate::{Load, Settings};

const UNKNOWN_OUTCOME: &str =
    "The change may or may not be saved. Look, or retry with the same idempotency_key";

/// Which database is in use, for the few places where they differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
}

/// What a transaction is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Read,
    Write,
    Migrate,
}

/// How long to wait.
#[derive(Clone, Copy, Debug)]
struct Timeouts {
    /// For another's lock.
    lock: Duration,
    /// For any word from the other end of a connection.
    silence: Duration,
}

/// Where a queued statement's rows go.
type Reply = mpsc::SyncSender<Vec<Row>>;

/// An open connection to either database.
trait Connection: Send {
    fn dialect(&self) -> Dialect;
    /// Begins a transaction, and gives the schema's version as it sees it. 0 is no schema.
    fn begin(&mut self, mode: Mode) -> Result<i64>;
    fn commit(&mut self) -> Result<()>;
    /// Runs statements that have no parameters.
    fn batch(&mut self, sql: &str) -> Result<()>;
    fn execute(&mut self, sql: &str, params: &[Param<'_>]) -> Result<u64>;
    fn query(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<Row>>;
    /// Runs a query outside any transaction.
    fn query_alone(&mut self, sql: &str, params: &[Param<'_>]) -> Result<Vec<Row>> {
        self.query(sql, params)
    }
    /// Whether it still leads to the database, after lying idle.
    fn is_current(&mut self) -> bool;
    /// Runs a statement before any later one, and at the latest in [`Self::flush`].
    fn queue(&mut self, sql: &str, params: &[Param<'_>], reply: Option<Reply>) -> Result<()> {
        self.query(sql, params).map(|rows| drop(reply.map(|reply| reply.send(rows))))
    }
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
    fn rollback(&mut self) -> Result<()>;
    /// Lifts this transaction's limits on time and memory, for work that grows with the store.
    fn allow_long_work(&mut self) -> Result<()>;
    /// Holds a lock until this connection closes. The connection is then of no other use.
    fn hold_lock(&mut self, name: &str) -> Result<()>;
    fn lock_holder(&mut self, name: &str) -> Result<Holder>;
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
    /// Lets it close without a word to the server.
    fn abandon(&mut self) {}
}

/// The database. Nothing is opened before the first transaction.
#[derive(Debug)]
pub(crate) struct Database {
    storage: Option<Storage>,
    timeouts: Timeouts,
    pool: Arc<Pool>,
    pub(crate) watch: Arc<Watch>,
}

impl Database {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            storage: settings.storage.clone(),
            timeouts: Timeouts { lock: settings.lock_timeout, silence: settings.database_timeout },
            pool: Arc::new(Pool::new(settings)),
            watch: Arc::default(),
        }
    }

    /// Waits in a workspace's line, holding no connection. Keep the turn while using one.
    pub(crate) fn permit(&self, workspace: &str, purpose: Use) -> Result<Permit> {
        self.pool.permit(workspace, purpose)
    }

    pub(crate) fn load(&self) -> Load {
        Load { waiting_for_events: self.watch.waiting(), ..self.pool.load() }
    }

    /// A snapshot to read from, or `None` if nothing was ever written. It creates nothing.
    pub(crate) fn read(&self) -> Result<Option<Tx>> {
        self.begin(Mode::Read, false)
    }

    /// A transaction that may write. Lock a workspace before changing it: see `Work`.
    pub(crate) fn write(&self) -> Result<Tx> {
        self.begin(Mode::Write, true)?.ok_or_else(vanished)
    }

    /// The same, or `None` if nothing was ever written. It creates nothing.
    pub(crate) fn write_if_present(&self) -> Result<Option<Tx>> {
        self.begin(Mode::Write, false)
    }

    fn begin(&self, mode: Mode, create: bool) -> Result<Option<Tx>> {
        loop {
            let Some((tx, version)) = self.start(mode, create)? else { return Ok(None) };
            match version.cmp(&schema::VERSION) {
                Ordering::Equal => return Ok(Some(tx)),
                Ordering::Greater => return Err(schema::too_new(version)),
                Ordering::Less if version == 0 && !create => return Ok(None),
                Ordering::Less => drop(tx),
            }
            let (tx, version) = self.start(Mode::Migrate, true)?.ok_or_else(vanished)?;
            schema::migrate(tx, version)?;
        }
    }

    fn storage(&self) -> Result<&Storage> {
        self.storage.as_ref().ok_or_else(|| {
            unavailable(
                "There is no folder to keep data in, since the home folder is unknown",
                "Start Dayshift with HOME set as it is in the person's own shell",
            )
        })
    }

    fn start(&self, mode: Mode, create: bool) -> Result<Option<(Tx, i64)>> {
        let storage = self.storage()?;
        let mut slot = self.pool.reserve()?;
        while let Some(mut connection) = slot.idle() {
            if !connection.is_current() {
                continue;
            }
            match connection.begin(mode) {
                Ok(version) => return Ok(Some((self.tx(slot.holding(connection)), version))),
                Err(error) if connection.fell_silent() => {
                    slot.abandon_idle();
                    return Err(error);
                }
                // The server may have restarted since the connection was last used.
                Err(_) if !connection.is_current() => {}
                Err(error) => return Err(error),
            }
        }
        let Some(mut connection) = storage.connect(create, self.timeouts)? else {
            return Ok(None);
        };
        let version = connection.begin(mode)?;
        Ok(Some((self.tx(slot.holding(connection)), version)))
    }

    fn tx(&self, connection: Pooled) -> Tx {
        Tx::new(connection, self.watch.clone())
    }
}

/// `count` parameters from `?first` on, with commas.
pub(crate) fn placeholders(first: usize, count: usize) -> String {
    (first..first + count).map(|index| format!("?{index}")).collect::<Vec<_>>().join(",")
}

/// For the step of a recursive query: joins each row to those of `table` in the workspace `?1`
/// that `condition` finds, as `found`. It ends in a `WHERE` that more can be added to.
///
/// Left to itself, PostgreSQL may read a whole workspace at every step.
pub(crate) fn lookup(table: &str, condition: &str) -> String {
    format!(
        "CROSS JOIN /*postgres LATERAL (SELECT * FROM*/ {table}
         /*postgres AS found WHERE found.workspace = ?1 AND {condition} OFFSET 0)*/ AS found
         WHERE found.workspace = ?1 AND {condition}"
    )
}

/// Numbers as the inside of `IN (..)`. None at all match nothing.
pub(crate) fn number_list(numbers: &[i64]) -> String {
    match numbers {
        [] => "NULL".to_owned(),
        _ => numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(","),
    }
}

fn unavailable(message: impl Into<String>, hint: &str) -> Error {
    Error::new(Code::Unavailable, message).with_hint(hint)
}

fn vanished() -> Error {
    unavailable("The database was removed while it was being opened", "Try again")
}

fn failed_earlier() -> Error {
    busy("An earlier step of this transaction failed".to_owned())
}

fn busy(message: String) -> Error {
    passing(unavailable(message, "Nothing was changed. Try again"))
}

/// Marks a failure that is likely to pass.
fn passing(mut error: Error) -> Error {
    error.retry_after_ms = Some(1000);
    error
}

fn damaged(how: &str) -> Error {
    unavailable(
        format!("The database is damaged: {how}"),
        "Keep a copy of it, then restore a backup, or move it away and run `dayshift import` on an export",
    )
}
