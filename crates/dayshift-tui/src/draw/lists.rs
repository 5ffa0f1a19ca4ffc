//! The lists of the Overview, TODOs, Triage and Requirements tabs.

use dayshift_api::triage::TriageReport;
use dayshift_api::work::{DayOfWork, Priority};
use dayshift_views::label::{self, number};
use dayshift_views::overview::Overview;
use dayshift_views::requirement::Requirements;
use dayshift_views::todo::{TodoSummary, Todos};
use dayshift_views::triage::{Triage, TriageSummary};
use dayshift_views::{Scope, Tone, View, wording};
use ratatui::layout::{Margin, Rect};

use super::WIDE;
use super::canvas::{Canvas, below, left, right_of, top};
use super::table::Column::{self, Kept, Title};
use super::table::{Table, when_empty};
use super::text::{
    ACCENT, BOLD, Cells, DIM, FOCUS, Line, PLAIN, Span, dim, dotted, plain, span, style_of, toned,
};
use crate::app::App;

const fn spare(cells: usize, rank: u8) -> Column {
    Column::Spare { cells, rank }
}

/// The usual priority is dimmed, so that the others stand out.
fn priority(priority: Priority) -> Span {
    let label = label::priority(priority);
    if priority == Priority::Medium { dim(label.text) } else { toned(&label) }
}

fn title(todo: &TodoSummary) -> Span {
    span(&todo.title, if todo.status.is_finished() { DIM } else { PLAIN })
}

fn tick_box(is_ticked: bool) -> Span {
    if is_ticked { span("[x]", FOCUS) } else { dim("[ ]") }
}

fn searched(app: &App) -> Span {
    match app.searched().trim() {
        "" => Span::default(),
        text => span(format!("/{text}"), ACCENT),
    }
}

pub(super) fn todos(canvas: &mut Canvas, app: &App, scope: &Scope, todos: &Todos, area: Rect) {
    let View::Todos(filter) = &app.navigator.location().view else { return };
    let ticks = &app.visit.todo_ticks;
    // The boxes take room from the titles, so they come with the first tick.
    let has_ticks = !ticks.rows().is_empty();
    let row = |todo: &TodoSummary| {
        vec![
            if has_ticks { tick_box(ticks.has(&todo.id)) } else { Span::default() },
            dim(&todo.id),
            priority(todo.priority),
            title(todo),
            dim(todo.labels.join(", ")),
            // Who holds it says more than that it is held.
            todo.holder
                .as_ref()
                .map_or_else(|| toned(&todo.state), |it| span(format!("● {it}"), ACCENT)),
            canvas.lease(todo),
            canvas.due(todo, scope),
        ]
    };
    let named = |name, text: &str| (!text.trim().is_empty()).then(|| format!("{name} {text}"));
    let filters = [
        filter.only.map(|only| only.title().to_owned()),
        filter.priority.map(|priority| priority.to_string()),
        named("label", &filter.label),
        named("agent", &filter.agent),
        named("under", &filter.parent),
    ];
    let mut note = vec![searched(app)];
    note.extend(filters.into_iter().flatten().map(|text| span(text, ACCENT)));
    let warnings = wording::warnings(&todos.list.warnings);
    note.extend(warnings.first().map(|it| span(it, style_of(Tone::Warning))));
    note.extend(todos.finished_note().map(dim));
    note.push(if filter.show_done { span("Show Done on", ACCENT) } else { dim("Show Done off") });
    let finished = scope.workspace.todos.done + scope.workspace.todos.cancelled;
    let key = if todos.finished_matches > 0 {
        Some(("s", " to show them."))
    } else if filter.is_narrowed() {
        Some(("Esc", " to clear the filters."))
    } else if finished > 0 {
        Some(("s", " to show them."))
    } else {
        todos.can_create.then_some(("n", " to add one, or : to import."))
    };
    let table = Table {
        pane: 0,
        title: "TODOs",
        note: dotted(note),
        total: todos.list.total,
        columns: &[
            Kept(3),
            Kept(12),
            spare(8, 4),
            Title,
            spare(18, 0),
            spare(14, 5),
            spare(9, 1),
            spare(14, 3),
        ],
        rows: todos.list.rows.iter().map(row).collect(),
        has_ticks,
        when_empty: when_empty(todos.when_empty, key),
    };
    table.draw(canvas, app, area);
}

