//! The record of each claim, and what failing does.

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use super::steps::{attempts, claim, claim_all, drain, fail, happened, plan, with};
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    each_claim_is_kept_with_what_is_known_of_it,
    every_way_to_end_a_claim_is_its_outcome,
    a_lapse_is_recorded_at_the_end_of_its_lease,
    giving_up_what_now_waits_is_no_failure,
    a_holder_that_comes_back_has_not_failed,
    a_failed_todo_goes_last_for_five_minutes,
    the_third_failure_parks_a_todo_until_it_is_resumed,
    a_claim_from_before_attempts_were_kept_can_come_back,
);

fn each_claim_is_kept_with_what_is_known_of_it(store: &Store) {
    store.refuses("todo_attempts", json!({"id": "T-1"}), Code::NotFound, "T-1");
    store.todo(json!({}));
    let held = claim(store, json!({"agent": "ada", "branch": "fix"}));
    store.advance(10);
    store.ok("todo_claim", held.clone());
    store.ok("todo_release", with(&held, json!({"comment": "Stuck", "tokens": 900})));
    let held = claim(store, json!({"agent": "bo"}));
    assert_has(&attempts(store, "T-1")[1], &json!({"end": null, "outcome": null}));
    store.advance(10);
    let facts = json!({"summary": "Fixed", "branch": "fix-2", "commit": "abc", "cost": 0.25});
    store.ok("todo_complete", with(&held, facts));
    let time = |seconds| format!("2026-03-04T15:{seconds}.123Z");
    let expected = json!([
        {"number": 1, "agent": "ada", "start": time("30:45"), "end": time("30:55"),
         "outcome": "released", "failed": true, "note": "Stuck", "branch": "fix", "tokens": 900},
        {"number": 2, "agent": "bo", "start": time("30:55"), "end": time("31:05"), "outcome": "done",
         "failed": false, "note": "Fixed", "branch": "fix-2", "commit": "abc", "cost": 0.25},
    ]);
    assert_eq!(attempts(store, "T-1"), expected);
    let first = store.ok("todo_attempts", json!({"id": "T-1", "limit": 1}));
    let rest = store.ok("todo_attempts", json!({"id": "T-1", "cursor": first["next_cursor"]}));
    assert_has(&rest, &json!({"items": [{"number": 2}], "total": 2, "next_cursor": null}));
}

fn every_way_to_end_a_claim_is_its_outcome(store: &Store) {
    for (name, arguments, outcome) in [
        ("todo_ask", json!({"question": "Why?", "lease": true}), "asked"),
        ("todo_complete", json!({"review": true, "lease": true}), "submitted"),
        ("todo_update", json!({"status": "done", "lease": true}), "done"),
        ("todo_update", json!({"status": "cancelled"}), "cancelled"),
        ("todo_revoke", json!({}), "revoked"),
        ("todo_park", json!({}), "parked"),
    ] {
        let id = store.todo(json!({}));
        let held = claim(store, json!({"id": id}));
        let proof = if arguments["lease"] == true { held } else { json!({"id": id}) };
        assert_eq!(store.ok(name, with(&arguments, proof)).get("failures"), None);
        let ended = json!({"outcome": outcome, "failed": false, "end": "2026-03-04T15:30:45.123Z"});
        assert_has(&attempts(store, &id), &json!([ended]));
    }
}

fn a_lapse_is_recorded_at_the_end_of_its_lease(store: &Store) {
    store.fill(2, |_, _| {});
    claim(store, json!({"agent": "ada", "lease_seconds": 120}));
    claim(store, json!({"agent": "bo", "lease_seconds": 60}));
    store.advance(3600);
    let events = store.ok("events_wait", json!({"types": "todo.lease_expired"}));
    let expected = json!([
        {"subject": "T-2", "agent": "bo", "actor": "dayshift", "at": "2026-03-04T15:31:45.123Z"},
        {"subject": "T-1", "agent": "ada", "actor": "dayshift", "at": "2026-03-04T15:32:45.123Z"},
    ]);
    assert_has(&events["events"], &expected);
    let lapsed = json!([{"outcome": "lapsed", "failed": true, "end": expected[1]["at"]}]);
    assert_has(&attempts(store, "T-1"), &lapsed);
    // Its five minutes are counted from then too.
    store.todo(json!({}));
    assert_eq!(claim_all(store, json!({})), "T-1 T-2 T-3");
}

