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

use super::keys::{Fetched, Pace};
use super::roles;
use super::settings::Oidc;
use super::token::{Expected, Flaw, Key, LEEWAY_SECONDS};
use crate::http::Log;
use crate::http::state::Shared;

const MAX_REMEMBERED: usize = 4096;

/// How long a request waits for its bearer's roles to be noted.
const NOTING_TIME: Duration = Duration::from_millis(400);

struct Published {
    endpoints: ProviderMetadata,
    keys: Vec<Key>,
    /// The tokens that these keys have proved, by digest. They are forgotten with the keys.
    proved: Mutex<HashMap<Vec<u8>, Caller>>,
}

impl Published {
    fn fetch(web: &HttpClient, issuer: &str) -> Result<Self> {
        let endpoints = ProviderMetadata::discover(web, issuer)?;
        let set: Value = web.get_json(needed(&endpoints.jwks_uri, "jwks_uri")?)?;
        let keys = set["keys"].as_array().ok_or_else(|| lacks("keys"))?;
        let keys = keys.iter().filter_map(Key::read).collect();
        Ok(Self { endpoints, keys, proved: Mutex::default() })
    }

    fn remember(&self, mark: &[u8], bearer: &Caller) {
        let mut proved = self.proved();
        if proved.len() < MAX_REMEMBERED {
            proved.insert(mark.to_owned(), bearer.clone());
        }
    }

    fn proved(&self) -> std::sync::MutexGuard<'_, HashMap<Vec<u8>, Caller>> {
        self.proved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Provider {
    pub(super) settings: Oidc,
    expected: Expected,
    published: Fetched<Published>,
    web: HttpClient,
}

impl Provider {
    /// Begins to fetch the provider's keys, on the current runtime.
    pub(super) fn start(settings: Oidc, own_origins: &[String], log: Log) -> Self {
        let web = HttpClient::default();
        let issuer = settings.issuer.clone();
        let agent = web.clone();
        let is_away = AtomicBool::new(false);
        let published = Fetched::start(Pace::USUAL, move || {
            let fetched = Published::fetch(&agent, &issuer);
            match (&fetched, is_away.swap(fetched.is_err(), Ordering::Relaxed)) {
                (Err(error), false) => log.warn(&away(error.clone()).message),
                (Ok(_), true) => log.warn("The identity provider answers again"),
                _ => {}
            }
            fetched
        });
        Self { expected: settings.expected(own_origins), settings, published, web }
    }

    /// The issuer as the provider spells it, which clients compare letter by letter.
    pub(super) async fn issuer(&self) -> String {
        let known = self.published.known().await;
        known.map_or_else(|_| self.settings.issuer.clone(), |it| it.endpoints.issuer.clone())
    }

    /// Checks the name in an answer that a browser brings back, letter by letter (RFC 9207).
    pub(super) async fn check_issuer(&self, named: Option<String>) -> Result<()> {
        let ours = &self.published.known().await.map_err(away)?.endpoints;
        let may_be_absent = ours.authorization_response_iss_parameter_supported != Some(true);
        if named.map_or(may_be_absent, |name| name == ours.issuer) {
            return Ok(());
        }
        Err(Error::new(Code::Unauthorized, "The answer came from another issuer, or names none"))
    }

    /// The bearer of an access token.
    pub(super) async fn bearer(&self, shared: &Shared, token: &str) -> Result<Caller> {
        let mark = digest(&SHA256, token.as_bytes());
        let remembered =
            self.published.now().and_then(|it| it.proved().get(mark.as_ref()).cloned());
        if let Some(bearer) = remembered.filter(|bearer| Some(Timestamp::now()) < bearer.expires())
        {
            return Ok(bearer);
        }
        let (claims, published) =
            self.prove(|keys| self.expected.access_token(token, keys)).await?;
        let expiry = claims["exp"].as_f64().unwrap_or_default() + LEEWAY_SECONDS as f64;
        let until = Timestamp::from_second(expiry as i64).unwrap_or(Timestamp::MAX);
        let grants = self.settings.roles.grants(&claims);
        let bearer =
            roles::caller(&self.settings.issuer, &claims, &Value::Null, &grants).expiring(until);
        // A provider may tell another application of fewer roles.
        let issued = issued_at(&claims).filter(|_| self.expected.was_issued_to_us(&claims));
        published.remember(mark.as_ref(), &bearer);
        record(shared, &bearer, issued).await;
        Ok(bearer)
    }

