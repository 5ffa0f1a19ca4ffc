//! From bytes to clean text.

use std::borrow::Cow;

use dayshift_api::Result;
use dayshift_api::encoding::{self, Decoded, Encoding};
use dayshift_time::text::quoted;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::budget::Budget;
use super::source::Source;
use super::{Options, check_size, refusal};
use crate::Report;

/// How much of a file is converted to UTF-8 at a time.
const PIECE: usize = 1 << 20;

const OTHER_KINDS: [(&[u8], &str, &str); 4] = [
    (b"PK\x03\x04", "a ZIP archive", "Unpack it"),
    (
        b"\xD0\xCF\x11\xE0",
        "an old .xls workbook, or has a password",
        "Save it as .xlsx or CSV, with no password",
    ),
    (b"\x1F\x8B", "compressed", "Unpack it"),
    (b"SQLite format 3", "a SQLite database", "Export it with the program that made it"),
];

/// The text of a file, with Unix line ends and without a code fence around it.
pub(super) fn decode(
    bytes: Vec<u8>,
    options: &Options,
    name: &str,
    report: &mut Report,
) -> Result<String> {
    if let Some((_, kind, hint)) = OTHER_KINDS.iter().find(|(mark, ..)| bytes.starts_with(mark)) {
        return Err(refusal(format!("Cannot read {name}: it is {kind}")).with_hint(*hint));
    }
    let named = options.encoding.as_ref().map(|label| {
        Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            refusal(format!("{} is not an encoding", quoted(label)))
                .with_hint("Use a name such as utf-8, windows-1252 or shift_jis")
        })
    });
    let decoded = match named.transpose()? {
        Some(encoding) => converted(bytes, encoding)?,
        None => guessed(bytes)?,
    };
    let read_as = decoded.encoding.name();
    if let Some(line) = decoded.malformed_line() {
        return Err(refusal(format!("Line {line} of {name} is not valid {read_as}"))
            .with_hint("Mend that line, or name the encoding with --encoding"));
    }
    // Zero bytes are dropped later, so UTF-16 that was read as UTF-8 could be garbled in silence.
    // Its first line break has one on either side.
    let (first_line, rest) = decoded.text.split_once('\n').unwrap_or((&decoded.text, ""));
    if first_line.contains('\0') || rest.starts_with('\0') {
        return Err(refusal(format!("Cannot read {name}: its first line has zero bytes"))
            .with_hint("For UTF-16 with no byte order mark, add --encoding utf-16le or utf-16be"));
    }
    if options.encoding.is_none() && !decoded.is_unicode() {
        report.assume(&format!("Not UTF-8, so read as {read_as}; --encoding names another"), name);
    }
    Ok(unfenced(unix_lines(decoded.text.into_owned())))
}

/// Valid UTF-8 stays in the memory that it is in.
fn guessed(bytes: Vec<u8>) -> Result<Decoded<'static>> {
    match String::from_utf8(bytes) {
        Ok(mut text) => {
            if text.starts_with('\u{feff}') {
                text.remove(0);
            }
            Ok(Decoded { text: text.into(), ..encoding::decode(b"") })
        }
        Err(error) => {
            let encoding = encoding::guess(error.as_bytes());
            converted(error.into_bytes(), encoding)
        }
    }
}

