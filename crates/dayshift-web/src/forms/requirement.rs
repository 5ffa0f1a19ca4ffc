//! The forms that write, change and link requirements.

use dayshift_api::Result;
use dayshift_api::requirement::Kind;
use dayshift_views::requirement::{CriterionDraft, RequirementDraft, RequirementEdit};
use dayshift_views::{Command, Edited, RequirementCommand, box_text};

use super::{BASE, Form, Perform, Success, doing};
use crate::address::Fields;
use crate::verb::verbs;

/// More rows than a requirement's limit of criteria and a form's spare ones, so that none is lost.
const MAX_CRITERIA: usize = 300;

verbs!(RequirementVerb {
    Create = "create-requirement",
    Save = "save-requirement",
    Delete = "delete-requirement",
    Restore = "restore-requirement",
    Link = "link",
    Unlink = "unlink",
});

impl Perform for RequirementVerb {
    fn perform(self, form: &Form<'_>) -> Result<Success> {
        let id = form.text("item");
        let mut success = form.run(match self {
            Self::Create => {
                let draft = draft(form.fields).into();
                RequirementCommand::Create { id: form.text("id"), draft, key: None }
            }
            Self::Save => RequirementCommand::Save(edit(form.fields).into()),
            Self::Delete => RequirementCommand::Delete(id),
            Self::Restore => RequirementCommand::Restore(id),
            Self::Link => RequirementCommand::Link { id, others: form.text("links") },
            Self::Unlink => RequirementCommand::Unlink { id, other: form.text("other") },
        })?;
        if let (Self::Create, Some(id)) = (self, &success.outcome.subject) {
            success.next = success.next.with("id", id);
        }
        Ok(success)
    }

    fn undo_form(command: &Command) -> Option<Fields> {
        match command {
            Command::Requirement(RequirementCommand::Restore(id)) => {
                Some(doing(Self::Restore).and("item", id))
            }
            Command::Requirement(RequirementCommand::Link { id, others }) => {
                Some(doing(Self::Link).and("item", id).and("links", others))
            }
            _ => None,
        }
    }
}

/// The name of a field of the criterion at `place`.
pub(crate) fn criterion_field(place: usize, part: &str) -> String {
    format!("criterion.{place}.{part}")
}

fn draft_with_prefix(fields: &Fields, prefix: &str) -> RequirementDraft {
    let text = |name: &str| box_text(fields.text(&format!("{prefix}{name}")));
    let criterion = |place| CriterionDraft {
        text: text(&criterion_field(place, "text")),
        evidence: text(&criterion_field(place, "evidence")),
        met: !text(&criterion_field(place, "met")).is_empty(),
    };
    let count = text("criteria").parse().unwrap_or(0).min(MAX_CRITERIA);
    RequirementDraft {
        kind: fields.choice(&format!("{prefix}kind"), &Kind::ALL).unwrap_or_default(),
        title: text("title"),
        scope: text("scope"),
        body: text("body"),
        criteria: (0..count).map(criterion).collect(),
    }
}

pub(crate) fn draft(fields: &Fields) -> RequirementDraft {
    draft_with_prefix(fields, "")
}

pub(crate) fn edit(fields: &Fields) -> RequirementEdit {
    let edited = Edited { base: draft_with_prefix(fields, BASE), typed: draft(fields) };
    RequirementEdit { id: fields.text("item").to_owned(), fields: edited }
}

/// The hidden fields from which [`edit`] reads what the person began with.
pub(crate) fn base_of(base: &RequirementDraft) -> Fields {
    let name = |name: &str| format!("{BASE}{name}");
    let mut fields = Fields::default()
        .and(&name("kind"), base.kind)
        .and(&name("title"), &base.title)
        .and(&name("scope"), &base.scope)
        .and(&name("body"), &base.body)
        .and(&name("criteria"), base.criteria.len());
    for (place, criterion) in base.criteria.iter().enumerate() {
        fields = fields
            .and(&name(&criterion_field(place, "text")), &criterion.text)
            .and(&name(&criterion_field(place, "evidence")), &criterion.evidence)
            .and(&name(&criterion_field(place, "met")), if criterion.met { "on" } else { "" });
    }
    fields
}
