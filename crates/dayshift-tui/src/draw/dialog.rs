//! What lies over the tab: the help, a question, a form, the picker, or the code to sign in with.

use dayshift_views::Tone;
use dayshift_views::todo::Field;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::canvas::{Canvas, NOTICE_WIDTH, below, beyond, left, row, top};
use super::key_cap;
use super::text::{
    ACCENT, BOLD, DIM, FOCUS, Line, PLAIN, REVERSED, dim, fit, plain, span, style_of, toned, width,
    wrap,
};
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
    match (app.signing_in.code(), &app.visit.picking, app.visit.dialogs.last()) {
        (Some(prompt), ..) => sign_in(canvas, area, prompt),
        (_, Some(picking), _) => picker(canvas, area, picking),
        (.., Some(Dialog::Question(it))) => question(canvas, area, it),
        (.., Some(Dialog::Form(it))) => form(canvas, area, it),
        _ => help(canvas, app, area),
    }
}

/// The columns inside a dialog of the usual width.
fn room(area: Rect) -> usize {
    WIDTH.min(area.width.into()) - 4
}

/// Opens a box with room for so many `rows`. Its top stays where it is as it grows, if it can.
fn open(canvas: &mut Canvas, area: Rect, title: &str, columns: usize, rows: usize) -> Rect {
    let height = usize::from(area.height);
    let width = usize::from(area.width);
    let area = below(area, (height / 5).min(height.saturating_sub(rows + 2)));
    let area = left(beyond(top(area, rows + 2), width.saturating_sub(columns) / 2), columns);
    // Half of a wide character would show through the left edge.
    for y in (area.top()..area.bottom()).filter(|_| area.x > 0) {
        if plain(canvas.buffer[(area.x - 1, y)].symbol()).width() > 1 {
            canvas.buffer[(area.x - 1, y)].set_symbol(" ");
        }
    }
    canvas.frame(area, title, Line::new(), true)
}

fn bar(canvas: &mut Canvas, line: Rect) {
    let bar = Rect { x: line.x.saturating_sub(1), width: line.width + 2, ..line };
    canvas.put(bar, vec![plain("›")]);
    canvas.buffer.set_style(bar, Style::reset().patch(REVERSED));
}

fn sign_in(canvas: &mut Canvas, area: Rect, prompt: &SignInPrompt) {
    let SignInPrompt { url, code, caution } = prompt;
    let columns = (plain(url).width() + 4).max(WIDTH);
    let mut lines = Vec::new();
    if let Some(caution) = caution {
        // It comes first, so that no screen is small enough to show the code without it.
        let caution = [span(format!("{caution}."), style_of(Tone::Warning))];
        lines.extend(wrap(&caution, room(area).min(NOTICE_WIDTH)));
        lines.push(Line::new());
    }
    lines.extend([
        vec![plain("Open this page in a browser")],
        vec![span(url, ACCENT)],
        vec![],
        vec![plain("and enter the code")],
        vec![span(code, BOLD)],
        vec![],
        vec![dim("Director goes on by itself when you have.")],
    ]);
    let inside = open(canvas, area, "Sign in", columns, lines.len() + 2);
    canvas.notice(inside, &lines);
}

fn picker(canvas: &mut Canvas, area: Rect, picking: &Picking) {
    let rows = picking.picker.iter().flatten().map(|picker| picker.matches().len()).sum::<usize>();
    let inside = open(canvas, area, "Switch workspace", WIDTH, 2 + rows.clamp(4, 14));
    canvas.put(inside, vec![span("› ", FOCUS)]);
    canvas.input(beyond(inside, 2), &picking.input, "type to filter", true);
    let list = below(inside, 2);
    let picker = match &picking.picker {
        None => return canvas.notice(list, &[vec![dim("Loading…")]]),
        Some(Err(error)) => {
            let lines =
                [vec![span(explain(error), style_of(Tone::Bad))], vec![dim("Enter tries again.")]];
            return canvas.notice(list, &lines);
        }
        Some(Ok(picker)) => picker,
    };
    let matches = picker.matches();
    let height = usize::from(list.height);
    if matches.is_empty() {
        canvas.notice(list, &[vec![dim("No workspace has that in its name.")]]);
    }
    let first = (picker.highlighted() + 1).saturating_sub(height);
    for (index, entry) in matches.into_iter().enumerate().skip(first).take(height) {
        let line = row(list, index - first);
        let summary = canvas.put_right(line, vec![dim(&entry.summary)]);
        let here = span(if entry.active { " (here)" } else { "" }, ACCENT);
        let room = usize::from(line.width - summary.width).saturating_sub(here.width() + 2);
        canvas.put(line, [fit(vec![plain(&entry.name)], room), vec![here]].concat());
        if index == picker.highlighted() {
            bar(canvas, line);
        }
        canvas.hit(line, Hit::Workspace(index));
    }
}

