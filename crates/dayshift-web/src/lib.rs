//! Dayshift's web pages: a [`Request`] and a [`dayshift_api::Client`] in, a [`Response`] out.
//!
//! This crate holds layout only, and runs no server. What is shown and allowed comes from
//! `dayshift-views`. A host routes [`PATHS`] to [`respond`], `/assets/` to [`asset`] and
//! [`LIVE_PATH`] to [`follow`].
//!
//! ```no_run
//! # fn show(client: &dyn dayshift_api::Client) {
//! use dayshift_web::{Host, respond};
//!
//! let request = http::Request::get("/todos?workspace=shop").body(Vec::new()).unwrap();
//! let response = respond(&request, &Host::new("shop"), client, jiff::Timestamp::now());
//! assert_eq!(response.status(), 200);
//! # }
//! ```

mod address;
mod assets;
mod context;
mod forms;
mod host;
mod icons;
mod layout;
mod live;
mod once;
mod pages;
mod parts;
mod request;
mod response;
mod route;
mod upload;
mod verb;

pub use address::address;
pub use assets::{ICON, asset};
pub use host::Host;
pub use layout::refuse;
pub use live::{LIVE_PATH, follow};
pub use request::Request;
pub use response::Response;
pub use route::{PATHS, respond};
pub use upload::{FILE_FIELD, ImportRequest, UPLOAD_PATH, Upload, is_upload};
