//! Working through a team's server: which one, and with which token.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use dayshift_api::{Cancellation, Code, Error, Result};
use dayshift_remote::{Credential, Options, Remote, ServerUrl, SignInCode};

use crate::environment::{self, Lookup};
use crate::{terminal, workspace};

pub(crate) const SERVER: &str = "DAYSHIFT_SERVER";
pub(crate) const TOKEN: &str = "DAYSHIFT_TOKEN";
pub(crate) const ALLOW_HTTP: &str = "DAYSHIFT_ALLOW_HTTP";
/// The value of `--server` that keeps work on this machine.
pub(crate) const OFF: &str = "off";

/// Who is behind a client's calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum User {
    /// An MCP client, which the rate limit holds back.
    Agent,
    /// An agent's hook. It is held back too, but is not taken for the agent's own connection.
    Hook,
    /// A person at the command line.
    Command,
    /// A person at a program that owns the screen, so that nothing may be printed.
    Screen,
}

/// The server that was chosen.
#[derive(Clone, Debug)]
pub(crate) struct Team {
    pub(crate) server: ServerUrl,
    pub(crate) allow_http: bool,
    /// Whether `DAYSHIFT_TOKEN` is set, and is for this server.
    pub(crate) has_token: bool,
}

impl Team {
    pub(crate) fn read(flag: Option<String>) -> Result<Option<Self>> {
        Self::read_in(flag, &environment::variable)
    }

    /// For a program whose environment is `variable`.
    pub(crate) fn read_in(flag: Option<String>, variable: Lookup<'_>) -> Result<Option<Self>> {
        let source = if flag.is_some() { "--server" } else { SERVER };
        let text = flag.or_else(|| variable(SERVER));
        let Some(text) = text.filter(|text| !text.eq_ignore_ascii_case(OFF)) else {
            return Ok(None);
        };
        let server: ServerUrl = text.parse().map_err(|error: Error| error.with_field(source))?;
        // A token that is set beside a server is that server's, whatever `--server` says.
        let tokens_server = variable(SERVER).filter(|text| !text.eq_ignore_ascii_case(OFF));
        let is_its_server = tokens_server.is_none_or(|text| server.is_named(&text));
        let has_token = is_its_server && variable(TOKEN).is_some();
        Ok(Some(Self { server, allow_http: environment::switch(ALLOW_HTTP)?, has_token }))
    }

    /// A client with the token for `workspace`, which is a name or a folder.
    pub(crate) fn remote(&self, workspace: &str, user: User) -> Result<Remote> {
        let credential = match environment::variable(TOKEN) {
            Some(token) if self.has_token => Credential::token(token),
            // Naming another workspace from inside a repository needs no second login.
            _ => Credential::cached(
                cache_folder(),
                workspace::for_login(workspace)?,
                workspace::for_login(".").ok(),
            ),
        };
        let mut options = Options::new(self.server.clone(), credential);
        options.allow_http = self.allow_http;
        options.interactive = match user {
            User::Agent | User::Hook => None,
            User::Command => Some(report_wait),
            User::Screen => Some(|_| {}),
        };
        Remote::new(options)
    }

    /// Adds to a refusal for lack of a sign-in that `DAYSHIFT_TOKEN` was kept back, if it was.
    pub(crate) fn explain(&self, mut error: Error) -> Error {
        if error.code == Code::Unauthorized
            && !self.has_token
            && environment::variable(TOKEN).is_some()
        {
            error.message += &format!(". {TOKEN} was not sent: it is for the server in {SERVER}");
        }
        error
    }

    /// The refusal of a command that needs the database itself.
    pub(crate) fn refuse(&self, command: &str, instead: &str) -> Error {
        let message = format!("`{command}` needs the database, which {} holds", self.server);
        Error::new(Code::InvalidArgument, message)
            .with_hint(format!("{instead}. For this machine's own store, add --server {OFF}"))
    }
}

fn report_wait(wait: Duration) {
    let seconds = wait.as_secs_f64().ceil();
    terminal::note(&format!("note: Waiting {seconds} s for the server's rate limit"));
}

/// `auth` in the data folder, or in the usual one if the chosen one is inside this checkout.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    let chosen = std::path::absolute(environment::data_folder()?).ok()?;
    let real = chosen.ancestors().find_map(|folder| folder.canonicalize().ok())?;
    // Windows spells a canonical path in its own way, so only two of those compare.
    let here = std::fs::canonicalize(".").unwrap_or_default();
    let is_inside = workspace::checkout(&here).is_some_and(|checkout| real.starts_with(checkout));
    let data_folder =
        if is_inside { environment::usual_data_folder(&environment::variable)? } else { chosen };
    Some(data_folder.join("auth"))
}

pub(crate) fn show_code(code: &SignInCode) {
    terminal::note(&code.to_string());
}

/// Runs `call`, with a login first if it needs one and a person is there to approve it.
pub(crate) fn signing_in<T>(remote: &Remote, call: impl Fn() -> Result<T>) -> Result<T> {
    let is_attended = || io::stdin().is_terminal() && io::stderr().is_terminal();
    match call() {
        Err(error) if error.code == Code::Unauthorized && is_attended() => {
            let signed_in = remote.sign_in(false, show_code, &Cancellation::default())?;
            if signed_in { call() } else { Err(error) }
        }
        outcome => outcome,
    }
}
