//! `dayshift health`: a readiness probe for images that hold no other program.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command};
use dayshift_api::Result;
use dayshift_remote::{HttpClient, RequestOptions};

use crate::team::{Team, User};
use crate::terminal;

const TIMEOUT: Duration = Duration::from_secs(5);

pub(super) fn define(command: Command) -> Command {
    command.about("Exit with 0 if a running `dayshift serve` is ready").arg(
        Arg::new("address").help(
            "Its host and port, or its URL [default: DAYSHIFT_SERVER, else where `serve` listens]",
        ),
    )
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    let given = flags.get_one::<String>("address");
    let team = match given {
        Some(url) if url.starts_with("https://") => Team::read(Some(url.clone()))?,
        Some(_) => None,
        None => Team::read(flags.get_one("server").cloned())?,
    };
    match team {
        // No token is sent, so plain HTTP gives nothing away.
        Some(team) => Team { allow_http: true, ..team }.remote("", User::Screen)?.check_ready()?,
        None => check_listener(given)?,
    }
    terminal::print(if flags.get_flag("json") { r#"{"status":"ok"}"# } else { "ready" })?;
    Ok(ExitCode::SUCCESS)
}

fn check_listener(given: Option<&String>) -> Result<()> {
    let mut address = super::serve::address(given)?;
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    probe(address)
        .map_err(|error| terminal::failure(&format!("No server is ready at {address}"), &error))
}

fn probe(address: SocketAddr) -> io::Result<()> {
    let options =
        RequestOptions { timeout: TIMEOUT, use_proxy: false, ..RequestOptions::default() };
    let status = HttpClient::default().open(&format!("http://{address}/readyz"), options)?.status();
    if status != 200 {
        return Err(io::Error::other(format!("it answered {status}")));
    }
    Ok(())
}
