//! The Time tab: a phrase, the clocks, and a meeting's day as strips.

use dayshift_api::Error;
use dayshift_views::Tone;
use dayshift_views::time::{MeetingPlan, Slot};
use ratatui::layout::Rect;

use super::canvas::{Canvas, below, beyond, left, row, top};
use super::text::{
    ACCENT, BOLD, DIM, FOCUS, Line, Span, dim, dotted, hang, plain, span, style_of, wrap,
};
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
    clocks(canvas, app, beyond(top(area, upper), half));
    meeting(canvas, app, below(area, upper));
}

fn input(canvas: &mut Canvas, app: &App, area: Rect, index: usize) {
    let (name, hint) = BOXES[index];
    let has_focus = app.pane() == index;
    let caption = span(format!("{name:<4} ›"), if has_focus { FOCUS } else { DIM });
    canvas.put(area, vec![caption]);
    let time = &app.visit.time;
    canvas.input(beyond(area, 7), &time.boxes[index], hint, has_focus && time.typing);
    canvas.hit(top(area, 1), Hit::Box(index));
}

fn refusal(error: &Error, area: Rect) -> Vec<Line> {
    wrap(&[span(explain(error), style_of(Tone::Bad))], area.width.into())
}

fn warning(text: &String, area: Rect) -> Vec<Line> {
    wrap(&[span(text, style_of(Tone::Warning))], area.width.into())
}

fn phrase(canvas: &mut Canvas, app: &App, area: Rect) {
    let inside = canvas.frame(area, "Phrase", Line::new(), app.pane() == 0);
    input(canvas, app, inside, 0);
    let room = inside.width.into();
    let lines = match &app.visit.time.phrase.answer {
        None => wrap(
            &[dim("Press / and type a date or a time in words. The clocks then show it.")],
            room,
        ),
        Some(Err(error)) => refusal(error, inside),
        Some(Ok(answer)) => {
            let mut lines = wrap(&[span(&answer.headline, BOLD)], room);
            lines.extend(answer.warnings.iter().flat_map(|text| warning(text, inside)));
            let fact = |(name, value): &(String, String)| {
                hang(vec![dim(name).padded(9)], &[plain(value)], room)
            };
            lines.extend(answer.facts.iter().flat_map(fact));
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
    let inside = canvas.frame(area, "Clocks", vec![note], app.pane() == 1);
    input(canvas, app, inside, 1);
    let lines = match &time.clocks.answer {
        None => vec![vec![dim("Loading…")]],
        Some(Err(error)) => refusal(error, inside),
        Some(Ok(clocks)) => Vec::from_iter(clocks.iter().flat_map(|clock| {
            let clock = match clock {
                Ok(clock) => clock,
                Err(error) => return refusal(error, inside),
            };
            let face = clock.at(moment.unwrap_or(app.now));
            let mut line = vec![
                plain(clock.name()).padded(NAME_WIDTH - 1),
                span(format!(" {}", face.time), if face.is_day { BOLD } else { DIM }),
                dim(format!("  {:<10}", face.date)),
            ];
            line.extend((inside.width >= 44).then(|| dim(format!("  {}", face.offset))));
            vec![line]
        })),
    };
    canvas.lines(below(inside, 1), lines);
}

fn meeting(canvas: &mut Canvas, app: &App, area: Rect) {
    let answer = app.visit.time.meeting.answer.as_ref();
    let note = answer.into_iter().flatten().map(|plan| dim(&plan.caption)).collect();
    let inside = canvas.frame(area, "Meeting", note, app.pane() >= 2);
    let split = usize::from(inside.width) * 2 / 3;
    input(canvas, app, left(row(inside, 0), split.saturating_sub(1)), 2);
    input(canvas, app, beyond(row(inside, 0), split), 3);
    let lines = match answer {
        None => {
            vec![vec![], vec![dim("Press m and name some places, to see when all are at work.")]]
        }
        Some(Err(error)) => [vec![vec![]], refusal(error, inside)].concat(),
        Some(Ok(plan)) => plan_lines(plan, inside),
    };
    canvas.lines(below(inside, 1), lines);
}

fn plan_lines(plan: &MeetingPlan, area: Rect) -> Vec<Line> {
    let room = usize::from(area.width);
    let cells = (room.saturating_sub(NAME_WIDTH) / plan.slots.len().max(1)).clamp(1, 3);
    let named =
        |name: Span, rest: Line| [vec![name.padded(NAME_WIDTH - 1), plain(" ")], rest].concat();
    let hours = plan
        .slots
        .chunks(if cells == 1 { 6 } else { 4 })
        .map(|slots| dim(format!("{:02}", slots[0].starts.hour())).padded(slots.len() * cells));
    let best = style_of(if plan.suits_all { Tone::Good } else { Tone::Warning });
    let strip = |slots: &[Slot], style| {
        let slot = |slot: &Slot| {
            if slot.marked { span("▆".repeat(cells), style) } else { dim("·".repeat(cells)) }
        };
        Line::from_iter(slots.iter().map(slot))
    };
    let mut lines = vec![Line::new(); usize::from(area.height > 12)];
    lines.push(named(plain(""), hours.collect()));
    let city = |name: &str| plain(name.rsplit('/').next().unwrap_or(name).replace('_', " "));
    lines.extend(plan.strips.iter().map(|it| named(city(&it.name), strip(&it.slots, ACCENT))));
    let name = if plan.suits_all { "Everyone" } else { "Least bad" };
    lines.push(named(span(name, BOLD), strip(&plan.slots, best)));
    lines.extend(vec![Line::new(); usize::from(area.height > 12)]);
    lines.push(vec![span(plan.heading(), BOLD)]);
    let first_offer = lines.len();
    for offer in &plan.offers {
        let local =
            plan.strips.iter().zip(&offer.local).filter(|(_, local)| **local != offer.hours);
        let local =
            local.map(|(strip, hours)| dim(format!("{} {hours}", city(&strip.name).text())));
        lines.extend(hang(
            vec![plain(format!("{} {}  ", offer.date, offer.hours))],
            &dotted(local),
            room,
        ));
    }
    // What was assumed matters more than the later offers.
    let notes = Vec::from_iter(plan.notes.iter().flat_map(|note| wrap(&[dim(note)], room)));
    lines.truncate(usize::from(area.height).saturating_sub(1 + notes.len()).max(first_offer + 1));
    [lines, notes].concat()
}
