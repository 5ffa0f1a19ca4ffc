//! From text to tokens.

use super::parts::{Half, Unit};
use super::words::{Word, look_up};

/// No word of the vocabulary is longer.
const LONGEST_WORD: usize = 16;
/// Larger numbers count as this one, which overflows in every unit.
const LARGEST_NUMBER: i64 = 999_999_999_999_999;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub word: Word,
    pub start: usize,
    pub end: usize,
    /// No space lies between this token and the one before it.
    pub glued: bool,
}

impl Token {
    pub fn spelling<'t>(&self, text: &'t str) -> &'t str {
        &text[self.start..self.end]
    }

    /// A token for a word that the text leaves out before this one.
    pub fn implied_before(&self, word: Word) -> Self {
        Self { word, start: self.start, end: self.start, glued: false }
    }

    /// A token for a word that the text leaves out after this one.
    pub fn implied_after(&self, word: Word) -> Self {
        Self { word, start: self.end, end: self.end, glued: false }
    }
}

pub(super) fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’' | '‘')
}

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(16);
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let after_letter = || text[..start].ends_with(char::is_alphabetic);
        let (word, length) = match first {
            '0'..='9' => digits(rest),
            _ if first.is_alphabetic() => letters(rest),
            // The stop of "Oct." and the hyphen of "twenty-two" only part words.
            '.' if after_letter() => (Word::End, 1),
            '-' if after_letter() && rest[1..].starts_with(char::is_alphabetic) => (Word::End, 1),
            '-' if rest[1..].starts_with("ish") => (Word::End, 1),
            _ => (mark(first), first.len_utf8()),
        };
        let end = start + length;
        if word != Word::End {
            let glued = tokens.last().is_some_and(|last| last.end == start);
            push(&mut tokens, Token { word, start, end, glued }, text);
        }
        start = end;
    }
    tokens
}

/// Adds `token`, or joins it to the last one where the two are one word.
fn push(tokens: &mut Vec<Token>, mut token: Token, text: &str) {
    let spelling = &text[token.start..token.end];
    let is = |word: &str| spelling.eq_ignore_ascii_case(word);
    // The "h2" of "1h2m" is no half of a year.
    let follows_count = matches!(tokens[..], [.., count, unit]
        if unit.glued && matches!(count.word, Word::Digits(_, 1..=3)));
    if let Some(last) = tokens.last_mut() {
        let joined = match (last.word, token.word) {
            (Word::Digits(n, _), Word::Unknown)
                if is("th")
                    || is("nd")
                    || is("rd")
                    || (is("st") && (token.glued || n % 10 == 1)) =>
            {
                Some(Word::Ordinal(n))
            }
            (Word::A, Word::Unit(Unit::Minute)) if is("m") => Some(Word::Half(Half::Am)),
            (Word::Half(Half::Pm), Word::Unit(Unit::Minute)) if is("m") => Some(last.word),
            (Word::Unit(Unit::Hour), Word::Digits(half @ (1 | 2), 1))
                if token.glued && last.end - last.start == 1 && !follows_count =>
            {
                Some(Word::HalfYear(half))
            }
            (Word::Oh, Word::Unknown) if is("clock") => Some(Word::OClock),
            _ => None,
        };
        if let Some(word) = joined {
            last.word = word;
            last.end = token.end;
            return;
        }
    }
    // "5M" is five minutes to some and five months to others.
    if spelling == "M" {
        token.word = Word::Unknown;
    }
    tokens.push(token);
}

fn digits(text: &str) -> (Word, usize) {
    let mut value = 0;
    let mut length = 0;
    for digit in text.bytes().take_while(u8::is_ascii_digit) {
        value = (value * 10 + i64::from(digit - b'0')).min(LARGEST_NUMBER);
        length += 1;
    }
    (Word::Digits(value, u8::try_from(length).unwrap_or(u8::MAX)), length)
}

fn letters(text: &str) -> (Word, usize) {
    let mut small = [0; LONGEST_WORD];
    let mut count = 0;
    let mut length = 0;
    for character in text.chars() {
        let starts_year = || text[length + character.len_utf8()..].starts_with(char::is_numeric);
        if character.is_alphabetic() {
            if let Some(slot) = small.get_mut(count) {
                *slot = if character.is_ascii() { character as u8 | 0x20 } else { b'?' };
            }
            count += 1;
        } else if !is_apostrophe(character) || starts_year() {
            break;
        }
        length += character.len_utf8();
    }
    match small.get(..count).map_or(Word::Unknown, look_up) {
        Word::Unknown => run_together(&text[..length]).unwrap_or((Word::Unknown, length)),
        word => (word, length),
    }
}

/// The first of two words that lack their space, as in "nextfriday" and "20thMarch".
fn run_together(letters: &str) -> Option<(Word, usize)> {
    ["next", "last", "this", "mid", "st", "nd", "rd", "th"].iter().find_map(|first| {
        let (head, rest) = letters.split_at_checked(first.len())?;
        let second = head.eq_ignore_ascii_case(first).then(|| rest.to_ascii_lowercase())?;
        let fits = matches!(
            look_up(second.as_bytes()),
            Word::Month(_) | Word::Weekday(_) | Word::Unit(Unit::Week | Unit::Month | Unit::Year)
        );
        (fits && rest.len() > 2).then(|| (look_up(first.as_bytes()), first.len()))
    })
}

/// The token for a character that is no letter or digit, or `End` for one that only parts words.
fn mark(character: char) -> Word {
    match character {
        '@' => Word::At,
        '~' => Word::Around,
        '&' => Word::And,
        '→' | '…' => Word::Through,
        '"' | '“' | '”' | '`' | '?' | '!' | '\u{200b}'..='\u{200f}' | '\u{feff}' => Word::End,
        '\u{2010}'..='\u{2014}' | '\u{2212}' => Word::Mark(b'-'),
        '·' | '⋅' | '•' | ';' | '|' => Word::Mark(b','),
        _ if is_apostrophe(character) => Word::Mark(b'\''),
        _ if character.is_whitespace() => Word::End,
        _ if character.is_ascii_punctuation() => Word::Mark(character as u8),
        _ => Word::Unknown,
    }
}
