//! As much of HTTP as the pages need.

use jiff::Timestamp;
use maud::Markup;

/// No inline script or style, and nothing from another host.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; form-action 'self'; base-uri 'none'; \
                      frame-ancestors 'none'";

/// What the program that serves the pages knows.
#[derive(Clone, Debug)]
pub struct Host {
    /// The workspace of an address that names none: a name, or a repository's path.
    pub workspace: String,
    /// Where clients reach the server, if that is not where the request was sent.
    pub public_url: Option<String>,
    /// Whether the person has a session to end.
    pub can_sign_out: bool,
    /// Whether the pages are in a window of their own, which has Ctrl+W and serves no MCP.
    pub is_desktop: bool,
}

impl Host {
    /// A server with no sign-in, whose default workspace is this one.
    pub fn new(workspace: impl Into<String>) -> Self {
        let workspace = workspace.into();
        Self { workspace, public_url: None, can_sign_out: false, is_desktop: false }
    }
}

/// What a browser asked for.
#[derive(Clone, Debug)]
pub struct Request {
    /// The path and the query.
    pub target: String,
    /// The body of a POST, as a form encodes it.
    pub form: Option<Vec<u8>>,
    /// Those of [`Self::HEADERS`] that it has.
    pub headers: Vec<(&'static str, String)>,
    /// When it came.
    pub now: Timestamp,
}

impl Request {
    /// The headers that the pages read.
    pub const HEADERS: &[&str] = &["host", "origin", "sec-fetch-site", "x-dayshift-script"];

    /// A GET of a path and query, now.
    pub fn get(target: impl Into<String>) -> Self {
        Self { target: target.into(), form: None, headers: Vec::new(), now: Timestamp::now() }
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| header.1.as_str())
    }

    /// The server's address, as this browser knows it.
    pub(crate) fn origin(&self, host: &Host) -> String {
        let named = || format!("http://{}", self.header("host").unwrap_or("localhost"));
        host.public_url.clone().unwrap_or_else(named)
    }

    /// Whether the browser vouches that one of our pages sent it. No page can set these headers.
    pub(crate) fn is_from_our_page(&self, host: &Host) -> bool {
        match self.header("sec-fetch-site") {
            Some(site) => site == "same-origin",
            None => self.header("origin").is_some_and(|origin| origin == self.origin(host)),
        }
    }
}

/// What to send back.
#[derive(Clone, Debug)]
pub struct Response {
    /// The status.
    pub status: u16,
    /// Names in lower case, and values in ASCII.
    pub headers: Vec<(&'static str, String)>,
    /// The body.
    pub body: String,
}

impl Response {
    pub(crate) fn new(status: u16, kind: &str, body: String) -> Self {
        let headers = [
            ("content-type", format!("{kind}; charset=utf-8")),
            ("content-security-policy", POLICY.to_owned()),
            ("cache-control", "no-store".to_owned()),
            ("referrer-policy", "same-origin".to_owned()),
            ("x-content-type-options", "nosniff".to_owned()),
        ];
        Self { status, headers: headers.into(), body }
    }

    pub(crate) fn html(status: u16, markup: Markup) -> Self {
        Self::new(status, "text/html", markup.into_string())
    }

    pub(crate) fn see_other(address: &impl ToString) -> Self {
        Self::new(303, "text/plain", String::new()).with("location", address.to_string())
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.retain(|header| header.0 != name);
        self.headers.push((name, value.into()));
        self
    }
}
