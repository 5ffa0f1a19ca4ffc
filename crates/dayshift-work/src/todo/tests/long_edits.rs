//! What history keeps of long texts.

use dayshift_api::Code;
use serde_json::{Value, json};

use crate::testing::store::{Store, on_both_databases};
use crate::{Import, Transfer};

on_both_databases!(
    small_edits_of_a_long_body_take_little_room_and_read_whole,
    each_rewritten_body_is_stored_once,
    a_requirements_long_texts_take_little_room,
    long_steps_are_undone,
    an_edit_that_is_stored_whole_is_read_and_undone,
    an_edit_whose_start_is_lost_is_not_guessed,
);

fn long(topic: &str) -> String {
    (0..400).map(|line| format!("Line {line} is \"about\" {topic} in 東京\n")).collect::<String>()
        + "End"
}

fn stored_bytes(store: &Store) -> usize {
    let tx = store.service.database.read().unwrap().unwrap();
    tx.all::<String>("SELECT details FROM events", &[]).unwrap().concat().len()
}

/// The changes of T-1's body, oldest first.
fn body_changes(store: &Store) -> Vec<Value> {
    let mut changes = Vec::new();
    let mut cursor = Value::Null;
    loop {
        let page = store.ok("todo_history", json!({"id": "T-1", "cursor": cursor}));
        let events = page["items"].as_array().unwrap();
        changes.extend(events.iter().filter_map(|event| event["details"].get("body").cloned()));
        cursor = page["next_cursor"].clone();
        if cursor.is_null() {
            return changes;
        }
    }
}

fn write_in_turn(store: &Store, bodies: &[String]) -> Vec<Value> {
    store.todo(json!({"body": bodies[0]}));
    for body in &bodies[1..] {
        store.ok("todo_update", json!({"id": "T-1", "body": body, "comment": "Edited"}));
    }
    bodies.windows(2).map(|pair| json!({"from": pair[0], "to": pair[1]})).collect()
}

fn small_edits_of_a_long_body_take_little_room_and_read_whole(store: &Store) {
    let edited = |edit| long("tax").replace(&format!("Line {edit} "), "Changed ");
    let bodies = Vec::from_iter((0..=40).map(edited));
    let expected = write_in_turn(store, &bodies);
    // Whole, they would take 80 times its size.
    assert!(stored_bytes(store) < 5 * bodies[0].len(), "{}", stored_bytes(store));

    let mut export = Vec::new();
    Transfer::new(&store.service).export(&mut export).unwrap();
    let restored = store.empty_twin();
    let transfer = Transfer::new(&restored.service);
    transfer.import_from(export.as_slice(), &Import::default(), &mut |_, _| {}).unwrap();
    for store in [store, &restored] {
        assert_eq!(body_changes(store), expected);
        let events = store.ok("events_wait", json!({"types": ["todo.updated"]}));
        let brief = events["events"][1]["details"]["body"].as_object().unwrap();
        assert_eq!(Vec::from_iter(brief.keys()), ["from", "to"]);
        assert!(brief["to"].as_str().unwrap().starts_with("Line 0 is"));

        let stale = json!({"id": "T-1", "unchanged_since": "1"});
        store.refuses("todo_delete", stale, Code::VersionConflict, "body changed by");
        let first = json!({"id": "T-1", "event": "2"});
        store.refuses("todo_undo", first, Code::VersionConflict, "changed again");
        store.ok("todo_undo", json!({"id": "T-1"}));
        assert_eq!(store.get("T-1")["body"], bodies[39]);
    }
}

fn each_rewritten_body_is_stored_once(store: &Store) {
    let bodies = ["tax", "law", "art", "tea", "war", "ice"].map(long);
    let expected = write_in_turn(store, &bodies);
    assert_eq!(body_changes(store), expected);
    // Whole, they would take ten times one's size. Escapes take some room too.
    assert!(stored_bytes(store) < 8 * json!(bodies[0]).to_string().len());
}

fn a_requirements_long_texts_take_little_room(store: &Store) {
    let body = long("tax");
    let first = json!({"kind": "functional", "title": "Tax", "body": body});
    let id = store.ok("requirement_save", first)["id"].take();
    for edit in 0..10 {
        store.ok("requirement_save", json!({"id": id, "body": format!("{body} {edit}")}));
    }
    assert!(stored_bytes(store) < 2 * body.len(), "{}", stored_bytes(store));
}

fn long_steps_are_undone(store: &Store) {
    let steps = Vec::from_iter((0..30).map(|step| format!("Step {step} of a long list of steps")));
    store.todo(json!({"checklist": steps}));
    let before = store.get("T-1")["checklist"].take();
    store.ok("todo_update", json!({"id": "T-1", "checklist": steps[1..]}));
    store.ok("todo_undo", json!({"id": "T-1"}));
    assert_eq!(store.get("T-1")["checklist"], before);
}

fn an_edit_that_is_stored_whole_is_read_and_undone(store: &Store) {
    let bodies = ["tax", "law"].map(long);
    let expected = write_in_turn(store, &bodies);
    let details = json!({"body": expected[0]});
    store.sql(&format!("UPDATE events SET details = '{details}' WHERE number = 2"));
    assert_eq!(body_changes(store), expected);
    store.ok("todo_undo", json!({"id": "T-1"}));
    assert_eq!(body_changes(store)[1], json!({"from": bodies[1], "to": bodies[0]}));
}

fn an_edit_whose_start_is_lost_is_not_guessed(store: &Store) {
    write_in_turn(store, &["tax", "law", "art"].map(long));
    store.sql("UPDATE events SET details = '{}' WHERE number = 2");
    store.refuses("todo_undo", json!({"id": "T-1"}), Code::Unavailable, "damaged");
}
