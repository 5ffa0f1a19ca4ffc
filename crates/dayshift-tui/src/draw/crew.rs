//! The Crew tab: its runs, its attempts now and by night, and one attempt in full.

use dayshift_api::work::OutputKind;
use dayshift_views::Tone;
use dayshift_views::crew::{AttemptDetail, AttemptRow, Crew, NightView, OUTPUTS, Output, words};
use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, below, right_of, row, top};
use super::lists::stack;
use super::table::Column::{Kept, Spare, Title};
use super::table::{Table, when_empty};
use super::text::{ACCENT, BOLD, Cells, FOCUS, Line, dim, dotted, plain, span, style_of, toned};
use super::wrap::wrap;
use super::{diff, markdown};
use crate::app::App;
use crate::app::crew::{OutputEnd, panes};

/// The timeline is drawn where the lists keep so many rows beside it.
const ROWS_FOR_LISTS: usize = 16;
const MAX_LANES: usize = 6;
/// The most lines of a note above an output. The TODO has it whole.
const NOTE_LINES: usize = 3;

pub(super) fn lists(canvas: &mut Canvas, app: &App, crew: &Crew, area: Rect) {
    if crew.is_empty() && crew.paused.is_none() {
        let inside = canvas.frame(area, "Crew", Line::default(), true);
        return canvas.notice(inside, when_empty(Crew::EMPTY, None));
    }
    let text_area = area.inner(Margin::new(2, 0));
    let width = usize::from(text_area.width);
    let mut lines = Vec::from_iter(standing(crew).into_iter().flat_map(|line| wrap(line, width)));
    lines.truncate(usize::from(area.height) / 2);
    let mut rest = below(area, lines.len());
    canvas.lines(text_area, lines);

    let lanes = crew.night.lanes.min(MAX_LANES);
    let for_lists = usize::from(rest.height).saturating_sub(lanes + 1);
    if lanes > 0 && for_lists >= ROWS_FOR_LISTS {
        timeline(canvas, &crew.night, below(rest, for_lists).inner(Margin::new(2, 0)));
        rest = top(rest, for_lists);
    }
    let night = &crew.night;
    let totals = night.outcomes.iter().map(toned).chain([dim(&night.usage)]);
    let headings = [
        ("At work", Line::default(), crew.working.len() as u64 + crew.more, Crew::NONE_WORKING),
        ("Landing queue", Line::default(), crew.landing.len() as u64, Crew::NONE_LANDING),
        (&night.title, dotted(totals), night.total, NightView::EMPTY),
    ];
    let panes = panes(crew);
    let areas = stack(rest, &panes.map(<[_]>::len), app.pane());
    for (pane, (title, note, total, why_empty)) in headings.into_iter().enumerate() {
        let cells = |row: &AttemptRow| {
            let began = if pane == 2 { &row.began } else { "" };
            vec![
                dim(began),
                dim(row.todo.to_string()),
                plain(&row.title),
                span(&row.agent, ACCENT),
                toned(&row.state),
                dim(&row.took),
                dim(&row.usage),
            ]
        };
        let spare = |cells, rank| Spare { cells, rank };
        let table = Table {
            pane,
            title,
            note,
            total,
            columns: &[
                spare(16, 1),
                Kept(12),
                Title,
                spare(14, 3),
                Kept(14),
                spare(8, 2),
                spare(24, 0),
            ],
            rows: panes[pane].iter().map(cells).collect(),
            has_ticks: false,
            when_empty: when_empty(why_empty, None),
        };
        table.draw(canvas, app, areas[pane]);
    }
}

/// The pause, the runs and the usage limits.
fn standing(crew: &Crew) -> Vec<Line> {
    let warning = style_of(Tone::Warning);
    let mut lines = Vec::new();
    lines.extend(
        crew.paused.iter().map(|text| span("Paused. ", warning.patch(BOLD)) + span(text, warning)),
    );
    lines.extend(
        crew.limits.iter().map(|it| span(format!("Usage limit: {}", it.text), warning).into()),
    );
    for run in &crew.runs {
        lines.push(dotted([
            span(&run.machine, BOLD),
            toned(&run.state),
            plain(&run.tally),
            dim(&run.setup),
        ]));
        lines.extend(run.notes.iter().map(|note| toned(note).into()));
    }
    if !crew.has_live_run {
        lines.extend(when_empty(Crew::NO_RUN, None));
    }
    lines
}

