//! What every part of the hook works with during one event.

use std::sync::Arc;

use dayshift_api::work::{ClaimRow, TodoClaims};
use dayshift_api::{Client, Result, TodoId};
use dayshift_crew::{LEASE_VARIABLE, TODO_VARIABLE};
use serde_json::json;

use super::event::{Event, Kind};
use super::queue::{Deadline, Queue};
use super::session::{Notice, Session};
use crate::config::Config;
use crate::team::User;
use crate::{environment, workspace};

/// How long a queue that has failed is left alone, so that the agent does not wait at every step.
const BACK_OFF_MS: i64 = 60_000;

pub(super) struct Context<'a> {
    pub event: &'a Event,
    pub config: &'a Config,
    /// For the time, which is told on this machine.
    pub client: Arc<dyn Client>,
    pub queue: Queue,
    pub session: Session,
    /// In Unix milliseconds.
    pub now: i64,
    /// The TODO and lease that the agent was started with, by a program that keeps the lease.
    pub assigned: Option<(TodoId, String)>,
    /// Whether the agent's folder is there, and is now this process's.
    has_folder: bool,
}

impl<'a> Context<'a> {
    pub fn new(
        event: &'a Event,
        config: &'a Config,
        deadline: Deadline,
        has_folder: bool,
    ) -> Result<Self> {
        let client: Arc<dyn Client> = Arc::new(config.client_of(config.service()?, User::Hook));
        let session = Session::open(event.session.as_deref(), deadline);
        let now = config.settings.clock.now().as_millisecond();
        let is_recent = |at: i64| (0..BACK_OFF_MS).contains(&now.saturating_sub(at));
        let is_avoided =
            event.kind != Kind::Start && session.state.failed_at.is_some_and(is_recent);
        let queue = Queue::new(client.clone(), deadline, is_avoided);
        let id = environment::variable(TODO_VARIABLE).and_then(|id| id.parse().ok());
        let assigned = id.zip(environment::variable(LEASE_VARIABLE));
        Ok(Self { event, config, client, queue, session, now, assigned, has_folder })
    }

    /// The repository that the agent works in, or the workspace that was chosen for it.
    pub fn project(&self) -> String {
        workspace::resolve(&self.config.workspace).unwrap_or_default()
    }

    /// The project's live claims, less those that this session is known to hold.
    pub fn other_claims(&mut self) -> Vec<ClaimRow> {
        if !self.has_folder {
            return Vec::new();
        }
        let mut claims = self.queue.run(TodoClaims::default()).unwrap_or_default().items;
        let held = self.session.state.claims.iter().map(|held| held.id);
        let own = Vec::from_iter(held.chain(self.assigned.as_ref().map(|(id, _)| *id)));
        claims.retain(|claim| !own.contains(&claim.id));
        claims
    }

    /// The name of the agent's claims, unless it gives one.
    pub fn default_name(&self) -> String {
        let worktree = || workspace::Worktree::for_workspace(&self.config.workspace).name();
        self.config.agent.clone().or_else(worktree).unwrap_or_default()
    }

    /// Whether `claim` has the agent's default name, or one that a session in its folder gave it.
    pub fn has_our_name(&self, claim: &ClaimRow) -> bool {
        if self.assigned.is_some() || claim.anothers_lease {
            return false;
        }
        let name = self.default_name();
        if name == claim.claimed_by {
            return true;
        }
        let names = Some((name, claim.claimed_by.clone()));
        let mut known = self.session.neighbours().iter().flat_map(|state| &state.claims);
        known.any(|held| {
            held.id == claim.id && held.names == names && held.project == self.project()
        })
    }

    /// How to get a new lease on `claim`.
    pub fn resume_call(&self, claim: &ClaimRow) -> String {
        let agent = if claim.claimed_by == self.default_name() {
            String::new()
        } else {
            format!(r#","agent":{}"#, json!(claim.claimed_by))
        };
        format!(r#"call todo_claim with {{"id":"{}","resume":true{agent}}}"#, claim.id)
    }

    /// When another session on this machine was last at work on `claim`, unless it has ended.
    pub fn neighbour_on(&self, claim: &ClaimRow) -> Option<i64> {
        self.session.neighbour_on(claim.id, &self.project())
    }

    /// Whether `claim` is taken to be this agent's, though it was not seen to win it.
    pub fn is_inherited(&self, claim: &ClaimRow) -> bool {
        self.has_our_name(claim) && self.neighbour_on(claim).is_none()
    }

    /// Has the next answer that can do so tell an agent `text`.
    pub fn tell(&mut self, subagent: Option<String>, text: String) {
        self.session.state.notices.push(Notice { subagent, text });
    }
}

/// A TODO's id and title. Text from the queue is quoted, so that it cannot pass for the hook's own.
pub(super) fn named(claim: &ClaimRow) -> String {
    const MAX_TITLE: usize = 100;
    format!("{} {:?}", claim.id, String::from_iter(claim.title.chars().take(MAX_TITLE)))
}
