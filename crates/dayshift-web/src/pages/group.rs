//! A group of reports in full, beside those that look like it.

use dayshift_api::triage::{Report, Run};
use dayshift_views::label;
use dayshift_views::triage::{GroupDetail, Lookalike};
use maud::{Markup, html};

use crate::context::Context;
use crate::forms::triage::TriageVerb;
use crate::parts::{self, action_form, badge, glyph, markdown};

pub(super) fn detail(ctx: &Context<'_>, detail: &GroupDetail) -> Markup {
    let group = &detail.group;
    let actions = html! {
        @if detail.can_run {
            (action_form(ctx, TriageVerb::Run, group.id, html! { button.primary { "Run now" } }))
        }
        @if detail.can_retry {
            (action_form(ctx, TriageVerb::Retry, group.id, html! { button { "Run again" } }))
        }
        @if detail.can_dismiss {
            (parts::menu(html! { "Dismiss" }, action_form(ctx, TriageVerb::Dismiss, group.id, html! {
                (parts::field("reason", "Why (optional)", "", "Works as intended"))
                button { "Dismiss " (group.id) }
            })))
        }
    };
    let body = html! {
        h2 { (group.title) }
        div.summary {
            (badge(&detail.state))
            span.priority {
                (glyph(&label::severity(group.severity)))
                (label::counted(group.report_count, "report"))
            }
            @if detail.id != group.id.to_string() {
                a.tag href=(ctx.selecting(group.id)) { "In " (group.id) }
            }
            @if let Some(into) = &group.merged_into {
                a.tag href=(ctx.selecting(into)) { "Now " (into) }
            }
            @if let Some((location, id)) = detail.todo.as_ref().zip(group.todo.as_ref()) {
                a.tag href=(ctx.link(location)) { "TODO " (id) }
            }
        }
        (parts::warnings(group.reason.as_slice()))
        @if let Some(run) = &detail.run { (self::run(ctx, run)) }
        @if !detail.lookalikes.is_empty() { h3 { "Suggested duplicates" } }
        @for other in &detail.lookalikes { (pair(ctx, detail, other)) }
        // The first report already stands beside each suggestion.
        @let shown = usize::from(!detail.lookalikes.is_empty());
        @if detail.reports.len() > shown { h3 { "Reports" } }
        @for one in detail.reports.iter().skip(shown) { div.card { (report(ctx, one)) } }
    };
    parts::detail(ctx, &detail.id, actions, body)
}

fn pair(ctx: &Context<'_>, detail: &GroupDetail, other: &Lookalike) -> Markup {
    let candidate = &other.candidate;
    let merge = ctx.here.without_forms().with("tick", detail.group.id).with("ask", "move");
    html! {
        div.card.lookalike {
            div.toolbar {
                strong { (format!("{:.0}% alike", candidate.score * 100.0)) }
                span.quiet.title title=(candidate.reason) { (candidate.reason) }
                @if other.merge.is_some() {
                    a.button href=(merge.with("into", candidate.group)) data-replace {
                        "Merge into " (candidate.group)
                    }
                }
            }
            div.pair {
                div {
                    p.summary { strong { "This one, " (detail.group.id) } (badge(&detail.state)) }
                    @if let Some(first) = detail.reports.first() { (report(ctx, first)) }
                }
                div {
                    p.summary {
                        a href=(ctx.selecting(candidate.group)) { strong { (candidate.group) } }
                        (badge(&other.state))
                    }
                    @if let Some(first) = &other.report { (report(ctx, first)) }
                }
            }
        }
    }
}

fn report(ctx: &Context<'_>, report: &Report) -> Markup {
    let paths = Some(report.paths.join(", ")).filter(|paths| !paths.is_empty());
    let facts = [
        ("Component", &report.component),
        ("Files", &paths),
        ("Found in", &report.todo),
        ("Grouped by", &report.reason),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)));
    html! {
        article.report {
            h4 { (report.title) }
            p.byline {
                (report.id) " by " (report.reporter) ", " (parts::ago(ctx, report.created_at))
            }
            @if let Some(error) = &report.error_signature { pre { (error) } }
            (markdown(&report.body))
            @if let Some(steps) = &report.steps { p.byline { "To reproduce" } (markdown(steps)) }
            (parts::facts(facts))
        }
    }
}

fn run(ctx: &Context<'_>, run: &Run) -> Markup {
    html! {
        h3 { "Run" }
        p.byline {
            (run.id) " started " (parts::ago(ctx, run.started_at)) ": " (run.status.to_string())
        }
        (parts::warnings(run.reason.as_slice()))
        @for (title, text) in [("Input", &run.input), ("Output", &run.output)] {
            @if let Some(text) = text { details { summary { (title) } pre { (text) } } }
        }
    }
}
