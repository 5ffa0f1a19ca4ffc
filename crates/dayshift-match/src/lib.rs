//! Tells when two bug reports are the same, and how alike they are.
//!
//! Reports that share one of their [`strong_keys`] describe one bug. A [`Query`] over a report's
//! [`Terms`] only ranks the others by likeness. Everything here is a pure function of the text, and
//! takes time in proportion to its length.

mod keys;
mod score;
mod terms;
mod words;

pub use self::keys::{KeyKind, StrongKey, strong_keys};
pub use self::score::{Query, with_recency};
pub use self::terms::{Terms, Weights};
