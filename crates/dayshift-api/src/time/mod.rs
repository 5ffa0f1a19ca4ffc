//! The time tools.

mod clock;
pub use clock::*;

mod server;
pub use server::*;
