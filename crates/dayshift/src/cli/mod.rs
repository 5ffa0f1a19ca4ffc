//! The command line: which command was asked for, and how its failure is told.

mod arguments;
mod completions;
pub mod example;
mod operation;
mod overview;
mod several;
mod tips;
mod tree;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::ArgMatches;
use dayshift_api::Result;

use crate::commands::{self, COMMANDS};
use crate::config::Config;
use crate::{connect, terminal};

/// Runs the program. It exits with 1 on a refusal and with 2 on a malformed command line.
pub fn run() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().collect();
    // An MCP client waits for this start, so it builds no parser.
    if arguments.len() <= 1 {
        return finish(stdio_server(None), false);
    }
    if arguments[1] == commands::hook::NAME {
        return commands::hook::main(&arguments[1..]);
    }
    if let Some(code) = connect::guardian() {
        return code;
    }
    match tree::parse(arguments) {
        Ok(flags) => finish(dispatch(&flags), flags.get_flag("json")),
        Err(error) => {
            let _ = error.print();
            ExitCode::from(if error.use_stderr() { 2 } else { 0 })
        }
    }
}

fn stdio_server(flags: Option<&ArgMatches>) -> Result<ExitCode> {
    commands::stdio::run(&Config::read(flags)?)
}

fn dispatch(flags: &ArgMatches) -> Result<ExitCode> {
    let Some((word, inner)) = flags.subcommand() else { return stdio_server(Some(flags)) };
    if word == completions::NAME {
        return completions::run(inner, tree::whole());
    }
    match COMMANDS.iter().find(|command| command.name == word) {
        Some(command) => (command.run)(inner),
        None => match inner.subcommand() {
            Some((verb, inner)) => operation::run(&format!("{word}-{verb}"), inner),
            None => operation::run(word, inner),
        },
    }
}

fn finish(outcome: Result<ExitCode>, json: bool) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        if !json || terminal::print(&serde_json::json!(error).to_string()).is_err() {
            terminal::note(&connect::describe(&error));
        }
        ExitCode::FAILURE
    })
}
