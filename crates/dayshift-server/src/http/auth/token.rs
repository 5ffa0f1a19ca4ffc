//! Whether a JSON Web Token is the provider's, is meant for us, and is good now.

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Header, TokenData, Validation};
use serde::Deserialize;
use serde_json::Value;

/// How far our clock and the provider's may differ.
pub(super) const LEEWAY_SECONDS: u64 = 5;

/// Enough for Entra ID's 200 groups.
const MAX_BYTES: usize = 32 << 10;

/// Why a token is refused. No reason repeats any part of the token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenError {
    Malformed,
    Algorithm,
    /// The provider may have a key that we have not seen yet.
    UnknownKey,
    Signature,
    Issuer,
    Audience,
    Incomplete,
    Expired,
    Early,
    NotForAccess,
    Bound,
    Nonce,
}

/// One of the provider's public signing keys.
#[derive(Debug)]
pub(super) struct Key {
    id: Option<String>,
    /// The one algorithm that the provider uses it with, if it says.
    algorithm: Option<Algorithm>,
    key: DecodingKey,
}

impl Key {
    /// None for a shared secret, a key for encryption, or one that we cannot read.
    pub(super) fn from_jwk(published: &Value) -> Option<Self> {
        super::crypto::install();
        let jwk = Jwk::deserialize(published).ok()?;
        let key = DecodingKey::from_jwk(&jwk).ok()?;
        let algorithm = match published["alg"].as_str() {
            Some(name) => Some(name.parse().ok()?),
            None => None,
        };
        let is_for_signing =
            jwk.common.public_key_use.is_none_or(|it| it == PublicKeyUse::Signature);
        // Some serialisers write an empty list for none.
        let operations: Vec<&str> = texts(&published["key_ops"]).collect();
        let may_verify = operations.is_empty() || operations.contains(&"verify");
        if !is_for_signing || !may_verify || key.family() == AlgorithmFamily::Hmac {
            return None;
        }
        Some(Self { id: jwk.common.key_id, algorithm, key })
    }

    fn allows(&self, algorithm: Algorithm) -> bool {
        self.key.family() == algorithm.family() && self.algorithm.is_none_or(|it| it == algorithm)
    }
}

/// What our tokens must say.
#[derive(Debug)]
pub(super) struct Expected {
    /// Each way in which the provider writes its name.
    pub(super) issuers: Vec<String>,
    pub(super) audiences: Vec<String>,
    /// Our OAuth clients, which are the audience of ID tokens.
    pub(super) clients: Vec<String>,
}

impl Expected {
    /// The claims of a good access token.
    pub(super) fn access_token(&self, token: &str, keys: &[Key]) -> Result<Value, TokenError> {
        let TokenData { header, claims } = self.verify(token, keys, &self.audiences)?;
        let kind = header.typ.unwrap_or_default().to_lowercase();
        if !self.grants_access(&kind, &claims) {
            return Err(TokenError::NotForAccess);
        }
        // Such a token is good only with a proof of its key, which we do not take.
        if claims.get("cnf").is_some() {
            return Err(TokenError::Bound);
        }
        Ok(claims)
    }

    /// The claims of a good ID token, from the sign-in that `client` began with `nonce`.
    pub(super) fn id_token(
        &self,
        token: &str,
        keys: &[Key],
        client: &str,
        nonce: &str,
    ) -> Result<Value, TokenError> {
        let claims = self.verify(token, keys, &[client.to_owned()])?.claims;
        // It may have other audiences only if the provider says that it was given to us.
        let is_ours = match claims.get("azp") {
            Some(party) => party == client,
            None => texts(&claims["aud"]).all(|audience| audience == client),
        };
        if !is_ours {
            return Err(TokenError::Audience);
        }
        if claims["nonce"] != nonce {
            return Err(TokenError::Nonce);
        }
        Ok(claims)
    }

    /// Whether one of our own clients asked for the access token that has these claims.
    pub(super) fn was_issued_to_us(&self, claims: &Value) -> bool {
        let client = ["client_id", "azp", "cid", "appid"].iter().find_map(|it| claims[it].as_str());
        self.clients.iter().any(|ours| client == Some(ours.as_str()))
    }

