//! TODOs as a list, a board or a graph, with the selected one beside them.

use dayshift_api::Result;
use dayshift_api::work::{Priority, TodoCreate, TodoUpdate};
use dayshift_views::todo::{Action, Board, DependencyGraph, TodoSummary, Todos};
use dayshift_views::{Detail, StateFilter, label};
use maud::{Markup, html};

use super::{board, bulk, detail, edit, graph, plan};
use crate::address::Address;
use crate::context::Context;
use crate::forms::todo::TodoVerb;
use crate::icons::icon;
use crate::layout::Page;
use crate::parts::{self, capitalised, glyph, select, toned};

const VIEWS: [(&str, &str); 3] =
    [("List", "/todos"), ("Board", "/todos/board"), ("Graph", "/todos/graph")];

pub(crate) fn list(
    ctx: &Context<'_>,
    loaded: Result<Todos>,
    selected: Option<Result<Detail>>,
) -> Page {
    let may_tick = ctx.scope.may::<TodoUpdate>();
    let bar = match &loaded {
        Ok(todos) if may_tick => bulk::bar(ctx, &todos.list.rows),
        _ => html! {},
    };
    let rows = loaded.map(|todos| {
        if todos.list.rows.is_empty() { empty(ctx, &todos) } else { rows(ctx, &todos, may_tick) }
    });
    Page::new("TODOs", html! { (split(ctx, filters(ctx, true), rows, selected)) (bar) })
}

fn rows(ctx: &Context<'_>, todos: &Todos, may_tick: bool) -> Markup {
    html! {
        ul.rows #todo-list { @for line in &todos.list.rows {
            (item("row", line, html! {
                @if may_tick { (bulk::tick(ctx, line)) }
                (link(ctx, line, &ctx.selecting(&line.id)))
                @if line.allows(Action::Restore) {
                    (parts::action_form(ctx, TodoVerb::Restore, &line.id, html! {
                        button aria-label={ "Restore " (line.id) } { (Action::Restore.title()) }
                    }))
                }
            }))
        } }
        (parts::more(&todos.list, &ctx.here.without_forms()))
        @if let Some(note) = todos.finished_note() {
            p.more { span { (note) } a href=(with_done(ctx)) { "Show Done" } }
        }
    }
}

fn empty(ctx: &Context<'_>, todos: &Todos) -> Markup {
    let opening = |form| ctx.here.without_forms().with("form", form);
    let actions = html! { div.buttons {
        @if todos.finished_matches > 0 {
            a.button.primary href=(with_done(ctx)) { "Show Done" }
        } @else if ctx.here.todo_filter().is_narrowed() {
            a.button href=(ctx.to("/todos")) { "Clear the filters" }
        } @else if todos.can_create {
            a.button.primary href=(opening("new")) { "Add a TODO" }
            a.button href=(opening("plan")) { "Add several" }
                a.button href=(ctx.to("/import")) { "Import" }
        }
    } };
    parts::empty("todos", todos.when_empty, actions)
}

fn with_done(ctx: &Context<'_>) -> Address {
    ctx.here.without_forms().without(&["from"]).with("done", "on")
}

pub(crate) fn board(ctx: &Context<'_>) -> Result<Page> {
    let loaded = Board::load(ctx.client, &ctx.scope, &ctx.here.todo_filter());
    let columns = loaded.map(|found| board::of(ctx, &found));
    Ok(Page::new("TODOs", split(ctx, filters(ctx, false), columns, ctx.load_detail())))
}

pub(crate) fn graph(ctx: &Context<'_>) -> Result<Page> {
    let around = ctx.here.query.get("around");
    let picture = DependencyGraph::load(ctx.client, &ctx.scope, around).map(|found| {
        if found.edges.is_empty() && found.centre.is_none() {
            parts::empty("blocked", DependencyGraph::WHEN_EMPTY, html! {})
        } else {
            graph::of(ctx, &found)
        }
    });
    let caption = html! {
        div.filters {
            span.quiet { "An arrow leads from a TODO to what waits for it." }
            @if let Some(id) = around {
                span { "Around " (id) }
                @let all = ctx.here.without_forms().without(&["around"]);
                a.button href=(all) { "Show all that is blocked" }
            }
        }
    };
    Ok(Page::new("TODOs", split(ctx, caption, picture, ctx.load_detail())))
}

