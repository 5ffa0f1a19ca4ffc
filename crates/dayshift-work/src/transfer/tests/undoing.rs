use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::*;
use crate::testing::derived;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    an_import_is_taken_back_and_can_be_made_again,
    what_has_changed_or_is_needed_stays,
    links_given_to_earlier_todos_are_taken_back,
    an_import_is_found_by_its_id_or_file_and_taken_back_once,
    all_that_was_tied_to_an_import_is_derived_again,
    an_import_that_is_tied_to_very_many_frees_them_too,
);

const LIST: &str = "ID,Title,Status,Labels,Parent,Depends on,Comment,Due\n\
    a,Redo room,open,home,,,,\nb,Buy paint,open,home,a,d,Use blue,2020-01-01\n\
    c,Paint walls,open,,a,b,,2099-01-01\nd,Measure,done,,,,,\n";

fn undo(store: &Store, arguments: Value) -> Value {
    store.ok("workspace_undo_import", arguments)
}

fn an_import_is_taken_back_and_can_be_made_again(store: &Store) {
    store.todo(json!({"title": "Mine"}));
    let counts = || store.ok("workspace_get", json!({}))["todos"].clone();
    let days = || store.ok("workspace_activity", json!({}))["days"].clone();
    let before = (counts(), days());
    import(store, LIST);
    let whole = export(store);
    assert_has(&undo(store, json!({"dry_run": true})), &json!({"todos": 4, "dry_run": true}));
    assert_eq!(export(store), whole);
    assert_has(&undo(store, json!({})), &json!({"todos": 4, "links": 0, "kept": []}));
    assert_eq!((counts(), days()), before);
    for filter in [json!({"query": "blue"}), json!({"query": "paint"}), json!({"label": "home"})] {
        assert_eq!(store.ids(filter), "");
    }
    // Nothing is lost: each can be restored.
    store.ok("todo_restore", json!({"id": "T-3"}));
    assert_eq!(store.ids(json!({"query": "blue"})), "T-3");
    store.ok("todo_delete", json!({"id": "T-3"}));
    assert_has(&json!(import(store, LIST)), &json!({"imported": 4, "ready": 1, "id": "I-2"}));
}

fn what_has_changed_or_is_needed_stays(store: &Store) {
    import(store, format!("{LIST}e,Sweep,open,,,,,\nf,Dust,open,,,,,\ng,Mop,open,,,,,\n"));
    store.ok("todo_update", json!({"id": "T-3", "comment": "Two coats"}));
    store.ok("todo_claim", json!({"id": "T-5", "agent": "ada"}));
    let mine = store.todo(json!({"depends_on": ["T-6"]}));
    store.ok("todo_delete", json!({"id": "T-7"}));
    let kept = json!([
        {"reason": "Changed since the import", "examples": ["T-3", "T-5"]},
        {"reason": "Linked to since the import", "examples": ["T-6"]},
    ]);
    assert_has(&undo(store, json!({})), &json!({"todos": 3, "links": 2, "kept": kept}));
    assert_eq!(store.ids(json!({"ready": true})), "T-3 T-6");
    assert_has(&store.get(&mine), &json!({"blocked_by": ["T-6"]}));
    let history = store.ok("todo_history", json!({"id": "T-3"}));
    let types = "todo.created todo.commented todo.updated todo.unblocked";
    assert_eq!(column(&history["items"], "type"), types);
    // The others come anew, and what stayed is linked to them again.
    assert_has(&json!(import(store, LIST)), &json!({"imported": 3, "already_here": 1}));
    assert_has(&store.get("T-3"), &json!({"parent": "T-9", "blocked_by": ["T-10"]}));
}

