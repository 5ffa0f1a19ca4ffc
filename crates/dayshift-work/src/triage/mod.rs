//! Triage: reports gather in groups, and a run turns a group into one TODO.
//!
//! A report's keys move with it, and a new report joins the group that holds its keys now. That is
//! all it takes for later reports to follow a merge and respect a split.

mod deadline;
mod decision;
mod decisions;
#[cfg(feature = "embeddings")]
mod embeddings;
mod evidence;
pub(crate) mod failed;
mod filing;
mod for_runner;
mod get;
pub(crate) mod group;
mod grouping;
mod keys;
mod likeness;
mod list;
mod reindex;
mod report;
mod rules;
mod run;
mod start;
#[cfg(test)]
mod tests;
mod todos;
mod undo;
mod versions;
pub(crate) mod words;

use dayshift_api::{Error, Result};

#[cfg(feature = "embeddings")]
pub use self::embeddings::ModelStatus;
pub use self::for_runner::TriageRuns;
pub(crate) use self::keys::rebuild as rebuild_keys;
pub(crate) use self::reindex::reindex;
pub(crate) use self::rules::rewind;
pub use self::run::{Ending, Verdict};

// The kinds of number that `Work::take_numbers` gives triage.
const REPORT_NUMBER: &str = "report";
const GROUP_NUMBER: &str = "group";
const RUN_NUMBER: &str = "run";
const DECISION_NUMBER: &str = "decision";

/// Trimmed text, unless nothing is left.
fn trimmed(text: Option<&str>) -> Option<String> {
    text.map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn title(text: &str) -> Result<String> {
    trimmed(Some(text)).ok_or_else(|| Error::invalid("title", "The title is blank"))
}

/// "1 report" or "2 reports".
fn counted_reports(count: i64) -> String {
    format!("{count} report{}", if count == 1 { "" } else { "s" })
}
