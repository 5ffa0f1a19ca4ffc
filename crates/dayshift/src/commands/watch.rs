//! `dayshift watch`: a workspace's events as they happen.

use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command};
use dayshift_api::work::{Event, EventsWait};
use dayshift_api::{Client, Code, Result};

use crate::config::Config;
use crate::terminal;

const WAIT_SECONDS: f64 = 60.0;
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub(super) fn define(command: Command) -> Command {
    command
        .about("Print the workspace's events as they happen")
        .arg(
            Arg::new("after")
                .long("after")
                .value_name("CURSOR")
                .default_value("now")
                .help("Resume after this event; 0 is the beginning"),
        )
        .arg(
            Arg::new("types")
                .long("types")
                .value_name("LIST")
                .value_delimiter(',')
                .help("Only these, such as todo.completed or todo.*"),
        )
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let client: &dyn Client = &Config::read(Some(flags))?.client()?;
    let mut next = EventsWait {
        after: flags.get_one("after").cloned(),
        types: flags.get_many("types").into_iter().flatten().cloned().collect(),
        ..EventsWait::default()
    };
    let mut seen = client.run(&next)?;
    terminal::note("Watching. Press Ctrl+C to stop.");
    next.timeout_seconds = Some(WAIT_SECONDS);
    loop {
        for event in &seen.events {
            let text = if flags.get_flag("json") {
                serde_json::json!(event).to_string()
            } else {
                line(event)
            };
            if !terminal::print_if_read(&text)? {
                return Ok(ExitCode::SUCCESS);
            }
        }
        next.after = Some(seen.cursor);
        seen = outlast_outage(|| client.run(&next))?;
    }
}

/// Tries again for as long as the database or the server is away. The cursor means that nothing is missed.
fn outlast_outage<T>(mut call: impl FnMut() -> Result<T>) -> Result<T> {
    let mut told = false;
    loop {
        match call() {
            Err(error) if error.code == Code::Unavailable => {
                if !std::mem::replace(&mut told, true) {
                    terminal::note(&format!("{}. Still trying.", error.message));
                }
                std::thread::sleep(RETRY_AFTER);
            }
            outcome => return outcome,
        }
    }
}

fn line(event: &Event) -> String {
    let Event { cursor, kind, at, subject, title, .. } = event;
    let wall = at.get(..19).unwrap_or(at).replace('T', " ");
    let who = event.agent.as_ref().unwrap_or(&event.actor);
    let line = format!("{cursor:>5}  {wall}  {kind:<18}  {subject:<6}  {title}  ({who})");
    terminal::escape_controls(&line).replace(['\n', '\t'], " ")
}

#[cfg(test)]
mod tests {
    use dayshift_api::Error;

    use super::*;

    #[test]
    fn only_an_outage_is_waited_out() {
        let mut outcomes = [Code::Unavailable, Code::Unavailable, Code::NotFound].into_iter();
        let outcome: Result<()> =
            outlast_outage(|| Err(Error::new(outcomes.next().unwrap(), "Away")));
        assert_eq!(outcome.unwrap_err().code, Code::NotFound);
    }
}
