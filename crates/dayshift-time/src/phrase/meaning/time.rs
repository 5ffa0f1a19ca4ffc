//! Which time of day a phrase names.

use jiff::SignedDuration;
use jiff::civil::{Date, Time, time};

use super::super::civil::{TimeOfDay, invalid_date, invalid_time};
use super::super::parts::{Clock, Counted, DayPart, Edge, Face, Half, Parts, Style, Unit, Yearly};
use super::Meaning;
use super::stretch::hours_of;
use crate::{Error, Result, Warnings, text, wall};

/// "At 6" is taken as evening, and "at 7" as morning.
const LAST_LIKELY_PM: i64 = 6;
/// Hours before this one belong to the night of the day before.
const NIGHT_ENDS: i64 = 6;

/// The time that `parts` name, if they name nothing else and leave no doubt.
pub(in super::super) fn bare_time(parts: &Parts) -> Result<Option<Time>> {
    let is_bare = !parts.leaves_today() && parts.offset.is_none();
    let Some(Clock::Face(mut face)) = parts.clock.filter(|_| is_bare) else { return Ok(None) };
    if face.style == Style::Spoken && parts.day_part.is_none() && face.could_be_either_half() {
        return Ok(None);
    }
    if face.style == Style::Dotted {
        face.style = Style::Digital;
    }
    let found = on_clock(face, parts, &mut Warnings::new())?;
    Ok((found.days <= 0 || face.style == Style::Midnight).then_some(found.time))
}

impl Meaning<'_> {
    pub(super) fn time_of_day(&mut self, date: Date) -> Result<Option<TimeOfDay>> {
        let parts = self.parts;
        let clock = parts.clock.or(parts.edge.filter(|_| self.names_one_day()).map(Clock::Day));
        let time = match (clock, parts.day_part) {
            (Some(Clock::Face(face)), _) => {
                self.refuse_dotted_date(&face)?;
                return on_clock(face, parts, self.warnings).map(Some);
            }
            (Some(Clock::Now), _) => self.now.time(),
            (Some(Clock::Day(Edge::Start)), _) => Time::midnight(),
            (Some(Clock::Day(Edge::Middle)), _) => time(12, 0, 0, 0),
            (Some(Clock::Day(Edge::End)), _) => {
                self.warnings.add("Took the end of the day as 23:59:59; say COB for closing time");
                time(23, 59, 59, 0)
            }
            (Some(Clock::Office(edge)), _) => match self.market_time(date, edge)? {
                Some(time) => return Ok(Some(time)),
                None => self.office_time(date, edge)?,
            },
            (None, Some((part, lean))) => {
                let hour = usual_hour(part) + lean;
                let within = hours_of(part, lean).map_or(String::new(), |(from, to)| {
                    format!(", in the hours from {from:02}:00 to {:02}:00", to % 24)
                });
                self.warnings.add(format!("No clock time was given: took {hour:02}:00{within}"));
                time(hour as i8, 0, 0, 0)
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(TimeOfDay { time, days: 0 }))
    }

    /// Whether "the end of" is said of a day, and not of a longer period.
    fn names_one_day(&self) -> bool {
        let parts = self.parts;
        let picks_period = |of| matches!(of, Counted::Unit(Unit::Week | Unit::Month));
        parts.day.is_some()
            || parts.pair.is_some()
            || parts.weekday.is_some()
            || parts.relative_day.is_some()
            || parts.pick.is_some_and(|pick| !picks_period(pick.of))
            || parts.lead.is_some_and(|lead| lead.finest < Unit::Week)
            || matches!(parts.yearly, Some(Yearly::Named(..)))
    }

    /// "8.30" alone is as much a date as a time.
    fn refuse_dotted_date(&self, face: &Face) -> Result<()> {
        let low = face.hour.min(face.minute);
        let high = face.hour.max(face.minute);
        let is_alone =
            !self.parts.leaves_today() && self.parts.day_part.is_none() && face.half.is_none();
        if face.style == Style::Dotted && is_alone && (1..=12).contains(&low) && high <= 31 {
            return Err(invalid_date(format!(
                "{} could be a time or a date",
                text::quoted(self.input)
            ))
            .with_hint("Write a time with a colon, or name the month"));
        }
        Ok(())
    }

    /// Opening or closing time on `date`, or on the nearest working day if it is none.
    fn office_time(&mut self, date: Date, edge: Edge) -> Result<Time> {
        let (from, sign) =
            if edge == Edge::Start { (Time::MIN, 1) } else { (time(23, 59, 59, 0), -1) };
        let from =
            wall::resolve(date.to_datetime(from), self.now.time_zone(), &mut Warnings::new())?;
        let second = SignedDuration::from_secs(sign);
        let inside = self.work(|calendar, warnings| calendar.add_hours(&from, second, warnings))?;
        if inside.date() != date {
            self.warnings
                .add(format!("{date} is no working day: took the hours of {}", inside.date()));
        }
        Ok(inside.checked_sub(second).map_err(|_| Error::overflow())?.time())
    }
}