/// A row for each lane, and one for the axis. Each outcome has a sign of its own, for a screen with no colour.
fn timeline(canvas: &mut Canvas, night: &NightView, area: Rect) {
    let width = usize::from(area.width);
    let lanes = usize::from(area.height) - 1;
    let column = |share: f64| ((share * width as f64) as usize).min(width.saturating_sub(1));
    for (bar, attempt) in night.bars.iter().zip(&night.attempts) {
        let block = match attempt.state.tone {
            Tone::Good => "▇",
            Tone::Bad => "x",
            Tone::Warning => "?",
            Tone::Active => ">",
            Tone::Plain | Tone::Quiet => "-",
        };
        let start = column(bar.span.start);
        let cells = column(bar.span.end).saturating_sub(start + 1).max(1);
        let lane = row(area, bar.lane.min(lanes - 1));
        canvas.put(right_of(lane, start), span(block.repeat(cells), style_of(attempt.state.tone)));
    }
    for (share, time) in &night.marks {
        let start = column(*share).min(width.saturating_sub(time.as_str().cells()));
        canvas.put(right_of(row(area, lanes), start), dim(time));
    }
}

/// Draws `detail` inside the box `frame`: what it is on top, and its output, which scrolls, below.
pub(super) fn attempt(canvas: &mut Canvas, app: &App, detail: &AttemptDetail, frame: Rect) {
    let area = frame.inner(Margin::new(2, 1));
    let width = usize::from(area.width);
    let head = head(detail, width, usize::from(area.height) / 2);
    let body = below(area, head.len());
    canvas.lines(area, head);
    let lines = match &detail.output {
        Output::Missing(why) => return canvas.notice(body, when_empty(why, None)),
        Output::Diff(changes) => diff::lines(changes, width),
        Output::Text { text, earlier, .. } => {
            let AttemptRow { todo, number, .. } = detail.row;
            let more = earlier
                .map(|_| dim(format!("… dayshift logs {todo} --attempt {number} has all of it")));
            more.into_iter()
                .chain(text.lines().map(plain))
                .flat_map(|line| wrap(line, width))
                .collect()
        }
    };
    let height = usize::from(body.height);
    let end = lines.len().saturating_sub(height);
    let follows = detail.kind != OutputKind::Diff && !app.has_left_the_end();
    canvas.scroll = if follows { end } else { canvas.scroll.min(end) };
    canvas.last_frame.output_end =
        Some(OutputEnd { id: detail.id.clone(), kind: detail.kind, scroll: end });
    if app.position.reading {
        canvas.last_frame.page = height;
    }
    let first = canvas.scroll;
    let bar = below(frame, usize::from(area.height - body.height));
    canvas.scrollbar(bar, first, lines.len());
    canvas.lines(body, lines.into_iter().skip(first));
}

/// What an attempt is, in at most so many `rows`. The last says which output is shown.
fn head(detail: &AttemptDetail, width: usize, rows: usize) -> Vec<Line> {
    let row = &detail.row;
    let states = [&row.state].into_iter().chain(&row.check).map(toned);
    let mut lines = wrap(span(&row.title, BOLD), width);
    lines.extend(wrap(dotted(states.chain(row.facts().map(dim))), width));
    let note = row.note.iter().flat_map(|note| markdown::lines(note, width));
    lines.extend(note.take(NOTE_LINES));
    let facts = detail.facts.iter().map(|(name, value)| dim(format!("{name} {value}")));
    lines.extend(wrap(dotted(facts), width));
    lines.truncate(rows.saturating_sub(1));
    let marked = |kind| {
        if kind == detail.kind {
            span(format!("[{}]", words::output(kind)), FOCUS)
        } else {
            dim(words::output(kind))
        }
    };
    lines.push(dotted(OUTPUTS.map(marked)));
    lines
}
