//! Parents and dependencies that would wait for one another.

use serde_json::{Value, json};

use super::steps::{drain, plan, waiting};
use crate::testing::store::{Store, on_both_databases};
use crate::{Import, Transfer};

on_both_databases!(
    every_loop_is_handed_out_however_its_links_were_made,
    a_wait_that_was_cut_comes_back_when_the_loop_is_gone,
    a_change_that_reaches_thousands_is_whole,
);

/// Each TODO's parent, or 0, and what it depends on.
type Links = &'static [(u32, &'static [u32])];

const LOOPS: [(&str, Links, &str); 6] = [
    ("an epic on its subtasks", &[(0, &[2, 3]), (1, &[3]), (1, &[])], "3 2 1"),
    ("a subtask on its parent", &[(0, &[]), (1, &[1]), (1, &[])], "3 1 2"),
    ("a subtask on its grandparent", &[(0, &[]), (1, &[]), (2, &[1])], "1 3 2"),
    ("an epic on its subtask and another", &[(0, &[2, 3]), (1, &[]), (0, &[])], "3 2 1"),
    ("epics on each other's subtasks", &[(0, &[4]), (1, &[]), (0, &[2]), (3, &[])], "4 2 1 3"),
    ("subtasks on each other's epics", &[(0, &[]), (1, &[3]), (0, &[]), (3, &[1])], "3 2 1 4"),
];

fn as_a_plan(store: &Store, links: Links) {
    let todo = |(parent, needs): &(u32, &[u32])| {
        let needs = Vec::from_iter(needs.iter().map(u32::to_string));
        json!({"parent": (*parent > 0).then(|| parent.to_string()), "depends_on": needs})
    };
    plan(store, Value::from_iter(links.iter().map(todo)));
}

fn one_by_one(store: &Store, links: Links) {
    store.fill(links.len() as i64, |_, _| {});
    for ((parent, needs), id) in links.iter().zip(1..) {
        let parent = Some(parent).filter(|parent| **parent > 0);
        store.ok("todo_update", json!({"id": id, "parent": parent, "depends_on": needs}));
    }
}

fn import(store: &Store, csv: &str) {
    let transfer = Transfer::new(&store.service);
    transfer.import_from(csv.as_bytes(), &Import::default(), &mut |_, _| {}).unwrap();
}

fn as_an_import(store: &Store, links: Links) {
    let mut csv = "ID,Title,Parent,Depends on\n".to_owned();
    for ((parent, needs), id) in links.iter().zip(1..) {
        let parent = if *parent > 0 { parent.to_string() } else { String::new() };
        let needs = Vec::from_iter(needs.iter().map(u32::to_string)).join(",");
        csv += &format!("{id},Task,{parent},\"{needs}\"\n");
    }
    import(store, &csv);
}

fn every_loop_is_handed_out_however_its_links_were_made(store: &Store) {
    for (name, links, order) in LOOPS {
        for make in [as_a_plan, one_by_one, as_an_import] {
            let store = store.empty_twin();
            make(&store, links);
            for ((_, needs), id) in links.iter().zip(1..) {
                let kept = Value::from_iter(needs.iter().map(|number| format!("T-{number}")));
                assert_eq!(store.get(&format!("T-{id}"))["depends_on"], kept, "{name}");
            }
            assert_eq!(drain(&store).replace("T-", ""), order, "{name}");
        }
    }
}

fn a_wait_that_was_cut_comes_back_when_the_loop_is_gone(store: &Store) {
    plan(store, json!([{"depends_on": "3"}, {"parent": "1"}, {"depends_on": "2"}]));
    assert_eq!(waiting(store), "dependencies - dependencies");
    store.ok("todo_update", json!({"id": "T-3", "clear": "depends_on"}));
    assert_eq!(waiting(store), "dependencies parent -");

    store.ok("todo_update", json!({"id": "T-1", "clear": "depends_on"}));
    store.ok("todo_update", json!({"id": "T-2", "depends_on": "T-1"}));
    assert_eq!(waiting(store), "- dependencies -");
    store.ok("todo_update", json!({"id": "T-2", "clear": "depends_on"}));
    assert_eq!(waiting(store), "subtasks - -");
}

/// So many that the whole workspace is read, in place of a query for each.
fn a_change_that_reaches_thousands_is_whole(store: &Store) {
    let mut csv = "ID,Title,Parent,Depends on\n1,Task,,\n".to_owned();
    csv.extend((2..=2100).map(|id| format!("{id},Task,,{}\n", id - 1)));
    import(store, &csv);
    store.todo(json!({"priority": "high"}));
    assert_eq!(store.ids(json!({"ready": true})), "T-2101 T-1");
    store.ok("todo_update", json!({"id": "T-2100", "priority": "critical"}));
    assert_eq!(store.ids(json!({"ready": true})), "T-1 T-2101");
}
