//! Reading a PostgreSQL URL as libpq does. No message here repeats any of it, since it holds a
//! password.

use std::net::IpAddr;

use dayshift_api::{Error, Result};
use tokio_postgres::Config;
use tokio_postgres::config::{LoadBalanceHosts, SslMode};

use super::tls::Trust;

/// These come before the URL's own options, which therefore win.
const DEFAULTS: &str =
    "application_name=dayshift&keepalives_idle=15&keepalives_interval=5&tcp_user_timeout=30000";

/// libpq's options that would be unsafe to ignore.
const UNSUPPORTED: &str = "client_encoding gssdelegation gssencmode gsslib krbsrvname passfile \
    replication require_auth requirepeer service ssl_max_protocol_version \
    ssl_min_protocol_version sslcert sslcertmode sslcrl sslcrldir sslkey sslpassword sslsni";

/// One host, and how far to trust it.
#[derive(Debug, PartialEq)]
pub(crate) struct Server {
    pub(crate) config: Config,
    pub(crate) trust: Trust,
    /// Whether it must prove who it is because it is another machine, and no `sslmode` was given.
    pub(crate) is_verified_by_default: bool,
}

/// Where a database is.
pub(crate) struct Address {
    /// In the order in which to try them.
    pub(crate) servers: Vec<Server>,
    /// The URL without its password and options.
    pub(crate) shown: String,
}

impl Address {
    pub(crate) fn parse(url: &str) -> Result<Self> {
        let rest = url.strip_prefix("postgres://").or_else(|| url.strip_prefix("postgresql://"));
        let rest = rest.ok_or_else(|| invalid("it must start with postgres:// or sqlite:"))?;
        let (location, query) = split_query(rest);
        // The driver ends the password at the first `@`, which would show its tail as the host.
        let (user, location) = match location.rsplit_once('@') {
            Some((user, rest)) => (format!("{}@", user.replace('@', "%40")), rest),
            None => (String::new(), location),
        };
        let (hosts, database) = location.split_once('/').unwrap_or((location, ""));
        let options = Options::read(hosts, query)?;
        let common: Config = format!("postgres://{user}/{database}?{}", options.rest.join("&"))
            .parse()
            .map_err(|_| not_understood())?;
        let (names, mut servers): (Vec<_>, Vec<_>) = options.servers(&common)?.into_iter().unzip();
        if common.get_load_balance_hosts() == LoadBalanceHosts::Random {
            fastrand::shuffle(&mut servers);
        }
        let database = common.get_dbname().unwrap_or_default();
        Ok(Self { servers, shown: format!("postgres://{}/{database}", names.join(",")) })
    }
}

/// The options that the driver lacks or reads in its own way, and the `rest` as it spells them.
#[derive(Default)]
struct Options<'a> {
    hosts: Vec<String>,
    addresses: Vec<String>,
    ports: Vec<String>,
    mode: Option<&'a str>,
    /// Whether an older option than `sslmode` asks for TLS.
    requires_tls: bool,
    roots: Option<String>,
    rest: Vec<String>,
}

impl<'a> Options<'a> {
    fn read(hosts: &str, query: &'a str) -> Result<Self> {
        let mut options = Self { rest: vec![DEFAULTS.to_owned()], ..Self::default() };
        let list =
            |value: &str| -> Vec<String> { decoded(value).split(',').map(str::to_owned).collect() };
        for option in query.split('&').filter(|option| !option.is_empty()) {
            let (name, value) = option.split_once('=').ok_or_else(not_understood)?;
            let named = |name: &str| format!("{name}={}", value.replace('@', "%40"));
            match (name, value) {
                // Where libpq keeps only the last of a repeated one, the driver lists them all.
                ("host", _) => options.hosts.extend(list(value)),
                ("hostaddr", _) => options.addresses.extend(list(value)),
                ("port", _) => options.ports.extend(list(value)),
                ("sslmode", _) => options.mode = Some(value),
                ("ssl", "true") | ("requiressl", "1") => options.requires_tls = true,
                ("sslrootcert", _) => options.roots = Some(decoded(value)),
                ("keepalives_count", _) => options.rest.push(named("keepalives_retries")),
                ("fallback_application_name", _) => {
                    options.rest.insert(1, named("application_name"));
                }
                ("target_session_attrs", "primary") => {
                    options.rest.push(format!("{name}=read-write"));
                }
                // These ask for what is so anyway.
                ("client_encoding", "auto" | "UTF8" | "utf8" | "UTF-8" | "utf-8")
                | ("gssencmode", "disable" | "prefer")
                | ("requiressl", "0")
                | ("sslcompression", _)
                | ("sslsni", "1") => {}
                _ if UNSUPPORTED.split(' ').any(|other| other == name) => {
                    return Err(invalid(&format!("its {name} is not supported")));
                }
                _ => options.rest.push(named(name)),
            }
        }
        let (hosts, ports): (Vec<_>, Vec<_>) = hosts.split(',').map(host_and_port).unzip();
        if options.hosts.is_empty() {
            options.hosts = hosts;
        }
        if options.ports.is_empty() {
            options.ports = ports;
        }
        Ok(options)
    }

