//! A lock that lasts as long as its process. Unlike a lease, it outlasts a sleep and needs no clock.

use dayshift_api::Result;

use super::{Connection, Database};

/// What a lock tells of the process that took it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Alive,
    Gone,
    /// Nobody holds it, but a living process may only have lost its connection.
    Unknown,
}

/// A named lock, on a connection of its own. Dropping it frees it.
pub(crate) struct ProcessLock<'a> {
    database: &'a Database,
    name: String,
    connection: Option<Box<dyn Connection>>,
}

impl Database {
    /// The lock `name`, which is not yet taken. The name must be fit for a file.
    pub(crate) fn process_lock(&self, name: String) -> ProcessLock<'_> {
        ProcessLock { database: self, name, connection: None }
    }
}

impl ProcessLock<'_> {
    /// Takes it, or takes it again if its connection was lost.
    pub(crate) fn hold(&mut self) -> Result<()> {
        if self.connection.as_mut().is_some_and(|held| held.hold_lock(&self.name).is_ok()) {
            return Ok(());
        }
        self.connection = None;
        let connection = self.database.storage()?.connect(false, self.database.patience)?;
        let mut connection = connection.ok_or_else(super::vanished)?;
        connection.hold_lock(&self.name)?;
        self.connection = Some(connection);
        Ok(())
    }
}
