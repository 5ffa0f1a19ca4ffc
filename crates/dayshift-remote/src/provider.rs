//! OpenID Connect discovery.

use dayshift_api::{Code, Error, Result};
use serde::Deserialize;

use crate::{HttpClient, address};

/// Where an identity server's parts are.
#[derive(Clone, Debug, Deserialize)]
pub struct ProviderMetadata {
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

impl ProviderMetadata {
    /// Reads `issuer`'s configuration, which must name that issuer, give or take a final slash.
    ///
    /// Every address must use HTTPS, unless both it and the issuer are on loopback.
    pub fn discover(http: &HttpClient, issuer: &str) -> Result<Self> {
        let issuer = issuer.trim_end_matches('/');
        let unusable = |why: String| {
            let message = format!("The identity server {} {why}", address::redacted(issuer));
            Err(Error::new(Code::Unavailable, message).with_hint("Check DAYSHIFT_OIDC_ISSUER"))
        };
        if !address::is_private(issuer) {
            return unusable("does not use HTTPS".to_owned());
        }
        let found: Self = http.get_json(&format!("{issuer}/.well-known/openid-configuration"))?;
        if found.issuer.trim_end_matches('/') != issuer {
            return unusable(format!("calls itself {}", address::redacted(&found.issuer)));
        }
        let is_safe =
            if address::is_loopback(issuer) { address::is_private } else { address::is_https };
        if let Some(endpoint) = found.endpoints().find(|endpoint| !is_safe(endpoint)) {
            return unusable(format!("names {}, which is not HTTPS", address::redacted(endpoint)));
        }
        Ok(found)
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
