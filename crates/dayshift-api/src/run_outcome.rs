//! How a triage run stands. Both runs and events say so.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "")]
pub enum RunStatus {
    /// The configured command is at work.
    #[default]
    Running,
    /// It has a result.
    Finished,
    /// The command failed, or its process died.
    Failed,
    /// Its group was merged or dismissed.
    Cancelled,
}

impl fmt::Display for RunStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a run decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "")]
pub enum RunResult {
    /// It made a TODO.
    #[default]
    Todo,
    /// There is nothing to fix.
    NotABug,
    /// The reports do not say enough.
    NeedsInfo,
}

impl fmt::Display for RunResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
