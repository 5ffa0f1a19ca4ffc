//! The intervals of ISO 8601, and the ranges of hours that look like its offsets.

use jiff::{Span, ZonedDateTime};

use super::civil::invalid_date;
use super::cursor::Cursor;
use super::{Reader, Reading, iso};
use crate::{Error, ErrorKind, Result, Warnings, text};

/// The offsets west of Greenwich that are no whole hours, in minutes.
const ODD_OFFSETS: [i64; 4] = [150, 210, 270, 570];
/// No zone is further west, in minutes.
const WESTMOST: i64 = 12 * 60;
/// A range across midnight that is no longer than this, in minutes, is as likely as an offset.
const USUAL_NIGHT: i64 = 8 * 60;

/// Reads `start/end`, `start/duration` or `duration/end`, unless `input` has another shape.
pub(super) fn read(
    reader: &Reader,
    input: &str,
    warnings: &mut Warnings,
) -> Option<Result<Reading>> {
    let (first, last) = halves(input)?;
    if let Some(length) = duration(first) {
        let last = iso::read(reader, last, warnings)?;
        return Some(last.and_then(|last| {
            let start = moved(last.end(), -length)?;
            let has_time = last.has_time || start.time() != last.end().time();
            Reading::between(&Reading::on_day(start, last.anchor, has_time), &last, input)
        }));
    }
    let start = match iso::read(reader, first, warnings)? {
        Ok(start) => start,
        Err(error) => return Some(Err(error)),
    };
    let end = match duration(last) {
        Some(length) => moved(&start.moment, length).map(|end| Reading::instant(end, start.anchor)),
        None => {
            // An end with no offset has the start's.
            let reader = reader.at(start.moment.clone());
            let whole = iso::read(&reader, last, warnings);
            whole.or_else(|| iso::read(&reader, &completed(first, last)?, warnings))?
        }
    };
    Some(end.and_then(|end| Reading::between(&start, &end, input)))
}

/// The text on each side of the solidus, which is not that of `[Europe/Paris]`.
fn halves(input: &str) -> Option<(&str, &str)> {
    let is_outside = |at: &usize| input[..*at].rfind('[') <= input[..*at].rfind(']');
    let at = input.match_indices('/').map(|(at, _)| at).find(is_outside)?;
    Some((input[..at].trim_end(), input[at + 1..].trim_start()))
}

fn duration(text: &str) -> Option<Span> {
    text.starts_with(['P', 'p']).then(|| text.parse().ok())?
}

fn moved(moment: &ZonedDateTime, length: Span) -> Result<ZonedDateTime> {
    moment.checked_add(length).map_err(|_| Error::overflow())
}

/// An end that leaves out what it shares with the start, as in `2026-03-01/05`, written in full.
fn completed(start: &str, end: &str) -> Option<String> {
    let date = start.get(.."2026-03-01".len()).filter(|date| date.matches('-').count() == 2)?;
    let has_time = start.len() > date.len();
    if !end.contains('T') && has_time {
        return Some(format!("{date}T{end}"));
    }
    let given = end.find('T').unwrap_or(end.len());
    (matches!(given, 0 | 2 | 5) && !end.is_empty())
        .then(|| format!("{}{end}", &date[..date.len() - given]))
}

/// Whether `input` is a date and a range of hours, as `2027-03-05 14:00-15:00` is.
///
/// If what follows the dash could as well be an offset, the text is refused.
pub(super) fn is_range_of_hours(input: &str) -> Result<bool> {
    let Some(DashedHours { is_spaced, from, to, has_seconds }) = dashed_hours(input) else {
        return Ok(false);
    };
    if to > WESTMOST || (is_spaced && has_seconds) {
        return Ok(true);
    }
    let is_likely = from < to || (to + 24 * 60 - from <= USUAL_NIGHT);
    if !is_spaced || !is_likely {
        return Ok(false);
    }
    if to % 60 != 0 && !ODD_OFFSETS.contains(&to) {
        return Ok(true);
    }
    let (date, from, to) = (&input[..10], &input[11..16], &input[17..]);
    let message = format!(
        "{} could be the hours from {from} to {to}, or {from} at the offset -{to}",
        text::quoted(input)
    );
    Err(invalid_date(message).with_hint(format!(
        "Write \"{date} {from} to {to}\" for the range, or {date}T{from}-{to} for the moment"
    )))
}

/// Two times after a date, in minutes.
struct DashedHours {
    /// A space follows the date, and no `T`.
    is_spaced: bool,
    from: i64,
    to: i64,
    has_seconds: bool,
}

fn dashed_hours(input: &str) -> Option<DashedHours> {
    let has_seconds = match input.len() {
        22 => false,
        28 if input.ends_with(":00") => true,
        _ => return None,
    };
    let mut cursor = Cursor::new(input);
    let mut field = |length, marks: &[u8]| {
        let value = cursor.digits(length)?;
        (cursor.eat(marks) || cursor.is_done()).then_some(value)
    };
    field(4, b"-")?;
    field(2, b"-")?;
    field(2, b" T")?;
    let mut time = || {
        let minutes = field(2, b":")? * 60 + field(2, if has_seconds { b":" } else { b"-" })?;
        if has_seconds {
            field(2, b"-")?;
        }
        Some(minutes)
    };
    let from = time()?;
    let to = time()?;
    Some(DashedHours { is_spaced: input.contains(' '), from, to, has_seconds })
}

/// The refusal of `R5/2026-03-01/P1D`, if `input` is such a repeating interval.
pub(super) fn refuse_repeats(input: &str) -> Option<Error> {
    let (count, _) = input.strip_prefix('R')?.split_once('/')?;
    count.bytes().all(|byte| byte.is_ascii_digit()).then(|| {
        Error::new(ErrorKind::Unparseable, format!("{} repeats", text::quoted(input)))
            .with_hint("Give one interval, or give next_occurrence a rule")
    })
}
