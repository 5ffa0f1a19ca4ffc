//! Beginning transactions, and migrating on the way.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::Duration;

use dayshift_api::semaphore::Permit;
use dayshift_api::{Error, Result};

use crate::connection::{Mode, Timeouts};
use crate::error::{busy, unavailable, vanished};
use crate::options::Options;
use crate::pool::{Pool, PoolStats, Pooled, Slot, Use};
use crate::storage::Storage;
use crate::tx::{Observer, Tx};
use crate::{postgres, schema, sqlite};

/// How long a write that a read can do without waits. It is time enough to pass a stopped waiter.
pub(crate) const BRIEF_WAIT: Duration = Duration::from_millis(300);

/// How long a lock must be held for a check to report it.
const LONG_HOLD: Duration = Duration::from_secs(2);

/// The database. Nothing is opened before the first transaction.
#[derive(Debug)]
pub struct Database {
    storage: Option<Storage>,
    pub(crate) timeouts: Timeouts,
    pub(crate) pool: Arc<Pool>,
    pub(crate) observer: Arc<dyn Observer>,
}

impl Database {
    /// It opens nothing yet.
    pub fn new(options: &Options, observer: Arc<dyn Observer>) -> Self {
        Self {
            storage: options.storage.clone(),
            timeouts: Timeouts { lock: options.lock_timeout, silence: options.silence_timeout },
            pool: Arc::new(Pool::new(options)),
            observer,
        }
    }

    /// Waits in a workspace's queue, holding no connection. Keep the permit while using one.
    pub fn permit(&self, workspace: &str, purpose: Use) -> Result<Permit> {
        let permit = self.pool.permit(workspace, purpose, self.timeouts.lock);
        match purpose {
            Use::Write => permit.map_err(|error| self.name_lock_holder(error)),
            Use::Read | Use::Listen => permit,
        }
    }

    /// How busy its connections are.
    pub fn stats(&self) -> PoolStats {
        self.pool.stats()
    }

    /// A snapshot to read from, or `None` if nothing was ever written. It creates nothing.
    pub fn read(&self) -> Result<Option<Tx>> {
        let tx = self.read_with_long_writes()?;
        tx.iter().try_for_each(Tx::hide_long_writes)?;
        Ok(tx)
    }

    /// The same, for reading one workspace, which then pays nothing for long writes to others. If it
    /// has one itself, call [`Tx::hide_long_writes`].
    pub fn read_with_long_writes(&self) -> Result<Option<Tx>> {
        self.begin(Mode::Read, false)
    }

    /// A transaction that may write. Lock a workspace before changing it.
    pub fn write(&self) -> Result<Tx> {
        self.begin(Mode::Write, true)?.ok_or_else(vanished)
    }

    /// The same, or `None` if nothing was ever written. It creates nothing.
    pub fn write_if_present(&self) -> Result<Option<Tx>> {
        self.begin(Mode::Write, false)
    }

    /// The same, for a write that a read would like to make. It waits only briefly for others, and
    /// takes its own permit if it is for one `workspace`.
    pub fn write_briefly(&self, workspace: Option<&str>) -> Result<Option<Tx>> {
        let timeout = BRIEF_WAIT.min(self.timeouts.lock);
        let permit = workspace.map(|name| self.pool.permit(name, Use::Write, timeout));
        let permit = permit.transpose().map_err(|error| self.name_lock_holder(error))?;
        let tx = self.begin(Mode::WriteWithin(timeout), false)?;
        Ok(match permit {
            Some(permit) => tx.map(|tx| tx.holding(permit)),
            None => tx,
        })
    }

    /// Fails, and names the holder, if writers have been kept out for some seconds. It changes
    /// nothing.
    pub fn check_write_lock(&self) -> Result<()> {
        let storage = self.storage()?;
        if storage.file().is_some() {
            self.begin(Mode::WriteWithin(LONG_HOLD), false)?;
            return Ok(());
        }
        if self.read()?.is_none() {
            return Ok(());
        }
        let mut connection = storage.connect(false, self.timeouts)?.ok_or_else(vanished)?;
        match postgres::holders::describe(&mut *connection, LONG_HOLD)? {
            Some(sessions) => {
                Err(busy(format!("A workspace in {storage} is locked by {sessions}")))
            }
            None => Ok(()),
        }
    }

    /// A queue of writers in this process may be stuck behind another process.
    fn name_lock_holder(&self, error: Error) -> Error {
        let file = self.storage.as_ref().and_then(Storage::file);
        file.and_then(sqlite::locked_by_another).unwrap_or(error)
    }

    fn reserve(&self, storage: &Storage, mode: Mode) -> Result<Slot> {
        let timeout = match mode {
            Mode::Read => return self.pool.reserve(),
            _ if storage.file().is_none() => return self.pool.reserve(),
            Mode::WriteWithin(timeout) => timeout,
            Mode::Write | Mode::Migrate => self.timeouts.lock,
        };
        self.pool.reserve_for_file_writer(timeout).map_err(|error| self.name_lock_holder(error))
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
            self.migrate()?;
        }
    }

    pub(super) fn storage(&self) -> Result<&Storage> {
        self.storage.as_ref().ok_or_else(|| {
            unavailable(
                "There is no folder to keep data in, since the home folder is unknown",
                "Start Dayshift with HOME set as it is in the person's own shell",
            )
        })
    }

    pub(crate) fn start(&self, mode: Mode, create: bool) -> Result<Option<(Tx, i64)>> {
        let storage = self.storage()?;
        let mut slot = self.reserve(storage, mode)?;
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
        Tx::new(connection, self.observer.clone())
    }
}
