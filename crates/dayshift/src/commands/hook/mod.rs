//! `dayshift hook`: answers the events of an agent's client, so that the agent need not remember.
//!
//! A client waits for each answer, and may take a failure as a veto. So whatever goes wrong, this
//! prints a JSON object in time, and exits with 0.

mod briefing;
mod context;
mod edits;
mod event;
mod leases;
mod queue;
mod respond;
mod session;
mod stop;
mod tool;
mod transcript;

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::Result;
use serde_json::{Value, json};

use crate::config::{self, Config};
use crate::{connect, terminal};
use context::Context;
use event::Event;
use queue::Deadline;

pub(crate) const NAME: &str = "hook";

pub(super) fn define(command: Command) -> Command {
    command
        .about("Answer an event of an agent's client. `dayshift setup` installs this")
        .after_help(
            "It reads the event as JSON on standard input. It tells the agent the date and its \
             TODO, renews its lease, warns of edits in other claims' paths, and objects once to \
             stopping with a claim open. If it cannot, it says why on standard error and still \
             exits with 0.",
        )
        .arg(
            Arg::new("timeout")
                .long("timeout")
                .value_name("SECONDS")
                .value_parser(value_parser!(u64).range(1..=600))
                .default_value("2")
                .help("How long to wait for the input and the queue, in all"),
        )
}

/// Runs `dayshift hook ..` with no parser for the other commands, since an agent waits.
pub(crate) fn main(arguments: &[OsString]) -> ExitCode {
    let command = define(Command::new(NAME).bin_name("dayshift hook"));
    match command.args(config::global_flags()).try_get_matches_from(arguments) {
        Ok(flags) => answer(&flags),
        // Not 2, with which a hook blocks its agent.
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(u8::from(error.use_stderr()));
        }
    }
    ExitCode::SUCCESS
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    answer(flags);
    Ok(ExitCode::SUCCESS)
}

fn answer(flags: &ArgMatches) {
    let reply = reply(flags).unwrap_or_else(|error| {
        terminal::note(&connect::describe(&error));
        json!({})
    });
    // A client that has left needs no answer.
    let _ = terminal::print(&reply.to_string());
}

fn reply(flags: &ArgMatches) -> Result<Value> {
    let seconds = flags.get_one::<u64>("timeout").expect("it has a default");
    let deadline = Deadline::after(Duration::from_secs(*seconds));
    let Some(event) = deadline.run("Standard input", Event::read)? else { return Ok(json!({})) };
    // Settings and workspaces are relative to the agent's folder, and a hook may start elsewhere.
    let has_folder = std::env::set_current_dir(&event.project).is_ok();
    let config = Config::read(Some(flags))?;
    let context = Context::new(&event, &config, deadline, has_folder)?;
    Ok(event.reply(&respond::text(context)))
}
