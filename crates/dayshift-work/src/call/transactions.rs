//! Reading and changing a workspace: a call's transactions, from their start to their commit.

use dayshift_api::{Error, Result};
use dayshift_store::{Tx, Use, params};

use super::Call;
use crate::transaction::Work;
use crate::watch::Mark;
use crate::workspace::{Locator, Workspace};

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
        let mut has_tried = false;
        let mut refusal: Option<Error> = None;
        loop {
            let Some(tx) = service.database.read_with_long_writes()? else {
                return self.absent(&locator);
            };
            let Some(mut found) = Workspace::find(&tx, &locator, self)? else { return Ok(None) };
            let long_write = tx.long_write_of(found.id)?;
            if let Some(write) = long_write {
                tx.hide_long_writes()?;
                let Some(before) = Workspace::find(&tx, &locator, self)? else {
                    drop(tx);
                    if write.is_abandoned {
                        // It stays unseen, whether or not this clears it away.
                        let _ = self.catch_up(&locator);
                    }
                    return Ok(None);
                };
                found = before;
                // Nothing can be recorded until it ends.
                has_tried |= !write.is_abandoned;
            }
            let work = self.view(&tx, found);
            // Another call may have recorded it meanwhile.
            if let Some(error) = &refusal
                && self.is_behind(&work)?
            {
                self.warnings.add(format!("Lapsed leases may show as held: {}", error.message));
            }
            // A repository that is only ever read must be known too, before it is moved.
            let needs_a_write = work.workspace.has_new_folder || long_write.is_some();
            if has_tried || !(needs_a_write || self.is_behind(&work)?) {
                return read(&work, self).map(Some);
            }
            drop(tx);
            // Neither a full disk nor a stopped writer may stop reading.
            refusal = self.catch_up(&locator).err();
            has_tried = true;
        }
    }

    /// Makes a write that changes nothing of its own, if that takes no long wait.
    fn catch_up(&mut self, locator: &Locator) -> Result<()> {
        let lock = |tx: &Tx| Workspace::lock(tx, locator, self);
        let locked = self.service.database.write_locked_briefly(&locator.name(), lock)?;
        let Some((tx, Some(found))) = locked else { return Ok(()) };
        // This is not the write that a request key is for.
        let retry = self.retry.take();
        let outcome = self.carry_out(tx, found, |_, _| Ok(()));
        self.retry = retry;
        outcome
    }

    /// Changes a workspace, making it first if need be.
    pub(crate) fn write<T>(
        &mut self,
        workspace: Option<&str>,
        change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<T> {
        let locator = self.locate(workspace)?;
        let permit = self.service.database.permit(&locator.name(), Use::Write)?;
        let lock = |tx: &Tx| Workspace::lock_or_create(tx, &locator, self);
        let (tx, found) = self.service.database.write_locked(lock)?;
        self.carry_out(tx.holding(permit), found, change)
    }

    /// Changes a workspace only if it exists, and otherwise gives `None` and creates nothing.
    pub(crate) fn change<T>(
        &mut self,
        workspace: Option<&str>,
        change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let locator = self.locate(workspace)?;
        let permit = self.service.database.permit(&locator.name(), Use::Write)?;
        let lock = |tx: &Tx| Workspace::lock(tx, &locator, self);
        let Some((tx, found)) = self.service.database.write_locked_if_present(lock)? else {
            return self.absent(&locator);
        };
        found.map(|found| self.carry_out(tx.holding(permit), found, change)).transpose()
    }

    /// For reading a workspace in a transaction of the caller's own.
    pub(crate) fn view<'t>(&mut self, tx: &'t Tx, workspace: Workspace) -> Work<'t> {
        let work = Work::new(tx, workspace, self.caller, tx.now(&self.service.settings.clock));
        self.now = work.now;
        self.last_seen = Some(Mark::At(work.id(), work.workspace.last_event));
        work
    }

    /// For changing a workspace that `tx` has locked. What time has done since the last write comes
    /// first. Call [`Work::flush`] before committing.
    pub(crate) fn begin<'t>(&mut self, tx: &'t Tx, workspace: Workspace) -> Result<Work<'t>> {
        let mut work = self.view(tx, workspace);
        if self.is_behind(&work)? {
            work.as_the_clock(|work| self.service.upkeep.catch_up(work))?;
        }
        if let Some(agent) = self.agent.as_ref().filter(|agent| agent.connection.is_some()) {
            work.act_as(&agent.name);
        }
        work.head.clone_from(&self.head);
        Ok(work)
    }

    /// Lets other workspaces be written meanwhile, if `work` is to read or change many `rows`. Call it
    /// before the first change.
    pub(crate) fn expect_rows(&self, work: &mut Work<'_>, rows: usize) -> Result<()> {
        if rows < self.service.settings.long_write_rows {
            return Ok(());
        }
        work.flush()?;
        work.tx.become_long(&[work.workspace.target()])
    }

    /// Whether time has done something to the workspace that is not yet recorded.
    fn is_behind(&self, work: &Work<'_>) -> Result<bool> {
        if Some(work.now) <= work.workspace.calm_until {
            return Ok(false);
        }
        let up_to_date = self.service.upkeep.up_to_date();
        let sql = format!("SELECT id FROM workspaces WHERE id = ?2 AND NOT ({up_to_date})");
        Ok(work.tx.pipeline::<i64>(&sql, &params![work.now, work.id()])?.first()?.is_some())
    }

    fn carry_out<T>(
        &mut self,
        tx: Tx,
        workspace: Workspace,
        change: impl FnOnce(&mut Work<'_>, &mut Call<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut work = self.begin(&tx, workspace)?;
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
