//! Whether a JSON Web Token is the provider's, is meant for us, and is good now.

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::Value;

/// How far our clock and the provider's may differ.
pub(super) const LEEWAY_SECONDS: u64 = 5;

/// Enough for Entra ID's 200 groups.
const MAX_BYTES: usize = 32 << 10;

/// Why a token is refused. No reason repeats any part of the token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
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
    pub(super) fn read(published: &Value) -> Option<Self> {
        super::crypto::install();
        let jwk = Jwk::deserialize(published).ok()?;
        let key = DecodingKey::from_jwk(&jwk).ok()?;
        let algorithm = published["alg"].as_str().map(str::parse).transpose().ok()?;
        let signs = jwk.common.public_key_use.is_none_or(|it| it == PublicKeyUse::Signature);
        // Some serialisers write an empty list for none.
        let operations = Vec::from_iter(texts(&published["key_ops"]));
        let verifies = operations.is_empty() || operations.contains(&"verify");
        let usable = signs && verifies && key.family() != AlgorithmFamily::Hmac;
        usable.then_some(Self { id: jwk.common.key_id, algorithm, key })
    }

    fn takes(&self, algorithm: Algorithm) -> bool {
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
    pub(super) fn access_token(&self, token: &str, keys: &[Key]) -> Result<Value, Flaw> {
        let (kind, claims) = self.verify(token, keys, &self.audiences)?;
        if !self.grants_access(&kind, &claims) {
            return Err(Flaw::NotForAccess);
        }
        // Such a token is good only with a proof of its key, which we do not take.
        if claims.get("cnf").is_some() {
            return Err(Flaw::Bound);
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
    ) -> Result<Value, Flaw> {
        let (_, claims) = self.verify(token, keys, &[client.to_owned()])?;
        // It may have other audiences only if the provider says that it was given to us.
        let is_ours_alone = texts(&claims["aud"]).all(|audience| audience == client);
        if !claims.get("azp").map_or(is_ours_alone, |party| party == client) {
            return Err(Flaw::Audience);
        }
        if claims["nonce"] != nonce {
            return Err(Flaw::Nonce);
        }
        Ok(claims)
    }

    /// Whether one of our own clients asked for the access token that has these claims.
    pub(super) fn was_issued_to_us(&self, claims: &Value) -> bool {
        let client = ["client_id", "azp", "cid", "appid"].iter().find_map(|it| claims[it].as_str());
        self.clients.iter().any(|ours| client == Some(ours.as_str()))
    }

    /// The header's `typ` in lower case, and the claims.
    fn verify(
        &self,
        token: &str,
        keys: &[Key],
        audiences: &[String],
    ) -> Result<(String, Value), Flaw> {
        if token.len() > MAX_BYTES {
            return Err(Flaw::Malformed);
        }
        let unproven = jsonwebtoken::dangerous::insecure_decode::<Value>(token);
        let unproven = unproven.map_err(|_| Flaw::Malformed)?;
        let header = unproven.header;
        // These two come first, so that a token that cannot be ours makes us fetch no keys.
        if header.alg.family() == AlgorithmFamily::Hmac {
            return Err(Flaw::Algorithm);
        }
        if !self.issuers.iter().any(|issuer| unproven.claims["iss"] == **issuer) {
            return Err(Flaw::Issuer);
        }

        let mut rules = Validation::new(header.alg);
        rules.set_required_spec_claims(&["iss", "aud", "sub", "exp"]);
        rules.set_issuer(&self.issuers);
        let is_ours = |named: &&str| audiences.iter().any(|ours| is_same(ours, named));
        rules.set_audience(&Vec::from_iter(texts(&unproven.claims["aud"]).filter(is_ours)));
        rules.leeway = LEEWAY_SECONDS;
        rules.validate_nbf = true;
        let mut flaw = Flaw::UnknownKey;
        for key in keys.iter().filter(|key| header.kid.is_none() || key.id == header.kid) {
            let decoded = match key.takes(header.alg) {
                true => jsonwebtoken::decode::<Value>(token, &key.key, &rules),
                false => Err(ErrorKind::InvalidSignature.into()),
            };
            match decoded.map(|data| data.claims).map_err(|error| flaw_of(error.kind())) {
                Ok(claims) if claims["sub"] == "" => return Err(Flaw::Incomplete),
                Ok(claims) => return Ok((header.typ.unwrap_or_default().to_lowercase(), claims)),
                Err(Flaw::Signature) if header.kid.is_some() => flaw = Flaw::Signature,
                Err(Flaw::Signature) => {}
                Err(other) => return Err(other),
            }
        }
        Err(flaw)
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

/// The scheme and host of a web address have no case. Any other name is compared letter by letter.
fn is_same(ours: &str, named: &str) -> bool {
    let is_web = ours.starts_with("https://") || ours.starts_with("http://");
    let path = |url| str::splitn(url, 4, '/').nth(3);
    ours == named || (is_web && ours.eq_ignore_ascii_case(named) && path(ours) == path(named))
}

/// A claim that is one text or a list of them.
pub(super) fn texts(claim: &Value) -> impl Iterator<Item = &str> {
    let items = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    items.iter().filter_map(Value::as_str)
}

fn flaw_of(error: &ErrorKind) -> Flaw {
    match error {
        ErrorKind::InvalidSignature => Flaw::Signature,
        ErrorKind::ExpiredSignature => Flaw::Expired,
        ErrorKind::ImmatureSignature => Flaw::Early,
        ErrorKind::InvalidAudience => Flaw::Audience,
        ErrorKind::MissingRequiredClaim(_) => Flaw::Incomplete,
        _ => Flaw::Malformed,
    }
}

#[cfg(test)]
mod tests;