pub(super) fn requirements(canvas: &mut Canvas, app: &App, all: &Requirements, area: Rect) {
    let View::Requirements(filter) = &app.navigator.location().view else { return };
    let rows = all.list.rows.iter().map(|row| {
        let mut standing = row.standing.first().cloned().unwrap_or_default();
        if row.standing.len() > 1 {
            standing.text += &format!(" +{}", row.standing.len() - 1);
        }
        let met = match row.met {
            (_, 0) => String::new(),
            (met, of) => format!("{met}/{of} met"),
        };
        vec![dim(&row.id), plain(&row.title), dim(row.kind.to_string()), dim(met), toned(&standing)]
    });
    let filters = [
        filter.kind.map(|kind| kind.to_string()),
        filter.gap.map(|gap| label::gap(gap).text),
        filter.deleted.then(|| "deleted".to_owned()),
    ];
    let filters = filters.into_iter().flatten().map(|text| span(text, ACCENT));
    let key = if *filter == Default::default() {
        all.can_write.then_some(("n", " to write one."))
    } else {
        Some(("Esc", " to list them all."))
    };
    let table = Table {
        pane: 0,
        title: "Requirements",
        note: dotted([searched(app)].into_iter().chain(filters)),
        total: all.list.total,
        columns: &[Kept(26), Title, spare(10, 0), spare(9, 1), spare(20, 2)],
        rows: rows.collect(),
        has_ticks: false,
        when_empty: when_empty(all.when_empty, key),
    };
    table.draw(canvas, app, area);
}

/// Stacks boxes of so many `rows` each. They share evenly what they need, the one with the focus
/// counting double, and it gets what is left.
pub(super) fn stack(area: Rect, rows: &[usize], focus: usize) -> Vec<Rect> {
    let mut heights = vec![0; rows.len()];
    let room = usize::from(area.height);
    if room >= 3 * rows.len() {
        heights.fill(3);
        let mut left = room - 3 * rows.len();
        for index in (0..room).flat_map(|_| (0..rows.len()).chain([focus, focus])) {
            // An empty list needs two rows to say why.
            let needed = if rows[index] == 0 { 4 } else { rows[index] + 2 };
            if left > 0 && heights[index] < needed {
                heights[index] += 1;
                left -= 1;
            }
        }
        // Room that nobody needs is shared too, so that the boxes keep still as the focus moves.
        for extra in 0..left {
            heights[extra % rows.len()] += 1;
        }
    } else {
        heights[focus] = room;
    }
    let mut rest = area;
    let mut areas = Vec::new();
    for height in heights {
        areas.push(top(rest, height));
        rest = below(rest, height);
    }
    areas
}

pub(super) fn triage(canvas: &mut Canvas, app: &App, triage: &Triage, area: Rect) {
    let View::Triage(filter) = &app.navigator.location().view else { return };
    let counts: Vec<_> = triage.sections.iter().map(|section| section.list.rows.len()).collect();
    let areas = stack(area, &counts, app.pane());
    for (pane, (section, area)) in triage.sections.iter().zip(areas).enumerate() {
        let is_queue = pane < 2;
        let row = |row: &TriageSummary| {
            let tick =
                if row.tickable { tick_box(app.visit.ticks.has(&row.id)) } else { Span::default() };
            let weight = row
                .weight
                .as_ref()
                .map(|it| if it.tone == Tone::Plain { dim(&it.text) } else { toned(it) });
            vec![
                tick,
                dim(&row.id),
                weight.unwrap_or_default(),
                plain(&row.title),
                // In a queue of those that wait, it would say the same of each.
                if is_queue && filter.is_queue_only() && row.state.tone == Tone::Plain {
                    Span::default()
                } else {
                    toned(&row.state)
                },
                dim(row.group.as_deref().unwrap_or_default()),
                dim(&row.note),
                row.due.as_ref().map(toned).or(row.at.map(|at| canvas.ago(at))).unwrap_or_default(),
            ]
        };
        let kind = match (filter.is_queue_only(), filter.search.trim()) {
            (true, _) => "waiting",
            (false, "") => "in all",
            (false, _) => "found",
        };
        let count = is_queue.then(|| dim(format!("{} {kind}", number(section.list.total))));
        let can_report = pane == 0 && filter.is_queue_only() && app.may::<TriageReport>();
        let table = Table {
            pane,
            title: section.title,
            note: dotted([searched(app)].into_iter().chain(count)),
            total: section.list.total,
            columns: &[
                Kept(3),
                Kept(12),
                spare(8, 3),
                Title,
                spare(14, 5),
                spare(9, if pane == 0 { 4 } else { 0 }),
                spare(24, if pane == 1 { 4 } else { 2 }),
                spare(14, 1),
            ],
            rows: section.list.rows.iter().map(row).collect(),
            has_ticks: is_queue && triage.can_decide,
            when_empty: when_empty(
                section.when_empty,
                can_report.then_some(("B", " to report one.")),
            ),
        };
        table.draw(canvas, app, area);
    }
}

