//! `dayshift notify test`: sends a message to each destination, and waits to see it delivered.

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use dayshift_api::{Error, Result};
use dayshift_runner::Destination;
use dayshift_work::Notifications;
use serde_json::json;

use crate::config::Config;
use crate::notify::{self, FILE, Message, URL};
use crate::{connect, own_settings, terminal};

pub(super) fn define(command: Command) -> Command {
    command
        .about("Try the notifications that tell you when a TODO needs you")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommand(Command::new("test").about("Send a test message to each destination"))
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let targets = notify::read()?;
    if targets.is_empty() {
        let file = own_settings::path(FILE);
        return Err(Error::invalid(FILE, "No destination is set").with_hint(format!(
            r#"Write {{"url": "https://ntfy.sh/TOPIC"}} to {}, or set {URL}"#,
            file.display()
        )));
    }
    let outcomes = Vec::from_iter(targets.iter().map(|to| (to, to.deliver(&Message::test()))));
    let config = Config::read(Some(flags))?;
    for (to, _) in outcomes.iter().filter(|(_, outcome)| outcome.is_ok() && config.team.is_none()) {
        Notifications::new(&*config.service()?, to.subscription()).clear_failures()?;
    }
    let is_ok = outcomes.iter().all(|(_, outcome)| outcome.is_ok());
    if flags.get_flag("json") {
        let rows = outcomes.iter().map(
            |(to, outcome)| json!({"destination": to.to_string(), "error": outcome.as_ref().err()}),
        );
        terminal::print(&json!({"ok": is_ok, "destinations": Vec::from_iter(rows)}).to_string())?;
    } else {
        for (to, outcome) in &outcomes {
            match outcome {
                Ok(()) => terminal::print(&terminal::escape_controls(&format!("Sent to {to}")))?,
                Err(error) => terminal::note(&connect::describe(error)),
            }
        }
    }
    Ok(if is_ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
