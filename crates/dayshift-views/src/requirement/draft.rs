//! A requirement's fields as a person types them, and saving them without undoing anyone's work.

use dayshift_api::requirement::{
    Clearable, Criterion, CriterionInput, Kind, Requirement, RequirementGet, RequirementSave,
};
use dayshift_api::{Client, Code, Error, Result};

use crate::merge::{Merge, refuse_conflicts};
use crate::scope::non_blank;
use crate::{Conflict, Edited, box_text};

const CRITERIA: (&str, &str) = ("acceptance_criteria", "Acceptance criteria");

/// The fields of a requirement. Pass texts of several lines through [`box_text`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RequirementDraft {
    /// What it is about.
    pub kind: Kind,
    /// What is required, in one line.
    pub title: String,
    /// Where or when it applies.
    pub scope: String,
    /// The details, in Markdown.
    pub body: String,
    /// Its criteria. In an edit each keeps its place: one with no text is removed, and new ones follow.
    pub criteria: Vec<CriterionDraft>,
}

/// One acceptance criterion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CriterionDraft {
    /// What must be true.
    pub text: String,
    /// The test, file or command that shows it.
    pub evidence: String,
    /// Whether it is true yet.
    pub met: bool,
}

impl CriterionDraft {
    fn of(criterion: &Criterion) -> Self {
        let evidence = criterion.evidence.clone().unwrap_or_default();
        Self { text: criterion.text.clone(), evidence, met: criterion.met }
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    fn in_words(&self) -> String {
        let state = if self.met { "met" } else { "not met" };
        let evidence = non_blank(&self.evidence).unwrap_or_else(|| "no evidence".to_owned());
        format!("{} ({state}; {evidence})", self.text)
    }
}

impl RequirementDraft {
    /// A requirement's fields.
    pub fn of(requirement: &Requirement) -> Self {
        Self {
            kind: requirement.kind,
            title: requirement.title.clone(),
            scope: requirement.scope.clone().unwrap_or_default(),
            body: box_text(&requirement.body),
            criteria: requirement.acceptance_criteria.iter().map(CriterionDraft::of).collect(),
        }
    }

    /// Makes it a new requirement. With a blank `id`, the service chooses one.
    pub(crate) fn create(
        &self,
        client: &dyn Client,
        workspace: &str,
        id: &str,
        key: Option<&str>,
    ) -> Result<Requirement> {
        let input = RequirementSave {
            id: non_blank(id),
            kind: Some(self.kind),
            expected_version: Some(0),
            idempotency_key: key.map(str::to_owned),
            workspace: Some(workspace.to_owned()),
            ..self.changes_to(&Self::default())?
        };
        client.run(&input).map_err(|error| match error.code {
            Code::VersionConflict => Error::invalid("id", format!("{} exists already", id.trim()))
                .with_hint("Choose another id, or leave it empty to get the next one"),
            _ => error,
        })
    }

    /// The arguments that make `before` into this.
    fn changes_to(&self, before: &Self) -> Result<RequirementSave> {
        if self.title.trim().is_empty() {
            return Err(Error::invalid("title", "A requirement needs a title"));
        }
        let mut input = RequirementSave {
            kind: Some(self.kind).filter(|kind| *kind != before.kind),
            title: Some(self.title.clone()).filter(|title| *title != before.title),
            ..RequirementSave::default()
        };
        // The service clears first, so whatever is given stands.
        if self.scope != before.scope {
            input.clear.push(Clearable::Scope);
            input.scope = non_blank(&self.scope);
        }
        if self.body != before.body {
            input.clear.push(Clearable::Body);
            input.body = Some(self.body.clone()).filter(|body| !body.is_empty());
        }
        let kept = Vec::from_iter(self.criteria.iter().filter(|it| !it.is_blank()).cloned());
        if kept != before.criteria {
            input.clear.push(Clearable::AcceptanceCriteria);
            input.acceptance_criteria.extend(kept.into_iter().map(|it| CriterionInput {
                evidence: non_blank(&it.evidence),
                met: Some(it.met),
                text: it.text,
            }));
        }
        Ok(input)
    }
}

/// An edit of one requirement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequirementEdit {
    /// The requirement's id.
    pub id: String,
    /// Its fields when the person began, and as they have typed them.
    pub fields: Edited<RequirementDraft>,
}

