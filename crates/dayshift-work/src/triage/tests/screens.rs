//! What people need in order to decide: search, versions, previews and past decisions.

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::assert_says;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_search_finds_words_and_ids_in_each_section,
    a_decision_is_refused_if_what_was_seen_has_changed,
    a_dry_run_of_a_dismissal_changes_nothing,
    a_move_says_when_no_todo_will_follow,
    rows_say_what_became_of_their_todos,
    past_decisions_are_listed_with_what_must_be_undone_first,
    plain_hours_and_days_go_on_through_days_off,
    settings_change_only_from_the_expected_values,
);

fn found(store: &Store, section: &str, query: &str) -> String {
    column(&store.ok("triage_list", json!({"section": section, "query": query}))["items"], "id")
}

fn seen(store: &Store, id: &str) -> String {
    format!("{id}@{}", store.detail(id)["group"]["version"].as_str().unwrap())
}

fn a_search_finds_words_and_ids_in_each_section(store: &Store) {
    store.report_with("a", json!({"title": "Export drops rows", "body": "Status 404 in Zürich"}));
    store.report_with("a", json!({"title": "Short file", "paths": ["src/csv.rs"]}));
    store.report_with("b", json!({"title": "Login hangs", "steps": "Export first"}));
    store.run_all();
    store.reports("c");
    store.ok("triage_split", json!({"reports": "R-4", "title": "Quokka"}));
    for (section, query, ids) in [
        ("reports", "export", "R-3 R-1"),
        ("reports", "zurich 404", "R-1"),
        ("reports", "404", "R-1"),
        ("reports", "expo", "R-3 R-1"),
        ("reports", "r-2", "R-2"),
        ("reports", "!", ""),
        ("groups", "csv", "G-1"),
        ("groups", "quokka", "G-4"),
        ("groups", "G-2", "G-2"),
        ("groups", "G-3", ""),
        ("groups", "T-2", "G-2"),
        ("groups", "zzzz", ""),
        ("runs", "login", "RUN-2"),
        ("runs", "RUN-1", "RUN-1"),
        ("runs", "zzzz", ""),
        ("todos", "login", "T-2"),
        ("todos", "G-1", "T-1"),
    ] {
        assert_eq!(found(store, section, query), ids, "{section} {query}");
    }
    for (section, rest) in [("reports", "R-1"), ("groups", "G-1"), ("todos", "T-1")] {
        let mut filter = json!({"section": section, "query": "export", "limit": 1});
        filter["cursor"] = store.ok("triage_list", filter.clone())["next_cursor"].take();
        assert_has(&store.ok("triage_list", filter), &json!({"total": 2, "items": [{"id": rest}]}));
    }
    let narrowed = |filter: Value| column(&store.ok("triage_list", filter)["items"], "id");
    assert_eq!(narrowed(json!({"query": "export", "group": "G-2"})), "R-3");
    assert_eq!(narrowed(json!({"query": "export", "status": "waiting"})), "");
}

fn a_decision_is_refused_if_what_was_seen_has_changed(store: &Store) {
    store.reports("a b");
    let group = seen(store, "G-1");
    let report = seen(store, "R-1");
    let listed = store.ok("triage_list", json!({"section": "reports"}));
    assert_eq!(format!("R-1@{}", listed["items"][1]["version"].as_str().unwrap()), report);
    store.reports("a");
    assert_eq!(seen(store, "G-1"), group);

    store.ok("triage_run", json!({"group": "G-1"}));
    let dismissal = json!({"groups": "G-1,G-2", "expected": [seen(store, "G-2"), group]});
    store.refuses("triage_dismiss", dismissal, Code::VersionConflict, "triaged, with T-1");
    let moving = json!({"reports": "R-1", "into": "G-2", "expected": [report]});
    store.refuses("triage_group", moving, Code::VersionConflict, "R-1, in G-1, has changed");
    let bare = json!({"groups": "G-1", "expected": "G-1"});
    store.refuses("triage_dismiss", bare, Code::InvalidArgument, "names no version");
    store.group_has("G-2", json!({"status": "waiting", "report_count": 1}));
    store.ok("triage_dismiss", json!({"groups": "G-1", "expected": seen(store, "G-1")}));
}

fn a_dry_run_of_a_dismissal_changes_nothing(store: &Store) {
    store.reports("a");
    store.run_all();
    let tried = store.ok("triage_dismiss", json!({"groups": "G-1", "dry_run": true}));
    assert_has(&tried, &json!({"decision": null, "dry_run": true}));
    assert_says(&tried["warnings"], "T-1 is cancelled");
    store.group_has("G-1", json!({"status": "triaged", "todo_status": "open"}));
    assert_eq!(store.ok("triage_run", json!({"group": "G-1"}))["unchanged"], true);
}

