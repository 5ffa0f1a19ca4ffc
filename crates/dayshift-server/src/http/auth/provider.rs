//! The OpenID provider: its tokens as callers, and its side of a browser's sign-in.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use dayshift_api::{Code, Error, Result};
use dayshift_remote::{HttpClient, ProviderMetadata};
use dayshift_work::Caller;
use jiff::Timestamp;
use ring::digest::{SHA256, digest};
use serde_json::Value;
use url::Url;

use super::keys::{Fetched, Schedule};
use super::roles;
use super::settings::Oidc;
use super::token::{Expected, Key, LEEWAY_SECONDS, TokenError};
use crate::http::state::Shared;

const MAX_REMEMBERED: usize = 4096;

/// How long a request waits for its bearer's roles to be noted.
const RECORD_TIMEOUT: Duration = Duration::from_millis(400);

struct Published {
    endpoints: ProviderMetadata,
    keys: Vec<Key>,
    /// The tokens that these keys have proved, by digest. They are forgotten with the keys.
    verified: Mutex<HashMap<Vec<u8>, Caller>>,
}

impl Published {
    fn fetch(http: &HttpClient, issuer: &str) -> Result<Self> {
        let endpoints = ProviderMetadata::discover(http, issuer)?;
        let set: Value = http.get_json(required(&endpoints.jwks_uri, "jwks_uri")?)?;
        let keys = set["keys"].as_array().ok_or_else(|| lacks("keys"))?;
        let keys = keys.iter().filter_map(Key::from_jwk).collect();
        Ok(Self { endpoints, keys, verified: Mutex::default() })
    }

    fn remember(&self, hash: &[u8], bearer: &Caller) {
        let mut verified = self.verified();
        if verified.len() < MAX_REMEMBERED {
            verified.insert(hash.to_owned(), bearer.clone());
        }
    }

    /// The bearer of a token that was verified before, and has not expired since.
    fn recall(&self, hash: &[u8]) -> Option<Caller> {
        let bearer = self.verified().get(hash)?.clone();
        (Timestamp::now() < bearer.expires()?).then_some(bearer)
    }

    fn verified(&self) -> std::sync::MutexGuard<'_, HashMap<Vec<u8>, Caller>> {
        self.verified.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Provider {
    pub(super) settings: Oidc,
    expected: Expected,
    published: Fetched<Published>,
    http: HttpClient,
}

impl Provider {
    /// Begins to fetch the provider's keys, on the current runtime.
    pub(super) fn start(settings: Oidc, own_origins: &[String]) -> Self {
        let http = HttpClient::default();
        let issuer = settings.issuer.clone();
        let agent = http.clone();
        let is_away = AtomicBool::new(false);
        let published = Fetched::start(Schedule::DEFAULT, move || {
            let fetched = Published::fetch(&agent, &issuer);
            match (&fetched, is_away.swap(fetched.is_err(), Ordering::Relaxed)) {
                (Err(error), false) => tracing::warn!("{}", unavailable(error.clone()).message),
                (Ok(_), true) => tracing::warn!("The identity provider answers again"),
                _ => {}
            }
            fetched
        });
        Self { expected: settings.expected(own_origins), settings, published, http }
    }

    /// The issuer as the provider spells it, which clients compare letter by letter.
    pub(super) async fn issuer(&self) -> String {
        match self.published.known().await {
            Ok(published) => published.endpoints.issuer.clone(),
            Err(_) => self.settings.issuer.clone(),
        }
    }

    /// Checks the name in an answer that a browser brings back, letter by letter (RFC 9207).
    pub(super) async fn check_issuer(&self, named: Option<String>) -> Result<()> {
        let ours = &self.published.known().await.map_err(unavailable)?.endpoints;
        let is_ours = match named {
            Some(name) => name == ours.issuer,
            None => ours.authorization_response_iss_parameter_supported != Some(true),
        };
        if is_ours {
            return Ok(());
        }
        Err(Error::new(Code::Unauthorized, "The answer came from another issuer, or names none"))
    }

