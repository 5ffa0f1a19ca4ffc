//! What Dayshift's operations do.
//!
//! An adapter hands [`Service::call`] a caller, a name and JSON. The rest happens there, in one
//! place and synchronously: rate limit, authorise, decode, run.

mod access;
mod arguments;
mod call;
mod db;
mod digest;
mod limit;
mod load;
mod operations;
mod requirement;
mod semaphore;
mod service;
mod settings;
mod similar;
pub mod suggest;
#[cfg(test)]
mod testing;
mod time;
mod todo;
mod transfer;
mod triage;
mod voice;
mod work;
mod workspace;

pub use access::Caller;
pub use db::Storage;
pub use limit::{Allowance, RateLimit, Redis};
pub use load::Load;
pub use operations::{Entry, OPERATIONS};
pub use service::{LocalClient, Service};
pub use settings::{Build, Clock, Settings};
#[cfg(feature = "embeddings")]
pub use similar::ModelStatus;
pub use transfer::{Import, Imported, Progress, Transfer};
pub use triage::{TriageCommand, TriageCommands, TriageJob, TriageWorker};
pub use work::page::{escaped_size, json_size};
pub use workspace::{Address, Repositories, Repository};
