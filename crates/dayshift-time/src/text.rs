//! The spellings that every answer shares.

use jiff::ZonedDateTime;
use jiff::civil::Weekday;
use jiff::fmt::temporal::DateTimePrinter;
use jiff::tz::Offset;

const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// The English month names, January first.
pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// The English name of a weekday.
pub fn weekday(day: Weekday) -> &'static str {
    WEEKDAYS[day.to_sunday_zero_offset() as usize]
}

/// An offset as `+05:30`, with seconds only where it has them. Zero is `+00:00`.
pub fn offset(offset: Offset) -> String {
    let mut text = String::with_capacity("+00:00:00".len());
    push_offset(&mut text, offset);
    text
}

/// Most answers hold several offsets, and `format!` with padding is far slower than this.
fn push_offset(text: &mut String, offset: Offset) {
    let total = offset.seconds().unsigned_abs();
    let mut push = |sign: char, number: u32| {
        text.push(sign);
        text.push(char::from(b'0' + (number / 10) as u8));
        text.push(char::from(b'0' + (number % 10) as u8));
    };
    push(if offset.is_negative() { '-' } else { '+' }, total / 3600);
    push(':', total / 60 % 60);
    if !total.is_multiple_of(60) {
        push(':', total % 60);
    }
}

/// Like [`offset`], but zero is `Z`.
pub fn offset_or_z(value: Offset) -> String {
    if value == Offset::UTC { "Z".to_owned() } else { offset(value) }
}

/// A moment as `2025-01-15T10:00:00.000-05:00`: always milliseconds, and `Z` at a zero offset.
pub fn iso_millis(moment: &ZonedDateTime) -> String {
    const PRINTER: DateTimePrinter = DateTimePrinter::new().precision(Some(3));
    let mut text = wall_time(&PRINTER, moment);
    if moment.offset() == Offset::UTC {
        text.push('Z');
    } else {
        push_offset(&mut text, moment.offset());
    }
    text
}

/// A moment as `2025-01-15T10:00:00+00:00`: whole seconds, and never `Z`.
pub fn iso_seconds(moment: &ZonedDateTime) -> String {
    const PRINTER: DateTimePrinter = DateTimePrinter::new().precision(Some(0));
    let mut text = wall_time(&PRINTER, moment);
    push_offset(&mut text, moment.offset());
    text
}

/// The date and time of day, with room for an offset.
fn wall_time(printer: &DateTimePrinter, moment: &ZonedDateTime) -> String {
    let mut text = String::with_capacity("2025-01-15T10:00:00.000-05:00".len());
    printer.print_datetime(&moment.datetime(), &mut text).expect("a string takes any text");
    text
}

/// Seconds since 1970, rounded down, as `date +%s` counts them.
pub fn unix_seconds(moment: &ZonedDateTime) -> i64 {
    let timestamp = moment.timestamp();
    timestamp.as_second() - i64::from(timestamp.subsec_nanosecond() < 0)
}

/// A caller's text inside a message: in quotes, escaped, and cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}", format!("{}…", &text[..cut])),
        None => format!("{text:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_moments() {
        for (moment, millis, seconds, unix) in [
            (
                "2025-01-15T10:00:00.9999[Europe/London]",
                "2025-01-15T10:00:00.999Z",
                "2025-01-15T10:00:00+00:00",
                1736935200,
            ),
            (
                "1969-12-31T20:29:59.5[America/St_Johns]",
                "1969-12-31T20:29:59.500-03:30",
                "1969-12-31T20:29:59-03:30",
                -1,
            ),
            (
                "1970-01-01T00:00[Africa/Monrovia]",
                "1970-01-01T00:00:00.000-00:44:30",
                "1970-01-01T00:00:00-00:44:30",
                2670,
            ),
        ] {
            let moment: ZonedDateTime = moment.parse().unwrap();
            assert_eq!(iso_millis(&moment), millis);
            assert_eq!(iso_seconds(&moment), seconds);
            assert_eq!(unix_seconds(&moment), unix);
        }
    }

    #[test]
    fn quotes_are_short_and_inert() {
        assert_eq!(quoted("a\u{1b}[2J"), r#""a\u{1b}[2J""#);
        assert_eq!(quoted(&"é".repeat(99)), format!("\"{}…\"", "é".repeat(60)));
    }
}
