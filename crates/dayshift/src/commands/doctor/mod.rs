//! `dayshift doctor`: checks what has to be right for a client to get answers.

mod clients;
mod data;
mod database;
mod handshake;
mod hooks;
mod notifications;
mod server;

use std::process::{self, ExitCode};
use std::time::Duration;

use clap::{ArgMatches, Command};
use dayshift_api::{Error, Result};
use serde_json::{Value, json};

use super::setup::clients::Host;
use super::setup::differences::Invocation;
use super::setup::this_program;
use crate::config::{self, Config};
use crate::environment;
use crate::render::table;
use crate::{team, terminal};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Ok,
    Warning,
    /// Something will not work.
    Problem,
}

impl Status {
    fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Warning => "warning",
            Self::Problem => "problem",
        }
    }
}

/// What one check found. The detail never holds a secret.
#[derive(Debug)]
struct Finding {
    status: Status,
    check: &'static str,
    detail: String,
}

impl Finding {
    fn new(status: Status, check: &'static str, detail: impl Into<String>) -> Self {
        Self { status, check, detail: detail.into() }
    }

    fn of(check: &'static str, outcome: Result<String>) -> Self {
        match outcome {
            Ok(detail) => Self::new(Status::Ok, check, detail),
            Err(error) => Self::failed(check, &error),
        }
    }

    fn failed(check: &'static str, error: &Error) -> Self {
        Self::new(Status::Problem, check, error.to_string())
    }

    fn to_json(&self) -> Value {
        json!({"check": self.check, "status": self.status.name(), "detail": self.detail})
    }

    fn to_row(&self) -> Vec<String> {
        let detail = terminal::escape_controls(&self.detail).into_owned();
        vec![self.status.name().to_owned(), self.check.to_owned(), detail]
    }
}

pub(super) fn define(command: Command) -> Command {
    command
        .about("Check the settings, the data, the database, the server and each client's set-up")
        .after_help("Exits with 1 if something will not work. Secrets are never printed.")
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let program = this_program()?;
    let mut findings =
        examine(flags, &program).unwrap_or_else(|error| vec![Finding::failed("settings", &error)]);
    let shell =
        Invocation { flag: &|name| config::flag(flags, name), variable: &environment::variable };
    let host = Host::current();
    findings.extend(clients::check(&shell, &host, &program));
    findings.extend(hooks::check(&host, &program));
    let healthy = findings.iter().all(|finding| finding.status != Status::Problem);

    if flags.get_flag("json") {
        let checks: Vec<_> = findings.iter().map(Finding::to_json).collect();
        terminal::print(&json!({"ok": healthy, "checks": checks}).to_string())?;
    } else {
        terminal::print(&table(findings.iter().map(Finding::to_row)))?;
    }
    Ok(if healthy { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The checks that need usable settings.
fn examine(flags: &ArgMatches, program: &str) -> Result<Vec<Finding>> {
    let config = Config::read(Some(flags))?;
    let client = config.client()?;
    let mut findings = vec![Finding::of("settings", settings(&config))];
    findings.extend(data::check(&client, program, config.settings.clock.now())?);
    match &config.team {
        Some(team) => findings.extend(server::check(team, &config)),
        None => findings.extend(database::check(&client, &config)),
    }
    findings.extend(notifications::check(&config));
    let mut server = process::Command::new(program);
    server.env("DAYSHIFT_TOOLSETS", config.toolsets.to_string());
    server.env(team::SERVER, config.team.as_ref().map_or(team::OFF, |team| team.server.as_str()));
    findings.push(Finding::of("stdio server", handshake::check(&mut server, HANDSHAKE_TIMEOUT)));
    Ok(findings)
}

fn settings(config: &Config) -> Result<String> {
    let limit = config.rate_limit.map_or("off".to_owned(), |limit| {
        format!("{} calls in {} s", limit.calls, limit.window.as_secs_f64())
    });
    let has_provider = dayshift_server::http::Oidc::read(environment::variable)?.is_some();
    let token = match (environment::variable(team::TOKEN).is_some(), has_provider) {
        (false, false) => "no token",
        (true, false) => "a token",
        (false, true) => "an identity provider",
        (true, true) => "an identity provider or a token",
    };
    let toolsets = config.toolsets;
    let address = super::serve::address(None)?;
    Ok(format!("toolsets {toolsets}; rate limit {limit}; `serve` uses {address} and {token}"))
}
