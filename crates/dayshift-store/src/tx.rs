//! A transaction, and the ways to run statements in it.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Arc;

use dayshift_api::semaphore::Permit;
use dayshift_api::{Error, Result};
use jiff::Timestamp;

use crate::clock::Clock;
use crate::connection::{Dialect, Holder, LongWrites, Reply};
use crate::error::{damaged, failed_earlier};
use crate::pool::Pooled;
use crate::postgres;
use crate::sql::{hinted, placeholders};
use crate::value::{FromRow, Param, Row};

const FEW_ROWS: usize = 8;
const ROWS_AT_ONCE: usize = 2000;

/// Hears of what the database does, for the code that keeps derived data and wakes waiters.
pub trait Observer: Debug + Send + Sync {
    /// A transaction has committed.
    fn committed(&self);

    /// The schema has come up from `version`, in `tx`, which commits only if this succeeds.
    fn migrated(&self, tx: &Tx, version: i64) -> Result<()>;
}

/// A transaction. Dropping it undoes it.
pub struct Tx {
    connection: RefCell<Pooled>,
    dialect: Dialect,
    observer: Arc<dyn Observer>,
    open: bool,
    permit: Option<Permit>,
    pub(crate) obstacle: Cell<Option<Obstacle>>,
}

/// A long write for which a transaction was refused.
#[derive(Clone, Copy)]
pub(crate) enum Obstacle {
    Live,
    /// Its process has ended, and undoing the transaction clears it away.
    TakenOver,
}

impl Tx {
    pub(super) fn new(mut connection: Pooled, observer: Arc<dyn Observer>) -> Self {
        let dialect = connection.get().dialect();
        let connection = RefCell::new(connection);
        Self { connection, dialect, observer, open: true, permit: None, obstacle: Cell::default() }
    }

    /// Keeps a permit in a workspace's queue for as long as this lasts.
    pub fn holding(mut self, permit: Permit) -> Self {
        self.permit = Some(permit);
        self
    }

    /// Which database this is.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The time. It is the server's if there is one, so that replicas' clocks need not agree.
    pub fn now(&self, clock: &Clock) -> Timestamp {
        let shared = self.connection.borrow_mut().get().now();
        shared.filter(|_| !clock.is_stopped()).unwrap_or_else(|| clock.now())
    }

