//! Events that another release stored.

use serde_json::{Value, json};

use crate::testing::store::{Store, on_both_databases};
use crate::{Import, Transfer};

on_both_databases!(another_releases_events_come_through_unchanged);

/// Types and details: an unknown type, and details that are extra, missing or in another form.
const FOREIGN: [(&str, &str); 4] = [
    ("todo.snoozed", r#"{"until":"later","by":["T-9",{"deep":null}]}"#),
    ("todo.claimed", r#"{"branch":"fix","until":"2026-03-04T15:30:00.123456Z"}"#),
    ("todo.overdue", "{}"),
    ("todo.updated", r#"{"size":{"to":3,"from":2,"unit":"days"},"linked_by":7}"#),
];

fn another_releases_events_come_through_unchanged(store: &Store) {
    let id = store.todo(json!({}));
    for ((kind, details), number) in FOREIGN.into_iter().zip(2..) {
        store.ok("todo_update", json!({"id": id, "comment": "To be replaced"}));
        store.sql(&format!(
            "UPDATE events SET type = '{kind}', details = '{details}' WHERE number = {number}"
        ));
    }
    let mut export = Vec::new();
    Transfer::new(&store.service).export(&mut export).unwrap();
    let restored = store.empty_twin();
    let transfer = Transfer::new(&restored.service);
    transfer.import_from(export.as_slice(), &Import::default(), &mut |_, _| {}).unwrap();

    for store in [store, &restored] {
        assert_foreign(&store.ok("events_wait", json!({}))["events"]);
        assert_foreign(&store.ok("todo_history", json!({"id": id}))["items"]);
        assert_foreign(&store.get(&id)["history"]);
    }
}

#[track_caller]
fn assert_foreign(events: &Value) {
    for ((kind, details), index) in FOREIGN.into_iter().zip(1..) {
        let event = &events[index];
        assert_eq!(event["type"], kind);
        assert_eq!(event.get("details").unwrap_or(&json!({})).to_string(), details);
    }
}