    /// Checks what every token needs: its signature, issuer, audience, subject and times.
    fn verify(
        &self,
        token: &str,
        keys: &[Key],
        audiences: &[String],
    ) -> Result<TokenData<Value>, TokenError> {
        if token.len() > MAX_BYTES {
            return Err(TokenError::Malformed);
        }
        let Ok(unverified) = jsonwebtoken::dangerous::insecure_decode::<Value>(token) else {
            return Err(TokenError::Malformed);
        };
        // These two come first, so that a token that cannot be ours makes us fetch no keys.
        if unverified.header.alg.family() == AlgorithmFamily::Hmac {
            return Err(TokenError::Algorithm);
        }
        if !self.issuers.iter().any(|issuer| unverified.claims["iss"] == **issuer) {
            return Err(TokenError::Issuer);
        }

        // The library compares letter by letter, so it is given ours as the token spells them.
        let our_audiences: Vec<&str> = texts(&unverified.claims["aud"])
            .filter(|named| audiences.iter().any(|ours| is_same_audience(ours, named)))
            .collect();
        let mut rules = Validation::new(unverified.header.alg);
        rules.set_required_spec_claims(&["iss", "aud", "sub", "exp"]);
        rules.set_issuer(&self.issuers);
        rules.set_audience(&our_audiences);
        rules.leeway = LEEWAY_SECONDS;
        rules.validate_nbf = true;

        let verified = decode(token, &unverified.header, keys, &rules)?;
        if verified.claims["sub"] == "" {
            return Err(TokenError::Incomplete);
        }
        Ok(verified)
    }

    /// An ID token tells a client who signed in, and is handled with less care than an access token.
    /// Providers mark the difference in several ways, and Entra ID only by what is missing.
    fn grants_access(&self, kind: &str, claims: &Value) -> bool {
        match kind.trim_start_matches("application/") {
            "at+jwt" => return true,
            "" | "jwt" => {}
            _ => return false,
        }
        if let Some(kind) = claims["typ"].as_str().or(claims["token_use"].as_str()) {
            return ["bearer", "access"].contains(&&*kind.to_lowercase());
        }
        let has_any = |names: &[&str]| names.iter().any(|name| claims.get(name).is_some());
        if has_any(&["scp", "scope", "client_id", "cid", "appid", "azpacr"]) {
            return true;
        }
        let is_for_a_client =
            texts(&claims["aud"]).any(|it| self.clients.iter().any(|ours| ours == it));
        !is_for_a_client && !has_any(&["nonce", "at_hash", "c_hash"])
    }
}

/// Decodes with the key that `header` names, or with whichever signed it if it names none.
fn decode(
    token: &str,
    header: &Header,
    keys: &[Key],
    rules: &Validation,
) -> Result<TokenData<Value>, TokenError> {
    let candidates: Vec<&Key> =
        keys.iter().filter(|key| header.kid.is_none() || key.id == header.kid).collect();
    for key in candidates.iter().filter(|key| key.allows(header.alg)) {
        match jsonwebtoken::decode(token, &key.key, rules) {
            Ok(verified) => return Ok(verified),
            Err(error) if matches!(error.kind(), ErrorKind::InvalidSignature) => {}
            Err(error) => return Err(token_error(error.kind())),
        }
    }
    if header.kid.is_some() && !candidates.is_empty() {
        Err(TokenError::Signature)
    } else {
        Err(TokenError::UnknownKey)
    }
}

/// The scheme and host of a web address have no case. Any other name is compared letter by letter.
fn is_same_audience(ours: &str, named: &str) -> bool {
    let is_web = ours.starts_with("https://") || ours.starts_with("http://");
    let path = |url| str::splitn(url, 4, '/').nth(3);
    ours == named || (is_web && ours.eq_ignore_ascii_case(named) && path(ours) == path(named))
}

/// A claim that is one text or a list of them.
pub(super) fn texts(claim: &Value) -> impl Iterator<Item = &str> {
    let items = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    items.iter().filter_map(Value::as_str)
}

fn token_error(error: &ErrorKind) -> TokenError {
    match error {
        ErrorKind::ExpiredSignature => TokenError::Expired,
        ErrorKind::ImmatureSignature => TokenError::Early,
        ErrorKind::InvalidAudience => TokenError::Audience,
        ErrorKind::MissingRequiredClaim(_) => TokenError::Incomplete,
        _ => TokenError::Malformed,
    }
}

#[cfg(test)]
mod tests;
