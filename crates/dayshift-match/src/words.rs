//! Cutting text into words.

use std::hash::Hasher;

use fnv::FnvHasher;

/// Whether `c` belongs to a script that is written without spaces: Thai, kana or Han.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}')
}

/// The words in `text`, with identifiers cut up: `HTTPServer.max_age` has four.
pub(crate) fn parts(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let mut start = 0;
        let mut before = ' ';
        let mut chars = run.char_indices().peekable();
        while let Some((at, c)) = chars.next() {
            let opens_word = chars.peek().is_some_and(|(_, next)| next.is_lowercase());
            let hump = c.is_uppercase() && (before.is_lowercase() || opens_word);
            if at > start && (hump || is_unspaced(c) || is_unspaced(before)) {
                parts.push(&run[start..at]);
                start = at;
            }
            before = c;
        }
        parts.push(&run[start..]);
    }
    parts
}

/// FNV-1a, 64 bits. Its values are stored, so it never changes.
pub(crate) fn hash(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}
