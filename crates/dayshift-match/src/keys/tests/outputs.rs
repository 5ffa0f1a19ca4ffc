//! What real tools printed for small failing programs.
//!
//! Each file in `outputs/` is a list of runs, headed `@@@ BUG @@@ COMMAND`. `A+B` is a run with both
//! bugs. The runs are from two checkouts, one with its lines moved, whose paths were renamed.

use super::*;

struct Output {
    bug: &'static str,
    command: &'static str,
    text: &'static str,
}

macro_rules! outputs {
    ($($name:literal),+) => {[$(($name, include_str!(concat!("../outputs/", $name, ".txt")))),+]};
}

/// Each is one project, so no run of one file is compared with a run of another.
const FILES: &[(&str, &str)] = &outputs!(
    "pytest",
    "jest",
    "vitest",
    "cargo-test",
    "cargo-build",
    "go-test",
    "go-build",
    "tsc",
    "pytest-2",
    "jest-2",
    "vitest-2",
    "cargo-test-2",
    "cargo-build-2",
    "go-test-2",
    "go-build-2",
    "tsc-2"
);

/// Bugs with a stock message. Once their line has moved, a run that shows little or no code cannot
/// be told from another place in the file, so it may be only suggested.
const DOUBTFUL: &[(&str, &str)] = &[
    ("cargo-test", "run-first run-last run-search"),
    ("cargo-build", "total count size search-total name+total lint other-lint"),
    ("go-build", "type return other-return"),
    ("tsc", "total count search-total name+total"),
    ("tsc-2", "args"),
    // `go build` and `go vet` point at different columns.
    ("go-build-2", "args"),
    // The message has a random word before any sign that a value follows.
    ("go-test-2", "TestName"),
];

fn is_doubtful(file: &str, bug: &str) -> bool {
    DOUBTFUL.iter().any(|(name, bugs)| *name == file && bugs.split(' ').any(|it| it == bug))
}

fn runs(file: &'static str) -> Vec<Output> {
    let run = |section: &'static str| {
        let (heading, text) = section.split_once('\n').unwrap();
        let (bug, command) = heading.split_once(" @@@ ").unwrap();
        Output { bug, command, text }
    };
    file.strip_prefix("@@@ ").unwrap().split("\n@@@ ").map(run).collect()
}

