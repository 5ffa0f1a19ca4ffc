//! What each letter of a date-fns pattern prints.

use std::fmt::Write;

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::token::Field;
use crate::{text, zone};

/// Every letter that [`write`] knows.
pub(super) const LETTERS: &[u8] = b"GyYRuQqMLwIdDEeciabBhHKkmsSXxOztT";

pub(super) fn write(out: &mut String, moment: &ZonedDateTime, field: Field) {
    let Field { letter, width, ordinal } = field;
    let date = moment.date();
    let quarter = (i64::from(date.month()) + 2) / 3;
    match (letter, width) {
        (b'G', _) => out.push_str(era(date.year(), width)),
        (b'Q' | b'q', 3) => put(out, format_args!("Q{quarter}")),
        (b'Q' | b'q', 5) => padded(out, quarter, 1),
        (b'Q' | b'q', 4..) => put(out, format_args!("{quarter}{} quarter", suffix(quarter))),
        (b'M' | b'L', 3..) => {
            let name = text::MONTHS[date.month() as usize - 1];
            out.push_str(if width == 6 { name } else { shortened(name, width) });
        }
        (b'E', _) | (b'e' | b'c' | b'i', 3..) => {
            out.push_str(shortened(text::weekday(date.weekday()), width));
        }
        (b'a' | b'b', _) => out.push_str(half_of_day(moment.hour(), letter == b'b', width)),
        (b'B', _) => out.push_str(match moment.hour() {
            4..12 => "in the morning",
            12..17 => "in the afternoon",
            17.. => "in the evening",
            _ => "at night",
        }),
        (b'S', _) => {
            let digits = format!("{:09}", moment.subsec_nanosecond());
            put(out, format_args!("{digits:0<width$.width$}"));
        }
        (b'X' | b'x' | b'O' | b'z', _) => write_zone(out, moment, letter, width),
        _ => {
            let value = number(moment, letter, width).unwrap_or(quarter);
            padded(out, value, width);
            out.push_str(if ordinal { suffix(value) } else { "" });
        }
    }
}

/// The value of a numeric field other than the quarter.
fn number(moment: &ZonedDateTime, letter: u8, width: usize) -> Option<i64> {
    let date = moment.date();
    let hour = i64::from(moment.hour());
    // The year before AD 1 is 1 BC.
    let of_era = |year: i16| if year > 0 { i64::from(year) } else { 1 - i64::from(year) };
    Some(match letter {
        b'y' if width == 2 => of_era(date.year()) % 100,
        b'y' => of_era(date.year()),
        b'u' => date.year().into(),
        b'Y' => of_era(american_week(date).0),
        b'w' => american_week(date).1.into(),
        b'R' => date.iso_week_date().year().into(),
        b'I' => date.iso_week_date().week().into(),
        b'M' | b'L' => date.month().into(),
        b'd' => date.day().into(),
        b'D' => date.day_of_year().into(),
        b'e' | b'c' => date.weekday().to_sunday_one_offset().into(),
        b'i' => date.weekday().to_monday_one_offset().into(),
        b'H' => hour,
        b'h' => (hour + 11) % 12 + 1,
        b'K' => hour % 12,
        b'k' => (hour + 23) % 24 + 1,
        b'm' => moment.minute().into(),
        b's' => moment.second().into(),
        b't' => moment.timestamp().as_second(),
        b'T' => moment.timestamp().as_millisecond(),
        _ => return None,
    })
}

/// The year and number of a week that runs from Sunday, where week 1 holds 1 January.
fn american_week(date: Date) -> (i16, i16) {
    let saturday = date.day_of_year() + 6 - i16::from(date.weekday().to_sunday_zero_offset());
    if saturday > date.days_in_year() {
        (date.year() + 1, 1)
    } else {
        (date.year(), (saturday + 6) / 7)
    }
}

fn era(year: i16, width: usize) -> &'static str {
    let [short, long] = if year > 0 { ["AD", "Anno Domini"] } else { ["BC", "Before Christ"] };
    match width {
        ..=3 => short,
        5 => &short[..1],
        _ => long,
    }
}

fn shortened(name: &str, width: usize) -> &str {
    match width {
        ..=3 => &name[..3],
        5 => &name[..1],
        6 => &name[..2],
        _ => name,
    }
}

fn half_of_day(hour: i8, names_twelve: bool, width: usize) -> &'static str {
    let [upper, lower, dotted, narrow] = match (hour, names_twelve) {
        (0, true) => ["midnight", "midnight", "midnight", "mi"],
        (12, true) => ["noon", "noon", "noon", "n"],
        (..12, _) => ["AM", "am", "a.m.", "a"],
        _ => ["PM", "pm", "p.m.", "p"],
    };
    match width {
        ..=2 => upper,
        3 => lower,
        5 => narrow,
        _ => dotted,
    }
}

fn write_zone(out: &mut String, moment: &ZonedDateTime, letter: u8, width: usize) {
    let seconds = moment.offset().seconds();
    let name = match letter {
        b'z' => zone::label(moment, width > 3),
        b'X' if seconds == 0 => Some("Z"),
        _ => None,
    };
    if let Some(name) = name {
        return out.push_str(name);
    }
    let sign = if seconds < 0 { '-' } else { '+' };
    let hours = seconds.abs() / 3600;
    let minutes = seconds.abs() / 60 % 60;
    match (letter, width, minutes) {
        (b'O' | b'z', ..=3, 0) => put(out, format_args!("GMT{sign}{hours}")),
        (b'O' | b'z', ..=3, _) => put(out, format_args!("GMT{sign}{hours}:{minutes:02}")),
        (b'O' | b'z', ..) => put(out, format_args!("GMT{sign}{hours:02}:{minutes:02}")),
        (_, 1, 0) => put(out, format_args!("{sign}{hours:02}")),
        (_, 1 | 2 | 4, _) => put(out, format_args!("{sign}{hours:02}{minutes:02}")),
        _ => put(out, format_args!("{sign}{hours:02}:{minutes:02}")),
    }
}

fn suffix(number: i64) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        _ => "rd",
    }
}

/// The sign does not count towards `width`.
fn padded(out: &mut String, number: i64, width: usize) {
    let sign = if number < 0 { "-" } else { "" };
    put(out, format_args!("{sign}{:0width$}", number.unsigned_abs()));
}

fn put(out: &mut String, text: std::fmt::Arguments<'_>) {
    // Writing to a string cannot fail.
    let _ = out.write_fmt(text);
}
