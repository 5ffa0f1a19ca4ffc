//! `cargo test` and nextest.

use std::collections::{BTreeMap, BTreeSet};

use super::test::FailedTest;
use crate::keys::key::Fact;
use crate::keys::location::Location;
use crate::keys::mask::{gist, mask};

/// How nextest says that a test did not pass.
const FAILED: &[&str] = &["FAIL", "TIMEOUT", "ABORT", "SIGABRT", "SIGSEGV", "SIGKILL", "FAIL+LEAK"];

/// A test's binary, if that is shown, and its name.
type Id<'a> = (Option<&'a str>, &'a str);

struct Panic<'a> {
    thread: &'a str,
    location: Location,
    message: &'a str,
}

pub(super) fn read(lines: &[&str]) -> Vec<FailedTest> {
    let mut failed: BTreeSet<Id> = BTreeSet::new();
    let mut panics: BTreeMap<Id, Panic> = BTreeMap::new();
    let mut binary = None;
    let mut unstarted_binaries = 0;
    // The test whose captured output this is, and whether that is shown since it passed.
    let mut captured = None;
    let mut are_successes = false;
    for (at, line) in lines.iter().map(|line| line.trim()).enumerate() {
        if let Some(name) = started_binary(line) {
            // With standard error pasted apart from standard output, nothing says whose tests follow.
            unstarted_binaries += 1;
            binary = Some(name).filter(|name| unstarted_binaries == 1 && !name.is_empty());
        } else if line.starts_with("running ") {
            unstarted_binaries = 0;
            captured = None;
        } else if let Some((status, id)) = nextest_status(line) {
            binary = id.0;
            if FAILED.contains(&status) {
                failed.insert(id);
            }
        } else if line == "successes:" || line == "failures:" {
            are_successes = line == "successes:";
            let names = listed(&lines[at + 1..]).filter(|_| !are_successes);
            failed.extend(names.map(|name| (binary, name)));
        } else if let Some(name) = captured_heading(line) {
            captured = Some(name);
            if !are_successes {
                failed.insert((binary, name));
            }
        } else if let Some(name) = failed_result(line).or_else(|| unfinished(line, &lines[at..])) {
            failed.insert((binary, name));
        }
        if let Some(panic) = Panic::read(line, lines.get(at + 1).unwrap_or(&"")) {
            // A documentation test runs as a program of its own.
            let name = captured.filter(|_| panic.thread == "main").unwrap_or(panic.thread);
            panics.insert((binary, name), panic);
        }
    }
    if failed.is_empty() {
        failed.extend(panics.iter().filter(|(_, panic)| panic.is_in_test()).map(|(id, _)| *id));
    }
    failed.into_iter().map(|id| failed_test(id, panics.get(&id))).collect()
}

fn failed_test((binary, name): Id, panic: Option<&Panic>) -> FailedTest {
    let mut test = FailedTest::new("cargo", name.split(" (line ").next().unwrap_or_default());
    test.package = binary.map(|name| name.replace('-', "_"));
    if let Some(Panic { location, message, .. }) = panic {
        // A documentation test is built in a new folder each time, and its name has its file.
        test.file =
            Some(location.clone()).filter(|location| location.is_own && !name.contains(" (line "));
        let is_code = message.starts_with("assertion failed: ");
        test.facts.push(Fact::new("message", if is_code { mask(message) } else { gist(message) }));
        if !message.starts_with("assertion") {
            test.facts.extend(location.column_fact());
        }
    }
    test
}

/// `api`, from `Running tests/api.rs (target/debug/deps/api-459359209229642c)`.
fn started_binary(line: &str) -> Option<&str> {
    if line.starts_with("Doc-tests ") {
        return Some("");
    }
    let path = line.strip_prefix("Running ")?.strip_suffix(')')?;
    Some(path.rsplit(['/', '\\']).next()?.rsplit_once('-')?.0)
}

/// `FAIL [   0.014s] (1/1) shop::api works`.
fn nextest_status(line: &str) -> Option<(&str, Id<'_>)> {
    let (status, rest) = line.split_once(" [")?;
    let (time, rest) = rest.split_once("] ")?;
    let is_status = !status.contains(char::is_lowercase)
        && time.chars().all(|c| c.is_ascii_digit() || " .s>".contains(c));
    let mut words = rest.rsplit(' ');
    let name = words.next().filter(|_| is_status)?;
    let binary = words.next()?.rsplit([':', '/']).next();
    Some((status.rsplit(' ').next()?, (binary, name)))
}

/// The names that are indented below `failures:`.
fn listed<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let is_path = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_:".contains(c));
    let names = lines.iter().map_while(|line| line.starts_with("    ").then(|| line.trim()));
    names.take_while(move |name| is_path(name) && !name.ends_with(':'))
}

fn captured_heading(line: &str) -> Option<&str> {
    line.strip_prefix("---- ")?.strip_suffix(" stdout ----")
}

/// `test cart::adds ... FAILED`, or with `-q`, `cart::adds --- FAILED`.
fn failed_result(line: &str) -> Option<&str> {
    let name = line.strip_prefix("test ").and_then(|rest| rest.strip_suffix(" ... FAILED"));
    name.or_else(|| line.strip_suffix(" --- FAILED")).map(without_mode)
}

/// With one thread and no capture, a test's output comes between its name and its result.
fn unfinished<'a>(line: &'a str, rest: &[&str]) -> Option<&'a str> {
    let (name, _) = line.strip_prefix("test ")?.split_once(" ...")?;
    let mut output =
        rest[1..].iter().map(|line| line.trim()).take_while(|it| !it.starts_with("test "));
    (!line.ends_with("... ok") && output.any(|line| line == "FAILED")).then(|| without_mode(name))
}

fn without_mode(name: &str) -> &str {
    let modes = [" - should panic", " - compile fail", " - compile"];
    modes.iter().find_map(|mode| name.strip_suffix(mode)).unwrap_or(name)
}

impl<'a> Panic<'a> {
    /// `thread 'cart::adds' (13158) panicked at src/cart.rs:2:18:`, with its message on the `next`.
    fn read(line: &'a str, next: &'a str) -> Option<Self> {
        let (start, rest) = line.split_once(" panicked at ")?;
        let thread = start.split_once("thread '")?.1.split('\'').next()?;
        let (location, message) = match rest.strip_prefix('\'').and_then(|it| it.rsplit_once("', "))
        {
            // Before Rust 1.73 the message came first.
            Some((message, location)) => (location, message),
            None => rest.split_once(": ").unwrap_or((rest.trim_end_matches(':'), next.trim())),
        };
        Some(Self { thread, location: Location::parse(location), message })
    }

    /// For an excerpt that has no results. A test's thread is named after it.
    fn is_in_test(&self) -> bool {
        let is_name = self.thread != "main" && !self.thread.contains(['-', '<', ' ']);
        is_name
            && (self.thread.contains("::")
                || self.thread.starts_with("test")
                || self.message.starts_with("assertion")
                || self.location.shown().contains("tests"))
    }
}
