//! Text that is only a number: a Unix time, or a date written without separators.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::civil::{self, BILLION, invalid_date};
use super::cursor::Cursor;
use super::{Anchor, Reader, Reading, iso};
use crate::{Error, ErrorKind, Result, Warnings, text};

/// The years that a run of digits is believed to start with.
const LIKELY_YEARS: std::ops::Range<i64> = 1900..2200;

/// Reads `input`, unless it is more than a number.
pub(super) fn read(
    reader: &Reader,
    input: &str,
    warnings: &mut Warnings,
) -> Option<Result<Reading>> {
    let mut cursor = Cursor::new(input);
    let marked = cursor.eat(b"@");
    let negative = cursor.eat(b"-");
    let digits = cursor.digit_run();
    let fraction = cursor.fraction();
    // Git keeps the author's offset after the seconds.
    let offset = if digits.len() >= 9 && cursor.eat(b" ") { Some(cursor.offset()?) } else { None };
    if digits.is_empty() || !cursor.is_done() {
        return None;
    }
    if let Some(east) = offset {
        return Some(unix(negative, digits, fraction.unwrap_or(0), BILLION).and_then(|reading| {
            let moment = reading.moment.with_time_zone(TimeZone::fixed(civil::offset(east)?));
            Ok(Reading { moment, anchor: Anchor::Offset, ..reading })
        }));
    }
    if !marked && !negative {
        // "8.30", "25.12" and "0930" are for the grammar.
        if digits.len() < 5
            && (fraction.is_some() || (digits.len() == 4 && digits.starts_with('0')))
        {
            return None;
        }
        if digits.len() == 4 && digits.parse().is_ok_and(|year| LIKELY_YEARS.contains(&year)) {
            warnings.add(format!("Took {digits} as a year, not as a Unix time"));
            return None;
        }
        if let Some(packed) = fraction.is_none().then(|| packed(digits, warnings)).flatten() {
            return iso::read(reader, &packed, warnings);
        }
        if let Some(error) = doubt(digits, input) {
            return Some(Err(error));
        }
    }
    let (unit, name) = match digits.len() {
        ..=10 => (BILLION, "seconds"),
        11..=14 => (1_000_000, "milliseconds"),
        15..=17 => (1_000, "microseconds"),
        _ => (1, "nanoseconds"),
    };
    if !marked && !matches!(digits.len(), 9 | 10 | 12 | 13) {
        warnings.add(format!("Took {} as {name} since 1970 (Unix time)", text::quoted(input)));
    }
    Some(unix(negative, digits, fraction.unwrap_or(0), unit))
}

/// The moment that lies `digits` and `fraction` billionths of `unit` nanoseconds from 1970.
pub(super) fn unix(negative: bool, digits: &str, fraction: i64, unit: i64) -> Result<Reading> {
    let whole: u64 = digits.parse().map_err(|_| Error::overflow())?;
    let nanos = i128::from(whole) * i128::from(unit) + i128::from(fraction * unit / BILLION);
    let nanos = if negative { -nanos } else { nanos };
    if !(Timestamp::MIN.as_nanosecond()..=Timestamp::MAX.as_nanosecond()).contains(&nanos) {
        return Err(Error::overflow());
    }
    let instant = Timestamp::from_nanosecond(nanos).map_err(|_| Error::overflow())?;
    let moment = instant.to_zoned_datetime(TimeZone::UTC);
    Ok(Reading::instant(moment, Anchor::Utc))
}

/// The ISO 8601 text for digits that are a date and no Unix time.
fn packed(digits: &str, warnings: &mut Warnings) -> Option<String> {
    let mut cursor = Cursor::new(digits);
    let year = cursor.digits(4)?;
    let likely = LIKELY_YEARS.contains(&year);
    let month = cursor.digits(2).unwrap_or(0);
    let day = cursor.digits(2).unwrap_or(0);
    let is_date = || civil::date(year, month, day).is_ok();
    let (iso, form) = match digits.len() {
        // 20250230 is a mistaken date, and no moment in 1970.
        8 if likely || is_date() => return Some(digits.to_owned()),
        6 if likely && (1..=12).contains(&month) => (format!("{year}-{month:02}"), "YYYYMM"),
        7 if likely => (digits.to_owned(), "a year and a day of that year"),
        12 | 14 if likely && is_date() && cursor.digits(2)? < 24 && cursor.digits(2)? < 60 => {
            (format!("{}T{}", &digits[..8], &digits[8..]), "a date and time, year first")
        }
        _ => return None,
    };
    warnings.add(format!("Took {digits} as {form}, not as a Unix time"));
    Some(iso)
}

/// The refusal of a number that is more likely something else than a moment early in 1970.
fn doubt(digits: &str, input: &str) -> Option<Error> {
    let hint = || format!("Write out the date or time, or @{input} for a Unix time");
    match digits.parse::<u32>().ok()? {
        1..10_000 => {
            let message = format!("{} alone is not a date", text::quoted(input));
            Some(Error::new(ErrorKind::Unparseable, message).with_hint(hint()))
        }
        serial @ 20_000..60_000 => {
            let day = civil::add_days(jiff::civil::date(1899, 12, 30), serial.into()).ok()?;
            let message = format!(
                "{} is {day} as a spreadsheet's day number, and 1970-01-01 as a Unix time",
                text::quoted(input)
            );
            Some(invalid_date(message).with_hint(hint()))
        }
        _ => None,
    }
}