fn question(canvas: &mut Canvas, area: Rect, question: &Question) {
    let answers = question.answers.len();
    let mut lines =
        Vec::from_iter(question.lines.iter().flat_map(|it| wrap(&[toned(it)], room(area))));
    lines.truncate(usize::from(area.height).saturating_sub(answers + 3));
    let inside = open(canvas, area, &question.title, WIDTH, lines.len() + 1 + answers);
    let list = below(inside, usize::from(inside.height).saturating_sub(answers));
    canvas.lines(inside, lines);
    for (index, (key, text, _)) in question.answers.iter().enumerate() {
        let line = row(list, index);
        canvas.put(line, vec![span(format!("{key}  "), BOLD), plain(text)]);
        if index == question.highlighted {
            bar(canvas, line);
        }
        canvas.hit(line, Hit::Key(key.to_string()));
    }
}

fn form(canvas: &mut Canvas, area: Rect, form: &Form) {
    // The reading has a line of its own even while there is none, so that the fields keep still.
    let reading = Vec::from_iter(form.due.answer.iter().map(toned));
    let mut reading = wrap(&reading, room(area).saturating_sub(CAPTION_WIDTH));
    reading.truncate(3);
    let is_due = |caption: &str| caption == Field::Due.title();
    let extra =
        if form.fields.iter().any(|(caption, _)| is_due(caption)) { reading.len() } else { 0 };
    let remark = match &form.refusal {
        Some(refusal) => wrap(&[span(refusal, style_of(Tone::Bad))], room(area)),
        None => Vec::from_iter(form.is_sent.then(|| vec![dim("Sending…")])),
    };
    let rows = form.fields.len() + extra + 2 + remark.len();
    let inside = open(canvas, area, &form.title, WIDTH, rows);
    let mut rest = below(inside, 1);
    // In a low window the first fields scroll away.
    let skipped = (form.focus + extra + 1).saturating_sub(rest.height.into()).min(form.focus);
    for (index, (caption, control)) in form.fields.iter().enumerate().skip(skipped) {
        let line = row(rest, 0);
        let has_focus = index == form.focus;
        canvas.put(line, vec![span(caption, if has_focus { FOCUS } else { PLAIN })]);
        canvas.hit(line, Hit::Field(index, None));
        let mut value = beyond(line, CAPTION_WIDTH);
        match control {
            Control::Text(input, hint) => {
                canvas.input(value, input, hint, has_focus && !form.is_sent)
            }
            Control::Choice(names, chosen) => {
                for (at, name) in names.iter().enumerate() {
                    let name = match at == *chosen {
                        true => span(format!("[{name}]"), if has_focus { REVERSED } else { BOLD }),
                        false => dim(format!(" {name} ")),
                    };
                    let used = canvas.put(value, vec![name]);
                    canvas.hit(used, Hit::Field(index, Some(at)));
                    value = beyond(value, used.width.into());
                }
            }
        }
        rest = below(rest, 1);
        if is_due(caption) {
            canvas.lines(beyond(rest, CAPTION_WIDTH), reading.iter().cloned());
            rest = below(rest, extra);
        }
    }
    canvas.lines(below(rest, 1), remark);
}

fn help(canvas: &mut Canvas, app: &App, area: Rect) {
    let entry = |binding: &Binding| {
        let mut keys = Vec::from_iter(binding.keys.split(' ').map(key_cap));
        while keys.len() > 1 && keys.join(" ").chars().count() > KEYS_WIDTH {
            keys.pop();
        }
        vec![span(keys.join(" "), BOLD).padded(KEYS_WIDTH + 1), plain(binding.help)]
    };
    let [own, moving, general] = app.sections().map(|(title, keys)| {
        let keys = keys.iter().filter(|binding| !binding.help.is_empty()).map(entry);
        Vec::from_iter([vec![span(title, FOCUS)]].into_iter().chain(keys))
    });
    let common = [moving, vec![Line::new()], general].concat();
    let first = own.iter().map(|line| width(line)).max().unwrap_or(0) + 2;
    let second = common.iter().map(|line| width(line)).max().unwrap_or(0);
    let columns = match first + second + 4 <= usize::from(area.width) {
        true => vec![own, common],
        false => vec![[own, vec![Line::new()], common].concat()],
    };
    let rows = columns.iter().map(Vec::len).max().unwrap_or(0);
    let inside = open(canvas, area, "Keys", first + second + 4, rows);
    let scroll = app.drawn.help_scroll.min(rows.saturating_sub(inside.height.into()));
    canvas.drawn.help_scroll = scroll;
    canvas.scrollbar(inside.outer(Margin::new(2, 1)), scroll, rows);
    for (index, column) in columns.into_iter().enumerate() {
        canvas.lines(beyond(inside, index * first), column.into_iter().skip(scroll));
    }
}
