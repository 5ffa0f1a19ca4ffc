//! A failed test, whichever runner ran it.

use super::Fault;
use crate::keys::generic::specific_words;
use crate::keys::key::{Fact, KeyKind};
use crate::keys::location::Location;
use crate::keys::mask::{gist, mask, one_line};
use crate::words::parts;

/// Many files have a test called `works` or `TestNew`. A name with this many telling words stands
/// by itself.
const NAME_WORDS: usize = 2;
/// A name of this many words, however plain, counts for one more.
const SENTENCE_WORDS: usize = 3;

/// Its line and the values that it compared are left out: they change while the bug stays.
#[derive(Clone, Debug, Default)]
pub(super) struct FailedTest {
    pub(super) runner: &'static str,
    /// Empty if the whole file failed to load.
    pub(super) name: String,
    /// The name with its class and parameters, where a runner may show it without.
    pub(super) full_name: Option<String>,
    pub(super) file: Option<Location>,
    /// Go's package, or Rust's test binary.
    pub(super) package: Option<String>,
    /// The class of the exception.
    pub(super) class: Option<String>,
    pub(super) message: Option<String>,
    pub(super) statement: Option<String>,
    /// Anything else that this runner shows.
    pub(super) facts: Vec<Fact>,
}

impl FailedTest {
    pub(super) fn new(runner: &'static str, name: &str) -> Self {
        Self { runner, name: name.to_owned(), ..Self::default() }
    }

    /// Notes a line such as `KeyError: 'pen'`. Says whether it is one.
    pub(super) fn note_exception(&mut self, line: &str) -> bool {
        let (path, message) = line.split_once(": ").unwrap_or((line.trim_end_matches(':'), ""));
        let class = path.rsplit('.').next().unwrap_or_default();
        let is_class = class.starts_with(char::is_uppercase)
            && path.chars().all(|c| c.is_alphanumeric() || "._<>".contains(c));
        if is_class {
            self.class = Some(class.to_owned());
            // An assertion's message is its values, and a runner may cut any message short.
            let is_whole = class != "AssertionError" && !message.ends_with("...");
            self.message = is_whole.then(|| message.to_owned());
        }
        is_class
    }

    pub(super) fn into_fault(self) -> Fault {
        let is_whole_file = self.name.is_empty();
        let file_name = self.file.as_ref().map(Location::file);
        let name = if is_whole_file { file_name.clone().unwrap_or_default() } else { self.name };
        let is_telling = if is_whole_file {
            self.file.is_some() && self.message.is_some()
        } else {
            let shown = self.full_name.as_ref().unwrap_or(&name);
            let seen_in = self.facts.iter().filter(|fact| fact.name == "file");
            let words = seen_in.map(|fact| specific_words(&fact.value)).sum::<usize>()
                + specific_words(shown)
                + usize::from(parts(shown).len() >= SENTENCE_WORDS);
            self.file.is_some() || self.package.is_some() || words >= NAME_WORDS
        };
        let identity = format!("{}\n{name}", self.runner);
        let message =
            self.message.map(|text| if is_whole_file { mask(&text) } else { gist(&text) });

        let mut facts = Vec::new();
        if let Some(file) = &self.file {
            facts.push(Fact::new("file", file.file()));
            facts.extend(file.path_facts());
        }
        facts.extend(self.package.map(|package| Fact::new("package", package)));
        facts.extend(self.full_name.as_ref().map(|name| Fact::new("test", name)));
        facts.extend(self.class.map(|class| Fact::new("exception", class)));
        facts.extend(message.map(|message| Fact::new("message", message)));
        facts.extend(self.statement.map(|code| Fact::new("statement", one_line(&code))));
        facts.extend(self.facts);
        Fault {
            kind: KeyKind::FailedTest,
            name: self.full_name.unwrap_or(name),
            identities: std::array::from_fn(|_| identity.clone()),
            likeness: identity,
            facts,
            is_telling,
        }
    }
}
