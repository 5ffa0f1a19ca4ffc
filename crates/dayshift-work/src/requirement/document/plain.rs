//! Titles, scopes, criteria and evidence: plain text, in which only `code` is markup.

/// A line's pieces, each with whether it is code. Backticks that do not pair up are text.
pub(super) fn pieces(line: &str) -> Vec<(&str, bool)> {
    if line.contains("``") || line.matches('`').count() % 2 == 1 {
        return vec![(line, false)];
    }
    line.split('`').zip([false, true].into_iter().cycle()).collect()
}

/// One line of Markdown that shows `text` as it is.
pub(super) fn escape(text: &str) -> String {
    let piece = |(piece, is_code)| if is_code { format!("`{piece}`") } else { escape_text(piece) };
    let line = |line| pieces(line).into_iter().map(piece).collect::<String>();
    text.split('\n').map(line).collect::<Vec<_>>().join("<br>")
}

/// Escapes only what could be markup, so that paths and names stay easy to read and to search.
fn escape_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    let mut before = ' ';
    while let Some(letter) = letters.next() {
        let after = letters.peek().copied();
        let is_markup = match letter {
            '\\' | '`' | '*' | '[' | '~' => true,
            '_' => !(before.is_alphanumeric() && after.is_some_and(char::is_alphanumeric)),
            '#' => after.is_none(),
            _ => false,
        };
        match letter {
            // Not every renderer takes a backslash before these.
            '<' if after != Some(' ') => escaped.push_str("&lt;"),
            '&' if after != Some(' ') => escaped.push_str("&amp;"),
            _ if is_markup => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
        before = letter;
    }
    escaped
}

/// The text that [`escape`] was given.
pub(super) fn unescape(markdown: &str) -> String {
    let mut text = String::with_capacity(markdown.len());
    let mut rest = markdown;
    while let Some(at) = rest.find(['\\', '`', '<', '&']) {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let (shown, length) = match rest.as_bytes() {
            [b'\\', sign, ..] if sign.is_ascii_punctuation() => (&rest[1..2], 2),
            [b'<', b'b', b'r', b'>', ..] => ("\n", 4),
            [b'&', b'l', b't', b';', ..] => ("<", 4),
            [b'&', b'a', b'm', b'p', b';', ..] => ("&", 5),
            [b'`', ..] => {
                let length = rest[1..].find('`').map_or(1, |inside| inside + 2);
                (&rest[..length], length)
            }
            _ => (&rest[..1], 1),
        };
        text.push_str(shown);
        rest = &rest[length..];
    }
    text + rest
}
