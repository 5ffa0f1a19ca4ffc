//! `dayshift watch`: a workspace's events as they happen.

use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command};
use dayshift_api::work::{Event, Events, EventsWait};
use dayshift_api::{Cancellation, Client, Code, EventFollower, Pauses, Result};
use dayshift_views::event::columns;

use crate::config::Config;
use crate::terminal;

const WAIT: Duration = Duration::from_secs(60);
const PAUSES: Pauses = Pauses {
    gather: Duration::ZERO,
    first_retry: Duration::from_secs(1),
    longest_retry: Duration::from_secs(2),
};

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
    let input = EventsWait {
        after: flags.get_one("after").cloned(),
        types: flags.get_many("types").into_iter().flatten().cloned().collect(),
        ..EventsWait::default()
    };
    let mut follower = EventFollower::new(input, PAUSES);
    let mut batch = follower.poll(client, WAIT, &Cancellation::default())?;
    terminal::note("Watching. Press Ctrl+C to stop.");
    loop {
        for event in &batch.events {
            let text = if flags.get_flag("json") {
                serde_json::json!(event).to_string()
            } else {
                line(event)
            };
            if !terminal::print_if_read(&text)? {
                return Ok(ExitCode::SUCCESS);
            }
        }
        batch = poll_through_outage(&mut follower, client)?;
    }
}

/// Tries again for as long as the database or the server is away. The cursor means that nothing is missed.
fn poll_through_outage(follower: &mut EventFollower, client: &dyn Client) -> Result<Events> {
    let mut has_warned = false;
    loop {
        std::thread::sleep(follower.pause());
        match follower.poll(client, WAIT, &Cancellation::default()) {
            Err(error) if error.code == Code::Unavailable => {
                if !has_warned {
                    terminal::note(&format!("{}. Still trying.", error.message));
                    has_warned = true;
                }
            }
            outcome => return outcome,
        }
    }
}

fn line(event: &Event) -> String {
    terminal::escape_controls(&columns::in_stream(event)).replace(['\n', '\t'], " ")
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use dayshift_api::{Error, Invocation, Output};

    use super::*;

    /// Fails with each of these, from the last to the first.
    struct Failing(Mutex<Vec<Code>>);

    impl Client for Failing {
        fn invoke(&self, _: Invocation, _: &Cancellation) -> Result<Output> {
            Err(Error::new(self.0.lock().unwrap().pop().unwrap(), "Away"))
        }
    }

    #[test]
    fn only_an_outage_is_waited_out() {
        let client = Failing(vec![Code::NotFound, Code::Unavailable, Code::Unavailable].into());
        let mut follower = EventFollower::new(EventsWait::default(), Pauses::default());
        let outcome = poll_through_outage(&mut follower, &client);
        assert_eq!(outcome.unwrap_err().code, Code::NotFound);
    }
}