/// Converts up to the first malformed piece. The bytes shrink as the text grows.
fn converted(bytes: Vec<u8>, encoding: &'static Encoding) -> Result<Decoded<'static>> {
    let mut source = Source::new(bytes, &Budget::default())?;
    let mut decoder = encoding.new_decoder();
    let mut text = String::new();
    let mut is_malformed = false;
    while !source.rest().is_empty() && !is_malformed {
        let length = source.rest().len().min(PIECE);
        let is_last = length == source.rest().len();
        let mut piece = String::with_capacity(decoder.max_utf8_buffer_length(length).unwrap_or(0));
        (_, _, is_malformed) =
            decoder.decode_to_string(&source.rest()[..length], &mut piece, is_last);
        text.push_str(&piece);
        check_size(text.len() as u64)?;
        source.advance(length);
    }
    Ok(Decoded { text: text.into(), encoding: decoder.encoding(), is_malformed })
}

/// Each line end as `\n`. A file that was converted twice has `\r\r\n`.
fn unix_lines(text: String) -> String {
    if !text.contains('\r') {
        return text;
    }
    let mut bytes = text.into_bytes();
    let mut length = 0;
    for at in 0..bytes.len() {
        bytes[length] = match bytes[at..] {
            [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..] => continue,
            [b'\r', ..] => b'\n',
            _ => bytes[at],
        };
        length += 1;
    }
    bytes.truncate(length);
    bytes.shrink_to_fit();
    String::from_utf8(bytes).unwrap_or_default()
}

/// What a Markdown fence holds, with its lines numbered as before. Other text stays as it is.
fn unfenced(mut text: String) -> String {
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    if let Some((_, inside)) = fenced.and_then(|rest| rest.split_once('\n')) {
        let end = text.trim_end().len() - "```".len();
        let line_end = end - inside.len() - 1;
        text.truncate(end);
        text.drain(..line_end);
    }
    text
}

/// Text as it is stored: composed, trimmed, and free of control codes.
pub(super) fn clean(text: &str) -> String {
    cleaned(text).into_owned()
}

/// The same, with no copy of text that is clean already.
pub(super) fn cleaned(text: &str) -> Cow<'_, str> {
    let is_kept = |c: &char| matches!(c, '\n' | '\t') || !(c.is_control() || *c == '\u{feff}');
    // With no early exit, the compiler checks many bytes at once.
    let is_plain = |all, byte| all & matches!(byte, b' '..=b'~' | b'\n' | b'\t');
    if text.bytes().fold(true, is_plain)
        || (text.chars().all(|c| is_kept(&c)) && is_nfc_quick(text.chars()) == IsNormalized::Yes)
    {
        return text.trim().into();
    }
    let text = unix_lines(text.to_owned());
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default();
    let uncoloured = pieces.map(|piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        rest.strip_prefix('m').unwrap_or(piece)
    });
    let letters = std::iter::once(first).chain(uncoloured).flat_map(str::chars);
    letters.filter(is_kept).nfc().collect::<String>().trim().to_owned().into()
}

/// Clean text on one line, with single spaces.
pub(super) fn one_line(text: &str) -> String {
    on_one_line(text.trim().into()).into_owned()
}

/// The same, with no copy of text that is so already.
pub(super) fn on_one_line(text: Cow<'_, str>) -> Cow<'_, str> {
    let mut is_after_space = true;
    let is_plain = text.bytes().all(|byte| {
        let was_after_space = std::mem::replace(&mut is_after_space, byte == b' ');
        byte.is_ascii_graphic() || (is_after_space && !was_after_space)
    });
    if is_plain && !is_after_space {
        return text;
    }
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line.into()
}

/// A name or keyword without its case, width, spaces and punctuation. A bare sign stays itself.
pub(super) fn keyword(text: &str) -> String {
    let word: String = if text.is_ascii() {
        let mut word = text.to_ascii_lowercase();
        word.retain(|c| c.is_ascii_alphanumeric());
        word
    } else {
        text.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    if word.is_empty() { text.trim().trim_end_matches('\u{fe0f}').to_owned() } else { word }
}

/// A keyword without its accents, which people and translators often leave out.
pub(super) fn unaccented(text: &str) -> String {
    let word = keyword(text);
    if word.is_ascii() {
        return word;
    }
    word.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect()
}

/// Whether a word holds one of `parts`, which have spaces between them.
pub(super) fn mentions(word: &str, parts: &str) -> bool {
    parts.split(' ').any(|part| word.contains(part))
}

/// A status as a label, such as `in-progress`.
pub(super) fn slug(text: &str) -> String {
    let words = text.split([' ', '_', '-']).filter(|word| !word.is_empty()).map(keyword);
    words.collect::<Vec<_>>().join("-")
}

/// `text` in two parts, of which the first has at most `limit` characters.
pub(super) fn cut(text: &str, limit: usize) -> (&str, &str) {
    if text.len() <= limit {
        return (text, "");
    }
    text.split_at(text.char_indices().nth(limit).map_or(text.len(), |(at, _)| at))
}
