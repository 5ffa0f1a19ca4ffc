use dayshift_api::Code;
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    each_need_has_what_a_person_must_know,
    what_was_done_and_what_runs_name_their_agents,
    since_is_read_towards_the_past,
    a_parents_progress_leaves_out_what_was_dropped,
    what_will_not_move_is_apart_from_what_needs_you,
    lists_are_bounded_and_counted,
    an_unknown_workspace_is_empty_and_is_not_made,
);

fn status(store: &Store) -> Value {
    store.ok("workspace_status", json!({}))
}

/// Claims `id` as `agent`, and ends the claim with `operation`.
fn attempt(store: &Store, id: &str, agent: &str, operation: &str, mut arguments: Value) {
    arguments["lease"] = store.ok("todo_claim", json!({"id": id, "agent": agent}))["lease"].take();
    arguments["id"] = json!(id);
    store.ok(operation, arguments);
}

fn each_need_has_what_a_person_must_know(store: &Store) {
    let ids = [(); 4].map(|()| store.todo(json!({})));
    attempt(store, &ids[0], "ann", "todo_ask", json!({"question": "How?", "options": ["A", "B"]}));
    let work = json!({"review": true, "summary": "Built", "branch": "fix", "commit": "abc123"});
    attempt(store, &ids[1], "bob", "todo_complete", work);
    for _ in 0..2 {
        attempt(store, &ids[2], "cy", "todo_release", json!({}));
    }
    store.ok("todo_claim", json!({"id": ids[2], "agent": "dee", "lease_seconds": 60}));
    store.ok("todo_park", json!({"id": ids[3], "text": "Later"}));
    store.advance(3600);
    store.ok("todo_update", json!({"id": ids[0], "title": "Renamed"}));

    let report = status(store);
    let needs = &report["needs_you"];
    assert_eq!(column(needs, "waiting"), "question review parked parked");
    let at = "2026-03-04T15:30:45.123Z";
    assert_eq!(
        needs[0],
        json!({"id": "T-1", "title": "Renamed", "waiting": "question", "since": at, "by": "ann",
               "question": "How?", "options": ["A", "B"]})
    );
    assert_eq!(
        needs[1],
        json!({"id": "T-2", "title": "Task", "waiting": "review", "since": at, "by": "bob",
               "summary": "Built", "branch": "fix", "commit": "abc123"})
    );
    assert_eq!(needs[2]["reason"], "3 attempts failed. The last one's lease ran out");
    assert_eq!(needs[2]["since"], "2026-03-04T15:31:45.123Z");
    assert_eq!(needs[3]["reason"], "Later");
    assert_eq!(report["totals"]["needs_you"], 4);

    store.ok("todo_answer", json!({"id": ids[0], "text": "1"}));
    assert_eq!(column(&status(store)["needs_you"], "id"), "T-2 T-3 T-4");
}

fn what_was_done_and_what_runs_name_their_agents(store: &Store) {
    let ids = [(); 5].map(|()| store.todo(json!({})));
    attempt(store, &ids[0], "ann", "todo_complete", json!({}));
    store.advance(25 * 3600);
    attempt(store, &ids[1], "bob", "todo_complete", json!({"summary": "Built", "review": true}));
    store.ok("todo_approve", json!({"id": ids[1]}));
    store.advance(1);
    store.ok("todo_complete", json!({"id": ids[2]}));
    store.ok("todo_update", json!({"id": ids[3], "status": "cancelled"}));
    attempt(store, &ids[4], "cy", "todo_release", json!({}));
    let lease = store.ok("todo_claim", json!({"id": ids[4], "agent": "dee"}))["lease"].take();
    store.advance(600);
    store.ok("todo_claim", json!({"id": ids[4], "lease": lease}));

    let report = status(store);
    assert_eq!(column(&report["done"], "id"), "T-3 T-2");
    assert_eq!(report["done"][0]["by"], store.get("T-3")["created_by"]);
    assert_eq!(report["done"][1]["by"], "bob");
    assert_eq!(report["done"][1]["summary"], "Built");
    assert_eq!(
        report["working"],
        json!([{"id": "T-5", "title": "Task", "agent": "dee", "since": "2026-03-05T16:30:46.123Z",
                "lease_expires": "2026-03-05T17:10:46.123Z", "failures": 1}])
    );
    let done_since =
        |since| column(&store.ok("workspace_status", json!({"since": since}))["done"], "id");
    assert_eq!(done_since("2026-03-04T15:30:45.123Z"), "T-3 T-2 T-1");
    assert_eq!(done_since("2026-03-04T15:30:45.124Z"), "T-3 T-2");
}

