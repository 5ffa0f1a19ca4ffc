//! How a browser gets and ends a session: the code flow with PKCE, or a form that takes a token.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use dayshift_api::{Code, Error, Result};
use dayshift_work::Caller;
use ring::digest::{SHA256, digest};

use super::credential::{Credential, SESSION_COOKIE};
use super::provider::{Provider, declined};
use super::site::{Site, field, local_path, next_path};
use super::{failures, forged, page};
use crate::http::secret;
use crate::http::state::{Peer, Shared, read_body};
use crate::limit::Usage;

/// A session may keep the roles that the provider gave at its start, so it lasts one working day.
const SESSION_LIFETIME: Duration = Duration::from_secs(10 * 3600);

const ATTEMPT_SECONDS: u64 = 900;

/// A sign-in under way. It is kept only in the browser's cookie, so any replica can finish it. The
/// state, nonce and PKCE verifier all derive from its random seed, and none of them reveals another.
struct Attempt {
    seed: String,
    next: String,
}

impl Attempt {
    fn begin(next: &str) -> Self {
        Self { seed: secret::random() + &secret::random(), next: next.to_owned() }
    }

    /// The attempt that this browser began with `state`.
    fn resume(site: &Site, state: &str) -> Option<Self> {
        let value = site.cookie(&Self::cookie(state))?;
        let (seed, next) = value.split_once('.')?;
        let next = String::from_utf8(BASE64.decode(next).ok()?).ok()?;
        let attempt = Self { seed: seed.to_owned(), next: local_path(&next).to_owned() };
        (attempt.derive("state") == state).then_some(attempt)
    }

    /// Each attempt has a cookie of its own, so that two tabs can sign in at once.
    fn cookie(state: &str) -> String {
        format!("login-{}", state.get(..8).unwrap_or_default())
    }

    fn derive(&self, purpose: &str) -> String {
        hashed(&format!("{purpose}:{}", self.seed))
    }
}

fn hashed(text: &str) -> String {
    BASE64.encode(digest(&SHA256, text.as_bytes()))
}

fn query(uri: &Uri) -> &[u8] {
    uri.query().unwrap_or_default().as_bytes()
}

pub(super) async fn login(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    uri: Uri,
) -> Response {
    let Some(provider) = &shared.auth.provider else { return token_form(State(shared), uri).await };
    let next = next_path(query(&uri));
    let sent = send_to(provider, &shared.auth.site(&headers), &next).await;
    sent.unwrap_or_else(|error| page::failure(&error, &next))
}

async fn send_to(provider: &Provider, site: &Site<'_>, next: &str) -> Result<Response> {
    let attempt = Attempt::begin(next);
    let settings = &provider.settings;
    let state = attempt.derive("state");
    let parameters = [
        ("response_type", "code"),
        ("client_id", &settings.web_client),
        ("redirect_uri", &format!("{}/auth/callback", site.origin)),
        ("scope", &settings.scope_with(&["openid"])),
        ("state", &state),
        ("nonce", &attempt.derive("nonce")),
        ("code_challenge", &hashed(&attempt.derive("verifier"))),
        ("code_challenge_method", "S256"),
        settings.target(&site.origin),
    ];
    let url = provider.authorization_url(&parameters).await?;
    let kept = format!("{}.{}", attempt.seed, BASE64.encode(next));
    let cookie = site.set_cookie(&Attempt::cookie(&state), &kept, ATTEMPT_SECONDS);
    Ok(([(header::SET_COOKIE, cookie)], Redirect::to(&url)).into_response())
}

pub(super) async fn callback(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    uri: Uri,
) -> Response {
    let site = shared.auth.site(&headers);
    let state = field(query(&uri), "state").unwrap_or_default();
    let (Some(provider), Some(attempt)) = (&shared.auth.provider, Attempt::resume(&site, &state))
    else {
        let message =
            "This sign-in began in another browser or at another address, or took too long";
        let hint = format!("Begin again at {}, with cookies allowed", site.origin);
        return page::failure(&Error::new(Code::InvalidArgument, message).with_hint(hint), "/");
    };
    let finished = async {
        let person = redeem(&shared, provider, &site, &attempt, query(&uri)).await;
        let person = failures::count(&shared.limiter, peer.address, person)?;
        open_session(&shared, &site, person, &attempt.next).await
    };
    let mut response = finished.await.unwrap_or_else(|error| page::failure(&error, &attempt.next));
    response
        .headers_mut()
        .append(header::SET_COOKIE, site.set_cookie(&Attempt::cookie(&state), "", 0));
    response
}