impl RequirementEdit {
    /// Begins an edit with nothing changed.
    pub fn of(requirement: &Requirement) -> Self {
        let fields = Edited::of(RequirementDraft::of(requirement));
        Self { id: requirement.id.to_string(), fields }
    }

    /// The same changes on top of the requirement as it is now, and where they meet another's.
    ///
    /// After a `VERSION_CONFLICT` a host shows both, and saving the new edit keeps the person's.
    pub fn rebased(&self, client: &dyn Client, workspace: &str) -> Result<(Self, Vec<Conflict>)> {
        Ok(self.onto(&self.current(client, workspace)?))
    }

    /// Saves what the person changed. Others' changes to other fields and criteria stay.
    pub(crate) fn save(&self, client: &dyn Client, workspace: &str) -> Result<Requirement> {
        let current = self.current(client, workspace)?;
        let (edit, conflicts) = self.onto(&current);
        refuse_conflicts(&self.id, &conflicts)?;
        let changes = edit.fields.typed.changes_to(&edit.fields.base)?;
        if changes.kind.is_none() && changes.title.is_none() && changes.clear.is_empty() {
            return Ok(current);
        }
        client.run(&RequirementSave {
            id: Some(self.id.clone()),
            expected_version: Some(current.version),
            workspace: Some(workspace.to_owned()),
            ..changes
        })
    }

    fn current(&self, client: &dyn Client, workspace: &str) -> Result<Requirement> {
        client.run(&RequirementGet { id: self.id.clone(), workspace: Some(workspace.to_owned()) })
    }

    fn onto(&self, current: &Requirement) -> (Self, Vec<Conflict>) {
        let now = RequirementDraft::of(current);
        let all = [&self.fields.base, &self.fields.typed, &now];
        let mut merge = Merge::default();
        let typed = RequirementDraft {
            kind: merge.field(("kind", "Kind"), all.map(|it| &it.kind)),
            title: merge.field(("title", "Title"), all.map(|it| &it.title)),
            scope: merge.field(("scope", "Scope"), all.map(|it| &it.scope)),
            body: merge.field(("body", "Details"), all.map(|it| &it.body)),
            criteria: merge_criteria(&mut merge, all.map(|it| it.criteria.as_slice())),
        };
        (Self { id: self.id.clone(), fields: Edited { base: now, typed } }, merge.0)
    }
}

/// The present criteria with the person's changes. One is known by its text, not by its place.
fn merge_criteria(
    merge: &mut Merge,
    [base, mine, theirs]: [&[CriterionDraft]; 3],
) -> Vec<CriterionDraft> {
    let (field, title) = CRITERIA;
    let mut merged = theirs.to_vec();
    let mut unmatched = Vec::from_iter(0..theirs.len());
    let mut added = Vec::new();
    for (before, mine) in base.iter().zip(mine) {
        let found = unmatched.iter().position(|at| theirs[*at].text == before.text);
        let found = found.map(|index| unmatched.remove(index));
        if mine == before {
            continue;
        }
        let Some(at) = found else {
            if !mine.is_blank() && !theirs.contains(mine) {
                let theirs = format!("“{}” was reworded or removed", before.text);
                merge.0.push(Conflict { field, title, theirs });
                added.push(mine);
            }
            continue;
        };
        let all = [before, mine, &theirs[at]];
        let mut parts = Merge::default();
        merged[at] = CriterionDraft {
            text: mine.text.clone(),
            evidence: parts.field(CRITERIA, all.map(|it| &it.evidence)),
            met: parts.field(CRITERIA, all.map(|it| &it.met)),
        };
        if !parts.0.is_empty() || (mine.is_blank() && theirs[at] != *before) {
            merge.0.push(Conflict { field, title, theirs: theirs[at].in_words() });
        }
    }
    // One that is there already is not added again, so that a form can be sent twice.
    let is_new = |it: &&CriterionDraft| unmatched.iter().all(|at| theirs[*at].text != it.text);
    added.extend(mine.iter().skip(base.len()).filter(|it| !it.is_blank()).filter(is_new));
    merged.extend(added.into_iter().cloned());
    merged
}
