//! `dayshift-voice`: talk to the queue, with speech recognised and made on this computer.
//!
//! The [`controller`] holds the conversation and knows only the traits of [`services`]. What
//! implements them is in [`platform`], and [`compose`] alone puts the two together.

mod audio;
mod cli;
mod compose;
mod controller;
mod model;
mod platform;
mod report;
mod services;

use std::process::ExitCode;

use dayshift::connect;

fn main() -> ExitCode {
    if let Some(code) = connect::guardian() {
        return code;
    }
    match compose::run(&cli::command().get_matches()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::note(&connect::describe(&error));
            ExitCode::FAILURE
        }
    }
}
