//! An operation's examples as command lines, for its help and for the reference.
//!
//! This is shared with the tests that write the reference, and is no promise to others.

use dayshift_api::Entry;
use serde_json::{Map, Value};

use super::operation;

/// Help would wrap a longer line, which then could not be pasted.
const WIDEST: usize = 96;

/// The words of `example`, which is JSON, after `dayshift`.
pub fn words(entry: &Entry, example: &str) -> Vec<String> {
    let (group, name) = entry.command_words();
    let mut words: Vec<_> = group.into_iter().chain([name]).collect();
    let mut arguments: Map<String, Value> = serde_json::from_str(example).unwrap_or_default();
    let input = entry.input_schema();
    // A list of texts is given one at a time, and anything else as it is.
    let values = |name: &str, value: Value| {
        let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let is_texts = input["properties"][name]["items"]["type"] == "string";
        match value.as_array().filter(|_| is_texts) {
            Some(items) => items.iter().map(word).collect(),
            None => vec![word(&value)],
        }
    };
    let positional = entry.spec.positional.iter();
    let given = positional.map_while(|name| Some(values(name, arguments.shift_remove(*name)?)));
    words.extend(given.flatten());
    for (name, value) in arguments {
        let flag = format!("--{}", operation::hyphenated(&name));
        match value {
            Value::Bool(true) => words.push(flag),
            _ => words.extend(values(&name, value).into_iter().flat_map(|it| [flag.clone(), it])),
        }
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