#[test]
fn real_runs_merge_if_and_only_if_they_show_one_bug() {
    let mut wrong = Vec::new();
    for (name, file) in FILES {
        let runs = runs(file);
        let known: Vec<Keys> = runs.iter().map(|run| keys("One wording", run.text, None)).collect();
        for (at, run) in runs.iter().enumerate() {
            let new = keys("Another wording", run.text, None);
            for (other, known) in runs.iter().zip(&known).take(at) {
                let is_merged = merging(known, &new).is_some();
                let is_right = match run.bug == other.bug {
                    true if is_doubtful(name, run.bug) => is_suggested(known, &new),
                    is_same => is_merged == is_same,
                };
                if !is_right {
                    let pair = [run, other].map(|it| format!("{} ({})", it.bug, it.command));
                    wrong.push(format!("{name}, merged {is_merged}: {}", pair.join(" and ")));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_stock_message_merges_at_its_position_or_by_its_code() {
    for (file, bug, first, second) in [
        ("cargo-test", "run-first", 0, 1),
        ("cargo-test", "run-first", 1, 2),
        ("cargo-build", "total", 0, 1),
        ("cargo-build", "total", 0, 2),
        ("cargo-build", "size", 0, 3),
        ("cargo-build", "lint", 0, 2),
        ("go-build", "return", 0, 2),
        ("tsc", "count", 0, 3),
        ("tsc", "count", 1, 3),
    ] {
        let runs = runs_of(file, bug);
        assert!(shared(runs[first], runs[second]).is_some(), "{file} {bug} {first} {second}");
    }
}

#[test]
fn a_real_run_has_the_same_keys_however_it_is_pasted() {
    for (name, file) in FILES {
        for Output { bug, command, text } in runs(file) {
            let plain = keys("One wording", text, None);
            let each =
                |start: &str| String::from_iter(text.lines().map(|it| format!("{start}{it}\r\n")));
            for (body, signature) in [
                (format!("Seen today:\n\n```console\n$ {command}\n{text}\n```\nTwice."), None),
                (each("> "), None),
                (each("    "), None),
                (each("test\tRun\t2031-01-05T10:00:01.1234567Z "), None),
                ("Seen today.".to_owned(), Some(text)),
            ] {
                let pasted = keys("Another wording", &body, signature);
                assert!(merging(&plain, &pasted).is_some(), "{name} {bug} {command}\n{body}");
            }
        }
    }
}

#[test]
fn a_run_with_several_faults_is_suggested_for_each_of_them() {
    let mut pairs = 0;
    for (_, file) in FILES {
        let runs = runs(file);
        for both in runs.iter().filter(|run| run.bug.contains('+')) {
            for one in runs.iter().filter(|one| both.bug.split('+').any(|bug| bug == one.bug)) {
                let [known, new] = [both, one].map(|run| keys("", run.text, None));
                assert!(is_suggested(&known, &new), "{} and {}", both.command, one.command);
                pairs += 1;
            }
        }
    }
    assert!(pairs > 100, "{pairs}");
}

fn runs_of(file: &str, bug: &str) -> Vec<&'static str> {
    let (_, file) = FILES.iter().find(|(name, _)| *name == file).unwrap();
    runs(file).into_iter().filter(|run| run.bug == bug).map(|run| run.text).collect()
}

fn output(file: &str, bug: &str) -> &'static str {
    runs_of(file, bug)[0]
}

#[test]
fn a_title_or_a_signature_says_which_failure_of_a_run_is_meant() {
    let run = output("pytest", "status+total");
    let [status, total] = ["status", "total"].map(|bug| keys("Red", output("pytest", bug), None));
    for picked in [
        keys("test_total raises", run, None),
        keys("Red", run, Some("FAILED tests/billing/test_api.py::test_total")),
    ] {
        assert_eq!(merging(&total, &picked), Some(KeyKind::FailedTest));
        assert_eq!(merging(&status, &picked), None);
    }
    let [vague, hinting] = ["The suite is red", "Totals are wrong"].map(|it| keys(it, run, None));
    assert_eq!(merging(&vague, &hinting), None);
    let [one, other] =
        ["KeyError: 'pen'", "assert 500 == 200"].map(|it| keys("Red", run, Some(it)));
    assert_eq!(merging(&one, &other), None);
}

#[test]
fn an_excerpt_joins_its_own_run_and_no_other() {
    for (file, bug, other, from, to) in [
        ("pytest", "status", "search-status", "    def test_status", "====="),
        ("pytest", "total", "status", "______", "------"),
        ("pytest", "eur", "usd", "FAILED tests", "\n"),
        ("pytest", "draw", "status", "tests/billing/test_api.py::test_draw - ", "\n"),
        ("jest", "valid", "admin-valid", "● cart", "Test Suites"),
        ("jest", "valid", "coupon-valid", "FAIL ", "● cart"),
        ("jest", "sums", "valid", "● cart", "1 | "),
        ("vitest", "valid", "admin-valid", "FAIL ", "\n"),
        ("cargo-test", "adds", "search-adds", "thread '", "note: "),
        ("cargo-test", "api", "cli", "---- works", "failures:"),
        ("cargo-build", "total", "count", "error[", "For more"),
        ("go-test", "quick", "status", "--- FAIL", "FAIL\n"),
        ("go-build", "name", "search-name", "billing/api.go", "\n"),
    ] {
        let whole = output(file, bug);
        let rest = &whole[whole.find(from).unwrap()..];
        let excerpt = rest.split(to).next().unwrap();
        assert!(shared(whole, excerpt).is_some(), "{excerpt}");
        assert_eq!(shared(output(file, other), excerpt), None, "{excerpt}");
    }
}

#[test]
fn with_no_file_a_test_needs_a_name_of_its_own() {
    for (name, is_same) in [("empties the basket", true), ("works", false)] {
        let [first, second] = [7, 9].map(|value| {
            format!("● {name}\n\nexpect(received).toBe(expected)\n\nReceived: {value}")
        });
        assert_eq!(shared(&first, &second).is_some(), is_same, "{name}");
        assert!(is_suggested(&keys("", &first, None), &keys("", &second, None)));
    }
}

#[test]
fn a_reason_names_the_test_or_the_complaint() {
    for (file, bug, reason) in [
        ("pytest", "class-status", "failed test \"TestRefund.test_status\""),
        ("go-test", "eur+usd", "2 failures, such as the failed test \"TestCurrency/eur\""),
        (
            "cargo-build",
            "total",
            "compiler message \"src/billing/mod.rs: E0308: mismatched types\"",
        ),
    ] {
        let found = keys("", output(file, bug), None);
        assert_eq!(found.strong[1].reason(), format!("Both reports have the same {reason}."));
    }
}

/// Stored keys would no longer match. See the top of `keys/mod.rs` before changing this.
#[test]
fn the_keys_of_real_runs_change_only_with_a_migration() {
    let mut all = String::new();
    for run in FILES.iter().flat_map(|(_, file)| runs(file)) {
        let found = keys("Red", run.text, None);
        for key in found.strong.iter().chain(&found.weak) {
            all.extend([key.hash()].into_iter().chain(key.details().iter().map(Detail::value)));
        }
    }
    assert_eq!(crate::words::hash(&all), 368_886_867_201_229_387);
}
