//! A server with no token and no provider is for the account that started it.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod account;

use axum::http::request::Parts;
use axum::http::{Version, header};
use dayshift_api::{Code, Error, Result};

pub(in crate::http) use account::OwnAccount;

use crate::http::guard;

/// Headers by which proxies and tunnels announce themselves, besides `X-Forwarded-*`.
const PROXY_HEADERS: &[&str] = &["forwarded", "via", "x-real-ip", "cf-connecting-ip"];

/// Refuses a request, unless the account that started the server sent it itself.
pub(super) fn check(is_own_account: bool, head: &Parts) -> Result<()> {
    let cause = if !is_own_account {
        "This server is only for the account that started it"
    } else if is_relayed(head) {
        "This server has no token, so it takes no request through a proxy or under another name"
    } else {
        return Ok(());
    };
    Err(Error::new(Code::Forbidden, cause)
        .with_hint("To share it, start it with DAYSHIFT_TOKEN set to a long random secret"))
}

/// A proxy that the owner runs connects as the owner, on behalf of anyone.
fn is_relayed(head: &Parts) -> bool {
    let headers = &head.headers;
    let is_a_proxys =
        |name: &str| name.starts_with("x-forwarded-") || PROXY_HEADERS.contains(&name);
    // nginx adds no header unless it is told to, but this is how it asks.
    let is_bare_nginx = head.version == Version::HTTP_10
        && headers.get(header::CONNECTION).is_some_and(|value| value == "close");
    is_bare_nginx
        || headers.keys().any(|name| is_a_proxys(name.as_str()))
        || !guard::names_loopback(headers)
}