    /// Runs a statement along with the next one, which is also where its error may come out.
    pub fn defer(&self, sql: &str, params: &[Param<'_>]) -> Result<()> {
        self.connection.borrow_mut().get().queue(&self.hinted(sql), params, None)
    }

    /// Defers a query. Pipeline several before reading any, and they share one round trip.
    pub fn pipeline<T: FromRow>(
        &self,
        sql: &str,
        params: &[Param<'_>],
    ) -> Result<Pipelined<'_, T>> {
        let reply = Reply::default();
        self.connection.borrow_mut().get().queue(&self.hinted(sql), params, Some(reply.clone()))?;
        Ok(Pipelined { tx: self, reply, kind: PhantomData })
    }

    /// Runs what was deferred, so that any error of it comes out here.
    pub fn flush(&self) -> Result<()> {
        self.connection.borrow_mut().get().flush()
    }

    /// Lifts the limits on time and memory, for work that grows with the store.
    pub fn allow_long_work(&self) -> Result<()> {
        self.connection.borrow_mut().get().allow_long_work()
    }

    /// Runs one statement, and says how many rows it changed.
    pub fn execute(&self, sql: &str, params: &[Param<'_>]) -> Result<u64> {
        self.connection.borrow_mut().get().execute(&self.hinted(sql), params)
    }

    /// Every row of a query, as a tuple, a single column or any other [`FromRow`].
    pub fn all<T: FromRow>(&self, sql: &str, params: &[Param<'_>]) -> Result<Vec<T>> {
        let rows = self.connection.borrow_mut().get().query(&self.hinted(sql), params)?;
        rows.into_iter().map(Row::decode).collect()
    }

    /// The first row of a query, if it has any.
    pub fn first<T: FromRow>(&self, sql: &str, params: &[Param<'_>]) -> Result<Option<T>> {
        Ok(self.all(sql, params)?.into_iter().next())
    }

    /// The row of a query that always has one.
    pub fn one<T: FromRow>(&self, sql: &str, params: &[Param<'_>]) -> Result<T> {
        self.first(sql, params)?.ok_or_else(missing_row)
    }

    /// Runs `{head} VALUES (..), (..) {tail}` over `rows`, in the way that costs least. A few are
    /// deferred.
    pub fn insert_many<'a>(
        &self,
        head: &str,
        rows: &[impl AsRef<[Param<'a>]>],
        tail: &str,
    ) -> Result<()> {
        let Some(width) = rows.first().map(|row| row.as_ref().len()) else { return Ok(()) };
        let statement = |count: usize| {
            let row = |index| format!("({})", placeholders(index * width + 1, width));
            format!("{head} VALUES {} {tail}", Vec::from_iter((0..count).map(row)).join(","))
        };
        match self.dialect {
            // A statement of one row is compiled once, and needs no journal of its own.
            Dialect::Sqlite => {
                let sql = statement(1);
                let rows = Vec::from_iter(rows.iter().map(AsRef::as_ref));
                self.connection.borrow_mut().get().execute_each(&self.hinted(&sql), &rows)?;
            }
            Dialect::Postgres if rows.len() <= FEW_ROWS => {
                let cells: Vec<_> = rows.iter().flat_map(AsRef::as_ref).cloned().collect();
                self.defer(&statement(rows.len()), &cells)?;
            }
            Dialect::Postgres => {
                for chunk in rows.chunks(ROWS_AT_ONCE) {
                    let (table, columns) = postgres::values::table(chunk);
                    self.execute(&format!("{head} {table} {tail}"), &columns)?;
                }
            }
        }
        Ok(())
    }

    /// Keeps out others who make, rename or lock several workspaces. Take it before any of those.
    pub fn lock_catalog(&self) -> Result<()> {
        match self.dialect {
            Dialect::Sqlite => Ok(()),
            Dialect::Postgres => self.batch(postgres::LOCK_CATALOG),
        }
    }

    /// For the error of locking a workspace: says who has it locked. Nothing may follow this.
    pub(crate) fn name_lock_holder(&self, error: Error) -> Error {
        self.connection.borrow_mut().get().name_lock_holder(error)
    }

    /// Whether the process that took the process lock `name` is still there.
    pub fn lock_holder(&self, name: &str) -> Result<Holder> {
        self.connection.borrow_mut().get().lock_holder(name)
    }

    /// Tells the planner that many rows were just added, which it would learn only later.
    pub fn refresh_statistics(&self) -> Result<()> {
        match self.dialect {
            Dialect::Sqlite => Ok(()),
            Dialect::Postgres => {
                self.allow_long_work()?;
                self.batch("ANALYZE (SKIP_LOCKED) todos, todo_labels, todo_links, events, search")
            }
        }
    }

    /// Returns once the changes are on disk.
    pub fn commit(mut self) -> Result<()> {
        self.connection.get_mut().get().commit()?;
        self.open = false;
        self.observer.committed();
        Ok(())
    }

    /// Undoes it, as dropping it does, and tells if that fails.
    pub(crate) fn roll_back(&mut self) -> Result<()> {
        let connection = self.connection.get_mut();
        if !std::mem::take(&mut self.open) {
            return Ok(());
        }
        connection.get().rollback().inspect_err(|_| connection.discard())
    }

    /// Gives the default where long writes need no help.
    pub(crate) fn long_writes<T: Default>(
        &self,
        act: impl FnOnce(&mut dyn LongWrites) -> Result<T>,
    ) -> Result<T> {
        self.connection.borrow_mut().get().long_writes().map_or_else(|| Ok(T::default()), act)
    }

    /// Runs statements that have no parameters.
    pub fn batch(&self, sql: &str) -> Result<()> {
        self.connection.borrow_mut().get().batch(sql)
    }

    fn hinted<'s>(&self, sql: &'s str) -> Cow<'s, str> {
        hinted(sql, self.dialect)
    }
}

impl Drop for Tx {
    fn drop(&mut self) {
        let _ = self.roll_back();
    }
}

/// The rows to come of a pipelined query.
pub struct Pipelined<'t, T> {
    tx: &'t Tx,
    reply: Reply,
    kind: PhantomData<T>,
}

impl<T: FromRow> Pipelined<'_, T> {
    /// Every row.
    pub fn all(self) -> Result<Vec<T>> {
        let rows = match self.reply.take() {
            Some(rows) => rows,
            None => {
                self.tx.flush()?;
                self.reply.take().ok_or_else(failed_earlier)?
            }
        };
        rows.into_iter().map(Row::decode).collect()
    }

    /// The first row, if there is any.
    pub fn first(self) -> Result<Option<T>> {
        Ok(self.all()?.into_iter().next())
    }

    /// The row of a query that always has one.
    pub fn one(self) -> Result<T> {
        self.first()?.ok_or_else(missing_row)
    }
}

fn missing_row() -> Error {
    damaged("a row is missing")
}
