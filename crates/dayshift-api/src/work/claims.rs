//! Reading claims, with no change to any lease.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Moment, Operation, Spec, TodoId};

/// Lists who holds which TODO, with its paths.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoClaims {
    /// Only this TODO's claim.
    pub id: Option<String>,
    /// With id, checks that this lease still works, and does not renew it.
    ///
    /// One that has lapsed works until someone else claims its TODO.
    pub lease: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// The claims in a workspace.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Claims {
    /// The first 1,000 to lapse.
    pub items: Vec<ClaimRow>,
}

/// A TODO that an agent holds.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ClaimRow {
    /// The TODO.
    pub id: TodoId,
    /// What is to be done.
    pub title: String,
    /// The agent that holds it.
    pub claimed_by: String,
    /// When its lease lapses, or null if it has.
    pub lease_expires: Option<Moment>,
    /// The length that its holder last asked for.
    pub lease_seconds: u32,
    /// Whether its lease is someone else's, so that only an admin can end it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub anothers_lease: bool,
    /// The files or globs that it will touch.
    pub paths: Vec<String>,
}

impl Operation for TodoClaims {
    type Output = Claims;
    const SPEC: Spec = Spec::command("todo_claims").positional(&["id"]).examples(&["{}"]);
}
