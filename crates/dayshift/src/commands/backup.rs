//! `dayshift backup`: an export under a name of its own.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::{Error, Result};

use super::export;
use crate::config::Config;
use crate::environment;
use crate::terminal;

pub(super) fn define(command: Command) -> Command {
    command
        .about("Save a snapshot of the whole store, while others go on writing")
        .after_help("To restore it, run `dayshift import FILE` on an empty store of either kind.")
        .arg(
            Arg::new("path")
                .value_name("FILE_OR_FOLDER")
                .value_parser(value_parser!(PathBuf))
                .help("In a folder, the file is named by the time [default: backups in DAYSHIFT_HOME]"),
        )
        .arg(export::force())
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let config = Config::read(Some(flags))?;
    if let Some(team) = &config.team {
        let instead = "Run it where the server runs, or as an admin run `dayshift export -o FILE`";
        return Err(team.refuse("backup", instead));
    }
    let default = || environment::data_folder().map(|home| home.join("backups/"));
    let path = flags.get_one::<PathBuf>("path").cloned().or_else(default);
    let mut path =
        path.ok_or_else(|| Error::invalid("path", "Name a file or folder for the backup"))?;
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        std::fs::create_dir_all(&path).map_err(|error| {
            terminal::failure(&format!("Cannot make {}", path.display()), &error)
        })?;
        path.push(jiff::Timestamp::now().strftime("dayshift-%Y%m%dT%H%M%S%.3fZ.jsonl").to_string());
    }
    export::save(&config, None, &path, flags)
}
