//! Finds the errors, stack frames and failed tests in a report's text.

use std::collections::{BTreeSet, HashSet};

use super::frame::Frame;
use super::location::Location;
use super::mask::{file_name, mask};

/// How many lines after an error's first may still be its message.
const MORE_LINES: usize = 4;
const MAX_FILES_A_LINE: usize = 4;
/// Lines that runtimes print between a message and its frames, in lower case.
const BETWEEN: &[&str] = &[
    "stack backtrace:",
    "stack trace:",
    "note: ",
    "goroutine ",
    "[signal ",
    "exit status ",
    "{code",
    "{noformat",
];
/// How test runners begin the line that names a failed test.
const FAILED: &[&str] = &["FAIL: ", "FAILED ", "Failed ", "ERROR: test"];

/// What a text shows of a failure. Its messages are masked.
#[derive(Debug, Default)]
pub(super) struct Failure {
    /// Every error message, and those among them that belong to a stack trace.
    pub(super) errors: Vec<String>,
    pub(super) raised: Vec<String>,
    /// The project's own frames, each once, so that the depth of a recursion does not count.
    pub(super) frames: Vec<String>,
    /// The files of those frames.
    pub(super) files: Vec<Location>,
    /// The own frame that is nearest to the error.
    pub(super) origin: Option<Frame>,
    pub(super) has_named_frame: bool,
    pub(super) has_frames: bool,
    /// The project's files that the errors themselves name.
    pub(super) named_files: Vec<Location>,
    /// Where in the project's code Rust panicked.
    pub(super) panic: Option<Location>,
    tests: BTreeSet<String>,
}

impl Failure {
    pub(super) fn read(text: &str) -> Self {
        let mut failure = Self::default();
        let mut seen = HashSet::new();
        // The last error has no frames yet; it may take more lines; frames wait for their error.
        let mut is_loose = false;
        let mut room = 0;
        let mut is_awaited = false;
        let mut listed = None;
        let mut lines = text.lines().map(|line| (line, bare(line))).peekable();
        while let Some((whole, line)) = lines.next() {
            let next = lines.peek().map_or("", |(_, next)| next);
            listed = defined_function(line).or(listed);
            if let Some(frame) =
                Frame::read(line, next).or_else(|| Frame::below_listing(line, listed?))
            {
                listed = None;
                if is_loose && !frame.error_follows {
                    failure.raised.extend(failure.errors.last().cloned());
                }
                is_loose = false;
                room = 0;
                is_awaited = frame.error_follows;
                failure.has_frames = true;
                if frame.is_own {
                    let is_new = seen.insert(frame.name.clone());
                    failure.add_frame(frame, is_new, next);
                }
                continue;
            }
            failure.tests.extend(failed_test(whole, line).map(mask));
            if is_awaited {
                if let Some(message) = python_error(line) {
                    failure.errors.push(mask(message));
                    failure.raised.push(mask(message));
                    is_awaited = false;
                }
            } else if let Some(message) = error_message(line, next) {
                failure.note_files(line, &message);
                failure.errors.push(message);
                is_loose = true;
                room = MORE_LINES;
            } else if room > 0 && continues_message(line) {
                room -= 1;
                failure.extend_last_error(line);
            } else {
                room = 0;
            }
        }
        failure
    }

    fn add_frame(&mut self, mut frame: Frame, is_new: bool, next: &str) {
        self.has_named_frame |= frame.is_named;
        if is_new {
            self.frames.push(frame.name.clone());
            self.files.extend(frame.location.clone());
        }
        let is_code =
            !next.is_empty() && !next.starts_with("File \"") && python_error(next).is_none();
        if frame.error_follows && is_code {
            frame.statement = Some(mask(next));
        }
        if frame.error_follows || self.origin.is_none() {
            self.origin = Some(frame);
        }
    }

    /// Notes the files on an error's first `line`, less any that a logger put before the `message`.
    fn note_files(&mut self, line: &str, message: &str) {
        let files = Location::all_in(line).take(MAX_FILES_A_LINE);
        let files: Vec<Location> = files.filter(|file| message.contains(&file.file())).collect();
        if self.panic.is_none() && line.contains("panicked at ") {
            self.panic = files.iter().find(|file| file.line.is_some()).cloned();
        }
        self.named_files.extend(files);
    }

    /// Takes the errors of another text, for one that has none.
    pub(super) fn take_errors(&mut self, other: Self) {
        self.errors = other.errors;
        self.named_files = other.named_files;
        self.panic = other.panic;
    }

