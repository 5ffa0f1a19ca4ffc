//! Beginning transactions, and migrating on the way.

use std::cmp::Ordering;
use std::sync::Arc;

use dayshift_api::Result;
use dayshift_api::semaphore::Permit;

use crate::connection::{Mode, Timeouts};
use crate::error::{unavailable, vanished};
use crate::options::Options;
use crate::pool::{Pool, PoolStats, Pooled, Use};
use crate::schema;
use crate::storage::Storage;
use crate::tx::{Observer, Tx};

/// The database. Nothing is opened before the first transaction.
#[derive(Debug)]
pub struct Database {
    storage: Option<Storage>,
    pub(crate) timeouts: Timeouts,
    pub(crate) pool: Arc<Pool>,
    observer: Arc<dyn Observer>,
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
        self.pool.permit(workspace, purpose)
    }

    /// How busy its connections are.
    pub fn stats(&self) -> PoolStats {
        self.pool.stats()
    }

    /// A snapshot to read from, or `None` if nothing was ever written. It creates nothing.
    pub fn read(&self) -> Result<Option<Tx>> {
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
            schema::migrate(tx, version, &*self.observer)?;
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
        Tx::new(connection, self.observer.clone())
    }
}
