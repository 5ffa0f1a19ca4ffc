//! Whether the team's server answers, and knows this person.

use dayshift_api::access::Identity;
use dayshift_api::{Code, Error, Result};

use super::Finding;
use crate::commands::login;
use crate::config::Config;
use crate::team::{Team, User};

pub(super) fn check(team: &Team, config: &Config) -> Vec<Finding> {
    let remote = team.remote(&config.workspace, User::Screen);
    match remote.and_then(|remote| remote.check_ready()) {
        Ok(()) => vec![
            Finding::of("server", Ok(format!("{} is ready", team.server))),
            Finding::of("sign-in", sign_in(config)),
        ],
        Err(error) => vec![Finding::failed("server", &error)],
    }
}

fn sign_in(config: &Config) -> Result<String> {
    let (Identity { name, workspace, role, .. }, _) = login::fetch_identity(config)?;
    let role = role.ok_or_else(|| {
        Error::new(Code::Forbidden, format!("{name} has no role in the workspace {workspace}"))
            .with_hint("Ask one of its admins, or choose another with --workspace")
    })?;
    Ok(format!("{name} is {role} in the workspace {workspace}"))
}
