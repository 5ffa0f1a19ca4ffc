//! A list in a box, whose lesser columns give way to its titles.

use dayshift_views::label::number;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::canvas::{Canvas, edge_label, left, right_of, row};
use super::text::{BOLD, Cells, Line, REVERSED, Span, dim, plain, span};
use crate::app::App;
use crate::app::mouse::Hit;

const GAP: usize = 2;
/// Columns are left out until the titles have this many cells, or all that they need.
const TITLE_ROOM: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    /// Takes the room that is left.
    Title,
    /// Always shown, in at most so many cells.
    Kept(usize),
    /// Shown if there is room, in at most so many cells. The lowest rank goes first.
    Spare { cells: usize, rank: u8 },
}

pub(super) struct Table<'a> {
    pub(super) pane: usize,
    pub(super) title: &'a str,
    /// What to say on the top edge, such as the filter.
    pub(super) note: Line,
    pub(super) total: u64,
    pub(super) columns: &'a [Column],
    /// A span for each column.
    pub(super) rows: Vec<Vec<Span>>,
    /// Whether the first column is a box to tick.
    pub(super) has_ticks: bool,
    pub(super) when_empty: Vec<Line>,
}

impl Table<'_> {
    /// Each column's width, which is 0 for one that is left out.
    fn widths(&self, total: usize) -> Vec<usize> {
        let mut widths = vec![0; self.columns.len()];
        let mut title = 0;
        let mut title_needs = 0;
        let mut optional = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            let longest = self.rows.iter().map(|row| row[index].cells()).max().unwrap_or(0);
            match *column {
                Column::Title => {
                    title = index;
                    title_needs = longest.min(TITLE_ROOM.max(total * 2 / 5));
                }
                Column::Kept(cells) => widths[index] = longest.min(cells),
                Column::Spare { cells, rank } => {
                    widths[index] = longest.min(cells);
                    optional.push((rank, index));
                }
            }
        }
        let remaining = |widths: &[usize]| {
            let shown = widths.iter().filter(|width| **width > 0);
            total.saturating_sub(shown.map(|width| width + GAP).sum())
        };
        optional.sort_unstable();
        for (_, index) in optional {
            if remaining(&widths) < title_needs {
                widths[index] = 0;
            }
        }
        widths[title] = remaining(&widths);
        widths
    }

    pub(super) fn draw(self, canvas: &mut Canvas, app: &App, area: Rect) {
        let is_current = self.pane == app.pane();
        let has_focus = is_current && !app.position.reading;
        let selected = app.row().filter(|_| is_current);
        let inside = canvas.frame(area, self.title, self.note.clone(), has_focus);
        canvas.hit(area, Hit::List(self.pane));
        if self.rows.is_empty() {
            let mut lines = self.when_empty;
            // In a low box, the gap gives way to the key.
            lines.retain(|line| line.cells() > 0 || inside.height > 3);
            return canvas.notice(inside, lines);
        }
        let height = usize::from(inside.height);
        let count = self.rows.len();
        let mut first = if is_current { canvas.offsets[self.pane] } else { 0 };
        if let Some(at) = selected {
            let margin = (height / 4).min(2);
            first =
                first.max((at + margin + 1).saturating_sub(height)).min(at.saturating_sub(margin));
        }
        first = first.min(count.saturating_sub(height));
        canvas.offsets[self.pane] = first;
        if has_focus {
            canvas.last_frame.page = height;
        }
        let widths = self.widths(inside.width.into());
        let bars = area.inner(Margin::new(1, 1));
        for (index, cells) in self.rows.iter().enumerate().skip(first).take(height) {
            let bar = row(bars, index - first);
            let is_selected = Some(index) == selected;
            let mut rest = right_of(bar, 1);
            for (cell, width) in cells.iter().zip(&widths).filter(|(_, width)| **width > 0) {
                canvas.put(left(rest, *width), cell.clone());
                rest = right_of(rest, width + GAP);
            }
            if is_selected {
                canvas.put(bar, span("›", BOLD));
                // Reversed colours would make a patchwork of the bar.
                let style = if has_focus { Style::reset().patch(REVERSED) } else { BOLD };
                canvas.buffer.set_style(bar, style);
            }
            canvas.hit(bar, Hit::Row(self.pane, index));
            if self.has_ticks {
                canvas.hit(left(bar, 4), Hit::Tick(self.pane, index));
            }
        }
        canvas.scrollbar(area, first, count);
        let total = number(self.total);
        let text = match selected.and_then(|_| app.ordinal()) {
            Some(_) if self.total < 2 => return,
            Some(ordinal) => format!("{} of {total}", number(ordinal)),
            None if count > height => format!("{height} of {total}"),
            None => return,
        };
        let edge = row(area.inner(Margin::new(1, 0)), usize::from(area.height).saturating_sub(1));
        canvas.put_right(edge, edge_label(dim(text), edge));
    }
}

/// The lines of an empty list: why it is empty, and a key to press.
pub(super) fn when_empty(why: &str, key: Option<(&str, &str)>) -> Vec<Line> {
    let mut reason = Line::default();
    for (index, text) in why.split('`').enumerate() {
        let is_code = index % 2 == 1;
        reason += if is_code { plain(text) } else { dim(text) };
    }
    let mut lines = vec![reason];
    if let Some((key, purpose)) = key {
        lines.push(Line::default());
        lines.push(plain("Press ") + span(key, BOLD) + plain(purpose));
    }
    lines
}
