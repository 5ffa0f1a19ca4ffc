//! Who is calling. This turns a credential into a `Caller`; the service decides what a caller may do.

mod browser;
mod credential;
mod crypto;
mod failures;
mod gate;
mod guesses;
mod keys;
mod metadata;
mod owner;
mod page;
mod provider;
mod roles;
mod settings;
mod site;
mod token;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use dayshift_api::{Code, Error, Result};
use dayshift_work::Caller;
use futures_util::StreamExt;

pub(super) use credential::Credential;
pub(super) use gate::Gate;
use gate::Lookups;
pub(super) use owner::OwnAccount;
use provider::Provider;
pub use settings::{Oidc, PublicUrl};
use site::{Site, local_path};
pub(super) use site::{cookies, next_path};

use super::reply::Refusal;
use super::state::{Peer, Shared};
use super::{Options, Token};

/// Open to anyone, who learns only that we are up.
const PROBES: &[&str] = &["/healthz", "/readyz"];

/// Open on a server that takes credentials: the ways to sign in, and the pages' style. Every other
/// path needs a credential, whether or not it has a route.
const SIGN_IN: &[&str] = &["/.well-known/", "/auth/", "/assets/"];

/// What is never sent to a sign-in page, whatever its client accepts.
const FOR_PROGRAMS: &[&str] = &["/api/", "/view/", "/mcp", "/events", "/metrics"];

/// An entry that ends with a slash stands for all below it.
fn is_among(entries: &[&str], path: &str) -> bool {
    entries.iter().any(|entry| path == *entry || (entry.ends_with('/') && path.starts_with(entry)))
}

/// Whom a server lets in.
#[derive(Default)]
pub(super) struct Auth {
    /// `DAYSHIFT_TOKEN`, or the launch secret.
    token: Option<Token>,
    has_launch_secret: bool,
    /// The name of the person who started the server, if nobody else gets in.
    pub(super) owner: Option<String>,
    provider: Option<Provider>,
    public_url: Option<PublicUrl>,
    behind_proxy: bool,
    lookups: Lookups,
    guesses: guesses::Guesses,
    /// For asking the provider about a code, which anyone can make up.
    exchanges: Gate<32>,
    /// For deleting a session, which anyone can name.
    sign_outs: Gate<1>,
}

impl Auth {
    /// Refuses options under which the server would let in everyone, or no one.
    pub(super) fn check(options: &Options) -> io::Result<()> {
        let cause = match &options.oidc {
            None if options.token.is_none()
                && (options.public_url.is_some() || options.behind_proxy) =>
            {
                "a server with DAYSHIFT_PUBLIC_URL or DAYSHIFT_BEHIND_PROXY is reached by others, \
                 so it needs authentication. Set DAYSHIFT_OIDC_ISSUER or DAYSHIFT_TOKEN"
            }
            _ if options.address.ip().to_canonical().is_loopback() => return Ok(()),
            None if options.token.is_none() => {
                "that is beyond this machine, so it needs authentication. Set DAYSHIFT_TOKEN to a \
                 long random secret, set DAYSHIFT_OIDC_ISSUER, or listen on 127.0.0.1"
            }
            Some(oidc) if oidc.audiences.is_empty() && options.public_url.is_none() => {
                "the server cannot tell which tokens are meant for it. \
                 Set DAYSHIFT_PUBLIC_URL or DAYSHIFT_OIDC_AUDIENCE"
            }
            _ => return Ok(()),
        };
        Err(io::Error::new(io::ErrorKind::PermissionDenied, cause))
    }

    /// For a server that listens at `bound`. It must be called on the runtime.
    pub(super) fn start(
        options: &Options,
        bound: SocketAddr,
        launch_secret: Option<Token>,
    ) -> Self {
        let own_origins = match &options.public_url {
            Some(url) => vec![url.origin().to_owned()],
            None if bound.ip().is_loopback() => {
                vec![format!("http://{bound}"), format!("http://localhost:{}", bound.port())]
            }
            None => Vec::new(),
        };
        let is_private = options.token.is_none() && options.oidc.is_none();
        Self {
            owner: is_private.then(|| options.owner.clone()),
            has_launch_secret: launch_secret.is_some(),
            token: launch_secret.or_else(|| options.token.clone()),
            provider: options.oidc.clone().map(|oidc| Provider::start(oidc, &own_origins)),
            public_url: options.public_url.clone(),
            behind_proxy: options.behind_proxy,
            guesses: guesses::Guesses::new(options.token.as_ref()),
            ..Self::default()
        }
    }

    /// Whether it asks for no credential, since the kernel tells it who has connected.
    fn is_open(&self) -> bool {
        self.token.is_none() && self.provider.is_none()
    }

    /// Whether `uri` is the link that signs a browser in with the launch secret.
    fn is_launch_link(&self, uri: &Uri) -> bool {
        if !self.has_launch_secret || uri.path() != "/" {
            return false;
        }
        let Some(sent) = uri.query().and_then(|query| query.strip_prefix("secret=")) else {
            return false;
        };
        self.token.as_ref().is_some_and(|secret| secret.is(sent))
    }

    /// The address that our own proxy saw. The entries before its own are the client's word.
    fn forwarded_for(&self, headers: &HeaderMap) -> Option<IpAddr> {
        if !self.behind_proxy {
            return None;
        }
        let line = headers.get_all("x-forwarded-for").iter().next_back()?.as_bytes();
        let last = str::from_utf8(line.rsplit(|byte| *byte == b',').next()?).ok()?.trim();
        match last.parse::<SocketAddr>() {
            Ok(with_port) => Some(with_port.ip()),
            Err(_) => last.parse().ok(),
        }
    }

