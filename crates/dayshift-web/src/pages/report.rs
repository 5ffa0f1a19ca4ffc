//! The form that files a bug report.

use dayshift_api::triage::{Severity, TriageReport};
use dayshift_views::triage::ReportDraft;
use maud::{Markup, html};

use super::boxes::Boxes;
use crate::context::Context;
use crate::forms::triage::{self as forms, TriageVerb};
use crate::parts;
use crate::verb::Verb;

/// The form, if the address opens it or it was just refused.
pub(super) fn form(ctx: &Context<'_>) -> Option<Markup> {
    let is_open = ctx.here.query.text("form") == "report" && ctx.scope.may::<TriageReport>();
    let (draft, error) = match ctx.refused(TriageVerb::Report) {
        Some((fields, error)) => (forms::report(fields), Some(error)),
        None if is_open => (ReportDraft::default(), None),
        None => return None,
    };
    let boxes = Boxes::refused(error);
    let inside = html! {
        (TriageVerb::Report.field())
        (boxes.title(&draft.title, "What is wrong"))
        (boxes.lines("body", "What happened, in Markdown", &draft.body, 5))
        (boxes.choice("severity", "Severity", &Severity::ALL, &draft.severity))
        (boxes.line("component", "Component", &draft.component, "checkout"))
        (boxes.lines("steps", "To reproduce", &draft.steps, 3))
        (boxes.lines("error_signature", "Error text", &draft.error_signature, 2))
        div.wide { (boxes.line("paths", "Files", &draft.paths, "src/cart.rs, src/tax.rs")) }
    };
    Some(parts::detail(ctx, "New report", html! {}, boxes.form(ctx, "File the report", inside)))
}
