//! Keeping stored text from steering the terminal that shows it.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether `character` makes the text around it read in another order.
pub const fn is_bidi_override(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The same JSON value, with escapes for the controls that JSON allows raw: DEL, the C1 controls
/// and bidirectional overrides. They can stand only inside strings, so nothing is parsed.
///
/// ```
/// let json = dayshift_api::terminal::escape_json("[\"é\u{9b}2J\u{7f}\u{202e}\"]");
/// assert_eq!(json, r#"["é\u009b2J\u007f\u202e"]"#);
/// ```
pub fn escape_json(json: &str) -> Cow<'_, str> {
    let is_control =
        |character: char| matches!(character, '\u{7f}'..='\u{9f}') || is_bidi_override(character);
    if !json.contains(is_control) {
        return json.into();
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if is_control(character) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// `word` as a POSIX shell must be given it, to pass it on as one argument.
///
/// ```
/// use dayshift_api::terminal::shell_word;
///
/// assert_eq!(shell_word("shop-2"), "shop-2");
/// assert_eq!(shell_word("Ann's $HOME"), r"'Ann'\''s $HOME'");
/// ```
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_/:.+,".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}
