//! Events, on both databases.

use std::time::Duration;

use dayshift_api::{Cancellation, Client, Code};
use dayshift_testing::{assert_has, eventually};
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};
use crate::{Caller, LocalClient};

on_both_databases!(
    a_reader_resumes_with_no_gap_and_no_repeat,
    types_are_filtered_and_checked,
    a_wait_ends_with_another_processs_event,
    waiters_hold_no_connection_and_hear_of_commits_and_lapses,
    a_wait_fails_with_its_database,
    a_wait_ends_on_time_or_when_cancelled,
    what_time_does_is_one_event_however_many_look,
);

fn a_reader_resumes_with_no_gap_and_no_repeat(store: &Store) {
    let read = |after: &str| store.ok("events_wait", json!({"after": after, "limit": 2}));
    assert_eq!(read("now"), json!({"events": [], "cursor": "0", "more": false}));
    store.refuses("events_wait", json!({"after": "1"}), Code::InvalidArgument, "past");
    store.todo(json!({"title": "First"}));
    store.todo(json!({"workspace": "other"}));
    store.todo(json!({"depends_on": "T-1"}));
    store.err("todo_update", json!({"id": "T-1", "comment": "Lost", "status": "claimed"}));
    store.ok("todo_complete", json!({"id": "T-1"}));
    let first = json!({"cursor": "1", "type": "todo.created", "at": "2026-03-04T15:30:45.123Z",
                       "subject": "T-1", "title": "First", "actor": "local"});
    assert_has(
        &read(""),
        &json!({"events": [first, {"subject": "T-2"}], "cursor": "2", "more": true}),
    );
    let last =
        json!([{"type": "todo.completed"}, {"type": "todo.unblocked", "details": {"by": "T-1"}}]);
    assert_has(&read("2"), &json!({"events": last, "cursor": "4", "more": false}));
    for after in ["4", "NOW"] {
        assert_eq!(read(after), json!({"events": [], "cursor": "4", "more": false}));
    }
    store.refuses("events_wait", json!({"after": "5"}), Code::InvalidArgument, "last event, 4");
    store.refuses("events_wait", json!({"after": "soon"}), Code::InvalidArgument, "not a cursor");
}

fn types_are_filtered_and_checked(store: &Store) {
    store.todo(json!({}));
    store.ok("todo_claim", json!({}));
    store.ok("workspace_update", json!({"timezone": "Asia/Tokyo"}));
    for (types, expected) in [
        ("todo.claimed", "2"),
        ("TODO_CREATED, updated", "1 3"),
        ("todo.*", "1 2"),
        ("*", "1 2 3"),
        ("lease_expired", ""),
    ] {
        let answer = store.ok("events_wait", json!({"types": types}));
        assert_eq!(
            (&*column(&answer["events"], "cursor"), &answer["cursor"]),
            (expected, &json!("3"))
        );
    }
    store.refuses(
        "events_wait",
        json!({"types": "todo.claimd"}),
        Code::InvalidArgument,
        "mean todo.claimed?",
    );
    store.refuses(
        "events_wait",
        json!({"types": "') OR 1"}),
        Code::InvalidArgument,
        "The types are",
    );
}

fn a_wait_ends_with_another_processs_event(store: &Store) {
    let other = store.other_process(|_| {});
    std::thread::scope(|scope| {
        let wait = json!({"types": "todo.overdue", "timeout_seconds": 60});
        let waiter = scope.spawn(|| other.ok("events_wait", wait));
        std::thread::sleep(Duration::from_millis(20));
        store.todo(json!({"due": "in 1 hour"}));
        store.advance(3600);
        assert_has(
            &waiter.join().unwrap(),
            &json!({"events": [{"subject": "T-1"}], "cursor": "2"}),
        );
    });
}

fn waiters_hold_no_connection_and_hear_of_commits_and_lapses(store: &Store) {
    store.todo(json!({}));
    store.ok("todo_claim", json!({"lease_seconds": 60}));
    let replica = store.other_process(|settings| settings.database_connections = 2);
    let waiting = |count| eventually(|| replica.service.load().waiting_for_events == count);
    let places = ["default", "New", "/a/folder"];
    std::thread::scope(|scope| {
        let waiters = Vec::from_iter(places.into_iter().cycle().take(30).map(|workspace| {
            let wait = json!({"workspace": workspace, "after": "now", "timeout_seconds": 600});
            let replica = &replica;
            scope.spawn(move || column(&replica.ok("events_wait", wait)["events"], "type"))
        }));
        waiting(30);
        replica.todo(json!({"workspace": "new"}));
        waiting(20);
        store.todo(json!({"workspace": "/a/folder"}));
        waiting(10);
        store.advance(60);
        let expected = ["todo.lease_expired", "todo.created", "todo.created"];
        for (waiter, expected) in waiters.into_iter().zip(expected.iter().cycle()) {
            assert_eq!(waiter.join().unwrap(), *expected);
        }
    });
}

fn a_wait_fails_with_its_database(store: &Store) {
    store.todo(json!({}));
    std::thread::scope(|scope| {
        let wait = json!({"after": "now", "timeout_seconds": 600});
        let waiter = scope.spawn(|| store.err("events_wait", wait));
        eventually(|| store.service.load().waiting_for_events == 1);
        let upgrade =
            "/*sqlite PRAGMA user_version*/ /*postgres UPDATE dayshift_schema SET version*/";
        store.write(|work| work.tx.execute(&format!("{upgrade} = 999"), &[]));
        assert!(waiter.join().unwrap().message.contains("version 999"));
    });
}

fn a_wait_ends_on_time_or_when_cancelled(store: &Store) {
    assert_eq!(store.ok("events_wait", json!({"timeout_seconds": 0.02}))["events"], json!([]));
    let cancelled = Cancellation::default();
    cancelled.cancel();
    let wait = json!({"timeout_seconds": 3600});
    let client = LocalClient::new(store.service.clone(), Caller::local());
    let answer = client.call_until("events_wait", wait, &cancelled).unwrap();
    assert_eq!(answer.json, r#"{"events":[],"cursor":"0","more":false}"#);
}

fn what_time_does_is_one_event_however_many_look(store: &Store) {
    store.todo(json!({"due": "in 1 hour"}));
    store.todo(json!({"due": "in 1 hour"}));
    store.ok("todo_claim", json!({"agent": "ada"}));
    store.ok("todo_complete", json!({"id": "T-2"}));
    store.advance(3600);
    let look =
        || store.other_process(|_| {}).ok("events_wait", json!({"after": "4"}))["events"].take();
    let seen: Vec<Value> = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(look)).into_iter().map(|one| one.join().unwrap()).collect()
    });
    for events in seen.into_iter().chain([look()]) {
        assert_has(
            &events,
            &json!([{"type": "todo.lease_expired", "subject": "T-1", "agent": "ada", "actor": "dayshift"},
                    {"type": "todo.overdue", "subject": "T-1", "actor": "dayshift"}]),
        );
    }
    store.ok("todo_update", json!({"id": "T-1", "due": "in 1 hour"}));
    store.advance(3600);
    assert_eq!(
        column(&look(), "type"),
        "todo.lease_expired todo.overdue todo.updated todo.overdue"
    );
}
