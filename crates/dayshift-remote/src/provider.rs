//! OpenID Connect discovery.

use dayshift_api::{Code, Error, Result};
use serde::Deserialize;

use crate::{Web, url};

/// Where an identity server's parts are.
#[derive(Clone, Debug, Deserialize)]
pub struct Provider {
    /// Its name, spelt as its tokens spell it.
    pub issuer: String,
    /// Its public keys.
    pub jwks_uri: Option<String>,
    /// Where a browser signs in.
    pub authorization_endpoint: Option<String>,
    /// Where codes and refresh tokens are exchanged.
    pub token_endpoint: Option<String>,
    /// Where the device flow starts.
    pub device_authorization_endpoint: Option<String>,
    /// Where a token is given up.
    pub revocation_endpoint: Option<String>,
    /// Where a browser signs out.
    pub end_session_endpoint: Option<String>,
    /// Whether it names itself in each answer that a browser brings back (RFC 9207).
    pub authorization_response_iss_parameter_supported: Option<bool>,
}

impl Provider {
    /// Reads `issuer`'s configuration, which must name that issuer, give or take a final slash.
    ///
    /// Every address must use HTTPS, unless both it and the issuer are on loopback.
    pub fn discover(web: &Web, issuer: &str) -> Result<Self> {
        let issuer = issuer.trim_end_matches('/');
        let unusable = |why: String| {
            let message = format!("The identity server {} {why}", url::shown(issuer));
            Err(Error::new(Code::Unavailable, message).with_hint("Check DAYSHIFT_OIDC_ISSUER"))
        };
        if !url::is_private(issuer) {
            return unusable("does not use HTTPS".to_owned());
        }
        let found: Self = web.get_json(&format!("{issuer}/.well-known/openid-configuration"))?;
        if found.issuer.trim_end_matches('/') != issuer {
            return unusable(format!("calls itself {}", url::shown(&found.issuer)));
        }
        let is_safe = if url::is_loopback(issuer) { url::is_private } else { url::is_https };
        let exposed = found.endpoints().find(|endpoint| !is_safe(endpoint)).map(url::shown);
        match exposed {
            Some(endpoint) => unusable(format!("names {endpoint}, which is not HTTPS")),
            None => Ok(found),
        }
    }

    fn endpoints(&self) -> impl Iterator<Item = &str> {
        let all = [
            &self.jwks_uri,
            &self.authorization_endpoint,
            &self.token_endpoint,
            &self.device_authorization_endpoint,
            &self.revocation_endpoint,
            &self.end_session_endpoint,
        ];
        all.into_iter().filter_map(Option::as_deref)
    }
}
