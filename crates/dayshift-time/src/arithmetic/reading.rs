//! Reading a duration's text into numbers and units.

use super::Unit;
use crate::unit::WORKING;
use crate::{Error, ErrorKind, Result, Warnings, phrase, text};

const MAX_TEXT: usize = 200;

pub(super) fn parts(text: &str, warnings: &mut Warnings) -> Result<Vec<(f64, Unit)>> {
    if text.len() > MAX_TEXT {
        let message = format!("The duration is longer than {MAX_TEXT} bytes");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    let text = text.trim();
    let Some((before, stopwatch)) = split_stopwatch(text) else { return with_units(text) };
    let mut parts = if before.is_empty() { Vec::new() } else { with_units(before)? };
    let (sign, digits) = signed(stopwatch);
    let clock = clock_parts(digits).ok_or_else(|| unreadable(text))?;
    if clock.len() == 2 {
        warnings.add(format!("Took {digits} as hours and minutes, not as minutes and seconds"));
    }
    if sign.is_none() && parts.iter().any(|part| part.0 < 0.0) {
        warnings.add(format!("The minus sign does not cover {digits}, as in Python and SQL"));
    }
    parts.extend(clock.into_iter().map(|(number, unit)| (sign.unwrap_or(1.0) * number, unit)));
    Ok(parts)
}

/// What comes before a last word such as `01:30:00`, and that word.
fn split_stopwatch(text: &str) -> Option<(&str, &str)> {
    let (before, last) = text.rsplit_once(' ').unwrap_or(("", text));
    last.contains(':').then(|| (before.trim_end_matches([' ', ',']), last))
}

/// `1:30` or `01:30:00.5`. Days may come first, as .NET (`2.01:30:00`) and `ps` (`2-01:30:00`) write.
fn clock_parts(text: &str) -> Option<Vec<(f64, Unit)>> {
    let decimal = |text: &str| number(text).filter(|it| it.1.is_empty()).map(|it| it.0);
    let whole = |text: &str| decimal(text).filter(|_| !text.contains('.'));
    let sixtieths = |text: &str| {
        let is_padded = text.split('.').next()?.len() == 2;
        decimal(text).filter(|&value| is_padded && value < 60.0)
    };
    let (hours, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').map_or((rest, None), |(a, b)| (a, Some(b)));
    let mut parts = Vec::new();
    let hours = match hours.split_once(['.', '-']) {
        Some((days, hours)) => {
            parts.push((whole(days)?, Unit::Days));
            hours
        }
        None => hours,
    };
    parts.push((whole(hours)?, Unit::Hours));
    parts.push((whole(minutes).and(sixtieths(minutes))?, Unit::Minutes));
    if let Some(seconds) = seconds {
        parts.push((sixtieths(seconds)?, Unit::Seconds));
    }
    Some(parts)
}

fn with_units(text: &str) -> Result<Vec<(f64, Unit)>> {
    let (sign, body) = signed(text);
    let sign = sign.unwrap_or(1.0);
    let parts = match body.strip_prefix(['P', 'p']) {
        Some(designators) => iso(sign, &designators.to_ascii_uppercase().replace(',', ".")),
        None => match compound(sign, body) {
            Ok(Some(parts)) => Some(parts),
            Ok(None) => in_words(sign, body),
            Err(error) => Some(in_words(sign, body).ok_or(error)?),
        },
    };
    parts.filter(|parts| !parts.is_empty()).ok_or_else(|| unreadable(text))
}

fn unreadable(text: &str) -> Error {
    Error::new(ErrorKind::InvalidArgument, format!("{} is not a duration", text::quoted(text)))
        .with_hint("Write it as in \"1 day 2 hours\", \"1h30m\", \"01:30:00\" or \"P1DT2H\"")
}

fn in_words(sign: f64, text: &str) -> Option<Vec<(f64, Unit)>> {
    // The comma of "1,500 hours" is a decimal mark to many.
    if text.split(',').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit())) {
        return None;
    }
    Some(phrase::length(text)?.into_iter().map(|(number, unit)| (sign * number, unit)).collect())
}

/// What follows the `P` of an ISO 8601 duration.
fn iso(sign: f64, text: &str) -> Option<Vec<(f64, Unit)>> {
    const DATE: &[(char, Unit)] =
        &[('Y', Unit::Years), ('M', Unit::Months), ('W', Unit::Weeks), ('D', Unit::Days)];
    const TIME: &[(char, Unit)] = &[('H', Unit::Hours), ('M', Unit::Minutes), ('S', Unit::Seconds)];
    let (date, time) = text.split_once('T').unwrap_or((text, ""));
    let mut parts = Vec::new();
    for (mut rest, designators) in [(date, DATE), (time, TIME)] {
        for &(letter, unit) in designators {
            if let Some((digits, after)) = rest.split_once(letter) {
                // Java prints a sign on each part: PT-1H-30M.
                let (own, digits) = signed(digits);
                let (value, "") = number(digits)? else { return None };
                parts.push((sign * own.unwrap_or(1.0) * value, unit));
                rest = after;
            }
        }
        if !rest.is_empty() {
            return None;
        }
    }
    Some(parts)
}

/// Numbers with units. `None` if the text has another shape.
fn compound(first_sign: f64, mut rest: &str) -> Result<Option<Vec<(f64, Unit)>>> {
    let mut parts: Vec<(f64, Unit)> = Vec::new();
    let mut signs = Vec::new();
    while !rest.is_empty() {
        let (sign, unsigned) = signed(rest);
        let Some((value, after)) = number(unsigned).or_else(|| article(unsigned)) else {
            return Ok(None);
        };
        let (name, after) = unit_name(after.trim_start());
        let follows_hours = parts.last().is_some_and(|part| part.1 == Unit::Hours);
        let unit = match name {
            "" => return Ok(None),
            "M" if follows_hours => Unit::Minutes,
            _ => name.parse()?,
        };
        parts.push((value, unit));
        signs.push(sign);
        rest = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        rest = rest.strip_prefix("and ").unwrap_or(rest).trim_start();
    }
    let is_each_signed = signs.iter().any(Option::is_some);
    for (index, (part, sign)) in parts.iter_mut().zip(signs).enumerate() {
        let shared = if index == 0 || !is_each_signed { first_sign } else { 1.0 };
        part.0 *= shared * sign.unwrap_or(1.0);
    }
    Ok(Some(parts))
}

fn signed(text: &str) -> (Option<f64>, &str) {
    match (text.strip_prefix(['-', '−']), text.strip_prefix('+')) {
        (Some(rest), _) => (Some(-1.0), rest.trim_start()),
        (_, Some(rest)) => (Some(1.0), rest.trim_start()),
        _ => (None, text),
    }
}

fn number(text: &str) -> Option<(f64, &str)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    Some((text[..end].parse().ok()?, &text[end..]))
}

fn article(text: &str) -> Option<(f64, &str)> {
    Some((1.0, text.strip_prefix("a ").or_else(|| text.strip_prefix("an "))?))
}

/// The unit at the start of `text`, which is two words for working time, and what follows it.
fn unit_name(text: &str) -> (&str, &str) {
    let word = |text: &str| text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
    let mut end = word(text);
    if WORKING.iter().any(|prefix| prefix.eq_ignore_ascii_case(&text[..end])) {
        let next = text[end..].trim_start_matches([' ', '_', '-']);
        end = text.len() - next.len() + word(next);
    }
    text.split_at(end)
}
