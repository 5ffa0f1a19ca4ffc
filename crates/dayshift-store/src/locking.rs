//! Beginning a write that locks workspaces, which a long write may have.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use dayshift_api::Result;

use crate::connection::Mode;
use crate::database::{BRIEF_WAIT, Database};
use crate::error::vanished;
use crate::schema;
use crate::tx::{Obstacle, Tx};

/// How often a writer looks whether a long write has finished with its workspace.
const LONG_WRITE_POLL: Duration = Duration::from_millis(50);

impl Database {
    /// A transaction in which `lock` has locked its workspaces, and what that gave. If a long write
    /// has one of them, it is waited for, and `lock` runs again.
    pub fn write_locked<T>(&self, lock: impl FnMut(&Tx) -> Result<T>) -> Result<(Tx, T)> {
        after_long_writes(self.timeouts.lock, || self.write().map(Some), lock)?.ok_or_else(vanished)
    }

    /// The same, or `None` if nothing was ever written. It creates nothing.
    pub fn write_locked_if_present<T>(
        &self,
        lock: impl FnMut(&Tx) -> Result<T>,
    ) -> Result<Option<(Tx, T)>> {
        after_long_writes(self.timeouts.lock, || self.write_if_present(), lock)
    }

    /// The same, in the way of [`Self::write_briefly`].
    pub fn write_locked_briefly<T>(
        &self,
        workspace: &str,
        lock: impl FnMut(&Tx) -> Result<T>,
    ) -> Result<Option<(Tx, T)>> {
        after_long_writes(BRIEF_WAIT, || self.write_briefly(Some(workspace)), lock)
    }

    /// A long write's copies fit only the schema that it began with, so it must end first.
    pub(crate) fn migrate(&self) -> Result<()> {
        let version = Cell::new(0);
        let begin = || {
            let Some((tx, found)) = self.start(Mode::Migrate, true)? else { return Ok(None) };
            version.set(found);
            Ok(Some(tx))
        };
        let lock = |tx: &Tx| {
            let may_have_any =
                (schema::LONG_WRITES_SINCE..schema::VERSION).contains(&version.get());
            if may_have_any { tx.refuse_during_long_write(None) } else { Ok(()) }
        };
        let (tx, ()) = after_long_writes(self.timeouts.lock, begin, lock)?.ok_or_else(vanished)?;
        schema::migrate(tx, version.get(), &*self.observer)
    }
}

fn after_long_writes<T>(
    timeout: Duration,
    begin: impl Fn() -> Result<Option<Tx>>,
    mut lock: impl FnMut(&Tx) -> Result<T>,
) -> Result<Option<(Tx, T)>> {
    let deadline = Instant::now() + timeout;
    loop {
        let Some(mut tx) = begin()? else { return Ok(None) };
        let refusal = match lock(&tx) {
            Ok(locked) => return Ok(Some((tx, locked))),
            Err(refusal) => refusal,
        };
        match tx.obstacle.get() {
            Some(Obstacle::TakenOver) => tx.roll_back()?,
            Some(Obstacle::Live) if Instant::now() < deadline => {
                drop(tx);
                thread::sleep(LONG_WRITE_POLL);
            }
            _ => return Err(tx.name_lock_holder(refusal)),
        }
    }
}
