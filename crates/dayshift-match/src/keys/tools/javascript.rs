//! jest and vitest.

use std::collections::HashSet;

use super::MAX_FAULTS;
use super::test::FailedTest;
use crate::keys::location::Location;
use crate::keys::mask::{is_number, is_source};

/// Headings of jest's that name no test.
const NOTICES: &[&str] = &["Console", "Validation ", "Deprecation ", "process.exit", "Cannot log"];
const MAX_NESTING: usize = 10;

pub(super) fn read(lines: &[&str]) -> Vec<FailedTest> {
    let mut tests = sections(lines);
    if tests.is_empty() {
        tests = crossed_out(lines);
    }
    // After a long run jest prints each failure again.
    let mut seen = HashSet::new();
    tests.retain(|test| seen.insert((test.file.as_ref().map(Location::shown), test.name.clone())));
    tests
}

fn sections(lines: &[&str]) -> Vec<FailedTest> {
    let mut tests: Vec<FailedTest> = Vec::new();
    let mut file = None;
    // vitest lists the tests that share an error one below the other.
    let mut sharing = Vec::new();
    let is_heading = |line: &str| {
        ["● ", "FAIL ", "PASS ", "⎯", "Test Suites:"]
            .iter()
            .any(|it| line.trim_start().starts_with(it))
    };
    for section in lines.chunk_by(|_, next| !is_heading(next)) {
        let heading = section[0].trim();
        if let Some(test) = heading.strip_prefix("FAIL ").and_then(vitest_heading) {
            sharing.push(test);
            if section.len() > 1 {
                let shown = explained(sharing[0].clone(), &section[1..]);
                tests.extend(sharing.drain(..).map(|FailedTest { runner, name, file, .. }| {
                    FailedTest { runner, name, file, ..shown.clone() }
                }));
            }
        } else if let Some(name) = heading.strip_prefix("● ") {
            tests.extend(jest_test(name, file.clone(), &section[1..]));
        } else {
            file = heading.strip_prefix("FAIL ").and_then(script_in);
        }
    }
    tests.extend(sharing);
    tests
}

/// The file in ` web  src/cart.test.js (5.2 s)`, where `web` is a project.
fn script_in(text: &str) -> Option<Location> {
    text.split(' ').find(|word| is_source(word)).map(Location::parse)
}

/// `src/cart.test.js > cart > adds`, or `src/cart.test.js [ src/cart.test.js ]` for a whole file.
fn vitest_heading(text: &str) -> Option<FailedTest> {
    let whole_file = || text.split_once(" [ ").map(|(path, _)| (path, ""));
    let (path, name) = text.split_once(" > ").or_else(whole_file)?;
    let test = FailedTest::new("vitest", &name.replace(" > ", " › "));
    Some(FailedTest { file: Some(script_in(path)?), ..test })
}

fn jest_test(name: &str, file: Option<Location>, lines: &[&str]) -> Option<FailedTest> {
    if !name.contains(" › ") && NOTICES.iter().any(|notice| name.starts_with(notice)) {
        return None;
    }
    let name = if name == "Test suite failed to run" { "" } else { name };
    let mut test = explained(FailedTest::new("jest", name), lines);
    let mut frames = lines.iter().filter_map(|line| frame(line));
    test.file =
        file.or_else(|| frames.rfind(|location| location.is_own && location.is_test_script()));
    // People and other programs use that bullet too.
    let has_expect = test.statement.is_some() || lines.iter().any(|it| it.contains("expect("));
    (test.file.is_some() || name.contains(" › ") || has_expect).then_some(test)
}

/// Adds the error and the statement that follow a test's heading.
fn explained(mut test: FailedTest, lines: &[&str]) -> FailedTest {
    let first = lines.iter().map(|line| line.trim()).find(|line| !line.is_empty());
    if let Some(line) = first
        && !(line.contains("Error") && test.note_exception(line))
        && (test.name.is_empty()
            || line.starts_with("expect(")
            || lines.iter().any(|line| frame(line).is_some()))
    {
        test.message = line.split(" // ").next().map(str::to_owned);
    }
    test.statement = lines.windows(2).find_map(|pair| {
        pair[1].trim().strip_prefix('|').filter(|mark| mark.trim_start().starts_with('^'))?;
        let (number, code) = pair[0].split_once('|')?;
        // vitest cuts a long line to the width of the terminal.
        let is_whole = !code.ends_with('…');
        (is_whole && is_number(number.trim_matches([' ', '>']))).then(|| code.to_owned())
    });
    test
}

/// jest's `at total (src/cart.js:2:22)`.
fn frame(line: &str) -> Option<Location> {
    let call = line.trim().strip_prefix("at ")?;
    let location =
        call.strip_suffix(')').and_then(|call| call.split_once(" (")).map_or(call, |it| it.1);
    Some(Location::parse(location)).filter(|location| location.line.is_some())
}

/// The tests that a verbose list marks as failed.
fn crossed_out(lines: &[&str]) -> Vec<FailedTest> {
    let mut tests = Vec::new();
    let mut file = None;
    // The `describe` blocks around this line, each with its indentation.
    let mut blocks: Vec<(usize, &str)> = Vec::new();
    for line in lines {
        let text = line.trim_start();
        let indentation = line.len() - text.len();
        blocks.retain(|(outer, _)| *outer < indentation);
        if let Some(name) = text.strip_prefix(['✕', '×']).map(|it| without_duration(it.trim())) {
            let names: Vec<&str> = blocks.iter().map(|(_, name)| *name).chain([name]).collect();
            let jest = || FailedTest {
                file: file.clone(),
                ..FailedTest::new("jest", &names.join(" › "))
            };
            tests.extend(vitest_heading(name).or_else(|| file.is_some().then(jest)));
        } else if let Some(rest) = text.strip_prefix("FAIL ") {
            file = script_in(rest);
            blocks.clear();
        } else if blocks.len() < MAX_NESTING && !text.is_empty() {
            blocks.push((indentation, text));
        }
        if tests.len() > MAX_FAULTS {
            break;
        }
    }
    tests
}

/// A test's name without jest's `(5 ms)` or vitest's `5ms`.
fn without_duration(name: &str) -> &str {
    let timed = name.strip_suffix(" ms)").and_then(|rest| rest.rsplit_once(" ("));
    let timed = timed.or_else(|| name.strip_suffix("ms")?.rsplit_once(' '));
    timed.filter(|(_, time)| is_number(time)).map_or(name, |(name, _)| name)
}
