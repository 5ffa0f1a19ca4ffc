//! Characters that would keep a reviewer from seeing what a line says.

use dayshift_api::terminal::is_bidi_override;

/// A part of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Text that shows as what it is.
    Text(&'a str),
    /// The name of a character that does not show, or reorders those around it: `U+202E`.
    Hidden(String),
}

/// `text`, with each control, invisible or reordering character set apart. Tabs are text.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    for part in text.split_inclusive(is_hidden) {
        let hidden = part.chars().next_back().filter(|last| is_hidden(*last));
        let shown = &part[..part.len() - hidden.map_or(0, char::len_utf8)];
        if !shown.is_empty() {
            pieces.push(Piece::Text(shown));
        }
        pieces.extend(hidden.map(name).map(Piece::Hidden));
    }
    pieces
}

fn name(character: char) -> String {
    match character {
        '\r' => "CR".to_owned(),
        _ => format!("U+{:04X}", u32::from(character)),
    }
}

fn is_hidden(character: char) -> bool {
    let is_invisible = matches!(
        character,
        // The soft hyphen, marks of direction, zero-width signs and line separators.
        '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}' | '\u{2029}'
        | '\u{2060}'..='\u{206f}' | '\u{feff}'
        // Hangul fillers, which are blank and yet may stand in a name.
        | '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}'
        // Tags and the later variation selectors, which can spell out a hidden text.
        | '\u{e0000}'..='\u{e01ef}'
    );
    is_invisible || is_bidi_override(character) || (character.is_control() && character != '\t')
}
