//! What the tests of several crates share. It imports none of them, so that each can import it.

#![allow(clippy::unwrap_used)]

mod json;
#[cfg(feature = "postgres")]
mod schema;
mod services;
mod wait;

pub use json::assert_has;
#[cfg(feature = "postgres")]
pub use schema::Schema;
pub use services::postgres_setting;
pub use wait::eventually;
#[cfg(unix)]
pub use wait::until_process_ends;
