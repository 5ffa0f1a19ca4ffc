//! Secrets: making them, comparing them, and keeping them out of the log.

use std::fmt;

use subtle::ConstantTimeEq;

/// A bearer token, which is never printed.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// The token that callers must present.
    pub fn new(secret: impl Into<String>) -> Self {
        Self(secret.into())
    }

    /// 256 random bits.
    pub(super) fn random() -> Self {
        Self(random() + &random())
    }

    /// Compares in a time that tells nothing of where they differ.
    pub(super) fn is(&self, other: &str) -> bool {
        self.0.as_bytes().ct_eq(other.as_bytes()).into()
    }

    pub(super) fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(hidden)")
    }
}

/// 128 random bits, in hexadecimal.
pub(super) fn random() -> String {
    dayshift_api::random::hex::<16>()
}
