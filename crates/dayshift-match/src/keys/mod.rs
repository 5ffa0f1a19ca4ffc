//! The evidence on which reports merge by themselves.

mod frame;
mod generic;
mod mask;
#[cfg(test)]
mod tests;
mod trace;

use unicode_normalization::UnicodeNormalization;

use self::frame::own_file;
use self::generic::{names_code, specific_words, without_template};
use self::mask::mask;
use self::trace::Failure;
use crate::words::{hash, parts};

/// How many telling words a signature needs, and how many an error that was only found in the
/// text, which may be beside the report's point.
const STATED_WORDS: usize = 2;
const FOUND_WORDS: usize = 3;
/// An error that says where it arose, as a Rust panic does, needs only that name to be telling.
const LOCATED_WORDS: usize = 1;
/// Two people do not write this many words alike by chance, however plain each word is.
const PLAIN_WORDS: usize = 5;
const MAX_QUOTED_CHARS: usize = 120;

/// What two reports have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyKind {
    /// The same title and body, but for case and spacing.
    IdenticalText,
    /// The same error, raised through the same functions of the project's own code.
    StackTrace,
    /// The same error message.
    Error,
}

impl KeyKind {
    /// A name that never changes: `identical_text`, `stack_trace` or `error`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::IdenticalText => "identical_text",
            Self::StackTrace => "stack_trace",
            Self::Error => "error",
        }
    }
}

/// Evidence strong enough that two reports which share it describe one bug.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrongKey {
    kind: KeyKind,
    hash: String,
    reason: String,
}

impl StrongKey {
    fn new(kind: KeyKind, evidence: &str, reason: String) -> Self {
        let hash = format!("{:016x}", hash(&format!("{}\n{evidence}", kind.as_str())));
        Self { kind, hash, reason }
    }

    /// What sort of evidence it is.
    pub fn kind(&self) -> KeyKind {
        self.kind
    }

    /// Sixteen hexadecimal digits to store and compare. They cover the kind too, and are the same
    /// on every platform and in every release.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// A sentence that says why two reports with this key merged. It may quote the report.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// The keys on which a report may merge with others: at most one of each kind, strongest first.
///
/// Folders, line numbers, addresses, times and ids in errors and stack traces do not count. Status
/// codes, versions and test names do. A report that says nothing specific has no key.
///
/// ```
/// use dayshift_match::strong_keys;
///
/// let key = |error| strong_keys("Fails", "", Some(error)).pop().map(|key| key.hash().to_owned());
/// assert_eq!(key("Invoice 48213 has no ledger entry"), key("Invoice 50977 has no ledger entry"));
/// assert_ne!(key("Ledger export gave HTTP 404"), key("Ledger export gave HTTP 500"));
/// assert_eq!(key("java.lang.NullPointerException"), None);
/// ```
pub fn strong_keys(title: &str, body: &str, error_signature: Option<&str>) -> Vec<StrongKey> {
    let (title, body) = (clean(title), clean(body));
    let signature = clean(error_signature.unwrap_or_default());
    let (found, stated) = (Failure::read(&body), Failure::read(&signature));
    let traced = [&found, &stated].into_iter().find(|failure| failure.place.is_some());
    let trace = traced.and_then(|failure| stack_trace(failure, &title));
    let error = match (&stated.place, &found.place) {
        (Some(_), _) => None,
        (None, _) if !signature.trim().is_empty() => stated_error(&signature, &stated),
        (None, Some(_)) => None,
        (None, None) => found_error(found, &title, &body),
    };
    [identical_text(&title, &body, &signature), trace, error].into_iter().flatten().collect()
}

/// Text without terminal colours and invisible marks, with one kind of line ending.
fn clean(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    let mut signs = text.nfc().peekable();
    while let Some(sign) = signs.next() {
        match sign {
            '\u{1b}' if signs.next_if_eq(&'[').is_some() => {
                signs.find(|sign| !matches!(sign, '0'..='9' | ';'));
            }
            '\r' if signs.peek() == Some(&'\n') => {}
            '\r' => cleaned.push('\n'),
            '\u{feff}' | '\u{200b}' => {}
            '\u{a0}' => cleaned.push(' '),
            _ => cleaned.push(sign),
        }
    }
    cleaned
}

fn identical_text(title: &str, body: &str, signature: &str) -> Option<StrongKey> {
    let folded = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let said = format!("{title}\n{}", without_template(body));
    let is_sentence = parts(title).len() > 1 && parts(&said).len() >= PLAIN_WORDS;
    (is_sentence || specific_words(&said) > 0).then(|| {
        let evidence = [folded(title), folded(body), mask(signature)].join("\n");
        let reason = "Both reports have the same title and text.".to_owned();
        StrongKey::new(KeyKind::IdenticalText, &evidence, reason)
    })
}

fn stack_trace(failure: &Failure, title: &str) -> Option<StrongKey> {
    let place = quote(failure.place.as_ref()?);
    // Frames alone do not say what went wrong, so the title has to.
    let errors = if failure.raised.is_empty() { mask(title) } else { failure.raised.join("\n") };
    let evidence = [errors, failure.frames.join("\n"), failure.tests()].join("\n\n");
    let reason = format!("Both reports have the same stack trace, through {place}.");
    Some(StrongKey::new(KeyKind::StackTrace, &evidence, reason))
}

fn stated_error(signature: &str, failure: &Failure) -> Option<StrongKey> {
    let message = match failure.has_frames {
        true => failure.raised.join("\n"),
        false => mask(signature),
    };
    let is_located = !failure.has_frames && (own_file(signature).is_some() || names_code(&message));
    error(&message, "", if is_located { LOCATED_WORDS } else { STATED_WORDS })
}

fn found_error(mut failure: Failure, title: &str, body: &str) -> Option<StrongKey> {
    if failure.errors.is_empty() {
        failure.errors = Failure::read(title).errors;
    }
    failure.note_tests_in(title);
    failure.note_tests_in(body);
    let needed = if failure.is_located { LOCATED_WORDS } else { FOUND_WORDS };
    error(&failure.errors.join("\n"), &failure.tests(), needed)
}

fn error(message: &str, tests: &str, needed: usize) -> Option<StrongKey> {
    (specific_words(message) >= needed).then(|| {
        let reason = format!("Both reports have the same error: \"{}\".", quote(message));
        StrongKey::new(KeyKind::Error, &format!("{message}\n\n{tests}"), reason)
    })
}

/// The start of `text`, on one line.
fn quote(text: &str) -> String {
    let mut signs = text.chars().map(|sign| if sign.is_control() { ' ' } else { sign });
    let mut quoted: String = signs.by_ref().take(MAX_QUOTED_CHARS).collect();
    quoted.extend(signs.next().map(|_| '…'));
    quoted
}
