//! What Dayshift's work operations do: the queue, requirements, triage, access and transfers.
//!
//! Every call goes through [`Service::invoke`], which passes a time operation on to
//! `dayshift-timetools`.

mod access;
mod call;
mod caller;
mod crew;
mod digest;
mod dispatch;
mod events;
mod expected;
mod inbox;
mod job;
mod load;
mod manage_workspaces;
mod notify;
mod rank;
mod requirement;
mod requirement_id;
mod secret;
mod service;
mod settings;
mod similar;
mod status;
#[cfg(test)]
mod storage_tests;
#[cfg(test)]
mod testing;
mod todo;
mod transaction;
mod transfer;
mod triage;
mod upkeep;
mod voice;
mod watch;
mod workspace;

pub use caller::Caller;
pub use dayshift_store::{Clock, ProcessLock, Storage};
pub use dayshift_timetools::{Build, TimeSettings};
pub use dispatch::LocalClient;
pub use job::{JobRunner, Slot, TriageJob};
pub use load::Load;
pub use notify::{DeliveryHealth, Notification, Notifications, Subscription, Workspaces};
pub use service::Service;
pub use settings::{Dialogue, Settings};
pub use transaction::page::{escaped_size, json_size};
pub use transfer::{Import, Progress, Transfer};
#[cfg(feature = "embeddings")]
pub use triage::ModelStatus;
pub use triage::{Ending, TriageRuns, Verdict};
pub use workspace::{Address, Repositories, Repository};
