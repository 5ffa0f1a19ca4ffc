//! Splitting a date-fns pattern.

/// The letters that take `o` for an ordinal.
const ORDINAL_LETTERS: &[u8] = b"yYQqMLwIdDecihHKkms";

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    /// Text with no Latin letters.
    Plain(&'a str),
    /// The text between quotes, in which a quote is still doubled.
    Quoted(&'a str),
    /// A run of `P` and then of `p`.
    Preset {
        date: usize,
        time: usize,
    },
    Field(Field),
}

/// A run of one letter, or one letter and `o`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub(super) letter: u8,
    pub(super) width: usize,
    pub(super) ordinal: bool,
}

pub(super) fn split(pattern: &str) -> impl Iterator<Item = Token<'_>> {
    with_text(pattern).map(|(token, _)| token)
}

/// Each token with the text that spells it.
pub(super) fn with_text(mut pattern: &str) -> impl Iterator<Item = (Token<'_>, &str)> {
    std::iter::from_fn(move || {
        let (token, length) = first(pattern)?;
        let (text, rest) = pattern.split_at(length);
        pattern = rest;
        Some((token, text))
    })
}

fn first(pattern: &str) -> Option<(Token<'_>, usize)> {
    let bytes = pattern.as_bytes();
    let run = |from: usize, letter: u8| bytes[from..].iter().take_while(|&&c| c == letter).count();
    Some(match *bytes {
        [] => return None,
        [b'\'', b'\'', ..] => (Token::Plain("'"), 2),
        [b'\'', ..] => {
            let mut end = 1;
            while end < bytes.len() && (bytes[end] != b'\'' || run(end, b'\'') > 1) {
                end += 1 + usize::from(bytes[end] == b'\'');
            }
            (Token::Quoted(&pattern[1..end]), bytes.len().min(end + 1))
        }
        [b'P' | b'p', ..] => {
            let date = run(0, b'P');
            let time = run(date, b'p');
            (Token::Preset { date, time }, date + time)
        }
        [letter, b'o', ..] if ORDINAL_LETTERS.contains(&letter) => {
            (Token::Field(Field { letter, width: 1, ordinal: true }), 2)
        }
        [letter, ..] if letter.is_ascii_alphabetic() => {
            let width = run(0, letter);
            (Token::Field(Field { letter, width, ordinal: false }), width)
        }
        _ => {
            let end = pattern.find(|c: char| c == '\'' || c.is_ascii_alphabetic());
            let text = &pattern[..end.unwrap_or(pattern.len())];
            (Token::Plain(text), text.len())
        }
    })
}