    fn site<'r>(&self, headers: &'r HeaderMap) -> Site<'r> {
        Site::of(self.public_url.as_ref(), headers)
    }
}

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/.well-known/oauth-protected-resource", get(metadata::describe))
        .route("/.well-known/oauth-protected-resource/mcp", get(metadata::describe))
        .route("/auth/login", get(browser::login))
        .route("/auth/callback", get(browser::callback))
        .route("/auth/token", get(browser::token_form).post(browser::swap_token))
        .route("/auth/logout", post(browser::logout))
        .route("/auth/signed-out", get(browser::signed_out))
}

/// The layer in front of every path. It puts the caller in the request's [`Peer`].
pub(super) async fn authenticate(
    State(shared): State<Arc<Shared>>,
    Extension(mut peer): Extension<Peer>,
    mut request: Request,
    next: Next,
) -> Response {
    let auth = &shared.auth;
    if let Some(address) = auth.forwarded_for(request.headers()) {
        peer.address.client = address;
        request.extensions_mut().insert(peer.clone());
    }
    let path = request.uri().path();
    if is_among(PROBES, path) || (!auth.is_open() && is_among(SIGN_IN, path)) {
        return next.run(request).await;
    }
    let (mut head, body) = request.into_parts();
    if auth.is_launch_link(&head.uri) {
        let site = auth.site(&head.headers);
        let opened = browser::open_session(&shared, &site, Credential::owner_of_session(), "/");
        return opened.await.unwrap_or_else(|error| page::error(&error));
    }
    peer.credential = if auth.is_open() { None } else { auth.credential(&head.headers) };
    let outcome = admit(&shared, &peer, &head).await;
    let origin = auth.site(&head.headers).origin;
    let is_mcp = head.uri.path() == "/mcp";
    let had_token = peer.credential.is_some() && !peer.has_session();
    // This 429 carries a challenge too, which tells a client that waiting will not help.
    let is_one_bad_token_too_many =
        outcome.as_ref().is_err_and(|it| it.code == Code::RateLimitExceeded);
    let mut response = match outcome {
        Ok(caller) => {
            peer.caller = caller;
            head.extensions.insert(peer.clone());
            let mut response = next.run(Request::from_parts(head, body)).await;
            response.extensions_mut().insert(peer.caller.clone());
            end_with_credential(response, shared.clone(), peer)
        }
        Err(error) if had_token => Refusal::from(error).into_response(),
        Err(error) => turn_away(error, &head, &auth.site(&head.headers)),
    };
    let is_unknown = is_one_bad_token_too_many || response.status() == StatusCode::UNAUTHORIZED;
    // Another scope would not mend too low a role, so that challenge names no error.
    if is_unknown || (had_token && response.status() == StatusCode::FORBIDDEN) {
        let challenge = metadata::challenge(auth, &origin, is_mcp, had_token && is_unknown);
        let challenge = challenge.try_into().unwrap_or(HeaderValue::from_static("Bearer"));
        response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
    }
    response
}

async fn admit(shared: &Shared, peer: &Peer, head: &Parts) -> Result<Caller> {
    let auth = &shared.auth;
    let credential = match &peer.credential {
        Some(credential) => credential,
        None if auth.is_open() => {
            owner::check(peer.is_own_account, head)?;
            return Ok(credential::owner(auth, peer.address));
        }
        None => return Err(auth.refusal("This server needs a bearer token")),
    };
    if head.headers.get_all(header::AUTHORIZATION).iter().count() > 1 {
        return Err(Error::new(Code::InvalidArgument, "Send only one Authorization header"));
    }
    // A browser sends its cookie on any page's behalf.
    if credential.is_session()
        && !head.method.is_safe()
        && auth.site(&head.headers).is_own_request() != Some(true)
    {
        return Err(forged());
    }
    let caller = credential.present(shared, peer.address).await?;
    // Metrics are of the whole server, so an account with the provider is not enough. A scraper needs
    // no more than a viewer's API token.
    let is_trusted =
        matches!(credential, Credential::ApiToken(_)) || caller.role_everywhere().is_some();
    if head.uri.path() == "/metrics" && !is_trusted {
        return Err(Error::new(Code::Forbidden, "Metrics need a role in every workspace")
            .with_hint("Or send any API token, in the header Authorization: Bearer TOKEN"));
    }
    Ok(caller)
}

fn forged() -> Error {
    Error::new(Code::Forbidden, "The request did not come from one of this server's pages")
}

fn turn_away(error: Error, head: &Parts, site: &Site) -> Response {
    if !site.is_navigation() || is_among(FOR_PROGRAMS, head.uri.path()) {
        return Refusal::from(error).into_response();
    }
    if error.code != Code::Unauthorized {
        return page::error(&error);
    }
    if head.method.is_safe() {
        let next = local_path(head.uri.path_and_query().map_or("/", |it| it.as_str()));
        return Redirect::to(&page::login_url(next)).into_response();
    }
    // A redirect would drop the form without a word.
    let error = Error::new(Code::Unauthorized, "Your session has ended, so that was not saved")
        .with_hint("To keep what you typed, sign in from another tab and then reload this one");
    page::failure(&error, "/")
}

/// Ends an event stream when its credential lapses.
fn end_with_credential(response: Response, shared: Arc<Shared>, peer: Peer) -> Response {
    let kind = response.headers().get(header::CONTENT_TYPE);
    if !kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
        return response;
    }
    let lapsed = async move { peer.lapsed(&shared).await };
    response.map(|body| Body::from_stream(body.into_data_stream().take_until(lapsed)))
}
