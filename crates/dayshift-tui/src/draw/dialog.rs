//! What lies over the tab: the help, a question, a form, the picker, or the code to sign in with.

use dayshift_views::Tone;
use dayshift_views::todo::Field;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::canvas::{Canvas, NOTICE_WIDTH, below, left, right_of, row, top};
use super::key_cap;
use super::text::{
    ACCENT, BOLD, Cells, DIM, FOCUS, Line, PLAIN, REVERSED, dim, pad, plain, span, style_of, toned,
    truncate,
};
use super::wrap::wrap;
use crate::SignInPrompt;
use crate::app::dialog::{Dialog, Picking, Question};
use crate::app::form::{Control, Form};
use crate::app::keys::Binding;
use crate::app::mouse::Hit;
use crate::app::{App, explain};

const WIDTH: usize = 68;
const CAPTION_WIDTH: usize = 12;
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
        return picker(canvas, area, picking);
    }
    match app.visit.dialogs.last() {
        Some(Dialog::Question(it)) => question(canvas, area, it),
        Some(Dialog::Form(it)) => form(canvas, area, it),
        Some(Dialog::Help) | None => help(canvas, app, area),
    }
}

/// The columns inside a dialog of the usual width.
fn inner_width(area: Rect) -> usize {
    WIDTH.min(area.width.into()) - 4
}

/// Opens a box with room for so many `rows`. Its top stays where it is as it grows, if it can.
fn open(canvas: &mut Canvas, area: Rect, title: &str, columns: usize, rows: usize) -> Rect {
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

fn highlight(canvas: &mut Canvas, line: Rect) {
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

fn picker(canvas: &mut Canvas, area: Rect, picking: &Picking) {
    let rows = picking.picker.iter().flatten().map(|picker| picker.matches().len()).sum::<usize>();
    let inside = open(canvas, area, "Switch workspace", WIDTH, 2 + rows.clamp(4, 14));
    canvas.put(inside, span("› ", FOCUS));
    canvas.input(right_of(inside, 2), &picking.input, "type to filter", true);
    let list = below(inside, 2);
    let picker = match &picking.picker {
        None => return canvas.notice(list, dim("Loading…")),
        Some(Err(error)) => {
            let reason = Line::from(span(explain(error), style_of(Tone::Bad)));
            let lines = vec![reason, dim("Enter tries again.").into()];
            return canvas.notice(list, lines);
        }
        Some(Ok(picker)) => picker,
    };
    let matches = picker.matches();
    let height = usize::from(list.height);
    if matches.is_empty() {
        canvas.notice(list, dim("No workspace has that in its name."));
    }
    let first = (picker.highlighted() + 1).saturating_sub(height);
    for (index, entry) in matches.into_iter().enumerate().skip(first).take(height) {
        let line = row(list, index - first);
        let summary = canvas.put_right(line, dim(&entry.summary));
        let here = span(if entry.active { " (here)" } else { "" }, ACCENT);
        let room = usize::from(line.width - summary.width).saturating_sub(here.cells() + 2);
        canvas.put(line, truncate(plain(&entry.name), room) + here);
        if index == picker.highlighted() {
            highlight(canvas, line);
        }
        canvas.hit(line, Hit::Workspace(index));
    }
}

fn question(canvas: &mut Canvas, area: Rect, question: &Question) {
    let buttons = question.buttons.len();
    let mut lines: Vec<_> =
        question.lines.iter().flat_map(|it| wrap(toned(it), inner_width(area))).collect();
    lines.truncate(usize::from(area.height).saturating_sub(buttons + 3));
    let inside = open(canvas, area, &question.title, WIDTH, lines.len() + 1 + buttons);
    let list = below(inside, usize::from(inside.height).saturating_sub(buttons));
    canvas.lines(inside, lines);
    for (index, button) in question.buttons.iter().enumerate() {
        let line = row(list, index);
        canvas.put(line, span(format!("{}  ", button.key), BOLD) + plain(&button.label));
        if index == question.highlighted {
            highlight(canvas, line);
        }
        canvas.hit(line, Hit::Key(button.key.to_string()));
    }
}

fn form(canvas: &mut Canvas, area: Rect, form: &Form) {
    // The reading has a line of its own even while there is none, so that the fields keep still.
    let reading: Line = form.due.answer.iter().map(toned).collect();
    let mut reading = wrap(reading, inner_width(area).saturating_sub(CAPTION_WIDTH));
    reading.truncate(3);
    let is_due = |caption: &str| caption == Field::Due.title();
    let extra =
        if form.fields.iter().any(|(caption, _)| is_due(caption)) { reading.len() } else { 0 };
    let remark = match &form.refusal {
        Some(refusal) => wrap(span(refusal, style_of(Tone::Bad)), inner_width(area)),
        None if form.is_sent => vec![Line::from(dim("Sending…"))],
        None => Vec::new(),
    };
    let rows = form.fields.len() + extra + 2 + remark.len();
    let inside = open(canvas, area, &form.title, WIDTH, rows);
    let mut rest = below(inside, 1);
    // In a low window the first fields scroll away.
    let skipped = (form.focus + extra + 1).saturating_sub(rest.height.into()).min(form.focus);
    for (index, (caption, control)) in form.fields.iter().enumerate().skip(skipped) {
        let line = row(rest, 0);
        let has_focus = index == form.focus;
        canvas.put(line, span(caption, if has_focus { FOCUS } else { PLAIN }));
        canvas.hit(line, Hit::Field(index, None));
        let mut value = right_of(line, CAPTION_WIDTH);
        match control {
            Control::Text(input, hint) => {
                canvas.input(value, input, hint, has_focus && !form.is_sent)
            }
            Control::Choice(names, chosen) => {
                // The row starts late enough for the chosen one to fit.
                let width =
                    |from| names[from..=*chosen].iter().map(|it| it.len() + 2).sum::<usize>();
                let first = (0..*chosen).find(|from| width(*from) <= value.width.into());
                for (at, name) in names.iter().enumerate().skip(first.unwrap_or(*chosen)) {
                    let name = if at == *chosen {
                        span(format!("[{name}]"), if has_focus { REVERSED } else { BOLD })
                    } else {
                        dim(format!(" {name} "))
                    };
                    let used = canvas.put(value, name);
                    canvas.hit(used, Hit::Field(index, Some(at)));
                    value = right_of(value, used.width.into());
                }
            }
        }
        rest = below(rest, 1);
        if is_due(caption) {
            canvas.lines(right_of(rest, CAPTION_WIDTH), reading.iter().cloned());
            rest = below(rest, extra);
        }
    }
    canvas.lines(below(rest, 1), remark);
}

/// A heading, and a line for each key that the help explains.
fn help_section(title: &str, bindings: &[Binding]) -> Vec<Line> {
    let mut lines = vec![span(title, FOCUS).into()];
    for binding in bindings.iter().filter(|binding| !binding.help.is_empty()) {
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
    let scroll = app.last_frame.help_scroll.min(rows.saturating_sub(inside.height.into()));
    canvas.last_frame.help_scroll = scroll;
    canvas.scrollbar(inside.outer(Margin::new(2, 1)), scroll, rows);
    for (index, column) in columns.into_iter().enumerate() {
        canvas.lines(right_of(inside, index * first), column.into_iter().skip(scroll));
    }
}
