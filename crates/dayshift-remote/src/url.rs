//! Addresses, and which of them may be sent a secret.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use dayshift_api::{Code, Error, Result};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use ureq::http::Uri;

/// Where a Dayshift server is, in one spelling.
///
/// With no scheme it is `https`, or `http` on loopback. A final `/mcp` is dropped.
///
/// ```
/// let url: dayshift_remote::ServerUrl = "Work.Example.com:443/mcp".parse()?;
/// assert_eq!(url.as_str(), "https://work.example.com");
/// # Ok::<(), dayshift_api::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUrl(String);

impl ServerUrl {
    /// The URL, with no final slash.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether `name` is this server's. Loopback has several spellings, but another port is
    /// another server.
    pub fn is_named(&self, name: &str) -> bool {
        let port_and_path = |url: &Self| {
            let uri = url.0.parse::<Uri>().ok().filter(|_| is_loopback(&url.0))?;
            Some((uri.scheme().cloned(), uri.port_u16(), uri.path().to_owned()))
        };
        name.parse::<Self>().is_ok_and(|named| {
            named == *self
                || port_and_path(&named).is_some_and(|it| Some(it) == port_and_path(self))
        })
    }
}

impl FromStr for ServerUrl {
    type Err = Error;

    /// The text is never repeated in an error, since it may hold a password.
    fn from_str(text: &str) -> Result<Self> {
        let bad = |why: &str| {
            Error::new(Code::InvalidArgument, format!("The server's URL {why}"))
                .with_hint("Write it as https://work.example.com. A token goes in DAYSHIFT_TOKEN")
        };
        let text = text.trim();
        if text.contains(['@', '?', '#']) {
            return Err(bad("may hold no user, password, query or fragment"));
        }
        let (scheme, rest) = match text.split_once("://") {
            Some((scheme, rest)) => (scheme.to_lowercase(), rest),
            None if is_loopback(&format!("http://{text}")) => ("http".to_owned(), text),
            None => ("https".to_owned(), text),
        };
        let usual_port = match scheme.as_str() {
            "http" => 80,
            "https" => 443,
            _ => return Err(bad("must start with https:// or http://")),
        };
        let uri = format!("{scheme}://{rest}").parse::<Uri>().ok();
        let found = uri.as_ref().and_then(|uri| Some((uri.authority()?, uri.path())));
        // Brackets stand only around a whole host.
        let is_host = |host: &str| !host.is_empty() && host.rfind('[').is_none_or(|at| at == 0);
        let (authority, path) =
            found.filter(|(it, _)| is_host(it.host())).ok_or_else(|| bad("names no host"))?;
        let port = match authority.port_u16() {
            Some(port) if port != usual_port => format!(":{port}"),
            None if authority.as_str() != authority.host() => return Err(bad("has a bad port")),
            _ => String::new(),
        };
        let path = path.trim_end_matches('/');
        let path = path.strip_suffix("/mcp").unwrap_or(path).trim_end_matches('/');
        Ok(Self(format!("{scheme}://{}{port}{path}", authority.host().to_lowercase())))
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) fn is_loopback(url: &str) -> bool {
    let uri = url.parse::<Uri>().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
}

pub(crate) fn is_https(url: &str) -> bool {
    url.parse::<Uri>().is_ok_and(|uri| uri.scheme_str() == Some("https"))
}

/// Whether nobody on the network can read what is sent to `url`.
pub(crate) fn is_private(url: &str) -> bool {
    is_https(url) || (url.starts_with("http://") && is_loopback(url))
}

/// A URL that another has sent, without the parts that may be secret.
pub(crate) fn shown(url: &str) -> String {
    let uri = url.parse::<Uri>().unwrap_or_default();
    let scheme = uri.scheme_str().map(|scheme| format!("{scheme}://")).unwrap_or_default();
    let host = uri.authority().and_then(|it| it.as_str().rsplit('@').next()).unwrap_or_default();
    format!("{scheme}{host}{}", uri.path()).chars().take(200).collect()
}

pub(crate) fn encoded(text: &str) -> String {
    const KEPT: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, KEPT).to_string()
}

/// Pairs as a form or a query.
pub(crate) fn form(pairs: &[(&str, &str)]) -> String {
    let pairs = pairs.iter().map(|(name, value)| format!("{}={}", encoded(name), encoded(value)));
    pairs.collect::<Vec<_>>().join("&")
}
