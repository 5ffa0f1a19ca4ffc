//! The runs, the agents at work, the landing queue and the usage limits.

use dayshift_views::crew::{AttemptRow, Crew, RunSummary};
use dayshift_views::label::number;
use maud::{Markup, html};

use super::{controls, facts, log, opening};
use crate::context::Context;
use crate::parts::{badge, counted_heading, nothing, tone};

/// So many workers' logs fit a page that is loaded every few seconds, and so many lines of each.
const MAX_TAILS: usize = 12;
const TAIL_LINES: usize = 12;
/// The most rows in a card. Each has a form, and a first load must stay small.
const MAX_ROWS: usize = 24;

pub(super) fn cards(ctx: &Context<'_>, crew: &Crew) -> Markup {
    let hidden = |rows: &[AttemptRow]| rows.len().saturating_sub(MAX_ROWS) as u64;
    let more = crew.more + hidden(&crew.working) + hidden(&crew.landing);
    html! {
        section.card #runs {
            h2 { "Runs" }
            ul.roster { @for run in &crew.runs { (self::run(run)) } }
            @if !crew.has_live_run { (nothing(Crew::NO_RUN)) }
        }
        @if !crew.limits.is_empty() {
            section.card #limits {
                h2 { "Usage limits" }
                ul.roster { @for limit in &crew.limits {
                    li id={ "limit-" (limit.key) } {
                        div.head { p.warning { (limit.text) } (controls::clear(ctx, limit)) }
                    }
                } }
            }
        }
        section.card #working {
            (counted_heading("At work", crew.working.len() as u64))
            @if crew.working.is_empty() { (nothing(Crew::NONE_WORKING)) }
            (attempts(ctx, &crew.working))
            @if more > 0 {
                p.more {
                    span { (number(more)) " more are going on" }
                    a href=(ctx.to("/todos").with("only", "claimed")) { "Open the list" }
                }
            }
        }
        @if crew.has_live_run || !crew.landing.is_empty() {
            section.card #landing {
                (counted_heading("Landing queue", crew.landing.len() as u64))
                @if crew.landing.is_empty() { (nothing(Crew::NONE_LANDING)) }
                (attempts(ctx, &crew.landing))
            }
        }
    }
}

fn run(run: &RunSummary) -> Markup {
    html! {
        li {
            div.head { strong.title { (run.machine) } (badge(&run.state)) }
            p.note { (run.setup) }
            p { (run.tally) }
            @for note in &run.notes { p.(tone(note.tone)) { (note.text) } }
        }
    }
}

fn attempts(ctx: &Context<'_>, rows: &[AttemptRow]) -> Markup {
    html! {
        ul.roster { @for (place, row) in rows.iter().enumerate().take(MAX_ROWS) {
            li id={ "live-" (row.id) } {
                div.head {
                    a.open href=(opening(ctx, &row.id))
                        aria-current=[ctx.is_selected(&row.id).then_some("true")] {
                        span.id { (row.todo) } " " span.title { (row.title) }
                    }
                    (badge(&row.state))
                    (controls::stop(ctx, row))
                }
                p.about {
                    (facts(row))
                    @if row.number > 1 { span.toned.quiet { "attempt " (row.number) } }
                }
                @if let Some(tail) = row.tail.as_ref().filter(|_| place < MAX_TAILS) {
                    @let name = format!("The end of the log of {}", row.todo);
                    (log(&format!("tail-{}", row.id), &name, last_lines(tail)))
                }
            }
        } }
    }
}

fn last_lines(text: &str) -> &str {
    text.rmatch_indices('\n').nth(TAIL_LINES - 1).map_or(text, |(at, _)| &text[at + 1..])
}
