use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use super::{ids, make, save};
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(a_list_is_filtered_by_gap, links_show_how_far_their_other_ends_have_come);

fn linked(store: &Store) {
    make(store, "FR-1 FR-2 FR-3 TEST-2");
    let criteria =
        json!([{"text": "a", "evidence": "t", "met": true}, {"text": "b", "evidence": "t"}]);
    save(store, json!({"id": "TEST-1", "title": "Logs in", "acceptance_criteria": criteria}));
    store.todo(json!({"title": "First"}));
    store.todo(json!({"title": "Second"}));
    save(store, json!({"id": "FR-1", "links": "TEST-1,FR-3,T-1,T-2"}));
    store.ok("requirement_delete", json!({"id": "FR-3"}));
    store.ok("todo_complete", json!({"id": "T-1"}));
}

fn a_list_is_filtered_by_gap(store: &Store) {
    linked(store);
    for (gap, expected) in [
        ("no_test", "FR-2"),
        ("tests_nothing", "TEST-2"),
        ("no_evidence", "FR-1 FR-2 TEST-2"),
        ("not_met", "TEST-1"),
        ("open_work", "FR-1"),
    ] {
        assert_eq!(ids(store, json!({"gap": gap})), expected, "{gap}");
    }
    let page = json!({"gap": "no_evidence", "kind": "functional", "limit": 1});
    assert_eq!(store.ok("requirement_list", page)["total"], 2);
}

fn links_show_how_far_their_other_ends_have_come(store: &Store) {
    store.refuses("requirement_links", json!({"id": "FR-1"}), Code::NotFound, "FR-1");
    linked(store);
    let expected = json!({
        "requirements": [{"id": "TEST-1", "title": "Logs in", "gaps": ["not_met"], "criteria": 2, "met": 1}],
        "todos": [{"id": "T-2", "title": "Second", "status": "open"}, {"id": "T-1", "status": "done"}],
        "todos_open": 1,
        "todos_done": 1,
    });
    assert_has(&store.ok("requirement_links", json!({"id": "fr-1"})), &expected);
}
