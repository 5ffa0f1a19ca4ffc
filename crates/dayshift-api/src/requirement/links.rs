//! What a requirement is linked to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Gap;
use crate::work::Subtask;
use crate::{Operation, RequirementId, Spec};

/// Shows the requirements and TODOs that one is linked to, and how far each has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RequirementLinks {
    /// Such as FR-AUTH-001.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// The other ends of a requirement's links. Whatever is deleted is left out.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Linked {
    /// The first 100 requirements, in order of id.
    pub requirements: Vec<LinkedRequirement>,
    /// The first 100 TODOs, unfinished ones first.
    pub todos: Vec<Subtask>,
    /// How many of all its TODOs are unfinished.
    pub todos_open: u64,
    /// How many are done.
    pub todos_done: u64,
}

/// A requirement at the other end of a link.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LinkedRequirement {
    /// Its id.
    pub id: RequirementId,
    /// What is required.
    pub title: String,
    /// What the traceability matrix holds against it.
    pub gaps: Vec<Gap>,
    /// How many acceptance criteria it has.
    pub criteria: u64,
    /// How many of them are met.
    pub met: u64,
}

impl Operation for RequirementLinks {
    type Output = Linked;
    const SPEC: Spec = Spec::command("requirement_links")
        .positional(&["id"])
        .examples(&[r#"{"id":"FR-AUTH-001"}"#]);
}
