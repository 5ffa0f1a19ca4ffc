//! Text that must reach no log.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A token or a device code. It has no `Display`, and `Debug` hides it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Secret(String);

impl Secret {
    pub(crate) fn new(text: String) -> Self {
        Self(text)
    }

    pub(crate) fn reveal(&self) -> &str {
        &self.0
    }

    /// Whether a header can carry it.
    pub(crate) fn is_sendable(&self) -> bool {
        !self.0.is_empty() && !self.0.contains(char::is_control)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(hidden)")
    }
}
