//! A box to type in, and the names of keys.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use unicode_segmentation::UnicodeSegmentation;

/// Far more than any field takes, so that the service is the one to explain a limit.
const MAX_BYTES: usize = 256 * 1024;

/// A key as the tables of keys spell it: `j`, `G`, `Space`, `Down`, `Ctrl+W`.
pub(crate) fn key_name(key: KeyEvent) -> String {
    let held = [KeyModifiers::CONTROL, KeyModifiers::ALT].map(|it| key.modifiers.contains(it));
    let prefix = match held {
        [true, false] => "Ctrl+",
        [false, true] => "Alt+",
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

/// Text with a cursor, which moves by whole graphemes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Input {
    text: String,
    cursor: usize,
    keeps_lines: bool,
}

impl Input {
    pub(crate) fn new(text: &str) -> Self {
        Self { text: text.to_owned(), cursor: text.len(), keeps_lines: false }
    }

    /// An empty one for Markdown, in which line breaks count.
    pub(crate) fn for_lines() -> Self {
        Self { keeps_lines: true, ..Self::default() }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// What stands before the cursor, and what after.
    pub(crate) fn halves(&self) -> (&str, &str) {
        self.text.split_at(self.cursor)
    }

    pub(crate) fn paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        match self.keeps_lines {
            true => self.insert(&text),
            false => self.insert(&text.trim_matches('\n').replace(['\n', '\t'], " ")),
        }
    }

    pub(crate) fn press(&mut self, key: &str) {
        let (before, after) = self.halves();
        let here = self.cursor;
        let end = self.text.len();
        let left = here - before.graphemes(true).next_back().map_or(0, str::len);
        let right = here + after.graphemes(true).next().map_or(0, str::len);
        let word_left = before.trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len();
        let word_right =
            end - after.trim_start().trim_start_matches(|c: char| !c.is_whitespace()).len();
        match key {
            "Left" | "Ctrl+B" => self.cursor = left,
            "Right" | "Ctrl+F" => self.cursor = right,
            "Ctrl+Left" | "Alt+Left" | "Alt+B" => self.cursor = word_left,
            "Ctrl+Right" | "Alt+Right" | "Alt+F" => self.cursor = word_right,
            "Home" | "Ctrl+A" => self.cursor = 0,
            "End" | "Ctrl+E" => self.cursor = end,
            "Backspace" | "Ctrl+H" => self.remove(left, here),
            "Delete" | "Ctrl+D" => self.remove(here, right),
            "Alt+Backspace" | "Ctrl+Backspace" => self.remove(word_left, here),
            "Alt+D" | "Ctrl+Delete" => self.remove(here, word_right),
            "Ctrl+U" => self.remove(0, here),
            "Ctrl+K" => self.remove(here, end),
            "Alt+Enter" | "Ctrl+J" if self.keeps_lines => self.insert("\n"),
            "Space" => self.insert(" "),
            _ if key.chars().count() == 1 => self.insert(key),
            _ => {}
        }
    }

    fn insert(&mut self, text: &str) {
        let text = &text[..text.floor_char_boundary(MAX_BYTES.saturating_sub(self.text.len()))];
        self.text.insert_str(self.cursor, text);
        self.cursor += text.len();
    }

    fn remove(&mut self, from: usize, to: usize) {
        self.text.replace_range(from..to, "");
        self.cursor = from;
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
            ("", "Backspace Delete Left F(1) Alt+Enter", "|"),
        ] {
            let mut input = Input::new(start);
            keys.split(' ').for_each(|key| input.press(key));
            let (before, after) = input.halves();
            assert_eq!(format!("{before}|{after}"), expected, "{keys}");
        }
    }

    #[test]
    fn a_paste_keeps_its_lines_only_where_they_count() {
        let mut line = Input::default();
        let mut lines = Input::for_lines();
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
