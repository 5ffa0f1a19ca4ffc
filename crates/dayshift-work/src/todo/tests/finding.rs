use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    every_order_pages_both_ways,
    a_sorted_cursor_holds_while_rows_change,
    a_list_keeps_those_that_wait_for_one_thing,
    an_id_finds_its_todo_first,
    comments_are_found_wherever_their_todo_goes,
    only_the_latest_comments_are_searched,
    an_agent_is_found_by_what_it_holds_and_finished,
    a_parent_shows_how_far_its_subtasks_are,
);

/// Asserts a list's ids, both on one page and with a page for each.
#[track_caller]
fn assert_lists(store: &Store, mut filter: Value, expected: &str) {
    assert_eq!(store.ids(filter.clone()), expected, "{filter}");
    filter["limit"] = json!(1);
    for id in expected.split_whitespace() {
        let page = store.ok("todo_list", filter.clone());
        assert_has(&page, &json!({"items": [{"id": id}], "total": expected.split(' ').count()}));
        filter["cursor"] = page["next_cursor"].clone();
    }
    assert_eq!(filter["cursor"], Value::Null);
}

fn every_order_pages_both_ways(store: &Store) {
    for fields in [
        json!({"title": "Red fox", "priority": "low", "due": "2026-03-09", "labels": "ui"}),
        json!({"title": "Red hen", "priority": "high", "labels": "ui"}),
        json!({"title": "Red ant", "due": "2026-03-20"}),
        json!({"title": "Old cow", "due": "2026-03-06", "labels": "ui"}),
        json!({"title": "Red eel", "priority": "critical"}),
    ] {
        store.todo(fields);
        store.advance(1);
    }
    store.todo(json!({"title": "Red elk", "workspace": "other"}));
    for (name, id) in [("todo_complete", "T-5"), ("todo_claim", "T-2")] {
        store.ok(name, json!({"id": id}));
        store.advance(1);
    }
    for (mut filter, forward, backward) in [
        (json!({"sort": "urgency"}), "T-2 T-4 T-3 T-1", "T-1 T-3 T-4 T-2"),
        (json!({"status": "all"}), "T-2 T-4 T-3 T-1 T-5", "T-5 T-1 T-3 T-4 T-2"),
        (
            json!({"sort": "priority", "status": "all"}),
            "T-5 T-2 T-3 T-4 T-1",
            "T-1 T-4 T-3 T-2 T-5",
        ),
        (json!({"sort": "due"}), "T-4 T-1 T-3 T-2", "T-3 T-1 T-4 T-2"),
        (json!({"sort": "created", "label": "ui"}), "T-4 T-2 T-1", "T-1 T-2 T-4"),
        (json!({"sort": "updated", "status": "all"}), "T-2 T-5 T-4 T-3 T-1", "T-1 T-3 T-4 T-5 T-2"),
        (json!({"sort": "id", "due_after": "2026-03-07"}), "T-1 T-3", "T-3 T-1"),
        (json!({"sort": "urgency", "query": "red"}), "T-2 T-3 T-1", "T-1 T-3 T-2"),
        (json!({"sort": "id", "status": "cancelled"}), "", ""),
    ] {
        assert_lists(store, filter.clone(), forward);
        filter["reverse"] = json!(true);
        assert_lists(store, filter, backward);
    }
    for cursor in ["p0.1", "due.1.1", "id-r.1.1", "id.x.1", "id.1.x", "id.1", "n"] {
        let filter = json!({"sort": "id", "cursor": cursor});
        store.refuses("todo_list", filter, Code::InvalidArgument, "not a cursor");
    }
}

fn a_sorted_cursor_holds_while_rows_change(store: &Store) {
    store.fill(5, |_, _| {});
    let first = store.ok("todo_list", json!({"sort": "created", "limit": 2}));
    assert_eq!(column(&first["items"], "id"), "T-5 T-4");
    store.ok("todo_delete", json!({"id": "T-4"}));
    store.ok("todo_update", json!({"id": "T-1", "priority": "critical"}));
    store.todo(json!({}));
    assert_eq!(
        store.ids(json!({"sort": "created", "cursor": first["next_cursor"]})),
        "T-3 T-2 T-1"
    );
}

fn a_list_keeps_those_that_wait_for_one_thing(store: &Store) {
    store.fill(4, |_, _| {});
    store.ok("todo_ask", json!({"id": "T-1", "question": "Which?"}));
    store.ok("todo_park", json!({"id": "T-1"}));
    store.ok("todo_complete", json!({"id": "T-2", "review": true}));
    store.ok("todo_park", json!({"id": "T-3"}));
    store.todo(json!({"parent": "T-3", "depends_on": "T-2"}));
    store.todo(json!({"depends_on": "T-2", "not_before": "tomorrow"}));
    store.todo(json!({"parent": "T-4"}));
    store.todo(json!({"not_before": "tomorrow", "labels": "ui"}));
    for (waiting, id) in [
        ("question", "T-1"),
        ("review", "T-2"),
        ("parked", "T-3"),
        ("subtasks", "T-4"),
        ("parent", "T-5"),
        ("dependencies", "T-6"),
        ("start", "T-8"),
    ] {
        assert_eq!(store.get(id)["waiting"], waiting);
        assert_lists(store, json!({"waiting": waiting}), id);
        assert_lists(store, json!({"waiting": waiting, "query": "task", "status": "all"}), id);
    }
    assert_lists(store, json!({"waiting": "start", "label": "ui"}), "T-8");
    assert_lists(store, json!({"waiting": "start", "ready": true}), "");
}

