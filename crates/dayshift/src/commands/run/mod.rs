//! `dayshift run`: agents work the queue, and their checked work lands.

mod agents;
mod choices;
mod environment;
mod flags;
mod live;
mod signals;
mod words;

use std::process::ExitCode;
use std::sync::Arc;

use clap::ArgMatches;
use dayshift_api::{Client, Result};
use dayshift_crew::{Control, Event, Options, Summary};

pub(super) use self::choices::defaults;
pub(super) use self::flags::define;
use self::live::Live;
use self::words::Words;
use crate::config::Config;
use crate::team::User;
use crate::terminal;

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let config = Config::read(Some(flags))?;
    let runner = config.runner()?;
    let client: Arc<dyn Client> = Arc::new(config.client_of(runner.service(), User::Screen));
    let options = choices::read(flags, &config, &client)?;
    if options.check.is_none() {
        terminal::note("With no --check, nothing is checked before it lands.");
    }
    // Triage and notifications go on for as long as the run does.
    let _worker = config.team.is_none().then(|| crate::runner::worker(&runner));
    let summary = work(client, options, Arc::default(), flags.get_flag("json"), |_| {})?;
    Ok(if summary.fault.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Runs a crew until it ends or is stopped, and shows what it does. `also` hears each event too.
pub(super) fn work(
    client: Arc<dyn Client>,
    options: Options,
    control: Arc<Control>,
    is_json: bool,
    also: impl Fn(&Event) + Send + Sync + 'static,
) -> Result<Summary> {
    let words = Words::new(client.clone());
    let live = if is_json { None } else { Live::on_terminal(options.workers, words.clone()) };
    signals::listen(control.clone())?;
    let show = {
        let live = live.clone();
        let words = words.clone();
        move |event: Event| {
            also(&event);
            let line = match (&live, &event) {
                (Some(live), _) => return live.show(&event),
                (None, Event::Output { .. }) => None,
                (None, _) if is_json => Some(serde_json::json!(event).to_string()),
                (None, _) => words.line(&event),
            };
            // The work goes on though nobody reads of it.
            let _ = line.map(|line| terminal::print(&line));
        }
    };
    let outcome = dayshift_crew::run(client, options, control, show);
    if let Some(live) = live {
        live.clear();
    }
    let summary = outcome?;
    if is_json {
        let mut json = serde_json::json!(summary);
        json["type"] = "summary".into();
        terminal::print(&json.to_string())?;
    } else {
        terminal::print(&words.summary(&summary))?;
    }
    if let Some(fault) = &summary.fault {
        terminal::note(&format!("error: {fault}"));
    }
    Ok(summary)
}
