//! Requirements as documents, and back.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Effect, Operation, RequirementId, Role, Spec, Toolset};

/// A document that can be generated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Document {
    /// The functional requirements.
    Functional,
    /// The technical requirements.
    Technical,
    /// The testing requirements.
    Testing,
    /// Each functional requirement beside its technical and testing ones.
    Mapping,
    /// Each requirement's tests, evidence, work and gaps.
    Matrix,
    /// Those five in one.
    #[default]
    All,
}

impl Document {
    /// The documents that [`Self::All`] holds, in its order.
    pub const PARTS: [Self; 5] =
        [Self::Functional, Self::Technical, Self::Testing, Self::Mapping, Self::Matrix];

    /// The first heading of its Markdown, by which an import knows it.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Functional => "Functional requirements",
            Self::Technical => "Technical requirements",
            Self::Testing => "Testing requirements",
            Self::Mapping => "Requirements mapping",
            Self::Matrix => "Traceability matrix",
            Self::All => "Requirements",
        }
    }

    /// Whether a file is such a document. Only its first line counts, since a task may have such a
    /// heading in its body.
    pub fn starts(file: &[u8]) -> bool {
        let start = crate::encoding::decode(&file[..file.len().min(1000)]).text;
        start.trim_start().split(['\n', '\r']).next().and_then(Self::headed_by).is_some()
    }

    /// The part whose heading `line` is, if it is one's.
    ///
    /// ```
    /// use dayshift_api::requirement::Document;
    ///
    /// assert_eq!(Document::headed_by("# Testing Requirements "), Some(Document::Testing));
    /// assert_eq!(Document::headed_by("# Shopping"), None);
    /// ```
    pub fn headed_by(line: &str) -> Option<Self> {
        let title = line.trim_start_matches('\u{feff}').trim_start().strip_prefix('#')?;
        let words = title.split_whitespace().map(str::to_ascii_lowercase);
        let has_that_title =
            |part: &Self| words.clone().eq(part.title().to_ascii_lowercase().split(' '));
        Self::PARTS.into_iter().find(has_that_title)
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How a document is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum Format {
    /// Markdown, which can be imported again.
    #[default]
    Markdown,
    /// One printable page that loads nothing.
    Html,
}

/// A requirements document, the mapping between kinds, or the traceability matrix, which shows
/// what has no test, no evidence or open work.
///
/// The same requirements and TODOs always give the same text.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RequirementGenerate {
    /// Default all.
    pub document: Option<Document>,
    /// Default markdown.
    pub format: Option<Format>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// A generated document.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Generated {
    /// All of it.
    pub text: String,
}

impl Operation for RequirementGenerate {
    type Output = Generated;
    const SPEC: Spec = Spec::tool("requirement_generate", Toolset::Manage)
        .parts_from("requirement_generate")
        .positional(&["document"])
        .examples(&[r#"{"document":"matrix"}"#, r#"{"document":"all","format":"html"}"#]);
}

/// Reads generated Markdown back, with any edits: all of it or none.
///
/// It deletes no requirement and removes no link. Where a document is older than the store, the
/// store wins.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RequirementImport {
    /// The documents.
    #[schemars(length(max = 100))]
    pub documents: Vec<Source>,
    /// Say what would change, and change nothing.
    pub dry_run: Option<bool>,
    /// Let the documents win where the store has changed since they were written.
    pub force: Option<bool>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// A document to import.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("x-shorthand" = "text"))]
pub struct Source {
    /// What messages call it, such as its file's name.
    pub name: Option<String>,
    /// All of it.
    #[schemars(length(max = 32_000_000), extend("x-keep-empty" = true))]
    pub text: String,
}

/// What an import did, or in a dry run would do.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Imported {
    /// The ids of new requirements.
    pub created: Vec<RequirementId>,
    /// The ids of changed ones.
    pub updated: Vec<RequirementId>,
    /// How many were the same already.
    pub unchanged: u64,
    /// The ids of those that the store has since changed or deleted, which stay as they are.
    pub outdated: Vec<RequirementId>,
    /// How many links are new.
    pub links_added: u64,
    /// The first 100 things in the documents that were not taken, each with its place.
    pub left_out: Vec<String>,
    /// Assumptions behind this answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Operation for RequirementImport {
    type Output = Imported;
    const SPEC: Spec =
        Spec::command("requirement_import").changes(Effect::Overwrites, Role::Member).examples(&[
            r##"{"documents":[{"text":"# Functional requirements\n\n## FR-002: Log out\n"}]}"##,
        ]);
}
