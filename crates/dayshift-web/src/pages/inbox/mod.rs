//! What needs a person in all their workspaces, with the selected item beside the list.

mod decide;
mod item;

use dayshift_api::work::{InboxKind, Todo, Waiting};
use dayshift_api::{Error, Result};
use dayshift_formats::markdown;
use dayshift_views::inbox::{Inbox, InboxDetail, InboxRow};
use dayshift_views::{Detail, label};
use maud::{Markup, html};

use self::decide::Place;
use crate::context::Context;
use crate::layout::Page;
use crate::parts::{self, badge, glyph};

/// A question whose options come to more is opened to be answered.
const OPTION_BYTES: usize = 200;

pub(crate) fn page(ctx: &Context<'_>, inbox: &Inbox, selected: Option<Result<Detail>>) -> Page {
    let list = &inbox.list;
    let main = html! {
        div.split.inbox {
            div.pane {
                div.toolbar { h1 { "Inbox" } span.quiet { "All your workspaces" } }
                div.scroll {
                    @if list.rows.is_empty() && list.total == 0 {
                        (parts::empty("inbox", Inbox::WHEN_EMPTY, html! {
                            a.button href=(ctx.to("/overview")) { "See the overview" }
                        }))
                    } @else {
                        ul.rows #inbox-list {
                            @for line in &list.rows { (row(ctx, line, inbox.spans_workspaces())) }
                        }
                        (parts::more(list, &ctx.here.without_forms()))
                    }
                }
            }
            @match selected {
                Some(Ok(Detail::Inbox(detail))) => { (item::pane(ctx, inbox, &detail)) }
                Some(Err(error)) => { (gone(ctx, inbox, &error)) }
                _ => {}
            }
        }
    };
    Page::new("Inbox", main)
}

/// What a TODO that waits for a person shows on its own page: why, and the ways to end the wait.
pub(crate) fn controls(ctx: &Context<'_>, todo: &Todo) -> Markup {
    if !todo.waiting.is_some_and(Waiting::needs_a_person) {
        return decide::late_refusal(ctx);
    }
    html! {
        section.needs-you aria-label="It needs you" {
            @match InboxDetail::load(ctx.client, &ctx.scope, &todo.id.to_string()) {
                Ok(detail) => {
                    (item::substance(ctx, &detail, Place::Todo))
                    (decide::form(ctx, &detail, Place::Todo))
                }
                Err(error) => { (parts::problem(&error)) }
            }
        }
    }
}

fn row(ctx: &Context<'_>, line: &InboxRow, names_workspace: bool) -> Markup {
    let item = &line.item;
    let is_selected = ctx.is_selected(&line.key);
    let has_short_options = item.options.iter().map(String::len).sum::<usize>() <= OPTION_BYTES;
    html! {
        li.row.item id={ "inbox-" (line.key) } {
            a.open href=(ctx.selecting(&line.key)) aria-current=[is_selected.then_some("true")] {
                span.head {
                    (badge(&line.kind()))
                    @if names_workspace { span.tag { (item.workspace) } }
                    span.id { (item.id) }
                    (glyph(&label::priority(item.priority)))
                    (parts::ago(ctx, item.since))
                }
                strong.title { (item.title) }
                span.text.whole[item.kind == InboxKind::Question] { (preview(line)) }
            }
            @if !is_selected && has_short_options { (decide::options(ctx, line, Place::List)) }
        }
    }
}

/// An agent writes its question or summary in Markdown, for which a row has no room.
fn preview(line: &InboxRow) -> String {
    match line.item.kind {
        InboxKind::Question | InboxKind::Review => markdown::to_line(line.text()),
        InboxKind::Parked | InboxKind::FailedRun => line.text().to_owned(),
    }
}

/// Stands in for an item that someone has dealt with, as when a notification's link is old.
fn gone(ctx: &Context<'_>, inbox: &Inbox, error: &Error) -> Markup {
    let key = ctx.here.query.text("id");
    let body = html! {
        (decide::late_refusal(ctx))
        p { (parts::explained(error)) }
        p.buttons {
            @if let Some(next) = inbox.after(key) {
                a.button.primary href=(ctx.selecting(next)) { "Next item" }
            }
            a.button href=(ctx.link(&InboxRow::source(key, &ctx.scope))) { "Open it" }
        }
    };
    parts::detail(ctx, key, html! {}, body)
}
