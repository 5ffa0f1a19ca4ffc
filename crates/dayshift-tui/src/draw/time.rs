//! The Time tab: a phrase, the clocks, and a meeting's day as strips.

use dayshift_api::Error;
use dayshift_views::Tone;
use dayshift_views::time::{MeetingPlan, Slot, WorldClock};
use jiff::Timestamp;
use ratatui::layout::Rect;

use super::canvas::{Canvas, below, left, right_of, row, top};
use super::text::{ACCENT, BOLD, DIM, FOCUS, Line, Span, dim, dotted, pad, plain, span, style_of};
use super::wrap::{wrap, wrap_hanging};
use crate::app::mouse::Hit;
use crate::app::{App, explain};

const BOXES: [(&str, &str); 4] = [
    ("When", "next Friday 3pm Berlin"),
    ("Show", "other places, with commas"),
    ("Who", "two or more places"),
    ("From", "now"),
];
const NAME_WIDTH: usize = 15;

pub(super) fn draw(canvas: &mut Canvas, app: &App, area: Rect) {
    let height = usize::from(area.height);
    let clock_count = app.visit.time.clocks.answer.iter().flatten().map(Vec::len).sum::<usize>();
    let upper = (clock_count.max(7) + 3).min(height * 9 / 20);
    let half = usize::from(area.width) / 2;
    phrase(canvas, app, left(top(area, upper), half));
    clocks(canvas, app, right_of(top(area, upper), half));
    meeting(canvas, app, below(area, upper));
}

fn input(canvas: &mut Canvas, app: &App, area: Rect, index: usize) {
    let (name, hint) = BOXES[index];
    let has_focus = app.pane() == index;
    let caption = span(format!("{name:<4} ›"), if has_focus { FOCUS } else { DIM });
    canvas.put(area, caption);
    let time = &app.visit.time;
    canvas.input(right_of(area, 7), &time.boxes[index], hint, has_focus && time.typing);
    canvas.hit(top(area, 1), Hit::Box(index));
}

fn refusal(error: &Error, area: Rect) -> Vec<Line> {
    wrap(span(explain(error), style_of(Tone::Bad)), area.width.into())
}

fn warning(text: &str, area: Rect) -> Vec<Line> {
    wrap(span(text, style_of(Tone::Warning)), area.width.into())
}

fn phrase(canvas: &mut Canvas, app: &App, area: Rect) {
    let inside = canvas.frame(area, "Phrase", Line::default(), app.pane() == 0);
    input(canvas, app, inside, 0);
    let width = inside.width.into();
    let lines = match &app.visit.time.phrase.answer {
        None => {
            wrap(dim("Press / and type a date or a time in words. The clocks then show it."), width)
        }
        Some(Err(error)) => refusal(error, inside),
        Some(Ok(answer)) => {
            let mut lines = wrap(span(&answer.headline, BOLD), width);
            lines.extend(answer.warnings.iter().flat_map(|text| warning(text, inside)));
            for (name, value) in &answer.facts {
                lines.extend(wrap_hanging(pad(dim(name), 9), plain(value), width));
            }
            lines
        }
    };
    canvas.lines(below(inside, 2), lines);
}

fn clocks(canvas: &mut Canvas, app: &App, area: Rect) {
    let time = &app.visit.time;
    let moment = time.phrase.answer.iter().flatten().find_map(|answer| answer.moment);
    if moment.is_none() {
        canvas.redraw_each(60);
    }
    let note = if moment.is_some() { span("at that moment", ACCENT) } else { dim("now") };
    let inside = canvas.frame(area, "Clocks", note.into(), app.pane() == 1);
    input(canvas, app, inside, 1);
    let mut lines = Vec::new();
    match &time.clocks.answer {
        None => lines.push(dim("Loading…").into()),
        Some(Err(error)) => lines.extend(refusal(error, inside)),
        Some(Ok(clocks)) => {
            for clock in clocks {
                match clock {
                    Ok(clock) => lines.push(clock_line(clock, moment.unwrap_or(app.now), inside)),
                    Err(error) => lines.extend(refusal(error, inside)),
                }
            }
        }
    }
    canvas.lines(below(inside, 1), lines);
}

