//! Tells when two bug reports are the same, and how alike they are.
//!
//! Reports that share one of their strong [`Keys`], and differ in none of its [`Detail`]s, describe
//! one bug. A [`Query`] over a report's [`Terms`] only ranks the others by likeness. Everything
//! here is a pure function of the text, and takes time in proportion to its length.

mod keys;
#[cfg(feature = "embeddings")]
mod meaning;
mod score;
mod terms;
mod words;

pub use self::keys::{Detail, Key, KeyKind, Keys, keys};
#[cfg(feature = "embeddings")]
pub use self::meaning::{Meaning, Model, ModelError};
pub use self::score::{Query, with_recency};
pub use self::terms::{Terms, Weights};
