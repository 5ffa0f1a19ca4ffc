//! What an open TODO waits for.

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::steps::{claim, claim_all, drain, happened, plan, waiting, with};
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    the_first_reason_is_shown_and_each_refuses_a_claim,
    subtasks_wait_for_whatever_holds_back_a_todo_above,
    a_parent_is_handed_out_after_its_subtasks,
    a_start_comes_without_a_call,
    a_repeating_todo_is_not_done_in_advance,
    an_occurrence_starts_on_its_day_or_keeps_its_lead,
    subtasks_go_at_most_a_hundred_levels_deep,
);

fn the_first_reason_is_shown_and_each_refuses_a_claim(store: &Store) {
    let todo = json!({"parent": "1", "depends_on": "2", "not_before": "tomorrow"});
    plan(store, json!([{"not_before": "in 1 hour"}, {}, todo, {"parent": "3"}]));
    let on = |name: &str, id: &str| store.ok(name, json!({"id": id}));
    let waits = |reason: &str, words: &str| {
        assert_has(
            &store.get("T-3"),
            &json!({"status": "open", "ready": false, "waiting": reason}),
        );
        assert!(!store.ids(json!({"ready": true})).contains("T-3"));
        store.refuses("todo_claim", json!({"id": "T-3"}), Code::InvalidArgument, words);
    };
    store.ok("todo_complete", json!({"id": "T-3", "review": true}));
    on("todo_park", "T-3");
    waits("review", "dayshift todo approve T-3");
    on("todo_reject", "T-3");
    store.ok("todo_ask", json!({"id": "T-3", "question": "Why?"}));
    waits("question", "dayshift todo answer T-3");
    store.ok("todo_answer", json!({"id": "T-3", "text": "Because"}));
    waits("parked", "dayshift todo resume T-3");
    on("todo_resume", "T-3");
    waits("parent", "waits for its parent T-1");
    store.advance(3600);
    waits("dependencies", "blocked by T-2");
    on("todo_complete", "T-2");
    waits("subtasks", "unfinished subtasks: 1");
    on("todo_complete", "T-4");
    waits("start", "not start before 2026-03-05T00:00:00");
    store.advance(8 * 3600);
    assert_eq!(store.get("T-3").get("waiting"), None);
    assert_eq!(drain(store), "T-3 T-1");
}

fn subtasks_wait_for_whatever_holds_back_a_todo_above(store: &Store) {
    plan(store, json!([{}, {"parent": "1"}, {"parent": "2"}, {"assignee": "bo"}]));
    let on_top = |(name, mut arguments): (&str, Value)| {
        arguments["id"] = "T-1".into();
        store.ok(name, arguments);
    };
    let update = |change| ("todo_update", change);
    let cases = [
        (("todo_park", json!({})), ("todo_resume", json!({}))),
        (("todo_ask", json!({"question": "Why?"})), ("todo_answer", json!({"text": "So"}))),
        (("todo_complete", json!({"review": true})), ("todo_reject", json!({}))),
        (update(json!({"depends_on": "T-4"})), update(json!({"clear": "depends_on"}))),
        (update(json!({"not_before": "friday"})), update(json!({"clear": "not_before"}))),
        (update(json!({"status": "cancelled"})), update(json!({"status": "open"}))),
    ];
    for (hold, free) in cases {
        on_top(hold);
        assert!(waiting(store).ends_with("parent parent -"));
        assert_eq!(claim_all(store, json!({})), "");
        on_top(free);
        assert_eq!(waiting(store), "subtasks subtasks - -");
    }
    assert_eq!(happened(store, "todo.unblocked"), ["T-3"; 6].join(" "));

    // One that is done passes the wait on, and one that is deleted does not.
    on_top(("todo_park", json!({})));
    store.ok("todo_complete", json!({"id": "T-2"}));
    assert_eq!(waiting(store), "parked parent -");
    store.ok("todo_delete", json!({"id": "T-2"}));
    assert_eq!(waiting(store), "parked - -");
}

fn a_parent_is_handed_out_after_its_subtasks(store: &Store) {
    plan(store, json!([{"priority": "high"}, {"parent": "1"}, {"parent": "1"}, {"parent": "1"}]));
    store.ok("todo_update", json!({"id": "T-3", "status": "cancelled"}));
    store.ok("todo_delete", json!({"id": "T-4"}));
    let held = claim(store, json!({}));
    assert_eq!(claim_all(store, json!({})), "");
    assert_has(&store.ok("todo_complete", held), &json!({"id": "T-2", "unblocked": ["T-1"]}));

    // Its holder finds more to do, which is no failure.
    let held = claim(store, json!({}));
    store.todo(json!({"parent": "T-1"}));
    let released = store.ok("todo_release", held);
    assert_eq!((&released["waiting"], released.get("failures")), (&json!("subtasks"), None));
    assert_eq!(drain(store), "T-5 T-1");
}

