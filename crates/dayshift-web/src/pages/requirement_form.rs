//! The form that writes or edits a requirement.

use dayshift_api::Code;
use dayshift_api::requirement::Kind;
use dayshift_api::requirement::{Requirement, RequirementSave};
use dayshift_views::requirement::{CriterionDraft, RequirementDraft, RequirementEdit};
use maud::{Markup, html};

use super::boxes::Boxes;
use crate::context::Context;
use crate::forms::requirement::{self as forms, RequirementVerb, criterion_field};
use crate::parts::{self, hidden};
use crate::verb::Verb;

/// How many criteria one save can add. Each empty row is behind the one before it.
const SPARE_ROWS: usize = 8;

/// The form for a new one if the address opens it, or a form as it was typed if that was refused.
pub(super) fn new_or_refused(ctx: &Context<'_>) -> Option<Markup> {
    if let Some((fields, error)) = ctx.refused(RequirementVerb::Create) {
        let boxes = Boxes::refused(Some(error));
        return Some(adding(ctx, &boxes, fields.text("id"), &forms::draft(fields)));
    }
    if let Some((fields, error)) = ctx.refused(RequirementVerb::Save) {
        let mut edit = forms::edit(fields);
        let mut boxes = Boxes::refused(Some(error));
        if error.code == Code::VersionConflict
            && let Ok(rebased) = edit.rebased(ctx.client, &ctx.scope.key)
        {
            (edit, boxes.conflicts) = rebased;
        }
        return Some(editing(ctx, &boxes, &edit));
    }
    let is_open = ctx.here.query.text("form") == "new" && ctx.scope.may::<RequirementSave>();
    let kind = ctx.here.query.choice("kind", &Kind::ALL).unwrap_or_default();
    let draft = RequirementDraft { kind, ..RequirementDraft::default() };
    is_open.then(|| adding(ctx, &Boxes::default(), "", &draft))
}

pub(super) fn existing(ctx: &Context<'_>, requirement: &Requirement) -> Markup {
    editing(ctx, &Boxes::default(), &RequirementEdit::of(requirement))
}

fn adding(ctx: &Context<'_>, boxes: &Boxes<'_>, id: &str, draft: &RequirementDraft) -> Markup {
    let id = boxes.line("id", "Id", id, "The next of its kind");
    let inside = html! { (RequirementVerb::Create.field()) (fields(boxes, draft, id, 0)) };
    parts::detail(ctx, "New requirement", html! {}, boxes.form(ctx, "Add it", inside))
}

fn editing(ctx: &Context<'_>, boxes: &Boxes<'_>, edit: &RequirementEdit) -> Markup {
    let base = &edit.fields.base;
    let inside = html! {
        (RequirementVerb::Save.field()) (hidden("item", &edit.id)) (forms::base_of(base).hidden())
        (fields(boxes, &edit.fields.typed, html! {}, base.criteria.len()))
    };
    parts::detail(ctx, &edit.id, html! {}, boxes.form(ctx, "Save", inside))
}

/// The first `saved` criteria keep their rows even if they are emptied.
fn fields(boxes: &Boxes<'_>, draft: &RequirementDraft, id: Markup, saved: usize) -> Markup {
    let is_filled = |it: &CriterionDraft| *it != CriterionDraft::default();
    let filled = draft.criteria.iter().rposition(is_filled).map_or(0, |last| last + 1);
    let shown = filled.max(saved).max(1);
    let blank = CriterionDraft::default();
    let spare = (shown..shown + SPARE_ROWS).rev().fold(html! {}, |later, place| {
        html! {
            details.another {
                summary { "Add a criterion" }
                (criterion(place, &blank)) (later)
            }
        }
    });
    html! {
        (boxes.title(&draft.title, "What must be so"))
        (boxes.choice("kind", "Kind", &Kind::ALL, &draft.kind)) (id)
        (boxes.lines("body", "Details, in Markdown", &draft.body, 6))
        div.wide { (boxes.line("scope", "Scope", &draft.scope, "Where or when it applies")) }
        fieldset.wide {
            legend { "Acceptance criteria. To remove one, empty its first box." }
            (hidden("criteria", &(shown + SPARE_ROWS).to_string()))
            (boxes.theirs("acceptance_criteria"))
            @for place in 0..shown { (criterion(place, draft.criteria.get(place).unwrap_or(&blank))) }
            (spare)
        }
    }
}

fn criterion(place: usize, criterion: &CriterionDraft) -> Markup {
    let number = place + 1;
    html! {
        div.criterion {
            textarea name=(criterion_field(place, "text")) rows="1" placeholder="What must be true"
                aria-label={ "Criterion " (number) } { (criterion.text) }
            textarea name=(criterion_field(place, "evidence")) rows="1"
                placeholder="Evidence: a test, a file or a command"
                aria-label={ "Evidence for criterion " (number) } { (criterion.evidence) }
            label.check {
                input type="checkbox" name=(criterion_field(place, "met")) checked[criterion.met]
                    aria-label={ "Met: criterion " (number) };
                "Met"
            }
        }
    }
}
