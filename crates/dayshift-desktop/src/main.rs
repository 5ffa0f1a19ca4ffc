//! `mcp-web`: Dayshift's pages in a native window.
//!
//! It serves the server's own page routes on loopback, to this window alone, over the same
//! connection that every Dayshift program makes. No page's behaviour is here.

#![cfg_attr(windows, windows_subsystem = "windows")]

mod app;
mod links;
mod notice;
mod notifier;
mod platform;
mod report;
mod size;

use std::process::ExitCode;

use clap::{Arg, ArgAction, Command};
use dayshift::connect::{self, Connection};
use dayshift_api::Result;

fn main() -> ExitCode {
    if let Some(code) = connect::guardian() {
        return code;
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::note(&connect::describe(&error));
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let switch = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let flags = Command::new("mcp-web")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .args(connect::flags())
        .arg(switch("no-notifications").help("Raise no desktop notifications"))
        .arg(switch("webdriver").help("Let a WebDriver server control the window").hide(true))
        .get_matches();
    let connection = Connection::open(Some(&flags))?;
    platform::open_display()?;
    let notifies = !flags.get_flag("no-notifications");
    app::run(connection, app::Options { notifies, webdriver: flags.get_flag("webdriver") })
}
