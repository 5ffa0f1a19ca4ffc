//! The token endpoint's answers, refreshing and revoking.

use std::time::{Duration, SystemTime};

use dayshift_api::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::metadata::Registration;
use crate::secret::Secret;
use crate::{Provider, Reply, Web, url};

/// How long before its end a token is renewed, unless that is over a tenth of its life.
const MARGIN: Duration = Duration::from_secs(30);
const LONGEST_LIFE: u64 = 10 * 366 * 86_400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Access {
    pub(crate) token: Secret,
    /// With no end given, it is used until the server refuses it.
    pub(crate) expires: Option<SystemTime>,
    pub(crate) renew: Option<SystemTime>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tokens {
    pub(crate) access: Option<Access>,
    pub(crate) refresh: Option<Secret>,
}

/// What the token endpoint decided.
pub(crate) enum Grant {
    Given(Tokens),
    Refused(Refusal),
}

/// An OAuth error.
#[derive(Deserialize)]
pub(crate) struct Refusal {
    pub(crate) error: String,
    pub(crate) error_description: Option<String>,
}

#[derive(Deserialize)]
struct Issued {
    access_token: Secret,
    token_type: Option<String>,
    refresh_token: Option<Secret>,
    #[serde(default)]
    expires_in: Value,
}

/// Some identity servers write their numbers as text.
pub(crate) fn seconds(value: &Value) -> Option<Duration> {
    let seconds = value.as_u64().or_else(|| value.as_str()?.parse().ok())?;
    Some(Duration::from_secs(seconds.min(LONGEST_LIFE)))
}

impl Refusal {
    /// A decision, as against a fault that may pass.
    pub(crate) fn of(reply: &Reply) -> Option<Self> {
        let is_final =
            |it: &Self| !["temporarily_unavailable", "server_error"].contains(&&*it.error);
        let refusal = reply.json().filter(is_final);
        // Auth0 sends `slow_down` with 429, which otherwise decides nothing.
        refusal.filter(|it| matches!(reply.status, 400 | 401 | 403) || it.error == "slow_down")
    }
}

pub(crate) fn faulty(endpoint: &str, reply: &Reply) -> Error {
    let endpoint = url::shown(endpoint);
    let status = reply.status;
    Error::new(Code::Unavailable, format!("{endpoint} gave no usable answer (status {status})"))
}

/// Asks for tokens with a grant: its type, and the name and value of its secret.
pub(crate) fn request(
    web: &Web,
    endpoint: &str,
    client: &Registration,
    (grant_type, name, secret): (&str, &str, &Secret),
) -> Result<Grant> {
    let mut form =
        vec![("grant_type", grant_type), (name, secret.reveal()), ("client_id", &client.client_id)];
    form.extend(client.parameters.resource.as_deref().map(|resource| ("resource", resource)));
    // Entra ID, whose scopes are an API's name and a path, renews a token only if told them again.
    // The others need none, and refuse one that they did not grant.
    if grant_type == "refresh_token" && client.scope.contains('/') {
        form.push(("scope", client.scope.as_str()));
    }
    let asked = SystemTime::now();
    let reply = web.post_form(endpoint, &form, None)?;
    if let Some(mut refusal) = Refusal::of(&reply) {
        let hide = |text: String| text.replace(secret.reveal(), "(hidden)");
        refusal.error_description = refusal.error_description.map(hide);
        return Ok(Grant::Refused(refusal));
    }
    let issued = reply.json().filter(|it: &Issued| it.access_token.is_sendable());
    let issued = issued.ok_or_else(|| faulty(endpoint, &reply))?;
    if issued.token_type.is_some_and(|kind| !kind.eq_ignore_ascii_case("bearer")) {
        return Ok(Grant::Refused(Refusal {
            error: "unsupported_token_type".to_owned(),
            error_description: Some("(it gives no bearer tokens)".to_owned()),
        }));
    }
    let life = seconds(&issued.expires_in);
    let access = Access {
        token: issued.access_token,
        expires: life.map(|life| asked + life),
        renew: life.map(|life| asked + (life - MARGIN.min(life / 10))),
    };
    Ok(Grant::Given(Tokens { access: Some(access), refresh: issued.refresh_token }))
}

/// New tokens, or `None` if the issuer refuses. An error leaves `token` worth another try.
pub(crate) fn refresh(
    web: &Web,
    issuer: &str,
    client: &Registration,
    token: &Secret,
) -> Result<Option<Tokens>> {
    let Some(endpoint) = Provider::discover(web, issuer)?.token_endpoint else {
        return Ok(None);
    };
    match request(web, &endpoint, client, ("refresh_token", "refresh_token", token))? {
        // An issuer that does not rotate them sends no new one.
        Grant::Given(Tokens { access, refresh }) => {
            Ok(Some(Tokens { access, refresh: refresh.or_else(|| Some(token.clone())) }))
        }
        Grant::Refused(refusal) if refusal.error == "slow_down" => {
            Err(Error::new(Code::Unavailable, "It is asked too often"))
        }
        Grant::Refused(_) => Ok(None),
    }
}

/// Gives up the token that would last longest. `false` is an issuer that offers no way to.
pub(crate) fn revoke(web: &Web, issuer: &str, client_id: &str, tokens: &Tokens) -> Result<bool> {
    let access = tokens.access.as_ref().map(|access| ("access_token", &access.token));
    let longest = tokens.refresh.as_ref().map(|token| ("refresh_token", token)).or(access);
    let endpoint = Provider::discover(web, issuer)?.revocation_endpoint;
    let Some(((kind, token), endpoint)) = longest.zip(endpoint) else { return Ok(false) };
    let form = [("token", token.reveal()), ("token_type_hint", kind), ("client_id", client_id)];
    let reply = web.post_form(&endpoint, &form, None)?;
    match Refusal::of(&reply) {
        Some(refusal) if refusal.error == "unsupported_token_type" => Ok(false),
        _ if reply.status == 200 => Ok(true),
        _ => Err(faulty(&endpoint, &reply)),
    }
}
