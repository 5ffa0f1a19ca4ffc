//! Offsets from UTC as people write them.

use jiff::tz::Offset;

const MAX_SECONDS: i32 = 18 * 3600;

/// Reads `+05:30`, `-0800`, `+5`, `UTC+5.5` or `GMT -8`. East of Greenwich is positive.
pub(super) fn parse(text: &str) -> Option<Offset> {
    let (prefix, number) = text.split_at(text.find(['+', '-', '−', '–'])?);
    let prefix = prefix.trim_end();
    ["", "UTC", "GMT", "UT"].iter().find(|known| known.eq_ignore_ascii_case(prefix))?;
    let mut number = number.chars();
    let sign = if number.next() == Some('+') { 1 } else { -1 };
    let number = number.as_str().trim_start();
    let (hours, minutes) = match number.split_once([':', '.']) {
        Some((hours, "0")) => (hours, "00"),
        // `5.30` is half past five as India writes it; `5.5` is five and a half hours.
        Some((hours, "5" | "50")) if number.contains('.') => (hours, "30"),
        Some((hours, "75")) if number.contains('.') => (hours, "45"),
        Some(parts) => parts,
        None if number.len() > 2 => number.split_at_checked(number.len() - 2)?,
        None => (number, "00"),
    };
    let minutes = digits(minutes).filter(|&value| minutes.len() == 2 && value < 60)?;
    let seconds = Some(digits(hours)? * 3600 + minutes * 60).filter(|&s| s <= MAX_SECONDS)?;
    Offset::from_seconds(sign * seconds).ok()
}

fn digits(text: &str) -> Option<i32> {
    Some(text).filter(|t| t.len() <= 2 && t.bytes().all(|c| c.is_ascii_digit()))?.parse().ok()
}
