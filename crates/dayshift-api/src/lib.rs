//! Dayshift's contract: every operation's input, output and errors.
//!
//! An [`Operation`] is an input type whose doc comments are its help. The MCP tool, the command,
//! the HTTP route and the reference page are all made from it.

pub mod access;
mod argument;
mod backoff;
mod client;
mod error;
mod operation;
pub mod requirement;
pub mod schema;
pub mod terminal;
pub mod time;
mod toolset;
pub mod triage;
pub mod voice;
pub mod work;

pub use argument::{FreeForm, Timezone};
pub use backoff::jittered;
pub use client::{Answer, Cancellation, Client};
pub use error::{Code, Error, Result};
pub use operation::{Effect, Operation, Role, Spec};
pub use toolset::{Toolset, Toolsets};
