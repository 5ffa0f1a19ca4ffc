//! TODOs.
//!
//! Another part makes one inside its own transaction with [`create`], or with `Record::new` and
//! [`store::insert`] where it must set every column. Every later change goes through
//! [`store::save`], which keeps the counts, the indexes and the dependents right.

pub(crate) mod bulk;
pub(crate) mod comments;
mod create;
mod deadlines;
mod due;
mod fields;
pub(crate) mod flow;
mod graph;
mod lease;
pub(crate) mod links;
mod list;
mod manage;
mod moving;
mod query;
pub(crate) mod record;
pub(crate) mod repeat;
mod requirements;
mod skew;
pub(crate) mod status;
pub(crate) mod store;
#[cfg(test)]
mod tests;
mod update;
pub(crate) mod view;

pub(crate) use self::create::create;
pub(crate) use self::deadlines::{UP_TO_DATE, catch_up, counts, rewind};
