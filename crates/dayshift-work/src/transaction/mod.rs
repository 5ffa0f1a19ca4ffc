//! A transaction on one workspace, and what every kind of work item shares.
//!
//! An operation that changes something calls [`Call::write`], which hands it a [`Work`]: the
//! workspace is locked, so it has no other writer to think about. Its changes, events and counts
//! commit together when it returns `Ok`, and not at all otherwise.

mod activity;
pub(crate) mod clock;
mod counters;
pub(crate) mod event;
mod idempotency;
pub(crate) mod key_table;
pub(crate) mod page;
pub(crate) mod retry;
pub(crate) mod rewind;
#[cfg(test)]
mod tests;
mod wait;
pub(crate) mod watch;

use std::collections::BTreeMap;

use dayshift_api::Result;
use dayshift_store::{Tx, Use, params};
use jiff::Timestamp;

use self::event::Stored;
use crate::call::Call;
use crate::todo;
use crate::workspace::{Locator, Workspace, check_expanded};

/// One workspace inside a transaction.
pub(crate) struct Work<'a> {
    pub(crate) tx: &'a Tx,
    pub(crate) workspace: Workspace,
    /// Read after the lock was taken, in whole milliseconds.
    pub(crate) now: Timestamp,
    /// Who the history will name.
    pub(crate) actor: String,
    /// What the caller's leases and keys belong to. With no sign-in, there is nothing.
    pub(crate) identity: Option<String>,
    events: Vec<Stored>,
    counts: BTreeMap<String, i64>,
    /// Whether [`Self::once`] saw that there are keys to sweep away.
    has_expired_keys: bool,
}

impl<'a> Work<'a> {
    /// For a workspace that is only read, or that `tx` has locked.
    pub(crate) fn new(tx: &'a Tx, workspace: Workspace, call: &mut Call<'_>) -> Self {
        call.now = clock::whole_milliseconds(tx.now(&call.service.settings.clock));
        let now = call.now;
        let actor = call.caller.name().to_owned();
        let identity = call.caller.identity();
        Self {
            tx,
            workspace,
            now,
            actor,
            identity,
            events: Vec::new(),
            counts: BTreeMap::new(),
            has_expired_keys: false,
        }
    }

    /// For a workspace that `tx` has locked. What time has done since the last write comes first.
    /// Call [`Self::flush`] before committing.
    pub(crate) fn begin(tx: &'a Tx, workspace: Workspace, call: &mut Call<'_>) -> Result<Self> {
        let mut work = Self::new(tx, workspace, call);
        if todo::is_behind(&work)? {
            todo::catch_up(&mut work)?;
        }
        Ok(work)
    }

    /// The workspace's key in every table.
    pub(crate) fn id(&self) -> i64 {
        self.workspace.id
    }

    /// The caller, told from another who has the same name.
    pub(crate) fn author(&self) -> &str {
        self.identity.as_ref().unwrap_or(&self.actor)
    }

    /// Writes the events and counts so far, so that queries see them.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.write_counts()?;
        if !self.events.is_empty() {
            event::insert(self.tx, self.id(), &std::mem::take(&mut self.events))?;
            let sql = "UPDATE workspaces SET last_event = ?2 WHERE id = ?1";
            self.tx.defer(sql, &params![self.id(), self.workspace.last_event])?;
        }
        Ok(())
    }
}

impl Call<'_> {
    /// Reads from one snapshot of a workspace. `None` means that it was never written to.
    pub(crate) fn read<T>(
        &mut self,
        workspace: Option<&str>,
        read: impl FnOnce(&Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let service = self.service;
        let locator = self.locate(workspace)?;
        let _permit = service.database.permit(&locator.name(), Use::Read)?;
        let mut caught_up = false;
        loop {
            let Some(tx) = service.database.read()? else { return self.absent(&locator) };
            let Some(found) = Workspace::find(&tx, &locator, self)? else { return Ok(None) };
            let work = Work::new(&tx, found, self);
            let is_behind = !caught_up && todo::is_behind(&work)?;
            // A repository that is only ever read must be known too, before it is moved.
            if !is_behind && (caught_up || !work.workspace.has_new_folder) {
                return read(&work, self).map(Some);
            }
            drop(tx);
            // This is not the write that a request key is for.
            let retry = self.retry.take();
            // A full disk must not stop reading.
            if let Err(error) = self.change(workspace, |_, _| Ok(()))
                && is_behind
            {
                self.warnings.add(format!("Lapsed leases may show as held: {}", error.message));
            }
            self.retry = retry;
            caught_up = true;
        }
    }

    /// Changes a workspace, making it first if need be.
    pub(crate) fn write<T>(
        &mut self,
        workspace: Option<&str>,
        change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<T> {
        let locator = self.locate(workspace)?;
        let permit = self.service.database.permit(&locator.name(), Use::Write)?;
        let tx = self.service.database.write()?.holding(permit);
        let found = Workspace::lock_or_create(&tx, &locator, self)?;
        self.carry_out(tx, found, change)
    }

    /// Changes a workspace only if it exists, and otherwise gives `None` and creates nothing.
    pub(crate) fn change<T>(
        &mut self,
        workspace: Option<&str>,
        change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let locator = self.locate(workspace)?;
        let permit = self.service.database.permit(&locator.name(), Use::Write)?;
        let Some(tx) = self.service.database.write_if_present()? else {
            return self.absent(&locator);
        };
        let found = Workspace::lock(&tx, &locator, self)?;
        found.map(|found| self.carry_out(tx.holding(permit), found, change)).transpose()
    }

    /// The workspace that the argument `workspace` means.
    pub(crate) fn locate(&self, workspace: Option<&str>) -> Result<Locator> {
        self.check_nothing_waits()?;
        let given = workspace.filter(|text| !text.trim().is_empty()).or(self.caller.home());
        Locator::parse(given.unwrap_or(&self.service.settings.workspace), "workspace")
    }

    /// Says that there is no such workspace, to a caller who may know that.
    pub(crate) fn absent<T>(&self, asked: &Locator) -> Result<Option<T>> {
        check_expanded(&asked.to_string(), "workspace")?;
        self.admit_to_new(asked)?;
        Ok(None)
    }

    fn carry_out<T>(
        &mut self,
        tx: Tx,
        workspace: Workspace,
        change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut work = Work::begin(&tx, workspace, self)?;
        let output = change(&mut work, self)?;
        work.flush()?;
        let has_expired_keys = work.has_expired_keys;
        self.commit(tx)?;
        // With a request key, the commit and the sweep come once the answer is known.
        if has_expired_keys && self.retry.is_none() {
            self.sweep_keys();
        }
        Ok(output)
    }
}
