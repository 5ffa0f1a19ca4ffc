//! What the person at this machine is called, and the agent behind a call.

use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use dayshift_api::semaphore::lock;
use dayshift_api::work::Agent;
use dayshift_api::{Error, Invocation, Result};

use crate::environment::variable;
use crate::team::User;
use crate::workspace::Worktree;

const AGENT: &str = "DAYSHIFT_AGENT";
const PERSON: &str = "DAYSHIFT_USER";

/// The person's name: the one that they chose, or else their account's.
pub(crate) fn person() -> Result<Option<String>> {
    Ok(setting(PERSON)?.or_else(|| variable("USER")).or_else(|| variable("USERNAME")))
}

/// The name that the environment gives this process's agent.
pub(crate) fn agent() -> Result<Option<String>> {
    setting(AGENT)
}

fn setting(name: &str) -> Result<Option<String>> {
    match variable(name) {
        Some(text) if text.chars().count() > Agent::MAX_NAME || text.contains(char::is_control) => {
            let message = format!("A name is one line of at most {} characters", Agent::MAX_NAME);
            Err(Error::invalid(name, message))
        }
        text => Ok(text),
    }
}

/// Says which agent makes each of a client's writes.
#[derive(Debug)]
pub(crate) struct Attribution {
    user: User,
    /// The name that `DAYSHIFT_AGENT` gives.
    given: Option<String>,
    /// An MCP connection's agent, from its first write on.
    connected: Mutex<Option<Agent>>,
}

impl Attribution {
    pub(crate) fn new(user: User, given: Option<String>) -> Self {
        Self { user, given, connected: Mutex::default() }
    }

    /// Gives a write its agent and its HEAD, unless it has an agent. `own` is the client's
    /// workspace and `called` the call's, each a name or a folder.
    pub(crate) fn attach(&self, invocation: &mut Invocation, own: &str, called: &str) {
        if matches!(self.user, User::Screen | User::Hook) || invocation.agent.is_some() {
            return;
        }
        if invocation.entry().spec.takes_head {
            invocation.head = Worktree::for_workspace(called).head();
        }
        invocation.agent = match (self.user, &self.given) {
            (User::Agent, _) => Some(self.connected(invocation, || worktree_name(own, called))),
            (_, Some(name)) => Some(Agent::named(name)),
            (_, None) => worktree_name(own, called).map(|name| Agent { name, connection: None }),
        };
    }

    /// The connection's agent, under the name that it has last claimed with.
    fn connected(&self, invocation: &Invocation, worktree: impl Fn() -> Option<String>) -> Agent {
        let mut connected = lock(&self.connected);
        let agent = connected.get_or_insert_with(|| Agent {
            name: self.given.clone().or_else(worktree).unwrap_or_else(|| Agent::UNNAMED.into()),
            // The standard library seeds these keys from the system's random numbers.
            connection: Some(format!("{:016x}", RandomState::new().hash_one(()))),
        });
        if let Some(name) = chosen_name(invocation) {
            agent.name = name;
        }
        agent.clone()
    }
}

/// A client that runs outside any checkout learns of one from its calls.
fn worktree_name(own: &str, called: &str) -> Option<String> {
    let worktree = Worktree::for_workspace(own);
    if worktree.is_checkout { worktree.name() } else { Worktree::for_workspace(called).name() }
}

fn chosen_name(invocation: &Invocation) -> Option<String> {
    let argument = invocation.entry().spec.agent_argument?;
    let arguments = invocation.coerced_arguments().ok()?;
    let name = arguments[argument].as_str()?.replace(char::is_control, " ");
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}
