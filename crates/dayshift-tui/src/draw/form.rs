//! A form: what to know first, its fields, and why it was refused.

use dayshift_views::Tone;
use dayshift_views::todo::Field;
use ratatui::layout::Rect;

use super::canvas::{Canvas, below, right_of, row, top};
use super::dialog::{WIDTH, inner_width, open};
use super::text::{BOLD, FOCUS, Line, PLAIN, REVERSED, dim, span, style_of, toned};
use super::wrap::wrap;
use crate::app::form::{Control, Form, FormField};
use crate::app::mouse::Hit;

const CAPTION_WIDTH: usize = 12;
/// The most rows that a box of several lines grows to.
const MAX_BOX_ROWS: usize = 6;
/// A heading has an empty row above it.
const HEADING_ROWS: usize = 2;

fn box_rows(field: &FormField) -> usize {
    match &field.control {
        Control::Text(input, _) => input.text().split('\n').take(MAX_BOX_ROWS).count(),
        Control::Choice(..) => 1,
    }
}

pub(super) fn draw(canvas: &mut Canvas, area: Rect, form: &Form) {
    let width = inner_width(area);
    // The reading has a line of its own even while there is none, so that the fields keep still.
    let reading: Line = form.due.answer.iter().map(toned).collect();
    let mut reading = wrap(reading, width.saturating_sub(CAPTION_WIDTH));
    reading.truncate(3);
    let is_due = |field: &FormField| field.name == Field::Due.name();
    let heights = Vec::from_iter(form.fields.iter().map(|field| {
        let heading = field.heading.map_or(0, |_| HEADING_ROWS);
        heading + box_rows(field) + if is_due(field) { reading.len() } else { 0 }
    }));
    let remark = match &form.refusal {
        Some(refusal) => wrap(span(refusal, style_of(Tone::Bad)), width),
        None if form.is_sent => vec![Line::from(dim("Sending…"))],
        None => Vec::new(),
    };
    // In a low window the notes give way, and then the first fields. A refusal stays in view.
    let needed = heights.iter().sum::<usize>() + 2 + remark.len();
    let mut notes = Vec::from_iter(form.notes.iter().flat_map(|note| wrap(toned(note), width)));
    notes.truncate(usize::from(area.height).saturating_sub(needed + 2));
    let inside = open(canvas, area, &form.title, WIDTH, notes.len() + needed);
    let room = usize::from(inside.height).saturating_sub(remark.len()).max(2);
    let mut rest = below(top(inside, room), notes.len() + 1);
    canvas.lines(inside, notes);
    canvas.lines(below(inside, room), remark);
    let fits =
        |first: &usize| heights[*first..=form.focus].iter().sum::<usize>() <= rest.height.into();
    let first = (0..form.focus).find(fits).unwrap_or(form.focus);
    for (index, field) in form.fields.iter().enumerate().skip(first) {
        if let Some(heading) = field.heading {
            canvas.put(row(rest, 1), span(heading, BOLD));
            rest = below(rest, HEADING_ROWS);
        }
        control(canvas, top(rest, box_rows(field)), form, index);
        rest = below(rest, box_rows(field));
        if is_due(field) {
            canvas.lines(right_of(rest, CAPTION_WIDTH), reading.iter().cloned());
            rest = below(rest, reading.len());
        }
    }
}

fn control(canvas: &mut Canvas, area: Rect, form: &Form, index: usize) {
    let field = &form.fields[index];
    let has_focus = index == form.focus;
    canvas.put(area, span(field.caption, if has_focus { FOCUS } else { PLAIN }));
    canvas.hit(area, Hit::Field(index, None));
    let mut value = right_of(area, CAPTION_WIDTH);
    match &field.control {
        Control::Text(input, hint) => canvas.input(value, input, hint, has_focus && !form.is_sent),
        Control::Choice(names, chosen) => {
            // The row starts late enough for the chosen one to fit.
            let width = |from| names[from..=*chosen].iter().map(|it| it.len() + 2).sum::<usize>();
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
}
