use dayshift_api::Code::{LimitExceeded, NotFound};
use dayshift_testing::assert_has;

use super::*;
use crate::testing::store::on_both_databases;

on_both_databases!(
    links_show_at_both_ends_and_only_add,
    an_unknown_requirement_is_refused_and_makes_no_placeholder,
    a_requirement_follows_its_todos,
    long_lists_are_cut_short,
);

fn links_show_at_both_ends_and_only_add(store: &Store) {
    make(store, "FR-1 TR-1 TEST-1");
    assert_eq!(get(store, "TEST-1")["gaps"], json!(["tests_nothing", "no_evidence"]));
    save(store, json!({"id": "TEST-1", "links": ["FR-1", "fr-1"]}));
    assert_eq!(
        save(store, json!({"id": "FR-1", "links": "TR-1"}))["links"],
        json!(["TEST-1", "TR-1"])
    );
    let unlink = || store.ok("requirement_unlink", json!({"id": "TR-1", "links": "FR-1"}));
    assert_eq!(unlink()["links"], json!([]));
    assert_eq!(unlink()["warnings"], json!(["FR-1 was not linked to TR-1"]));
    assert_has(&get(store, "FR-1"), &json!({"links": ["TEST-1"], "gaps": ["no_evidence"]}));
    assert_eq!(save(store, json!({"id": "TR-1", "links": "FR-1"}))["links"], json!(["FR-1"]));
}

fn an_unknown_requirement_is_refused_and_makes_no_placeholder(store: &Store) {
    save(store, json!({"id": "FR-AUTH-001", "title": "Log in"}));
    let todo = store.todo(json!({}));
    let before = events(store);
    for wrong in ["FR-AUTH-1", "FR-ATUH-001", "log in"] {
        for (name, fields) in [
            ("requirement_save", json!({"title": "New", "links": ["T-1", wrong]})),
            ("todo_create", json!({"title": "New", "requirements": [wrong]})),
            ("todo_update", json!({"id": todo, "requirements": [wrong]})),
        ] {
            store.refuses(name, fields, NotFound, "Did you mean FR-AUTH-001 (\"Log in\")?");
        }
    }
    store.refuses("requirement_save", json!({"title": "A", "links": "T-9"}), NotFound, "no TODO");
    assert_eq!((ids(store, json!({})), events(store)), ("FR-AUTH-001".into(), before));
}

fn a_requirement_follows_its_todos(store: &Store) {
    make(store, "FR-1");
    let todos = || get(store, "FR-1")["todos"].take();
    store.todo(json!({"requirements": "fr-1", "repeat": "0 9 * * *"}));
    assert_eq!(store.get("T-1")["requirements"], json!(["FR-1"]));
    store.ok("todo_complete", json!({"id": "T-1"}));
    assert_eq!(todos(), json!(["T-2", "T-1"]));
    assert_eq!(get(store, "FR-1")["gaps"][2], "open_work");
    store.ok("todo_update", json!({"id": "T-2", "status": "cancelled"}));
    assert_eq!(get(store, "FR-1")["gaps"], json!(["no_test", "no_evidence"]));
    store.ok("todo_update", json!({"id": "T-2", "clear": "requirements"}));
    store.ok("todo_delete", json!({"id": "T-1"}));
    assert_eq!(todos(), json!([]));

    let id = store.todo(json!({}));
    for (field, expected, version) in [
        ("links", json!(["FR-1"]), 2),
        ("remove_links", json!([]), 3),
        ("links", json!(["FR-1"]), 4),
    ] {
        for _ in 0..2 {
            save(store, json!({"id": "FR-1", field: id}));
            assert_has(&store.get(&id), &json!({"requirements": expected, "version": version}));
        }
    }
    let moved = store.ok("todo_move", json!({"id": id, "to": "other"}));
    assert_eq!(moved["warnings"][1], "Links dropped, to requirements that stay behind: 1");
    assert_eq!((&moved["requirements"], todos()), (&json!([]), json!([])));
}

fn long_lists_are_cut_short(store: &Store) {
    let ids = Vec::from_iter((1..=101).map(|number| format!("FR-{number}")));
    let text = String::from_iter(ids.iter().map(|id| format!("## {id}: A\n")));
    store.ok(
        "requirement_import",
        json!({"documents": format!("# Functional requirements\n{text}")}),
    );
    store.todo(json!({"requirements": ids[..100]}));
    store.refuses(
        "requirement_save",
        json!({"id": "FR-101", "links": "T-1"}),
        LimitExceeded,
        "T-1 has 100",
    );
    for _ in 0..100 {
        store.todo(json!({"requirements": "FR-1"}));
    }
    assert_eq!(get(store, "FR-1")["warnings"], json!(["Only 100 of its 101 TODOs are shown"]));
    let matrix = store.ok("requirement_generate", json!({"document": "matrix"}));
    assert!(matrix["text"].as_str().unwrap().contains("T-10, and 91 more |"));
}
