//! `dayshift demo`: sample work in a workspace of its own, and scripted agents that do it.

mod agents;
mod sample;

use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command, value_parser};
use dayshift_api::work::{TodoList, WorkspaceGet};
use dayshift_api::{Client, Result};

use self::agents::Agents;
use crate::config::Config;
use crate::terminal;

/// Every call names it, so that no setting can point the demo at real work.
const WORKSPACE: &str = "dayshift-demo";

fn workspace() -> Option<String> {
    Some(WORKSPACE.to_owned())
}

pub(super) fn define(command: Command) -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    command
        .about("Fill the workspace dayshift-demo with sample work, and let scripted agents do it")
        .arg(super::switch("no-agents", "Only fill it"))
        .arg(
            flag("pace", "The pause after each move")
                .value_name("SECONDS")
                .value_parser(seconds)
                .default_value("2"),
        )
        .arg(
            flag("moves", "Stop after this many, or sooner if the work runs out")
                .value_name("COUNT")
                .value_parser(value_parser!(u32))
                .default_value("150"),
        )
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|seconds| (0.0..=60.0).contains(seconds));
    number.map(Duration::from_secs_f64).ok_or("expected a number from 0 to 60")
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let client: &dyn Client = &Config::read(Some(flags))?.client()?;
    if needs_work(client)? {
        sample::fill(client)?;
    }
    let open = client.run(&WorkspaceGet { workspace: workspace() })?.todos;
    terminal::note(&format!(
        "The workspace {WORKSPACE} has {} open sample TODOs. No other workspace is touched.\n\
         Watch it from another terminal, with one of:\n\n  \
         director --workspace {WORKSPACE}\n  dayshift serve --workspace {WORKSPACE}\n",
        open.ready + open.blocked + open.claimed
    ));
    if flags.get_flag("no-agents") {
        return Ok(ExitCode::SUCCESS);
    }
    terminal::note("Four scripted agents are at work. Press Ctrl+C to stop them.");
    let pace = flags.get_one("pace").copied().unwrap_or_default();
    let mut agents = Agents::new(client);
    for _ in 0..flags.get_one("moves").copied().unwrap_or(0_u32) {
        let Some(done) = agents.next_move()? else { break };
        if !terminal::print_if_read(&terminal::escape_controls(&done))? {
            break;
        }
        std::thread::sleep(pace);
    }
    terminal::note("The agents have stopped. Run it again for more.");
    Ok(ExitCode::SUCCESS)
}

/// Whether no agent has anything to take, now or once a lease from an earlier run lapses.
fn needs_work(client: &dyn Client) -> Result<bool> {
    let label = Some(sample::LABEL.to_owned());
    let left = client.run(&TodoList { label, workspace: workspace(), ..TodoList::default() })?;
    Ok(left.items.iter().all(|todo| todo.blocked))
}
