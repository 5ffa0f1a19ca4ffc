//! What a clock that ran ahead leaves behind.

use dayshift_api::Operation;
use dayshift_api::work::TodoClaim;
use serde_json::json;

use crate::testing::assert_has;
use crate::testing::store::{Store, column, on_both_databases};
use crate::todo::MAX_LEASE;

on_both_databases!(
    a_lease_from_the_future_lasts_as_long_as_was_asked,
    a_lease_that_later_events_have_hidden_is_found,
    a_due_date_that_only_seemed_to_pass_is_announced_when_it_does,
    a_small_step_back_changes_nothing,
);

const YEAR: i64 = 365 * 86_400;

fn happened(store: &Store, types: &str) -> String {
    column(&store.ok("events_wait", json!({"types": types}))["events"], "subject")
}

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

#[test]
fn no_lease_is_granted_that_would_pass_for_one_from_the_future() {
    let too_long = json!({"lease_seconds": MAX_LEASE.as_secs() + 1});
    let refusal = Store::sqlite().err(TodoClaim::SPEC.name, too_long);
    assert_eq!(refusal.field.as_deref(), Some("lease_seconds"));
}
