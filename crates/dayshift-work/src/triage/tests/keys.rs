use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::assert_says;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    a_report_that_shows_little_does_not_bridge_two_bugs,
    a_merge_teaches_a_group_both_ways_of_failing,
    one_failure_of_a_long_run_is_suggested,
    a_common_test_name_finds_its_own_file_among_many,
);

const SUMMARY: &str = "FAILED tests/test_cart.py::test_steps - assert False";

/// pytest's output for a test that failed at `statement`.
fn failing_at(statement: &str) -> String {
    format!(
        "___ test_steps ___\ntests/test_cart.py:4: in test_steps\n    {statement}\nE   assert False\n{SUMMARY}"
    )
}

fn file(store: &Store, title: &str, body: &str) -> Value {
    store.ok("triage_report", json!({"title": title, "body": body}))
}

fn a_report_that_shows_little_does_not_bridge_two_bugs(store: &Store) {
    file(store, "Red", SUMMARY);
    assert_eq!(file(store, "Does not open", &failing_at("assert opened"))["group"], "G-1");
    let other = file(store, "Red", &failing_at("assert closed"));
    assert_has(&other, &json!({"group": "G-2", "merged": false, "candidates": [{"group": "G-1"}]}));
    assert_says(&other["candidates"][0]["reason"], "But the statement differs.");
    assert!(other["candidates"][0]["score"].as_f64().unwrap() < 1.0);
    assert_eq!(file(store, "Stays open", &failing_at("assert closed"))["group"], "G-2");
}

fn a_merge_teaches_a_group_both_ways_of_failing(store: &Store) {
    file(store, "Does not open", &failing_at("assert opened"));
    file(store, "Does not close", &failing_at("assert closed"));
    store.merge("G-1,G-2");
    assert_eq!(file(store, "Again", &failing_at("assert closed"))["group"], "G-1");
    assert_eq!(file(store, "Again", &failing_at("assert paid"))["merged"], false);
    store.undo();
    assert_eq!(file(store, "Once more", &failing_at("assert closed"))["group"], "G-2");
}

fn one_failure_of_a_long_run_is_suggested(store: &Store) {
    // The index of words stops reading before the failures.
    let noise = String::from_iter((0..3000).map(|number| format!("w{number}x ")));
    file(store, "Nightly", &format!("{noise}\nFAILED tests/test_tax.py::test_rate\n{SUMMARY}"));
    let one = file(store, "Red", SUMMARY);
    assert_has(&one, &json!({"merged": false, "candidates": [{"group": "G-1", "score": 0.75}]}));
    assert_says(&one["candidates"][0]["reason"], "test_steps");
}

fn a_common_test_name_finds_its_own_file_among_many(store: &Store) {
    let run = |number| format!("FAILED app{number}/test_views.py::test_get - assert False");
    for number in 1..=25 {
        assert_eq!(file(store, "Red", &run(number))["merged"], false);
    }
    assert_eq!(file(store, "Still red", &run(24))["group"], "G-24");
}
