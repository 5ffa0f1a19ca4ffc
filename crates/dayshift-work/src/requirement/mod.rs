//! Requirements, their links to each other and to TODOs, and the documents made from them.
//!
//! Text is tidied once, on its way in ([`content`]), into a form that no editor changes by saving
//! it. That is what lets a document be read back exactly.

mod content;
mod document;
pub(crate) mod foreign;
mod import;
mod linked;
mod links;
mod list;
mod manage;
mod save;
mod store;
#[cfg(test)]
mod tests;
pub(crate) mod todos;
mod trace;

pub(crate) use self::manage::withdraw;
pub(crate) use self::store::reindex;
