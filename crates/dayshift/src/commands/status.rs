//! `dayshift status`: what needs a person, and what happened while they were away.

use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command};
use dayshift_api::terminal::shell_word;
use dayshift_api::work::{StatusReport, WorkspaceStatus};
use dayshift_api::{Client, Operation, Result};
use dayshift_runner::Destination;
use dayshift_work::Notifications;
use serde_json::{Value, json};

use crate::config::{self, Config};
use crate::{notify, render, terminal};

const SINCE: &str =
    "From when to list what was done, such as 6pm, friday or 8h [default: 24 hours ago]";

pub(super) fn define(command: Command) -> Command {
    let limit = "The most rows in each list, up to 100 [default: 20]";
    command
        .about("Show what needs you, what was done, what is running and how far each epic is")
        .arg(Arg::new("words").value_name("SINCE").num_args(1..).help(SINCE))
        .arg(Arg::new("since").long("since").value_name("TEXT").conflicts_with("words").help(SINCE))
        .arg(Arg::new("limit").long("limit").value_name("NUMBER").help(limit))
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let words = flags.get_many::<String>("words");
    let words = words.map(|words| Vec::from_iter(words.map(String::as_str)).join(" "));
    let since = words.or(config::flag(flags, "since"));
    let arguments = json!({"since": since, "limit": config::flag(flags, "limit")});
    show(&Config::read(Some(flags))?, arguments, flags)
}

/// This is also `dayshift workspace status`.
pub(super) fn show(config: &Config, arguments: Value, flags: &ArgMatches) -> Result<ExitCode> {
    let name = WorkspaceStatus::SPEC.name;
    let answer = config.client()?.call(name, arguments)?;
    match serde_json::from_str::<StatusReport>(&answer.json) {
        Ok(report) if !flags.get_flag("json") => {
            terminal::print(&render::status::page(&report, &repeated_flags(flags)))?;
            let undelivered = undelivered(config).unwrap_or_else(|error| vec![error.to_string()]);
            for warning in report.warnings.iter().chain(&undelivered) {
                terminal::note(&format!("note: {warning}"));
            }
        }
        _ => render::print(name, &answer, flags)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Whoever counts on notifications must learn that they do not arrive.
fn undelivered(config: &Config) -> Result<Vec<String>> {
    let service = config.service()?;
    let mut notes = Vec::new();
    for target in notify::read()?.iter().filter(|_| config.team.is_none()) {
        let failing = Notifications::new(&service, target.subscription()).health()?.failing;
        notes.extend(failing.map(|(_, error)| format!("Notifications do not arrive: {error}")));
    }
    Ok(notes)
}

/// The flags that another command needs, to reach the same workspace.
fn repeated_flags(flags: &ArgMatches) -> String {
    let given = |name| Some(format!(" --{name} {}", shell_word(&config::flag(flags, name)?)));
    terminal::escape_controls(&String::from_iter(
        ["server", "workspace"].map(given).into_iter().flatten(),
    ))
    .into_owned()
}