fn giving_up_what_now_waits_is_no_failure(store: &Store) {
    store.todo(json!({}));
    for (change, lapses, has_failed) in [
        (json!({"depends_on": "T-1"}), false, false),
        (json!({"depends_on": "T-1"}), true, false),
        (json!({"not_before": "in 1 hour"}), false, false),
        (json!({"not_before": "in 2 minutes"}), true, false),
        (json!({"not_before": "in 30 seconds"}), true, true),
    ] {
        let id = store.todo(json!({}));
        let held = claim(store, json!({"id": id, "lease_seconds": 60}));
        store.ok("todo_update", with(&change, json!({"id": id})));
        if lapses {
            store.advance(600);
        } else {
            store.ok("todo_release", held);
        }
        assert_eq!(attempts(store, &id)[0]["failed"], has_failed, "{change}");
        assert_eq!(store.get(&id)["failures"], json!(has_failed.then_some(1)), "{change}");
    }
}

fn a_holder_that_comes_back_has_not_failed(store: &Store) {
    for (name, arguments, status, outcome) in [
        ("todo_claim", json!({}), "claimed", None),
        ("todo_update", json!({"comment": "Still here"}), "claimed", None),
        ("todo_complete", json!({}), "done", Some("done")),
        ("todo_ask", json!({"question": "Why?"}), "open", Some("asked")),
    ] {
        let id = store.todo(json!({}));
        fail(store, &id, "");
        fail(store, &id, "");
        let held = claim(store, json!({"id": id, "lease_seconds": 60}));
        store.advance(60);
        assert_eq!(store.get(&id)["parked"], "3 attempts failed. The last one's lease ran out");
        store.ok(name, with(&held, arguments));
        let todo = store.get(&id);
        assert_eq!((&todo["status"], todo.get("parked")), (&json!(status), None));
        assert_eq!(todo["failures"], json!((status != "done").then_some(2)));
        assert_has(&attempts(store, &id), &json!([{}, {}, {"outcome": outcome, "failed": false}]));
    }
}

fn a_failed_todo_goes_last_for_five_minutes(store: &Store) {
    plan(store, json!([{"priority": "critical"}, {"priority": "high"}, {}, {"priority": "low"}]));
    fail(store, "T-2", "");
    store.advance(1);
    fail(store, "T-1", "");
    let order = || {
        let order = claim_all(store, json!({}));
        order.split(' ').for_each(|id| drop(store.ok("todo_revoke", json!({"id": id}))));
        order
    };
    store.advance(298);
    assert_eq!(order(), "T-3 T-4 T-1 T-2");
    store.advance(1);
    assert_eq!(order(), "T-2 T-3 T-4 T-1");
    store.advance(1);
    assert_eq!(order(), "T-1 T-2 T-3 T-4");
}

fn the_third_failure_parks_a_todo_until_it_is_resumed(store: &Store) {
    plan(store, json!([{"priority": "critical"}, {}, {"depends_on": "1"}]));
    for (comment, why) in [("No access", ". The last said: No access"), ("", "")] {
        assert_has(&fail(store, "T-1", "First"), &json!({"ready": true, "failures": 1}));
        assert_has(&fail(store, "T-1", "Second"), &json!({"ready": true, "failures": 2}));
        let parked = json!({"waiting": "parked", "parked": format!("3 attempts failed{why}")});
        assert_has(&fail(store, "T-1", comment), &parked);
        store.advance(86_400);
        assert!(!drain(store).contains("T-1"));
        assert_eq!(store.ok("todo_claim", json!({}))["finished"], true);
        assert_eq!(store.ok("todo_resume", json!({"id": "T-1"})).get("failures"), None);
    }
    assert_eq!(happened(store, "todo.parked"), "T-1 T-1");
    assert_eq!(column(&attempts(store, "T-1"), "outcome"), ["released"; 6].join(" "));
    assert_eq!(drain(store), "T-1 T-3");
}

fn a_claim_from_before_attempts_were_kept_can_come_back(store: &Store) {
    store.todo(json!({}));
    let held = claim(store, json!({"lease_seconds": 60}));
    store.sql("DELETE FROM todo_attempts; UPDATE todos SET attempts = 0");
    store.advance(60);
    assert_eq!(store.get("T-1")["failures"], 1);
    assert_eq!(store.ok("todo_claim", held.clone())["todo"].get("failures"), None);
    assert_eq!(store.ok("todo_complete", held)["status"], "done");
}