/// The error in `content` is shown in its place, under the filters.
fn split(
    ctx: &Context<'_>,
    filters: Markup,
    content: Result<Markup>,
    selected: Option<Result<Detail>>,
) -> Markup {
    let form = ctx.here.query.text("form");
    let may_add = ctx.scope.may::<TodoCreate>();
    // What was typed comes back, even if the TODO or the person's role has gone meanwhile.
    let beside = match edit::refused(ctx) {
        Some(refused) => refused,
        None if form == "new" && may_add => edit::new(ctx),
        None if (form == "plan" && may_add) || ctx.refused(TodoVerb::Plan).is_some() => {
            plan::form(ctx)
        }
        None => detail::pane(ctx, selected),
    };
    html! {
        div.split {
            div.pane {
                div.toolbar {
                    h1 { "TODOs" }
                    (parts::views(ctx, &VIEWS))
                    @if may_add {
                        a.button.on-phone
                            href=(ctx.selecting("").with("form", "new")) { (icon("add")) "New" }
                    }
                }
                (filters)
                div.scroll { (content.unwrap_or_else(|error| parts::problem(&error))) }
            }
            (beside)
        }
    }
}

fn filters(ctx: &Context<'_>, by_state: bool) -> Markup {
    let query = &ctx.here.query;
    html! {
        form.filters #filters action=(ctx.here.path) role="search" data-auto {
            (ctx.here.carried(&["workspace", "id", "form", "under", "before", "parent"]))
            (parts::search(ctx, "TODOs"))
            @if by_state {
                select name="only" aria-label="State" {
                    option value="" { "Any state" }
                    @for state in StateFilter::ALL {
                        option value=(state.name()) selected[query.text("only") == state.name()] {
                            (capitalised(state.title()))
                        }
                    }
                }
            }
            @let chosen = query.text("priority");
            (select("priority", "Priority", Some("Any priority"), &Priority::ALL, chosen))
            @for name in ["label", "agent"] {
                input.short name=(name) value=(query.text(name)) placeholder=(capitalised(name))
                    aria-label=(capitalised(name)) autocomplete="off";
            }
            @if by_state {
                label.check {
                    input type="checkbox" name="done" checked[query.has("done")]; "Show Done"
                }
            }
            @if let Some(parent) = query.get("parent") {
                a.tag href=(ctx.here.without(&["parent", "from"])) title="Show the others too" {
                    "Subtasks of " (parent) " ×"
                }
            }
            button.unscripted { "Apply" }
        }
    }
}

/// A TODO in the list that is called `list`.
pub(super) fn row(ctx: &Context<'_>, list: &str, line: &TodoSummary, target: &Address) -> Markup {
    item(list, line, link(ctx, line, target))
}

/// The same, around its [`link`] and its controls.
pub(super) fn item(list: &str, line: &TodoSummary, inside: Markup) -> Markup {
    html! {
        li.row.pinned[line.pinned].finished[line.status.is_finished()] id={ (list) "-" (line.id) } {
            (inside)
        }
    }
}

pub(super) fn link(ctx: &Context<'_>, line: &TodoSummary, target: &Address) -> Markup {
    html! {
        a.open href=(target) aria-current=[ctx.is_selected(&line.id).then_some("true")] {
            (glyph(&label::priority(line.priority)))
            span.id { (line.id) }
            (glyph(&line.state))
            span.title { (line.title) }
            span.meta {
                @for name in line.labels.iter().take(2) { span.tag { (name) } }
                @if let Some(wait) = line.wait() { (toned(&wait)) }
                @if let Some(there) = &line.moved_to {
                    span.toned.quiet { "moved to " (there.workspace) }
                }
                (holder(ctx, line))
                @if let Some(due) = &line.due { (toned(due)) }
            }
        }
    }
}

/// Who holds a TODO, and for how much longer.
pub(super) fn holder(ctx: &Context<'_>, line: &TodoSummary) -> Markup {
    html! {
        @if let Some((holder, expires)) = line.holder.as_ref().zip(line.lease_expires) {
            span.holder { (holder) } (toned(&label::time_left(expires, ctx.now())))
        }
    }
}
