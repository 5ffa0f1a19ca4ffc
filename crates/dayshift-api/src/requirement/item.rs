//! A requirement, as answers show it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use crate::work::Page;
use crate::{Moment, Operation, RequirementId, Spec, TodoId, Toolset};

/// What a requirement is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Kind {
    /// What the product does.
    #[default]
    Functional,
    /// How it is built.
    Technical,
    /// How others are shown to hold.
    Testing,
}

impl Kind {
    /// Every kind, in the order in which they are shown.
    pub const ALL: [Self; 3] = [Self::Functional, Self::Technical, Self::Testing];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why a requirement cannot yet be shown to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "")]
pub enum Gap {
    /// It is linked to no testing requirement.
    NoTest,
    /// It is a testing requirement that is linked to no other kind.
    TestsNothing,
    /// It has no acceptance criteria, or one of them has no evidence.
    NoEvidence,
    /// One of its acceptance criteria is not met.
    NotMet,
    /// One of its TODOs is unfinished.
    OpenWork,
}

impl Gap {
    /// In the order in which a requirement lists them.
    pub const ALL: [Self; 5] =
        [Self::NoTest, Self::TestsNothing, Self::NoEvidence, Self::NotMet, Self::OpenWork];
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One condition for accepting a requirement.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Criterion {
    /// What must be true.
    pub text: String,
    /// What shows it, such as a test, a file or a command.
    pub evidence: Option<String>,
    /// Whether it is true yet.
    pub met: bool,
}

/// A requirement, whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Requirement {
    /// Its id in this workspace, such as `FR-AUTH-001`.
    pub id: RequirementId,
    /// Its workspace's name.
    pub workspace: String,
    /// What it is about.
    pub kind: Kind,
    /// What is required.
    pub title: String,
    /// The details, in Markdown.
    pub body: String,
    /// Where or when it applies.
    pub scope: Option<String>,
    /// What must be true for it to be accepted.
    pub acceptance_criteria: Vec<Criterion>,
    /// The requirements that it is linked to. A link shows at both its ends.
    pub links: Vec<RequirementId>,
    /// The first 100 TODOs that serve it, unfinished ones first.
    pub todos: Vec<TodoId>,
    /// The commits that its first 100 done TODOs were completed with, by their ids.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub commits: BTreeMap<String, String>,
    /// What the traceability matrix holds against it.
    pub gaps: Vec<Gap>,
    /// Rises with each change to its fields. Links do not count.
    pub version: u64,
    /// When it was made.
    pub created_at: Moment,
    /// When it last changed.
    pub updated_at: Moment,
    /// When it was deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deleted_at: Option<Moment>,
    /// Assumptions behind this answer, and what it leaves out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// One requirement in full, with its links, TODOs and gaps.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RequirementGet {
    /// Such as FR-AUTH-001.
    pub id: String,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for RequirementGet {
    type Output = Requirement;
    const SPEC: Spec =
        Spec::command("requirement_get").positional(&["id"]).examples(&[r#"{"id":"FR-AUTH-001"}"#]);
}

/// Lists or searches requirements as short rows in order of id, each with its gaps.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RequirementList {
    /// Default: all.
    pub kind: Option<Kind>,
    /// Only those with this gap.
    pub gap: Option<Gap>,
    /// Words to find.
    ///
    /// All must be in the id, title, body, scope or criteria. End one with `*` for a prefix.
    pub query: Option<String>,
    /// Add bodies, criteria and links.
    pub full: Option<bool>,
    /// List deleted ones instead.
    pub deleted: Option<bool>,
    /// Default 20.
    ///
    /// A page ends at 500 rows or 64 KB.
    #[schemars(range(min = 1))]
    pub limit: Option<u32>,
    /// The last next_cursor.
    pub cursor: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// A requirement in a list.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RequirementRow {
    /// Its id.
    pub id: RequirementId,
    /// What it is about.
    pub kind: Kind,
    /// What is required.
    pub title: String,
    /// Where or when it applies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// What the traceability matrix holds against it.
    pub gaps: Vec<Gap>,
    /// With `full`: the details, in Markdown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// With `full`: what must be true for it to be accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub acceptance_criteria: Option<Vec<Criterion>>,
    /// With `full`: the requirements that it is linked to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub links: Option<Vec<RequirementId>>,
    /// With `full`: its version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u64>,
}

impl Operation for RequirementList {
    type Output = Page<RequirementRow>;
    const SPEC: Spec = Spec::tool("requirement_list", Toolset::Manage)
        .positional(&["query"])
        .unquoted()
        .examples(&[r#"{"kind":"functional"}"#, r#"{"query":"token","full":true}"#]);
}
