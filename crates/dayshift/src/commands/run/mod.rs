//! `dayshift run`: agents work the queue, and their checked work lands.

mod environment;
mod flags;
mod lines;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use clap::ArgMatches;
use dayshift_api::Result;
use dayshift_crew::{Control, Event};
use signal_hook::consts::{SIGINT, SIGTERM};

pub(super) use self::flags::define;
use crate::config::Config;
use crate::team::User;
use crate::terminal;

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let config = Config::read(Some(flags))?;
    let runner = config.runner()?;
    let client = Arc::new(config.client_of(runner.service(), User::Screen));
    let options = flags::read(flags, &config, &*client)?;
    if options.check.is_none() {
        terminal::note("With no --check, nothing is checked before it lands.");
    }
    let _worker = config.team.is_none().then(|| crate::runner::worker(&runner));
    let control = Arc::new(Control::default());
    stop_on_signals(control.clone())?;
    let is_json = flags.get_flag("json");
    let print = move |event: Event| {
        let line = match event {
            Event::Output { .. } => None,
            _ if is_json => Some(serde_json::json!(event).to_string()),
            _ => lines::event(&event),
        };
        // The work goes on though nobody reads of it.
        let _ = line.map(|line| terminal::print(&line));
    };
    let summary = dayshift_crew::run(client, options, control, print)?;
    terminal::print(&if is_json {
        serde_json::json!(summary).to_string()
    } else {
        lines::summary(&summary)
    })?;
    Ok(if summary.fault.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Ctrl+C lets what has begun finish. A second one, or a request to terminate, stops at once.
fn stop_on_signals(control: Arc<Control>) -> Result<()> {
    let watch = |signal| {
        let has_come = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register(signal, has_come.clone())
            .map_err(|error| terminal::failure("Cannot listen for Ctrl+C", &error))?;
        Ok(move || has_come.swap(false, Ordering::SeqCst))
    };
    let is_interrupted = watch(SIGINT)?;
    let is_terminated = watch(SIGTERM)?;
    thread::spawn(move || {
        let mut interrupts = 0;
        while interrupts < 2 && !is_terminated() {
            thread::sleep(Duration::from_millis(50));
            if is_interrupted() {
                interrupts += 1;
                control.drain();
            }
        }
        control.halt();
    });
    Ok(())
}
