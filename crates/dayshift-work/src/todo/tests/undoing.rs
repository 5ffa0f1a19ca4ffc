use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::steps::{claim, with};
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    every_field_goes_back_both_ways,
    later_changes_stay,
    a_field_that_changed_again_is_not_overwritten,
    states_go_back,
    what_waited_for_a_person_is_not_handed_out,
    what_cannot_be_undone_says_why,
);

/// Calls `name` for T-1, and gives the arguments that undo it.
fn change(store: &Store, name: &str, arguments: Value) -> Value {
    store.ok(name, with(&json!({"id": "T-1"}), arguments));
    let latest = store.ok("todo_history", json!({"id": "T-1", "reverse": true}));
    json!({"id": "T-1", "event": latest["items"][0]["cursor"]})
}

fn fields(store: &Store) -> Value {
    let mut todo = store.get("T-1");
    for name in ["version", "history", "updated_at"] {
        todo[name].take();
    }
    todo
}

fn every_field_goes_back_both_ways(store: &Store) {
    store.fill(4, |_, _| {});
    store.ok("requirement_save", json!({"id": "FR-1", "title": "Need"}));
    let empty = fields(store);
    let all = json!({
        "title": "New", "body": "Text", "priority": "high", "labels": ["needs: a, b"],
        "parent": "T-2", "depends_on": ["T-3"], "related": ["T-4"], "due": "2031-05-06",
        "not_before": "2031-05-01 09:00", "paths": ["src/{a,b}.rs"], "repeat": "FREQ=WEEKLY",
        "checklist": ["[x] One", "[ ] [x] Two"], "requirements": ["FR-1"], "assignee": "ada",
    });
    let undo = change(store, "todo_update", all);
    let full = fields(store);
    store.ok("todo_undo", undo.clone());
    assert_eq!(fields(store), empty);
    let again = store.ok("todo_undo", undo);
    assert_eq!(again["warnings"], json!(["That change was already undone: nothing changed"]));
    store.ok("todo_undo", json!({"id": "T-1"}));
    assert_eq!(fields(store), full);
}

fn later_changes_stay(store: &Store) {
    store.fill(4, |_, _| {});
    let start = json!({"labels": ["a", "b"], "checklist": ["One", "Two"], "depends_on": ["T-2"]});
    change(store, "todo_update", start);
    let mine = json!({"labels": ["b", "c"], "check": [1], "add_depends_on": ["T-3"]});
    let undo = change(store, "todo_update", mine);
    let theirs = json!({
        "title": "Theirs", "add_labels": ["d"], "add_depends_on": ["T-4"],
        "checklist": ["Zero", "One", "[x] Two"],
    });
    change(store, "todo_update", theirs);
    store.ok("todo_delete", json!({"id": "T-2"}));
    store.ok("todo_undo", undo);
    store.ok("todo_restore", json!({"id": "T-2"}));
    let todo = store.get("T-1");
    assert_has(&todo, &json!({"title": "Theirs", "labels": ["b", "d", "a"]}));
    assert_eq!(todo["depends_on"], json!(["T-2", "T-4"]));
    let ticks = todo["checklist"].as_array().unwrap().iter().map(|step| step["done"] == true);
    assert_eq!(Vec::from_iter(ticks), [false, false, true]);
}

fn a_field_that_changed_again_is_not_overwritten(store: &Store) {
    store.todo(json!({}));
    for (field, mine, theirs) in
        [("title", json!("Mine"), json!("Theirs")), ("checklist", json!(["A"]), json!(["A", "B"]))]
    {
        let undo = change(store, "todo_update", json!({field: mine}));
        change(store, "todo_update", json!({field: theirs}));
        let message = format!("The {field} of T-1 has changed again");
        store.refuses("todo_undo", undo, Code::VersionConflict, &message);
    }
    let undo = change(store, "todo_update", json!({"due": "2031-05-06 09:00"}));
    store.ok("workspace_update", json!({"timezone": "Asia/Tokyo"}));
    assert_eq!(store.ok("todo_undo", undo)["due"], Value::Null);
}

fn states_go_back(store: &Store) {
    store.todo(json!({}));
    for name in ["todo_complete", "todo_cancel", "todo_park", "todo_delete"] {
        let undo = change(store, name, json!({}));
        assert_has(&store.ok("todo_undo", undo), &json!({"status": "open", "ready": true}));
    }
    assert!(store.ok("todo_undo", json!({"id": "T-1"}))["deleted_at"].is_string());
    let undo = change(store, "todo_restore", json!({}));
    claim(store, json!({"agent": "ada"}));
    store.refuses("todo_undo", undo, Code::VersionConflict, "claimed by ada");
}

fn what_cannot_be_undone_says_why(store: &Store) {
    store.todo(json!({}));
    store.todo(json!({"repeat": "FREQ=DAILY"}));
    store.refuses("todo_undo", json!({"id": "T-1"}), Code::InvalidArgument, "undone: created");
    store.refuses("todo_undo", json!({"id": "T-1", "event": "2"}), Code::NotFound, "no such event");
    store.ok("todo_complete", json!({"id": "T-2"}));
    store.refuses("todo_undo", json!({"id": "T-2"}), Code::InvalidArgument, "T-2 repeats");

    let undo = change(store, "todo_complete", json!({}));
    change(store, "todo_reopen", json!({}));
    store.advance(60);
    change(store, "todo_complete", json!({}));
    store.refuses("todo_undo", undo.clone(), Code::VersionConflict, "status of T-1");
    change(store, "todo_delete", json!({}));
    store.refuses("todo_undo", undo, Code::NotFound, "T-1 was deleted");
}

fn what_waited_for_a_person_is_not_handed_out(store: &Store) {
    store.ok("todo_create", json!({"title": "Drop the old table"}));
    for (hold, arguments, reason) in [
        ("todo_park", json!({"text": "Not before the backup"}), "Not before the backup"),
        ("todo_ask", json!({"question": "Which one?"}), "Not yet answered: Which one?"),
    ] {
        change(store, hold, arguments);
        let undone = store.ok("todo_undo", change(store, "todo_cancel", json!({})));
        assert_has(&undone, &json!({"status": "open", "waiting": "parked", "parked": reason}));
        store.ok("todo_resume", json!({"id": "T-1"}));
    }
}
