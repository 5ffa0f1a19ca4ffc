//! What waits, what was said about it and what was deleted stays so through an export.

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use super::*;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(waiting_work_still_waits_after_csv, a_deleted_workspace_is_restored_as_deleted);

fn waiting_work_still_waits_after_csv(store: &Store) {
    store.fill(3, |_, _| {});
    store.ok("todo_ask", json!({"id": "T-1", "question": "Which?", "options": ["A, or not", "B"]}));
    store.ok("todo_complete", json!({"id": "T-2", "review": true, "summary": "Built"}));
    store.ok("todo_park", json!({"id": "T-3", "text": "=Until the redesign"}));
    store.todo(json!({"parent": "T-3", "paths": ["src/[id].ts", "docs/*.md"]}));
    store.todo(json!({"not_before": "2026-04-01T09:30", "paths": ["a.rs", "b.rs"]}));
    store.todo(json!({"not_before": "2026-04-01"}));
    store.ok("todo_cancel", json!({"id": "T-6"}));
    let mut file = Vec::new();
    Transfer::new(&store.service).export_as(Layout::Csv, &mut file).unwrap();
    let twin = store.empty_twin();
    assert_eq!(import(&twin, file).report, dayshift_formats::Report::default());
    for id in ["T-1", "T-2", "T-3", "T-4", "T-5", "T-6"] {
        for field in ["waiting", "question", "parked", "summary", "not_before", "paths"] {
            assert_eq!(twin.get(id)[field], store.get(id)[field], "{field} of {id}");
        }
    }
    assert_eq!(twin.ids(json!({"query": "redesign"})), "T-3");
    assert_has(&twin.ok("todo_claim", json!({})), &json!({"todo": null, "finished": true}));
    assert_eq!(twin.ok("todo_approve", json!({"id": "T-2"}))["status"], "done");
    twin.advance(30 * 86_400);
    assert_eq!(twin.ids(json!({"ready": true})), "T-5");
}

fn a_deleted_workspace_is_restored_as_deleted(store: &Store) {
    store.todo(json!({"labels": "ui"}));
    store.ok("todo_comment", json!({"id": "T-1", "text": "In Safari"}));
    store.ok("workspace_delete", json!({}));
    let twin = store.empty_twin();
    import(&twin, export(store));
    twin.refuses("todo_list", json!({}), Code::NotFound, "was deleted");
    twin.ok("workspace_restore", json!({}));
    assert_eq!(twin.ids(json!({"query": "safari", "label": "ui"})), "T-1");
}
