//! Which agent makes a call.

use serde::{Deserialize, Serialize};

/// What the caller's own program knows of the agent behind a call. It grants nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agent {
    /// The name that it chose, or else its worktree's.
    pub name: String,
    /// Tells it from another agent of that name.
    ///
    /// With none, the call is a command that a person may have typed. Then `name` is the default
    /// of a claim and marks a holder's writes, and all else is done in the caller's own name.
    pub connection: Option<String>,
}
