//! Dayshift's contract: every operation's input, output and errors.
//!
//! An [`Operation`] is an input type whose doc comments are its help. The MCP tool, the command,
//! the HTTP route and the reference page are all made from it.

pub mod access;
pub mod arguments;
mod as_text;
mod backoff;
mod client;
pub mod crew;
pub mod encoding;
mod entry;
mod error;
mod follower;
mod id;
mod invocation;
mod moment;
mod operation;
mod operations;
pub mod random;
pub mod requirement;
mod rewording;
mod run_outcome;
pub mod schema;
pub mod semaphore;
pub mod suggest;
pub mod surrogates;
pub mod terminal;
pub mod text;
pub mod time;
mod toolset;
pub mod triage;
pub mod voice;
pub mod work;

pub use arguments::{FreeForm, Timezone};
pub use backoff::jittered;
pub use client::{Cancellation, Client};
pub use entry::{Entry, RunsOn};
pub use error::{Code, Error, Result};
pub use follower::{EventFollower, Pauses};
pub use id::{
    DecisionId, GroupId, ImportId, ReportId, RequirementId, RunId, TodoId, TokenId, TriageId,
    comma_separated,
};
pub use invocation::{Answer, Invocation, Output, Perform};
pub use moment::{Due, Moment};
pub use operation::{Effect, Feed, Operation, Role, Spec, Undo, Wait};
pub use operations::{OPERATIONS, dispatch_time, dispatch_work};
pub use rewording::naming_commands;
pub use toolset::{Toolset, Toolsets};
