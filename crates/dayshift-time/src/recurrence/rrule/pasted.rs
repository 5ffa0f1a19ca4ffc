//! Content lines as people paste them: indented, all on one line, or just `FREQ=DAILY`.

use crate::icalendar::{self, ContentLine, Unfolded};

const PROPERTIES: [&str; 8] =
    ["DTSTART", "RRULE", "EXDATE", "RDATE", "EXRULE", "DTEND", "BEGIN", "END"];

/// The text's lines, with folded ones joined.
pub(super) fn unfold(text: &str) -> Vec<Unfolded> {
    // A shell hands over `\n` as two characters. In a whole event it is an escape inside a text.
    let text = if text.contains(['\r', '\n']) { text.to_owned() } else { one_per_line(text) };
    let lines: Vec<&str> = text.split(['\r', '\n']).filter(|it| !it.trim().is_empty()).collect();
    // Unless the text is indented, a folded line may well begin with a word in capitals.
    let is_indented = |line: &&str| line.starts_with([' ', '\t']) && starts_timing(line.trim());
    let starts_line = if lines.iter().any(is_indented) { starts_property } else { starts_timing };
    let lines = lines.iter().map(|it| if starts_line(it.trim()) { it.trim_start() } else { it });
    icalendar::unfold(lines.collect::<Vec<_>>().join("\n").as_bytes())
}

/// Reads a line, which may be a rule without its name.
pub(super) fn parse(line: &Unfolded) -> ContentLine<'_> {
    let name = line.text.split([':', ';']).next().unwrap_or_default();
    let is_rule = name.contains('=') && line.text.to_ascii_uppercase().contains("FREQ=");
    if is_rule { ContentLine::new("RRULE", &line.text) } else { line.parse() }
}

fn one_per_line(text: &str) -> String {
    let text = text.replace("\\r", "").replace("\\n", "\n");
    let breaks = |word| [if starts_property(word) { "\n" } else { " " }, word];
    text.split(' ').flat_map(breaks).collect()
}

fn name(text: &str) -> &str {
    text.split_once([':', ';']).map_or("", |(name, _)| name)
}

/// Whether `text` begins with a line that says when, in any letter case.
fn starts_timing(text: &str) -> bool {
    PROPERTIES.iter().any(|known| known.eq_ignore_ascii_case(name(text)))
}

fn starts_property(text: &str) -> bool {
    let is_capitals = name(text).bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'-');
    (is_capitals && name(text).len() > 2) || starts_timing(text)
}