    /// Runs `check` with the keys that we have, and with fresh ones if it wants another.
    async fn prove(
        &self,
        check: impl Fn(&[Key]) -> std::result::Result<Value, Flaw>,
    ) -> Result<(Value, Arc<Published>)> {
        let known = self.published.now();
        let outcome = check(known.as_ref().map_or(&[], |known| &known.keys));
        let published = match (outcome, known) {
            (Ok(claims), Some(known)) => return Ok((claims, known)),
            (Err(flaw), _) if flaw != Flaw::UnknownKey => return Err(refusal(flaw)),
            (_, Some(_)) => self.published.fresh().await,
            (_, None) => self.published.known().await,
        };
        let published = published.map_err(away)?;
        Ok((check(&published.keys).map_err(refusal)?, published))
    }

    /// Where to send a browser, with `parameters` beside the provider's own.
    pub(super) async fn authorization_url(&self, parameters: &[(&str, &str)]) -> Result<String> {
        let published = self.published.known().await.map_err(away)?;
        let url = needed(&published.endpoints.authorization_endpoint, "authorization_endpoint");
        let url = url.map_err(away)?;
        let query =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish();
        Ok(format!("{url}{}{query}", if url.contains('?') { '&' } else { '?' }))
    }

    /// A blocking request that swaps an authorization code for the provider's tokens.
    pub(super) async fn exchange(
        &self,
        mut form: Vec<(&'static str, String)>,
    ) -> Result<impl FnOnce() -> Result<Value> + Send + 'static + use<>> {
        let published = self.published.known().await.map_err(away)?;
        let url = needed(&published.endpoints.token_endpoint, "token_endpoint").map_err(away)?;
        let url = url.to_owned();
        let web = self.web.clone();
        let Oidc { web_client, web_secret, .. } = self.settings.clone();
        if web_secret.is_none() {
            form.push(("client_id", web_client.clone()));
        }
        Ok(move || {
            let form: Vec<_> = form.iter().map(|(name, value)| (*name, value.as_str())).collect();
            let basic = web_secret.as_ref().map(|secret| (web_client.as_str(), secret.reveal()));
            let reply = web.post_form(&url, &form, basic).map_err(away)?;
            let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
            match reply.status {
                200 => Ok(body),
                400..500 => Err(declined(body["error"].as_str().unwrap_or_default())),
                status => Err(away(Error::new(Code::Unavailable, format!("It answered {status}")))),
            }
        })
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
            self.prove(|keys| self.expected.id_token(id, keys, client, nonce)).await?;
        if id["iss"] != published.endpoints.issuer {
            return Err(refusal(Flaw::Issuer));
        }
        let (access, _) = self.prove(|keys| self.expected.access_token(access, keys)).await?;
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
        issued.map_or(Ok(()), |issued| service.note_grants(&person, issued)).and(linked)
    });
    let _ = tokio::time::timeout(NOTING_TIME, noted).await;
}

fn needed<'e>(endpoint: &'e Option<String>, name: &str) -> Result<&'e str> {
    endpoint.as_deref().ok_or_else(|| lacks(name))
}

fn lacks(name: &str) -> Error {
    Error::new(Code::Unavailable, format!("It publishes no {name}"))
}

/// We cannot tell, so the client should keep its token and try again.
fn away(cause: Error) -> Error {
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

fn refusal(flaw: Flaw) -> Error {
    const AGAIN: &str = "Sign in again";
    const AUDIENCE: &str = "The provider must issue a JWT whose audience is this server's URL, \
                            or is in its DAYSHIFT_OIDC_AUDIENCE";
    let (fault, hint) = match flaw {
        Flaw::Malformed => ("is neither a signed JWT nor a Dayshift token", AUDIENCE),
        Flaw::Algorithm => ("is signed with a shared secret", "Have the provider sign with RS256"),
        Flaw::UnknownKey => ("is signed with a key that the provider does not publish", AGAIN),
        Flaw::Signature => ("has a signature that does not match", AUDIENCE),
        Flaw::Issuer => ("is from another issuer", "Sign in with this server's provider"),
        Flaw::Audience => ("is meant for another audience", AUDIENCE),
        Flaw::Incomplete => ("lacks an audience, a subject or an expiry", AUDIENCE),
        Flaw::Expired => ("has expired", "Refresh it, or sign in again"),
        Flaw::Early => ("is not valid yet", "Check the clocks of the server and the provider"),
        Flaw::NotForAccess => ("is not an access token", "Send the access token, not the ID token"),
        Flaw::Bound => ("is bound to a key", "Ask the provider for a bearer token, without DPoP"),
        Flaw::Nonce => ("belongs to another sign-in", AGAIN),
    };
    Error::new(Code::Unauthorized, format!("The token {fault}")).with_hint(hint)
}
