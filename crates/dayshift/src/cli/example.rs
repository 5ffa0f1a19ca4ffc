//! An operation's examples as command lines, for its help and for the reference.
//!
//! This is shared with the tests that write the reference, and is no promise to others.

use dayshift_service::Entry;
use serde_json::{Map, Value};

use super::operation;

/// Help would wrap a longer line, which then could not be pasted.
const WIDEST: usize = 96;

/// The words of `example`, which is JSON, after `dayshift`.
pub fn words(entry: &Entry, example: &str) -> Vec<String> {
    let (group, name) = operation::words(entry);
    let mut words = Vec::from_iter(group.into_iter().chain([name]));
    let mut arguments: Map<String, Value> = serde_json::from_str(example).unwrap_or_default();
    let word = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let positional = entry.spec.positional.iter();
    words.extend(positional.map_while(|name| arguments.shift_remove(*name)).map(word));
    for (name, value) in arguments {
        words.push(format!("--{}", operation::hyphenated(&name)));
        words.extend((value != true).then(|| word(value)));
    }
    words
}

/// The same as a line for a shell.
pub fn line(entry: &Entry, example: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_/:.+,".contains(&byte);
    let quoted = |word: String| match word {
        _ if !word.is_empty() && word.bytes().all(is_plain) => word,
        _ if word.contains(['\n', '\'']) => {
            format!("$'{}'", word.replace('\'', "\\'").replace('\n', "\\n"))
        }
        _ => format!("'{word}'"),
    };
    let words = words(entry, example).into_iter().map(quoted);
    words.fold("dayshift".to_owned(), |line, word| line + " " + &word)
}

/// The examples that have arguments and fit on a line, under a heading.
pub(super) fn for_help(entry: &Entry) -> Option<String> {
    let examples = entry.spec.examples.iter().filter(|example| **example != "{}");
    let lines = examples.map(|example| line(entry, example)).filter(|line| line.len() <= WIDEST);
    let lines = lines.reduce(|all, line| format!("{all}\n  {line}"))?;
    Some(format!("Examples:\n  {lines}"))
}
