//! Putting text and boxes into cells, and noting what lies where.

use dayshift_views::todo::TodoSummary;
use dayshift_views::{Scope, label};
use jiff::{SignedDuration, Timestamp};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::text::Text;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::text::{
    ACCENT, BOLD, Cells, DIM, FOCUS, Line, Span, dim, plain, span, style_of, tail, toned, truncate,
};
use super::wrap::wrap;
use crate::app::mouse::{Hit, LastFrame};
use crate::input::Input;

/// The columns that a notice is wrapped to, where there is room.
pub(super) const NOTICE_WIDTH: usize = 60;

pub(super) struct Canvas<'a> {
    pub(super) buffer: &'a mut Buffer,
    pub(super) now: Timestamp,
    pub(super) last_frame: LastFrame,
    pub(super) cursor: Option<Position>,
    /// Scrolling, which drawing corrects and hands back.
    pub(super) offsets: [usize; 4],
    pub(super) scroll: usize,
}

/// The row `index` of `area`, which is empty past its end.
pub(super) fn row(area: Rect, index: usize) -> Rect {
    top(below(area, index), 1)
}

pub(super) fn top(area: Rect, rows: usize) -> Rect {
    Rect { height: rows.min(area.height.into()) as u16, ..area }
}

pub(super) fn below(area: Rect, rows: usize) -> Rect {
    let rows = top(area, rows).height;
    Rect { y: area.y + rows, height: area.height - rows, ..area }
}

pub(super) fn left(area: Rect, columns: usize) -> Rect {
    Rect { width: columns.min(area.width.into()) as u16, ..area }
}

pub(super) fn right_of(area: Rect, columns: usize) -> Rect {
    let columns = left(area, columns).width;
    Rect { x: area.x + columns, width: area.width - columns, ..area }
}

/// `line` as it is written over a box's `edge`: between spaces, and free of the border's style.
pub(super) fn edge_label(line: impl Into<Line>, edge: Rect) -> Line {
    let mut line = truncate(line, usize::from(edge.width).saturating_sub(2));
    if line.cells() > 0 {
        line.spans.insert(0, plain(" "));
        line += plain(" ");
    }
    line.style(Style::reset())
}

