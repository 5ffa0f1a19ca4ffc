//! Reading and changing a workspace: a call's transactions, from their start to their commit.

use dayshift_api::Result;
use dayshift_store::{Tx, Use, params};

use super::Call;
use crate::transaction::Work;
use crate::watch::Mark;
use crate::workspace::Workspace;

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
            let work = self.view(&tx, found);
            let is_behind = !caught_up && self.is_behind(&work)?;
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
