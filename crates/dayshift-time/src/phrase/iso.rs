//! ISO 8601 in all its forms, with the bracketed suffixes of RFC 9557.

use jiff::ZonedDateTime;
use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};

use super::civil::{self, BILLION, TimeOfDay, invalid_date};
use super::cursor::Cursor;
use super::parts::Unit;
use super::{Anchor, Reader, Reading, meaning};
use crate::{Result, Warnings, text, wall};

enum Day {
    Calendar(i64, i64),
    Month(i64),
    Week(i64, Option<i64>),
    Ordinal(i64),
}

/// Text with the shape of ISO 8601, whose numbers are not yet checked.
struct Fields<'t> {
    year: i64,
    day: Day,
    time: Option<[i64; 4]>,
    /// The seconds east of Greenwich, and whether that only says "UTC" and not where the writer is.
    offset: Option<(i64, bool)>,
    suffixes: &'t str,
}

/// Reads `input`, unless it has another shape than ISO 8601.
pub(super) fn read(
    reader: &Reader,
    input: &str,
    warnings: &mut Warnings,
) -> Option<Result<Reading>> {
    scan(input).map(|fields| resolve(reader, &fields, warnings))
}

fn scan(input: &str) -> Option<Fields<'_>> {
    let mut cursor = Cursor::new(input);
    let year = match cursor.sign() {
        Some(sign) => sign * cursor.digits(if cursor.digits_ahead() == 4 { 4 } else { 6 })?,
        None => cursor.digits(4)?,
    };
    let day = scan_day(&mut cursor)?;
    let mut time = None;
    // After a space, "2025-07-01 10" is as likely to be the start of "10 pm" or "10 days later".
    let mut ahead = cursor;
    let is_spaced = ahead.eat(b" ") && ahead.rest().get(2..3) == Some(":");
    ahead.eat(b"-");
    let is_packed = ahead.digits_ahead() == 6;
    // File names, which cannot hold a colon, have "2025-07-01_10-30-00".
    let marks: &[u8] = if cursor.rest().starts_with('_') { b":-." } else { b":" };
    if cursor.eat(b"Tt_") || ((is_spaced || is_packed) && cursor.eat(b" -")) {
        time = Some(scan_time(&mut cursor, marks)?);
        cursor.eat(b" ");
    }
    let before = cursor.rest();
    let offset = if cursor.eat(b"Zz") {
        Some((0, true))
    } else {
        cursor.offset().map(|seconds| (seconds, seconds == 0 && before.starts_with('-')))
    };
    // XML Schema puts `Z` or `+02:00` after a date, but "2025-07-01-10" is no offset.
    if time.is_none() && matches!(offset, Some((_, false))) && !before.contains(':') {
        return None;
    }
    let suffixes = cursor.rest();
    let bracketed = suffixes.starts_with('[') && suffixes.ends_with(']');
    (cursor.is_done() || bracketed).then_some(Fields { year, day, time, offset, suffixes })
}

fn scan_day(cursor: &mut Cursor) -> Option<Day> {
    let extended = cursor.eat(b"-");
    if cursor.eat(b"Ww") {
        let week = cursor.digits(2)?;
        let has_day = cursor.eat(b"-") || cursor.digits_ahead() > 0;
        return Some(Day::Week(week, if has_day { Some(cursor.digits(1)?) } else { None }));
    }
    match (extended, cursor.digits_ahead()) {
        (_, 3) => Some(Day::Ordinal(cursor.digits(3)?)),
        (false, 4) => Some(Day::Calendar(cursor.digits(2)?, cursor.digits(2)?)),
        (true, 2) => {
            let month = cursor.digits(2)?;
            Some(if cursor.eat(b"-") {
                Day::Calendar(month, cursor.digits(2)?)
            } else {
                Day::Month(month)
            })
        }
        _ => None,
    }
}

fn scan_time(cursor: &mut Cursor, marks: &[u8]) -> Option<[i64; 4]> {
    let mut time = [cursor.digits(2)?, 0, 0, 0];
    let mut unit = 3600;
    for part in &mut time[1..3] {
        if !cursor.eat(marks) && cursor.digits_ahead() == 0 {
            break;
        }
        *part = cursor.digits(2)?;
        unit /= 60;
    }
    // A fraction is of the last part given, and is too small to carry into that part.
    let nanos = cursor.fraction().unwrap_or(0) * unit;
    time[1] += nanos / BILLION / 60;
    time[2] += nanos / BILLION % 60;
    time[3] = nanos % BILLION;
    Some(time)
}

