//! Short stand-ins for names, so that a table of all titles and ids holds no second copy of them.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

/// A name, whatever its case. The hash has a secret key, so no file can make two alike on purpose,
/// and the largest import does so by chance less than once in ten million.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(u64);

static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);

impl Fingerprint {
    pub(super) fn of(name: &str) -> Self {
        let is_lower = name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        Self(if is_lower { KEY.hash_one(name) } else { KEY.hash_one(name.to_lowercase()) })
    }

    /// This name together with a text, whose case counts.
    pub(super) fn with(self, text: &str) -> Self {
        Self(KEY.hash_one((self.0, text)))
    }
}
