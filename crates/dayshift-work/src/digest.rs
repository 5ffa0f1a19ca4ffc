//! Digests, and bytes as text. Both are stored, so neither may change.

use ring::digest::{SHA256, digest};

/// The first `bytes` of the SHA-256 of `text`, of which there are 32, in hexadecimal.
pub(crate) fn sha256(text: &str, bytes: usize) -> String {
    hex(&digest(&SHA256, text.as_bytes()).as_ref()[..bytes])
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}
