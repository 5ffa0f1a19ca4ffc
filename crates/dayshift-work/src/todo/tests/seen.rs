use dayshift_api::Code;
use serde_json::{Value, json};

use super::steps::{claim, with};
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    every_action_is_refused_once_its_todo_has_changed,
    comments_renewals_and_other_todos_are_no_change,
    a_refusal_names_the_latest_changes,
    a_repeated_action_is_no_conflict,
    related_links_are_added_and_removed_one_by_one,
    history_and_comments_page_backwards,
);

/// The arguments that name T-1 as it is now.
fn as_it_is(store: &Store) -> Value {
    let cursor = store.ok("events_wait", json!({"after": "now"}))["cursor"].take();
    json!({"id": "T-1", "unchanged_since": cursor})
}

fn every_action_is_refused_once_its_todo_has_changed(store: &Store) {
    store.todo(json!({}));
    let seen = as_it_is(store);
    claim(store, json!({"agent": "ada"}));
    for (name, more) in [
        ("todo_complete", json!({})),
        ("todo_cancel", json!({})),
        ("todo_reopen", json!({})),
        ("todo_revoke", json!({})),
        ("todo_delete", json!({})),
        ("todo_park", json!({})),
        ("todo_resume", json!({})),
        ("todo_approve", json!({})),
        ("todo_reject", json!({})),
        ("todo_answer", json!({"text": "Yes"})),
        ("todo_ask", json!({"question": "Why?"})),
        ("todo_move", json!({"to": "blog"})),
    ] {
        let message = "T-1 has changed meanwhile: claimed by ada";
        store.refuses(name, with(&seen, more), Code::VersionConflict, message);
    }
    assert_eq!(store.get("T-1")["claimed_by"], "ada");
    let garbled = json!({"id": "T-1", "unchanged_since": "x"});
    store.refuses("todo_cancel", garbled, Code::InvalidArgument, "not a cursor");
}

fn comments_renewals_and_other_todos_are_no_change(store: &Store) {
    store.todo(json!({}));
    let held = claim(store, json!({"agent": "ada"}));
    let seen = as_it_is(store);
    store.ok("todo_claim", held.clone());
    store.ok("todo_comment", with(&held, json!({"text": "Halfway"})));
    store.todo(json!({}));
    assert_eq!(store.ok("todo_revoke", seen)["status"], "open");
}

fn a_refusal_names_the_latest_changes(store: &Store) {
    store.todo(json!({}));
    let seen = as_it_is(store);
    store.ok("todo_update", json!({"id": "T-1", "title": "Other", "not_before": "2020-01-01"}));
    let fields = "meanwhile: title, not before changed by";
    store.refuses("todo_delete", seen.clone(), Code::VersionConflict, fields);
    claim(store, json!({"agent": "ada"}));
    store.ok("todo_revoke", json!({"id": "T-1"}));
    claim(store, json!({"agent": "bob", "lease_seconds": 1}));
    store.advance(5);
    let message = store.err("todo_delete", seen).message;
    assert!(message.contains(": …; taken from ada by "), "{message}");
    assert!(message.ends_with("; claimed by bob; the lease of bob ran out"), "{message}");
}

fn a_repeated_action_is_no_conflict(store: &Store) {
    store.todo(json!({}));
    for name in ["todo_complete", "todo_reopen", "todo_cancel"] {
        let seen = as_it_is(store);
        let first = store.ok(name, seen.clone());
        assert_eq!(store.ok(name, seen)["version"], first["version"], "{name}");
    }
}

fn related_links_are_added_and_removed_one_by_one(store: &Store) {
    store.fill(4, |_, _| {});
    store.ok("todo_update", json!({"id": "T-1", "related": ["T-2", "T-3"]}));
    store.ok("todo_delete", json!({"id": "T-2"}));
    store.ok("todo_update", json!({"id": "T-1", "add_related": "T-4", "remove_related": "T-3"}));
    store.ok("todo_restore", json!({"id": "T-2"}));
    assert_eq!(store.get("T-1")["related"], json!(["T-2", "T-4"]));
}

fn history_and_comments_page_backwards(store: &Store) {
    store.todo(json!({}));
    for text in ["a", "b", "c"] {
        store.ok("todo_comment", json!({"id": "T-1", "text": text}));
    }
    let latest = json!({"id": "T-1", "reverse": true, "limit": 2});
    for (name, field, pages) in
        [("todo_comments", "text", ["c b", "a"]), ("todo_history", "cursor", ["4 3", "2 1"])]
    {
        let first = store.ok(name, latest.clone());
        let second = store.ok(name, with(&latest, json!({"cursor": first["next_cursor"]})));
        assert_eq!([&first, &second].map(|page| column(&page["items"], field)), pages);
        assert_eq!(second["next_cursor"], Value::Null);
    }
}
