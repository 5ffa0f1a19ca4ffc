//! One item of the inbox in full.

use dayshift_api::work::InboxKind;
use dayshift_views::inbox::{Inbox, InboxDetail, InboxRow};
use dayshift_views::{Label, Tone, label};
use maud::{Markup, html};

use super::decide::{self, Place};
use crate::context::Context;
use crate::icons::icon;
use crate::pages::diff::{self, visible};
use crate::parts::{self, badge, capitalised, glyph, key, markdown};

/// The item beside the list. What decides it stays in view, under what scrolls.
pub(super) fn pane(ctx: &Context<'_>, inbox: &Inbox, detail: &InboxDetail) -> Markup {
    let InboxDetail { row, body, .. } = detail;
    let item = &row.item;
    let next = inbox.after(&row.key);
    let place = Place::Open { next };
    let priority = label::priority(item.priority);
    let source = if item.kind == InboxKind::FailedRun { "Open the group" } else { "Open the TODO" };
    html! {
        section.detail id={ "detail-" (row.key) } aria-label=(item.id) tabindex="-1" {
            div.toolbar {
                span.id { (item.id) }
                span.tag { (item.workspace) }
                div.actions {
                    a.button.bare href=(ctx.link(&InboxRow::source(&row.key, &ctx.scope)))
                        data-key="o" { (source) }
                    @if let Some(next) = next {
                        a.button href=(ctx.selecting(next)) data-key="n" data-replace {
                            "Next" (key("N"))
                        }
                    }
                }
                a.button.bare href=(ctx.selecting("")) data-key="Escape" aria-label="Close"
                    title="Close (Esc)" { (icon("close")) }
            }
            div.sheet tabindex="0" role="group" aria-label="Details" {
                h2 { (item.title) }
                div.summary {
                    (badge(&row.kind()))
                    span.priority {
                        span aria-hidden="true" { (glyph(&priority)) } (capitalised(&priority.text))
                    }
                    (parts::ago(ctx, item.since))
                }
                @if !body.is_empty() {
                    details.asked { summary { "What the TODO asks for" } (markdown(body)) }
                }
                (substance(ctx, detail, place))
            }
            (decide::form(ctx, detail, place))
        }
    }
}

/// What a person decides by.
pub(super) fn substance(ctx: &Context<'_>, detail: &InboxDetail, place: Place<'_>) -> Markup {
    let row = &detail.row;
    html! {
        h3 { (row.heading()) }
        @match row.item.kind {
            InboxKind::Question | InboxKind::Review => { (markdown(row.text())) }
            InboxKind::Parked | InboxKind::FailedRun => { p.reason { (lines(row.text())) } }
        }
        (decide::options(ctx, row, place))
        @if row.item.read_only && !row.item.options.is_empty() {
            div.prose { ol { @for option in &row.item.options { li { (visible(option)) } } } }
        }
        @if let Some(rejection) = &detail.rejection {
            h3 { "It was sent back before" }
            (markdown(rejection))
        }
        @for (heading, note) in &detail.attempts {
            article.comment { p.byline { (heading) } p.reason { (lines(note)) } }
        }
        @match (detail.verdict(), &detail.output) {
            (Some((verdict, command)), output) => { (check(&verdict, command, output.as_deref())) }
            (None, Some(output)) => { h3 { "What it printed" } pre { (lines(output)) } }
            (None, None) => {}
        }
        (parts::facts(detail.facts.iter().map(|(name, value)| (*name, value.as_str()))))
        @if let Some(log) = &detail.log {
            p { a href=(ctx.link(log)) data-command="Read the agent's log" { "Read the agent's log" } }
        }
        @match &detail.diff {
            Some(Ok(changes)) => {
                h3 { "Changes: " (changes.summary()) }
                @let name = format!("{}-{}", row.key, row.item.attempt.unwrap_or(0));
                (diff::of(changes, &name, &ctx.here.without_forms()))
            }
            Some(Err(why)) => { h3 { "Changes" } p.quiet { (why) } }
            None => {}
        }
    }
}

fn check(verdict: &Label, command: &str, output: Option<&str>) -> Markup {
    let words = html! {
        span.(parts::tone(verdict.tone)) {
            (icon(if verdict.tone == Tone::Good { "done" } else { "alert" }))
            strong { (verdict.text) }
        }
        @if !command.is_empty() { code { (lines(command)) } }
    };
    html! {
        @match output {
            Some(output) => {
                details.verdict open[verdict.tone == Tone::Bad] {
                    summary { (words) (icon("down")) }
                    pre { (lines(output)) }
                }
            }
            None => { div.verdict { p { (words) } } }
        }
    }
}

/// Text whose lines count, such as a program's output.
fn lines(text: &str) -> Markup {
    html! {
        @for (index, line) in text.lines().enumerate() { @if index > 0 { "\n" } (visible(line)) }
    }
}
