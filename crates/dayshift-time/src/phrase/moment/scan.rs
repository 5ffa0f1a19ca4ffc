//! From text to the values of a format's fields.

use std::ops::RangeInclusive;

use jiff::civil::Weekday;

use super::super::civil::invalid_date;
use super::super::cursor::{Cursor, billionths};
use super::super::{Reading, number};
use super::format::{Field, Slot, fields};
use crate::{Result, text};

/// moment.js reads two-digit years up to this one as 20xx.
const LAST_SHORT_YEAR: i64 = 68;
const ERAS: [(&str, bool); 4] =
    [("Anno Domini", false), ("Before Christ", true), ("AD", false), ("BC", true)];

#[derive(Default)]
pub(super) struct Values<'t> {
    numbers: [Option<i64>; Slot::Nanos as usize + 1],
    /// A field was given twice, with different values.
    pub conflict: bool,
    pub is_pm: Option<bool>,
    pub is_before_christ: bool,
    /// Seconds east of Greenwich, and whether that was written as `Z`.
    pub offset: Option<(i64, bool)>,
    pub zone: Option<&'t str>,
    pub unix: Option<Result<Reading>>,
}

pub(super) fn scan<'t>(input: &'t str, format: &str) -> Result<Values<'t>> {
    let mut cursor = Cursor::new(input);
    let mut values = Values::default();
    let misfit = |expected: String, rest: &str| {
        let found = if rest.is_empty() { "the end".to_owned() } else { text::quoted(rest) };
        let input = text::quoted(input);
        let format = text::quoted(format);
        invalid_date(format!(
            "{input} does not fit the format {format}: expected {expected}, found {found}"
        ))
        .with_hint(
            "Use moment.js tokens, such as DD/MM/YYYY HH:mm, with other letters in [brackets]",
        )
    };
    for (token, field) in fields(format)? {
        let rest = cursor.rest();
        values.read(&mut cursor, field).ok_or_else(|| misfit(text::quoted(token), rest))?;
    }
    if !cursor.is_done() {
        return Err(misfit("the end".to_owned(), cursor.rest()));
    }
    Ok(values)
}

fn digits(cursor: &mut Cursor, lengths: &RangeInclusive<usize>) -> Option<i64> {
    cursor.digits(cursor.digits_ahead().clamp(*lengths.start(), *lengths.end()))
}

/// The index in `names` of the one that comes next, when cut to `letters`.
fn name(
    cursor: &mut Cursor,
    mut names: impl Iterator<Item = &'static str>,
    letters: usize,
) -> Option<i64> {
    names
        .position(|name| cursor.eat_text(&name[..letters.min(name.len())]))
        .map(|index| index as i64)
}

impl<'t> Values<'t> {
    pub fn get(&self, slot: Slot) -> Option<i64> {
        self.numbers[slot as usize]
    }

    fn read(&mut self, cursor: &mut Cursor<'t>, field: Field) -> Option<()> {
        let (slot, value) = match field {
            Field::Digits(slot, lengths) => (slot, digits(cursor, &lengths)?),
            Field::Signed(slot, lengths) => {
                (slot, cursor.sign().unwrap_or(1) * digits(cursor, &lengths)?)
            }
            Field::TwoDigitYear(slot) => {
                let year = cursor.digits(2)?;
                (slot, year + if year > LAST_SHORT_YEAR { 1900 } else { 2000 })
            }
            Field::Ordinal(slot) => {
                let value = digits(cursor, &(1..=4))?;
                name(cursor, ["st", "nd", "rd", "th"].into_iter(), 2)?;
                (slot, value)
            }
            Field::HourFromOne(lengths) => {
                (Slot::Hour, digits(cursor, &lengths).filter(|hour| (1..=24).contains(hour))? % 24)
            }
            Field::PackedHour(slot, more) => {
                (slot, cursor.digits(cursor.digits_ahead().saturating_sub(more).clamp(1, 2))?)
            }
            Field::Fraction(lengths) => {
                let run = cursor.rest().get(..cursor.digits_ahead().min(*lengths.end()))?;
                if !lengths.contains(&run.len()) || !cursor.eat_text(run) {
                    return None;
                }
                (Slot::Nanos, billionths(run))
            }
            Field::MonthName(letters) => {
                (Slot::Month, name(cursor, text::MONTHS.into_iter(), letters)? + 1)
            }
            Field::WeekdayName(letters) => {
                let names = Weekday::Sunday.cycle_forward().take(7).map(text::weekday);
                (Slot::Weekday, name(cursor, names, letters)?)
            }
            Field::Literal(literal) => return self::literal(cursor, literal),
            Field::Meridiem => {
                self.is_pm = Some(name(cursor, ["a", "p"].into_iter(), 1)? == 1);
                name(cursor, [".m.", ".m", "m", ""].into_iter(), 3)?;
                return Some(());
            }
            Field::Era => {
                self.is_before_christ = ERAS.iter().find(|(era, _)| cursor.eat_text(era))?.1;
                return Some(());
            }
            Field::Offset => {
                self.offset =
                    Some(if cursor.eat(b"Zz") { (0, true) } else { (cursor.offset()?, false) });
                return Some(());
            }
            Field::ZoneName => {
                let is_end =
                    |letter: char| !letter.is_ascii_alphanumeric() && !"/_+-".contains(letter);
                let zone = cursor.rest().split(is_end).next().filter(|zone| !zone.is_empty())?;
                cursor.eat_text(zone);
                self.zone = Some(zone);
                return Some(());
            }
            Field::Unix(unit) => {
                let negative = cursor.sign() == Some(-1);
                let whole = Some(cursor.digit_run()).filter(|run| !run.is_empty())?;
                self.unix =
                    Some(number::unix(negative, whole, cursor.fraction().unwrap_or(0), unit));
                return Some(());
            }
        };
        self.conflict |= self.numbers[slot as usize].replace(value).is_some_and(|old| old != value);
        Some(())
    }
}

fn literal(cursor: &mut Cursor, literal: &str) -> Option<()> {
    // Programs that follow Unicode's locale data put a no-break space before AM and PM.
    let is_space = literal == " " && (cursor.eat_text("\u{202f}") || cursor.eat_text("\u{a0}"));
    (is_space || cursor.eat_text(literal)).then_some(())
}