fn a_move_says_when_no_todo_will_follow(store: &Store) {
    store.reports("new a b c d e");
    for group in ["G-2", "G-3", "G-4", "G-5"] {
        store.ok("triage_run", json!({"group": group}));
    }
    store.ok("todo_cancel", json!({"id": "T-1"}));
    store.complete("T-2");
    store.ok("todo_move", json!({"id": "T-3", "to": "blog"}));
    store.ok("triage_dismiss", json!({"groups": "G-6"}));
    let warnings = |into: &str| {
        let input = json!({"reports": "R-1", "into": into, "dry_run": true});
        store.ok("triage_move", input)["warnings"].take()
    };
    for (into, why) in [
        ("G-2", "T-1, the TODO of G-2, is cancelled"),
        ("G-3", "T-2, the TODO of G-3, is done"),
        ("G-4", "the TODO of G-4 was moved, and is now T-1 in blog"),
        ("G-6", "G-6 is dismissed"),
    ] {
        assert_says(&warnings(into), &format!("No TODO will follow from these reports: {why}"));
    }
    assert_eq!(warnings("G-5"), Value::Null);
}

fn rows_say_what_became_of_their_todos(store: &Store) {
    store.reports("a b c");
    store.run_all();
    store.complete("T-1");
    store.reports("a");
    store.ok("todo_move", json!({"id": "T-2", "to": "blog"}));
    store.ok("todo_delete", json!({"id": "T-3"}));
    for section in ["groups", "runs"] {
        let rows = store.ok("triage_list", json!({"section": section}))["items"].take();
        assert_eq!(rows[0]["todo"], "T-3");
        assert!(rows[0]["todo_status"].is_null() && rows[0]["todo_moved_to"].is_null());
        assert_eq!(rows[1]["todo_moved_to"], "T-1 in blog");
        assert_has(&rows[2], &json!({"todo_status": "open", "regression": true}));
    }
    store.group_has("G-1", json!({"regression": true}));
    store.group_has("G-2", json!({"todo_moved_to": "T-1 in blog"}));
}

fn past_decisions_are_listed_with_what_must_be_undone_first(store: &Store) {
    assert_eq!(store.ok("triage_decisions", json!({}))["total"], 0);
    store.reports("a b b");
    store.merge("G-1,G-2");
    store.ok("triage_dismiss", json!({"groups": "G-1", "reason": "By design"}));
    let first = store.ok("triage_decisions", json!({"limit": 1}));
    let dismissal = json!({"id": "D-2", "groups": ["G-1"], "reason": "By design", "title": "a"});
    assert_has(&first, &json!({"total": 2, "items": [dismissal]}));
    let second = || store.ok("triage_decisions", json!({"cursor": first["next_cursor"]}));
    let merge = json!({"groups": ["G-2"], "into": "G-1", "moved": 2, "undo_first": "D-2"});
    assert_has(&second()["items"][0], &merge);
    store.undo();
    assert!(second()["items"][0]["undo_first"].is_null());
    assert!(store.ok("triage_decisions", json!({}))["items"][0]["undone_at"].is_string());
}

fn plain_hours_and_days_go_on_through_days_off(store: &Store) {
    // It is half past four on a Wednesday there, and Thursday is off.
    store.ok("workspace_update", json!({"timezone": "Europe/Berlin", "holidays": ["2026-03-05"]}));
    let given = json!({"critical": "24h", "high": "3 calendar days", "medium": "4 weeks"});
    let rules = store.ok("triage_configure", given);
    assert_has(&rules, &json!({"critical": "24 hours", "high": "3 days", "medium": "28 days"}));
    let due = json!({
        "critical": "2026-03-05T16:30:45+01:00",
        "high": "2026-03-07T16:30:45+01:00",
        "medium": "2026-04-01T16:30:45+02:00",
    });
    assert_has(&store.ok("triage_settings", json!({}))["due_if_run_now"], &due);
    store.report_with("a", json!({"severity": "critical"}));
    store.run_all();
    assert_eq!(store.get("T-1")["due"], due["critical"]);
}

fn settings_change_only_from_the_expected_values(store: &Store) {
    let change = json!({"high": "1 day", "expected": {"high": "2 business days"}});
    store.ok("triage_configure", change.clone());
    store.refuses("triage_configure", change, Code::VersionConflict, "high is now");

    let change = json!({"holiday_calendar": "US", "expected": {"holiday_calendar": null}});
    store.ok("workspace_update", change.clone());
    store.refuses("workspace_update", change, Code::VersionConflict, "US");
    for (expected, part) in [(json!({"colour": 1}), "no setting"), (json!([1]), "an object")] {
        let change = json!({"expected": expected});
        store.refuses("workspace_update", change, Code::InvalidArgument, part);
    }

    store.ok("workspace_update", json!({"holidays": ["2027-12-31", "2027-01-02"]}));
    let change = json!({
        "add_holidays": ["December 24, 2027", "2027-12-31"],
        "remove_holidays": ["2027-01-02"],
    });
    assert_eq!(
        store.ok("workspace_update", change)["holidays"],
        json!(["2027-12-24", "2027-12-31"])
    );
    let coming = store.ok("workspace_update", json!({"add_holidays": ["1 February"]}));
    assert_eq!(coming["holidays"][0], "2027-02-01");
    let years = json!({"holidays": ["2027", "2028"]});
    store.ok("workspace_update", years);
    let more = json!({"add_holidays": ["2029"]});
    store.refuses("workspace_update", more, Code::LimitExceeded, "at most 1000");
}
