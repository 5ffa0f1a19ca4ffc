//! A client of a Dayshift server: calls over HTTP, sign-in, and the token cache.
//!
//! ```no_run
//! use dayshift_api::Client;
//! use dayshift_remote::{Credential, Options, Remote};
//!
//! let options = Options::new("https://work.example.com".parse()?, Credential::token("secret"));
//! let remote = Remote::new(options)?;
//! let todos = remote.call("todo_list", serde_json::json!({"workspace": "shop"}))?;
//! # Ok::<(), dayshift_api::Error>(())
//! ```

mod account;
mod cache;
mod client;
mod device;
mod launch;
mod metadata;
mod provider;
mod refusal;
mod retry;
mod secret;
#[cfg(test)]
mod tests;
mod tokens;
mod url;
mod wait;
mod web;

pub use account::{Credential, Login, Logout};
pub use client::{Download, Options, Remote};
pub use device::SignInCode;
pub use launch::LaunchFile;
pub use provider::Provider;
pub use url::ServerUrl;
pub use web::{Reply, Web};
