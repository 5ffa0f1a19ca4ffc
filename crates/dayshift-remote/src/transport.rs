//! The HTTP client of every Dayshift program: TLS roots, proxies, redirects, and limits on time
//! and size.

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, mem};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use dayshift_api::{Code, Error, Result};
use serde::de::DeserializeOwned;
use ureq::http::header::{AUTHORIZATION, CONTENT_TYPE};
use ureq::http::{HeaderMap, Method, Request, Response};
use ureq::tls::{Certificate, TlsConfig};
use ureq::{Agent, AsSendBody, Body, Timeout};

use crate::address;

const ACCEPT_JSON: (&str, &str) = ("accept", "application/json");
const MAX_REDIRECTS: u32 = 10;

/// For metadata, keys and tokens.
const MAX_DOCUMENT_BYTES: u64 = 1 << 20;

/// What one request needs. The default suits a small document.
#[derive(Clone, Copy, Debug)]
pub struct RequestOptions {
    /// How long connecting may take.
    pub connect_timeout: Duration,
    /// How long sending, waiting for the answer, and any silence within it may each take.
    pub timeout: Duration,
    /// How long the answer's body may take, if not `timeout`.
    pub body_timeout: Option<Duration>,
    /// Whether redirects are followed. Leave it off for a request that carries a credential.
    pub follow_redirects: bool,
    /// Whether the environment's proxy is used. It never is for a request that stays on loopback.
    pub use_proxy: bool,
}

impl Default for RequestOptions {
    fn default() -> Self {
        Self {
            connect_timeout: Duration::from_secs(5),
            timeout: Duration::from_secs(10),
            body_timeout: None,
            follow_redirects: false,
            use_proxy: true,
        }
    }
}

/// An HTTP client that trusts what the system trusts, as a company's proxy needs.
///
/// Making one costs nothing. Its clones share their connections.
#[derive(Clone, Default)]
pub struct HttpClient(Arc<Mutex<HashMap<AgentKind, Agent>>>);

/// The settings that ureq must have for a whole agent, if it is to reuse connections.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct AgentKind {
    /// Reading the system's roots takes milliseconds, so plain HTTP goes without.
    has_roots: bool,
    has_proxy: bool,
}

/// What a server answered.
pub struct Reply {
    /// The HTTP status.
    pub status: u16,
    /// The whole body.
    pub body: Vec<u8>,
    headers: HeaderMap,
}

/// Why there is no reply.
#[derive(Debug)]
pub(crate) struct TransportError {
    pub(crate) cause: String,
    pub(crate) may_have_arrived: bool,
    /// Whether another try would end the same way.
    pub(crate) is_permanent: bool,
}

impl HttpClient {
    /// Reads a JSON document of up to 1 MB. Any failure is [`Code::Unavailable`].
    pub fn get_json<T: DeserializeOwned>(&self, url: &str) -> Result<T> {
        let reply = self.get(url).map_err(|error| unreachable(url, &error))?;
        let unusable =
            |why: &str| Error::new(Code::Unavailable, format!("{} {why}", address::redacted(url)));
        if reply.status != 200 {
            return Err(unusable(&format!("answered with status {}", reply.status)));
        }
        reply.json().ok_or_else(|| unusable("is not the JSON document that was expected"))
    }

    /// Sends a form, with a client's id and secret if `basic` gives them. Any status is a reply.
    pub fn post_form(
        &self,
        url: &str,
        form: &[(&str, &str)],
        basic: Option<(&str, &str)>,
    ) -> Result<Reply> {
        let mut headers =
            vec![ACCEPT_JSON, (CONTENT_TYPE.as_str(), "application/x-www-form-urlencoded")];
        let authorization = basic.map(|(id, secret)| basic_authorization(id, secret));
        if let Some(authorization) = &authorization {
            headers.push((AUTHORIZATION.as_str(), authorization));
        }
        let body = address::form(form);
        self.post(url, &headers, body.as_bytes(), RequestOptions::default(), MAX_DOCUMENT_BYTES)
            .map_err(|error| unreachable(url, &error))
    }

    /// Starts a GET, and leaves its body for the caller to read and bound. Any status is a response.
    pub fn open(&self, url: &str, options: RequestOptions) -> io::Result<Response<Body>> {
        self.send(Method::GET, url, &[], (), options).map_err(|error| io::Error::other(error.cause))
    }

    pub(crate) fn get(&self, url: &str) -> Result<Reply, TransportError> {
        let response =
            self.send(Method::GET, url, &[ACCEPT_JSON], (), RequestOptions::default())?;
        Reply::read(response, MAX_DOCUMENT_BYTES)
    }

    pub(crate) fn post(
        &self,
        url: &str,
        headers: &[(&str, &str)],
        body: &[u8],
        options: RequestOptions,
        max_reply_bytes: u64,
    ) -> Result<Reply, TransportError> {
        let response = self.send(Method::POST, url, headers, body, options)?;
        Reply::read(response, max_reply_bytes)
    }

