//! What Dayshift's work operations do: the queue, requirements, triage, access and transfers.
//!
//! Every call goes through [`Service::invoke`], which passes a time operation on to
//! `dayshift-timetools`.

mod access;
mod call;
mod digest;
mod job;
mod load;
mod requirement;
mod service;
mod settings;
mod similar;
#[cfg(test)]
mod storage_tests;
#[cfg(test)]
mod testing;
mod todo;
mod transaction;
mod transfer;
mod triage;
mod voice;
mod workspace;

pub use access::Caller;
pub use dayshift_store::{Clock, ProcessLock, Storage};
pub use dayshift_timetools::{Build, TimeSettings};
pub use job::{JobRunner, Slot, TriageJob};
pub use load::Load;
pub use service::{LocalClient, Service};
pub use settings::{Dialogue, Settings};
#[cfg(feature = "embeddings")]
pub use similar::ModelStatus;
pub use transaction::page::{escaped_size, json_size};
pub use transfer::{Import, Imported, Progress, Transfer};
pub use triage::{Ending, TriageRuns, Verdict};
pub use workspace::{Address, Repositories, Repository};