/// The TODOs finished on each day, as bars.
fn sparkline(days: &[DayOfWork]) -> Line {
    let most = days.iter().map(|day| day.finished).max().unwrap_or(0);
    if most == 0 {
        return Line::default();
    }
    let bar = |day: &DayOfWork| match day.finished {
        0 => dim("▁"),
        count => {
            span(["▂", "▃", "▄", "▅", "▆", "▇"][(count * 5 / most) as usize], style_of(Tone::Good))
        }
    };
    let caption = dim(format!("done in {} days ", days.len()));
    [caption].into_iter().chain(days.iter().map(bar)).collect()
}

fn counts(canvas: &mut Canvas, scope: &Scope, overview: &Overview, area: Rect) {
    let todos = scope.workspace.todos;
    let counts = [
        (todos.ready, "ready", Tone::Plain),
        (todos.claimed, "claimed", Tone::Active),
        (todos.blocked, "blocked", Tone::Warning),
        (overview.overdue.total, "overdue", Tone::Bad),
        (todos.done, "done", Tone::Good),
    ];
    let mut line = Line::default();
    for (count, name, tone) in counts {
        let style = if count == 0 { DIM } else { style_of(tone).patch(BOLD) };
        line += span(number(count), style);
        line += dim(format!(" {name}   "));
    }
    let bars = sparkline(&overview.days);
    let area = area.inner(Margin::new(2, 0));
    let rest = right_of(area, line.cells());
    canvas.put(area, line);
    if bars.cells() <= usize::from(rest.width) {
        canvas.put_right(rest, bars);
    }
}

pub(super) fn overview(
    canvas: &mut Canvas,
    app: &App,
    scope: &Scope,
    overview: &Overview,
    area: Rect,
) {
    let gap = usize::from(area.height > 24);
    counts(canvas, scope, overview, below(area, gap));
    let area = below(area, 1 + 2 * gap);
    let held: Vec<_> = overview
        .held
        .rows
        .iter()
        .map(|todo| {
            vec![
                span(todo.holder.as_deref().unwrap_or_default(), ACCENT),
                dim(&todo.id),
                title(todo),
                canvas.lease(todo),
            ]
        })
        .collect();
    let dated =
        Vec::from_iter(overview.dated().map(|todo| {
            vec![dim(&todo.id), title(todo), toned(&todo.state), canvas.due(todo, scope)]
        }));
    let activity: Vec<_> = overview
        .activity
        .iter()
        .map(|event| {
            vec![span(&event.text, style_of(event.tone)), dim(&event.title), canvas.ago(event.at)]
        })
        .collect();
    let rows = [held.len(), dated.len(), activity.len()];
    let half = usize::from(area.width) / 2;
    let areas = if area.width >= WIDE {
        let mut areas = stack(left(area, half), &rows[..2], app.pane().min(1));
        areas.push(right_of(area, half));
        areas
    } else {
        stack(area, &rows, app.pane())
    };
    let table = |pane, title, total, columns, rows, why| Table {
        pane,
        title,
        note: Line::default(),
        total,
        columns,
        rows,
        has_ticks: false,
        when_empty: when_empty(why, None),
    };
    let columns = [Kept(20), Kept(12), Title, Kept(9)];
    table(0, "Who holds what", overview.held.total, &columns[..], held, Overview::NONE_HELD)
        .draw(canvas, app, areas[0]);
    let columns = [Kept(12), Title, spare(9, 0), Kept(14)];
    let total = overview.overdue.total + overview.due.total;
    table(1, "Due and overdue", total, &columns, dated, Overview::NONE_DUE)
        .draw(canvas, app, areas[1]);
    let columns = [Kept(usize::from(areas[2].width) * 2 / 5), Title, Kept(9)];
    table(2, "Recent activity", rows[2] as u64, &columns, activity, Overview::NO_ACTIVITY)
        .draw(canvas, app, areas[2]);
}