    fn extend_last_error(&mut self, line: &str) {
        self.named_files.extend(Location::all_in(line).take(MAX_FILES_A_LINE));
        if let Some(error) = self.errors.last_mut() {
            error.push(' ');
            error.push_str(&mask(line));
        }
    }

    /// Takes every word of `text` that is named as tests are for a failed test.
    pub(super) fn note_tests_in(&mut self, text: &str) {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        self.tests.extend(words.filter(|word| is_test_name(word)).map(str::to_owned));
    }

    /// The names of the failed tests, in order.
    pub(super) fn tests(&self) -> String {
        self.tests.iter().map(String::as_str).collect::<Vec<_>>().join("\n")
    }
}

/// A line without indentation, or the marks of a quotation or of code.
fn bare(line: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || ">|»`-".contains(c);
    line.trim_start_matches(is_mark).trim_end().trim_end_matches('`')
}

fn defined_function(line: &str) -> Option<&str> {
    line.trim_start_matches("async ").strip_prefix("def ")?.split('(').next()
}

fn continues_message(line: &str) -> bool {
    let lower = line.to_lowercase();
    !line.is_empty() && !BETWEEN.iter().any(|start| lower.starts_with(start))
}

fn is_test_name(word: &str) -> bool {
    let rest = word.strip_prefix("test").or_else(|| word.strip_prefix("Test"));
    rest.is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_uppercase()))
        || (word.len() > 5 && ["Test", "Tests", "_test"].iter().any(|end| word.ends_with(end)))
}

/// The test that a runner names on this line.
fn failed_test<'a>(whole: &'a str, line: &'a str) -> Option<&'a str> {
    if let Some(name) = whole.trim_start().strip_prefix(['●', '✖']) {
        return name.split(" (").next();
    }
    if let Some((_, rest)) = line.split_once("thread '") {
        return rest
            .split('\'')
            .next()
            .filter(|name| *name != "main" && !name.contains(['-', '<', ' ']));
    }
    let rest = FAILED.iter().find_map(|start| line.strip_prefix(start))?;
    rest.split(' ').next().filter(|name| name.contains(['.', '_']) || is_test_name(name))
}

/// The line that ends a Python trace: a class, whatever its name, and perhaps a message.
fn python_error(line: &str) -> Option<&str> {
    let line = line.strip_prefix("E  ").unwrap_or(line).trim_start();
    let path = line.split_once(": ").map_or(line, |(path, _)| path);
    let is_name = path.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    let class = path.rsplit('.').next().unwrap_or_default();
    (is_name && (class.starts_with(char::is_uppercase) || class.ends_with("error"))).then_some(line)
}

/// The error that starts on this line, without what a logger or a writer put before it.
fn error_message(line: &str, next: &str) -> Option<String> {
    if let Some((_, rest)) = line.split_once("panicked at ") {
        return Some(match rest.strip_prefix('\'').and_then(|rest| rest.rsplit_once("', ")) {
            Some((message, path)) => format!("panic in {}: {}", file_name(path), mask(message)),
            None => match rest.split_once(": ") {
                Some((path, message)) => format!("panic in {}: {}", file_name(path), mask(message)),
                None => format!("panic in {}:", file_name(rest.trim_end_matches(':'))),
            },
        });
    }
    if let Some(rest) =
        line.strip_prefix("E  ").filter(|rest| rest.trim_start().starts_with("assert "))
    {
        return Some(mask(rest));
    }
    let mut offset = 0;
    let mut words = line.split(' ').peekable();
    while let Some(word) = words.next() {
        let after = words.peek().copied();
        // Node and .NET put a code between the class and the colon.
        let has_code =
            after.is_some_and(|code| code.starts_with(['[', '(']) && code.ends_with(':'));
        let is_raised =
            word.ends_with(':') || has_code || (after.is_none() && next.starts_with("at "));
        let is_label =
            matches!(label(word), "panic" | "error" | "fatal" | "ERROR") && word.ends_with(':');
        if (is_class(word) && is_raised) || (is_label && after.is_some_and(|word| !is_class(word)))
        {
            return Some(mask(line[offset..].trim_end_matches(" [recovered]")));
        }
        offset += word.len() + 1;
    }
    None
}

fn label(word: &str) -> &str {
    word.split(['[', ':']).next().unwrap_or_default()
}

fn is_class(word: &str) -> bool {
    ["Error", "Exception", "Throwable", "Failure"].iter().any(|end| label(word).ends_with(end))
}
