//! The service's refusals and warnings, reworded for a screen.
//!
//! The service speaks to agents and to the command line, so it names tools, commands and
//! arguments. A person at a screen has buttons and boxes instead.

mod table;

use dayshift_api::Error;

use self::table::{CAPTIONS, SENTENCES};

/// A refusal and what to try, with no full stop at the end.
pub fn explain(error: &Error) -> String {
    let mut sentences = Vec::new();
    for text in [Some(&error.message), error.hint.as_ref()].into_iter().flatten() {
        sentences.extend(reworded(text));
    }
    sentences.join(". ")
}

/// Those of `warnings` that mean something on a screen, reworded.
pub fn warnings(warnings: &[String]) -> Vec<String> {
    warnings.iter().map(|warning| text(warning)).filter(|text| !text.is_empty()).collect()
}

/// Any of the service's texts. It is empty if it was all for agents.
pub fn text(text: &str) -> String {
    reworded(text).join(". ")
}

fn reworded(text: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    for sentence in split(text) {
        let ours: String = sentence.iter().filter_map(Piece::ours).collect();
        let replacement = SENTENCES.iter().find(|(mention, _)| ours.contains(mention));
        sentences.push(match replacement {
            Some((_, replacement)) => (*replacement).to_owned(),
            None => sentence.iter().map(Piece::reworded).collect(),
        });
    }
    sentences.retain(|sentence| !sentence.is_empty());
    sentences.dedup();
    sentences
}

/// A stretch of a sentence.
enum Piece<'a> {
    Ours(&'a str),
    /// In double quotes, so a user wrote it, and it stays as it is.
    Quoted(&'a str),
}

impl Piece<'_> {
    fn ours(&self) -> Option<&str> {
        match self {
            Self::Ours(text) => Some(text),
            Self::Quoted(_) => None,
        }
    }

    fn reworded(&self) -> String {
        match self {
            Self::Ours(text) => with_quotes(&with_captions(text)),
            Self::Quoted(text) => (*text).to_owned(),
        }
    }
}

/// The sentences of `text`, each in its pieces.
fn split(text: &str) -> Vec<Vec<Piece<'_>>> {
    let mut sentences = Vec::new();
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(at) = [rest.find(['"', '“']), rest.find(". ")].into_iter().flatten().min() {
        let (before, after) = rest.split_at(at);
        pieces.push(Piece::Ours(before));
        if let Some(next) = after.strip_prefix(". ") {
            sentences.push(std::mem::take(&mut pieces));
            rest = next;
        } else {
            let (quoted, next) = after.split_at(quoted_length(after));
            pieces.push(Piece::Quoted(quoted));
            rest = next;
        }
    }
    pieces.push(Piece::Ours(rest));
    sentences.push(pieces);
    sentences
}

/// How many bytes the quotation has with which `text` starts.
fn quoted_length(text: &str) -> usize {
    let closing = if text.starts_with('“') { '”' } else { '"' };
    let mut is_escaped = false;
    for (at, letter) in text.char_indices().skip(1) {
        if letter == closing && !is_escaped {
            return at + letter.len_utf8();
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    text.len()
}

/// With each argument's name replaced by what screens call it.
fn with_captions(text: &str) -> String {
    let is_boundary = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let mut reworded = String::new();
    for piece in text.split_inclusive(is_boundary) {
        let word = piece.trim_end_matches(is_boundary);
        let caption = CAPTIONS.iter().find(|(name, _)| *name == word);
        reworded += caption.map_or(word, |(_, caption)| caption);
        reworded += &piece[word.len()..];
    }
    reworded
}

/// With quotation marks for each pair of backticks.
fn with_quotes(text: &str) -> String {
    let mut reworded = text.to_owned();
    while reworded.matches('`').count() >= 2 {
        reworded = reworded.replacen('`', "“", 1).replacen('`', "”", 1);
    }
    reworded
}
