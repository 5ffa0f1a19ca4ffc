//! From a moment.js format to the fields that it asks for.

use std::ops::RangeInclusive;

use super::super::civil::invalid_date;
use crate::{Result, text};

/// What a run of digits stands for.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    Year,
    IsoWeekYear,
    /// The year of a week that starts on Sunday, where week 1 holds 1 January.
    LocalWeekYear,
    Quarter,
    Month,
    IsoWeek,
    LocalWeek,
    DayOfYear,
    Day,
    /// Sunday is 0.
    Weekday,
    /// Monday is 1.
    IsoWeekday,
    Hour,
    Hour12,
    Minute,
    Second,
    Nanos,
}

#[derive(Clone)]
pub(super) enum Field<'f> {
    Literal(&'f str),
    Digits(Slot, RangeInclusive<usize>),
    /// Digits that may have a sign.
    Signed(Slot, RangeInclusive<usize>),
    TwoDigitYear(Slot),
    /// Digits and "st", "nd", "rd" or "th".
    Ordinal(Slot),
    /// Hour 1 to 24, where 24 is the start of the day.
    HourFromOne(RangeInclusive<usize>),
    /// An hour of one or two digits, before this many more digits.
    PackedHour(Slot, usize),
    Fraction(RangeInclusive<usize>),
    /// A name, cut to this many letters.
    MonthName(usize),
    WeekdayName(usize),
    Meridiem,
    Era,
    Offset,
    ZoneName,
    /// A Unix time, in units of this many nanoseconds.
    Unix(i64),
}

/// The English locale's formats, longest name first.
const LOCALISED: [(&str, &str); 10] = [
    ("LLLL", "dddd, MMMM D, YYYY h:mm A"),
    ("llll", "ddd, MMM D, YYYY h:mm A"),
    ("LLL", "MMMM D, YYYY h:mm A"),
    ("lll", "MMM D, YYYY h:mm A"),
    ("LTS", "h:mm:ss A"),
    ("LT", "h:mm A"),
    ("LL", "MMMM D, YYYY"),
    ("ll", "MMM D, YYYY"),
    ("L", "MM/DD/YYYY"),
    ("l", "M/D/YYYY"),
];

/// The fields of `format`, each with its token.
pub(super) fn fields(format: &str) -> Result<Vec<(&str, Field<'_>)>> {
    let mut fields = Vec::new();
    let mut rest = format;
    while let Some(first) = rest.chars().next() {
        if let Some((name, long)) = LOCALISED.iter().find(|(name, _)| rest.starts_with(name)) {
            fields.extend(self::fields(long)?);
            rest = &rest[name.len()..];
            continue;
        }
        let bracketed = rest.strip_prefix('[').and_then(|inner| inner.split_once(']'));
        let (field, length) = match bracketed.filter(|(inner, _)| !inner.contains('[')) {
            Some((inner, _)) => (Field::Literal(inner), inner.len() + 2),
            None if first == '\\' => {
                let length = rest[1..].chars().next().map_or(0, |next| token(&rest[1..], next).1);
                (Field::Literal(&rest[1..=length]), length + 1)
            }
            None if first == '%' && rest[1..].starts_with(char::is_alphabetic) => {
                let message = format!("{} is a strftime format", text::quoted(format));
                return Err(
                    invalid_date(message).with_hint("Use moment.js tokens: YYYY-MM-DD HH:mm:ss")
                );
            }
            None => token(rest, first),
        };
        fields.push((&rest[..length], field));
        rest = &rest[length..];
    }
    Ok(fields)
}

/// The longest token at the start of `rest`, and its length.
fn token(rest: &str, first: char) -> (Field<'_>, usize) {
    use Field::{Digits, Ordinal, Signed, TwoDigitYear};
    let run = rest.chars().take_while(|letter| *letter == first).count();
    let after = &rest[run * first.len_utf8()..];
    let is_ordinal = after.starts_with('o');
    // One letter takes one or two digits, and two letters take two.
    let padded = run.min(2)..=2;
    let short = |slot| match run {
        1 if is_ordinal => (Ordinal(slot), 2),
        _ => (Digits(slot, padded.clone()), run.min(2)),
    };
    let year = |slot| match run {
        1 => (Signed(slot, 1..=6), 1),
        2 | 3 => (TwoDigitYear(slot), 2),
        4 => (Digits(slot, 4..=4), 4),
        _ => (Signed(slot, run.min(6)..=6), run.min(6)),
    };
    match (first, run) {
        ('Y', _) => year(Slot::Year),
        ('G', _) => year(Slot::IsoWeekYear),
        ('g', _) => year(Slot::LocalWeekYear),
        ('y', 1) if is_ordinal => (Ordinal(Slot::Year), 2),
        ('y', 2) => (TwoDigitYear(Slot::Year), 2),
        ('y', _) => (Digits(Slot::Year, 1..=4), run.min(4)),
        ('Q', 1) if is_ordinal => (Ordinal(Slot::Quarter), 2),
        ('Q', _) => (Digits(Slot::Quarter, 1..=1), 1),
        ('M', 3) => (Field::MonthName(3), 3),
        ('M', 4..) => (Field::MonthName(usize::MAX), 4),
        ('M', _) => short(Slot::Month),
        ('W', _) => short(Slot::IsoWeek),
        ('w', _) => short(Slot::LocalWeek),
        ('D', 3) if is_ordinal => (Ordinal(Slot::DayOfYear), 4),
        ('D', 3) => (Digits(Slot::DayOfYear, 1..=3), 3),
        ('D', 4..) => (Digits(Slot::DayOfYear, 3..=3), 4),
        ('D', _) => short(Slot::Day),
        ('d', 1) if is_ordinal => (Ordinal(Slot::Weekday), 2),
        ('d', 1) | ('e', _) => (Digits(Slot::Weekday, 1..=1), 1),
        ('d', 2 | 3) => (Field::WeekdayName(run), run),
        ('d', _) => (Field::WeekdayName(usize::MAX), 4),
        ('E', _) => (Digits(Slot::IsoWeekday, 1..=1), 1),
        ('H' | 'h', _) => {
            let slot = if first == 'H' { Slot::Hour } else { Slot::Hour12 };
            let more = ["mmss", "mm"].into_iter().find(|more| run == 1 && after.starts_with(more));
            let plain = Digits(slot, padded);
            (more.map_or(plain, |more| Field::PackedHour(slot, more.len())), run.min(2))
        }
        ('k', _) => (Field::HourFromOne(padded), run.min(2)),
        ('m', _) => (Digits(Slot::Minute, padded), run.min(2)),
        ('s', _) => (Digits(Slot::Second, padded), run.min(2)),
        ('S', 1..=3) => (Field::Fraction(run..=run), run),
        ('S', _) => (Field::Fraction(1..=usize::MAX), run.min(9)),
        ('A' | 'a', _) => (Field::Meridiem, 1),
        ('N', _) => (Field::Era, run.min(5)),
        ('Z', _) => (Field::Offset, run.min(2)),
        ('z', _) => (Field::ZoneName, run.min(2)),
        ('X', _) => (Field::Unix(1_000_000_000), 1),
        ('x', _) => (Field::Unix(1_000_000), 1),
        _ => (Field::Literal(&rest[..first.len_utf8()]), first.len_utf8()),
    }
}
