//! Digests. They are stored, so they may not change.

use ring::digest::{SHA256, digest};

/// The first `bytes` of the SHA-256 of `text`, of which there are 32, in hexadecimal.
pub(crate) fn sha256(text: &str, bytes: usize) -> String {
    hex::encode(&digest(&SHA256, text.as_bytes()).as_ref()[..bytes])
}
