//! The `director` program: the terminal UI.

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use dayshift::connect::{self, Connection, SignInCode};
use dayshift::files::Files;
use dayshift_api::Result;
use dayshift_tui::{Options, SignInPrompt};

const SETTINGS: &str = "Press ? inside for the keys.

Environment:
  VISUAL, EDITOR   The editor, with any arguments, as in `code --wait`
  DAYSHIFT_NOTIFY  How to notify: auto, desktop, terminal or off [default: auto]
  DAYSHIFT_CLOCKS  The places on the Time tab, set apart by commas
  NO_COLOR         Use no colour";

fn main() -> ExitCode {
    connect::guardian().unwrap_or_else(|| {
        run().unwrap_or_else(|error| {
            // If standard error is gone, there is nowhere left to say so.
            let _ = writeln!(std::io::stderr(), "{}", connect::describe(&error));
            ExitCode::FAILURE
        })
    })
}

fn run() -> Result<ExitCode> {
    let flags = clap::Command::new("director")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Watch and steer your agents in the terminal")
        .after_help(SETTINGS)
        .args(connect::flags())
        .get_matches();
    let connection = Arc::new(Connection::open(Some(&flags))?);
    let mut options = Options::new(connection.workspace(), |name| std::env::var(name).ok())?
        .with_files(Files::open(Some(&flags))?);
    if let Some(url) = connection.server() {
        let connection = connection.clone();
        options = options.on_server(url, move |show, until| {
            connection.sign_in(|code| show(prompt(code)), until)
        });
    }
    dayshift_tui::run(connection.client(), options)
}

fn prompt(code: &SignInCode) -> SignInPrompt {
    SignInPrompt { url: code.url.clone(), code: code.code.clone(), caution: code.caution.clone() }
}
