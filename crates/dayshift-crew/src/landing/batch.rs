//! Putting finished work on top of the branch, one commit for each TODO.

use std::sync::Arc;

use dayshift_api::{Result, TodoId};

use crate::crew::Crew;
use crate::job::Job;
use crate::message;

/// Finished work that is to land.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub(super) job: Arc<Job>,
    /// Whether the branch may hold it already, from a move whose end nobody saw.
    pub(super) may_have_landed: bool,
}

impl Ticket {
    pub(crate) fn new(job: Arc<Job>) -> Self {
        Self { may_have_landed: job.claim.attempt > 1, job }
    }

    pub(crate) fn recovered(job: Arc<Job>) -> Self {
        Self { job, may_have_landed: true }
    }
}

/// What some work does on top of a commit.
pub(super) enum Fit {
    /// It gives this tree.
    Adds(String),
    /// The commit has all its changes already.
    AddsNothing,
    /// It conflicts in these files.
    Conflicts(Vec<String>),
}

impl Fit {
    pub(super) fn of(crew: &Crew, ticket: &Ticket, onto: &str) -> Result<Self> {
        let base = ticket.job.progress().facts.base.clone();
        let merge = crew.repository.rebase(onto, &work_of(ticket), base.as_deref())?;
        Ok(if !merge.conflicts.is_empty() {
            Self::Conflicts(merge.conflicts)
        } else if merge.tree == crew.repository.tree_of(onto)? {
            Self::AddsNothing
        } else {
            Self::Adds(merge.tree)
        })
    }
}

/// Work that is checked together.
pub(super) struct Batch {
    /// The commit that it is built on.
    pub(super) base: String,
    /// Each ticket, with the commit that adds it to those before it.
    pub(super) entries: Vec<(Ticket, String)>,
}

impl Batch {
    pub(super) fn on(base: String) -> Self {
        Self { base, entries: Vec::new() }
    }

    /// The commit that holds all of it.
    pub(super) fn head(&self) -> &str {
        self.entries.last().map_or(&self.base, |(_, commit)| commit)
    }

    pub(super) fn ids(&self) -> Vec<TodoId> {
        self.entries.iter().map(|(ticket, _)| ticket.job.id()).collect()
    }

    pub(super) fn into_tickets(self) -> impl Iterator<Item = Ticket> {
        self.entries.into_iter().map(|(ticket, _)| ticket)
    }

    /// Keeps its first half, and gives the second.
    pub(super) fn split(&mut self) -> Self {
        let entries = self.entries.split_off(self.entries.len() / 2);
        Self { base: self.head().to_owned(), entries }
    }

    /// Adds `ticket`, unless it conflicts or changes nothing.
    pub(super) fn add(&mut self, crew: &Crew, ticket: &Ticket) -> Result<Fit> {
        let repository = &crew.repository;
        let onto = self.head();
        let work = work_of(ticket);
        let fit = Fit::of(crew, ticket, onto)?;
        if let Fit::Adds(tree) = &fit {
            let is_one_commit = ticket.job.progress().is_one_commit;
            let messages =
                if is_one_commit { Vec::new() } else { repository.messages(onto, &work)? };
            let commit =
                repository.commit(tree, &[onto], &message::landed(&ticket.job, &messages))?;
            self.entries.push((ticket.clone(), commit));
        }
        Ok(fit)
    }
}

/// The last commit on its branch.
fn work_of(ticket: &Ticket) -> String {
    ticket.job.progress().facts.commit.clone().unwrap_or_default()
}
