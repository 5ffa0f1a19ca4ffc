//! `dayshift reindex`: makes the index of suggested duplicates again.

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use dayshift_api::Result;

use crate::config::Config;
use crate::terminal;

pub(super) fn define(command: Command) -> Command {
    command.about("Rebuild the index that suggests duplicate reports, for every workspace")
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let config = Config::read(Some(flags))?;
    if let Some(team) = &config.team {
        return Err(team.refuse("reindex", "Run it where the server runs"));
    }
    let service = config.service()?;
    let reports = service.reindex_reports()?;
    #[cfg(feature = "embeddings")]
    super::model::embed_reports(&service)?;
    terminal::print(&if flags.get_flag("json") {
        serde_json::json!({"reports": reports}).to_string()
    } else {
        format!("Reports indexed: {reports}")
    })?;
    Ok(ExitCode::SUCCESS)
}