fn since_is_read_towards_the_past(store: &Store) {
    store.todo(json!({}));
    for (since, expected) in [
        (" ", "2026-03-03T15:30"),
        ("8h", "2026-03-04T07:30"),
        ("2 days", "2026-03-02T15:30"),
        ("90 minutes ago", "2026-03-04T14:00"),
        ("6pm", "2026-03-03T18:00"),
        ("midnight", "2026-03-04T00:00"),
        ("-8h", "2026-03-04T07:30"),
        ("09:00", "2026-03-04T09:00"),
        ("today", "2026-03-04T00:00"),
        ("yesterday", "2026-03-03T00:00"),
        ("friday", "2026-02-27T00:00"),
        ("this week", "2026-03-02T00:00"),
        ("last month", "2026-02-01T00:00"),
        ("20 December", "2025-12-20T00:00"),
        ("2026-03-01", "2026-03-01T00:00"),
    ] {
        let report = store.ok("workspace_status", json!({"since": since}));
        assert_eq!(&report["since"].as_str().unwrap()[..16], expected, "{since}");
    }
    let night = store.ok("workspace_status", json!({"since": "last night"}));
    assert_eq!(
        (&night["since"], night.get("warnings")),
        (&json!("2026-03-03T18:00:00.000Z"), None)
    );
    for (since, why) in
        [("tomorrow", "to come"), ("in 2 hours", "to come"), ("3000 years", "year 1")]
    {
        store.refuses("workspace_status", json!({"since": since}), Code::InvalidArgument, why);
    }
    let error = store.err("workspace_status", json!({"since": "the flood"}));
    assert_eq!(error.field.as_deref(), Some("since"));
}

fn a_parents_progress_leaves_out_what_was_dropped(store: &Store) {
    let epic = store.todo(json!({}));
    let subtasks = [(); 5].map(|()| store.todo(json!({"parent": epic})));
    store.todo(json!({"parent": epic, "depends_on": [epic]}));
    store.ok("todo_complete", json!({"id": subtasks[0]}));
    store.ok("todo_update", json!({"id": subtasks[1], "status": "cancelled"}));
    store.ok("todo_delete", json!({"id": subtasks[2]}));
    let emptied = store.todo(json!({}));
    store.ok("todo_delete", json!({"id": store.todo(json!({"parent": emptied}))}));

    let report = status(store);
    assert_eq!(
        report["parents"],
        json!([{"id": epic, "title": "Task", "status": "open", "waiting": "subtasks",
                "done": 1, "total": 4}])
    );
    assert_eq!(report["totals"]["parents"], 1);
    store.ok("todo_complete", json!({"id": epic}));
    assert_eq!(status(store)["parents"], json!([]));
}

fn what_will_not_move_is_apart_from_what_needs_you(store: &Store) {
    let epic = store.todo(json!({"assignee": "Bob"}));
    store.todo(json!({"parent": epic}));
    store.todo(json!({"parent": epic}));
    store.ok("todo_update", json!({"id": epic, "status": "cancelled"}));
    store.todo(json!({"assignee": "Ann"}));
    store.todo(json!({"assignee": "Ann", "not_before": "2026-04-01"}));
    store.todo(json!({"not_before": "2026-03-09"}));
    let unlanded = store.todo(json!({}));
    attempt(store, &unlanded, "cy", "todo_complete", json!({"review": true, "unlanded": true}));
    store.ok("todo_approve", json!({"id": unlanded}));

    let report = status(store);
    assert_eq!(report["needs_you"], json!([]));
    assert_eq!(
        report["stalled"],
        json!([{"id": "T-1", "title": "Task", "reason": "cancelled", "open_subtasks": 2},
               {"id": "T-7", "title": "Task", "reason": "approved"},
               {"id": "T-4", "title": "Task", "reason": "assigned", "assignee": "Ann"}])
    );
    assert_eq!(
        report["next_start"],
        json!({"id": "T-6", "title": "Task", "at": "2026-03-09T00:00:00.000Z"})
    );
    let one = store.ok("workspace_status", json!({"limit": 1}));
    assert_eq!(column(&one["stalled"], "id"), "T-1");
    assert_eq!(one["totals"]["stalled"], 3);
}

fn lists_are_bounded_and_counted(store: &Store) {
    store.fill(1001, |work, todo| {
        todo.status = dayshift_api::work::Status::Done;
        todo.finished_at = Some(work.now);
    });
    store.fill(120, |_, todo| {
        todo.title = "é".repeat(500);
        todo.parked = Some("\u{1}".repeat(20_000));
    });
    let report = status(store);
    assert_eq!(report["done"].as_array().unwrap().len(), 20);
    assert_eq!(report["done"][0]["by"], Value::Null);
    assert_eq!(report["totals"]["done"], 1000);
    assert_eq!(report["totals"]["needs_you"], 120);
    let most = store.ok("workspace_status", json!({"limit": 100}));
    assert!(most["needs_you"].to_string().len() <= 64_000);
}

fn an_unknown_workspace_is_empty_and_is_not_made(store: &Store) {
    let report = store.ok("workspace_status", json!({"workspace": "shop"}));
    assert_eq!(report["workspace"], "shop");
    assert_eq!(report["needs_you"], json!([]));
    assert!(report["warnings"][0].as_str().unwrap().contains("no workspace"));
    assert_eq!(store.ok("workspace_list", json!({}))["total"], 0);
}
