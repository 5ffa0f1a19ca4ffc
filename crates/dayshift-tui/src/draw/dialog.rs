//! What lies over the tab: the help, a question, a form, a list, or the code to sign in with.

use dayshift_views::Tone;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::canvas::{Canvas, NOTICE_WIDTH, below, left, right_of, row, top};
use super::text::{
    ACCENT, BOLD, Cells, DIM, FOCUS, Line, REVERSED, dim, pad, plain, span, style_of, toned,
};
use super::wrap::wrap;
use super::{form, key_cap, menu};
use crate::SignInPrompt;
use crate::app::App;
use crate::app::dialog::{Dialog, Question};
use crate::app::keys::Binding;
use crate::app::mouse::Hit;

pub(super) const WIDTH: usize = 68;
const KEYS_WIDTH: usize = 11;

pub(super) fn draw(canvas: &mut Canvas, app: &App, area: Rect) {
    if !app.is_covered() {
        return;
    }
    let all = canvas.buffer.area;
    canvas.buffer.set_style(area, Style::reset().patch(DIM));
    canvas.hit(all, Hit::Cover);
    canvas.cursor = None;
    if let Some(prompt) = app.signing_in.code() {
        return sign_in(canvas, area, prompt);
    }
    if let Some(picking) = &app.visit.picking {
        return menu::picker(canvas, area, picking);
    }
    match app.visit.dialogs.last() {
        Some(Dialog::Question(it)) => question(canvas, app, area, it),
        Some(Dialog::Form(it)) => form::draw(canvas, area, it),
        Some(Dialog::Menu(it)) => menu::draw(canvas, area, it),
        Some(Dialog::Help) | None => help(canvas, app, area),
    }
}

/// The columns inside a dialog of the usual width.
pub(super) fn inner_width(area: Rect) -> usize {
    WIDTH.min(area.width.into()) - 4
}

/// Opens a box with room for so many `rows`. Its top stays where it is as it grows, if it can.
pub(super) fn open(
    canvas: &mut Canvas,
    area: Rect,
    title: &str,
    columns: usize,
    rows: usize,
) -> Rect {
    let height = usize::from(area.height);
    let width = usize::from(area.width);
    let area = below(area, (height / 5).min(height.saturating_sub(rows + 2)));
    let area = left(right_of(top(area, rows + 2), width.saturating_sub(columns) / 2), columns);
    // Half of a wide character would show through the left edge.
    if let Some(x) = area.x.checked_sub(1) {
        for y in area.top()..area.bottom() {
            let cell = &mut canvas.buffer[(x, y)];
            if cell.symbol().cells() > 1 {
                cell.set_symbol(" ");
            }
        }
    }
    canvas.frame(area, title, Line::default(), true)
}

pub(super) fn highlight(canvas: &mut Canvas, line: Rect) {
    let bar = Rect { x: line.x.saturating_sub(1), width: line.width + 2, ..line };
    canvas.put(bar, plain("›"));
    canvas.buffer.set_style(bar, Style::reset().patch(REVERSED));
}

fn sign_in(canvas: &mut Canvas, area: Rect, prompt: &SignInPrompt) {
    let SignInPrompt { url, code, caution } = prompt;
    let columns = (plain(url).cells() + 4).max(WIDTH);
    let mut lines = Vec::new();
    if let Some(caution) = caution {
        // It comes first, so that no screen is small enough to show the code without it.
        let caution = span(format!("{caution}."), style_of(Tone::Warning));
        lines.extend(wrap(caution, inner_width(area).min(NOTICE_WIDTH)));
        lines.push(Line::default());
    }
    lines.extend([
        plain("Open this page in a browser").into(),
        span(url, ACCENT).into(),
        Line::default(),
        plain("and enter the code").into(),
        span(code, BOLD).into(),
        Line::default(),
        dim("Director goes on by itself when you have.").into(),
    ]);
    let inside = open(canvas, area, "Sign in", columns, lines.len() + 2);
    canvas.notice(inside, lines);
}

fn question(canvas: &mut Canvas, app: &App, area: Rect, question: &Question) {
    let buttons = question.buttons.len();
    let lines: Vec<_> =
        question.lines.iter().flat_map(|it| wrap(toned(it), inner_width(area))).collect();
    let rows = lines.len().min(usize::from(area.height).saturating_sub(buttons + 3));
    let inside = open(canvas, area, &question.title, WIDTH, rows + 1 + buttons);
    let list = below(inside, usize::from(inside.height).saturating_sub(buttons));
    let text = top(inside, rows);
    let scroll = app.last_frame.dialog_scroll.min(lines.len() - rows);
    canvas.last_frame.dialog_scroll = scroll;
    canvas.last_frame.dialog_overflows = scroll + rows < lines.len();
    canvas.scrollbar(text.outer(Margin::new(2, 1)), scroll, lines.len());
    canvas.lines(text, lines.into_iter().skip(scroll));
    for (index, button) in question.buttons.iter().enumerate() {
        let line = row(list, index);
        canvas.put(line, span(format!("{}  ", button.key), BOLD) + plain(&button.label));
        if index == question.highlighted {
            highlight(canvas, line);
        }
        canvas.hit(line, Hit::Key(button.key.to_string()));
    }
}

/// A heading, and a line for each key that the help explains.
fn help_section(title: &str, bindings: &[Binding]) -> Vec<Line> {
    let mut lines = vec![span(title, FOCUS).into()];
    for binding in bindings.iter().filter(|it| !it.keys.is_empty() && !it.help.is_empty()) {
        let mut keys: Vec<_> = binding.keys.split(' ').map(key_cap).collect();
        while keys.len() > 1 && keys.join(" ").chars().count() > KEYS_WIDTH {
            keys.pop();
        }
        lines.push(pad(span(keys.join(" "), BOLD), KEYS_WIDTH + 1) + plain(binding.help));
    }
    lines
}

fn help(canvas: &mut Canvas, app: &App, area: Rect) {
    let [own, moving, general] = app.sections().map(|(title, keys)| help_section(title, &keys));
    let common = [moving, general].join(&Line::default());
    let first = own.iter().map(Line::cells).max().unwrap_or(0) + 2;
    let second = common.iter().map(Line::cells).max().unwrap_or(0);
    let columns = if first + second + 4 <= usize::from(area.width) {
        vec![own, common]
    } else {
        vec![[own, common].join(&Line::default())]
    };
    let rows = columns.iter().map(Vec::len).max().unwrap_or(0);
    let inside = open(canvas, area, "Keys", first + second + 4, rows);
    let scroll = app.last_frame.dialog_scroll.min(rows.saturating_sub(inside.height.into()));
    canvas.last_frame.dialog_scroll = scroll;
    canvas.scrollbar(inside.outer(Margin::new(2, 1)), scroll, rows);
    for (index, column) in columns.into_iter().enumerate() {
        canvas.lines(right_of(inside, index * first), column.into_iter().skip(scroll));
    }
}
