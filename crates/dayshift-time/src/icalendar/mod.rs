//! The syntax of iCalendar (RFC 5545, section 3.1): content lines, folding, escaping and
//! components.
//!
//! What the lines mean is for the caller to say.
//!
//! ```
//! use dayshift_time::icalendar::{ContentLine, unfold};
//!
//! let lines = unfold(b"BEGIN:VEVENT\r\ndtstart;TZID=Asia/Tokyo:2026\r\n 0105T090000\r\n");
//! let start = ContentLine::parse(&lines[1].text);
//! assert_eq!(lines[1].number, 2);
//! assert_eq!(start.name, "DTSTART");
//! assert_eq!(start.parameter("TZID"), Some("Asia/Tokyo"));
//! assert_eq!(start.value, "20260105T090000");
//! ```

mod component;

pub use self::component::{Component, Components, latest_versions, whole_day_of};

const MAX_LINE_BYTES: usize = 75;

/// A line with its continuations joined to it.
#[derive(Debug)]
pub struct Unfolded {
    /// Where it starts in the file, from 1.
    pub number: usize,
    /// Its text, without the line end.
    pub text: String,
}

impl Unfolded {
    /// Splits it into its name, parameters and value.
    pub fn parse(&self) -> ContentLine<'_> {
        ContentLine { number: self.number, ..ContentLine::parse(&self.text) }
    }
}

/// The lines of `utf8` that are not empty.
///
/// It takes bytes because some programs fold in the middle of a character.
pub fn unfold(utf8: &[u8]) -> Vec<Unfolded> {
    let line_end = if utf8.contains(&b'\n') { b'\n' } else { b'\r' };
    let mut lines: Vec<(usize, Vec<u8>)> = Vec::new();
    for (number, line) in (1..).zip(utf8.split(|byte| *byte == line_end)) {
        let line = line.split(|byte| *byte == b'\r').next().unwrap_or_default();
        match (line, lines.last_mut()) {
            ([], _) => {}
            ([b' ' | b'\t', rest @ ..], Some((_, unfolded))) => unfolded.extend_from_slice(rest),
            _ => lines.push((number, line.to_vec())),
        }
    }
    lines
        .into_iter()
        .map(|(number, line)| Unfolded { number, text: String::from_utf8_lossy(&line).into() })
        .collect()
}

/// `line` with its line end, in parts of at most 75 bytes that are never cut inside a character.
pub fn fold(mut line: &str) -> String {
    let mut text = String::new();
    let mut room = MAX_LINE_BYTES;
    while line.len() > room {
        let (part, rest) = line.split_at(line.floor_char_boundary(room));
        text.extend([part, "\r\n "]);
        line = rest;
        room = MAX_LINE_BYTES - 1;
    }
    text + line + "\r\n"
}

/// `text` as the value of a line.
pub fn escape(text: &str) -> String {
    let text = text.replace('\\', r"\\").replace(';', r"\;").replace(',', r"\,");
    text.replace("\r\n", "\n").replace(['\r', '\n'], r"\n")
}

/// The text that a line's `value` stands for.
pub fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut characters = value.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        match characters.next() {
            Some('n' | 'N') => text.push('\n'),
            Some(escaped) => text.push(escaped),
            None => {}
        }
    }
    text
}

/// One unfolded line, such as `DTSTART;TZID=Asia/Tokyo:20260105T090000`.
#[derive(Debug)]
pub struct ContentLine<'a> {
    /// Where it starts in its file, or 0 if it comes from none.
    pub number: usize,
    /// In capitals.
    pub name: String,
    parameters: &'a str,
    /// Empty if the line has no colon.
    pub value: &'a str,
}

impl<'a> ContentLine<'a> {
    /// A line with no parameters.
    pub fn new(name: &str, value: &'a str) -> Self {
        Self {
            number: 0,
            name: name.trim().to_ascii_uppercase(),
            parameters: "",
            value: value.trim(),
        }
    }

    /// Splits a line into its name, parameters and value.
    pub fn parse(line: &'a str) -> Self {
        // A zone's name may hold a colon, and may lack its quotes: "(UTC+01:00) Amsterdam, Berlin".
        let mut in_quotes = false;
        let mut in_brackets = false;
        let starts_value = |character| {
            match character {
                '"' => in_quotes = !in_quotes,
                '(' | ')' if !in_quotes => in_brackets = character == '(',
                _ => {}
            }
            character == ':' && !in_quotes && !in_brackets
        };
        let (head, value) = line.split_once(starts_value).unwrap_or((line, ""));
        let (name, parameters) = head.split_once(';').unwrap_or((head, ""));
        Self { parameters, ..Self::new(name, value) }
    }

    /// The items of a value that is a list, without blank ones.
    pub fn values(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.value.split(',').map(str::trim).filter(|item| !item.is_empty())
    }

    /// The value of the parameter `name`, without its quotes.
    pub fn parameter(&self, name: &str) -> Option<&'a str> {
        let mut in_quotes = false;
        let ends_parameter = move |character| {
            in_quotes ^= character == '"';
            character == ';' && !in_quotes
        };
        let mut pairs = self.parameters.split(ends_parameter).filter_map(|it| it.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
        Some(value.trim().trim_matches('"'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back() {
        let text = format!("a;b,c\\n\nd: {}", "é".repeat(80));
        let written = fold(&format!("SUMMARY:{}", escape(&text)));
        assert!(written.split("\r\n").all(|line| line.len() <= MAX_LINE_BYTES));
        let lines = unfold(written.as_bytes());
        assert_eq!(lines.len(), 1);
        assert_eq!(unescape(ContentLine::parse(&lines[0].text).value), text);
        assert_eq!(unescape(r"cut short\"), "cut short");
    }

    #[test]
    fn a_colon_in_a_parameter_does_not_start_the_value() {
        for (line, zone) in [
            (r#"DTSTART;TZID="a:b (c":20260105"#, "a:b (c"),
            ("DTSTART;VALUE=DATE;tzid=(UTC+01:00) Bern:20260105", "(UTC+01:00) Bern"),
        ] {
            let parsed = ContentLine::parse(line);
            assert_eq!(parsed.parameter("TZID"), Some(zone));
            assert_eq!(parsed.value, "20260105");
        }
    }
}
