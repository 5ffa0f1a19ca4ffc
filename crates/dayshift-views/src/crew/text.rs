//! What a program printed, as text to read.

use crate::label::escape_controls;

/// `printed` without its colour codes, and with each redrawn line on a line of its own. Any other
/// escape or control character is spelt out, so nothing in it can hide or move any text.
pub fn readable(printed: &str) -> String {
    let mut pieces = printed.split("\u{1b}[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_numbers = piece.trim_start_matches(|it: char| it.is_ascii_digit() || it == ';');
        match after_numbers.strip_prefix('m') {
            Some(rest) => plain += rest,
            None => plain += &format!("\u{1b}[{piece}"),
        }
    }
    let lines = plain.replace("\r\n", "\n").replace('\r', "\n");
    escape_controls(lines.trim_end_matches('\n')).into_owned()
}
