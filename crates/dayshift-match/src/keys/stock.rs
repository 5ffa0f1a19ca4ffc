//! Lines that a tool prints whatever the bug is.

use std::sync::LazyLock;

use super::generic::{specific_words, words_beyond_jargon};

/// What build tools say after any failure, in lower case. `%` stands for any text.
static TRAILERS: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    include_str!("trailers.txt").lines().map(|line| line.split('%').collect()).collect()
});
/// How test libraries word a failure. The values in it could come from any test.
const COMPARISONS: &[&[&str]] = &[
    &["", "expect(", ""],
    &["", "assertionerror: expected ", ""],
    &["expected ", " to ", ""],
    &["", "expected:", "received:", ""],
    &["", "expected:", "but was:", ""],
    &["", "expected values to be", ""],
    &["", "assertion `left", ""],
    &["", "assertion failed: `(left", ""],
    &["", "assertionerror: assert ", ""],
    &["", "assertionerror: ", " != ", ""],
    &["assert ", ""],
    &["left: ", ""],
    &["right: ", ""],
    &["expected: ", ""],
    &["received: ", ""],
    &["e ", "assert ", ""],
    &["", "got ", " want ", ""],
    &["", "unwrap()` on ", ""],
    &["", "exceeded timeout of ", " for a ", ""],
    &["", "add a timeout value to this test", ""],
    &["", "test timed out ", ""],
    &["", "evaluated to a falsy value", ""],
];
/// A compiler's message says which bug it is only by this many words in the names that it quotes.
const QUOTED_WORDS: usize = 2;
/// How build tools begin a message that has no code.
const TOOL_LABELS: &[&str] = &["error: ", "fatal error: ", "go: ", "npm ERR! ", "npm error "];

/// Whether `text` is `pieces` with anything between them.
fn matches_template(text: &str, pieces: &[&str]) -> bool {
    let Some((last, pieces)) = pieces.split_last() else { return false };
    let Some((first, middle)) = pieces.split_first() else { return text == *last };
    // `contains` is much quicker than finding where, and rules out nearly every line.
    if !middle.iter().all(|piece| text.contains(piece)) {
        return false;
    }
    let rest = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let after = |rest| middle.iter().try_fold(rest, |rest: &str, it| Some(rest.split_once(it)?.1));
    rest.and_then(after).is_some()
}

/// Whether `line` only says that a build or a test run failed.
pub(super) fn is_trailer(line: &str) -> bool {
    let lower = line.trim().to_lowercase();
    TRAILERS.iter().any(|pieces| matches_template(&lower, pieces))
}

/// `text` with an empty line for each trailer.
pub(super) fn without_trailers(text: &str) -> String {
    let kept = text.lines().map(|line| if is_trailer(line) { "" } else { line });
    kept.collect::<Vec<_>>().join("\n")
}

/// Whether many bugs would give this very message, however unusual its words are.
pub(super) fn is_stock(message: &str) -> bool {
    let lower = message.trim().to_lowercase();
    COMPARISONS.iter().any(|pieces| matches_template(&lower, pieces))
        || (has_compiler_code(message) && specific_words(&quoted_names(message)) < QUOTED_WORDS)
        || is_jargon(message.trim())
}

/// Whether a build tool's message has nothing but the tool's own words.
fn is_jargon(message: &str) -> bool {
    TOOL_LABELS.iter().any(|label| message.starts_with(label))
        && words_beyond_jargon(message) == 0
        && specific_words(&quoted_names(message)) == 0
}

/// `E0308` or `TS2322`, where a compiler would put it.
fn has_compiler_code(message: &str) -> bool {
    message.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| {
        let number = word.strip_prefix("E0").filter(|number| number.len() == 3);
        let number = number.or(word.strip_prefix("TS").filter(|number| number.len() >= 4));
        number.is_some_and(super::mask::is_number)
    })
}

/// What stands between quotation marks in `message`.
pub(super) fn quoted_names(message: &str) -> String {
    let mark = if message.contains('`') { '`' } else { '\'' };
    message.split(mark).skip(1).step_by(2).collect::<Vec<_>>().join(" ")
}
