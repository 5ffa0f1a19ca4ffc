//! Which workspace an address means.

use dayshift_api::work::{WorkspaceActivity, WorkspaceGet};
use dayshift_api::{Client, Result};

/// A workspace's key for calls, and its name for addresses.
///
/// They differ for a repository. Its workspace is made by the first write to its path: a write to
/// the name would make one that the repository's agents never see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResolvedWorkspace {
    /// What to pass as `workspace`.
    pub key: String,
    /// What leads here again. It is the path only while another workspace has the name.
    pub name: String,
}

impl ResolvedWorkspace {
    /// Finds the workspace that was `asked` for, or else the host's `default`.
    pub fn resolve(client: &dyn Client, asked: Option<&str>, default: &str) -> Result<Self> {
        let resolved = |key: &str, name: &str| Self { key: key.to_owned(), name: name.to_owned() };
        if !default.contains(['/', '\\']) {
            let name = asked.unwrap_or(default);
            return Ok(resolved(name, name));
        }
        let usual = client.run(&WorkspaceGet { workspace: Some(default.to_owned()) });
        let Some(asked) = asked else {
            let usual = usual?;
            // For a repository's address, the server gives the name that is or will be its own.
            let has_name = default.contains("://")
                || !usual.folders.is_empty()
                || is_free(client, &usual.name);
            return Ok(resolved(default, if has_name { &usual.name } else { default }));
        };
        let is_unmade = usual.is_ok_and(|usual| {
            usual.folders.is_empty() && usual.name.to_lowercase() == asked.to_lowercase()
        });
        Ok(resolved(if is_unmade && is_free(client, asked) { default } else { asked }, asked))
    }
}

/// `key`, or the new name of its workspace if that was renamed. Ask before a write, which under
/// the old name would make a new workspace.
pub fn present_key(client: &dyn Client, key: &str) -> Result<String> {
    let workspace = client.run(&WorkspaceGet { workspace: Some(key.to_owned()) })?;
    Ok(workspace.renamed_to.unwrap_or_else(|| key.to_owned()))
}

/// Whether no workspace has this name. One that exists has days, however little happened in them.
fn is_free(client: &dyn Client, name: &str) -> bool {
    let workspace = Some(name.to_owned());
    let activity = client.run(&WorkspaceActivity { days: Some(1), limit: Some(1), workspace });
    activity.is_ok_and(|activity| activity.days.is_empty())
}
