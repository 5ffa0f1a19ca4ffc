//! Patterns that were written for another library, and what they should have been.

use super::field::LETTERS;
use super::token::{self, Field, Token};
use crate::text::quoted;
use crate::{Error, ErrorKind, Result, Warnings};

/// The longest pattern, in characters.
const MAX_CHARS: usize = 200;

pub(super) fn refusal(message: String) -> Error {
    Error::new(ErrorKind::InvalidDate, message)
}

pub(super) fn check_length(pattern: &str) -> Result<()> {
    match pattern.chars().nth(MAX_CHARS) {
        Some(_) => {
            let message = format!("A pattern has at most {MAX_CHARS} characters");
            Err(Error::new(ErrorKind::LimitExceeded, message))
        }
        None => Ok(()),
    }
}

/// Refuses what date-fns refuses, and warns of what it would print without being meant to.
pub(super) fn check(pattern: &str, warnings: &mut Warnings) -> Result<()> {
    let has = |letters: &[u8]| fields(pattern).any(|(field, _)| letters.contains(&field.letter));
    for (Field { letter, width, ordinal }, text) in fields(pattern) {
        let (means, instead) = match (letter, width, ordinal) {
            (b'Y', 2 | 4, _) => return Err(mistaken(pattern, text, "the week-numbering year")),
            (b'D', 1 | 2, false) => return Err(mistaken(pattern, text, "the day of the year")),
            _ if !LETTERS.contains(&letter) => return Err(mistaken(pattern, text, "no token")),
            (b'Y', ..) if !has(b"w") => ("the week-numbering year", "the year is yyyy"),
            (b'D', ..) if has(b"ML") => ("the day of the year", "the day of the month is d or do"),
            (b'd', 3.., _) => ("the day of the month with zeros", "the weekday is EEE or EEEE"),
            (b'm', ..) if has(b"yd") && !has(b"HhKkML") => ("the minute", "the month is MM"),
            (b'T', ..) if has(b"Hh") => ("Unix time in milliseconds", "the letter is 'T'"),
            _ => continue,
        };
        warnings.add(format!("In a date-fns pattern {text} is {means}; {instead}"));
    }
    Ok(())
}

fn fields(pattern: &str) -> impl Iterator<Item = (Field, &str)> {
    token::with_text(pattern).filter_map(|(token, text)| match token {
        Token::Field(field) => Some((field, text)),
        _ => None,
    })
}

fn mistaken(pattern: &str, token: &str, means: &str) -> Error {
    let error = refusal(format!("In the date-fns pattern {}, {token} is {means}", quoted(pattern)));
    error.with_hint(match from_moment(pattern) {
        Some(meant) => format!("Write {meant:?}"),
        None => "Put words in single quotes, as in \"yyyy-MM-dd 'at' HH:mm\"".to_owned(),
    })
}

/// `pattern` with the tokens of moment.js turned into those of date-fns, if that makes it sound.
fn from_moment(pattern: &str) -> Option<String> {
    let pattern = pattern.replace(['[', ']'], "'");
    let meant: String = token::with_text(&pattern)
        .map(|(_, text)| match text {
            "YYYY" => "yyyy",
            "YY" => "yy",
            "DD" => "dd",
            "D" => "d",
            "Do" => "do",
            "dddd" => "EEEE",
            "ddd" => "EEE",
            "A" => "a",
            "Z" => "XXX",
            "ZZ" => "xx",
            "T" => "'T'",
            "SS" if !pattern.contains('s') => "ss",
            _ => text,
        })
        .collect();
    // `YYYY-MM-DD HH:MM` is how people describe a format, and they mean minutes.
    let meant = meant.replace("H:MM", "H:mm").replace("h:MM", "h:mm");
    let sound = fields(&meant).all(|(field, _)| LETTERS.contains(&field.letter));
    sound.then_some(meant)
}
