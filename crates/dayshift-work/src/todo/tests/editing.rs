use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_blank_parent_or_key_is_none,
    a_mistyped_workspace_does_not_pass_for_an_empty_one,
    a_todo_comes_back_as_it_was_made,
    any_text_is_kept_exactly,
    bad_input_makes_nothing,
    absent_null_and_empty_values_clear_nothing,
    clearing_is_explicit,
    updates_go_by_field_and_history_keeps_the_old_values,
    a_stale_version_is_refused,
    checklists_keep_their_ticks,
    a_retry_with_the_same_key_acts_once,
    long_comments_and_history_are_paged,
);

fn full(store: &Store) -> Value {
    for id in ["FR-1", "FR-2"] {
        store.ok("requirement_save", json!({"id": id, "title": "Log in"}));
    }
    for _ in 0..3 {
        store.todo(json!({}));
    }
    store.ok(
        "todo_create",
        json!({
            "title": " Fix login ", "body": "# Why\n", "priority": "HIGH", "labels": "auth, Auth,ui",
            "parent": "1", "depends_on": ["#2"], "related": "t3", "due": "2026-03-06",
            "repeat": "FREQ=WEEKLY", "checklist": ["Find", "[x] Look", " "],
            "requirements": ["FR-1"], "assignee": "ada", "not_before": "friday", "paths": "./src/",
        }),
    )
}

fn a_todo_comes_back_as_it_was_made(store: &Store) {
    let made = full(store);
    let mut expected = json!({
        "id": "T-4", "workspace": "default", "title": "Fix login",
        "status": "open", "priority": "high", "labels": ["auth", "ui"], "parent": "T-1",
        "depends_on": ["T-2"], "blocked_by": ["T-2"], "related": ["T-3"], "ready": false,
        "due": "2026-03-06T23:59:59+00:00", "repeat": "FREQ=WEEKLY", "requirements": ["FR-1"],
        "checklist": [{"text": "Find", "done": false}, {"text": "Look", "done": true}],
        "assignee": "ada", "claimed_by": null, "lease_expires": null, "version": 1,
        "not_before": "2026-03-06T00:00:00.000Z", "paths": ["src"], "waiting": "dependencies",
        "created_at": "2026-03-04T15:30:45.123Z", "created_by": "local",
    });
    assert_has(&made, &expected);
    let history = json!([{"type": "todo.created", "actor": "local"}]);
    for (field, value) in
        [("body", json!("# Why\n")), ("comments", json!([])), ("history", history)]
    {
        assert_eq!(made.get(field), None);
        expected[field] = value;
    }
    assert_has(&store.other_process(|_| {}).get("T-4"), &expected);
    assert_has(&store.get("T-1"), &json!({"subtasks": ["T-4"], "waiting": "subtasks"}));
    assert_has(&store.get("T-2"), &json!({"blocks": ["T-4"]}));
    assert_has(&store.get("T-3"), &json!({"related": ["T-4"]}));
}

fn any_text_is_kept_exactly(store: &Store) {
    for text in
        ["a\0b", "\u{ffff}0 \u{ffff}1\0\u{ffff}", "'); DROP TABLE todos; -- ?1 $1", "😀\u{1b}[2J\\"]
    {
        let id = store
            .todo(json!({"title": text, "body": text, "labels": [text], "idempotency_key": text}));
        let todo = store.get_after("todo_update", json!({"id": id, "comment": text}));
        assert_has(
            &todo,
            &json!({"title": text, "body": text, "labels": [text], "comments": [{"text": text}]}),
        );
        assert_eq!(store.ids(json!({"label": text})), id);
        store.ok("todo_list", json!({"query": text, "agent": text}));
    }
}

