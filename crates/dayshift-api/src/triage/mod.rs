//! Triage: reports gather in groups, and a run turns a group into one TODO.
//!
//! Reports have ids such as `R-7`, groups `G-3`, runs `RUN-2` and people's decisions `D-1`.

mod decision;
pub use decision::*;

mod group;
pub use group::*;

mod list;
pub use list::*;

mod report;
pub use report::*;

mod run;
pub use run::*;

mod settings;
pub use settings::*;

pub use crate::run_outcome::{RunResult, RunStatus};

/// How bad a bug is, on the scale of a TODO's priority.
pub type Severity = crate::work::Priority;
