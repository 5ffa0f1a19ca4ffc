//! TODOs: lists, the board, the graph, one in full, and editing.

mod action;
mod board;
mod detail;
mod draft;
pub mod facts;
mod file;
mod graph;
mod list;
mod summary;

pub use action::Action;
pub use board::{Board, Column};
pub use detail::TodoDetail;
pub use draft::{Clash, Draft, Edit, Field, read_due};
pub use graph::{DependencyGraph, Node};
pub use list::Todos;
pub(crate) use list::list;
pub use summary::TodoSummary;
