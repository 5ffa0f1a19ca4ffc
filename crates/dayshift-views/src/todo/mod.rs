//! TODOs: lists, the board, the graph, one in full, and editing.

mod action;
mod board;
mod detail;
mod draft;
mod edit;
pub mod facts;
mod field;
mod file;
mod graph;
mod history;
pub(crate) mod items;
mod list;
mod outline;
mod seen;
mod summary;

pub use action::Action;
pub use board::{Board, Column};
pub use detail::{Branch, TodoDetail, moved_to};
pub use draft::{Draft, read_due};
pub use edit::{Clash, Edit};
pub use field::Field;
pub use graph::{DependencyGraph, Node};
pub use history::{HistoryEntry, Undo, comments};
pub use list::Todos;
pub(crate) use list::list;
pub use outline::Outline;
pub use seen::{Seen, StepName};
pub use summary::TodoSummary;
