//! Addresses, and which of them may be sent a secret.

use std::fmt;
use std::str::FromStr;

use dayshift_api::{Code, Error, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::{Host, ParseError, Position, Url};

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
pub struct ServerUrl(Url);

impl ServerUrl {
    /// The URL, with no final slash.
    pub fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    pub(crate) fn url(&self) -> &Url {
        &self.0
    }

    /// Whether `name` is this server's. Loopback has several spellings, but another port is
    /// another server.
    pub fn is_named(&self, name: &str) -> bool {
        let Ok(Self(named)) = name.parse() else { return false };
        let ours = &self.0;
        let is_same_host =
            named.host() == ours.host() || (has_loopback_host(&named) && has_loopback_host(ours));
        is_same_host
            && named.scheme() == ours.scheme()
            && named.port() == ours.port()
            && named.path() == ours.path()
    }
}

impl FromStr for ServerUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let with_scheme = if text.contains(":/") {
            text.to_owned()
        } else if is_loopback(&format!("http://{text}")) {
            format!("http://{text}")
        } else {
            format!("https://{text}")
        };
        let mut url = parse_base_url(&with_scheme).map_err(|why| {
            Error::new(Code::InvalidArgument, format!("The server's URL {why}"))
                .with_hint("Write it as https://work.example.com. A token goes in DAYSHIFT_TOKEN")
        })?;
        let path = url.path().trim_end_matches('/');
        let path = path.strip_suffix("/mcp").unwrap_or(path).trim_end_matches('/').to_owned();
        url.set_path(&path);
        Ok(Self(url))
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Reads an HTTP or HTTPS address with no user, password, query or fragment.
///
/// The error completes "The URL ...". It never repeats the text, which may hold a password.
pub fn parse_base_url(text: &str) -> Result<Url, &'static str> {
    if text.contains(['@', '?', '#']) {
        return Err("may hold no user, password, query or fragment");
    }
    match parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        Ok(_) | Err(ParseError::RelativeUrlWithoutBase) => {
            Err("must start with https:// or http://")
        }
        Err(ParseError::InvalidPort) => Err("has a bad port"),
        Err(_) => Err("names no host"),
    }
}

/// Refuses what the URL standard would silently mend, since a terminal or another program may read
/// the same text differently.
pub(crate) fn parse(text: &str) -> Result<Url, ParseError> {
    if !text.contains("://") {
        return Err(ParseError::RelativeUrlWithoutBase);
    }
    if text.contains(|sign: char| sign.is_whitespace() || sign.is_control() || sign == '\\') {
        return Err(ParseError::InvalidDomainCharacter);
    }
    Url::parse(text)
}

pub(crate) fn has_loopback_host(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

pub(crate) fn is_loopback(url: &str) -> bool {
    parse(url).is_ok_and(|url| has_loopback_host(&url))
}

pub(crate) fn is_https(url: &str) -> bool {
    parse(url).is_ok_and(|url| url.scheme() == "https")
}

/// Whether nobody on the network can read what is sent to `url`: it is HTTPS, or HTTP on loopback.
pub fn is_private(url: &str) -> bool {
    let Ok(url) = parse(url) else { return false };
    url.scheme() == "https" || (url.scheme() == "http" && has_loopback_host(&url))
}

/// A URL that another has sent, without the parts that may be secret.
pub(crate) fn redacted(url: &str) -> String {
    let Ok(url) = parse(url) else { return "an invalid URL".to_owned() };
    let host_and_path = &url[Position::BeforeHost..Position::AfterPath];
    format!("{}://{host_and_path}", url.scheme()).chars().take(200).collect()
}

/// A space becomes `%20`. A form's `+` is read literally by some servers, in a client's secret.
pub(crate) fn encoded(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// Pairs as a form or a query.
pub(crate) fn form(pairs: &[(&str, &str)]) -> String {
    let pairs = pairs.iter().map(|(name, value)| format!("{}={}", encoded(name), encoded(value)));
    pairs.collect::<Vec<_>>().join("&")
}
