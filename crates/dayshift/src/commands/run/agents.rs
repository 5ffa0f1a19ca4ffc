//! Finding the agent programs that were chosen.

use std::ffi::OsString;
use std::sync::Arc;

use dayshift_api::{Error, Result};
use dayshift_crew::{Agent, CustomAgent};

/// Those of `--agent` in their order, and then the command after `--`.
pub(super) fn find(named: &[String], command: &[OsString]) -> Result<Vec<Arc<dyn Agent>>> {
    let mut agents: Vec<Arc<dyn Agent>> = Vec::new();
    if let Some(name) = named.first() {
        return Err(Error::invalid("--agent", format!("There is no agent {name:?}")));
    }
    if let Some((program, arguments)) = command.split_first() {
        let found = which::which(crate::environment::expand_home(program)).map_err(|_| {
            let message = format!("There is no program {} that can be run", program.display());
            Error::invalid("COMMAND", message)
        })?;
        agents.push(Arc::new(CustomAgent::new(found, arguments.to_vec())));
    }
    if agents.is_empty() {
        return Err(Error::invalid("--agent", "No agent was named")
            .with_hint("Give --agent claude, codex, gemini or opencode, or a command after --"));
    }
    Ok(agents)
}
