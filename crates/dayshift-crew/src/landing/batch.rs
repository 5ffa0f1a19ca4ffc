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

    /// Adds `ticket`, or else gives the files in which it conflicts.
    pub(super) fn add(&mut self, crew: &Crew, ticket: &Ticket) -> Result<Vec<String>> {
        let repository = &crew.repository;
        let onto = self.head();
        let work = work_of(ticket);
        let merge = repository.merge(onto, &work)?;
        if !merge.conflicts.is_empty() {
            return Ok(merge.conflicts);
        }
        let message = message::landed(&ticket.job, &repository.messages(onto, &work)?);
        let commit = repository.commit(&merge.tree, &[onto], &message)?;
        self.entries.push((ticket.clone(), commit));
        Ok(Vec::new())
    }
}

/// The last commit on its branch.
pub(super) fn work_of(ticket: &Ticket) -> String {
    ticket.job.progress().facts.commit.clone().unwrap_or_default()
}