/// The person for whom the provider's `response` holds a code.
async fn redeem(
    shared: &Shared,
    provider: &Provider,
    site: &Site<'_>,
    attempt: &Attempt,
    response: &[u8],
) -> Result<Caller> {
    provider.check_issuer(field(response, "iss")).await?;
    let code = field(response, "code");
    let code = code.ok_or_else(|| declined(&field(response, "error").unwrap_or_default()))?;
    let mut form = vec![
        ("grant_type", "authorization_code".to_owned()),
        ("code", code),
        ("redirect_uri", format!("{}/auth/callback", site.origin)),
        ("code_verifier", attempt.derive("verifier")),
    ];
    if let ("resource", resource) = provider.settings.target(&site.origin) {
        form.push(("resource", resource.to_owned()));
    }
    let tokens = provider.exchange_code(shared, form).await?;
    provider.person(shared, &tokens, &attempt.derive("nonce")).await
}

pub(super) async fn token_form(State(shared): State<Arc<Shared>>, uri: Uri) -> Response {
    let next = next_path(query(&uri));
    if shared.auth.is_open() {
        return Redirect::to(&next).into_response();
    }
    page::token_form(&next, None)
}

pub(super) async fn swap_token(
    State(shared): State<Arc<Shared>>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    body: Body,
) -> Response {
    let form = match read_body(body).await {
        Ok(Ok(form)) => form,
        _ => Default::default(),
    };
    let site = shared.auth.site(&headers);
    let next = next_path(&form);
    if shared.auth.is_open() {
        return Redirect::to(&next).into_response();
    }
    let swapped = async {
        // Or another site could sign a person in as someone else, and read what they then write.
        if site.is_own_request() == Some(false) {
            return Err(forged());
        }
        let token = field(&form, "token").unwrap_or_default();
        let proof = verify_pasted_token(&shared, &peer, token.trim());
        let caller = failures::count(&shared.limiter, peer.address, proof.await)?;
        open_session(&shared, &site, caller, &next).await
    };
    swapped.await.unwrap_or_else(|error| page::token_form(&next, Some(&error)))
}

async fn verify_pasted_token(shared: &Shared, peer: &Peer, token: &str) -> Result<Caller> {
    let credential = shared.auth.bearer_credential(token);
    credential.throttle(shared).await;
    match credential {
        Credential::ServerToken => Ok(Credential::owner_of_session()),
        Credential::ApiToken(_) => credential.verify(shared, peer.address).await,
        // A session would outlive an access token.
        _ => Err(Error::new(Code::Unauthorized, "That token is not valid")),
    }
}

pub(super) async fn open_session(
    shared: &Shared,
    site: &Site<'_>,
    caller: Caller,
    next: &str,
) -> Result<Response> {
    close_session(shared, site).await?;
    let who = caller.clone();
    let limiter = shared.limiter.clone();
    let opened = shared.blocking(move |service| {
        limiter.count(&who.id, Usage::Page)?;
        service.open_session(&who, SESSION_LIFETIME)
    });
    let secret = opened.await?;
    let value = shared.auth.session_cookie(&secret, &caller);
    let cookie = site.set_cookie(SESSION_COOKIE, &value, SESSION_LIFETIME.as_secs());
    Ok(([(header::SET_COOKIE, cookie)], Extension(caller), Redirect::to(next)).into_response())
}

async fn close_session(shared: &Shared, site: &Site<'_>) -> Result<()> {
    let Some(Credential::Session { secret, .. }) = Credential::in_cookie(site) else {
        return Ok(());
    };
    shared.auth.sign_outs.run(shared, move |service| service.close_session(secret.reveal())).await
}

pub(super) async fn logout(State(shared): State<Arc<Shared>>, headers: HeaderMap) -> Response {
    let site = shared.auth.site(&headers);
    if site.is_own_request() != Some(true) {
        return page::error(&forged());
    }
    if let Err(error) = close_session(&shared, &site).await {
        return page::error(&error);
    }
    // Any other page would go to the provider, which would sign the person in again.
    let cookie = site.set_cookie(SESSION_COOKIE, "", 0);
    ([(header::SET_COOKIE, cookie)], Redirect::to("/auth/signed-out")).into_response()
}

pub(super) async fn signed_out() -> Response {
    page::signed_out()
}