fn clock_line(clock: &WorldClock, moment: Timestamp, area: Rect) -> Line {
    let face = clock.at(moment);
    let mut line = Line::from(pad(plain(clock.name()), NAME_WIDTH - 1));
    line += span(format!(" {}", face.time), if face.is_day { BOLD } else { DIM });
    line += dim(format!("  {:<10}", face.date));
    if area.width >= 44 {
        line += dim(format!("  {}", face.offset));
    }
    line
}

fn meeting(canvas: &mut Canvas, app: &App, area: Rect) {
    let answer = app.visit.time.meeting.answer.as_ref();
    let note = answer.into_iter().flatten().map(|plan| dim(&plan.caption)).collect();
    let inside = canvas.frame(area, "Meeting", note, app.pane() >= 2);
    let split = usize::from(inside.width) * 2 / 3;
    input(canvas, app, left(row(inside, 0), split.saturating_sub(1)), 2);
    input(canvas, app, right_of(row(inside, 0), split), 3);
    match answer {
        None => {
            let hint = "Press m and name some places, to see when all are at work.";
            canvas.put(below(inside, 2), dim(hint));
        }
        Some(Err(error)) => canvas.lines(below(inside, 2), refusal(error, inside)),
        Some(Ok(plan)) => canvas.lines(below(inside, 1), plan_lines(plan, inside)),
    }
}

fn plan_lines(plan: &MeetingPlan, area: Rect) -> Vec<Line> {
    let width = usize::from(area.width);
    let cells = (width.saturating_sub(NAME_WIDTH) / plan.slots.len().max(1)).clamp(1, 3);
    let named = |name: Span, rest: Line| {
        let mut line = pad(name, NAME_WIDTH - 1) + plain(" ");
        line.extend(rest);
        line
    };
    let slots_per_label = if cells == 1 { 6 } else { 4 };
    let hour =
        |slots: &[Slot]| pad(dim(format!("{:02}", slots[0].starts.hour())), slots.len() * cells);
    let hours = plan.slots.chunks(slots_per_label).map(hour);
    let best = style_of(if plan.suits_all { Tone::Good } else { Tone::Warning });
    let strip = |slots: &[Slot], style| {
        let slot = |slot: &Slot| {
            if slot.marked { span("▆".repeat(cells), style) } else { dim("·".repeat(cells)) }
        };
        Line::from_iter(slots.iter().map(slot))
    };
    let gap = (area.height > 12).then(Line::default);
    let mut lines = Vec::new();
    lines.extend(gap.clone());
    lines.push(named(plain(""), hours.collect()));
    let city = |name: &str| plain(name.rsplit('/').next().unwrap_or(name).replace('_', " "));
    lines.extend(plan.strips.iter().map(|it| named(city(&it.name), strip(&it.slots, ACCENT))));
    let name = if plan.suits_all { "Everyone" } else { "Least bad" };
    lines.push(named(span(name, BOLD), strip(&plan.slots, best)));
    lines.extend(gap);
    lines.push(span(plan.heading(), BOLD).into());
    let first_offer = lines.len();
    for offer in &plan.offers {
        let local =
            plan.strips.iter().zip(&offer.local).filter(|(_, local)| **local != offer.hours);
        let local =
            local.map(|(strip, hours)| dim(format!("{} {hours}", city(&strip.name).content)));
        lines.extend(wrap_hanging(
            plain(format!("{} {}  ", offer.date, offer.hours)),
            dotted(local),
            width,
        ));
    }
    // What was assumed matters more than the later offers.
    let notes: Vec<_> = plan.notes.iter().flat_map(|note| wrap(dim(note), width)).collect();
    lines.truncate(usize::from(area.height).saturating_sub(1 + notes.len()).max(first_offer + 1));
    lines.extend(notes);
    lines
}