fn resolve(reader: &Reader, fields: &Fields, warnings: &mut Warnings) -> Result<Reading> {
    let (date, whole) = date(fields)?;
    let time =
        fields.time.map_or(Ok(TimeOfDay::MIDNIGHT), |time| TimeOfDay::new(time, warnings))?;
    let shown = time.on(date)?;
    let (moment, anchor) = match (fields.offset, zone(reader, fields.suffixes, warnings)?) {
        (None, None) => (wall::resolve(shown, reader.now.time_zone(), warnings)?, Anchor::Wall),
        (None, Some(zone)) => (wall::resolve(shown, &zone, warnings)?, Anchor::Zone),
        (Some((seconds, is_utc)), zone) => {
            let moment = civil::at_offset(shown, civil::offset(seconds)?)?;
            match (zone, is_utc) {
                (None, true) => (moment, Anchor::Utc),
                (None, false) => (moment, Anchor::Offset),
                (Some(zone), true) => (moment.with_time_zone(zone), Anchor::Zone),
                (Some(zone), false) => (in_agreeing_zone(&moment, zone)?, Anchor::Zone),
            }
        }
    };
    let mut reading = Reading::on_day(moment, anchor, fields.time.is_some());
    match whole {
        Some(_) if reading.has_time => {
            warnings.add(format!("The text names a whole period: took {date}"));
        }
        Some(unit) => reading.period = meaning::unit_around(&reading.moment, unit),
        None => {}
    }
    Ok(reading)
}

/// The first day that `fields` name, and the unit if they name a whole week or month.
fn date(fields: &Fields) -> Result<(Date, Option<Unit>)> {
    Ok(match fields.day {
        Day::Calendar(month, day) => (civil::date(fields.year, month, day)?, None),
        Day::Ordinal(day) => (civil::ordinal_date(fields.year, day)?, None),
        Day::Week(week, Some(day)) => (civil::week_date(fields.year, week, day)?, None),
        Day::Week(week, None) => (civil::week_date(fields.year, week, 1)?, Some(Unit::Week)),
        Day::Month(month) => (civil::date(fields.year, month, 1)?, Some(Unit::Month)),
    })
}

/// The zone among suffixes such as `[Europe/Paris][u-ca=iso8601]`.
fn zone(reader: &Reader, suffixes: &str, warnings: &mut Warnings) -> Result<Option<TimeZone>> {
    let mut zone = None;
    for suffix in suffixes.split_terminator(']') {
        let suffix = suffix.trim_start_matches('[');
        let name = suffix.trim_start_matches('!');
        match name.split_once('=') {
            None if zone.is_none() => {
                zone = Some(reader.zones.resolve(name, warnings)?.rules().clone());
            }
            // The date is written in the ISO calendar whichever one the tag prefers.
            Some(("u-ca", _)) => {}
            Some(_) if !suffix.starts_with('!') => {}
            _ => {
                let message = format!("The suffix {} cannot be honoured", text::quoted(suffix));
                return Err(invalid_date(message).with_hint("Leave it out"));
            }
        }
    }
    Ok(zone)
}

/// `moment` in `zone`, if the offset that it was written with is that zone's.
pub(super) fn in_agreeing_zone(moment: &ZonedDateTime, zone: TimeZone) -> Result<ZonedDateTime> {
    let written: Offset = moment.offset();
    let actual: Offset = zone.to_offset(moment.timestamp());
    // Offsets from before standard time have seconds, which printers round away.
    if (written.seconds() - actual.seconds()).abs() <= 30 {
        return Ok(civil::at_offset(moment.datetime(), actual)?.with_time_zone(zone));
    }
    Err(invalid_date(format!(
        "The offset {} contradicts {}, which is at {} then",
        text::offset(written),
        zone.iana_name().unwrap_or("the zone"),
        text::offset(actual),
    ))
    .with_hint("Give either the offset or the zone"))
}
