//! A group of reports in full, beside those that look like it.

use dayshift_api::triage::{Report, Run};
use dayshift_views::label;
use dayshift_views::triage::{GroupDetail, Lookalike};
use maud::{Markup, html};

use crate::parts::{self, badge, glyph, markdown};
use crate::visit::Visit;

pub(super) fn detail(visit: &Visit<'_>, detail: &GroupDetail) -> Markup {
    let group = &detail.group;
    let actions = html! {
        @if detail.can_run { (visit.act("run", &group.id, html! { button.primary { "Run now" } })) }
        @if detail.can_retry { (visit.act("retry", &group.id, html! { button { "Run again" } })) }
        @if detail.can_dismiss {
            (parts::menu(html! { "Dismiss" }, visit.act("dismiss", &group.id, html! {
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
            @if detail.id != group.id {
                a.tag href=(visit.selecting(&group.id)) { "In " (group.id) }
            }
            @if let Some(into) = &group.merged_into {
                a.tag href=(visit.selecting(into)) { "Now " (into) }
            }
            @if let Some((location, id)) = detail.todo.as_ref().zip(group.todo.as_ref()) {
                a.tag href=(visit.link(location)) { "TODO " (id) }
            }
        }
        (parts::warnings(group.reason.as_slice()))
        @if let Some(run) = &detail.run { (self::run(visit, run)) }
        @if !detail.lookalikes.is_empty() { h3 { "Suggested duplicates" } }
        @for other in &detail.lookalikes { (pair(visit, detail, other)) }
        // The first report already stands beside each suggestion.
        @let shown = usize::from(!detail.lookalikes.is_empty());
        @if detail.reports.len() > shown { h3 { "Reports" } }
        @for one in detail.reports.iter().skip(shown) { div.card { (report(visit, one)) } }
    };
    parts::detail(visit, &detail.id, actions, body)
}

fn pair(visit: &Visit<'_>, detail: &GroupDetail, other: &Lookalike) -> Markup {
    let candidate = &other.candidate;
    let merge = visit.settled().with("tick", &detail.group.id).with("ask", "move");
    html! {
        div.card.lookalike {
            div.toolbar {
                strong { (format!("{:.0}% alike", candidate.score * 100.0)) }
                span.quiet.title title=(candidate.reason) { (candidate.reason) }
                @if other.merge.is_some() {
                    a.button href=(merge.with("into", &candidate.group)) data-replace {
                        "Merge into " (candidate.group)
                    }
                }
            }
            div.pair {
                div {
                    p.summary { strong { "This one, " (detail.group.id) } (badge(&detail.state)) }
                    @for first in detail.reports.iter().take(1) { (report(visit, first)) }
                }
                div {
                    p.summary {
                        a href=(visit.selecting(&candidate.group)) { strong { (candidate.group) } }
                        (badge(&other.state))
                    }
                    @for first in other.report.iter() { (report(visit, first)) }
                }
            }
        }
    }
}

fn report(visit: &Visit<'_>, report: &Report) -> Markup {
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
                (report.id) " by " (report.reporter) ", " (parts::ago(visit, report.created_at))
            }
            @if let Some(error) = &report.error_signature { pre { (error) } }
            (markdown(&report.body))
            @if let Some(steps) = &report.steps { p.byline { "To reproduce" } (markdown(steps)) }
            (parts::facts(facts))
        }
    }
}

fn run(visit: &Visit<'_>, run: &Run) -> Markup {
    html! {
        h3 { "Run" }
        p.byline {
            (run.id) " started " (parts::ago(visit, run.started_at)) ": " (run.status.to_string())
        }
        (parts::warnings(run.reason.as_slice()))
        @for (title, text) in [("Input", &run.input), ("Output", &run.output)] {
            @if let Some(text) = text { details { summary { (title) } pre { (text) } } }
        }
    }
}
