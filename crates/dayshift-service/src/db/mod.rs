//! One small adapter over SQLite and PostgreSQL, so that SQL is written once.
//!
//! Write parameters as `?1`, and keep to what both understand: `RETURNING`, `ON CONFLICT`,
//! recursive queries, row values and partial indexes. Columns are `BIGINT`, `TEXT` or
//! `DOUBLE PRECISION`; cast a `SUM` to `BIGINT`. Two hints reach one database alone:
//! `/*sqlite INDEXED BY name*/` and `/*postgres FOR UPDATE*/`.

mod pool;
mod postgres;
mod schema;
pub(crate) mod search;
mod sqlite;
mod storage;
#[cfg(test)]
mod tests;
mod tls;
mod url;
mod value;

use std::borrow::Cow;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::sync::Arc;
use std::time::Duration;

use dayshift_api::{Code, Error, Result};

use self::pool::{Pool, Pooled};
pub(crate) use self::schema::VERSION as SCHEMA_VERSION;
pub use self::storage::Storage;
pub(crate) use self::value::{Column, FromRow, Json, Param, Row, ToParam, Value, params};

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
    /// Whether it still leads to the database, after lying idle.
    fn is_current(&mut self) -> bool;
}

/// The database. Nothing is opened before the first transaction.
#[derive(Debug)]
pub(crate) struct Database {
    storage: Option<Storage>,
    patience: Duration,
    pool: Arc<Pool>,
}

impl Database {
    /// `patience` is how long to wait for a lock or a connection.
    pub(crate) fn new(storage: Option<Storage>, patience: Duration) -> Self {
        Self { storage, patience, pool: Arc::default() }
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

    fn start(&self, mode: Mode, create: bool) -> Result<Option<(Tx, i64)>> {
        let storage = self.storage.as_ref().ok_or_else(|| {
            unavailable("There is no folder to keep data in", "Set DAYSHIFT_HOME to a folder")
        })?;
        let mut slot = self.pool.reserve(self.patience)?;
        while let Some(mut connection) = slot.idle() {
            if !connection.is_current() {
                continue;
            }
            match connection.begin(mode) {
                Ok(version) => return Ok(Some((Tx::new(slot.holding(connection)), version))),
                // The server may have restarted since the connection was last used.
                Err(_) if !connection.is_current() => {}
                Err(error) => return Err(error),
            }
        }
        let Some(mut connection) = storage.connect(create, self.patience)? else {
            return Ok(None);
        };
        let version = connection.begin(mode)?;
        Ok(Some((Tx::new(slot.holding(connection)), version)))
    }
}

/// A transaction. Dropping it undoes it.
pub(crate) struct Tx {
    connection: RefCell<Pooled>,
    dialect: Dialect,
    open: bool,
}

impl Tx {
    fn new(mut connection: Pooled) -> Self {
        let dialect = connection.get().dialect();
        Self { connection: RefCell::new(connection), dialect, open: true }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Runs one statement, and says how many rows it changed.
    pub(crate) fn execute(&self, sql: &str, params: &[Param<'_>]) -> Result<u64> {
        self.connection.borrow_mut().get().execute(&self.hinted(sql), params)
    }

    /// Every row of a query, as a tuple, a single column or any other [`FromRow`].
    pub(crate) fn all<T: FromRow>(&self, sql: &str, params: &[Param<'_>]) -> Result<Vec<T>> {
        let rows = self.connection.borrow_mut().get().query(&self.hinted(sql), params)?;
        rows.into_iter().map(Row::decode).collect()
    }

    /// The first row of a query, if it has any.
    pub(crate) fn first<T: FromRow>(&self, sql: &str, params: &[Param<'_>]) -> Result<Option<T>> {
        Ok(self.all(sql, params)?.into_iter().next())
    }

    /// The row of a query that always has one.
    pub(crate) fn one<T: FromRow>(&self, sql: &str, params: &[Param<'_>]) -> Result<T> {
        self.first(sql, params)?.ok_or_else(|| damaged("a row is missing"))
    }

    /// Runs `{head} VALUES (..), (..) {tail}` over `rows`, in as few statements as will do.
    pub(crate) fn insert_many<const N: usize>(
        &self,
        head: &str,
        rows: &[[Param<'_>; N]],
        tail: &str,
    ) -> Result<()> {
        for chunk in rows.chunks(200) {
            let row = |index| format!("({})", placeholders(index * N + 1, N));
            let values: Vec<String> = (0..chunk.len()).map(row).collect();
            self.execute(
                &format!("{head} VALUES {} {tail}", values.join(",")),
                chunk.as_flattened(),
            )?;
        }
        Ok(())
    }

    /// Keeps out others who make, rename or lock several workspaces. Take it before any of those.
    pub(crate) fn lock_catalog(&self) -> Result<()> {
        match self.dialect {
            Dialect::Sqlite => Ok(()),
            Dialect::Postgres => self.batch(postgres::LOCK_CATALOG),
        }
    }

    /// Tells the planner that many rows were just added, which it would learn only later.
    pub(crate) fn refresh_statistics(&self) -> Result<()> {
        match self.dialect {
            Dialect::Sqlite => Ok(()),
            Dialect::Postgres => {
                self.batch("ANALYZE (SKIP_LOCKED) todos, todo_labels, todo_links, events, search")
            }
        }
    }

    /// Returns once the changes are on disk.
    pub(crate) fn commit(mut self) -> Result<()> {
        self.connection.get_mut().get().commit()?;
        self.open = false;
        Ok(())
    }

    /// Runs statements that have no parameters.
    pub(crate) fn batch(&self, sql: &str) -> Result<()> {
        self.connection.borrow_mut().get().batch(sql)
    }

    fn hinted<'s>(&self, sql: &'s str) -> Cow<'s, str> {
        let mark = match self.dialect {
            Dialect::Sqlite => "/*sqlite",
            Dialect::Postgres => "/*postgres",
        };
        let mut sql = Cow::Borrowed(sql);
        while let Some((before, rest)) = sql.split_once(mark) {
            sql = Cow::Owned(format!("{before}{}", rest.replacen("*/", "", 1)));
        }
        sql
    }
}

impl Drop for Tx {
    fn drop(&mut self) {
        let connection = self.connection.get_mut();
        if self.open && connection.get().batch("ROLLBACK").is_err() {
            connection.discard();
        }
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

fn busy(message: String) -> Error {
    let mut error = unavailable(message, "Nothing was changed. Try again");
    error.retry_after_ms = Some(1000);
    error
}

fn damaged(how: &str) -> Error {
    unavailable(
        format!("The database is damaged: {how}"),
        "Keep a copy of it, then restore a backup, or move it away and run `dayshift import` on an export",
    )
}
