use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use super::steps::plan;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_tree_has_its_states_and_progress,
    a_large_tree_is_cut_and_still_counted,
    what_is_gone_is_shown_as_gone,
);

fn a_tree_has_its_states_and_progress(store: &Store) {
    store.refuses("todo_inspect", json!({"id": "T-1"}), Code::NotFound, "T-1");
    let under = |parent: &str| json!({"parent": parent});
    plan(
        store,
        json!([{}, under("1"), under("2"), under("3"), under("3"), under("3"), under("3")]),
    );
    store.todo(json!({"parent": "T-4"}));
    store.ok("todo_complete", json!({"id": "T-5"}));
    store.ok("todo_cancel", json!({"id": "T-6"}));
    store.ok("todo_delete", json!({"id": "T-7"}));
    store.ok("todo_comment", json!({"id": "T-3", "text": "Hello"}));
    let found = store.ok("todo_inspect", json!({"id": "T-3"}));
    assert_eq!(column(&found["linked"], "id"), "T-1 T-2 T-4 T-5 T-6 T-8");
    assert_eq!(column(&found["linked"], "relation").matches("ancestor").count(), 2);
    assert_has(&found, &json!({"progress": {"done": 1, "total": 2}, "more_subtasks": false}));
    assert_has(&found, &json!({"comment_count": 1, "event_count": 2}));
    let inner = json!({"waiting": "subtasks", "parent": "T-3", "progress": {"total": 1}});
    assert_has(&found["linked"][2], &inner);
}

fn a_large_tree_is_cut_and_still_counted(store: &Store) {
    store.todo(json!({}));
    plan(store, vec![json!({"parent": "T-1"}); 230].into());
    let found = store.ok("todo_inspect", json!({"id": "T-1"}));
    assert_eq!(found["linked"].as_array().unwrap().len(), 200);
    assert_has(&found, &json!({"progress": {"total": 230}, "more_subtasks": true}));
}

fn what_is_gone_is_shown_as_gone(store: &Store) {
    store.fill(2, |_, _| {});
    for id in ["FR-1", "FR-2"] {
        store.ok("requirement_save", json!({"id": id, "title": "Need"}));
    }
    store.todo(json!({"depends_on": ["T-1", "T-2"], "requirements": ["FR-1", "FR-2"]}));
    store.ok("todo_delete", json!({"id": "T-1"}));
    store.ok("todo_move", json!({"id": "T-2", "to": "blog"}));
    store.ok("requirement_delete", json!({"id": "FR-2"}));
    let inspect = |id: &str| store.ok("todo_inspect", json!({"id": id}));
    let there = json!({"workspace": "blog", "id": "T-1"});
    assert!(inspect("T-1")["todo"]["deleted_at"].is_string());
    assert_eq!(inspect("T-2")["moved_to"], there);
    let rows = store.ok("todo_list", json!({"status": "deleted"}))["items"].take();
    assert_has(&rows[0], &json!({"id": "T-2", "deleted": true, "moved_to": there}));
    let found = inspect("T-3");
    assert_has(&found["linked"][0], &json!({"relation": "depends_on", "deleted": true}));
    assert_eq!(found["linked"][1]["moved_to"], there);
    assert_eq!(
        found["requirements"],
        json!([{"id": "FR-1", "title": "Need"}, {"id": "FR-2", "title": "Need", "deleted": true}])
    );
}
