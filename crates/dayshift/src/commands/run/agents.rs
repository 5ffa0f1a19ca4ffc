//! Finding the agent programs that were chosen.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

use dayshift_api::{Error, Result};
use dayshift_crew::{Agent, CustomAgent, KnownAgent};

use crate::environment;

/// Those of `--agent` in their order, and then the command after `--`.
pub(super) fn find(named: &[String], command: &[OsString]) -> Result<Vec<Arc<dyn Agent>>> {
    let mut agents: Vec<Arc<dyn Agent>> = Vec::new();
    for choice in named {
        let words = shlex::split(choice).unwrap_or_default();
        let Some((name, flags)) = words.split_first() else {
            return Err(Error::invalid(
                "--agent",
                format!("{choice:?} is no name with flags, as a shell would read them"),
            ));
        };
        let find = |name: &str| program(name.as_ref(), "--agent");
        agents.push(Arc::new(KnownAgent::new(name, flags.to_vec(), find)?));
    }
    if let Some((name, arguments)) = command.split_first() {
        agents.push(Arc::new(CustomAgent::new(program(name, "COMMAND")?, arguments.to_vec())));
    }
    if agents.is_empty() {
        return Err(Error::invalid("--agent", "No agent was named")
            .with_hint("Give --agent claude, codex, gemini or opencode, or a command after --"));
    }
    Ok(agents)
}

/// Its whole path, so that no worktree's file can stand in for it.
fn program(name: &OsStr, field: &str) -> Result<PathBuf> {
    let found = which::which(environment::expand_home(name)).ok();
    found.and_then(|path| std::path::absolute(path).ok()).ok_or_else(|| {
        Error::invalid(field, format!("There is no program {} that can be run", name.display()))
            .with_hint("Install it, or put its folder on the PATH")
    })
}
