//! `dayshift login`, `logout` and `whoami`.

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use dayshift_api::access::Identity;
use dayshift_api::{Cancellation, Client, Code, Error, Result};
use dayshift_remote::{Login, Logout};
use serde_json::{Value, json};

use super::switch;
use crate::cli::render;
use crate::config::Config;
use crate::team::{self, Team, User};
use crate::terminal;

pub(super) fn define_login(command: Command) -> Command {
    command
        .about("Sign in to the team's server, for every Dayshift program in this workspace")
        .after_help("It shows a code to approve in a browser, on this machine or any other.")
        .arg(switch("force", "Sign in again, as when changing to another account"))
}

pub(super) fn define_logout(command: Command) -> Command {
    command
        .about("Delete this workspace's sign-in, and have the identity server revoke it")
        .arg(switch("all", "Those of every workspace on this server"))
}

fn team(config: &Config) -> Result<&Team> {
    config.team.as_ref().ok_or_else(|| {
        Error::invalid(team::SERVER, "No server is chosen, and work on this machine needs no login")
            .with_hint("Set DAYSHIFT_SERVER to your team's URL, or add --server URL")
    })
}

fn refuse_with_a_token(team: &Team) -> Result<()> {
    if team.has_token {
        return Err(Error::invalid(team::TOKEN, "It is set, and is used instead of a login")
            .with_hint("Unset it first. `dayshift whoami` shows whose it is"));
    }
    Ok(())
}

pub(super) fn login(flags: &ArgMatches) -> Result<ExitCode> {
    let config = Config::read(Some(flags))?;
    let team = team(&config)?;
    let remote = team.remote(&config.workspace, User::Command)?;
    refuse_with_a_token(team)?;
    let sign_in = |afresh| remote.sign_in(afresh, team::show_code, &Cancellation::default());
    let mut is_new = sign_in(flags.get_flag("force"))?;
    // The server may no longer take a token that has not expired.
    if !is_new && ask_who(&config).is_err_and(|error| error.code == Code::Unauthorized) {
        is_new = sign_in(true)?;
    }
    whoami(&config, flags)?;
    terminal::note(match (is_new, remote.login()?) {
        (true, _) => "Signed in. Programs that are already running in this workspace are too.",
        (false, Some(_)) => "You were already signed in. To change accounts, add --force.",
        (false, None) => "This server needs no login.",
    });
    Ok(ExitCode::SUCCESS)
}

pub(super) fn logout(flags: &ArgMatches) -> Result<ExitCode> {
    let config = Config::read(Some(flags))?;
    let team = team(&config)?;
    let remote = team.remote(&config.workspace, User::Command)?;
    refuse_with_a_token(team)?;
    let ended = remote.sign_out(flags.get_flag("all"))?;
    let row = |Logout { workspace, revoked, .. }: &Logout| json!({"workspace": workspace, "revoked": *revoked == Ok(true)});
    let line = |one: &Logout| format!("Signed out of {} for {}", team.server, one.workspace);
    terminal::print(&match (flags.get_flag("json"), ended.is_empty()) {
        (true, _) => json!({"signed_out": Value::from_iter(ended.iter().map(row))}).to_string(),
        (false, true) => format!("You were not signed in to {} here", team.server),
        (false, false) => {
            terminal::escape_controls(&Vec::from_iter(ended.iter().map(line)).join("\n"))
                .into_owned()
        }
    })?;
    for Logout { revoked, .. } in &ended {
        let why = match revoked {
            Ok(true) => continue,
            Ok(false) => "The identity server offers no way to",
            Err(error) => &error.message,
        };
        terminal::note(&format!("note: The token is deleted here, but was not revoked. {why}"));
    }
    Ok(ExitCode::SUCCESS)
}

/// Asking who one is never starts a login.
pub(super) fn ask_who(config: &Config) -> Result<(Identity, Option<Login>)> {
    let routed = config.client_of(config.service()?, User::Screen);
    let client: &dyn Client = &routed;
    let identity = client.run(&dayshift_api::access::Whoami::default())?;
    let login = routed.remote()?.map(|remote| remote.login()).transpose()?;
    Ok((identity, login.flatten()))
}

/// The operation `whoami`, which for people also tells what only this machine knows.
pub(super) fn run_whoami(config: &Config, _: Value, flags: &ArgMatches) -> Result<ExitCode> {
    whoami(config, flags)
}

fn whoami(config: &Config, flags: &ArgMatches) -> Result<ExitCode> {
    let (identity, login) = ask_who(config)?;
    if flags.get_flag("json") {
        terminal::print(&json!(identity).to_string())?;
        return Ok(ExitCode::SUCCESS);
    }
    let Identity { name, id, email, workspace, role, expires, .. } = identity;
    let server = config.team.as_ref().map(|team| team.server.to_string());
    let renews = if login.as_ref().is_some_and(|it| it.renews) { " (renews itself)" } else { "" };
    let rows = [
        ("server", server.or(Some("none: work is kept on this machine".to_owned()))),
        ("name", Some(name.clone())),
        ("email", email.filter(|email| *email != name)),
        ("id", Some(id).filter(|id| *id != name)),
        ("workspace", Some(workspace)),
        ("role", Some(role.map_or("none: ask one of its admins".to_owned(), |it| it.to_string()))),
        ("expires", expires.map(|at| format!("{at}{renews}"))),
        ("login for", login.map(|login| login.workspace)),
    ];
    let rows = rows.into_iter().filter_map(|(name, value)| Some(vec![name.to_owned(), value?]));
    terminal::print(&terminal::escape_controls(&render::table(rows)))?;
    Ok(ExitCode::SUCCESS)
}
