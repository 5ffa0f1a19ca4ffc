//! Which half of the day the hours of a range lie in: "7 to 8pm", "10 to 2pm" and "9 to 5".

use super::super::meaning::hour_of_day;
use super::super::parts::{Clock, DayPart, Face, Half, Parts, Style};
use crate::Warnings;

const HALF_DAY: i64 = 12 * 60;

/// Gives an hour that lacks its am or pm the one that makes the range shortest.
pub(super) fn settle_halves(first: &mut Parts, last: &mut Parts, warnings: &mut Warnings) {
    let (Some(Clock::Face(mut from)), Some(Clock::Face(mut to))) = (first.clock, last.clock) else {
        return;
    };
    let has_own_day = |end: &Parts| end.leaves_today() && end.can_have_time();
    if has_own_day(first) && has_own_day(last) {
        return;
    }
    // "From midnight" is from the start of the day that is named.
    if from.style == Style::Midnight && from.past == 0 && first.day_part.is_none() {
        from = Face { style: Style::Exact, ..Face::default() };
        if first.leaves_today() {
            warnings.add("Took midnight as the start of that day, not its end");
        }
    }
    // "10 to 12 in the morning" ends at noon.
    if to.hour == 12 && matches!(last.day_part, Some((DayPart::Morning, _))) {
        to.half.get_or_insert(Half::Pm);
    }
    if is_open(&to, last) {
        // "2:30-4" is on a twelve-hour clock.
        if to.style == Style::Spoken && from.style != Style::Exact {
            from.style = Style::Spoken;
        }
        if let Some(start) = minute_of_day(&from, first) {
            to.half = Some(nearest_half(&to, |minute| minute - start));
        }
    } else if is_open(&from, first) {
        let is_24_hour = to.half.is_none()
            && (to.hour > 12 || to.style == Style::Exact)
            && to.style != Style::Midnight
            && to.hour != 12;
        if is_24_hour {
            from.style = Style::Exact;
        } else if let Some(end) = minute_of_day(&to, last) {
            from.half = Some(nearest_half(&from, |minute| end - minute));
        }
    }
    // Beside another time, "8.30" is no date.
    for face in [&mut from, &mut to] {
        if face.style == Style::Dotted {
            face.style = Style::Digital;
        }
    }
    first.clock = Some(Clock::Face(from));
    last.clock = Some(Clock::Face(to));
}

fn is_open(face: &Face, parts: &Parts) -> bool {
    face.could_be_either_half() && face.style != Style::Exact && parts.day_part.is_none()
}

fn minute_of_day(face: &Face, parts: &Parts) -> Option<i64> {
    let part = parts.day_part.map(|(part, _)| part);
    Some(hour_of_day(face, part, &mut Warnings::new()).ok()? * 60 + face.minute + face.past)
}

/// The half in which `face` is nearer to the other end, from which it lies `distance` minutes.
fn nearest_half(face: &Face, distance: impl Fn(i64) -> i64) -> Half {
    let morning = face.hour % 12 * 60 + face.minute + face.past;
    if (distance(morning) - 1).rem_euclid(2 * HALF_DAY) < HALF_DAY { Half::Am } else { Half::Pm }
}
