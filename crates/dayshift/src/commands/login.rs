//! `dayshift login`, `logout` and `whoami`.

use std::process::ExitCode;

use clap::{ArgMatches, Command};
use dayshift_api::access::Identity;
use dayshift_api::{Cancellation, Client, Code, Error, Result};
use dayshift_remote::{Login, Logout};
use serde_json::{Value, json};

use super::switch;
use crate::config::Config;
use crate::render;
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
    if !is_new && fetch_identity(&config).is_err_and(|error| error.code == Code::Unauthorized) {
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
    if flags.get_flag("json") {
        let rows: Vec<Value> = ended
            .iter()
            .map(|it| json!({"workspace": it.workspace, "revoked": it.revoked == Ok(true)}))
            .collect();
        terminal::print(&json!({"signed_out": rows}).to_string())?;
    } else if ended.is_empty() {
        terminal::print(&format!("You were not signed in to {} here", team.server))?;
    } else {
        for Logout { workspace, .. } in &ended {
            let line = format!("Signed out of {} for {workspace}", team.server);
            terminal::print(&terminal::escape_controls(&line))?;
        }
    }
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
pub(super) fn fetch_identity(config: &Config) -> Result<(Identity, Option<Login>)> {
    let routed = config.client_of(config.service()?, User::Screen);
    let client: &dyn Client = &routed;
    let identity = client.run(&dayshift_api::access::Whoami::default())?;
    let login = match routed.remote()? {
        Some(remote) => remote.login()?,
        None => None,
    };
    Ok((identity, login))
}

/// The operation `whoami`, which for people also tells what only this machine knows.
pub(super) fn run_whoami(config: &Config, _: Value, flags: &ArgMatches) -> Result<ExitCode> {
    whoami(config, flags)
}

fn whoami(config: &Config, flags: &ArgMatches) -> Result<ExitCode> {
    let (identity, login) = fetch_identity(config)?;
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
