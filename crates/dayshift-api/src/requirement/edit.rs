//! Making and changing requirements.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Kind, Requirement};
use crate::{Effect, Operation, Role, Spec, Toolset};

/// Makes a requirement, or changes the given fields of one. Empty values change nothing: use clear.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RequirementSave {
    /// Such as FR-AUTH-001. Default: a new one.
    ///
    /// Letters, digits, `-`, `_` and `.`. Case does not tell ids apart.
    pub id: Option<String>,
    /// Default: by the id's FR, TR or TEST.
    pub kind: Option<Kind>,
    /// One line; a new one needs it.
    #[schemars(length(max = 500))]
    pub title: Option<String>,
    /// Markdown.
    #[schemars(length(max = 50_000))]
    pub body: Option<String>,
    /// Where or when it applies.
    #[schemars(length(max = 500))]
    pub scope: Option<String>,
    /// Replaces all.
    ///
    /// Each is its text, or an object. One whose text stays the same keeps the evidence and the
    /// tick that are not given.
    #[serde(default)]
    #[schemars(length(max = 100))]
    pub acceptance_criteria: Vec<CriterionInput>,
    /// One criterion, from 1, to give evidence or met.
    #[schemars(range(min = 1))]
    pub criterion: Option<u32>,
    /// For that criterion.
    #[schemars(length(max = 2000))]
    pub evidence: Option<String>,
    /// For that criterion.
    pub met: Option<bool>,
    /// Ids of existing requirements or TODOs to link; adds.
    #[serde(default)]
    #[schemars(length(max = 200), extend("x-split" = true))]
    pub links: Vec<String>,
    /// Ids to unlink.
    #[serde(default)]
    #[schemars(length(max = 200), extend("x-split" = true))]
    pub remove_links: Vec<String>,
    /// Fields to empty first.
    #[serde(default)]
    pub clear: Vec<Clearable>,
    /// Refuse if it has changed since; 0 if it must be new.
    pub expected_version: Option<u64>,
    /// Makes a retry safe.
    #[schemars(length(max = 200))]
    pub idempotency_key: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// An acceptance criterion to save.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "", extend("x-shorthand" = "text"))]
pub struct CriterionInput {
    /// What must be true.
    #[schemars(length(max = 2000))]
    pub text: String,
    /// The test, file or command that shows it.
    #[schemars(length(max = 2000))]
    pub evidence: Option<String>,
    /// Whether it is true yet.
    pub met: Option<bool>,
}

/// A field that can be emptied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "")]
pub enum Clearable {
    /// The details.
    Body,
    /// The scope.
    Scope,
    /// Every criterion.
    AcceptanceCriteria,
    /// The evidence of the criterion that `criterion` names.
    Evidence,
    /// Every link to another requirement.
    Links,
}

impl Operation for RequirementSave {
    type Output = Requirement;
    const SPEC: Spec = Spec::tool("requirement_save", Toolset::Manage)
        .changes(Effect::Writes, Role::Member)
        .positional(&["id"])
        .examples(&[
            r#"{"id":"FR-AUTH-001","title":"Reuse a cached token","acceptance_criteria":[{"text":"A valid token skips the login"}]}"#,
            r#"{"id":"FR-AUTH-001","criterion":1,"evidence":"tests/login.rs","met":true}"#,
            r#"{"kind":"testing","title":"Start twice, log in once","links":["FR-AUTH-001"]}"#,
        ]);
}

/// Removes links between a requirement and other requirements or TODOs.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RequirementUnlink {
    /// Such as FR-AUTH-001.
    pub id: String,
    /// The ids at the links' other ends.
    #[schemars(length(max = 200), extend("x-split" = true))]
    pub links: Vec<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for RequirementUnlink {
    type Output = Requirement;
    const SPEC: Spec = Spec::command("requirement_unlink")
        .changes(Effect::Overwrites, Role::Member)
        .positional(&["id", "links"])
        .examples(&[r#"{"id":"FR-AUTH-001","links":["TEST-001"]}"#]);
}

/// Deletes a requirement, so that it is in no list or document. It can be restored.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RequirementDelete {
    /// Such as FR-AUTH-001.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for RequirementDelete {
    type Output = Requirement;
    const SPEC: Spec = Spec::command("requirement_delete")
        .changes(Effect::Overwrites, Role::Member)
        .positional(&["id"])
        .examples(&[r#"{"id":"FR-AUTH-001"}"#]);
}

/// Brings a deleted requirement back, with its links.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RequirementRestore {
    /// Such as FR-AUTH-001.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for RequirementRestore {
    type Output = Requirement;
    const SPEC: Spec = Spec::command("requirement_restore")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id"])
        .examples(&[r#"{"id":"FR-AUTH-001"}"#]);
}