    /// The bearer of an access token.
    pub(super) async fn bearer(&self, shared: &Shared, token: &str) -> Result<Caller> {
        let hash = digest(&SHA256, token.as_bytes());
        if let Some(published) = self.published.now()
            && let Some(bearer) = published.recall(hash.as_ref())
        {
            return Ok(bearer);
        }
        let (claims, published) =
            self.verify(|keys| self.expected.access_token(token, keys)).await?;
        let expiry = claims["exp"].as_f64().unwrap_or_default() + LEEWAY_SECONDS as f64;
        let until = Timestamp::from_second(expiry as i64).unwrap_or(Timestamp::MAX);
        let grants = self.settings.roles.grants(&claims);
        let bearer =
            roles::caller(&self.settings.issuer, &claims, &Value::Null, &grants).expiring(until);
        // A provider may tell another application of fewer roles.
        let issued =
            if self.expected.was_issued_to_us(&claims) { issued_at(&claims) } else { None };
        published.remember(hash.as_ref(), &bearer);
        record(shared, &bearer, issued).await;
        Ok(bearer)
    }

    /// Runs `check` with the keys that we have, and with fresh ones if it wants another.
    async fn verify(
        &self,
        check: impl Fn(&[Key]) -> std::result::Result<Value, TokenError>,
    ) -> Result<(Value, Arc<Published>)> {
        let known = self.published.now();
        let outcome = check(known.as_ref().map_or(&[], |known| &known.keys));
        let published = match (outcome, known) {
            (Ok(claims), Some(known)) => return Ok((claims, known)),
            (Err(error), _) if error != TokenError::UnknownKey => return Err(refusal(error)),
            (_, Some(_)) => self.published.fresh().await,
            (_, None) => self.published.known().await,
        };
        let published = published.map_err(unavailable)?;
        Ok((check(&published.keys).map_err(refusal)?, published))
    }

    /// Where to send a browser, with `parameters` beside the provider's own.
    pub(super) async fn authorization_url(&self, parameters: &[(&str, &str)]) -> Result<String> {
        let published = self.published.known().await.map_err(unavailable)?;
        let endpoint =
            required(&published.endpoints.authorization_endpoint, "authorization_endpoint");
        let url = Url::parse_with_params(endpoint.map_err(unavailable)?, parameters)
            .expect("discovery takes only valid URLs");
        Ok(url.into())
    }

