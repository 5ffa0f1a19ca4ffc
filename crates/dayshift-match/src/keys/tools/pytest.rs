//! pytest, in each `--tb` style.

use std::collections::{HashMap, HashSet, VecDeque};

use super::test::FailedTest;
use crate::keys::location::Location;

pub(super) fn read(lines: &[&str]) -> Vec<FailedTest> {
    let mut tests = tracebacks(lines);
    let mut unlisted: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (at, test) in tests.iter().enumerate() {
        unlisted.entry(label(test)).or_default().push_back(at);
    }
    // The summary, in the order of the tracebacks, comes before the lines that show progress.
    let summary = lines.iter().filter_map(|line| summary_line(line.trim()));
    let progress = lines.iter().filter_map(|line| progress_line(line.trim()));
    let mut seen = HashSet::new();
    for (id, message) in summary.chain(progress).filter(|(id, _)| seen.insert(*id)) {
        let listed = listed(id, message);
        let mut take = |name: String| unlisted.get_mut(&name)?.pop_front();
        match take(label(&listed)).or_else(|| take(listed.name.clone())) {
            Some(at) => {
                tests[at].file = listed.file;
                tests[at].full_name = listed.full_name;
            }
            None => tests.push(listed),
        }
    }
    tests
}

/// What a traceback and its line in the summary have in common.
fn label(test: &FailedTest) -> String {
    match &test.file {
        Some(file) if test.name.is_empty() => file.file(),
        _ => test.full_name.clone().unwrap_or_else(|| test.name.clone()),
    }
}

/// The test called `TestCart.test_total[eur]`.
fn named(full_name: &str) -> FailedTest {
    let path = full_name.split('[').next().unwrap_or_default();
    let mut test = FailedTest::new("pytest", path.rsplit('.').next().unwrap_or_default());
    test.full_name = Some(full_name.to_owned()).filter(|name| !name.is_empty());
    test
}

fn listed(id: &str, message: &str) -> FailedTest {
    let (path, name) = id.split_once("::").unwrap_or((id, ""));
    let (function, parameters) = name.split_at(name.find('[').unwrap_or(name.len()));
    let mut test = named(&format!("{}{parameters}", function.replace("::", ".")));
    test.file = Some(Location::parse(path));
    if message.contains(": ") || !message.ends_with("...") || message.starts_with("assert ") {
        note_error(&mut test, message);
    }
    test
}

fn note_error(test: &mut FailedTest, line: &str) -> bool {
    test.note_exception(if line.starts_with("assert ") { "AssertionError" } else { line })
}

/// `FAILED tests/test_cart.py::test_total[a - b] - KeyError: 'pen'`, as its id and message.
fn summary_line(line: &str) -> Option<(&str, &str)> {
    let line = line.split_once("%] ").filter(|_| line.starts_with("[gw")).map_or(line, |it| it.1);
    let rest = line.strip_prefix("FAILED ").or_else(|| line.strip_prefix("ERROR "));
    // People leave that word out. With a message after it, the id is still of a failure.
    let has_message = |line: &&str| line.split(' ').nth(1) == Some("-") && line.contains(".py::");
    let rest = rest.or(Some(line).filter(has_message))?;
    let end = match rest.find(" - ") {
        Some(dash) if rest[..dash].contains('[') => rest.find("] - ").map(|at| at + 1),
        dash => dash,
    };
    let (id, message) = rest.split_at(end.unwrap_or(rest.len()));
    let id = if id.contains('[') { id } else { id.split(' ').next()? };
    is_id(id).then(|| (id, message.trim_start_matches(" - ")))
}

/// `tests/test_cart.py::test_total FAILED [100%]`.
fn progress_line(line: &str) -> Option<(&str, &str)> {
    let (id, _) = line.rsplit_once(" FAILED").or_else(|| line.rsplit_once(" ERROR"))?;
    let id = id.split(" <- ").next()?;
    (id.contains("::") && is_id(id)).then_some((id, ""))
}

fn is_id(id: &str) -> bool {
    id.split("::").next().is_some_and(|path| path.ends_with(".py") && !path.contains(' '))
}

/// The text between two runs of `rule`, as in `____ test_total ____`.
fn heading(line: &str, rule: char) -> Option<&str> {
    let inner = line.strip_prefix(rule)?.strip_suffix(rule)?.trim_matches(rule);
    let text = inner.strip_prefix(' ')?.strip_suffix(' ')?;
    text.contains(char::is_alphanumeric).then_some(text)
}

