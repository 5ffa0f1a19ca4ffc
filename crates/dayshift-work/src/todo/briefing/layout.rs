//! Fitting a briefing's sections into its size.

use crate::transaction::page;

/// Counted as JSON has it, which is no less than the text itself.
pub(super) const MAX_BYTES: usize = 4000;
/// The least that an entry is cut to. With less room, entries are left out.
const MIN_ENTRY_BYTES: usize = 100;

pub(super) struct Section {
    heading: &'static str,
    /// How much of the room each entry gets, beside the other sections'.
    weight: usize,
    /// Those that matter most come first.
    entries: Vec<String>,
    /// Whether there are more than those.
    has_more: bool,
}

impl Section {
    /// A section with the first `limit` of `entries`.
    pub(super) fn new(
        heading: &'static str,
        weight: usize,
        limit: usize,
        entries: Vec<String>,
    ) -> Self {
        let has_more = entries.len() > limit;
        let entries = entries.iter().take(limit).map(|entry| indented(entry)).collect();
        Self { heading, weight, entries, has_more }
    }
}

/// Every later line is indented, so that no text can pass for a heading of the briefing.
fn indented(entry: &str) -> String {
    let line_ends = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    let lines = entry.split(line_ends).map(str::trim_end).filter(|line| !line.is_empty());
    Vec::from_iter(lines).join("\n  ")
}

/// The whole, with the longest entries cut until it fits.
pub(super) fn fit(title: &str, sections: &mut [Section]) -> String {
    let title = page::shortened(&indented(title).replace("\n  ", " "), 200);
    let fits = |text: &String| page::json_size(text) <= MAX_BYTES;
    let mut text = render(&title, sections, MAX_BYTES);
    if fits(&text) {
        return text;
    }
    let shares = Vec::from_iter((MIN_ENTRY_BYTES..MAX_BYTES).step_by(25));
    let fitting = shares.partition_point(|share| fits(&render(&title, sections, *share)));
    let share = shares[fitting.saturating_sub(1)];
    loop {
        text = render(&title, sections, share);
        match sections.iter_mut().max_by_key(|section| section.entries.len()) {
            Some(longest) if !fits(&text) => {
                longest.entries.pop();
                longest.has_more = true;
            }
            _ => return text,
        }
    }
}

fn render(title: &str, sections: &[Section], share: usize) -> String {
    let mut text = format!("# {title}");
    for section in sections.iter().filter(|section| !section.entries.is_empty()) {
        text += &format!("\n\n## {}", section.heading);
        for entry in &section.entries {
            text += &format!("\n- {}", page::shortened(entry, share * section.weight));
        }
        if section.has_more {
            text += "\n- More is left out. See todo_get.";
        }
    }
    text
}
