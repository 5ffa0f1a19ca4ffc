//! The time tools: thin joins between the contract and the time crate.

mod arithmetic;
mod clock;
mod context;
mod parse;
mod recurrence;
mod server;
pub(crate) mod working;
mod zoneinfo;
mod zones;

pub(crate) use context::{TimeData, WithField};
