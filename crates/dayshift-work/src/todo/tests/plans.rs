//! Making many linked TODOs at once.

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::steps::{drain, happened, with};
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    a_plan_links_its_todos_by_key_and_to_those_that_exist,
    a_bad_plan_changes_nothing_and_names_its_fault,
    a_retried_plan_is_made_once,
);

fn a_plan_links_its_todos_by_key_and_to_those_that_exist(store: &Store) {
    store.todo(json!({"priority": "low"}));
    let todos = json!([
        {"key": "page", "title": "Page", "parent": "epic", "depends_on": "table, t-1", "labels": "ui",
         "related": ["table", "page"], "body": "Zebra", "paths": "web", "due": "2020-01-01"},
        {"key": " table ", "title": "Table", "parent": "epic"},
        {"key": "epic", "title": "Orders"},
        {"title": "Later", "not_before": "friday", "parent": "T-1", "depends_on": "T-1"},
    ]);
    let planned = store.ok("todo_plan", json!({"todos": todos}));
    assert_eq!(planned["ids"], json!({"page": "T-2", "table": "T-3", "epic": "T-4", "4": "T-5"}));
    assert!(planned["warnings"].to_string().contains("has already passed"));
    let page = json!({"parent": "T-4", "blocked_by": ["T-1", "T-3"], "related": ["T-3"],
                      "body": "Zebra", "paths": ["web"], "version": 1});
    assert_has(&store.get("T-2"), &page);
    assert_eq!(store.ids(json!({"query": "zebra", "label": "ui"})), "T-2");
    assert_eq!(happened(store, "todo.created,todo.unblocked"), "T-1 T-2 T-3 T-4 T-5");
    assert_eq!(drain(store), "T-3 T-1 T-2 T-4");
}

fn a_bad_plan_changes_nothing_and_names_its_fault(store: &Store) {
    let refuses = |links: Value, code, words| {
        let mut todos = json!([
            {"key": "table", "title": "a", "depends_on": "api"},
            {"key": "api", "title": "b", "depends_on": "page", "parent": "page"},
        ]);
        let last = with(&json!({"key": "page", "title": "c"}), links);
        todos.as_array_mut().unwrap().push(last);
        store.refuses("todo_plan", json!({"todos": todos}), code, words);
    };
    for (last, code, words) in [
        (json!({"depends_on": "tabel"}), Code::InvalidArgument, "Did you mean \"table\"?"),
        (json!({"parent": "7"}), Code::InvalidArgument, "(todos[2].parent): In \"page\": No TODO"),
        (json!({"related": "T-1"}), Code::NotFound, "(todos[2].related)"),
        (json!({"key": "api"}), Code::InvalidArgument, "Two TODOs have the key \"api\""),
        (json!({"depends_on": "table"}), Code::DependencyCycle, ": table -> api -> page -> table"),
        (json!({"depends_on": "page"}), Code::DependencyCycle, ": page -> page"),
        (json!({"parent": "api"}), Code::DependencyCycle, ": api -> page -> api"),
        (json!({"due": "whenever"}), Code::UnparseableDate, "(todos[2].due)"),
        (json!({"title": "x".repeat(501)}), Code::LimitExceeded, "todos[2].title"),
    ] {
        refuses(last, code, words);
    }
    assert_eq!(store.err("todo_plan", json!({"todos": []})).field.unwrap(), "todos");
    let many = |count| json!({"todos": vec![json!({"title": "a"}); count]});
    store.refuses("todo_plan", many(501), Code::LimitExceeded, "500");
    assert_eq!(store.ok("workspace_list", json!({}))["total"], 0);
    assert_has(&store.ok("todo_plan", many(500))["ids"], &json!({"1": "T-1", "500": "T-500"}));
}

fn a_retried_plan_is_made_once(store: &Store) {
    let todos = json!([{"key": "a", "title": "One"}, {"key": "b", "title": "Two", "parent": "a"}]);
    let mut plan = json!({"todos": todos, "idempotency_key": "k"});
    for process in [store, &store.other_process(|_| {})] {
        assert_eq!(process.ok("todo_plan", plan.clone()), json!({"ids": {"a": "T-1", "b": "T-2"}}));
    }
    plan["todos"][1]["parent"] = Value::Null;
    store.refuses("todo_plan", plan, Code::InvalidArgument, "other arguments");
    assert_eq!(store.ids(json!({})), "T-1 T-2");
}