fn links_given_to_earlier_todos_are_taken_back(store: &Store) {
    let header = "ID,Title,Depends on,Parent,Related\n";
    import(store, format!("{header}1,A,,,\n2,B,,,\n3,C,2,,"));
    let whole = format!("{header}1,A,4,4,2\n2,B,,,\n3,C,\"1, 2\",,\n4,D,,,");
    import(store, &whole);
    assert_has(&undo(store, json!({})), &json!({"todos": 1, "links": 4}));
    assert_eq!(store.ids(json!({"ready": true})), "T-1 T-2");
    assert_has(&store.get("T-3"), &json!({"depends_on": ["T-2"]}));
    assert_has(&json!(import(store, &whole)), &json!({"dependencies": 2, "related": 1}));
    // Links that came and went with imports are nobody's change.
    undo(store, json!({}));
    assert_has(&undo(store, json!({"import": "I-1"})), &json!({"todos": 3, "kept": []}));
}

fn an_import_is_found_by_its_id_or_file_and_taken_back_once(store: &Store) {
    let refusal = |arguments| store.call("workspace_undo_import", arguments).unwrap_err().message;
    assert_eq!(refusal(json!({})), "There is no import to take back in this workspace");
    for name in ["a.csv", "b\n.csv", "c.csv"] {
        let how = Import { name: Some(name.to_owned()), ..Import::default() };
        try_import(store, format!("Title\n{name:?}"), &how).unwrap();
    }
    assert_eq!(undo(store, json!({}))["import"]["id"], "I-3");
    assert_eq!(refusal(json!({})), "I-3 (\"c.csv\") was already taken back");
    assert_eq!(undo(store, json!({"import": "b\n.csv"}))["import"]["id"], "I-2");
    for unknown in ["I-4", "d.csv", "0"] {
        assert!(refusal(json!({"import": unknown})).starts_with("There is no import"));
    }
    let page = store.ok("workspace_imports", json!({"limit": 2}));
    let rows = json!([{"id": "I-3", "undone": true}, {"id": "I-2", "name": "b .csv", "todos": 1}]);
    assert_has(&page, &json!({"items": rows, "total": 3}));
    let rest = store.ok("workspace_imports", json!({"cursor": page["next_cursor"]}));
    assert_has(&rest["items"], &json!([{"id": "I-1", "undone": false}]));
}

fn all_that_was_tied_to_an_import_is_derived_again(store: &Store) {
    let mut random = fastrand::Rng::with_seed(2027);
    let mut removed_links = 0;
    for round in 0..20 {
        // The second file has these rows again, with links to one another and to four new ones.
        let header = "ID,Title,Labels,Priority,Parent,Depends on\n";
        let earlier = String::from_iter((0..6).map(|id| format!("{round}-{id},Task,all,,,\n")));
        import(store, format!("{header}{earlier}"));
        let linked = String::from_iter((0..10).map(|id| {
            let priority = random.choice(["critical", "medium", "low"]).unwrap();
            let [parent, dependency] = [(); 2].map(|()| match random.bool() {
                true => format!("{round}-{}", random.u8(..10)),
                false => String::new(),
            });
            format!("{round}-{id},Task,all,{priority},{parent},{dependency}\n")
        }));
        import(store, format!("{header}{linked}"));
        store.todo(json!({"priority": "high", "depends_on": format!("T-{}", round * 11 + 7)}));
        removed_links += undo(store, json!({}))["links"].as_u64().unwrap();
        derived::assert_is_right(store, &linked);
    }
    assert!(removed_links > 50, "{removed_links}");
}

fn an_import_that_is_tied_to_very_many_frees_them_too(store: &Store) {
    let header = "ID,Title,Depends on\n";
    let chain = String::from_iter((2..=600).map(|id| format!("{id},Task,{}\n", id - 1)));
    import(store, format!("{header}1,First,\n{chain}"));
    import(store, format!("{header}1,First,0\n0,Blocker,\n"));
    assert_eq!(store.ids(json!({"ready": true})), "T-601");
    assert_has(&undo(store, json!({})), &json!({"todos": 1, "links": 1}));
    assert_eq!(store.ids(json!({"ready": true})), "T-1");
    let history = store.ok("todo_history", json!({"id": "T-1"}));
    assert!(column(&history["items"], "type").ends_with("todo.unblocked"));
    derived::assert_is_right(store, "the undoing");
}
