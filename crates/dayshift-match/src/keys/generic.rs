//! Telling what is specific to one bug from what any report might say.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::words::{is_unspaced, parts};

/// English glue, the words of issue templates, and those of the runtimes' stock errors.
static GENERIC: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("generic.txt").split_whitespace().collect());

/// What compilers, Go's runtime and package managers say of any project.
static JARGON: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("jargon.txt").split_whitespace().collect());

/// How many different words of `text` could point at one bug.
pub(super) fn specific_words(text: &str) -> usize {
    words_outside(&[&GENERIC], text)
}

/// The same for a build tool's message.
pub(super) fn words_beyond_jargon(text: &str) -> usize {
    words_outside(&[&GENERIC, &JARGON], text)
}

fn words_outside(lists: &[&HashSet<&str>], text: &str) -> usize {
    let is_generic = |word: &str| {
        let stems = ["", "s", "es", "d", "ed", "ing"].map(|ending| word.strip_suffix(ending));
        stems.into_iter().flatten().any(|stem| lists.iter().any(|list| list.contains(stem)))
    };
    let words: HashSet<String> = parts(text).into_iter().map(str::to_lowercase).collect();
    let chars = words.iter().filter(|word| word.starts_with(is_unspaced)).count();
    let spelled = words.iter().filter(|word| {
        word.chars().nth(1).is_some() && word.starts_with(char::is_alphabetic) && !is_generic(word)
    });
    spelled.count() + chars / 3
}

/// Whether `text` has a telling name from code, such as `OrderService`, other than an error's.
pub(super) fn names_code(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| {
        let is_class = ["Error", "Exception"].iter().any(|end| word.ends_with(end));
        !is_class && word.is_ascii() && parts(word).len() > 1 && specific_words(word) > 0
    })
}

/// `body` without the headings, comments, check boxes and empty fields of a form.
pub(super) fn without_template(body: &str) -> String {
    let mut pieces = body.split("<!--");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    text.extend(pieces.map(|piece| piece.split_once("-->").map_or(piece, |(_, after)| after)));
    let is_form = |line: &str| {
        ["# ", "##", "- [", "* ["].iter().any(|mark| line.starts_with(mark))
            || (line.starts_with("**") && line.ends_with("**"))
            || line.ends_with(':')
            || line.contains("[e.g.")
    };
    text.lines().filter(|line| !is_form(line.trim())).collect::<Vec<_>>().join("\n")
}
