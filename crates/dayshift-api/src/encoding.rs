//! The one place where a user's bytes become text. The libraries do all of the work.
//!
//! A byte order mark always wins, and is dropped: Windows editors write one before UTF-8, and
//! PowerShell and Excel before UTF-16.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How much [`guess`] looks at, since the detector is far slower than a decoder.
const SAMPLE_BYTES: usize = 1 << 20;
/// How much of that comes before the first byte that is not ASCII.
const CONTEXT_BYTES: usize = 1000;

/// What some bytes say.
#[derive(Debug)]
pub struct Decoded<'a> {
    /// The text, with U+FFFD for each malformed sequence.
    pub text: Cow<'a, str>,
    /// The encoding that it was read in.
    pub encoding: &'static Encoding,
    /// Whether any sequence was malformed.
    pub is_malformed: bool,
}

impl Decoded<'_> {
    /// Whether it was read as UTF-8 or UTF-16.
    pub fn is_unicode(&self) -> bool {
        self.encoding.output_encoding() == encoding_rs::UTF_8
    }

    /// The number of the first line with a malformed sequence, from 1.
    pub fn malformed_line(&self) -> Option<usize> {
        if !self.is_malformed {
            return None;
        }
        let (before, _) = self.text.split_once(char::REPLACEMENT_CHARACTER)?;
        Some(before.matches('\n').count() + 1)
    }
}

/// Reads `bytes` as UTF-8, or as their byte order mark says.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    decode_as(bytes, encoding_rs::UTF_8)
}

/// Reads `bytes` in `encoding`, or as their byte order mark says.
pub fn decode_as<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Decoded<'a> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    Decoded { text, encoding, is_malformed }
}

/// [`decode`] for a stream, which it gives as UTF-8. Malformed UTF-8 passes as it is.
pub fn reader(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// The likeliest encoding of a file that may be in a legacy one. Valid UTF-8 is always UTF-8.
///
/// A legacy file with few accents may be guessed wrongly, so tell the user what was chosen.
pub fn guess(bytes: &[u8]) -> &'static Encoding {
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(CONTEXT_BYTES);
    let end = bytes.len().min(start + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[start..end], end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guessed(bytes: &[u8]) -> Decoded<'_> {
        decode_as(bytes, guess(bytes))
    }

    #[test]
    fn what_spreadsheets_save_reads_rightly_however_short() {
        for word in ["Café", "Größe", "Señor", "5 €", "“Ship” – now", "à faire", "Ação"]
        {
            let text = format!("Task\r\n{word}");
            let marked = format!("\u{feff}{text}");
            let little_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), marked.as_bytes(), &little_endian, &big_endian] {
                for decoded in [decode(bytes), guessed(bytes)] {
                    assert_eq!(decoded.text, text);
                    assert!(decoded.is_unicode());
                }
                assert_eq!(std::io::read_to_string(reader(bytes)).unwrap(), text);
            }
            let (legacy, ..) = encoding_rs::WINDOWS_1252.encode(&text);
            assert_eq!(guessed(&legacy).text, text);
            assert!(!guessed(&legacy).is_unicode());
            assert_eq!(decode(&legacy).malformed_line(), Some(2));
        }
    }

    /// Alone, a pound sign is as likely to be the `Ł` of Windows-1250.
    #[test]
    fn a_legacy_file_that_leaves_its_encoding_open_is_known_to_be_a_guess() {
        assert!(!guessed(b"Task\r\nPay \xa35").is_unicode());
    }

    #[test]
    fn a_long_file_is_judged_from_where_its_ascii_ends() {
        let ascii = "a\n".repeat(SAMPLE_BYTES);
        assert_eq!(guess(ascii.as_bytes()), encoding_rs::UTF_8);
        assert_eq!(guess(&[ascii.as_bytes(), b"Caf\xe9"].concat()), encoding_rs::WINDOWS_1252);
    }

    #[test]
    fn a_sample_that_ends_inside_a_character_is_still_utf_8() {
        let text = "€".repeat(SAMPLE_BYTES / 2);
        assert!(!text.is_char_boundary(SAMPLE_BYTES));
        assert_eq!(guess(text.as_bytes()), encoding_rs::UTF_8);
    }

    #[test]
    fn a_replacement_character_that_was_written_is_not_malformed() {
        assert_eq!(decode("\u{fffd}".as_bytes()).malformed_line(), None);
    }
}
