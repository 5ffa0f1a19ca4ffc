//! `dayshift serve`.

mod descriptors;
mod heaps;
mod launch;
mod operating;

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Arg, ArgMatches, Command};
use dayshift_api::Result;
use dayshift_server::http::{self, Oidc, Options, Token};

use crate::config::Config;
use crate::environment;
use crate::{terminal, workspace};

const DEFAULT_ADDRESS: &str = "127.0.0.1:7420";

pub(super) fn define(command: Command) -> Command {
    let help = format!(
        "Where to listen; beyond loopback this needs DAYSHIFT_TOKEN or DAYSHIFT_OIDC_ISSUER \
         [env: DAYSHIFT_LISTEN] [default: {DEFAULT_ADDRESS}]"
    );
    let listen = Arg::new("listen").long("listen").value_name("ADDRESS").help(help);
    command.about("Serve the web pages, MCP and the API over HTTP").arg(listen)
}

pub(super) fn run(flags: &ArgMatches) -> Result<ExitCode> {
    heaps::limit();
    let mut config = Config::read(Some(flags))?;
    // The only folder that a server looks at is its own default.
    config.settings.workspace = workspace::resolve(&config.workspace)?;
    let only = Some(config.settings.workspace.clone());
    config.settings.repositories = Some(Arc::new(workspace::Disk { only }));
    let address = address(flags.get_one("listen"))?;
    let mut options = Options::new(address);
    options.toolsets = config.toolsets;
    options.rate_limit = config.rate_limit;
    options.workspace = config.settings.workspace.clone();
    options.owner = config.settings.owner.clone();
    options.has_no_project = config.has_no_project();
    options.token = environment::variable(crate::team::TOKEN).map(Token::new);
    options.launch_secret = launch::is_wanted()?;
    options.oidc = Oidc::read(environment::variable)?;
    options.public_url =
        environment::variable("DAYSHIFT_PUBLIC_URL").map(|url| url.parse()).transpose()?;
    let hosts = environment::variable("DAYSHIFT_ALLOWED_HOSTS").unwrap_or_default();
    options.allowed_hosts =
        hosts.split([',', ' ']).filter(|host| !host.is_empty()).map(str::to_owned).collect();

    operating::read(&mut config.settings, &mut options)?;
    descriptors::share(&mut config.settings, &mut options);
    let log = options.log.clone();
    log.install_with_spans();
    let mut launch_file = None;
    let announce = |address, secret: Option<&str>| {
        let saved = match secret {
            Some(secret) => Some(launch::save(address, secret)?),
            None => None,
        };
        log.announce(&format!(
            "Dayshift is listening on http://{address} (open that in a browser; MCP at /mcp)"
        ));
        if let Some((file, words)) = saved {
            log.announce(&words);
            launch_file = Some(file);
        }
        Ok(())
    };
    // Nobody runs `doctor` on a server, so a bad setting stops it.
    crate::notify::read()?;
    let runner = config.runner()?;
    let service = runner.service();
    let worker = crate::runner::worker(&runner);
    if let Some(worker) = &worker {
        worker.start();
    }
    http::serve(&service, options, announce)
        .map_err(|error| terminal::failure(&format!("Cannot listen on {address}"), &error))?;
    log.announce("Dayshift has stopped");
    Ok(ExitCode::SUCCESS)
}

/// The server's address: the one given, else the setting, else the default. A bare port is on loopback.
pub(super) fn address(given: Option<&String>) -> Result<SocketAddr> {
    let (source, text) = match given {
        Some(text) => ("address", text.clone()),
        None => (
            "DAYSHIFT_LISTEN",
            environment::variable("DAYSHIFT_LISTEN").unwrap_or_else(|| DEFAULT_ADDRESS.into()),
        ),
    };
    if let Ok(port) = text.parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let host_and_port = text.trim_start_matches("http://").split('/').next().unwrap_or_default();
    // `localhost` has an address of each kind, and more clients reach the IPv4 one.
    let found =
        host_and_port.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| {
        environment::bad_setting(
            source,
            &text,
            &format!("a host and port such as {DEFAULT_ADDRESS}"),
        )
    })
}
