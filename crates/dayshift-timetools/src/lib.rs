//! The time tools: thin joins between the contract and the time crate. They open no database.

mod arithmetic;
mod calendar_files;
mod clock;
mod context;
mod drop_in;
mod ends;
mod error;
mod ics;
mod parse;
mod recurrence;
mod server;
mod settings;
#[cfg(test)]
mod testing;
mod working;
mod zoneinfo;
mod zones;

use dayshift_api::{Invocation, Output, Result};
use dayshift_time::Warnings;
use jiff::Timestamp;

use self::context::Call;
pub use self::context::TimeTools;
pub use self::error::WithField;
pub use self::settings::{Build, TimeSettings};

impl TimeTools {
    /// Carries out a time operation as of `now`.
    pub fn invoke(&self, invocation: Invocation, now: Timestamp) -> Result<Output> {
        let mut call = Call { tools: self, now, warnings: Warnings::new() };
        dayshift_api::dispatch_time(invocation, &mut call)
    }
}
