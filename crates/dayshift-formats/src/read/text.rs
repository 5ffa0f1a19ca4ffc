//! From bytes to clean text.

use dayshift_api::Result;
use dayshift_api::encoding::{self, Encoding};
use dayshift_time::text::quoted;
use unicode_normalization::UnicodeNormalization;

use super::{Options, refusal};
use crate::Report;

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
    bytes: &[u8],
    options: &Options,
    name: &str,
    report: &mut Report,
) -> Result<String> {
    if let Some((_, kind, hint)) = OTHER_KINDS.iter().find(|(mark, ..)| bytes.starts_with(mark)) {
        return Err(refusal(format!("Cannot read {name}: it is {kind}")).with_hint(*hint));
    }
    let encoding = match &options.encoding {
        Some(label) => Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            refusal(format!("{} is not an encoding", quoted(label)))
                .with_hint("Use a name such as utf-8, windows-1252 or shift_jis")
        })?,
        None => encoding::guess(bytes),
    };
    let decoded = encoding::decode_as(bytes, encoding);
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
    let text = decoded.text;
    let text = if text.contains('\r') { unix_lines(&text) } else { text.into_owned() };
    Ok(unfenced(&text).unwrap_or(text))
}

fn unix_lines(text: &str) -> String {
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// What a Markdown fence holds, with its lines numbered as before.
fn unfenced(text: &str) -> Option<String> {
    let (_, inside) = text.trim().strip_prefix("```")?.strip_suffix("```")?.split_once('\n')?;
    Some(format!("\n{inside}"))
}

/// Text as it is stored: composed, trimmed, and free of control codes.
pub(super) fn clean(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return text.trim().to_owned();
    }
    let text = unix_lines(text);
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default();
    let uncoloured = pieces.map(|piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        rest.strip_prefix('m').unwrap_or(piece)
    });
    let letters = std::iter::once(first).chain(uncoloured).flat_map(str::chars);
    let kept =
        letters.filter(|c| matches!(c, '\n' | '\t') || !(c.is_control() || *c == '\u{feff}'));
    kept.nfc().collect::<String>().trim().to_owned()
}

/// Clean text on one line, with single spaces.
pub(super) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A name or keyword without its case, width, spaces and punctuation. A bare sign stays itself.
pub(super) fn keyword(text: &str) -> String {
    let word: String = if text.is_ascii() {
        text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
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
