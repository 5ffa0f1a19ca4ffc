//! The pages, one to a file.

mod access;
mod chart;
mod detail;
pub(crate) mod edit;
pub(crate) mod find;
mod graph;
mod group;
pub(crate) mod overview;
pub(crate) mod requirements;
pub(crate) mod settings;
pub(crate) mod time;
mod todo;
pub(crate) mod todos;
pub(crate) mod triage;
pub(crate) mod workspaces;
