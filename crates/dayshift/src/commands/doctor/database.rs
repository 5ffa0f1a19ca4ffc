//! Whether the work queue's database answers, or could be made.

use std::path::Path;

use dayshift_api::work::WorkspaceList;
use dayshift_api::{Client, Result, Toolset};

use crate::config::Config;
use crate::terminal;

/// Reads the database. One that does not exist yet is not made.
pub(super) fn check(client: &dyn Client, config: &Config) -> Result<String> {
    if ![Toolset::Todos, Toolset::Manage].into_iter().any(|set| config.toolsets.contains(set)) {
        return Ok("not used by these toolsets".into());
    }
    let workspaces = client.run(&WorkspaceList { limit: Some(1), ..Default::default() })?.total;
    let storage = config.settings.storage.as_ref().expect("it has just answered");
    if let Some(file) = storage.file() {
        check_writable(file)?;
        if !file.exists() {
            return Ok(format!("{storage} will be made by the first write"));
        }
    }
    Ok(format!("{storage} answers; workspaces: {workspaces}"))
}

/// SQLite writes its log beside the database, so the folder is what counts.
fn check_writable(file: &Path) -> Result<()> {
    let folder = file.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(folder).map_err(|error| {
        terminal::failure(&format!("Cannot write in {}", folder.display()), &error)
            .with_hint("In an agent's sandbox, use the Dayshift MCP tools. Or allow writing there")
    })?;
    Ok(())
}
