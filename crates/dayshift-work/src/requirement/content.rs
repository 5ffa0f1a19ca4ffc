//! What a requirement says, in the one form that is stored and written.

use dayshift_api::requirement::{Criterion, Kind};
use dayshift_api::{Code, Error, Result};
use dayshift_store::{AsJson, record};
use pulldown_cmark::{Event, Parser};
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

pub(super) const MAX_CRITERIA: usize = 100;
pub(super) const MAX_CRITERION: usize = 2000;

record! {
    /// The part of a requirement that its document holds, apart from its id and links.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    pub(super) struct Content {
        pub(super) kind: Kind,
        pub(super) title: String,
        pub(super) scope: Option<String>,
        pub(super) body: String,
        #[column(AsJson)]
        pub(super) criteria: Vec<Criterion>,
    }
}

impl Content {
    /// All its text, for searching.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        let criteria =
            self.criteria.iter().flat_map(|it| [&it.text].into_iter().chain(&it.evidence));
        let own = [&self.title, &self.body].into_iter().chain(&self.scope);
        own.chain(criteria).map(String::as_str)
    }

    /// What it counts for against the workspace's limit. Each text brings some markup.
    pub(super) fn bytes(&self) -> i64 {
        self.texts().map(|text| text.len() as i64 + 20).sum()
    }

    /// Names this very content. Documents in repositories hold it, so it must never change.
    pub(super) fn digest(&self) -> String {
        let criteria =
            Vec::from_iter(self.criteria.iter().map(|it| (&it.text, &it.evidence, it.met)));
        short_digest(&json!([self.kind, self.title, self.scope, self.body, criteria]).to_string())
    }

    /// The fields as history shows them.
    pub(super) fn snapshot(&self) -> Value {
        json!({
            "kind": self.kind,
            "title": self.title,
            "scope": self.scope,
            "body": self.body,
            "acceptance_criteria": self.criteria,
        })
    }

    /// Holds it to the limits of `requirement_save`, wherever it came from.
    pub(super) fn check(&self) -> Result<()> {
        if self.title.is_empty() {
            return Err(Error::invalid("title", "A new requirement needs a title"));
        }
        let length = |text: &String| text.chars().count();
        let longest =
            self.criteria.iter().flat_map(|it| [&it.text].into_iter().chain(&it.evidence));
        let limits = [
            ("title", length(&self.title), 500, "characters"),
            ("scope", self.scope.as_ref().map_or(0, length), 500, "characters"),
            ("body", length(&self.body), 50_000, "characters"),
            ("acceptance_criteria", self.criteria.len(), MAX_CRITERIA, "items"),
            (
                "acceptance_criteria",
                longest.map(length).max().unwrap_or(0),
                MAX_CRITERION,
                "characters",
            ),
        ];
        match limits.into_iter().find(|(_, count, limit, _)| count > limit) {
            Some((field, count, limit, things)) => {
                let message =
                    format!("There are {count} {things} in {field}, and the limit is {limit}");
                Err(Error::new(Code::LimitExceeded, message).with_field(field))
            }
            None => Ok(()),
        }
    }
}

pub(super) fn short_digest(text: &str) -> String {
    crate::digest::sha256(text, 6)
}

pub(super) fn unix_lines(text: &str) -> String {
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Composed text with Unix line ends and no control codes.
fn clean(text: &str) -> String {
    let mut text = unix_lines(text);
    text.retain(|c| matches!(c, '\n' | '\t') || !(c.is_control() || c == '\u{feff}'));
    if unicode_normalization::is_nfc(&text) { text } else { text.nfc().collect() }
}

fn trim_lines(text: &str) -> Option<String> {
    let lines = Vec::from_iter(text.split('\n').map(str::trim_end)).join("\n");
    Some(lines.trim_matches('\n').to_owned()).filter(|text| !text.is_empty())
}

/// One line with single spaces, unless nothing is left.
pub(super) fn line(text: &str) -> Option<String> {
    trim_lines(&Vec::from_iter(clean(text).split_whitespace()).join(" "))
}

/// Lines with no space at their ends or around them all, unless nothing is left.
pub(super) fn lines(text: &str) -> Option<String> {
    trim_lines(clean(text).trim_start())
}

/// Markdown with no space at its lines' ends, unless nothing is left.
pub(super) fn markdown(text: &str) -> Option<String> {
    let text = clean(text);
    if !text.contains("  \n") {
        return trim_lines(&text);
    }
    // A line break made of spaces becomes the kind that can be seen.
    let mut kept = String::new();
    let mut from = 0;
    for (event, range) in Parser::new(&text).into_offset_iter() {
        if event == Event::HardBreak && text[range.clone()].starts_with([' ', '\t']) {
            kept.extend([&text[from..range.start], "\\\n"]);
            from = range.end;
        }
    }
    trim_lines(&(kept + &text[from..]))
}
