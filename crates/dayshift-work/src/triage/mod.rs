//! Triage: reports gather in groups, and a run turns a group into one TODO.
//!
//! A report's keys move with it, and a new report joins the group that holds its keys now. That is
//! all it takes for later reports to follow a merge and respect a split.

mod decision;
#[cfg(feature = "embeddings")]
mod embeddings;
mod evidence;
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

use dayshift_api::{Code, Error, Result};
use dayshift_time::text::quoted;

#[cfg(feature = "embeddings")]
pub use self::embeddings::ModelStatus;
pub use self::for_runner::TriageRuns;
pub(crate) use self::keys::rebuild as rebuild_keys;
pub(crate) use self::reindex::reindex;
pub(crate) use self::rules::rewind;
pub use self::run::{Ending, Verdict};

/// A kind of numbered item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    prefix: &'static str,
    /// Also the name of its numbers in `Work::take_numbers`.
    name: &'static str,
}

const REPORT: Kind = Kind { prefix: "R", name: "report" };
const GROUP: Kind = Kind { prefix: "G", name: "group" };
const RUN: Kind = Kind { prefix: "RUN", name: "run" };
const DECISION: Kind = Kind { prefix: "D", name: "decision" };

impl Kind {
    fn id(self, number: i64) -> String {
        format!("{}-{number}", self.prefix)
    }

    /// The number in an id, which may be written `G-3`, `g3`, `#3` or `3`.
    fn number(self, id: &str, field: &str) -> Result<i64> {
        let text = id.trim().trim_start_matches('#').to_ascii_uppercase();
        let rest = text.strip_prefix(self.prefix).map(|rest| rest.trim_start_matches(['-', ' ']));
        let number = rest.unwrap_or(&text).parse::<u32>();
        number.map(i64::from).map_err(|_| self.not_found(id, field))
    }

    fn not_found(self, id: &str, field: &str) -> Error {
        let message = format!("There is no {} {} in this workspace", self.name, quoted(id));
        Error::new(Code::NotFound, message)
            .with_field(field)
            .with_hint(format!("Its id looks like {}. See triage_list and triage_get", self.id(3)))
    }
}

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
fn counted(count: i64, kind: Kind) -> String {
    format!("{count} {}{}", kind.name, if count == 1 { "" } else { "s" })
}
