//! Triage: its four lists, a group in full, filing, and deciding about many at once.

mod decisions;
mod detail;
mod dismissal;
mod grouping;
mod its_todo;
mod lists;
mod report;
mod seen;
mod ticks;

pub use decisions::{DecisionSummary, Decisions};
pub use detail::{GroupDetail, Lookalike};
pub use dismissal::Dismissal;
pub use grouping::{Destination, Grouping, Preview};
pub use its_todo::ItsTodo;
pub use lists::{SECTIONS, Triage, TriageSection, TriageSummary};
pub use report::ReportDraft;
pub use seen::Seen;
pub(crate) use seen::groups_of;
pub use ticks::Ticks;
