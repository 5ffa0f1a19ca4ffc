//! One file, and what its name and title say that it is.

use super::inline::{self, plain};
use super::outline::{self, Line};
use super::sections::{self, Topic};
use super::tick::State;
use crate::read::links::digest;
use crate::read::text::{cut, keyword, mentions};

/// Files that tell of a project, whatever lists they have.
const ABOUT_THE_PROJECT: [&str; 8] = [
    "readme",
    "changelog",
    "contributing",
    "pullrequesttemplate",
    "issuetemplate",
    "agents",
    "claude",
    "security",
];

/// Parts of the names of files whose lists are not of tasks.
const NO_LISTS: &str = "notes minutes history changes releases glossary authors links index summary \
    contributors credits members maintainers faq references resources contents awesome";

const SPECIFICATIONS: &str =
    "spec specification requirements prd srs stories requisitos anforderungen exigences требования";

pub(super) struct Document<'a> {
    /// Its path from its repository's root. Empty for standard input.
    pub(super) name: &'a str,
    pub(super) lines: Vec<Line<'a>>,
    /// Its first line, if that is a heading or stands for one.
    pub(super) title: String,
}

impl<'a> Document<'a> {
    pub(super) fn new(name: &'a str, text: &'a str) -> Self {
        let lines = outline::lines(text);
        let top = lines.iter().filter(|line| line.kind != outline::Kind::Comment).take(3);
        let title = top.clone().find(|line| line.is_heading());
        let title = title.or_else(|| top.take(1).find(|line| line.kind == outline::Kind::Text));
        let title = title.map(|line| plain(cut(line.text, 200).0)).unwrap_or_default();
        Self { name, lines, title }
    }

    /// Its file's name without the ending, in lower case.
    pub(super) fn stem(&self) -> String {
        let file = self.name.rsplit('/').next().unwrap_or_default();
        file.split('.').next().unwrap_or_default().to_lowercase()
    }

    pub(super) fn is_about_the_project(&self) -> bool {
        ABOUT_THE_PROJECT.contains(&keyword(&self.stem()).as_str())
    }

    /// Whether it calls itself a list of things to do.
    pub(super) fn is_todo_list(&self) -> bool {
        let is_list = |text: &str| {
            matches!(sections::topic(text), Some(Topic::Todo | Topic::Work(State::Open)))
        };
        let starts_as_one =
            |text: &str| is_list(text.split([':', '—', '–']).next().unwrap_or(text));
        // "Todo app" is a product, and "Shop TODO" or "TODO: shop" a list.
        let names_one = |text: &str| {
            let last = text.rsplit([' ', '-', '_']).next().unwrap_or_default();
            starts_as_one(text) || (is_list(last) && last.len() > 3)
        };
        let stem = self.stem();
        // A plan.md is most often a design, so only the title "Plan" counts.
        let is_titled = starts_as_one(&self.title) || keyword(&self.title) == "plan";
        let is_sure = names_one(&stem) || is_titled;
        // The specification of a program for TODOs has such words too.
        let is_likely = names_one(&self.title)
            || stem.split(['-', '_']).any(|word| word == "todo")
            || [&stem, &self.title].iter().any(|it| mentions(&keyword(it), "todolist todofor"));
        !self.is_about_the_project() && (is_sure || (is_likely && !self.is_specification()))
    }

    /// Whether it is a file with nothing but a list and its headings. One of links or people, or with
    /// a name for something else, is none.
    pub(super) fn is_bare_list(&self) -> bool {
        let is_listed = |line: &Line<'_>| {
            line.is_heading() || line.kind == outline::Kind::Item || line.parent.is_some()
        };
        let is_other =
            self.is_about_the_project() || self.is_specification() || self.named_for().is_some();
        let is_plain = |line: &Line<'_>| is_listed(line) && !line.has_box();
        let items = self.lines.iter().filter(|line| line.kind == outline::Kind::Item);
        let links = items
            .clone()
            .filter(|item| item.text.starts_with(['[', '@']) || item.text.starts_with("http"));
        let is_of_links = 2 * links.count() > items.count();
        !self.name.is_empty() && !is_other && !is_of_links && self.lines.iter().all(is_plain)
    }

    /// The word in its name or title that says that its lists are not of tasks.
    pub(super) fn named_for(&self) -> Option<&'static str> {
        let names = [keyword(&self.stem()), keyword(&self.title)];
        NO_LISTS.split(' ').find(|word| names.iter().any(|name| name.contains(word)))
    }

    /// Whether it calls itself a specification.
    pub(super) fn is_specification(&self) -> bool {
        let name = format!("{} {}", self.stem(), self.title.to_lowercase());
        let mut words = name.split(|c: char| !c.is_alphanumeric());
        words.any(|word| SPECIFICATIONS.split(' ').any(|known| known == word))
            || ["要件", "仕様", "需求"].iter().any(|word| name.contains(word))
    }

    /// What its tasks' keys start with, so that those of two plans differ.
    pub(super) fn scope(&self) -> String {
        let name = if self.name.is_empty() { &self.title } else { self.name };
        let is_plain = |c: char| c.is_ascii() && (inline::is_in_word(c) || c == '/');
        if name.len() <= 56 && name.chars().all(is_plain) {
            return name.to_owned();
        }
        let mut tail = Vec::from_iter(name.chars().rev().filter(|c| is_plain(*c)).take(45));
        tail.reverse();
        format!("{}~{}", short_digest(name, 10), String::from_iter(tail))
    }

    /// The name of the spec whose folder it is in, as the start of an id.
    pub(super) fn spec(&self) -> Option<String> {
        let mut folders = self.name.rsplit('/').skip(1);
        let folder = folders.next()?;
        let number = folder.split_once('-').map_or("", |(number, _)| number);
        let is_spec = folders.any(|above| above == "specs") || inline::is_number(number);
        is_spec.then(|| id_prefix(folder))
    }

    /// A requirement's id in the workspace. Each spec has its own `FR-001`.
    pub(super) fn requirement_id(&self, id: &str) -> String {
        self.spec().map_or_else(|| id.to_owned(), |spec| qualified(&spec, id))
    }

    pub(super) fn place(&self, line: usize) -> String {
        if self.name.is_empty() { format!("line {line}") } else { format!("{}:{line}", self.name) }
    }
}

/// `name` in the letters that a requirement's id may have, and told apart from other such names.
pub(super) fn id_prefix(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let prefix = Vec::from_iter(words).join("-");
    if prefix.len() <= 40 && name.is_ascii() && !prefix.is_empty() {
        return prefix;
    }
    let start = cut(&prefix, 33).0.trim_end_matches('-');
    format!("{start}-{}", short_digest(name, 6)).trim_start_matches('-').to_owned()
}

/// The last digits of a digest, which are those that differ for like texts.
pub(super) fn short_digest(text: &str, length: usize) -> String {
    let mut whole = digest(text);
    whole.split_off(whole.len() - length)
}

/// An id behind a prefix, within the 64 characters that it may have.
pub(super) fn qualified(prefix: &str, id: &str) -> String {
    if prefix.len() + id.len() < 64 {
        return format!("{prefix}.{id}");
    }
    format!("{prefix}.{}", digest(id))
}
