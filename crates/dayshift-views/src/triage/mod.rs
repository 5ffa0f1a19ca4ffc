//! Triage: its four lists, a group in full, and deciding about many at once.

mod detail;
mod grouping;
mod lists;

mod ticks;

pub use detail::{GroupDetail, Lookalike};
pub(crate) use grouping::groups_of;
pub use grouping::{Destination, Grouping, Preview};
pub use lists::{SECTIONS, Triage, TriageSection, TriageSummary};

pub use ticks::Ticks;
