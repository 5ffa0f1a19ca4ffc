//! A group of reports in full, beside those that look like it.

use dayshift_api::triage::{Report, Run};
use dayshift_views::label;
use dayshift_views::triage::{GroupDetail, Lookalike, Seen};
use maud::{Markup, html};

use crate::address::Address;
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
            a.button href=(asking(ctx, "dismiss", &detail.seen())) data-replace { "Dismiss" }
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
            @if let Some(todo) = &detail.todo {
                a.tag href=(ctx.link(&todo.target)) { (parts::toned(&todo.label)) }
            }
            @if let Some(run) = group.run.filter(|_| detail.run.is_none()) {
                a.tag href=(ctx.selecting(run)) { (run) }
            }
        }
        (parts::warnings(group.reason.as_slice()))
        @if let Some(run) = &detail.run { (self::run(ctx, run)) }
        @if !detail.lookalikes.is_empty() { h3 { "Suggested duplicates" } }
        @for other in &detail.lookalikes { (pair(ctx, detail, other)) }
        // The first report already stands beside each suggestion.
        @let shown = usize::from(!detail.lookalikes.is_empty());
        @if detail.reports.len() > shown { h3 { "Reports" } }
        @for one in detail.reports.iter().skip(shown) { div.card { (report(ctx, detail, one)) } }
        @if detail.has_more_reports {
            p { a href=(ctx.to("/triage").with("q", group.id)) {
                @if group.report_count == 1 { "List the report" } @else {
                        "List all " (label::counted(group.report_count, "report"))
                    }
                    " of " (group.id)
            } }
        }
    };
    parts::detail(ctx, &detail.id, actions, body)
}

/// This page, asking what to do with one row.
fn asking(ctx: &Context<'_>, question: &str, row: &Seen) -> Address {
    ctx.here.without_forms().with("tick", row).with("ask", question)
}

fn pair(ctx: &Context<'_>, detail: &GroupDetail, other: &Lookalike) -> Markup {
    let candidate = &other.candidate;
    let merge = asking(ctx, "move", &detail.seen());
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
                    @if let Some(first) = detail.reports.first() { (report(ctx, detail, first)) }
                }
                div {
                    p.summary {
                        a href=(ctx.selecting(candidate.group)) { strong { (candidate.group) } }
                        (badge(&other.state))
                    }
                    @if let Some(first) = &other.report { (report(ctx, detail, first)) }
                }
            }
        }
    }
}

fn report(ctx: &Context<'_>, detail: &GroupDetail, report: &Report) -> Markup {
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
            p.report-actions {
                @if detail.is_cut(report) {
                    a href=(ctx.selecting(report.id)) { "Read all of " (report.id) }
                }
                @if detail.can_split && report.group == detail.group.id {
                    @let row = Seen::in_group(report.id, &detail.group);
                    a href=(asking(ctx, "new", &row)) data-replace { "Split " (report.id) " off" }
                }
            }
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