fn tracebacks(lines: &[&str]) -> Vec<FailedTest> {
    let mut tests = Vec::new();
    let mut current = Some(Traceback::default());
    let mut are_failures = true;
    for line in lines.iter().map(|line| line.trim()) {
        if let Some(section) = heading(line, '=') {
            are_failures = matches!(section, "FAILURES" | "ERRORS");
            tests.extend(current.take().and_then(Traceback::finish));
        } else if let Some(title) = heading(line, '_').filter(|_| are_failures) {
            tests.extend(current.replace(Traceback::titled(title)).and_then(Traceback::finish));
        } else if heading(line, '-').is_some_and(|title| title.starts_with("Captured ")) {
            tests.extend(current.take().and_then(Traceback::finish));
        } else if let Some(traceback) = &mut current {
            traceback.read(line);
        }
    }
    tests.extend(current.and_then(Traceback::finish));
    tests
}

/// One test's section, or an excerpt that lacks its title.
#[derive(Default)]
struct Traceback<'a> {
    test: FailedTest,
    is_titled: bool,
    /// The function being listed and its marked line, which come before their place.
    function: Option<&'a str>,
    marked: Option<&'a str>,
    /// In the short styles the statement comes after its place, and then the exception.
    awaits_statement: Option<bool>,
    awaits_exception: bool,
    is_explaining: bool,
    has_explanation: bool,
}

impl<'a> Traceback<'a> {
    fn titled(title: &str) -> Self {
        let test = match title.strip_prefix("ERROR collecting ") {
            Some(path) => FailedTest { file: Some(Location::parse(path)), ..named("") },
            None => {
                let phases = ["ERROR at setup of ", "ERROR at teardown of ", "[doctest] "];
                named(phases.iter().find_map(|phase| title.strip_prefix(phase)).unwrap_or(title))
            }
        };
        Self { test, is_titled: true, ..Self::default() }
    }

    fn read(&mut self, line: &'a str) {
        let awaits_statement = self.awaits_statement.take();
        if let Some(text) = line.strip_prefix("E ").or((line == "E").then_some("")) {
            self.has_explanation = true;
            self.awaits_exception = false;
            self.is_explaining = self.is_explaining || note_error(&mut self.test, text.trim());
            return;
        }
        self.is_explaining = false;
        if let Some((location, function)) = short_frame(line) {
            self.note_frame(&location, Some(function));
            self.awaits_statement = Some(location.is_own);
            self.awaits_exception = line.starts_with("File ");
        } else if let Some(is_own) = awaits_statement {
            if is_own {
                self.test.statement = Some(line.to_owned());
            }
        } else if let Some(location) = long_frame(line) {
            let function = self.function.take();
            self.note_frame(&location, function);
            if let Some(statement) = self.marked.take().filter(|_| location.is_own) {
                self.test.statement = Some(statement.to_owned());
            }
        } else if let Some(statement) = line.strip_prefix("> ") {
            self.marked = Some(statement);
        } else if let Some(rest) = line.trim_start_matches("async ").strip_prefix("def ") {
            self.function = self.function.or(rest.split('(').next());
        } else if self.awaits_exception {
            self.awaits_exception = !self.test.note_exception(line);
        }
    }

    fn note_frame(&mut self, location: &Location, function: Option<&str>) {
        let Some(function) = function.filter(|_| self.test.file.is_none()) else { return };
        if !self.is_titled && function.starts_with("test") {
            self.test.runner = "pytest";
            self.test.name = function.to_owned();
        }
        if function == self.test.name {
            self.test.file = Some(location.clone());
        }
    }

    fn finish(self) -> Option<FailedTest> {
        let is_failure = if self.is_titled {
            self.has_explanation || self.test.class.is_some()
        } else {
            self.has_explanation && self.test.file.is_some()
        };
        is_failure.then_some(self.test)
    }
}

/// `cart.py:5: in total`, or Python's own `File "cart.py", line 5, in total`.
fn short_frame(line: &str) -> Option<(Location, &str)> {
    let (path, function) = match line.strip_prefix("File \"") {
        Some(rest) => (rest.split_once("\", line ")?.0, rest.rsplit_once(", in ")?.1),
        None => line.split_once(": in ").filter(|(path, _)| path.contains(".py:"))?,
    };
    Some((Location::parse(path), function))
}

/// `cart.py:5: KeyError`, below a listing.
fn long_frame(line: &str) -> Option<Location> {
    let (path, class) = line.rsplit_once(':').filter(|(path, _)| path.contains(".py:"))?;
    Some(Location::parse(path))
        .filter(|location| location.line.is_some() && !class.trim().contains(' '))
}