    pub(crate) fn send(
        &self,
        method: Method,
        url: &str,
        headers: &[(&str, &str)],
        body: impl AsSendBody,
        options: RequestOptions,
    ) -> Result<Response<Body>, TransportError> {
        // ureq gets the parsed spelling, so it connects to the very host that our checks saw.
        let url = address::parse(url).map_err(|error| ureq::Error::BadUri(error.to_string()))?;
        let mut request = Request::builder().method(method).uri(url.as_str());
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let request = request.body(body).map_err(ureq::Error::from)?;

        // A redirect may lead anywhere.
        let stays_on_loopback = address::has_loopback_host(&url) && !options.follow_redirects;
        let agent = self.agent(AgentKind {
            has_roots: url.scheme() == "https" || options.follow_redirects,
            has_proxy: options.use_proxy && !stays_on_loopback,
        });
        let timeout = Some(options.timeout);
        let request = agent
            .configure_request(request)
            .max_redirects(if options.follow_redirects { MAX_REDIRECTS } else { 0 })
            .timeout_connect(Some(options.connect_timeout))
            .timeout_send_request(timeout)
            .timeout_send_body(timeout)
            .timeout_recv_response(timeout)
            .timeout_per_read(timeout)
            .timeout_recv_body(options.body_timeout.or(timeout))
            .build();
        Ok(agent.run(request)?)
    }

    fn agent(&self, kind: AgentKind) -> Agent {
        let mut agents = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        agents.entry(kind).or_insert_with(|| new_agent(kind)).clone()
    }
}

#[expect(deprecated, reason = "ring is the one provider that is built")]
fn new_agent(kind: AgentKind) -> Agent {
    let roots =
        if kind.has_roots { rustls_native_certs::load_native_certs().certs } else { Vec::new() };
    let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned());
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(roots.into())
        .build();
    let mut config = Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("dayshift/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0);
    if !kind.has_proxy {
        config = config.proxy(None);
    }
    config.build().into()
}

/// OAuth has each part percent-encoded first (RFC 6749, section 2.3.1).
fn basic_authorization(id: &str, secret: &str) -> String {
    let pair = format!("{}:{}", address::encoded(id), address::encoded(secret));
    format!("Basic {}", BASE64_STANDARD.encode(pair))
}

fn unreachable(url: &str, error: &TransportError) -> Error {
    let message = format!("No answer from {}: {}", address::redacted(url), error.cause);
    Error::new(Code::Unavailable, message)
}

impl Reply {
    fn read(mut response: Response<Body>, max_bytes: u64) -> Result<Self, TransportError> {
        let mut body = Vec::new();
        let reader = response.body_mut().as_reader();
        reader.take(max_bytes + 1).read_to_end(&mut body).map_err(ureq::Error::from)?;
        if body.len() as u64 > max_bytes {
            let cause = format!("its answer is larger than {} MB", max_bytes >> 20);
            return Err(TransportError { cause, may_have_arrived: true, is_permanent: true });
        }
        let headers = mem::take(response.headers_mut());
        Ok(Self { status: response.status().as_u16(), body, headers })
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The parser's complaint is dropped, since it may quote a secret.
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.body).ok()
    }
}

impl From<ureq::Error> for TransportError {
    fn from(error: ureq::Error) -> Self {
        let is_permanent = is_misconfigured(&error);
        let may_have_arrived = !is_permanent && !failed_to_connect(&error);
        let cause = match error {
            ureq::Error::Io(error) => error.to_string(),
            ureq::Error::Timeout(_) => "it took too long".to_owned(),
            ureq::Error::BadUri(_) => "that is no URL".to_owned(),
            other => other.to_string(),
        };
        Self { cause, may_have_arrived, is_permanent }
    }
}

/// A bad address or header, a certificate that is not trusted, or a peer that speaks no TLS.
fn is_misconfigured(error: &ureq::Error) -> bool {
    use ureq::Error::{BadUri, Http, Io, Rustls, Tls};
    match error {
        Io(error) => matches!(
            error.get_ref().and_then(|inner| inner.downcast_ref()),
            Some(rustls::Error::InvalidCertificate(_) | rustls::Error::InvalidMessage(_))
        ),
        Http(_) | BadUri(_) | Rustls(_) | Tls(_) => true,
        _ => false,
    }
}

fn failed_to_connect(error: &ureq::Error) -> bool {
    use io::ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
    use ureq::Error::{ConnectProxyFailed, ConnectionFailed, HostNotFound, Io};
    match error {
        Io(error) => {
            // A failed look-up has no kind of its own.
            matches!(error.kind(), ConnectionRefused | HostUnreachable | NetworkUnreachable)
                || error.to_string().starts_with("failed to lookup")
        }
        HostNotFound | ConnectionFailed | ConnectProxyFailed(_) => true,
        ureq::Error::Timeout(Timeout::Resolve | Timeout::Connect) => true,
        _ => false,
    }
}

impl fmt::Debug for HttpClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpClient").finish_non_exhaustive()
    }
}

/// The body may hold tokens, so it is left out.
impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply").field("status", &self.status).finish_non_exhaustive()
    }
}