fn an_id_finds_its_todo_first(store: &Store) {
    for title in ["Needs T-2", "Done with 2 bugs", "Fix 2 more", "Gone", "Port 25"] {
        store.todo(json!({"title": title}));
    }
    store.ok("todo_complete", json!({"id": "T-2"}));
    store.ok("todo_delete", json!({"id": "T-4"}));
    for (filter, expected) in [
        (json!({"query": "T-2"}), "T-2 T-1"),
        (json!({"query": "t2"}), "T-2"),
        (json!({"query": "#2"}), "T-2 T-3 T-1"),
        (json!({"query": " 2 ", "status": "all"}), "T-2 T-3 T-1"),
        (json!({"query": "2", "sort": "id"}), "T-2 T-1 T-3"),
        (json!({"query": "2", "status": "open"}), "T-3 T-1"),
        (json!({"query": "T-3", "label": "ui"}), ""),
        (json!({"query": "25"}), "T-5"),
        (json!({"query": "T-4"}), ""),
        (json!({"query": "T-4", "status": "deleted"}), "T-4"),
    ] {
        assert_lists(store, filter, expected);
    }
}

fn comments_are_found_wherever_their_todo_goes(store: &Store) {
    store.todo(json!({"title": "Fix the login"}));
    store.todo(json!({"parent": "T-1"}));
    store
        .ok("todo_update", json!({"id": "T-1", "title": "Mend the login", "comment": "In Safari"}));
    store.ok("todo_ask", json!({"id": "T-2", "question": "Which cookie?"}));
    store.ok("todo_answer", json!({"id": "T-2", "text": "Oatmeal"}));
    assert_eq!(store.ids(json!({"query": "mend safari"})), "T-1");
    assert_eq!(store.ids(json!({"query": "fix safari"})), "");
    store.ok("todo_update", json!({"id": "T-2", "status": "done", "comment": "Baked"}));
    assert_eq!(store.ids(json!({"query": "cookies oatmeal baked", "status": "all"})), "T-2");
    store.ok("todo_delete", json!({"id": "T-1"}));
    store.ok("todo_restore", json!({"id": "T-1"}));
    assert_eq!(store.ids(json!({"query": "safari"})), "T-1");
    store.ok("todo_move", json!({"id": "T-1", "to": "site"}));
    for (workspace, expected) in [("default", ""), ("site", "T-2")] {
        let filter = json!({"query": "oatmeal", "status": "all", "workspace": workspace});
        assert_eq!(store.ids(filter), expected);
    }
}

fn only_the_latest_comments_are_searched(store: &Store) {
    store.fill(2, |_, _| {});
    let comment =
        |id: &str, text: String| store.ok("todo_comment", json!({"id": id, "text": text}));
    for number in 1..=201 {
        comment("T-1", format!("short{number}x"));
    }
    for number in 1..=11 {
        comment("T-2", format!("{:.<20000}", format!("long{number}x")));
    }
    for (query, expected) in
        [("short1x", ""), ("short2x", "T-1"), ("long1x", ""), ("long2x task", "T-2")]
    {
        assert_eq!(store.ids(json!({"query": query})), expected, "{query}");
    }
}

fn an_agent_is_found_by_what_it_holds_and_finished(store: &Store) {
    store.fill(5, |_, _| {});
    store.todo(json!({"assignee": "ÉVA"}));
    let claim = |id: &str, agent: &str, seconds: u32| {
        store.ok("todo_claim", json!({"id": id, "agent": agent, "lease_seconds": seconds}))["lease"]
            .take()
    };
    store.ok("todo_complete", json!({"id": "T-1", "lease": claim("T-1", "Éva", 60)}));
    store.ok(
        "todo_complete",
        json!({"id": "T-2", "lease": claim("T-2", "éva", 60), "review": true}),
    );
    claim("T-3", "éVA", 60);
    claim("T-4", "éva", 1);
    claim("T-5", "evan", 60);
    store.advance(2);
    for query in ["", "task"] {
        let ids = |status| {
            store.ids(json!({"agent": "éva", "status": status, "query": query, "sort": "id"}))
        };
        assert_eq!(ids("all"), "T-1 T-2 T-3 T-6");
        assert_eq!(ids("done"), "T-1");
    }
    assert_lists(store, json!({"agent": "ÉVA"}), "T-2 T-3 T-6");
    store.ok("todo_reopen", json!({"id": "T-1"}));
    store.ok("todo_reject", json!({"id": "T-2"}));
    assert_lists(store, json!({"agent": "éva", "status": "all"}), "T-3 T-6");
}

fn a_parent_shows_how_far_its_subtasks_are(store: &Store) {
    store.todo(json!({}));
    for title in ["Done", "Held", "Gone", &"x".repeat(500)] {
        store.todo(json!({"title": title, "parent": "T-1"}));
    }
    store.ok("todo_complete", json!({"id": "T-2"}));
    store.ok("todo_claim", json!({"id": "T-3", "agent": "ada"}));
    store.ok("todo_delete", json!({"id": "T-4"}));
    store.ok("todo_park", json!({"id": "T-5"}));
    let parent = store.get("T-1");
    assert_eq!(parent["subtasks"], json!(["T-2", "T-3", "T-5"]));
    assert_eq!(
        parent["subtask_states"],
        json!([
            {"id": "T-2", "title": "Done", "status": "done"},
            {"id": "T-3", "title": "Held", "status": "claimed", "claimed_by": "ada"},
            {"id": "T-5", "title": "x".repeat(97) + "…", "status": "open", "waiting": "parked"},
        ])
    );
    let written = store.ok("todo_update", json!({"id": "T-1", "priority": "low"}));
    assert_eq!(written.get("subtask_states"), None);
}
