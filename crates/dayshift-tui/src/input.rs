//! A box to type in, and the names of keys.

use std::ops::Range;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tui_input::InputRequest;

/// Far more than any field takes, so that the service is the one to explain a limit.
const MAX_BYTES: usize = 256 * 1024;

/// A key as the tables of keys spell it: `j`, `G`, `Space`, `Down`, `Ctrl+W`.
pub(crate) fn key_name(key: KeyEvent) -> String {
    let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
    let has_alt = key.modifiers.contains(KeyModifiers::ALT);
    let prefix = match (has_control, has_alt) {
        (true, false) => "Ctrl+",
        (false, true) => "Alt+",
        // Both at once are how Windows reports AltGr.
        _ => "",
    };
    match key.code {
        KeyCode::Char(' ') => format!("{prefix}Space"),
        KeyCode::Char(letter) if prefix.is_empty() => letter.to_string(),
        KeyCode::Char(letter) => format!("{prefix}{}", letter.to_ascii_uppercase()),
        KeyCode::BackTab => "Shift+Tab".to_owned(),
        other => format!("{prefix}{other:?}"),
    }
}

/// A text box. To the library's it adds pasting, a limit, and words that only spaces end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    inner: tui_input::Input,
    is_multiline: bool,
}

impl Input {
    pub(crate) fn new(text: &str) -> Self {
        Self { inner: text.into(), is_multiline: false }
    }

    /// An empty one for Markdown, in which line breaks count.
    pub(crate) fn multiline() -> Self {
        Self { is_multiline: true, ..Self::default() }
    }

    pub(crate) fn text(&self) -> &str {
        self.inner.value()
    }

    pub(crate) fn split_at_cursor(&self) -> (&str, &str) {
        self.text().split_at(self.cursor_byte())
    }

    pub(crate) fn paste(&mut self, text: &str) {
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
        if !self.is_multiline {
            text = text.trim_matches('\n').replace(['\n', '\t'], " ");
        }
        self.insert(&text);
    }

    pub(crate) fn press(&mut self, key: &str) {
        let cursor = self.cursor_byte();
        match key {
            "Left" | "Ctrl+B" => self.request(InputRequest::GoToPrevChar),
            "Right" | "Ctrl+F" => self.request(InputRequest::GoToNextChar),
            "Home" | "Ctrl+A" => self.request(InputRequest::GoToStart),
            "End" | "Ctrl+E" => self.request(InputRequest::GoToEnd),
            "Backspace" | "Ctrl+H" => self.request(InputRequest::DeletePrevChar),
            "Delete" | "Ctrl+D" => self.request(InputRequest::DeleteNextChar),
            "Ctrl+U" => self.request(InputRequest::DeleteFromStart),
            "Ctrl+K" => self.request(InputRequest::DeleteTillEnd),
            "Ctrl+Left" | "Alt+Left" | "Alt+B" => self.move_to(self.word_start()),
            "Ctrl+Right" | "Alt+Right" | "Alt+F" => self.move_to(self.word_end()),
            "Alt+Backspace" | "Ctrl+Backspace" => self.replace(self.word_start()..cursor, ""),
            "Alt+D" | "Ctrl+Delete" => self.replace(cursor..self.word_end(), ""),
            "Alt+Enter" | "Ctrl+J" if self.is_multiline => self.insert("\n"),
            "Space" => self.insert(" "),
            _ if key.chars().count() == 1 => self.insert(key),
            _ => {}
        }
    }

    fn request(&mut self, request: InputRequest) {
        self.inner.handle(request);
    }

    fn cursor_byte(&self) -> usize {
        self.text().chars().take(self.inner.cursor()).map(char::len_utf8).sum()
    }

    // The library's words end at punctuation, which would split `T-12` and `Europe/Berlin`.
    fn word_start(&self) -> usize {
        let (before, _) = self.split_at_cursor();
        before.trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len()
    }

    fn word_end(&self) -> usize {
        let (_, after) = self.split_at_cursor();
        let rest = after.trim_start().trim_start_matches(|c: char| !c.is_whitespace());
        self.text().len() - rest.len()
    }

    fn move_to(&mut self, byte: usize) {
        let characters = self.text()[..byte].chars().count();
        self.request(InputRequest::SetCursor(characters));
    }

    fn insert(&mut self, text: &str) {
        let allowed = text.floor_char_boundary(MAX_BYTES.saturating_sub(self.text().len()));
        let cursor = self.cursor_byte();
        self.replace(cursor..cursor, &text[..allowed]);
    }

    /// In one step, since a request for each character of a long paste would take quadratic time.
    fn replace(&mut self, bytes: Range<usize>, text: &str) {
        let cursor = bytes.start + text.len();
        let mut value = self.inner.value_and_reset();
        value.replace_range(bytes, text);
        self.inner = value.into();
        self.move_to(cursor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_edit_by_grapheme_and_by_word() {
        for (start, keys, expected) in [
            ("a👩‍👩‍👧", "Backspace", "a|"),
            ("e\u{301}日", "Left Left", "|e\u{301}日"),
            ("e\u{301}日", "Home Delete Right Right 本", "日本|"),
            ("one two ", "Alt+Backspace", "one |"),
            ("one two", "Ctrl+Left Ctrl+K", "one |"),
            ("one two", "Ctrl+A Alt+F Ctrl+U", "| two"),
            ("one two", "Home Alt+D End Space", " two |"),
            ("é Europe/Berlin T-12", "Alt+B Alt+Backspace", "é |T-12"),
            ("", "Backspace Delete Left F(1) Alt+Enter", "|"),
        ] {
            let mut input = Input::new(start);
            for key in keys.split(' ') {
                input.press(key);
            }
            let (before, after) = input.split_at_cursor();
            assert_eq!(format!("{before}|{after}"), expected, "{keys}");
        }
    }

    #[test]
    fn a_paste_keeps_its_lines_only_where_they_count() {
        let mut line = Input::default();
        let mut lines = Input::multiline();
        line.paste("a\r\nb\tc\r");
        lines.paste("a\r\nb\r");
        lines.press("Alt+Enter");
        assert_eq!((line.text(), lines.text()), ("a b c", "a\nb\n\n"));
        line.paste(&"é".repeat(MAX_BYTES));
        assert_eq!(line.text().len(), MAX_BYTES - 1);
    }

    #[test]
    fn keys_have_names() {
        use KeyModifiers as Held;
        for (code, held, name) in [
            (KeyCode::Char('G'), Held::SHIFT, "G"),
            (KeyCode::Char('w'), Held::CONTROL, "Ctrl+W"),
            (KeyCode::Char('@'), Held::CONTROL | Held::ALT, "@"),
            (KeyCode::Char(' '), Held::NONE, "Space"),
            (KeyCode::BackTab, Held::SHIFT, "Shift+Tab"),
            (KeyCode::Left, Held::ALT, "Alt+Left"),
        ] {
            assert_eq!(key_name(KeyEvent::new(code, held)), name);
        }
    }
}
