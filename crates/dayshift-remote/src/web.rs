//! HTTP and HTTPS, with bounds on time and size.

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fmt, mem};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use dayshift_api::{Code, Error, Result};
use serde::de::DeserializeOwned;
use ureq::http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE};
use ureq::http::request::Builder;
use ureq::http::{HeaderMap, Request};
use ureq::tls::{Certificate, TlsConfig};
use ureq::{Agent, AsSendBody, Timeout};

use crate::url;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// How long each part of an exchange may take, and how large its answer may be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub(crate) time: Duration,
    pub(crate) bytes: u64,
}

impl Bounds {
    /// For metadata, keys and tokens.
    pub(crate) const SMALL: Self = Self { time: Duration::from_secs(10), bytes: 1 << 20 };
}

/// An HTTP client that trusts what the system trusts and follows no redirect.
///
/// Making one costs nothing. Its clones share their connections.
#[derive(Clone, Default)]
pub struct Web(Arc<[[OnceLock<Agent>; 2]; 2]>);

/// What a server answered.
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The whole body.
    pub body: Vec<u8>,
    headers: HeaderMap,
}

impl Reply {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The parser's complaint is dropped, since it may quote a secret.
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.body).ok()
    }
}

/// Why there is no reply.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) cause: String,
    /// Whether the request may have arrived.
    pub(crate) sent: bool,
    /// Whether another try would end the same way.
    pub(crate) lasting: bool,
}

impl Web {
    /// Reads a JSON document of up to 1 MB. Any failure is [`Code::Unavailable`].
    pub fn get_json<T: DeserializeOwned>(&self, url: &str) -> Result<T> {
        let reply = self.get(url).map_err(|failure| unreachable(url, &failure))?;
        let why = match reply.status {
            200 => "is not the JSON document that was expected".to_owned(),
            status => format!("answered with status {status}"),
        };
        let found = reply.json().filter(|_| reply.status == 200);
        found.ok_or_else(|| Error::new(Code::Unavailable, format!("{} {why}", url::shown(url))))
    }

    /// Sends a form, with a client's id and secret if `basic` gives them. Any status is a reply.
    pub fn post_form(
        &self,
        url: &str,
        form: &[(&str, &str)],
        basic: Option<(&str, &str)>,
    ) -> Result<Reply> {
        let mut request = Request::post(url)
            .header(ACCEPT, "application/json")
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        if let Some((id, secret)) = basic {
            let pair = format!("{}:{}", url::encoded(id), url::encoded(secret));
            request =
                request.header(AUTHORIZATION, format!("Basic {}", BASE64_STANDARD.encode(pair)));
        }
        let sent = self.send(request, url::form(form).as_bytes(), Bounds::SMALL);
        sent.map_err(|failure| unreachable(url, &failure))
    }

    pub(crate) fn get(&self, url: &str) -> Result<Reply, Failure> {
        self.send(Request::get(url).header(ACCEPT, "application/json"), (), Bounds::SMALL)
    }

    pub(crate) fn send(
        &self,
        request: Builder,
        body: impl AsSendBody,
        bounds: Bounds,
    ) -> Result<Reply, Failure> {
        let request = request.body(body).map_err(ureq::Error::from)?;
        let agent = self.agent(&request.uri().to_string());
        let time = Some(bounds.time);
        let request = agent.configure_request(request).timeout_send_request(time);
        let request = request.timeout_send_body(time).timeout_recv_response(time);
        let mut response = agent.run(request.timeout_recv_body(time).build())?;
        let mut body = Vec::new();
        let read = response.body_mut().as_reader().take(bounds.bytes + 1).read_to_end(&mut body);
        if read.map_err(ureq::Error::from)? as u64 > bounds.bytes {
            let cause = format!("its answer is larger than {} MB", bounds.bytes >> 20);
            return Err(Failure { cause, sent: true, lasting: true });
        }
        let headers = mem::take(response.headers_mut());
        Ok(Reply { status: response.status().as_u16(), body, headers })
    }

    fn agent(&self, url: &str) -> &Agent {
        let is_https = url::is_https(url);
        let is_loopback = url::is_loopback(url);
        self.0[usize::from(is_https)][usize::from(is_loopback)].get_or_init(|| {
            let config = Agent::config_builder()
                .tls_config(tls(is_https))
                .user_agent(concat!("dayshift/", env!("CARGO_PKG_VERSION")))
                .http_status_as_error(false)
                .max_redirects(0)
                .timeout_connect(Some(CONNECT_TIMEOUT));
            // What is meant for this machine must not leave it for the proxy in HTTP_PROXY.
            if is_loopback { config.proxy(None) } else { config }.build().into()
        })
    }
}

/// Reading the system's roots takes milliseconds, so plain HTTP goes without.
#[expect(deprecated, reason = "ring is the one provider that is built")]
fn tls(with_roots: bool) -> TlsConfig {
    let roots = with_roots.then(|| rustls_native_certs::load_native_certs().certs);
    let roots = roots.iter().flatten().map(|root| Certificate::from_der(root).to_owned());
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(roots.into())
        .build()
}

fn unreachable(url: &str, failure: &Failure) -> Error {
    Error::new(Code::Unavailable, format!("No answer from {}: {}", url::shown(url), failure.cause))
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use io::ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
        use ureq::Error as E;
        let (sent, lasting) = match &error {
            E::Io(error) => match error.get_ref().and_then(|inner| inner.downcast_ref()) {
                Some(rustls::Error::InvalidCertificate(_) | rustls::Error::InvalidMessage(_)) => {
                    (false, true)
                }
                _ => {
                    let no_way = [ConnectionRefused, HostUnreachable, NetworkUnreachable];
                    // A failed look-up has no kind of its own.
                    let no_name = error.to_string().starts_with("failed to lookup");
                    (!no_way.contains(&error.kind()) && !no_name, false)
                }
            },
            E::HostNotFound | E::ConnectionFailed | E::ConnectProxyFailed(_) => (false, false),
            E::Timeout(Timeout::Resolve | Timeout::Connect) => (false, false),
            E::Http(_) | E::BadUri(_) | E::Rustls(_) | E::Tls(_) => (false, true),
            _ => (true, false),
        };
        let cause = match error {
            E::Io(error) => error.to_string(),
            E::Timeout(_) => "it took too long".to_owned(),
            E::BadUri(_) => "that is no URL".to_owned(),
            other => other.to_string(),
        };
        Self { cause, sent, lasting }
    }
}

impl fmt::Debug for Web {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Web").finish_non_exhaustive()
    }
}

/// The body may hold tokens, so it is left out.
impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply").field("status", &self.status).finish_non_exhaustive()
    }
}
