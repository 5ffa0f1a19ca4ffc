//! The lists that typing narrows: the workspace picker, the palette and other menus.

use dayshift_views::Tone;
use ratatui::layout::{Margin, Rect};

use super::canvas::{Canvas, below, right_of, row};
use super::dialog::{WIDTH, highlight, open};
use super::text::{
    ACCENT, Cells, DIM, FOCUS, Line, PLAIN, Span, dim, plain, span, style_of, truncate,
};
use crate::app::dialog::Picking;
use crate::app::explain;
use crate::app::menu::{Entry, Menu};
use crate::app::mouse::Hit;
use crate::input::Input;

const MIN_ROWS: usize = 4;
const MAX_ROWS: usize = 14;
const MENU_WIDTH: usize = 76;

/// Draws the box to type in, and gives the room for the list below it.
fn prompt(canvas: &mut Canvas, inside: Rect, input: &Input, hint: &str) -> Rect {
    canvas.put(inside, span("› ", FOCUS));
    canvas.input(right_of(row(inside, 0), 2), input, hint, true);
    below(inside, 2)
}

/// Each row has its text, a mark that is never cut off, and a note at the right.
fn rows(canvas: &mut Canvas, list: Rect, rows: Vec<(Line, Span, Span)>, highlighted: usize) {
    let height = usize::from(list.height);
    let first = (highlighted + 1).saturating_sub(height);
    canvas.scrollbar(list.outer(Margin::new(2, 1)), first, rows.len());
    for (index, (text, mark, note)) in rows.into_iter().enumerate().skip(first).take(height) {
        let line = row(list, index - first);
        let note = canvas.put_right(line, note);
        let room = usize::from(line.width - note.width).saturating_sub(mark.cells() + 2);
        canvas.put(line, truncate(text, room) + mark);
        if index == highlighted {
            highlight(canvas, line);
        }
        canvas.hit(line, Hit::Entry(index));
    }
}

pub(super) fn picker(canvas: &mut Canvas, area: Rect, picking: &Picking) {
    let count = picking.picker.iter().flatten().map(|picker| picker.matches().len()).sum::<usize>();
    let inside = open(canvas, area, "Switch workspace", WIDTH, 2 + count.clamp(MIN_ROWS, MAX_ROWS));
    let list = prompt(canvas, inside, &picking.input, "type to filter");
    match &picking.picker {
        None => canvas.notice(list, dim("Loading…")),
        Some(Err(error)) => {
            let reason = Line::from(span(explain(error), style_of(Tone::Bad)));
            canvas.notice(list, vec![reason, dim("Enter tries again.").into()]);
        }
        Some(Ok(_)) if count == 0 => canvas.notice(list, dim("No workspace has that in its name.")),
        Some(Ok(picker)) => {
            let all = picker.matches().into_iter().map(|entry| {
                let here = span(if entry.active { " (here)" } else { "" }, ACCENT);
                (plain(&entry.name).into(), here, dim(&entry.summary))
            });
            rows(canvas, list, all.collect(), picker.highlighted());
        }
    }
}

pub(super) fn draw(canvas: &mut Canvas, area: Rect, menu: &Menu) {
    let shown = menu.shown();
    let inside =
        open(canvas, area, &menu.title, MENU_WIDTH, 2 + shown.len().clamp(MIN_ROWS, MAX_ROWS));
    let hint = match menu.finding {
        Some(_) => "an action, an id, or words to find",
        None => "type to filter",
    };
    let list = prompt(canvas, inside, &menu.input, hint);
    if shown.is_empty() {
        return canvas.notice(list, why_empty(menu));
    }
    let line = |entry: &Entry| {
        let mut text =
            Line::from(span(&entry.text, if entry.can_be_chosen() { PLAIN } else { DIM }));
        if !entry.detail.is_empty() {
            text += dim(format!("  {}", entry.detail));
        }
        (text, Span::default(), dim(&entry.note))
    };
    rows(canvas, list, shown.into_iter().map(line).collect(), menu.highlighted);
}

fn why_empty(menu: &Menu) -> Span {
    let failure = menu.entries.iter().chain(menu.found()).find_map(|it| it.as_ref().err());
    match failure {
        Some(error) => span(explain(error), style_of(Tone::Bad)),
        None if menu.is_loading() => dim("Loading…"),
        None if menu.input.text().trim().is_empty() => dim(menu.when_empty),
        None => dim("Nothing matches."),
    }
}