    /// Unlike libpq, this by default sends a password to no other machine that is unverified.
    fn security(&self, is_local: bool) -> Result<(SslMode, Trust)> {
        let default = match (is_local, self.requires_tls) {
            (false, _) => "verify-full",
            (true, true) => "require",
            (true, false) => "prefer",
        };
        let system = self.roots.as_deref() == Some("system");
        Ok(match (self.mode.unwrap_or(default), self.roots.clone().filter(|_| !system)) {
            ("disable", _) => (SslMode::Disable, Trust::Anyone),
            ("verify-full", roots) => (SslMode::Require, Trust::Host(roots)),
            ("allow" | "prefer" | "require" | "verify-ca", _) if system => {
                (SslMode::Require, Trust::Host(None))
            }
            ("allow" | "prefer", _) => (SslMode::Prefer, Trust::Anyone),
            ("require" | "verify-ca", Some(roots)) => (SslMode::Require, Trust::Issuer(roots)),
            ("require", None) => (SslMode::Require, Trust::Anyone),
            ("verify-ca", None) => return Err(invalid("sslmode=verify-ca needs sslrootcert")),
            _ => {
                return Err(invalid(
                    "sslmode must be disable, prefer, require, verify-ca or verify-full",
                ));
            }
        })
    }

    /// Each server's name, and `common` for it alone: the driver would wait on one for ever.
    fn servers(&self, common: &Config) -> Result<Vec<(String, Server)>> {
        let count = self.hosts.len().max(self.addresses.len());
        if ![1, count].contains(&self.ports.len()) {
            return Err(invalid("it needs one port, or one for each host"));
        }
        let server = |at: usize| -> Result<(String, Server)> {
            let given = |list: &[String]| list.get(at).filter(|it| !it.is_empty()).cloned();
            let mut config = common.clone();
            let address = given(&self.addresses);
            let host = given(&self.hosts).or(address.clone());
            let host = host.ok_or_else(|| invalid("it names no host"))?;
            let port: u16 = match self.ports[at % self.ports.len()].as_str() {
                "" => 5432,
                port => port.parse().map_err(|_| not_understood())?,
            };
            let is_local = is_local(&host) && address.as_deref().is_none_or(is_local);
            let (ssl, trust) = self.security(is_local)?;
            config.ssl_mode(ssl);
            if let Some(address) = address {
                config.hostaddr(address.parse().map_err(|_| not_understood())?);
            } else if host.starts_with('/') {
                // A Unix socket has no TLS, whatever `sslmode` says.
                config.ssl_mode(SslMode::Disable);
            }
            config.host(&host).port(port);
            let is_verified_by_default = self.mode.is_none() && !is_local;
            Ok((format!("{host}:{port}"), Server { config, trust, is_verified_by_default }))
        };
        (0..count).map(server).collect()
    }
}

/// Whether it is a Unix socket's folder, or loopback.
fn is_local(host: &str) -> bool {
    let is_loopback = |address: IpAddr| address.to_canonical().is_loopback();
    host.starts_with('/')
        || host.eq_ignore_ascii_case("localhost")
        || host.parse().is_ok_and(is_loopback)
}

fn host_and_port(server: &str) -> (String, String) {
    let (host, port) = match server.strip_prefix('[').and_then(|it| it.split_once(']')) {
        Some((host, port)) => (host, port.trim_start_matches(':')),
        None => server.split_once(':').unwrap_or((server, "")),
    };
    (decoded(host), decoded(port))
}

/// Splits at the `?` that starts the options, and not at one inside a password.
fn split_query(text: &str) -> (&str, &str) {
    let starts_option = |rest: &str| {
        let value = rest.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
        rest.is_empty() || value.starts_with('=')
    };
    let mut splits = text.match_indices('?').map(|(at, _)| (&text[..at], &text[at + 1..]));
    splits.rfind(|(_, rest)| starts_option(rest)).unwrap_or((text, ""))
}

fn decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn not_understood() -> Error {
    invalid("its port or one of its options is not understood")
}

fn invalid(why: &str) -> Error {
    crate::error::unavailable(
        format!("DAYSHIFT_DATABASE_URL is invalid: {why}"),
        "Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE?sslmode=verify-full",
    )
}
