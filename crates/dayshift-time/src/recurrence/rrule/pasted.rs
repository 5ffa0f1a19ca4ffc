//! Content lines as people paste them: indented, all on one line, or just `FREQ=DAILY`.

use crate::icalendar::{self, ContentLine, Unfolded};

const PROPERTIES: [&str; 8] =
    ["DTSTART", "RRULE", "EXDATE", "RDATE", "EXRULE", "DTEND", "BEGIN", "END"];

/// The text's lines, with folded ones joined.
pub(super) fn unfold(text: &str) -> Vec<Unfolded> {
    // A shell hands over `\n` as two characters. In a whole event it is an escape inside a text.
    let text = if text.contains('\n') { text.to_owned() } else { one_per_line(text) };
    let lines: Vec<&str> =
        text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).map(unindented).collect();
    icalendar::unfold(lines.join("\n").as_bytes())
}

/// Reads a line, which may be a rule without its name.
pub(super) fn parse(line: &str) -> ContentLine<'_> {
    let name = line.split([':', ';']).next().unwrap_or(line);
    if name.contains('=') { ContentLine::new("RRULE", line) } else { ContentLine::parse(line) }
}

/// Space before a property's name is indentation, and not a fold.
fn unindented(line: &str) -> &str {
    if starts_property(line.trim()) { line.trim_start() } else { line }
}

fn one_per_line(text: &str) -> String {
    let text = text.replace("\\r", "").replace("\\n", "\n");
    let breaks = |word| [if starts_property(word) { "\n" } else { " " }, word];
    text.split(' ').flat_map(breaks).collect()
}

fn starts_property(text: &str) -> bool {
    let name = text.split_once([':', ';']).map_or("", |(name, _)| name);
    PROPERTIES.iter().any(|known| known.eq_ignore_ascii_case(name))
}