fn usual_hour(part: DayPart) -> i64 {
    match part {
        DayPart::Breakfast => 8,
        DayPart::Morning => 9,
        DayPart::Lunch => 12,
        DayPart::Afternoon => 15,
        DayPart::Evening => 18,
        DayPart::Dinner => 19,
        DayPart::Night => 21,
    }
}

fn on_clock(face: Face, parts: &Parts, warnings: &mut Warnings) -> Result<TimeOfDay> {
    let part = parts.day_part.map(|(part, _)| part);
    let mut hour = hour_of_day(&face, part, warnings)?;
    let mut days = 0;
    if face.style == Style::Midnight {
        hour = 0;
        days = 1;
        if part.is_none() && parts.leaves_today() {
            warnings.add("Took midnight as the end of that day, not its start");
        }
    } else if matches!(part, Some(DayPart::Night | DayPart::Evening))
        && hour < NIGHT_ENDS
        && (parts.has_day() || face.hour == 12)
    {
        days = 1;
        warnings.add("Took the small hours of that night, which fall on the next day");
    }
    let mut found =
        TimeOfDay::new([hour, face.minute, face.second.unwrap_or(0), face.nanos], warnings)?;
    found.days += days;
    if face.past != 0 {
        let moved = found.time.wrapping_add(SignedDuration::from_mins(face.past));
        // "Ten to twelve" at night is before midnight.
        found.days -= i64::from(face.past < 0 && moved > found.time && found.days > 0);
        found.time = moved;
    }
    Ok(found)
}

/// The hour on a 24-hour clock.
pub(in super::super) fn hour_of_day(
    face: &Face,
    part: Option<DayPart>,
    warnings: &mut Warnings,
) -> Result<i64> {
    let Face { hour, minute, .. } = *face;
    let am = hour % 12;
    let pm = hour % 12 + 12;
    let found = match (face.half, part) {
        (Some(Half::Am), _) if hour <= 12 => am,
        (Some(Half::Pm), _) if (1..24).contains(&hour) => pm,
        (Some(_), _) => {
            return Err(invalid_time(format!("The hour {hour} does not go with its am or pm"))
                .with_hint("Use 1 to 12 with am or pm, or 0 to 23 without"));
        }
        _ if !face.could_be_either_half() => hour,
        (None, Some(DayPart::Morning | DayPart::Breakfast)) => am,
        (None, Some(DayPart::Lunch)) if hour >= 10 => hour,
        (None, Some(DayPart::Night)) if am < NIGHT_ENDS => am,
        (None, Some(DayPart::Evening)) if hour == 12 => 0,
        (None, Some(_)) => pm,
        (None, None)
            if face.style == Style::Exact || (hour >= 10 && face.style != Style::Spoken) =>
        {
            hour
        }
        (None, None) => {
            let is_pm = hour == 12 || (face.style == Style::Spoken && hour <= LAST_LIKELY_PM);
            let (took, other) = if is_pm { (pm, am) } else { (am, pm) };
            warnings.add(format!(
                "No am or pm was given: took {took:02}:{minute:02}, not {other:02}:{minute:02}"
            ));
            took
        }
    };
    let contradicts = match part {
        Some(DayPart::Morning | DayPart::Breakfast) => found > 12,
        Some(DayPart::Afternoon) => found < 12,
        Some(DayPart::Evening | DayPart::Night) => (NIGHT_ENDS..15).contains(&found),
        _ => false,
    };
    if contradicts {
        return Err(invalid_time(format!("{found:02}:{minute:02} is not in that part of the day")));
    }
    Ok(found)
}
