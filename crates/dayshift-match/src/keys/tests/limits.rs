//! Any text at all is read, and quickly.

use std::time::Instant;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Pieces of each format that is read.
const PIECES: &[&str] = &[
    "FAILED a/é.py::",
    "test_é[",
    "] - ",
    "___ ",
    " ___",
    "=== ",
    " ===",
    "E   ",
    "> ",
    "def test_a(",
    "a.py:1: in ",
    "File \"",
    "\", line 1, in ",
    "FAIL é.test.js",
    " > ",
    "● ",
    " › ",
    "✕ ",
    " | ^",
    "test a ...",
    " FAILED",
    "---- ",
    " stdout ----",
    "thread 'a::b' panicked at ",
    "FAIL [ 1s] a ",
    "--- FAIL: Test",
    "a.go:1:2: ",
    "panic: ",
    "running tests:",
    "error[E0308]: ",
    " --> ",
    "1 | ",
    "a.ts(1,2): error TS2304: ",
    "Error: ",
    "at f (",
    "https://a/assets/",
    "é-B3xk9QaZ.js",
    ":1",
    "/",
    "\u{1b}[",
    "\u{1b}]",
    "{\"Time\":1,\"Output\":\"",
    "\"}",
    "`",
    "'",
    ")",
    " ",
    "\n",
    "\n",
    "\n",
    "字",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_mix_of_formats_is_read(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40)) {
        let text = pieces.concat();
        for found in [keys(&text, &text, None), keys("", &text, Some(&text))] {
            let mut all = found.strong.iter().chain(&found.weak);
            prop_assert!(all.all(|key| !key.reason().contains(char::is_control)));
        }
    }
}

#[test]
fn reading_takes_time_in_proportion_to_the_text() {
    for (start, piece) in [
        ("", "FAILED a.py::test_N - KeyError\n"),
        ("", "___ test_N ___\nE  KeyError\n"),
        ("FAIL a/b/c.test.js\n", "● N\n"),
        ("", "FAIL a.test.js > N\n"),
        ("", "test N ... \n"),
        ("", "--- FAIL: TestN/a\n a.go:1: N\n"),
        ("", "error: N\n --> a.rs:N:1\n"),
        ("Error: ", "a/N.js:1 "),
        ("Error: a\n", " at fN (/a/N/b.js:1:2)\n"),
        ("Error: a\n at f (", "src/N/"),
        ("panicked at a.rs", ":N"),
    ] {
        let seconds = |length: usize| {
            let pieces =
                (0..length / piece.len()).map(|at| piece.replace('N', &(at % 9973).to_string()));
            let text = format!("{start}{}", pieces.collect::<String>());
            let started = Instant::now();
            std::hint::black_box(keys("Red", &text, Some(&text)));
            started.elapsed().as_secs_f64()
        };
        // In proportion it takes 50 times as long, and by the square 2,500. Other tests share the
        // machine, so one good try is enough.
        assert!((0..5).any(|_| seconds(100_000) < 250.0 * seconds(2_000)), "{piece:?}");
    }
}

#[test]
fn a_run_with_hundreds_of_failures_is_only_suggested() {
    let run = String::from_iter((0..300).map(|at| format!("FAILED a.py::test_{at} - KeyError\n")));
    assert_eq!(shared(&run, &run), None);
    assert_eq!(keys("", &run, None).weak.len(), 10);
}
