//! Whether the work queue's database answers, or could be made.

use std::path::Path;

use dayshift_api::work::WorkspaceList;
use dayshift_api::{Client, Result};

use super::{Finding, Status};
use crate::config::Config;
use crate::terminal;

/// Reads the database. One that does not exist yet is not made.
pub(super) fn check(client: &dyn Client, config: &Config) -> Vec<Finding> {
    if !config.toolsets.has_work_tools() {
        return vec![Finding::new(Status::Ok, "database", "not used by these toolsets")];
    }
    let answer = read(client, config);
    let lock = if answer.is_ok() { check_write_lock(config) } else { None };
    let mut findings = vec![Finding::of("database", answer)];
    findings.extend(lock);
    findings
}

/// A finding only if writers are kept out.
fn check_write_lock(config: &Config) -> Option<Finding> {
    let error = config.service().and_then(|service| service.check_write_lock()).err()?;
    // On PostgreSQL the lock is one workspace's, and an import may well hold it for long.
    let is_shared = config.settings.storage.as_ref()?.file().is_some();
    let status = if is_shared { Status::Problem } else { Status::Warning };
    Some(Finding::new(status, "write lock", error.to_string()))
}

fn read(client: &dyn Client, config: &Config) -> Result<String> {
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
