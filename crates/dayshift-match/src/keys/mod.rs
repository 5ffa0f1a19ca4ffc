//! The evidence on which reports merge by themselves.
//!
//! Keys are stored. A change to any rule here needs a migration that derives them again.

mod bundle;
mod clean;
mod error;
mod frame;
mod generic;
mod key;
mod location;
mod mask;
mod stock;
#[cfg(test)]
mod tests;
mod tools;
mod trace;

use self::clean::{clean, unwrapped};
use self::generic::{specific_words, without_template};
use self::key::Fact;
pub use self::key::{Detail, Key, KeyKind};
use self::location::Location;
use self::mask::{mask, one_line};
use self::stock::{is_stock, is_trailer, without_trailers};
use self::tools::Run;
use self::trace::Failure;
use crate::words::parts;

/// Two people do not write this many words alike by chance, however plain each word is.
const PLAIN_WORDS: usize = 5;
/// This many lines show whether a text says anything.
const ENOUGH_LINES: usize = 20;

/// What a report may share with others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    /// Reports that share one of these describe one bug, unless its details differ. Strongest first.
    pub strong: Vec<Key>,
    /// Reports that share one of these are worth suggesting: one failed test among several, say.
    pub weak: Vec<Key>,
}

/// The keys of a report. One that says nothing specific has none.
///
/// Checkouts, addresses, times and ids in errors and stack traces do not count. Status codes,
/// versions, test names and the project's own folders do.
///
/// ```
/// use dayshift_match::keys;
///
/// let key = |error| keys("Fails", "", Some(error)).strong.pop().map(|key| key.hash().to_owned());
/// assert_eq!(key("Invoice 48213 has no ledger entry"), key("Invoice 50977 has no ledger entry"));
/// assert_ne!(key("Ledger export gave HTTP 404"), key("Ledger export gave HTTP 500"));
/// assert_eq!(key("java.lang.NullPointerException"), None);
/// ```
pub fn keys(title: &str, body: &str, error_signature: Option<&str>) -> Keys {
    let title = clean(title);
    let body = clean(body);
    let signature = clean(error_signature.unwrap_or_default());
    let mut strong = Vec::new();
    strong.extend(identical_text(&title, &body, &signature));

    let body = unwrapped(&body);
    let signature = unwrapped(&signature);
    let run = Run::read(&title, &body, &signature);
    strong.extend(run.strong_keys());
    if !(run.is_stated && run.is_telling()) {
        strong.extend(error_keys(&title, &body, &signature, &run));
    }
    Keys { strong, weak: run.weak_keys() }
}

fn identical_text(title: &str, body: &str, signature: &str) -> Option<Key> {
    let folded = |text: &str| one_line(text).to_lowercase();
    let written = without_template(body);
    let is_own =
        |line: &&str| line.contains(char::is_alphabetic) && !is_trailer(line) && !is_stock(line);
    let lines = written.lines().filter(is_own).take(ENOUGH_LINES);
    let said = [title].into_iter().chain(lines).collect::<Vec<_>>().join("\n");
    let is_sentence = parts(title).len() > 1 && parts(&said).len() >= PLAIN_WORDS;
    if !is_sentence && specific_words(&said) == 0 {
        return None;
    }
    let mut evidence = vec![folded(title), folded(body), mask(signature)];
    // Masking takes out where the error arose, which may be all that differs.
    let files = Location::all_in(signature);
    evidence.extend(files.map(|file| format!("{} {}", file.shown(), file.position())));
    let reason = "Both reports have the same title and text.".to_owned();
    let first = Location::all_in(signature).next();
    let facts = first.map(|file| file.folder_facts()).unwrap_or_default();
    Some(Key::new(KeyKind::IdenticalText, &evidence.join("\n"), reason).with(&facts))
}

/// The keys for a stack trace and for an error. A tool's output in `run` speaks for the body.
fn error_keys(title: &str, body: &str, signature: &str, run: &Run) -> Vec<Key> {
    let body = if run.is_telling() { String::new() } else { without_trailers(body) };
    let signature = without_trailers(signature);
    let mut found = Failure::read(&body);
    let stated = Failure::read(&signature);
    let traced = [&found, &stated].into_iter().find(|failure| failure.origin.is_some());
    let trace = traced.and_then(|failure| error::stack_trace(failure, title));

    // One message can come from many places, so the rest of the report has to agree.
    let mut context = run.facts();
    if let Some(failure) = traced {
        if let Some(origin) = &failure.origin {
            context.push(Fact::new("function", &origin.name));
        }
        context.extend(error::origin_facts(failure));
    }
    let error = if !signature.trim().is_empty() {
        let mut titled = Failure::default();
        titled.note_tests_in(title);
        let tests = Some(titled.tests()).filter(|tests| !tests.is_empty());
        context.extend(tests.map(|tests| Fact::new("test", tests).within("title")));
        let location = found.named_files.iter().find(|file| file.line.is_some());
        context.extend(location.into_iter().flat_map(whereabouts));
        error::stated(&signature, &stated)
    } else if run.is_telling() {
        None
    } else {
        if found.errors.is_empty() && found.origin.is_none() {
            found.take_errors(Failure::read(&without_trailers(title)));
        }
        if found.panic.is_none() {
            found.note_tests_in(title);
            found.note_tests_in(&body);
        }
        error::found(&found)
    };
    let trace = trace.map(|key| key.with(&run.facts()));
    trace.into_iter().chain(error.map(|key| key.with(&context))).collect()
}

/// The file in which the body says that an error arose.
fn whereabouts(file: &Location) -> impl Iterator<Item = Fact> {
    let facts = [Fact::new("file", file.file())].into_iter().chain(file.folder_facts());
    facts.map(|fact| fact.within("body"))
}
