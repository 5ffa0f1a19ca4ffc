//! Director, the terminal UI in which a person watches and steers their agents.
//!
//! What is shown and allowed comes from `dayshift-views`. This crate adds focus, scrolling, layout,
//! keys and threads, in three parts: `app` turns keys and answers into state and jobs, `draw` turns
//! state into cells, and `host` alone touches the terminal, the clock and other programs.
//!
//! ```no_run
//! # fn show(client: std::sync::Arc<dyn dayshift_api::Client>) -> dayshift_api::Result<()> {
//! let options = dayshift_tui::Options::new("default", |name| std::env::var(name).ok())?;
//! dayshift_tui::run(client, options)?;
//! # Ok(())
//! # }
//! ```

mod app;
mod draw;
mod host;
mod input;
mod notify;
mod options;
#[cfg(test)]
mod tests;

pub use host::run;
pub use options::{Files, Options, SignInPrompt};
