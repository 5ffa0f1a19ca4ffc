//! Keys for errors and stack traces that no known tool's output explains.

use super::generic::{names_code, specific_words};
use super::key::{Fact, Key, KeyKind, quote};
use super::location::{Location, layout};
use super::mask::{gist, mask};
use super::stock::is_stock;
use super::trace::Failure;

/// How many telling words a signature needs, and how many an error that was only found in the
/// text, which may be beside the report's point.
const STATED_WORDS: usize = 2;
const FOUND_WORDS: usize = 3;
/// How many of the files that an error names have their folders compared.
const MAX_FILES: usize = 3;

fn telling_words(message: &str) -> usize {
    if is_stock(message) { 0 } else { specific_words(message) }
}

pub(super) fn stack_trace(failure: &Failure, title: &str) -> Option<Key> {
    let origin = failure.origin.as_ref()?;
    // Frames alone do not say what went wrong, so the title has to.
    let errors =
        if failure.raised.is_empty() { mask(title) } else { raised(failure, &origin.name) };
    let mut evidence = vec![errors, failure.frames.join("\n"), failure.tests()];
    // With no function, test or statement to go by, only the position tells two places apart.
    let is_vague = !failure.has_named_frame && failure.tests().is_empty();
    if is_vague && origin.statement.is_none() && failure.words_raised() < STATED_WORDS {
        evidence.extend(origin.location.as_ref().map(Location::position));
    }
    let reason =
        format!("Both reports have the same stack trace, through {}.", quote(&origin.name));
    let key = Key::new(KeyKind::StackTrace, &evidence.join("\n\n"), reason);
    Some(key.with(&origin_facts(failure)).with(layout(&failure.files).as_slice()))
}

/// The errors of a trace. In a test, the values that an assertion compared do not count.
fn raised(failure: &Failure, function: &str) -> String {
    let is_in_test = !failure.tests().is_empty() || function.to_lowercase().starts_with("test");
    let kept = failure.raised.iter().map(|error| {
        let class = error.split(' ').next().unwrap_or_default();
        if is_in_test && class.contains("Assertion") { gist(error) } else { error.clone() }
    });
    kept.collect::<Vec<_>>().join("\n")
}

/// What a trace shows of the place where the error arose.
pub(super) fn origin_facts(failure: &Failure) -> Vec<Fact> {
    let Some(origin) = &failure.origin else { return Vec::new() };
    let mut facts = Vec::new();
    if let Some(statement) = &origin.statement {
        facts.push(Fact::new("statement", statement));
    }
    if let Some(location) = &origin.location {
        facts.extend(location.folder_facts());
        facts.extend(location.build_fact());
        if !origin.is_named || origin.has_common_name() || failure.words_raised() == 0 {
            facts.extend(location.column_fact());
        }
    }
    facts.into_iter().map(|fact| fact.within("trace")).collect()
}

impl Failure {
    fn words_raised(&self) -> usize {
        let message = self.raised.join("\n");
        telling_words(&without_files(&message, self.panic.as_slice()))
    }
}

/// The key for a signature, of which `failure` is the reading.
pub(super) fn stated(signature: &str, failure: &Failure) -> Option<Key> {
    if failure.panic.is_some() {
        return found(failure);
    }
    if failure.origin.is_some() {
        return None;
    }
    let (message, files) = if failure.has_frames {
        (failure.raised.join("\n"), failure.named_files.clone())
    } else {
        (mask(signature), Location::all_in(signature).collect())
    };
    let needed = if !failure.has_frames && names_code(&message) { 1 } else { STATED_WORDS };
    error(&message, "", &files, needed)
}

/// The key for the errors in a text. A Rust panic has it with a backtrace too, as that is optional.
pub(super) fn found(failure: &Failure) -> Option<Key> {
    if failure.origin.is_some() && failure.panic.is_none() {
        return None;
    }
    let key =
        error(&failure.errors.join("\n"), &failure.tests(), &failure.named_files, FOUND_WORDS)?;
    Some(key.with(failure.panic.as_ref().and_then(Location::column_fact).as_slice()))
}

fn error(message: &str, tests: &str, files: &[Location], needed: usize) -> Option<Key> {
    let files = &files[..files.len().min(MAX_FILES)];
    let mut facts = Vec::new();
    match files.iter().find(|file| file.line.is_some()) {
        // A stock error can arise at many places in one file.
        Some(file) if telling_words(&without_files(message, files)) < STATED_WORDS => {
            facts.push(Fact::new("line", file.position()));
        }
        None if telling_words(message) < needed => return None,
        _ => {}
    }
    for (at, file) in files.iter().enumerate() {
        facts.extend(file.folder_facts().into_iter().map(|fact| fact.within(&at.to_string())));
    }
    // One that says where it arose never joins one that does not.
    let is_placed = facts.first().is_some_and(|fact| fact.name == "line");
    let evidence = format!("{message}\n\n{tests}{}", if is_placed { "\nplaced" } else { "" });
    let reason = format!("Both reports have the same error: \"{}\".", quote(message));
    Some(Key::new(KeyKind::Error, &evidence, reason).with(&facts))
}

fn without_files(message: &str, files: &[Location]) -> String {
    files.iter().fold(message.to_owned(), |message, file| message.replace(&file.file(), ""))
}
