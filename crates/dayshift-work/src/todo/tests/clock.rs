//! What a clock that was ahead or behind leaves.

use dayshift_api::Operation;
use dayshift_api::work::TodoClaim;
use dayshift_testing::assert_has;
use serde_json::json;

use super::steps::{attempts, claim, claim_all, fail, happened, plan, waiting};
use crate::testing::store::{Store, on_both_databases};
use crate::transaction::rewind::MAX_LEASE;

on_both_databases!(
    a_lease_from_the_future_lasts_as_long_as_was_asked,
    a_lease_that_later_events_have_hidden_is_found,
    a_due_date_that_only_seemed_to_pass_is_announced_when_it_does,
    a_small_step_back_changes_nothing,
    a_call_under_a_clock_that_is_behind_ends_no_lease,
    a_lease_granted_under_a_clock_that_is_behind_holds,
    a_call_under_a_clock_that_is_ahead_ends_no_lease,
    a_start_that_only_seemed_to_come_is_waited_for_again,
    a_lapse_that_only_seemed_to_happen_is_no_failure,
    a_failure_from_the_future_holds_nothing_back,
);

const YEAR: i64 = 365 * 86_400;

fn a_lease_from_the_future_lasts_as_long_as_was_asked(store: &Store) {
    for ahead in [YEAR, 7200] {
        let id = store.todo(json!({}));
        store.advance(ahead);
        let claim = store.ok("todo_claim", json!({"id": id, "lease_seconds": 600}));
        store.advance(-ahead);
        store.get(&id);
        store.advance(599);
        assert_has(&store.get(&id), &json!({"status": "claimed", "version": 2}));
        store.advance(1);
        assert_eq!(store.get(&id)["status"], "open");
        store.ok("todo_complete", json!({"id": id, "lease": claim["lease"]}));
    }
    assert_eq!(happened(store, "workspace.updated"), "workspace workspace");
}

fn a_lease_that_later_events_have_hidden_is_found(store: &Store) {
    store.todo(json!({}));
    store.ok("todo_claim", json!({"lease_seconds": 600}));
    store.todo(json!({}));
    store.sql(
        "UPDATE todos SET lease_expires = lease_expires + 31536000000;
         UPDATE events SET at = at + 31536000000 WHERE type = 'todo.claimed'",
    );
    assert_eq!(store.get("T-1")["lease_expires"], "2026-03-04T15:40:45.123Z");
}

fn a_due_date_that_only_seemed_to_pass_is_announced_when_it_does(store: &Store) {
    store.todo(json!({"due": "in 2 hours"}));
    store.todo(json!({}));
    let held = store.ok("todo_claim", json!({"id": "T-2", "lease_seconds": 604_800}));
    store.advance(86_400);
    assert_eq!(happened(store, "todo.overdue"), "T-1");
    store.advance(-86_400);
    assert_eq!(happened(store, "todo.overdue"), "T-1");
    store.advance(7201);
    assert_eq!(happened(store, "todo.overdue"), "T-1 T-1");
    // It was granted by the right clock.
    assert_eq!(store.get("T-2")["lease_expires"], held["todo"]["lease_expires"]);
}

fn a_small_step_back_changes_nothing(store: &Store) {
    store.todo(json!({}));
    let held = store.ok("todo_claim", json!({"lease_seconds": 604_800}));
    store.advance(-60);
    assert_eq!(store.get("T-1")["lease_expires"], held["todo"]["lease_expires"]);
    assert_eq!(happened(store, "workspace.updated"), "");
}

/// Does something under a clock that is `off` by so many seconds.
fn skewed<T>(store: &Store, off: i64, act: impl FnOnce() -> T) -> T {
    store.advance(off);
    let outcome = act();
    store.advance(-off);
    outcome
}

/// Checks that nobody else gets the TODO `id` for `seconds`, and that it is free then.
fn is_held_for(store: &Store, id: &str, seconds: i64) {
    for step in [0, seconds - 1] {
        store.advance(step);
        assert_eq!(store.ok("todo_claim", json!({"agent": "b"}))["todo"], json!(null));
    }
    store.advance(1);
    assert_eq!(store.get(id)["status"], "open");
    store.ok("todo_complete", json!({"id": id}));
}

fn a_call_under_a_clock_that_is_behind_ends_no_lease(store: &Store) {
    for behind in [120, 7200, YEAR] {
        let id = store.todo(json!({}));
        store.ok("todo_claim", json!({"lease_seconds": 600}));
        for _ in 0..25 {
            store.advance(4);
            skewed(store, -behind, || store.get(&id));
            assert_eq!(store.get(&id)["status"], "claimed");
        }
        is_held_for(store, &id, 500);
    }
}

fn a_lease_granted_under_a_clock_that_is_behind_holds(store: &Store) {
    let id = store.todo(json!({}));
    skewed(store, -7200, || store.ok("todo_claim", json!({"lease_seconds": 600})));
    is_held_for(store, &id, 600);

    let id = store.todo(json!({}));
    let lease = store.ok("todo_claim", json!({}))["lease"].take();
    let renewal = json!({"id": id, "lease": lease, "lease_seconds": 300});
    skewed(store, -7200, || store.ok("todo_claim", renewal));
    is_held_for(store, &id, 300);
}

fn a_call_under_a_clock_that_is_ahead_ends_no_lease(store: &Store) {
    for ahead in [7200, YEAR] {
        let id = store.todo(json!({}));
        store.ok("todo_claim", json!({"lease_seconds": 600}));
        skewed(store, ahead, || store.get(&id));
        is_held_for(store, &id, 600);
    }
    // What was finished meanwhile stays so.
    let id = store.todo(json!({}));
    let lease = store.ok("todo_claim", json!({}))["lease"].take();
    skewed(store, 7200, || store.ok("todo_complete", json!({"id": id, "lease": lease})));
    assert_eq!(store.get(&id)["status"], "done");
}

fn a_start_that_only_seemed_to_come_is_waited_for_again(store: &Store) {
    plan(store, json!([{"not_before": "in 1 hour"}, {"parent": "1"}]));
    assert_eq!(skewed(store, YEAR, || waiting(store)), "subtasks -");
    assert_eq!(waiting(store), "subtasks parent");
    store.advance(3600);
    assert_eq!(waiting(store), "subtasks -");
}

fn a_lapse_that_only_seemed_to_happen_is_no_failure(store: &Store) {
    store.todo(json!({}));
    fail(store, "T-1", "");
    fail(store, "T-1", "");
    claim(store, json!({}));
    assert_eq!(skewed(store, YEAR, || waiting(store)), "parked");
    assert_has(&store.get("T-1"), &json!({"status": "claimed", "failures": 2}));
    assert_has(&attempts(store, "T-1")[2], &json!({"outcome": null, "failed": false}));
}

fn a_failure_from_the_future_holds_nothing_back(store: &Store) {
    store.fill(2, |_, _| {});
    skewed(store, YEAR, || fail(store, "T-1", ""));
    assert_eq!(claim_all(store, json!({})), "T-1 T-2");
}

#[test]
fn no_lease_is_granted_that_would_pass_for_one_from_the_future() {
    let too_long = json!({"lease_seconds": MAX_LEASE.as_secs() + 1});
    let refusal = Store::sqlite().err(TodoClaim::SPEC.name, too_long);
    assert_eq!(refusal.field.as_deref(), Some("lease_seconds"));
}
