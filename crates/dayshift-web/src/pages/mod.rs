//! The pages, one to a file.

mod access;
mod board;
mod bulk;
mod chart;
mod detail;
pub(crate) mod edit;
pub(crate) mod find;
mod graph;
mod group;
pub(crate) mod overview;
mod plan;
pub(crate) mod requirements;
pub(crate) mod settings;
mod steps;
pub(crate) mod time;
pub(crate) mod todo;
mod todo_forms;
mod todo_history;
mod todo_links;
pub(crate) mod todos;
pub(crate) mod triage;
pub(crate) mod workspaces;
