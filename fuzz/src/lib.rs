//! What the fuzzer feeds, and what must hold for any input.
//!
//! The tests of the `dayshift` crate include this file, so it is linted and its seeds are run.

pub mod finds;
pub mod targets;
