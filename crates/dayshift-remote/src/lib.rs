//! A client of a Dayshift server: calls over HTTP, sign-in, and the token cache. Its [`HttpClient`]
//! makes the other crates' requests too.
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
mod address;
mod agent;
mod cache;
mod client;
mod device;
mod failure;
mod launch;
mod metadata;
mod provider;
mod retry;
mod secret;
#[cfg(test)]
mod tests;
mod tokens;
mod transport;
mod wait;
mod webhook;

pub use account::{Credential, Login, Logout};
pub use address::{ServerUrl, is_private, parse_base_url};
pub use client::{Download, Options, Remote};
pub use device::SignInCode;
pub use launch::LaunchFile;
pub use provider::ProviderMetadata;
pub use transport::{HttpClient, Reply, RequestOptions};
pub use ureq::{Body, http};
pub use webhook::{Webhook, header_text};
