//! The `dayshift` program: its settings, its commands and how it prints for people.

mod cli;
mod client;
mod commands;
mod config;
pub mod connect;
mod draft;
mod environment;
pub mod files;
#[cfg(feature = "model-download")]
#[doc(hidden)]
pub mod model_download;
mod names;
mod notify;
mod own_settings;
mod progress;
mod render;
mod runner;
mod team;
mod terminal;
mod triage;
mod workspace;

#[doc(hidden)]
pub use cli::example;
pub use cli::run;
