//! The two requirement commands that also read and write the caller's files.

mod files;
mod generate;
mod import;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use dayshift_api::Result;
use serde_json::Value;

pub(crate) use self::import::instead_of_todos;
use crate::config::Config;

/// Runs an operation's command, given the arguments that its ordinary flags make.
type Runner = fn(&Config, Value, &ArgMatches) -> Result<ExitCode>;

pub(super) fn runner(operation: &str) -> Option<Runner> {
    match operation {
        "requirement_generate" => Some(generate::run),
        "requirement_import" => Some(import::run),
        _ => None,
    }
}

/// Adds the flags about files to an operation's command, if it has any.
pub(super) fn with_file_flags(operation: &str, command: Command) -> Command {
    let path = |name: &'static str| Arg::new(name).value_parser(value_parser!(PathBuf));
    let switch = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    match operation {
        "requirement_generate" => command
            .about("Write the documents into docs/requirements, or print the one that is named")
            .after_help(
                "With no document, all five are written as Markdown, and together as index.html, \
                 into docs/requirements of this worktree. A named document is printed, unless \
                 --write, --out or --check is given.",
            )
            .args([
                switch("write").help("Write the named document's file instead of printing it"),
                path("out").long("out").value_name("FOLDER").help("Write into this folder"),
                switch("check").help("Write nothing, and fail if a file is missing or stale"),
                switch("force")
                    .conflicts_with("check")
                    .help("Overwrite even a file that holds what the store has not seen"),
            ]),
        "requirement_import" => {
            command.mut_arg("documents", |flag| flag.required(false).hide(true)).arg(
                path("PATH")
                    .num_args(1..)
                    .conflicts_with("documents")
                    .help("Markdown files, or their folder [default: docs/requirements]"),
            )
        }
        _ => command,
    }
}
