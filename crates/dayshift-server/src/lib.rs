//! Dayshift's MCP server and HTTP API.
//!
//! [`mcp`] is the protocol, as plain synchronous functions, and its stdio transport. [`http`] serves
//! the same protocol as Streamable HTTP, beside the API. Only [`http`] is asynchronous.

pub mod http;
mod json;
mod limit;
mod log;
pub mod mcp;
mod query;

pub use limit::{RateLimit, Redis};
pub use log::Log;
