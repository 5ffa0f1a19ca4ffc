//! The client that every program on this machine calls.

use std::cell::OnceCell;
use std::sync::OnceLock;

use dayshift_api::{Cancellation, Client, Effect, Invocation, Output, Result, RunsOn};
use dayshift_crew::{GATEWAY_VARIABLE, Gateway, LEASE_VARIABLE};
use dayshift_remote::Remote;
use dayshift_work::LocalClient;

use crate::names::Attribution;
use crate::team::{self, Team, User};
use crate::{environment, workspace};

/// Resolves a call's folders, and sends work to the server if there is one. Time is always told on
/// this machine.
#[derive(Debug)]
pub(crate) struct Routed {
    local: LocalClient,
    team: Option<Team>,
    /// The name or folder for a call that gives none.
    workspace: String,
    user: User,
    attribution: Attribution,
    remote: OnceLock<Remote>,
}

impl Routed {
    pub(crate) fn new(
        local: LocalClient,
        team: Option<Team>,
        workspace: String,
        user: User,
        agent: Option<String>,
    ) -> Self {
        let attribution = Attribution::new(user, agent);
        Self { local, team, workspace, user, attribution, remote: OnceLock::new() }
    }

    /// The server's client, which waits for its first use.
    pub(crate) fn remote(&self) -> Result<Option<&Remote>> {
        let Some(team) = &self.team else { return Ok(None) };
        if self.remote.get().is_none() {
            let _ = self.remote.set(team.remote(&self.workspace, self.user)?);
        }
        Ok(self.remote.get())
    }
}

impl Client for Routed {
    fn invoke(&self, mut invocation: Invocation, until: &Cancellation) -> Result<Output> {
        let entry = invocation.entry();
        if entry.runs_on == RunsOn::Caller {
            return self.local.invoke(invocation, until);
        }
        // An agent of `dayshift run` has its run, and no other way to the queue.
        if let Some(address) = environment::variable(GATEWAY_VARIABLE) {
            let lease = environment::variable(LEASE_VARIABLE).unwrap_or_default();
            return Gateway::new(&address, lease)?.invoke(invocation, until);
        }
        let resolve = workspace::resolver(self.team.is_some());
        // Once it is resolved, it no longer says which worktree was meant.
        let called = OnceCell::new();
        invocation.resolve_workspaces(&self.workspace, |workspace| {
            called.get_or_init(|| workspace.to_owned());
            resolve(workspace)
        })?;
        if entry.spec.effect != Effect::Reads {
            let called = called.get().unwrap_or(&self.workspace);
            self.attribution.attach(&mut invocation, &self.workspace, called);
        }
        let (Some(team), Some(remote)) = (&self.team, self.remote()?) else {
            return self.local.invoke(invocation, until);
        };
        let outcome = match self.user {
            User::Command => {
                let agent = invocation.agent.take();
                let head = std::mem::take(&mut invocation.head);
                let arguments = invocation.into_json()?;
                let send = || {
                    let mut copy = Invocation::json(entry, arguments.clone());
                    copy.agent.clone_from(&agent);
                    copy.head.clone_from(&head);
                    remote.invoke(copy, until)
                };
                team::signing_in(remote, send)
            }
            User::Agent | User::Hook | User::Screen => remote.invoke(invocation, until),
        };
        outcome.map_err(|error| team.explain(error))
    }
}
