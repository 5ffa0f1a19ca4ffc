//! A TODO's comments and history: the latest under it, and all of either a page at a time.

use std::slice;

use dayshift_api::Result;
use dayshift_api::work::Comment;
use dayshift_views::todo::{self, Action, HistoryEntry, TodoDetail, TodoSummary};
use dayshift_views::{Listing, RowRange, label};
use maud::{Markup, html};

use super::todo::opening;
use crate::context::Context;
use crate::forms::todo::{TodoVerb, undo_fields};
use crate::parts::{self, hidden, markdown, tone};
use crate::verb::Verb;

/// The field of the address that says where a page of either list starts.
const BEFORE: &str = "before";

pub(super) fn latest(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    let comments = detail.todo.comments();
    let may_comment = detail.row.allows(Action::Comment);
    let to_all = |form, earlier: u64, noun| {
        html! { @if earlier > 0 {
            p.note { a href=(opening(ctx, form)) { (label::counted(earlier, noun)) } }
        } }
    };
    html! {
        @if !comments.is_empty() || may_comment { h3 { "Comments" } }
        (to_all("comments", detail.earlier_comments, "earlier comment"))
        @for it in comments { (comment(ctx, it)) }
        @if may_comment { (comment_form(ctx, &detail.row.id)) }
        h3 { "History" }
        (events(ctx, &detail.history))
        (to_all("history", detail.earlier_events, "earlier event"))
    }
}

pub(super) fn all_comments(ctx: &Context<'_>, row: &TodoSummary) -> Markup {
    let found = todo::comments(ctx.client, &ctx.scope, &row.id, &range(ctx));
    paged(ctx, row, "Comments", found, |all| html! { @for it in all { (comment(ctx, it)) } })
}

pub(super) fn all_events(ctx: &Context<'_>, row: &TodoSummary) -> Markup {
    let found = HistoryEntry::load(ctx.client, &ctx.scope, &row.id, &range(ctx));
    paged(ctx, row, "History", found, |all| events(ctx, all))
}

fn range(ctx: &Context<'_>) -> RowRange {
    RowRange { from: ctx.here.query.get(BEFORE).map(str::to_owned), ..RowRange::default() }
}

fn paged<T>(
    ctx: &Context<'_>,
    row: &TodoSummary,
    heading: &str,
    found: Result<Listing<T>>,
    draw: impl Fn(&[T]) -> Markup,
) -> Markup {
    let body = html! {
        h2 { (row.title) }
        @match &found {
            Err(error) => (parts::problem(error)),
            Ok(list) => {
                h3 { (heading) " " span.count { (label::number(list.total)) ", newest first" } }
                (draw(&list.rows))
                p.more {
                    @if ctx.here.query.has(BEFORE) {
                        a href=(ctx.here.without(&[BEFORE])) { "Back to the newest" }
                    }
                    @if let Some(next) = &list.next { a href=(ctx.here.with(BEFORE, next)) { "Older" } }
                }
            }
        }
    };
    // Each page is an element of its own, so that it opens at its top.
    let body = html! { div.sheet.paged id={ "page-" (ctx.here.query.text(BEFORE)) } { (body) } };
    parts::detail(ctx, &row.id, html! {}, body)
}

fn comment(ctx: &Context<'_>, comment: &Comment) -> Markup {
    html! {
        article.comment {
            p.byline {
                strong { (comment.author) } " " (label::commented(comment.kind)) " "
                (parts::ago(ctx, comment.at))
            }
            (markdown(&comment.text))
        }
    }
}

fn comment_form(ctx: &Context<'_>, id: &str) -> Markup {
    let typed = ctx.refused(TodoVerb::Comment).map(|(form, _)| form.text("text"));
    html! {
        form.reply id={ "comment-" (id) } method="post" action=(ctx.here.without_forms()) data-draft
            data-refused[typed.is_some()] {
            (TodoVerb::Comment.field()) (hidden("item", id))
            textarea name="text" rows="2" required aria-label="Comment" data-key="m"
                placeholder="Leave a comment, in Markdown" { (typed.unwrap_or_default()) }
            button { (Action::Comment.title()) }
        }
    }
}

fn events(ctx: &Context<'_>, entries: &[HistoryEntry]) -> Markup {
    html! { ol.events.history { @for HistoryEntry { event, changes, undo } in entries {
        li.(tone(event.tone)) id={ "event-" (event.cursor) } {
            div {
                span.title { (event.text) }
                @if let Some(undo) = undo {
                    form method="post" action=(ctx.here.without_forms()) {
                        (undo_fields(slice::from_ref(undo)).hidden())
                        button.bare aria-label={ "Undo: " (event.text) } data-command="" { "Undo" }
                    }
                }
                (parts::moment(ctx, event.at))
            }
            @for change in changes { p.note { (change) } }
        }
    } } }
}
