//! `dayshift` with no command: the MCP server on standard input and output.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use dayshift_api::text::has_unexpanded_variable;
use dayshift_api::{Client, Result};
use dayshift_server::Log;
use dayshift_server::mcp::{NamedWorkspaceOnly, stdio};

use crate::config::Config;
use crate::environment;
use crate::team::User;
use crate::terminal;

const ON_A_TERMINAL: &str = "\
Dayshift is running as an MCP server, and is waiting for JSON-RPC on standard input.
An MCP client usually starts it. To set one up, or to try it by hand, press Ctrl+C and run:

  dayshift setup claude-code        (or claude-desktop, cursor, vscode, codex, gemini, opencode)
  dayshift get-current-time Tokyo
  dayshift --help";

pub(crate) fn run(config: &Config) -> Result<ExitCode> {
    let is_lost = !enter_project() && config.workspace == ".";
    let log = Log::default();
    log.install();
    let runner = config.runner()?;
    let _worker = config.team.is_none().then(|| crate::runner::worker(&runner));
    let client = config.client_of(runner.service(), User::Agent);
    if io::stdin().is_terminal() {
        terminal::note(ON_A_TERMINAL);
    }
    let options = stdio::Options {
        toolsets: config.toolsets,
        rate_limit: config.rate_limit,
        is_remote: config.team.is_some(),
    };
    let named = NamedWorkspaceOnly { client: &client, knows_folders: true };
    let client: &dyn Client = if is_lost || config.has_no_project() { &named } else { &client };
    let served = stdio::serve(client, options, io::stdin().lock(), io::stdout());
    log.flush();
    served.map_err(|error| terminal::failure("The connection to the client failed", &error))?;
    Ok(ExitCode::SUCCESS)
}

/// Moves to the folder that an editor has open, and says whether that could be done. A client that
/// leaves the editor's variable as it is, as a command-line one may, has started us there already.
fn enter_project() -> bool {
    match environment::variable(environment::FOLDER)
        .filter(|folder| !has_unexpanded_variable(folder))
    {
        Some(folder) => std::env::set_current_dir(environment::expand_home(folder)).is_ok(),
        None => true,
    }
}
