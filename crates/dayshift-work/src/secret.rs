//! Making secrets, and keeping them so that the database gives none away.

use dayshift_api::random;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::digest::{SHA256, digest};

use crate::digest::sha256;

const BYTES: usize = 32;

/// `prefix`, then 256 random bits.
pub(crate) fn new(prefix: &str) -> String {
    format!("{prefix}{}", random::hex::<BYTES>())
}

/// Whether [`new`] could have made `secret`.
pub(crate) fn is_one(secret: &str, prefix: &str) -> bool {
    secret.strip_prefix(prefix).is_some_and(|rest| rest.len() == 2 * BYTES)
}

/// What is stored in a secret's place. A secret is too long to guess, so a quick hash will do.
pub(crate) fn hash(secret: &str) -> String {
    sha256(secret, 32)
}

/// `text`, encrypted so that only `password` reads it.
pub(crate) fn seal(text: &str, password: &[u8]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let nonce = random::bytes::<NONCE_LEN>();
    key(password)
        .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes)
        .expect("the text is shorter than 256 GB");
    hex::encode(nonce) + &hex::encode(bytes)
}

/// What [`seal`] was given, unless the password is wrong or `sealed` is damaged.
pub(crate) fn unseal(sealed: &str, password: &[u8]) -> Option<String> {
    let mut bytes = hex::decode(sealed).ok()?;
    let (nonce, rest) = bytes.split_first_chunk_mut()?;
    let nonce = Nonce::assume_unique_for_key(*nonce);
    let text = key(password).open_in_place(nonce, Aad::empty(), rest).ok()?;
    String::from_utf8(text.to_vec()).ok()
}

fn key(password: &[u8]) -> LessSafeKey {
    let key = UnboundKey::new(&CHACHA20_POLY1305, digest(&SHA256, password).as_ref());
    LessSafeKey::new(key.expect("a digest is as long as a key"))
}
