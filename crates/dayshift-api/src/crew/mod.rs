//! The crew at work: what each `dayshift run` publishes, and how a person steers it.
//!
//! None of these is an MCP tool, and a run's gateway refuses them all to its agents.

mod control;
mod night;
mod output;
mod publish;
mod status;

pub use control::*;
pub use night::*;
pub use output::*;
pub use publish::*;
pub use status::*;
