//! What a TODO is linked to: those above it, the tree below it, and the rest.

use dayshift_api::work::Progress;
use dayshift_views::todo::{Action, Branch, TodoDetail};
use dayshift_views::{Link, Tab, label};
use maud::{Markup, html};

use super::todo::opening;
use crate::address::Address;
use crate::context::Context;
use crate::forms::todo::TodoVerb;
use crate::icons::icon;
use crate::parts::{glyph, hidden, toned};
use crate::verb::Verb;

pub(super) fn ancestors(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    html! { @if !detail.ancestors.is_empty() {
        nav.ancestors aria-label="Subtask of" {
            span.note { "Subtask of" }
            ul.links { @for link in &detail.ancestors { li { (line(ctx, link, html! {})) } } }
        }
    } }
}

pub(super) fn subtasks(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    let row = &detail.row;
    let may_add = row.allows(Action::Edit) && !row.status.is_finished();
    html! {
        @if !detail.tree.is_empty() || may_add {
            h3 { "Subtasks" @if let Some(it) = detail.progress { " " (progress(it)) } }
        }
        @if !detail.tree.is_empty() { div.tree { (branches(ctx, &detail.tree)) } }
        @if detail.more_subtasks {
            p.note {
                "Some are left out here. "
                a href=(ctx.to("/todos").with("parent", &row.id).with("done", "on")) {
                    "List its subtasks"
                }
            }
        }
        @if may_add { (adding(ctx, &row.id)) }
    }
}

/// Subtasks of one TODO, each followed by those that lie deeper.
fn branches(ctx: &Context<'_>, tree: &[Branch]) -> Markup {
    let depth = tree[0].depth;
    html! { ul.links { @for family in tree.chunk_by(|_, next| next.depth > depth) {
        @let Branch { link, holder, progress: done, .. } = &family[0];
        li id={ "subtask-" (link.id) } {
            (line(ctx, link, html! {
                @if let Some(holder) = holder { span.holder { (holder) } }
                @if let Some(done) = done { (progress(*done)) }
            }))
            @if family.len() > 1 { (branches(ctx, &family[1..])) }
        }
    } } }
}

fn progress(Progress { done, total }: Progress) -> Markup {
    html! {
        span.count.progress {
            progress value=(done) max=(total) aria-hidden="true" {}
            (label::number(done)) " of " (label::number(total)) " done"
        }
    }
}

fn adding(ctx: &Context<'_>, id: &str) -> Markup {
    let typed = ctx.refused(TodoVerb::AddSubtask).map(|(form, _)| form.text("subtask"));
    let several = opening(ctx, "plan").at("/todos").with("under", id);
    html! {
        form.adder #add-subtask method="post" action=(ctx.here.without_forms()) data-draft
            data-refused[typed.is_some()] {
            (TodoVerb::AddSubtask.field()) (hidden("parent", id))
            (icon("add"))
            input name="subtask" value=[typed] required placeholder="Add a subtask"
                aria-label="New subtask" autocomplete="off" data-command="Add a subtask";
            button aria-label="Add the subtask" data-command="" { "Add" }
            a.button.bare href=(several) aria-label="Several subtasks" { "Several…" }
        }
    }
}

pub(super) fn others(ctx: &Context<'_>, detail: &TodoDetail) -> Markup {
    html! { @for (heading, links) in &detail.links {
        h3 { (heading) }
        ul.links { @for link in links { li { (line(ctx, link, html! {})) } } }
    } }
}

/// A link with its title and its state.
fn line(ctx: &Context<'_>, link: &Link, more: Markup) -> Markup {
    html! {
        a href=(target(ctx, link)) {
            @if let Some((title, state)) = &link.about {
                @if link.target.view.tab() == Tab::Todos {
                    span aria-hidden="true" { (glyph(state)) }
                }
                span.id { (link.id) }
                span.title { (title) }
                span.meta { (more) (toned(state)) }
            } @else { (link.id) }
        }
    }
}

/// Another TODO opens beside the list, board or graph that is on show.
fn target(ctx: &Context<'_>, Link { target, .. }: &Link) -> Address {
    let is_beside = target.workspace == ctx.scope.key
        && target.view.tab() == Tab::Todos
        && ctx.location().view.tab() == Tab::Todos;
    match &target.selected {
        Some(id) if is_beside => ctx.selecting(id),
        _ => ctx.link(target),
    }
}
