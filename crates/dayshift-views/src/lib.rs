//! What Dayshift's front ends show and allow, with no terminal or HTML in it.
//!
//! A [`Location`] says where a person is. [`Screen::load`] fetches what is there, as rows and labels,
//! and a [`Command`] changes it. A host that outlives one request keeps its location in a
//! [`Navigator`]. The [`listener`] says when to load again. Everything goes through a
//! [`dayshift_api::Client`] and blocks, so hosts call it off the thread that draws.
//!
//! Screens take their words from [`label`] and [`event`], the command line from [`terse`] and
//! [`event::columns`], and voice from [`spoken`]. [`todo::Action`] says what is offered, and
//! [`wording`] makes the service's messages fit for a screen.
//!
//! Text that users wrote is passed on as it is. Each host makes it harmless in its own medium.

mod command;
pub mod crew;
pub mod diff;
pub mod event;
mod filter;
pub mod find;
mod front_matter;
pub mod import;
pub mod inbox;
mod keyed;
pub mod label;
mod link;
pub mod listener;
mod listing;
mod location;
mod merge;
mod navigator;
pub mod need;
pub mod overview;
mod picker;
pub mod requirement;
mod scope;
mod screen;
pub mod settings;
pub mod spoken;
pub mod terse;
mod ticks;
pub mod time;
pub mod todo;
pub mod triage;
pub mod wording;
mod workspace;

pub use command::TodoChange;
pub use command::*;
pub use filter::{CrewFilter, RequirementFilter, StateFilter, TodoFilter, TriageFilter};
pub use keyed::KeyedClient;
pub use label::{Label, Tone};
pub use link::Link;
pub use listing::{Listing, RowRange};
pub use location::{Location, Tab, View};
pub use merge::{Conflict, Edited, box_text};
pub use navigator::{LoadRequest, LoadResult, Navigator};
pub use picker::{Picker, PickerEntry};
pub use scope::Scope;
pub use screen::{Content, Detail, Screen};
pub use ticks::{Tick, Ticks};
pub use todo::Undo;
pub use workspace::{ResolvedWorkspace, present_key};
