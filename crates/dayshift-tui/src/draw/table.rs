//! A list in a box, whose lesser columns give way to its titles.

use dayshift_views::label::number;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::canvas::{Canvas, beyond, left, row};
use super::text::{BOLD, Line, REVERSED, Span, dim, plain, span};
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
    pub(super) rows: Vec<Line>,
    /// Whether the first column is a box to tick.
    pub(super) has_ticks: bool,
    pub(super) when_empty: Vec<Line>,
}

impl Table<'_> {
    /// Each column's width, which is 0 for one that is left out.
    fn widths(&self, room: usize) -> Vec<usize> {
        let needs =
            |index: usize| self.rows.iter().map(|row| row[index].width()).max().unwrap_or(0);
        let mut wanted = 0;
        let mut widths =
            Vec::from_iter(self.columns.iter().enumerate().map(|(index, column)| match *column {
                Column::Title => {
                    wanted = needs(index).min(TITLE_ROOM.max(room * 2 / 5));
                    0
                }
                Column::Kept(cells) | Column::Spare { cells, .. } => needs(index).min(cells),
            }));
        let left = |widths: &[usize]| {
            room.saturating_sub(widths.iter().filter(|it| **it > 0).map(|it| it + GAP).sum())
        };
        let mut spare = Vec::from_iter(self.columns.iter().zip(0..).filter_map(|it| match it {
            (Column::Spare { rank, .. }, index) => Some((*rank, index)),
            _ => None,
        }));
        spare.sort_unstable();
        for (_, index) in spare {
            if left(&widths) < wanted {
                widths[index] = 0;
            }
        }
        let title = self.columns.iter().position(|it| *it == Column::Title).unwrap_or(0);
        widths[title] = left(&widths);
        widths
    }

    pub(super) fn draw(self, canvas: &mut Canvas, app: &App, area: Rect) {
        let is_current = self.pane == app.pane();
        let has_focus = is_current && !app.position.reading;
        let selected = app.row().filter(|_| is_current);
        let inside = canvas.frame(area, self.title, self.note.clone(), has_focus);
        canvas.hit(area, Hit::List(self.pane));
        if self.rows.is_empty() {
            return canvas.notice(inside, &self.when_empty);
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
            canvas.drawn.page = height;
        }
        let widths = self.widths(inside.width.into());
        let bars = area.inner(Margin::new(1, 1));
        for (index, cells) in self.rows.iter().enumerate().skip(first).take(height) {
            let bar = row(bars, index - first);
            let is_selected = Some(index) == selected;
            let mut rest = beyond(bar, 1);
            for (cell, width) in cells.iter().zip(&widths).filter(|(_, width)| **width > 0) {
                canvas.put(left(rest, *width), vec![Span::clone(cell)]);
                rest = beyond(rest, width + GAP);
            }
            if is_selected {
                canvas.put(bar, vec![span("›", BOLD)]);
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
        canvas.edge_text(edge, vec![dim(text)], true);
    }
}

/// The lines of an empty list: why it is empty, and a key to press.
pub(super) fn when_empty(why: &str, key: Option<(&str, &str)>) -> Vec<Line> {
    let key = key.map(|(key, to)| [vec![], vec![plain("Press "), span(key, BOLD), plain(to)]]);
    let why = why.split('`').zip([true, false].into_iter().cycle());
    let why = why.map(|(text, is_prose)| if is_prose { dim(text) } else { plain(text) });
    [why.collect()].into_iter().chain(key.into_iter().flatten()).collect()
}
