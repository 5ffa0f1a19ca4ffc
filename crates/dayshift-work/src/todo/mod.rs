//! TODOs.
//!
//! Another part makes one inside its own transaction with [`create`], or with `Record::new` and
//! [`bulk::insert`] where it must set every column. Every later change goes through
//! [`store::save`], which keeps the counts, the indexes and all readiness right.

mod attempts;
mod briefing;
pub(crate) mod bulk;
mod claim;
mod claims;
pub(crate) mod comments;
mod create;
mod deadlines;
mod due;
mod fields;
mod finish;
pub(crate) mod flow;
mod graph;
mod holds;
mod idle;
mod inspect;
pub(crate) mod lane;
mod lease;
pub(crate) mod links;
pub(crate) mod list;
pub(crate) mod live;
mod manage;
mod moving;
mod next;
pub(crate) mod outputs;
mod plan;
pub(crate) mod query;
pub(crate) mod readiness;
pub(crate) mod record;
pub(crate) mod rederive;
pub(crate) mod repeat;
mod requirements;
mod row;
pub(crate) mod seen;
mod select;
mod shortcuts;
mod skew;
mod sort;
pub(crate) mod status;
mod step;
mod stop;
pub(crate) mod store;
pub(crate) mod tally;
#[cfg(test)]
mod tests;
mod ties;
mod undo;
mod update;
pub(crate) mod view;
pub(crate) mod words;

pub(crate) use self::attempts::MAX_FAILURES;
pub(crate) use self::create::create;
pub(crate) use self::deadlines::{UP_TO_DATE, catch_up, counts, rewind};
