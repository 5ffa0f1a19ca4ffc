//! What Dayshift's operations do.
//!
//! An adapter hands [`Service::call`] a caller, a name and JSON. The rest happens there, in one
//! place and synchronously: rate limit, authorise, decode, run.

mod arguments;
mod call;
mod limit;
mod operations;
mod service;
mod settings;
pub mod suggest;
#[cfg(test)]
mod testing;
mod time;

pub use call::Caller;
pub use limit::RateLimit;
pub use operations::{Entry, OPERATIONS};
pub use service::{LocalClient, Service};
pub use settings::{Build, Clock, Settings};
