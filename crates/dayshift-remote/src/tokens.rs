//! The token endpoint's answers, refreshing and revoking.

use std::time::{Duration, SystemTime};

use dayshift_api::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::metadata::Registration;
use crate::secret::Secret;
use crate::{HttpClient, ProviderMetadata, Reply, address};

/// How long before its end a token is renewed, unless that is over a tenth of its life.
const MARGIN: Duration = Duration::from_secs(30);
const LONGEST_LIFE: u64 = 10 * 366 * 86_400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AccessToken {
    pub(crate) token: Secret,
    /// With no end given, it is used until the server refuses it.
    pub(crate) expires: Option<SystemTime>,
    pub(crate) renew: Option<SystemTime>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tokens {
    pub(crate) access: Option<AccessToken>,
    pub(crate) refresh: Option<Secret>,
}

/// What is exchanged for tokens.
#[derive(Clone, Copy)]
pub(crate) enum Grant<'a> {
    DeviceCode(&'a Secret),
    RefreshToken(&'a Secret),
}

/// What the token endpoint decided.
pub(crate) enum Decision {
    Issued(Tokens),
    Refused(OAuthError),
}

#[derive(Deserialize)]
pub(crate) struct OAuthError {
    pub(crate) error: String,
    pub(crate) error_description: Option<String>,
}

#[derive(Deserialize)]
struct TokenResponse {
    access_token: Secret,
    /// Required by the standard, but some identity servers leave it out.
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

impl OAuthError {
    /// The refusal in `reply`. A fault that may pass is none.
    pub(crate) fn in_reply(reply: &Reply) -> Option<Self> {
        let refusal: Self = reply.json()?;
        let is_decision = match refusal.error.as_str() {
            "temporarily_unavailable" | "server_error" => false,
            // Auth0 sends it with 429, which otherwise decides nothing.
            "slow_down" => true,
            _ => matches!(reply.status, 400 | 401 | 403),
        };
        is_decision.then_some(refusal)
    }
}

pub(crate) fn unusable_reply(endpoint: &str, reply: &Reply) -> Error {
    let endpoint = address::redacted(endpoint);
    let status = reply.status;
    Error::new(Code::Unavailable, format!("{endpoint} gave no usable answer (status {status})"))
}

impl<'a> Grant<'a> {
    fn secret(self) -> &'a str {
        match self {
            Self::DeviceCode(secret) | Self::RefreshToken(secret) => secret.reveal(),
        }
    }

    fn form(self, client: &'a Registration) -> Vec<(&'static str, &'a str)> {
        let mut form = match self {
            Self::DeviceCode(code) => vec![
                ("grant_type", "urn:ietf:params:oauth:grant-type:device_code"),
                ("device_code", code.reveal()),
            ],
            Self::RefreshToken(token) => {
                vec![("grant_type", "refresh_token"), ("refresh_token", token.reveal())]
            }
        };
        form.push(("client_id", &client.client_id));
        if let Some(resource) = &client.parameters.resource {
            form.push(("resource", resource));
        }
        // Entra ID, whose scopes are an API's name and a path, renews a token only if told them
        // again. The others need none, and refuse one that they did not grant.
        if matches!(self, Self::RefreshToken(_)) && client.scope.contains('/') {
            form.push(("scope", &client.scope));
        }
        form
    }
}

/// Asks the token endpoint for tokens.
pub(crate) fn exchange(
    http: &HttpClient,
    endpoint: &str,
    client: &Registration,
    grant: Grant<'_>,
) -> Result<Decision> {
    let asked = SystemTime::now();
    let reply = http.post_form(endpoint, &grant.form(client), None)?;
    if let Some(mut refusal) = OAuthError::in_reply(&reply) {
        if let Some(description) = &mut refusal.error_description {
            *description = description.replace(grant.secret(), "(hidden)");
        }
        return Ok(Decision::Refused(refusal));
    }
    let issued = match reply.json::<TokenResponse>() {
        Some(issued) if issued.access_token.is_sendable() => issued,
        _ => return Err(unusable_reply(endpoint, &reply)),
    };
    if issued.token_type.is_some_and(|kind| !kind.eq_ignore_ascii_case("bearer")) {
        return Ok(Decision::Refused(OAuthError {
            error: "unsupported_token_type".to_owned(),
            error_description: Some("(it gives no bearer tokens)".to_owned()),
        }));
    }
    let life = seconds(&issued.expires_in);
    let access = AccessToken {
        token: issued.access_token,
        expires: life.map(|life| asked + life),
        renew: life.map(|life| asked + (life - MARGIN.min(life / 10))),
    };
    Ok(Decision::Issued(Tokens { access: Some(access), refresh: issued.refresh_token }))
}

/// New tokens, or `None` if the issuer refuses. An error leaves `token` worth another try.
pub(crate) fn refresh(
    http: &HttpClient,
    issuer: &str,
    client: &Registration,
    token: &Secret,
) -> Result<Option<Tokens>> {
    let Some(endpoint) = ProviderMetadata::discover(http, issuer)?.token_endpoint else {
        return Ok(None);
    };
    match exchange(http, &endpoint, client, Grant::RefreshToken(token))? {
        Decision::Issued(mut tokens) => {
            // An issuer that does not rotate them sends no new one.
            if tokens.refresh.is_none() {
                tokens.refresh = Some(token.clone());
            }
            Ok(Some(tokens))
        }
        Decision::Refused(refusal) if refusal.error == "slow_down" => {
            Err(Error::new(Code::Unavailable, "It is asked too often"))
        }
        Decision::Refused(_) => Ok(None),
    }
}

/// Gives up the token that would last longest. `false` is an issuer that offers no way to.
pub(crate) fn revoke(
    http: &HttpClient,
    issuer: &str,
    client_id: &str,
    tokens: &Tokens,
) -> Result<bool> {
    let Some(endpoint) = ProviderMetadata::discover(http, issuer)?.revocation_endpoint else {
        return Ok(false);
    };
    let mut form = if let Some(refresh) = &tokens.refresh {
        vec![("token", refresh.reveal()), ("token_type_hint", "refresh_token")]
    } else if let Some(access) = &tokens.access {
        vec![("token", access.token.reveal()), ("token_type_hint", "access_token")]
    } else {
        return Ok(false);
    };
    form.push(("client_id", client_id));
    let reply = http.post_form(&endpoint, &form, None)?;
    if reply.status == 200 {
        return Ok(true);
    }
    match OAuthError::in_reply(&reply) {
        Some(refusal) if refusal.error == "unsupported_token_type" => Ok(false),
        _ => Err(unusable_reply(&endpoint, &reply)),
    }
}
