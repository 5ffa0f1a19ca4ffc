//! `go test`.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::test::FailedTest;
use crate::keys::frame::Frame;
use crate::keys::key::Fact;
use crate::keys::location::Location;
use crate::keys::mask::gist;

/// What one test printed. `t.Log` and `t.Error` look alike, so all of it counts.
#[derive(Default)]
struct Output {
    has_failed: bool,
    messages: BTreeSet<String>,
    file: Option<String>,
    has_panicked: bool,
    /// The project's function in which it panicked.
    function: Option<String>,
}

pub(super) fn read(lines: &[&str]) -> Vec<FailedTest> {
    let mut tests = Vec::new();
    let mut outputs: BTreeMap<&str, Output> = BTreeMap::new();
    let mut current = None;
    // With `-json`, a subtest's parents are named between it and its panic.
    let mut innermost: Option<&str> = None;
    let mut lists_running = false;
    for (at, line) in lines.iter().map(|line| line.trim()).enumerate() {
        let words: Vec<&str> = line.split_whitespace().take(3).collect();
        lists_running = line == "running tests:" || (lists_running && line.ends_with("s)"));
        match words[..] {
            ["===", "RUN" | "CONT" | "NAME", name] | ["---", "PASS:" | "SKIP:", name] => {
                current = Some(name);
            }
            ["---", "FAIL:", name] => {
                current = Some(name);
                let is_below =
                    |it: &&str| it.strip_prefix(name).is_some_and(|it| it.starts_with('/'));
                innermost = innermost.filter(is_below).or(current);
                outputs.entry(name).or_default().has_failed = true;
            }
            // The whole run timed out in this test.
            [name, _] if lists_running && name != "running" => {
                let output = outputs.entry(name).or_default();
                output.has_failed = true;
                output.messages = BTreeSet::from(["timed out".to_owned()]);
                current = None;
            }
            ["FAIL" | "ok", package, time] if time.starts_with(|it: char| it.is_ascii_digit()) => {
                tests.extend(failed(std::mem::take(&mut outputs), Some(package)));
                current = None;
            }
            _ => {
                if line.starts_with("panic: ") {
                    current = current.and(innermost);
                }
                if let Some(name) = current {
                    let next = lines.get(at + 1).map_or("", |next| next.trim());
                    outputs.entry(name).or_default().read(line, next);
                }
            }
        }
    }
    tests.extend(failed(outputs, None));
    tests
}

impl Output {
    fn read(&mut self, line: &str, next: &str) {
        if let Some(message) = line.strip_prefix("panic: ").filter(|_| self.has_failed) {
            self.has_panicked = true;
            self.messages.insert(gist(message));
        } else if self.has_panicked {
            let frame = Frame::read(line, next).filter(|frame| frame.is_own);
            self.function = self.function.take().or(frame.map(|frame| frame.name));
        } else if let Some((location, message)) =
            line.split_once(": ").or(line.strip_suffix(':').zip(Some("")))
            && location.contains(".go:")
            && !location.contains(' ')
        {
            self.file = Some(Location::parse(location).file());
            self.messages.insert(gist(message));
        }
    }
}

/// The failed tests of one package, less those that only failed because a subtest did.
fn failed(outputs: BTreeMap<&str, Output>, package: Option<&str>) -> Vec<FailedTest> {
    let failed = || outputs.iter().filter(|(_, output)| output.has_failed);
    let parents: HashSet<&str> =
        failed().filter_map(|(name, _)| Some(name.rsplit_once('/')?.0)).collect();
    let own = failed().filter(|(name, it)| !parents.contains(*name) || !it.messages.is_empty());
    own.map(|(name, output)| {
        let mut test = FailedTest::new("go", name);
        test.package = package.map(str::to_owned);
        test.facts.extend(output.file.iter().map(|file| Fact::new("file", file)));
        test.facts.extend(output.function.iter().map(|name| Fact::new("function", name)));
        if !output.messages.is_empty() {
            let messages: Vec<&str> = output.messages.iter().map(String::as_str).collect();
            test.facts.push(Fact::new("message", messages.join("\n")));
        }
        test
    })
    .collect()
}