impl Canvas<'_> {
    /// Writes on the first row of `area`, and gives the cells that were used.
    pub(super) fn put(&mut self, area: Rect, line: impl Into<Line>) -> Rect {
        let area = top(area, 1);
        let line = truncate(line, area.width.into());
        if !area.is_empty() {
            self.buffer.set_line(area.x, area.y, &line, area.width);
        }
        left(area, line.cells())
    }

    pub(super) fn put_right(&mut self, area: Rect, line: impl Into<Line>) -> Rect {
        let line = line.into();
        let indent = usize::from(area.width).saturating_sub(line.cells());
        self.put(right_of(area, indent), line)
    }

    pub(super) fn lines(&mut self, area: Rect, lines: impl IntoIterator<Item = Line>) {
        for (index, line) in lines.into_iter().take(area.height.into()).enumerate() {
            self.put(row(area, index), line);
        }
    }

    /// Says why there is nothing, in the middle of `area`.
    pub(super) fn notice(&mut self, area: Rect, paragraphs: impl Into<Text<'static>>) {
        let paragraphs = paragraphs.into().lines;
        // A narrow column reads better, but an address must stay whole to be opened.
        let words = paragraphs.iter().flatten().flat_map(|part| part.content.split(' '));
        let longest_word = words.map(str::cells).max().unwrap_or(0);
        let preferred = if area.height > 4 { NOTICE_WIDTH } else { 2 * NOTICE_WIDTH };
        let width = preferred.max(longest_word).min(area.width.into());
        let lines: Vec<_> = paragraphs.into_iter().flat_map(|line| wrap(line, width)).collect();
        let area = below(area, usize::from(area.height).saturating_sub(lines.len()) / 2);
        for (index, line) in lines.into_iter().enumerate() {
            let indent = usize::from(area.width).saturating_sub(line.cells()) / 2;
            self.put(right_of(row(area, index), indent), line);
        }
    }

    /// Draws a box with a title and a note on its top edge, and gives the room inside it.
    pub(super) fn frame(&mut self, area: Rect, title: &str, note: Line, has_focus: bool) -> Rect {
        let border = if has_focus { ACCENT } else { DIM };
        let heading = if has_focus { FOCUS } else { BOLD };
        Clear.render(area, self.buffer);
        Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(border)
            .render(area, self.buffer);
        let edge = area.inner(Margin::new(1, 0));
        let used = self.put(edge, edge_label(span(title, heading), edge));
        let rest = right_of(edge, usize::from(used.width) + 1);
        self.put_right(rest, edge_label(note, rest));
        area.inner(Margin::new(2, 1))
    }

    /// Marks on a box's right edge which part of `total` rows is on show.
    pub(super) fn scrollbar(&mut self, area: Rect, first: usize, total: usize) {
        let edge =
            right_of(area.inner(Margin::new(0, 1)), usize::from(area.width).saturating_sub(1));
        let rows = usize::from(edge.height);
        if total > rows {
            let length = (rows * rows / total).max(1);
            let start = rows.saturating_sub(length) * first / (total - rows);
            for index in start..start + length {
                self.put(row(edge, index), plain("┃"));
            }
        }
    }

    /// Draws a box's text so that the cursor is in view, or else its `hint`.
    pub(super) fn input(&mut self, area: Rect, input: &Input, hint: &str, has_cursor: bool) {
        let (before, after) = if has_cursor { input.split_at_cursor() } else { ("", input.text()) };
        let mut above = Vec::from_iter(before.split('\n'));
        let mut beneath = after.split('\n');
        let before = above.pop().unwrap_or_default();
        let after = beneath.next().unwrap_or_default();
        let room = usize::from(area.height).saturating_sub(1);
        let above = &above[above.len().saturating_sub(room)..];
        self.lines(area, above.iter().map(|line| plain(line).into()));
        let area = below(area, above.len());
        self.lines(below(area, 1), beneath.map(|line| plain(line).into()));
        let before = tail(&plain(before), usize::from(area.width).saturating_sub(2));
        let rest = right_of(top(area, 1), before.cells());
        let after = if input.text().is_empty() { dim(hint) } else { plain(after) };
        self.put(area, before + after);
        if has_cursor && !rest.is_empty() {
            self.cursor = Some(rest.as_position());
        }
    }

    pub(super) fn hit(&mut self, area: Rect, hit: Hit) {
        self.last_frame.hits.push((area, hit));
    }

    fn outdated_in(&mut self, milliseconds: i64) {
        let at = self.now.checked_add(SignedDuration::from_millis(milliseconds)).ok();
        self.last_frame.outdated_at = at.into_iter().chain(self.last_frame.outdated_at).min();
    }

    /// Asks for another frame when the clock next shows a whole `seconds`.
    pub(super) fn redraw_each(&mut self, seconds: i64) {
        self.outdated_in(seconds * 1000 - self.now.as_millisecond().rem_euclid(seconds * 1000));
    }

    pub(super) fn ago(&mut self, moment: Timestamp) -> Span {
        let is_recent = moment.duration_until(self.now).as_hours() < 1;
        self.redraw_each(if is_recent { 60 } else { 900 });
        dim(label::ago(moment, self.now))
    }

    /// How long a TODO's lease has left, which counts down.
    pub(super) fn lease(&mut self, todo: &TodoSummary) -> Span {
        let Some(expires) = todo.lease_expires else { return Span::default() };
        let remaining = expires.as_millisecond() - self.now.as_millisecond();
        if remaining > 0 {
            let unit = if remaining < 60_000 { 1000 } else { 60_000 };
            self.outdated_in(remaining % unit + 1);
        }
        // As wide as it can get, so that its column keeps still.
        let left = label::time_left(expires, self.now);
        span(format!("{:>8}", left.text), style_of(left.tone))
    }

    pub(super) fn due(&mut self, todo: &TodoSummary, scope: &Scope) -> Span {
        let Some(due) = todo.due_at else { return Span::default() };
        match due.duration_until(self.now).as_secs() {
            _ if todo.status.is_finished() => {}
            0..60 => self.redraw_each(1),
            -900..3600 => self.redraw_each(60),
            // In every zone, a day begins on a quarter of an hour.
            _ => self.redraw_each(900),
        }
        let now = self.now.to_zoned_datetime(scope.now.time_zone().clone());
        toned(&label::due(due, !todo.status.is_finished(), &now))
    }
}
