use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use super::leases::race;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    finishing_unblocks_and_reopening_blocks_again,
    a_cycle_is_refused_and_named,
    racing_opposite_dependencies_make_no_cycle,
    deletion_is_soft_and_logged,
    a_move_takes_the_subtasks_and_leaves_a_pointer,
    a_move_that_cannot_be_whole_changes_nothing,
);

fn chain(store: &Store, length: usize) {
    (1..length).fold(store.todo(json!({})), |last, _| store.todo(json!({"depends_on": last})));
}

fn finishing_unblocks_and_reopening_blocks_again(store: &Store) {
    chain(store, 2);
    store.todo(json!({"depends_on": "T-1,T-2", "labels": "ui"}));
    store.todo(json!({"parent": "T-1", "not_before": "tomorrow"}));
    assert_has(
        &store.ok("todo_complete", json!({"id": "T-1"})),
        &json!({"unblocked": ["T-2"], "warnings": ["T-1 is done, with unfinished subtasks: 1"]}),
    );
    assert_has(&store.get("T-3"), &json!({"depends_on": ["T-1", "T-2"], "blocked_by": ["T-2"]}));
    store.ok("todo_update", json!({"id": "T-2", "status": "cancelled"}));
    assert_eq!(store.ids(json!({"ready": true, "label": "ui"})), "T-3");
    store.ok("todo_delete", json!({"id": "T-4"}));
    store.ok("todo_update", json!({"id": "T-1", "status": "open"}));
    assert_eq!(store.ids(json!({"ready": true})), "T-1");
    let freed = store.ok("todo_update", json!({"id": "T-3", "remove_depends_on": "T-1"}));
    assert_has(&freed, &json!({"depends_on": ["T-2"], "ready": true}));
}

fn a_cycle_is_refused_and_named(store: &Store) {
    chain(store, 42);
    store.ok("todo_update", json!({"id": "T-2", "parent": "T-1"}));
    store.ok("todo_update", json!({"id": "T-3", "parent": "T-2"}));
    for (field, target, cycle) in [
        ("depends_on", "T-1", ": T-1 -> T-1"),
        ("add_depends_on", "T-3", ": T-1 -> T-3 -> T-2 -> T-1"),
        ("depends_on", "T-42", "T-24 -> (4 more) -> T-19"),
        ("parent", "T-1", ": T-1 -> T-1"),
        ("parent", "T-3", ": T-1 -> T-3 -> T-2 -> T-1"),
    ] {
        let change = json!({"id": "T-1", "title": "Lost", field: target});
        store.refuses("todo_update", change, Code::DependencyCycle, cycle);
    }
    assert_has(&store.get("T-1"), &json!({"title": "Task", "depends_on": [], "parent": null}));
    store.ok("todo_update", json!({"id": "T-9", "add_depends_on": "T-3,T-5"}));
    // It could be restored.
    store.ok("todo_delete", json!({"id": "T-2"}));
    store.refuses(
        "todo_update",
        json!({"id": "T-1", "depends_on": "T-3"}),
        Code::DependencyCycle,
        "T-2",
    );
}

fn racing_opposite_dependencies_make_no_cycle(store: &Store) {
    let ids = Vec::from_iter((0..8).map(|_| store.todo(json!({}))));
    let outcomes = race(store, |index, own| {
        own.call("todo_update", json!({"id": ids[index], "add_depends_on": ids[(index + 1) % 8]}))
    });
    let refusals = outcomes.into_iter().filter_map(Result::err).map(|error| error.code);
    assert_eq!(Vec::from_iter(refusals), [Code::DependencyCycle]);
}

