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
mod services;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use dayshift::connect;
use dayshift_api::terminal::escape_json;
use dayshift_api::{Code, Error};

fn main() -> ExitCode {
    if let Some(code) = connect::guardian() {
        return code;
    }
    match compose::run(&cli::command().get_matches()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(&connect::describe(&error));
            ExitCode::FAILURE
        }
    }
}

/// Tells the person something on standard error, if it is still there.
fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints a line, which may be JSON. A reader that has left is no reason to stop talking.
fn print(text: &str) {
    let _ = writeln!(io::stdout(), "{}", escape_json(text));
}

/// The error for something that the system or a device would not do.
fn failure(what: impl Display, cause: impl Display) -> Error {
    Error::new(Code::Unavailable, format!("{what}: {cause}"))
}
