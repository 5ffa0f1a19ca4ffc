//! Tells when two bug reports are the same, and how alike they are.
//!
//! Reports that share one of their [`strong_keys`] describe one bug. Everything here is a pure
//! function of the text, and takes time in proportion to its length.

mod keys;
mod words;

pub use self::keys::{KeyKind, StrongKey, strong_keys};
