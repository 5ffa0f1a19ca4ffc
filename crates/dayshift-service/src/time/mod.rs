//! The time tools: thin joins between the contract and the time crate.

mod clock;

mod context;

mod server;

pub(crate) mod working;

#[allow(unused_imports)]
pub(crate) use context::{Blame, TimeData};