fn bad_input_makes_nothing(store: &Store) {
    store.refuses("todo_get", json!({"id": "T-1"}), Code::NotFound, "T-1");
    store.refuses("todo_update", json!({"id": "T-1"}), Code::NotFound, "T-1");
    for (arguments, code, part) in [
        (json!({"title": " \n"}), Code::InvalidArgument, "blank"),
        (json!({"title": "x".repeat(501)}), Code::LimitExceeded, "500"),
        (json!({"title": "a", "body": "x".repeat(100_001)}), Code::LimitExceeded, "(body)"),
        (json!({"title": "a", "labels": ["x".repeat(101)]}), Code::LimitExceeded, "labels[0]"),
        (json!({"title": "a", "priority": "urgent"}), Code::InvalidArgument, "critical"),
        (json!({"title": "a", "parent": "T-9"}), Code::NotFound, "(parent)"),
        (json!({"title": "a", "depends_on": "T-1"}), Code::NotFound, "(depends_on)"),
        (json!({"title": "a", "related": "T-99999999999999999999"}), Code::NotFound, "(related)"),
        (json!({"title": "a", "due": "whenever"}), Code::UnparseableDate, "(due)"),
        (json!({"title": "a", "repeat": "often"}), Code::InvalidRecurrencePattern, "(repeat)"),
    ] {
        store.refuses("todo_create", arguments, code, part);
    }
    assert_eq!(store.ok("workspace_list", json!({}))["total"], 0);
    assert_eq!(store.todo(json!({})), "T-1");
    for name in ["todo_get", "todo_update", "todo_history", "todo_comments", "todo_restore"] {
        store.refuses(name, json!({"id": "T-2"}), Code::NotFound, "T-2");
        store.refuses(name, json!({"id": "T-1", "workspace": "other"}), Code::NotFound, "T-1");
    }
}

const CLEARABLE: [&str; 12] = [
    "body",
    "labels",
    "parent",
    "depends_on",
    "related",
    "due",
    "repeat",
    "checklist",
    "requirements",
    "assignee",
    "not_before",
    "paths",
];

fn absent_null_and_empty_values_clear_nothing(store: &Store) {
    full(store);
    let before = store.get("T-4");
    for blank in [json!(null), json!(""), json!([]), json!("null"), json!("[]"), json!("  ")] {
        let mut arguments = json!({"id": "T-4"});
        for field in CLEARABLE.into_iter().chain(["title", "comment"]) {
            arguments[field] = blank.clone();
        }
        let answer = store.ok("todo_update", arguments);
        assert!(answer["warnings"][0].as_str().unwrap().starts_with("Nothing changed"), "{answer}");
        assert_eq!(store.get("T-4"), before);
    }
    let echoed = json!({"id": "T-4", "status": "open", "due": before["due"], "repeat": before["repeat"],
               "not_before": before["not_before"], "paths": before["paths"]});
    assert_eq!(store.ok("todo_update", echoed)["version"], 1);
}

fn clearing_is_explicit(store: &Store) {
    full(store);
    let both = json!({"id": "T-4", "clear": ["due"], "due": "2027-01-01"});
    store.refuses("todo_update", both, Code::InvalidArgument, "both given and cleared");
    let todo = store.get_after("todo_update", json!({"id": "T-4", "clear": CLEARABLE}));
    for field in CLEARABLE {
        assert!([json!(null), json!(""), json!([])].contains(&todo[field]), "{field} in {todo}");
    }
    assert_has(&todo, &json!({"title": "Fix login", "ready": true, "version": 2}));
    assert_eq!(column(&todo["history"], "type"), "todo.created todo.updated todo.unblocked");
    assert_eq!(store.ids(json!({"label": "auth"})), "");
}

fn updates_go_by_field_and_history_keeps_the_old_values(store: &Store) {
    full(store);
    let other = store.other_process(|_| {});
    let long = "x".repeat(1000);
    store.ok(
        "todo_update",
        json!({"id": "T-4", "title": "New", "add_labels": "db", "remove_labels": "UI"}),
    );
    other
        .ok("todo_update", json!({"id": "T-4", "body": long, "priority": "low", "assignee": "bo"}));
    let todo = store
        .get_after("todo_update", json!({"id": "T-4", "related": "T-1", "requirements": "FR-2"}));
    assert_has(
        &todo,
        &json!({"title": "New", "body": long, "labels": ["auth", "db"], "priority": "low", "version": 4,
                "assignee": "bo", "related": ["T-1"], "requirements": ["FR-2"], "parent": "T-1"}),
    );
    assert!(todo["history"][2]["details"]["body"]["to"].as_str().unwrap().ends_with('…'));
    let history = store.ok("todo_history", json!({"id": "T-4"}));
    assert_has(
        &history["items"][1]["details"],
        &json!({"title": {"from": "Fix login", "to": "New"}}),
    );
    assert_has(&history["items"][2]["details"], &json!({"body": {"from": "# Why\n", "to": long}}));

    let many: Vec<String> = (0..50).map(|index| format!("l{index}")).collect();
    store.refuses(
        "todo_update",
        json!({"id": "T-4", "add_labels": many}),
        Code::LimitExceeded,
        "50",
    );
    let todo = store.get_after("todo_update", json!({"id": "T-4", "labels": many}));
    assert_eq!(todo["history"][4]["details"]["labels"]["to"][10], "…");
    store.refuses(
        "todo_update",
        json!({"id": "T-4", "related": "T-4"}),
        Code::InvalidArgument,
        "itself",
    );
}

