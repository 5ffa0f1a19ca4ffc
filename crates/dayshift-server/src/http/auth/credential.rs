//! What a request presents, and whom it proves the sender to be.

use std::time::Duration;

use axum::http::{HeaderMap, header};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use dayshift_api::access::TOKEN_PREFIX;
use dayshift_api::{Code, Error, Result, Role};
use dayshift_work::Caller;
use ring::hmac;

use super::site::Site;
use super::{Auth, failures};
use crate::http::Token;
use crate::http::address::{Address, network_of};
use crate::http::state::Shared;

pub(super) const SESSION_COOKIE: &str = "session";

/// The id in a session that was opened with the server's own token.
const OWNER: &str = "owner";

/// How often the credential of a stream or a long wait is proved again.
const RECHECK: Duration = Duration::from_secs(3);

#[derive(Clone, Debug)]
pub(in crate::http) enum Credential {
    /// `DAYSHIFT_TOKEN` or the launch secret, already compared.
    ServerToken,
    ApiToken(Token),
    /// Any other bearer token, which only the provider can have issued.
    AccessToken(Token),
    Session {
        secret: Token,
        seal: Token,
    },
}

/// An admin who has no identity, and whom the rate limit therefore knows by address. So does the
/// history, unless the server is one person's.
pub(super) fn owner(auth: &Auth, address: Address) -> Caller {
    let name = auth.owner.clone().unwrap_or_else(|| address.client.to_string());
    Caller::new(network_of(address.connected).to_string(), Role::Admin).named(&name)
}

impl Credential {
    pub(super) fn in_cookie(site: &Site) -> Option<Self> {
        let value = site.cookie(SESSION_COOKIE)?;
        let (secret, seal) = value.split_once('.').unwrap_or((&value, ""));
        Some(Self::Session { secret: Token::new(secret), seal: Token::new(seal) })
    }

    pub(super) fn owner_of_session() -> Caller {
        Caller::new(OWNER, Role::Admin)
    }

    pub(in crate::http) fn is_session(&self) -> bool {
        matches!(self, Self::Session { .. })
    }

    /// Waits in line, if it is the server's own token or a guess at that.
    pub(super) async fn throttle(&self, shared: &Shared) {
        let guesses = &shared.auth.guesses;
        match self {
            Self::ServerToken => guesses.throttle(true).await,
            Self::AccessToken(token) if !is_signed(token.reveal()) => guesses.throttle(false).await,
            _ => {}
        }
    }

    /// Proves it, and counts a bad one against `address`.
    pub(super) async fn present(&self, shared: &Shared, address: Address) -> Result<Caller> {
        self.throttle(shared).await;
        let outcome = self.verify(shared, address).await;
        // These run out in ordinary use, and only a 401 makes their client renew them.
        let is_renewable = match self {
            Self::AccessToken(token) => shared.auth.provider.is_some() && is_signed(token.reveal()),
            other => other.is_session(),
        };
        if is_renewable { outcome } else { failures::count(&shared.limiter, address, outcome) }
    }

    /// `UNAUTHORIZED` if the credential is bad, and `UNAVAILABLE` if we cannot tell.
    pub(super) async fn verify(&self, shared: &Shared, address: Address) -> Result<Caller> {
        let stored = |secret| shared.auth.lookups.authenticate(shared, secret);
        match self {
            Self::ServerToken => Ok(owner(&shared.auth, address)),
            Self::ApiToken(secret) => stored(secret).await,
            Self::AccessToken(token) => {
                let Some(provider) = &shared.auth.provider else {
                    return Err(shared.auth.refusal("The bearer token is not valid"));
                };
                provider.bearer(shared, token.reveal()).await
            }
            Self::Session { secret, seal } => {
                let caller = stored(secret).await?;
                if caller.id != OWNER {
                    return Ok(caller);
                }
                if !shared.auth.seal(secret.reveal()).is_some_and(|ours| seal.is(&ours)) {
                    let cause = "The server's token has changed since this sign-in";
                    return Err(shared.auth.refusal(cause));
                }
                Ok(owner(&shared.auth, address))
            }
        }
    }

    /// Finishes once the credential has expired or has been revoked.
    pub(in crate::http) async fn lapsed(&self, shared: &Shared, address: Address) {
        loop {
            tokio::time::sleep(RECHECK).await;
            if self.verify(shared, address).await.is_err_and(|it| it.code == Code::Unauthorized) {
                return;
            }
        }
    }
}

fn is_signed(token: &str) -> bool {
    jsonwebtoken::decode_header(token).is_ok()
}

impl Auth {
    /// A bearer token comes before a cookie. Another scheme is some proxy's business.
    pub(super) fn credential(&self, headers: &HeaderMap) -> Option<Credential> {
        let bearer = headers.get(header::AUTHORIZATION).and_then(|value| {
            let (scheme, token) = value.as_bytes().split_at_checked("Bearer ".len())?;
            scheme.eq_ignore_ascii_case(b"Bearer ").then_some(token.trim_ascii())
        });
        match bearer {
            Some(token) => Some(self.bearer_credential(&String::from_utf8_lossy(token))),
            None => Credential::in_cookie(&self.site(headers)),
        }
    }

    pub(super) fn bearer_credential(&self, token: &str) -> Credential {
        if self.token.as_ref().is_some_and(|ours| ours.is(token)) {
            Credential::ServerToken
        } else if token.starts_with(TOKEN_PREFIX) {
            Credential::ApiToken(Token::new(token))
        } else {
            Credential::AccessToken(Token::new(token))
        }
    }

    pub(super) fn session_cookie(&self, secret: &str, caller: &Caller) -> String {
        match self.seal(secret) {
            Some(seal) if caller.id == OWNER => format!("{secret}.{seal}"),
            _ => secret.to_owned(),
        }
    }

    /// Ties a session to the server's token, so that a new token ends it, while nothing that is
    /// stored or logged derives from the token.
    fn seal(&self, secret: &str) -> Option<String> {
        let key = hmac::Key::new(hmac::HMAC_SHA256, self.token.as_ref()?.reveal().as_bytes());
        Some(BASE64.encode(hmac::sign(&key, secret.as_bytes())))
    }

    pub(super) fn refusal(&self, cause: &str) -> Error {
        Error::new(Code::Unauthorized, cause).with_hint(match self.provider {
            Some(_) => "Run `dayshift login`, or send an API token in the header Authorization: Bearer TOKEN",
            None if self.has_launch_secret => "Send the token from the file that `dayshift serve` named as it started, in the header Authorization: Bearer TOKEN",
            None => "Send the server's DAYSHIFT_TOKEN, or an API token, in the header Authorization: Bearer TOKEN",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_token_is_the_servers_and_none_is_printed() {
        let auth = Auth { token: Some(Token::new("s3cret")), ..Auth::default() };
        for (header, kind) in [
            ("Bearer s3cret", "Some(ServerToken"),
            ("bearer  s3cret", "Some(ServerToken"),
            ("Bearer s3cre", "Some(AccessToken"),
            ("Bearer s3cret2", "Some(AccessToken"),
            ("Bearer dsk_s3cret", "Some(ApiToken"),
            ("Basic  s3cret", "None"),
            ("s3cret", "None"),
        ] {
            let headers = HeaderMap::from_iter([(header::AUTHORIZATION, header.parse().unwrap())]);
            let printed = format!("{:?}", auth.credential(&headers));
            assert!(printed.starts_with(kind) && !printed.contains("s3cre"), "{header}: {printed}");
        }
    }
}
