//! The work queue: workspaces, TODOs and events.
//!
//! Every operation here takes a `workspace`, which is a name or a repository's absolute path. The
//! service treats a path as a key and never looks at the folder.

mod action;
pub use action::*;

mod agent;
pub use agent::*;

mod attempt;
pub use attempt::*;

mod claims;
pub use claims::*;

mod event;
pub use event::*;

mod event_kind;
pub use event_kind::*;

mod inspect;
pub use inspect::*;

mod import;
pub use import::*;

mod inbox;
pub use inbox::*;

mod insight;
pub use insight::*;

mod lease;
pub use lease::*;

mod list;
pub use list::*;

mod manage;
pub use manage::*;

pub mod paths;

mod plan;
pub use plan::*;

mod status;
pub use status::*;
mod shortcuts;
pub use shortcuts::*;

mod step;
pub use step::*;

mod todo;
pub use todo::*;

mod todo_edit;
pub use todo_edit::*;

mod waiting;
pub use waiting::*;

mod workspace;
pub use workspace::*;
