//! A transaction on one workspace, and what every kind of work item shares.
//!
//! An operation that changes something calls `Call::write`, which hands it a [`Work`]: the
//! workspace is locked, so it has no other writer to think about. Its changes, events and counts
//! commit together when it returns `Ok`, and not at all otherwise.

pub(crate) mod clock;
pub(crate) mod counters;
mod edits;
pub(crate) mod event;
mod idempotency;
pub(crate) mod key_table;
pub(crate) mod page;
pub(crate) mod rewind;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use dayshift_api::Result;
use dayshift_api::work::Head;
use dayshift_store::{Tx, params};
use jiff::Timestamp;

use self::event::Stored;
use crate::caller::Caller;
use crate::workspace::Workspace;

/// One workspace inside a transaction.
pub(crate) struct Work<'a> {
    pub(crate) tx: &'a Tx,
    pub(crate) workspace: Workspace,
    /// Read after the lock was taken, in whole milliseconds.
    pub(crate) now: Timestamp,
    /// Who the history will name.
    pub(crate) actor: String,
    /// The agent that is known to make the call.
    pub(crate) agent: Option<String>,
    /// What the caller's worktree has checked out.
    pub(crate) head: Head,
    /// What the caller's leases and keys belong to. With no sign-in, there is nothing.
    pub(crate) identity: Option<String>,
    events: Vec<Stored>,
    counts: BTreeMap<String, i64>,
    /// Whether [`Self::once`] saw that there are keys to sweep away.
    pub(crate) has_expired_keys: bool,
    /// Whether a change to one TODO has reached others, so that copies read earlier may be stale.
    pub(crate) has_rederived: bool,
}

impl<'a> Work<'a> {
    /// For a workspace that is only read, or that `tx` has locked.
    pub(crate) fn new(tx: &'a Tx, workspace: Workspace, caller: &Caller, now: Timestamp) -> Self {
        Self {
            tx,
            workspace,
            now: clock::whole_milliseconds(now),
            actor: caller.name().to_owned(),
            agent: None,
            head: Head::default(),
            identity: caller.identity(),
            events: Vec::new(),
            counts: BTreeMap::new(),
            has_expired_keys: false,
            has_rederived: false,
        }
    }

    /// Says that an agent makes the call. With no sign-in, there is no one else to name.
    pub(crate) fn act_as(&mut self, agent: &str) {
        self.agent = Some(agent.to_owned());
        if self.identity.is_none() {
            agent.clone_into(&mut self.actor);
        }
    }

    /// Runs `record`, which records what time has done, and not what the caller does.
    pub(crate) fn as_the_clock(
        &mut self,
        record: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let actor = std::mem::replace(&mut self.actor, event::CLOCK.to_owned());
        let identity = self.identity.take();
        let outcome = record(self);
        self.actor = actor;
        self.identity = identity;
        outcome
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
            let mut events = std::mem::take(&mut self.events);
            for event in &mut events {
                edits::pack(self, event)?;
            }
            event::insert(self.tx, self.id(), &events)?;
            let sql = "UPDATE workspaces SET last_event = ?2 WHERE id = ?1";
            self.tx.defer(sql, &params![self.id(), self.workspace.last_event])?;
        }
        Ok(())
    }
}
