//! The Model Context Protocol, in every revision from 2024-11-05 to 2026-07-28.

mod backend;
mod instructions;
mod named;
mod parts;
mod pending;
mod protocol;
mod queue;
mod results;
mod revision;
pub(crate) mod rpc;
pub mod stdio;
#[cfg(test)]
mod tests;
mod tools;
mod undo;
mod wording;

pub(crate) use backend::Backend;
pub(crate) use instructions::Transport;
pub use named::NamedWorkspaceOnly;
pub(crate) use pending::PendingCalls;
pub(crate) use protocol::Protocol;
pub(crate) use revision::Revision;
pub use tools::list as list_tools;
pub(crate) use tools::may_wait;
