//! Who may talk to the server: the checks of Host and Origin.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, Uri, header};
use dayshift_api::{Code, Error, Result};

use crate::mcp::rpc::shortened;

#[derive(Debug)]
pub(super) struct Guard {
    pub(super) allowed_hosts: Vec<String>,
    pub(super) loopback_only: bool,
}

impl Guard {
    /// Refuses what a web page on another site could make a browser send, by DNS rebinding or by form.
    pub(super) fn check_source(&self, headers: &HeaderMap) -> Result<()> {
        let text = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let refuse = |what: &str, value: &str| {
            Error::new(Code::Forbidden, format!("The {what} {:?} is not allowed", shortened(value)))
                .with_hint("If that is this server's name, add it to DAYSHIFT_ALLOWED_HOSTS")
        };
        let named = text(header::HOST).unwrap_or_default();
        let host = named.parse().ok().filter(|host| self.is_ours(host));
        let host = host.ok_or_else(|| refuse("Host", &named))?;
        // A form that an app posts into its web view has a null origin. No page can set this header.
        let is_from_no_page = headers.get("sec-fetch-site").is_some_and(|site| site == "none");
        let origin = text(header::ORIGIN).filter(|origin| !(is_from_no_page && origin == "null"));
        let Some(origin) = origin else { return Ok(()) };
        let page = origin.parse::<Uri>().ok().filter(|page| page.scheme().is_some());
        match page.as_ref().and_then(Uri::authority) {
            Some(page) if self.is_our_page(page, &host) => Ok(()),
            _ => Err(refuse("Origin", &origin)),
        }
    }

    /// An address cannot be rebound as a name can, so a server beyond loopback answers to any.
    fn is_ours(&self, host: &Authority) -> bool {
        is_loopback(host)
            || self.is_listed(host)
            || (!self.loopback_only && address(host).is_some())
    }

    /// Another port on this machine is another site.
    fn is_our_page(&self, page: &Authority, host: &Authority) -> bool {
        let same_local_port =
            is_loopback(page) && is_loopback(host) && page.port_u16() == host.port_u16();
        page == host || same_local_port || self.is_listed(page)
    }

    fn is_listed(&self, host: &Authority) -> bool {
        let names = [host.host(), host.as_str()];
        self.allowed_hosts
            .iter()
            .any(|allowed| names.iter().any(|name| allowed.eq_ignore_ascii_case(name)))
    }
}

/// Whether the request's Host is this machine, under a name that means so everywhere.
pub(super) fn names_loopback(headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST).and_then(|host| host.as_bytes().try_into().ok());
    host.is_some_and(|host| is_loopback(&host))
}

fn address(host: &Authority) -> Option<IpAddr> {
    host.host().trim_matches(['[', ']']).parse().ok()
}

fn is_loopback(host: &Authority) -> bool {
    host.host().eq_ignore_ascii_case("localhost")
        || address(host).is_some_and(|ip| ip.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard(loopback_only: bool) -> Guard {
        Guard { allowed_hosts: vec!["time.example".into()], loopback_only }
    }

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        let given = pairs.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect()
    }

    #[test]
    fn only_our_own_names_and_pages_pass() {
        for (loopback_only, host, origin, passes) in [
            (true, "127.0.0.1:7", "", true),
            (true, "[::1]:7", "http://[::1]:7", true),
            (true, "127.0.0.1:7", "http://LOCALHOST:7", true),
            (true, "Time.Example:443", "https://time.example", true),
            (false, "192.0.2.1:7", "http://192.0.2.1:7", true),
            (true, "192.0.2.1:7", "", false),
            (true, "", "", false),
            (false, "other.example:7", "", false),
            (true, "localhost.other.example", "", false),
            (true, "localhost:7", "http://other.example:7", false),
            (true, "localhost:7", "http://localhost:8", false),
            (true, "localhost:7", "null", false),
            (false, "192.0.2.1:7", "http://localhost:7", false),
            (false, "192.0.2.1:7", "http://192.0.2.2:7", false),
        ] {
            let checked =
                guard(loopback_only).check_source(&headers(&[("host", host), ("origin", origin)]));
            assert_eq!(checked.is_ok(), passes, "{host} {origin}");
        }
    }
}
