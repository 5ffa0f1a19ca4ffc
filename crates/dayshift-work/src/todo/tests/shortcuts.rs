use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    cancelling_and_reopening_are_safe_to_repeat,
    a_comment_is_an_update,
    a_search_looks_at_finished_todos_too,
);

fn cancelling_and_reopening_are_safe_to_repeat(store: &Store) {
    store.refuses("todo_cancel", json!({"id": "T-1"}), Code::NotFound, "T-1");
    store.fill(2, |_, _| {});
    let lease = store.ok("todo_claim", json!({"id": "T-1"}))["lease"].take();
    let held = store.ok("todo_reopen", json!({"id": "T-1"}));
    assert_has(&held, &json!({"warnings": ["T-1 is already claimed: nothing changed"]}));
    for (name, text, status) in [("todo_cancel", "No", "cancelled"), ("todo_reopen", "Yes", "open")]
    {
        let first = store.ok(name, json!({"id": "T-1", "text": text}));
        assert_eq!((&first["status"], first.get("warnings")), (&json!(status), None));
        let warning = format!("T-1 is already {status}: nothing changed");
        let again = store.ok(name, json!({"id": "1", "text": text}));
        assert_has(&again, &json!({"version": first["version"], "warnings": [warning]}));
    }
    assert_eq!(column(&store.get("T-1")["comments"], "text"), "No Yes");
    assert_eq!(
        store.err("todo_complete", json!({"id": "T-1", "lease": lease})).code,
        Code::LeaseLost
    );

    store.ok("todo_complete", json!({"id": "T-2", "summary": "Kept"}));
    store.refuses("todo_cancel", json!({"id": "T-2"}), Code::InvalidArgument, "todo reopen T-2");
    assert_eq!(store.get("T-2")["summary"], "Kept");
}

fn a_comment_is_an_update(store: &Store) {
    store.todo(json!({}));
    store.refuses(
        "todo_comment",
        json!({"id": "T-1", "text": " "}),
        Code::InvalidArgument,
        "blank",
    );
    for _ in 0..2 {
        store.ok("todo_comment", json!({"id": "T-1", "text": "Soon", "idempotency_key": "k"}));
    }
    assert_eq!(column(&store.get("T-1")["comments"], "text"), "Soon");
    let lost = json!({"id": "T-1", "text": "Mine", "lease": "L-0"});
    assert_eq!(store.err("todo_comment", lost).code, Code::LeaseLost);
}

fn a_search_looks_at_finished_todos_too(store: &Store) {
    store.fill(3, |_, _| {});
    store.ok("todo_complete", json!({"id": "T-3"}));
    let found = |arguments| column(&store.ok("todo_search", arguments)["items"], "id");
    assert_eq!(found(json!({"query": "task"})), "T-2 T-1 T-3");
    assert_eq!(found(json!({"query": "task", "status": "open", "sort": "id"})), "T-1 T-2");
    store.refuses("todo_search", json!({"query": " "}), Code::InvalidArgument, "nothing to search");
}
