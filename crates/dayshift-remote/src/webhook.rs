//! A URL to post messages to. Its path is as good as a password, so only its host is ever shown.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use dayshift_api::{Code, Error, Result};
use percent_encoding::percent_decode_str;
use ureq::http::Method;
use url::{Position, Url};

use crate::address;
use crate::secret::Secret;
use crate::transport::{HttpClient, RequestOptions};

/// Where to post, and with which credential.
#[derive(Clone)]
pub struct Webhook {
    /// With no user or password.
    url: Url,
    authorization: Option<Secret>,
}

impl Webhook {
    /// A user and password in `url` are sent as HTTP Basic, and a `token` as a bearer token.
    ///
    /// The error says what is wrong, and never repeats either.
    pub fn new(url: &str, token: Option<&str>) -> Result<Self, &'static str> {
        let url = address::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url =
            url.ok_or("The URL must start with https:// or http://, and have no spaces")?;
        let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
        let basic = BASE64_STANDARD.encode(Vec::from_iter(percent_decode_str(&pair)));
        let authorization = match token {
            Some(token) => Some(Secret::new(format!("Bearer {token}"))),
            None => (pair != ":").then(|| Secret::new(format!("Basic {basic}"))),
        };
        if authorization.as_ref().is_some_and(|secret| !secret.is_sendable()) {
            return Err("The token holds a control character");
        }
        // These fail only for a URL with no host.
        let _ = url.set_username("");
        let _ = url.set_password(None);
        Ok(Self { url, authorization })
    }

    /// The host's name.
    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    /// Whether nobody on the network can read what is posted.
    pub fn is_private(&self) -> bool {
        address::is_private(self.url.as_str())
    }

    /// Posts `body`. A redirect is a failure, and is not followed. The answer's body, which might
    /// repeat the URL, is not read.
    pub fn post(&self, headers: &[(&str, &str)], body: &[u8]) -> Result<()> {
        let authorization = self.authorization.iter().map(|it| ("authorization", it.reveal()));
        let headers = Vec::from_iter(headers.iter().copied().chain(authorization));
        let options = RequestOptions::default();
        let sent =
            HttpClient::default().send(Method::POST, self.url.as_str(), &headers, body, options);
        let why = match sent.map(|response| response.status()) {
            Ok(status) if status.is_success() => return Ok(()),
            Ok(status) if status.is_redirection() => {
                format!("{self} answered {status}, and redirects are not followed")
            }
            Ok(status) => format!("{self} answered {status}"),
            Err(error) => format!("No answer from {self}: {}", error.cause),
        };
        Err(Error::new(Code::Unavailable, why))
    }
}

/// `text` as a header's value: as it is if that is safe, and otherwise as an RFC 2047 encoded word.
pub fn header_text(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("=?");
    if is_plain { text.to_owned() } else { format!("=?UTF-8?B?{}?=", BASE64_STANDARD.encode(text)) }
}

impl fmt::Display for Webhook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url[..Position::AfterPort])
    }
}

impl fmt::Debug for Webhook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Webhook({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_host_is_shown() {
        let webhook =
            Webhook::new("https://ann:p%40ss@example.com:8443/topic?auth=1", None).unwrap();
        assert_eq!(format!("{webhook:?}"), "Webhook(https://example.com:8443)");
        assert_eq!(webhook.authorization.unwrap().reveal(), "Basic YW5uOnBAc3M=");
    }

    #[test]
    fn what_cannot_be_sent_is_refused() {
        for url in ["example.com/topic", "ftp://example.com", "https://example.com/a b"] {
            assert!(Webhook::new(url, None).is_err(), "{url}");
        }
        assert!(Webhook::new("https://example.com", Some("a\r\nb")).is_err());
    }

    #[test]
    fn a_header_holds_any_text_as_text() {
        assert_eq!(header_text("shop: 2 TODOs need you"), "shop: 2 TODOs need you");
        assert_eq!(header_text("é\r\n"), "=?UTF-8?B?w6kNCg==?=");
        assert_eq!(header_text("=?"), "=?UTF-8?B?PT8=?=");
    }
}
