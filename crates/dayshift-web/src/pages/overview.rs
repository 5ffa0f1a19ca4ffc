//! Who holds what, what is due, and what has happened.

use dayshift_views::overview::Overview;
use dayshift_views::todo::TodoSummary;
use dayshift_views::{Listing, StateFilter, label};
use maud::{Markup, html};

use super::{chart, todos};
use crate::context::Context;
use crate::layout::Page;
use crate::parts::{capitalised, counted_heading, events, nothing};

pub(crate) fn page(ctx: &Context<'_>, overview: Overview) -> Page {
    let Overview { held, overdue, due, activity, days } = overview;
    let counts = ctx.scope.workspace.todos;
    let list = ctx.to("/todos");
    let figures = [
        (StateFilter::Ready, counts.ready),
        (StateFilter::Claimed, counts.claimed),
        (StateFilter::Blocked, counts.blocked),
        (StateFilter::Overdue, overdue.total),
        (StateFilter::Done, counts.done),
    ];
    let main = html! {
        div.toolbar { h1 { "Overview" } span.quiet { (label::in_full(&ctx.scope.now)) } }
        div.scroll { div.dashboard {
            div.figures {
                @for (state, count) in figures {
                    a.bad[state == StateFilter::Overdue && count > 0]
                        href=(list.with("only", state.name())) {
                        span { (capitalised(state.title())) } " " strong { (label::number(count)) }
                    }
                }
            }
            div.stack {
                section.card #agents {
                    (counted_heading("Agents at work", held.total))
                    @if held.rows.is_empty() { (nothing(Overview::NONE_HELD)) }
                    (rows(ctx, "held", &held, Some("claimed")))
                    @if held.total > 0 { p.more { a href=(ctx.to("/crew")) { "Watch the crew" } } }
                }
                @if overdue.total > 0 {
                    section.card #overdue {
                        (counted_heading("Overdue", overdue.total))
                        (rows(ctx, "overdue", &overdue, Some("overdue")))
                    }
                }
                section.card #due {
                    (counted_heading("Due this week", due.total))
                    @if due.rows.is_empty() { (nothing(Overview::NONE_DUE)) }
                    (rows(ctx, "due", &due, None))
                }
            }
            div.stack {
                section.card #chart { h2 { "Opened and finished" } (chart::of(&days)) }
                section.card #activity {
                    h2 { "Activity" }
                    @if activity.is_empty() { (nothing(Overview::NO_ACTIVITY)) }
                    (events(ctx, &activity))
                }
            }
        } }
    };
    Page::new("Overview", main)
}

fn rows(ctx: &Context<'_>, name: &str, list: &Listing<TodoSummary>, only: Option<&str>) -> Markup {
    let all = ctx.to("/todos");
    html! {
        ul.rows {
            @for line in &list.rows { (todos::row(ctx, name, line, &all.with("id", &line.id))) }
        }
        @if list.next.is_some() {
            p.more {
                span { (list.rows.len()) " of " (label::number(list.total)) }
                @match only {
                    Some(only) => { a href=(all.with("only", only)) { "Open the list" } }
                    None => { a href=(all) { "All TODOs" } }
                }
            }
        }
    }
}
