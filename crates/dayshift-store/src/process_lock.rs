//! A lock that lasts as long as its process. Unlike a lease, it outlasts a sleep and needs no clock.

use std::time::Duration;

use dayshift_api::Result;

use crate::connection::{Connection, Timeouts};
use crate::database::Database;

/// A pooler that gives no session within this has none to spare.
const SPARE_SESSION_WAIT: Duration = Duration::from_secs(1);

/// A named lock, on a connection of its own. Dropping it frees it.
pub struct ProcessLock<'a> {
    database: &'a Database,
    name: String,
    connection: Option<Box<dyn Connection>>,
    is_given_up: bool,
}

impl Database {
    /// The lock `name`, which is not yet taken. The name must be fit for a file.
    pub fn process_lock(&self, name: String) -> ProcessLock<'_> {
        ProcessLock { database: self, name, connection: None, is_given_up: false }
    }
}

impl ProcessLock<'_> {
    /// Takes it, or takes it again if its connection was lost.
    ///
    /// It is given up for good if it would keep a pooler's last session, since nothing could then
    /// be read or written, even by its own process.
    pub fn hold(&mut self) -> Result<()> {
        if self.is_given_up {
            return Err(no_spare_session());
        }
        if self.connection.as_mut().is_some_and(|held| held.hold_lock(&self.name).is_ok()) {
            return Ok(());
        }
        self.connection = None;
        let connection = self.database.storage()?.connect(false, self.database.timeouts)?;
        let mut connection = connection.ok_or_else(crate::error::vanished)?;
        connection.hold_lock(&self.name)?;
        // Pipelined while holding it, so that two cannot each count on the same spare one.
        if connection.is_pooled() && !self.has_spare_session() {
            self.is_given_up = true;
            return Err(no_spare_session());
        }
        self.connection = Some(connection);
        Ok(())
    }

    fn has_spare_session(&self) -> bool {
        let timeouts = Timeouts { silence: SPARE_SESSION_WAIT, ..self.database.timeouts };
        self.database.storage().and_then(|storage| storage.connect(false, timeouts)).is_ok()
    }
}

fn no_spare_session() -> dayshift_api::Error {
    crate::error::busy("The connection pooler has no session to spare for a lock".to_owned())
}