    /// Swaps an authorization code for the provider's tokens.
    pub(super) async fn exchange_code(
        &self,
        shared: &Shared,
        mut form: Vec<(&'static str, String)>,
    ) -> Result<Value> {
        let published = self.published.known().await.map_err(unavailable)?;
        let url =
            required(&published.endpoints.token_endpoint, "token_endpoint").map_err(unavailable)?;
        let url = url.to_owned();
        let http = self.http.clone();
        let client = self.settings.web_client.clone();
        let secret = self.settings.web_secret.clone();
        if secret.is_none() {
            form.push(("client_id", client.clone()));
        }
        let sent = shared.auth.exchanges.run(shared, move |_| {
            let form: Vec<_> = form.iter().map(|(name, value)| (*name, value.as_str())).collect();
            let basic = secret.as_ref().map(|secret| (client.as_str(), secret.reveal()));
            http.post_form(&url, &form, basic).map_err(unavailable)
        });
        let reply = sent.await?;
        let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
        match reply.status {
            200 => Ok(body),
            400..500 => Err(declined(body["error"].as_str().unwrap_or_default())),
            status => {
                Err(unavailable(Error::new(Code::Unavailable, format!("It answered {status}"))))
            }
        }
    }

    /// The person whom the provider's `tokens` are for. As for every other client, the access token
    /// says who that is and gives the roles.
    pub(super) async fn person(
        &self,
        shared: &Shared,
        tokens: &Value,
        nonce: &str,
    ) -> Result<Caller> {
        let token = |name: &str| tokens[name].as_str().unwrap_or_default();
        let id = token("id_token");
        let access = token("access_token");
        let client = &self.settings.web_client;
        let (id, published) =
            self.verify(|keys| self.expected.id_token(id, keys, client, nonce)).await?;
        if id["iss"] != published.endpoints.issuer {
            return Err(refusal(TokenError::Issuer));
        }
        let (access, _) = self.verify(|keys| self.expected.access_token(access, keys)).await?;
        let grants = self.settings.roles.grants(&access);
        let person = roles::caller(&self.settings.issuer, &access, &id, &grants);
        record(shared, &person, issued_at(&access)).await;
        Ok(person)
    }
}

fn issued_at(claims: &Value) -> Option<Timestamp> {
    Timestamp::from_second(claims["iat"].as_f64()? as i64).ok()
}

/// Tells the service who was seen, and what they were granted if `issued` says when.
///
/// The time tools need no database, so this may fail or be late. A token is proved again each
/// minute, and that is the next try.
async fn record(shared: &Shared, person: &Caller, issued: Option<Timestamp>) {
    let person = person.clone();
    let noted = shared.blocking(move |service| {
        let linked = service.link_identity(&person);
        if let Some(issued) = issued {
            service.note_grants(&person, issued)?;
        }
        linked
    });
    let _ = tokio::time::timeout(RECORD_TIMEOUT, noted).await;
}

fn required<'e>(endpoint: &'e Option<String>, name: &str) -> Result<&'e str> {
    endpoint.as_deref().ok_or_else(|| lacks(name))
}

fn lacks(name: &str) -> Error {
    Error::new(Code::Unavailable, format!("It publishes no {name}"))
}

/// We cannot tell, so the client should keep its token and try again.
fn unavailable(cause: Error) -> Error {
    let message = format!("The identity provider cannot be asked. {}", cause.message);
    let mut error = Error::new(Code::Unavailable, message)
        .with_hint("Retry shortly. If this lasts, check the server's DAYSHIFT_OIDC_ISSUER");
    error.retry_after_ms = Some(2000);
    error
}

/// The provider's refusal, of which only a plain OAuth code is repeated.
pub(super) fn declined(code: &str) -> Error {
    let is_plain = (1..=40).contains(&code.len())
        && code.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
    let code = if is_plain { code } else { "no reason" };
    Error::new(Code::Unauthorized, format!("The identity provider refused the sign-in ({code})"))
}

fn refusal(error: TokenError) -> Error {
    const AGAIN: &str = "Sign in again";
    const AUDIENCE: &str = "The provider must issue a JWT whose audience is this server's URL, \
                            or is in its DAYSHIFT_OIDC_AUDIENCE";
    let (fault, hint) = match error {
        TokenError::Malformed => ("is neither a signed JWT nor a Dayshift token", AUDIENCE),
        TokenError::Algorithm => {
            ("is signed with a shared secret", "Have the provider sign with RS256")
        }
        TokenError::UnknownKey => {
            ("is signed with a key that the provider does not publish", AGAIN)
        }
        TokenError::Signature => ("has a signature that does not match", AUDIENCE),
        TokenError::Issuer => ("is from another issuer", "Sign in with this server's provider"),
        TokenError::Audience => ("is meant for another audience", AUDIENCE),
        TokenError::Incomplete => ("lacks an audience, a subject or an expiry", AUDIENCE),
        TokenError::Expired => ("has expired", "Refresh it, or sign in again"),
        TokenError::Early => {
            ("is not valid yet", "Check the clocks of the server and the provider")
        }
        TokenError::NotForAccess => {
            ("is not an access token", "Send the access token, not the ID token")
        }
        TokenError::Bound => {
            ("is bound to a key", "Ask the provider for a bearer token, without DPoP")
        }
        TokenError::Nonce => ("belongs to another sign-in", AGAIN),
    };
    Error::new(Code::Unauthorized, format!("The token {fault}")).with_hint(hint)
}