fn a_start_comes_without_a_call(store: &Store) {
    store.ok("workspace_update", json!({"timezone": "Europe/Berlin"}));
    for (phrase, start) in [
        ("next monday", "2026-03-09T00:00:00.000+01:00"),
        ("tomorrow 9am", "2026-03-05T09:00:00.000+01:00"),
        ("2026-03-01", "2026-03-01T00:00:00.000+01:00"),
    ] {
        assert_eq!(store.get(&store.todo(json!({"not_before": phrase})))["not_before"], start);
    }
    let unclear = json!({"title": "a", "not_before": "whenever"});
    store.refuses("todo_create", unclear, Code::UnparseableDate, "(not_before)");
    assert_eq!(drain(store), "T-3");
    store.advance(16 * 3600 + 29 * 60 + 14);
    assert_eq!(drain(store), "");
    store.advance(1);
    let counts = &store.ok("workspace_list", json!({}))["items"][0]["todos"];
    assert_has(counts, &json!({"ready": 1, "blocked": 1}));
    assert_eq!(happened(store, "todo.unblocked"), "T-2");
    assert_eq!(drain(store), "T-2");

    let late =
        store.ok("todo_update", json!({"id": "T-1", "due": "friday", "not_before": "sunday"}));
    assert!(late["warnings"].to_string().contains("due before it may start"));
    store.ok("todo_complete", json!({"id": "T-1"}));
    assert_eq!(store.ok("todo_update", json!({"id": "T-1", "status": "open"}))["waiting"], "start");
}

fn a_repeating_todo_is_not_done_in_advance(store: &Store) {
    plan(store, json!([{"repeat": "daily", "priority": "critical"}, {"priority": "low"}]));
    assert_eq!(drain(store), "T-1 T-2");
    let reason = "None is ready: 1 blocked. The next start is at 2026-03-05T00:00:00.000Z";
    assert_has(&store.ok("todo_claim", json!({})), &json!({"finished": true, "reason": reason}));
    store.advance(86_400);
    assert_eq!(drain(store), "T-3");
}

fn an_occurrence_starts_on_its_day_or_keeps_its_lead(store: &Store) {
    // The clocks go forward there on 29 March, and back on 25 October.
    store.ok("workspace_update", json!({"timezone": "Europe/Berlin"}));
    for (due, repeat, start, expected) in [
        ("03-28", "daily", None, ["03-29T00:00+01", "03-30T00:00+02"]),
        ("03-22T09:00", "weekly", None, ["03-29T00:00+01", "04-05T00:00+02"]),
        ("03-28T09:00", "0 9,15 * * *", None, ["03-28T09:00+01", "03-29T00:00+01"]),
        ("03-23T09:00", "weekly", Some("03-21T17:00"), ["03-28T17:00+01", "04-04T17:00+02"]),
        ("03-28T09:00", "daily", Some("03-28T02:30"), ["03-29T03:30+02", "03-30T02:30+02"]),
        ("10-19", "weekly", Some("10-17"), ["10-24T00:00+02", "10-31T00:00+01"]),
    ] {
        let in_2026 = |text| format!("2026-{text}");
        let fields =
            json!({"due": in_2026(due), "repeat": repeat, "not_before": start.map(in_2026)});
        let mut id = store.todo(fields);
        for expected in expected {
            id = store.ok("todo_complete", json!({"id": id}))["next"].as_str().unwrap().to_owned();
            let (time, offset) = expected.split_once('+').unwrap();
            let start = format!("2026-{time}:00.000+{offset}:00");
            assert_has(&store.get(&id), &json!({"not_before": start, "waiting": "start"}));
            // Sending it back, as a form does, gives it no lead of its own.
            store.ok("todo_update", json!({"id": id, "not_before": start}));
        }
    }
    // Moving one occurrence leaves the lead alone, and a new start changes it.
    for (id, change, start) in [
        (18, json!({"due": "2026-11-03"}), "2026-11-07T00:00:00.000+01:00"),
        (19, json!({"not_before": "2026-11-08"}), "2026-11-15T00:00:00.000+01:00"),
        (20, json!({"clear": "not_before"}), "2026-11-23T00:00:00.000+01:00"),
    ] {
        store.ok("todo_update", with(&change, json!({"id": id})));
        let next = &store.ok("todo_complete", json!({"id": id}))["next"];
        assert_eq!(store.get(next.as_str().unwrap())["not_before"], start);
    }
}

fn subtasks_go_at_most_a_hundred_levels_deep(store: &Store) {
    let below = |level: u32| json!({"parent": (level > 0).then(|| level.to_string())});
    plan(store, Value::from_iter((0..100).map(below)));
    plan(store, json!([{}, {"parent": "1"}]));
    for (name, arguments) in [
        ("todo_create", json!({"title": "a", "parent": "T-100"})),
        ("todo_update", json!({"id": "T-101", "parent": "T-99"})),
        ("todo_plan", json!({"todos": [{"title": "a", "parent": "T-100"}]})),
    ] {
        store.refuses(name, arguments, Code::LimitExceeded, "at most 100 levels");
    }
    store.ok("todo_update", json!({"id": "T-101", "parent": "T-98"}));
    store.ok("todo_park", json!({"id": "T-1"}));
    assert_eq!(store.ids(json!({"ready": true})), "");
    store.ok("todo_resume", json!({"id": "T-1"}));
    assert_eq!(claim_all(store, json!({})), "T-100 T-102");
}