fn a_stale_version_is_refused(store: &Store) {
    let id = store.todo(json!({}));
    store.ok("todo_update", json!({"id": id, "title": "First", "expected_version": 1}));
    let late = json!({"id": id, "title": "Second", "expected_version": 1});
    store.refuses("todo_update", late, Code::VersionConflict, "at version 2, not 1");
    assert_eq!(store.get(&id)["title"], "First");
}

fn checklists_keep_their_ticks(store: &Store) {
    let id = store.todo(json!({"checklist": ["a", "b", "- [X] c"]}));
    let ticks = |mut change: Value| {
        change["id"] = json!(id);
        let steps = store.ok("todo_update", change)["checklist"].take();
        Vec::from_iter(steps.as_array().unwrap().iter().map(|step| step["done"] == true))
    };
    assert_eq!(ticks(json!({"check": "1,2", "uncheck": [3]})), [true, true, false]);
    assert_eq!(
        ticks(json!({"checklist": ["new", "a", "[ ] b", "c"]})),
        [false, true, false, false]
    );
    for step in [0, 5] {
        store.refuses(
            "todo_update",
            json!({"id": id, "check": step}),
            Code::InvalidArgument,
            "has 4",
        );
    }
}

fn a_retry_with_the_same_key_acts_once(store: &Store) {
    let create = json!({"title": "Once", "due": "2027-01-01", "idempotency_key": "k"});
    let comment =
        json!({"id": "T-1", "comment": "Hi", "expected_version": 1, "idempotency_key": "k"});
    for process in [store, &store.other_process(|_| {})] {
        assert_eq!(process.ok("todo_create", create.clone())["id"], "T-1");
        assert_has(
            &process.get_after("todo_update", comment.clone()),
            &json!({"comments": [{"text": "Hi"}]}),
        );
    }
    let other = json!({"title": "Other", "idempotency_key": "k"});
    store.refuses("todo_create", other, Code::InvalidArgument, "other arguments");
    assert_eq!(store.ids(json!({})), "T-1");
}

fn long_comments_and_history_are_paged(store: &Store) {
    let id = store.todo(json!({}));
    for index in 1..=21 {
        store.ok(
            "todo_update",
            json!({"id": id, "comment": format!("{index} {}", "é".repeat(4000))}),
        );
    }
    let todo = store.get(&id);
    assert_has(
        &todo,
        &json!({"warnings": [
            "Earlier comments left out: 18. See todo_comments", "Earlier history is left out. See todo_history",
        ]}),
    );
    assert!(todo["comments"][2]["text"].as_str().unwrap().starts_with("21 "));
    for (name, total) in [("todo_comments", 21), ("todo_history", 22)] {
        let mut cursor = json!(null);
        let mut seen = 0;
        loop {
            let page = store.ok(name, json!({"id": id, "cursor": cursor}));
            assert!(page["total"] == total && page.to_string().len() < 65_000);
            seen += page["items"].as_array().unwrap().len();
            cursor = page["next_cursor"].clone();
            if cursor.is_null() {
                break;
            }
        }
        assert_eq!(seen, total);
        store.refuses(
            name,
            json!({"id": id, "cursor": "-1"}),
            Code::InvalidArgument,
            "not a cursor",
        );
    }
}

fn a_blank_parent_or_key_is_none(store: &Store) {
    let ids = [(); 2].map(|()| store.todo(json!({"parent": " ", "idempotency_key": " "})));
    assert_eq!(ids, ["T-1", "T-2"]);
}

fn a_mistyped_workspace_does_not_pass_for_an_empty_one(store: &Store) {
    store.todo(json!({"workspace": "shop"}));
    for (workspace, is_named) in [("shpo", true), ("shop", false), ("/new/repository", false)] {
        for tool in ["todo_list", "todo_claim"] {
            let answer = store.ok(tool, json!({"workspace": workspace})).to_string();
            assert_eq!(answer.contains("There is no workspace"), is_named, "{answer}");
        }
    }
}
