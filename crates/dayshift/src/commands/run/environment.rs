//! The environment of agents, set-ups and checks.

use std::ffi::OsString;
use std::path::Path;

use crate::config::Config;

/// What marks one of Dayshift's variables as a credential, or as the way to a store.
const WITHHELD: [&str; 10] = [
    "TOKEN", "SECRET", "PASSWORD", "URL", "OIDC", "NOTIFY", "SERVER", "HOME", "COMMAND", "TOOLSETS",
];

/// This process's, less all that would reach the queue past the run. `program` is put on the path.
pub(super) fn for_agents(config: &Config, program: &Path) -> Vec<(OsString, OsString)> {
    let storage = config.settings.storage.as_ref();
    let uses_postgres = config.team.is_none() && storage.is_some_and(|it| it.file().is_none());
    let is_withheld = |name: &OsString| {
        let name = name.to_string_lossy().to_uppercase();
        match name.strip_prefix("DAYSHIFT_") {
            Some(rest) => WITHHELD.iter().any(|word| rest.contains(word)),
            None => name == "PATH" || (uses_postgres && name.starts_with("PG")),
        }
    };
    let mut variables = Vec::from_iter(std::env::vars_os().filter(|(name, _)| !is_withheld(name)));
    // With none, the system's default is better than a path of one folder.
    if let Some(path) = std::env::var_os("PATH") {
        let folders = std::env::split_paths(&path).chain(program.parent().map(Path::to_owned));
        variables.push(("PATH".into(), std::env::join_paths(folders).unwrap_or(path)));
    }
    variables
}
