//! TODOs as a list, a board or a graph, with the selected one beside them.

use dayshift_api::Result;
use dayshift_api::work::{Priority, TodoCreate};
use dayshift_views::todo::{Board, DependencyGraph, TodoSummary, Todos};
use dayshift_views::{Detail, StateFilter, label};
use maud::{Markup, html};

use super::{detail, edit, graph};
use crate::address::Address;
use crate::context::Context;
use crate::icons::icon;
use crate::layout::Page;
use crate::parts::{self, capitalised, counted_heading, glyph, select, toned};

const VIEWS: [(&str, &str); 3] =
    [("List", "/todos"), ("Board", "/todos/board"), ("Graph", "/todos/graph")];

pub(crate) fn list(
    ctx: &Context<'_>,
    loaded: Result<Todos>,
    selected: Option<Result<Detail>>,
) -> Page {
    let filter = ctx.here.todo_filter();
    let rows = loaded.map(|todos| {
        html! {
            @if todos.list.rows.is_empty() {
                (parts::empty("todos", todos.when_empty, html! {
                    @if filter.is_narrowed() {
                        a.button href=(ctx.to("/todos")) { "Clear the filters" }
                    } @else if todos.can_create {
                        @let form = ctx.here.without_forms().with("form", "new");
                        a.button.primary href=(form) { "Add a TODO" }
                    }
                }))
            } @else {
                ul.rows #todo-list {
                    @for line in &todos.list.rows {
                        (row(ctx, "row", line, &ctx.selecting(&line.id)))
                    }
                }
                (parts::more(&todos.list, &ctx.here.without_forms()))
            }
        }
    });
    page(ctx, filters(ctx, true), rows, selected)
}

pub(crate) fn board(ctx: &Context<'_>) -> Result<Page> {
    let columns = Board::load(ctx.client, &ctx.scope, &ctx.here.todo_filter()).map(|board| {
        let columns = &board.columns;
        html! { div.board tabindex="0" role="group" aria-label="Board" { @for column in columns {
            @let name = column.kind.name();
            section id={ "column-" (name) } {
                (counted_heading(&capitalised(name), column.cards.total))
                @if column.cards.rows.is_empty() {
                    (parts::nothing(&format!("Nothing is {name}.")))
                }
                ul.cards {
                    @for line in &column.cards.rows {
                        (row(ctx, name, line, &ctx.selecting(&line.id)))
                    }
                }
                @if column.cards.next.is_some() {
                    p.more { a href=(ctx.here.without_forms().at("/todos").with("only", name)) {
                        "All " (label::number(column.cards.total)) " in the list"
                    } }
                }
            }
        } } }
    });
    Ok(page(ctx, filters(ctx, false), columns, ctx.load_detail()))
}

pub(crate) fn graph(ctx: &Context<'_>) -> Result<Page> {
    let around = ctx.here.query.get("around");
    let picture = DependencyGraph::load(ctx.client, &ctx.scope, around).map(|found| {
        if found.edges.is_empty() {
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
    Ok(page(ctx, caption, picture, ctx.load_detail()))
}

/// The error in `content` is shown in its place, under the filters.
fn page(
    ctx: &Context<'_>,
    filters: Markup,
    content: Result<Markup>,
    selected: Option<Result<Detail>>,
) -> Page {
    let form = ctx.here.query.text("form");
    let may_add = ctx.scope.may::<TodoCreate>();
    // What was typed comes back, even if the TODO or the person's role has gone meanwhile.
    let beside = match edit::refused(ctx) {
        Some(refused) => refused,
        None if form == "new" && may_add => edit::new(ctx),
        None => detail::pane(ctx, selected),
    };
    let main = html! {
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
    };
    Page::new("TODOs", main)
}

fn filters(ctx: &Context<'_>, by_state: bool) -> Markup {
    let query = &ctx.here.query;
    html! {
        form.filters #filters action=(ctx.here.path) role="search" data-auto {
            (ctx.here.carried(&["workspace", "id", "form"]))
            (parts::search(ctx, "TODOs"))
            @if by_state {
                (select(
                    "only",
                    "State",
                    Some("Any state"),
                    &StateFilter::ALL.map(StateFilter::name),
                    query.text("only")
                ))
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
            button.unscripted { "Apply" }
        }
    }
}

/// A TODO in the list that is called `list`.
pub(super) fn row(ctx: &Context<'_>, list: &str, line: &TodoSummary, target: &Address) -> Markup {
    html! {
        li.row.pinned[line.pinned].finished[line.status.is_finished()] id={ (list) "-" (line.id) } {
            a.open href=(target) aria-current=[ctx.is_selected(&line.id).then_some("true")] {
                (glyph(&label::priority(line.priority)))
                span.id { (line.id) }
                (glyph(&line.state))
                span.title { (line.title) }
                span.meta {
                    @for name in line.labels.iter().take(2) { span.tag { (name) } }
                    (holder(ctx, line))
                    @if let Some(due) = &line.due { (toned(due)) }
                }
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
