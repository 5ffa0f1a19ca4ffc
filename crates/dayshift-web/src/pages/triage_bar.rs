//! Deciding about the ticked rows, with a question before anything changes.

use dayshift_api::Result;
use dayshift_views::triage::{Preview, Seen, TriageSummary};
use maud::{Markup, html};

use crate::context::Context;
use crate::forms::triage::{self as forms, TriageVerb};
use crate::icons::icon;
use crate::parts::{self, key};
use crate::verb::Verb;

/// What can be done with the ticked rows. The style shows it once there are some.
pub(super) fn bar(ctx: &Context<'_>, groups: &[TriageSummary]) -> Markup {
    let query = &ctx.here.query;
    let into = Seen::from(query.text("into")).id;
    html! {
        form.bar #ticks action=(ctx.here.without_forms()) aria-label="Ticked rows" data-replace {
            (ctx.here.carried(&["workspace", "id", "q", "all", "section", "rows", "from"]))
            strong #ticked role="status" data-own {}
            button.primary name="ask" value="consolidate" { "Consolidate" }
            span.joined {
                input.short name="into" value=(into) list="open-groups" placeholder="Group"
                    aria-label="Group to move into" autocomplete="off";
                button name="ask" value="move" { "Move" }
            }
            datalist #open-groups {
                @for group in groups { option value=(group.id) { (group.title) } }
            }
            span.joined {
                input name="title" value=(query.text("title")) placeholder="Title (optional)"
                    aria-label="Title of the new group" autocomplete="off";
                button name="ask" value="new" { "New group" }
            }
            button name="do" value=(TriageVerb::Run) formmethod="post" { "Run" }
            button name="ask" value="dismiss" { "Dismiss" }
            button #untick.bare.scripted type="button" aria-label="Clear the ticks"
                title="Clear the ticks (Esc)" {
                (icon("close"))
            }
        }
    }
}

/// The question that the address asks, if it asks one.
pub(super) fn question(ctx: &Context<'_>) -> Markup {
    let query = &ctx.here.query;
    if let Some(grouping) = forms::grouping(query) {
        return ask(ctx, grouping.preview(ctx.client, &ctx.scope), |grouping| {
            html! { (TriageVerb::Group.field()) (forms::fields_of(grouping).hidden()) }
        });
    }
    let Some(dismissal) = forms::dismissal(query) else { return html! {} };
    ask(ctx, dismissal.preview(ctx.client, &ctx.scope), |dismissal| {
        html! {
            (TriageVerb::Dismiss.field())
            (forms::ticks_of(&dismissal.rows).and("ask", "dismiss").hidden())
            input name="reason" placeholder="Why (optional)" aria-label="Why" autocomplete="off";
        }
    })
}

/// A question whose answer sends `fields`, which name all that it is about with the versions shown.
fn ask<T>(ctx: &Context<'_>, preview: Result<Preview<T>>, fields: impl Fn(&T) -> Markup) -> Markup {
    html! {
        form.bar #question method="post" action=(ctx.here.without_forms()) aria-labelledby="asked" {
            @match &preview {
                Ok(preview) => {
                    div #asked {
                        strong { (preview.question) } (parts::warnings(&preview.warnings))
                    }
                    @if let Some((yes, decision)) = &preview.answer {
                        (fields(decision))
                        button.primary autofocus aria-describedby="asked" { (yes) }
                    }
                }
                Err(error) => { div #asked { (parts::problem(error)) } }
            }
            a.button href=(ctx.here.without(&["ask"])) data-replace data-key="Escape" {
                "Cancel" (key("Esc"))
            }
        }
    }
}