fn deletion_is_soft_and_logged(store: &Store) {
    store.todo(json!({"title": "Walrus"}));
    store.todo(json!({"parent": "T-1", "depends_on": "T-1"}));
    store.ok("todo_delete", json!({"id": "T-1"}));
    store.refuses("todo_get", json!({"id": "T-1"}), Code::NotFound, "todo restore T-1");
    store.refuses(
        "todo_create",
        json!({"title": "a", "depends_on": "T-1"}),
        Code::NotFound,
        "deleted",
    );
    assert_has(&store.get("T-2"), &json!({"depends_on": [], "ready": true}));
    assert_eq!(store.ids(json!({"status": "all"})), "T-2");
    assert_eq!(store.ids(json!({"status": "all", "query": "walrus"})), "");
    assert_eq!(store.ids(json!({"status": "deleted", "query": "walrus"})), "T-1");
    let history = json!([{}, {"type": "todo.deleted"}, {"type": "todo.restored"}]);
    for _ in 0..2 {
        assert_has(
            &store.get_after("todo_restore", json!({"id": "T-1"})),
            &json!({"history": history}),
        );
    }
    assert_has(&store.get("T-2"), &json!({"blocked_by": ["T-1"], "ready": false}));
}

fn a_move_takes_the_subtasks_and_leaves_a_pointer(store: &Store) {
    store.todo(json!({"workspace": "site"}));
    store.todo(json!({"title": "Root", "labels": "ui"}));
    store.todo(json!({"parent": "T-1", "depends_on": "T-1"}));
    store.todo(json!({"parent": "T-2", "related": "T-1"}));
    store.todo(json!({"depends_on": "T-2"}));
    store.ok("todo_update", json!({"id": "T-1", "comment": "Note"}));
    let moved = store.ok("todo_move", json!({"id": "T-1", "to": "Site"}));
    let warning = "Links dropped, to or from TODOs that stay behind: 1";
    assert_has(&moved, &json!({"id": "T-2", "workspace": "site", "warnings": [warning]}));
    assert_has(
        &store.ok("todo_get", json!({"id": "T-2", "workspace": "site"})),
        &json!({
            "title": "Root", "comments": [{"text": "Note"}],
            "subtasks": ["T-3"], "blocks": ["T-3"], "related": ["T-4"],
            "history": [{"type": "todo.moved", "details": {"from": "T-1 in default"}}],
        }),
    );
    assert_eq!(store.ids(json!({"workspace": "site", "ready": true})), "T-1 T-2");
    assert_eq!(
        store.ok("todo_get", json!({"id": "T-4", "workspace": "site"}))["waiting"],
        "parent"
    );
    assert_eq!(
        [store.ids(json!({"status": "all"})), store.ids(json!({"ready": true}))],
        ["T-4", "T-4"]
    );
    for name in ["todo_get", "todo_restore"] {
        store.refuses(name, json!({"id": "T-2"}), Code::NotFound, "is now T-3 in site");
    }
    assert_eq!(store.ok("todo_history", json!({"id": "T-1"}))["total"], 3);
    let alone = store.ok("todo_move", json!({"id": "T-1", "workspace": "site", "to": "fresh"}));
    assert_eq!(alone["warnings"], json!(["The workspace fresh is new"]));
}

fn a_move_that_cannot_be_whole_changes_nothing(store: &Store) {
    let to = |workspace| json!({"id": "T-1", "to": workspace});
    store.refuses("todo_move", to("site"), Code::NotFound, "T-1");
    store.todo(json!({}));
    store.todo(json!({"parent": "T-1"}));
    store.ok("todo_claim", json!({"id": "T-2"}));
    store.refuses("todo_move", to("site"), Code::AlreadyClaimed, "T-2");
    store.refuses("todo_move", to("default"), Code::InvalidArgument, "already in default");
    store.refuses("todo_move", to("a/b"), Code::InvalidArgument, "(to)");
    assert_eq!(store.ids(json!({})), "T-1 T-2");
    assert_eq!(store.ok("workspace_list", json!({}))["total"], 1);
}

#[test]
fn links_and_moves_have_limits() {
    let store = Store::sqlite();
    store.todo(json!({}));
    store.fill(1001, |_, record| record.parent = Some(1));
    assert_eq!(store.get("T-1")["warnings"], json!(["subtasks and blocks each stop at 100"]));
    store.refuses("todo_move", json!({"id": "T-1", "to": "site"}), Code::LimitExceeded, "200");
    let most = json!({"id": "T-1", "depends_on": Vec::from_iter(2..=1001), "add_depends_on": 1002});
    store.refuses("todo_update", most, Code::LimitExceeded, "1000");
}
