//! The Model Context Protocol, in every revision from 2024-11-05 to 2026-07-28.

mod backend;
mod named;
mod parts;
mod protocol;
mod queue;
mod results;
mod revision;
pub(crate) mod rpc;
pub mod stdio;
#[cfg(test)]
mod tests;
mod tools;

pub(crate) use backend::Backend;
pub use named::NamedWorkspaceOnly;
pub(crate) use protocol::Protocol;
pub(crate) use revision::Revision;
pub use tools::list as list_tools;
