//! TODOs as a list, a board or a graph, with the selected one beside them.

use dayshift_api::Result;
use dayshift_api::work::TodoCreate;
use dayshift_views::todo::{Board, DependencyGraph, TodoAction, TodoDetail, TodoSummary, Todos};
use dayshift_views::{StateFilter, TodoFilter, label};
use maud::{Markup, html};

use super::{edit, graph, todo};
use crate::address::Address;
use crate::icons::icon;
use crate::parts::{self, PRIORITIES, capitalised, counted_heading, glyph, select, toned};
use crate::shell::Page;
use crate::visit::Visit;

const VIEWS: [(&str, &str); 3] =
    [("List", "/todos"), ("Board", "/todos/board"), ("Graph", "/todos/graph")];

pub(crate) fn list(visit: &Visit<'_>) -> Result<Page> {
    let filter = filter(visit);
    let selected = selected(visit);
    let loaded = Todos::load(visit.client, &visit.scope, &filter, &visit.range(50));
    let rows = loaded.map(|mut todos| {
        selected.iter().flatten().for_each(|detail| todos.include(&detail.row));
        html! {
            @if todos.list.rows.is_empty() {
                (parts::empty("todos", todos.when_empty, html! {
                    @if filter.is_narrowed() {
                        a.button href=(visit.to("/todos")) { "Clear the filters" }
                    } @else if todos.can_create {
                        a.button.primary href=(visit.settled().with("form", "new")) { "Add a TODO" }
                    }
                }))
            } @else {
                ul.rows #todo-list {
                    @for line in &todos.list.rows {
                        (row(visit, "row", line, &visit.selecting(&line.id)))
                    }
                }
                (parts::more(&todos.list, &visit.settled()))
            }
        }
    });
    Ok(page(visit, filters(visit, true), rows, selected))
}

pub(crate) fn board(visit: &Visit<'_>) -> Result<Page> {
    let columns = Board::load(visit.client, &visit.scope, &filter(visit)).map(|board| {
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
                        (row(visit, name, line, &visit.selecting(&line.id)))
                    }
                }
                @if column.cards.next.is_some() {
                    p.more { a href=(visit.settled().at("/todos").with("only", name)) {
                        "All " (label::number(column.cards.total)) " in the list"
                    } }
                }
            }
        } } }
    });
    Ok(page(visit, filters(visit, false), columns, selected(visit)))
}

pub(crate) fn graph(visit: &Visit<'_>) -> Result<Page> {
    let around = visit.here.query.get("around");
    let picture =
        DependencyGraph::load(visit.client, &visit.scope, around).map(|found| {
            match found.edges.is_empty() {
                true => parts::empty("blocked", DependencyGraph::WHEN_EMPTY, html! {}),
                false => graph::of(visit, &found),
            }
        });
    let caption = html! {
        div.filters {
            span.quiet { "An arrow leads from a TODO to what waits for it." }
            @if let Some(id) = around {
                span { "Around " (id) }
                a.button href=(visit.settled().without(&["around"])) { "Show all that is blocked" }
            }
        }
    };
    Ok(page(visit, caption, picture, selected(visit)))
}

fn filter(visit: &Visit<'_>) -> TodoFilter {
    let query = &visit.here.query;
    TodoFilter {
        show_done: query.has("done"),
        search: query.text("q").to_owned(),
        only: StateFilter::ALL.into_iter().find(|only| only.name() == query.text("only")),
        priority: query.choice("priority", &PRIORITIES),
        label: query.text("label").to_owned(),
        agent: query.text("agent").to_owned(),
    }
}

fn selected(visit: &Visit<'_>) -> Option<Result<TodoDetail>> {
    visit.here.query.get("id").map(|id| TodoDetail::load(visit.client, &visit.scope, id))
}

/// A filter that is refused leaves its boxes on the page, so that it can be mended.
fn page(
    visit: &Visit<'_>,
    filters: Markup,
    content: Result<Markup>,
    selected: Option<Result<TodoDetail>>,
) -> Page {
    let form = visit.here.query.text("form");
    let may_add = visit.scope.may::<TodoCreate>();
    // What was typed comes back, even if the TODO or the person's role has gone meanwhile.
    let beside = edit::refused(visit).or_else(|| match &selected {
        _ if form == "new" && may_add => Some(edit::new(visit)),
        Some(Ok(detail)) if form == "edit" && detail.row.allows(TodoAction::Edit) => {
            Some(edit::existing(visit, detail))
        }
        Some(Ok(detail)) => Some(todo::detail(visit, detail)),
        Some(Err(error)) => Some(parts::missing(visit, error)),
        None => None,
    });
    let main = html! {
        div.split {
            div.pane {
                div.toolbar {
                    h1 { "TODOs" }
                    (parts::views(visit, &VIEWS))
                    @if may_add {
                        a.button.on-phone
                            href=(visit.selecting("").with("form", "new")) { (icon("add")) "New" }
                    }
                }
                (filters)
                div.scroll { (content.unwrap_or_else(|error| parts::problem(&error))) }
            }
            @if let Some(beside) = beside { (beside) }
        }
    };
    Page::new("TODOs", main)
}

fn filters(visit: &Visit<'_>, by_state: bool) -> Markup {
    let query = &visit.here.query;
    html! {
        form.filters #filters action=(visit.here.path) role="search" data-auto {
            (visit.here.carried(&["workspace", "id", "form"]))
            (parts::search(visit, "TODOs"))
            @if by_state {
                (select(
                    ("only", "State"),
                    Some("Any state"),
                    &StateFilter::ALL.map(StateFilter::name),
                    query.text("only")
                ))
            }
            (select(
                ("priority", "Priority"), Some("Any priority"), &PRIORITIES, query.text("priority")
            ))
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
pub(super) fn row(visit: &Visit<'_>, list: &str, line: &TodoSummary, target: &Address) -> Markup {
    html! {
        li.row.pinned[line.pinned].finished[line.status.is_finished()] id={ (list) "-" (line.id) } {
            a.open href=(target) aria-current=[visit.is_selected(&line.id).then_some("true")] {
                (glyph(&label::priority(line.priority)))
                span.id { (line.id) }
                (glyph(&line.state))
                span.title { (line.title) }
                span.meta {
                    @for name in line.labels.iter().take(2) { span.tag { (name) } }
                    (holder(visit, line))
                    @if let Some(due) = &line.due { (toned(due)) }
                }
            }
        }
    }
}

/// Who holds a TODO, and for how much longer.
pub(super) fn holder(visit: &Visit<'_>, line: &TodoSummary) -> Markup {
    html! {
        @if let Some((holder, expires)) = line.holder.as_ref().zip(line.lease_expires) {
            span.holder { (holder) } (toned(&label::time_left(expires, visit.now())))
        }
    }
}
