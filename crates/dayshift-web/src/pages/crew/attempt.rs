//! One attempt in full, and a TODO's attempts.

use dayshift_api::work::OutputKind;
use dayshift_views::Location;
use dayshift_views::crew::{AttemptDetail, AttemptRow, OUTPUTS, Output, TodoWork, words};
use maud::{Markup, html};

use super::{controls, facts, log, opening};
use crate::context::Context;
use crate::pages::diff;
use crate::parts::{self, badge, markdown, nothing, tone, toned};

/// How much of a note a TODO's list shows. The attempt has it whole.
const NOTE_CHARS: usize = 200;

pub(super) fn detail(ctx: &Context<'_>, detail: &AttemptDetail) -> Markup {
    let row = &detail.row;
    let here = opening(ctx, &row.id);
    let [previous, next] = detail.neighbours();
    let actions = html! {
        @if let Some(id) = previous { a.button.bare href=(opening(ctx, &id)) { "Previous" } }
        @if let Some(id) = next { a.button.bare href=(opening(ctx, &id)) { "Next" } }
        a.button href=(ctx.link(&Location::todo(&ctx.scope.key, row.todo))) { "Open " (row.todo) }
        (controls::stop(ctx, row))
    };
    let body = html! {
        h2 { (row.title) }
        div.summary {
            (badge(&row.state))
            @if let Some(check) = &row.check { (badge(check)) }
            p.about { (facts(row)) }
        }
        @if let Some(note) = &row.note { (markdown(note)) }
        (parts::facts(detail.facts.iter().map(|(name, value)| (*name, value.as_str()))))
        nav.views aria-label="Outputs" {
            @for kind in OUTPUTS {
                a href=(here.with("show", kind)) data-replace
                    aria-current=[(kind == detail.kind).then_some("page")] { (words::output(kind)) }
            }
        }
        (output(ctx, detail))
    };
    parts::detail(ctx, &format!("Attempt {} of {}", row.number, detail.of), actions, body)
}

fn output(ctx: &Context<'_>, detail: &AttemptDetail) -> Markup {
    let AttemptDetail { row, kind, .. } = detail;
    let end = opening(ctx, &row.id).with("show", kind);
    match &detail.output {
        Output::Missing(why) => nothing(why),
        Output::Diff(changes) => {
            let name = format!("{}-{}-{}", row.id, changes.files.len(), changes.is_cut);
            html! { p.note { (changes.summary()) } (diff::of(changes, &name, &ctx.here)) }
        }
        Output::Text { text, earlier, later, .. } => {
            let id = format!("{kind}-{}-{}", row.id, ctx.here.query.text("before"));
            html! {
                (log(&id, words::output(*kind), text))
                @if earlier.is_some() || ctx.here.query.has("before") {
                    p.more {
                        @for (title, before) in [("Earlier lines", earlier), ("Later lines", later)] {
                            @if let Some(before) = before {
                                a href=(end.with("before", before)) data-replace { (title) }
                            }
                        }
                        @if ctx.here.query.has("before") { a href=(end) data-replace { "To the end" } }
                    }
                }
            }
        }
    }
}

/// Why a TODO waits, for its page.
pub(in crate::pages) fn waits(work: &TodoWork) -> Markup {
    html! { @if let Some(why) = &work.waits { p.waits.(tone(why.tone)) { (why.text) } } }
}

/// A TODO's attempts, for its page.
pub(in crate::pages) fn attempts(ctx: &Context<'_>, work: &TodoWork) -> Markup {
    html! {
        @if let Some(oldest) = work.attempts.last() {
            h3 { "Attempts" }
            ol.attempts { @for row in &work.attempts { (entry(ctx, row)) } }
            @if work.total > work.attempts.len() as u64 {
                @let earlier = ctx.to(super::NOW).with("id", format!("{}.{}", oldest.todo, oldest.number - 1));
                p.note { a href=(earlier) { "Earlier attempts" } }
            }
        }
    }
}

fn entry(ctx: &Context<'_>, row: &AttemptRow) -> Markup {
    let to = |kind| ctx.to(super::NOW).with("id", &row.id).with("show", kind);
    let first_line = row.note.as_deref().and_then(|note| note.lines().next());
    html! {
        li {
            div.summary {
                a href=(to(OutputKind::Log)) { "Attempt " (row.number) }
                (badge(&row.state))
                time { (row.began) }
                p.about { (facts(row)) @if let Some(check) = &row.check { (toned(check)) } }
            }
            @if let Some(line) = first_line {
                @let shown = String::from_iter(line.chars().take(NOTE_CHARS));
                p { bdi { (shown) } @if shown.len() < line.len() { "…" } }
            }
            @if !row.outputs.is_empty() {
                div.buttons { @for kind in &row.outputs {
                    a.button href=(to(*kind)) { (words::output(*kind)) }
                } }
            }
        }
    }
}
