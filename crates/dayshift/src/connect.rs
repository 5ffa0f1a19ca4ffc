//! How a program reaches Dayshift: in its own process, or through a team's server.
//!
//! ```no_run
//! use dayshift::connect::{self, Connection};
//! use dayshift_api::{Cancellation, work::TodoList};
//!
//! # fn main() -> dayshift_api::Result<()> {
//! let flags = clap::Command::new("board").args(connect::flags()).get_matches();
//! let connection = Connection::open(Some(&flags))?;
//! connection.sign_in(|code| eprintln!("{code}"), &Cancellation::default())?;
//! let todos = connection.client().run(&TodoList::default())?;
//! # Ok(())
//! # }
//! ```

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Arg, ArgMatches};
use dayshift_api::{Cancellation, Client, Error, Result, Toolsets, naming_commands};
pub use dayshift_remote::SignInCode;
use dayshift_runner::Worker;
use dayshift_server::Log;

use crate::client::Routed;
use crate::config::{self, Config};
use crate::environment;
use crate::team::User;
use crate::{runner, terminal};

/// The flags that [`Connection::open`] reads.
pub fn flags() -> Vec<Arg> {
    config::connection_flags()
}

/// `DAYSHIFT_HOME`, or else Dayshift's part of the platform's data folder.
pub fn data_folder() -> Option<PathBuf> {
    environment::data_folder()
}

/// Call this first in `main`, and exit with the code if there is one.
///
/// A program starts copies of itself to see a triage command through, even after it has exited. In
/// such a copy, this does that work.
pub fn guardian() -> Option<ExitCode> {
    runner::run_as_copy(&Vec::from_iter(std::env::args_os().skip(1)))
}

/// A refusal as the command line prints it.
pub fn describe(error: &Error) -> String {
    let field = error.field.as_ref().map(|field| format!("{field}: ")).unwrap_or_default();
    let hint = error.hint.as_ref().map(|hint| naming_commands(Toolsets::NONE, hint));
    let hint = hint.map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
    terminal::escape_controls(&format!("error: {field}{} [{}]{hint}", error.message, error.code))
        .into_owned()
}

/// A person's way to their work. Keep it while the program runs: it holds the triage worker.
pub struct Connection {
    client: Arc<Routed>,
    server: Option<String>,
    workspace: String,
    _worker: Option<Worker>,
}

impl Connection {
    /// Reads [`flags`] and the environment. It opens no database and no socket.
    pub fn open(flags: Option<&ArgMatches>) -> Result<Self> {
        let config = Config::read(flags)?;
        let workspace = config.resolved_workspace()?;
        // For the worker, whose failures no call answers with.
        Log::default().install();
        let runner = config.runner()?;
        let _worker = if config.team.is_none() { runner::worker(&runner) } else { None };
        let client = Arc::new(config.client_of(runner.service(), User::Screen));
        let server = config.team.map(|team| team.server.to_string());
        Ok(Self { client, server, workspace, _worker })
    }

    /// The client. A call that names no workspace goes to [`Self::workspace`].
    pub fn client(&self) -> Arc<dyn Client> {
        self.client.clone()
    }

    /// The chosen workspace, as text to pass as `workspace`.
    pub fn workspace(&self) -> &str {
        &self.workspace
    }

    /// The server's URL, unless work is kept on this machine.
    pub fn server(&self) -> Option<&str> {
        self.server.as_deref()
    }

    /// Signs in if that is needed, with `show` telling the person what to do.
    ///
    /// Calls never do this themselves: with no valid token they are refused as `UNAUTHORIZED`.
    pub fn sign_in(&self, show: impl FnOnce(&SignInCode), until: &Cancellation) -> Result<()> {
        match self.client.remote()? {
            Some(remote) => {
                remote.sign_in(false, show, until)?;
                Ok(())
            }
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = f.debug_struct("Connection");
        shown.field("server", &self.server()).field("workspace", &self.workspace).finish()
    }
}
