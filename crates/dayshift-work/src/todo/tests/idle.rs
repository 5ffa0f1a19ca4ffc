//! Claims that find nothing: whether the queue is finished, and waiting for work.

use std::thread;

use dayshift_api::{Cancellation, Client, Code};
use dayshift_testing::{assert_has, eventually};
use serde_json::{Value, json};

use super::steps::{claim, plan};
use crate::testing::store::{Store, on_both_databases};
use crate::{Caller, LocalClient};

on_both_databases!(
    a_queue_is_finished_once_only_people_and_dates_can_move_it,
    a_labels_queue_is_finished_though_other_work_goes_on,
    an_assignee_is_waited_for_until_it_has_long_been_silent,
    of_more_than_is_looked_into_the_best_is_assumed,
    a_waiting_claim_wakes_for_whatever_makes_work_ready,
    a_waiting_claim_ends_when_the_queue_is_finished,
    a_waiting_claim_that_ends_otherwise_takes_nothing,
);

#[track_caller]
fn is_finished(store: &Store, arguments: Value) -> bool {
    store.ok("todo_claim", arguments)["finished"].as_bool().unwrap()
}

fn a_queue_is_finished_once_only_people_and_dates_can_move_it(store: &Store) {
    plan(store, json!([{}, {"depends_on": "1"}, {"not_before": "tomorrow"}]));
    let held = claim(store, json!({}));
    assert!(!is_finished(store, json!({})));
    store.ok("todo_ask", json!({"id": "T-1", "lease": held["lease"], "question": "Why?"}));
    let reason = "None is ready: 2 blocked, 1 waiting for a person. \
                  The next start is at 2026-03-05T00:00:00.000Z";
    assert_has(&store.ok("todo_claim", json!({})), &json!({"finished": true, "reason": reason}));
}

fn a_labels_queue_is_finished_though_other_work_goes_on(store: &Store) {
    let todos = json!([
        {},
        {"depends_on": "1"},
        {"depends_on": "2"},
        {"parent": "3", "labels": "ui"},
        {"depends_on": "1", "labels": "ui", "not_before": "tomorrow"},
        {"depends_on": "2", "labels": "ui", "assignee": "bo"},
        {},
    ]);
    plan(store, todos);
    let finished = || is_finished(store, json!({"label": "ui"}));
    assert!(!finished());
    for (id, field, stop, go) in [
        ("T-1", "not_before", "tomorrow", "yesterday"),
        ("T-3", "not_before", "tomorrow", "yesterday"),
        ("T-3", "status", "cancelled", "open"),
    ] {
        store.ok("todo_update", json!({"id": id, field: stop}));
        assert!(finished(), "{id} {field}");
        store.ok("todo_update", json!({"id": id, field: go}));
        assert!(!finished(), "{id} {field}");
    }
    store.ok("todo_park", json!({"id": "T-2"}));
    assert!(finished());
    store.ok("todo_resume", json!({"id": "T-2"}));
    claim(store, json!({"id": "T-1"}));
    assert!(!finished());
    store.ok("workspace_update", json!({"review": true}));
    assert!(finished());
}

fn an_assignee_is_waited_for_until_it_has_long_been_silent(store: &Store) {
    store.todo(json!({"assignee": "Bo"}));
    assert!(is_finished(store, json!({})));
    store.todo(json!({"depends_on": "T-1"}));
    assert!(!is_finished(store, json!({})));
    store.advance(1800);
    assert!(is_finished(store, json!({})));
    let other = store.todo(json!({}));
    store.ok("todo_complete", claim(store, json!({"id": other, "agent": "bo"})));
    assert!(!is_finished(store, json!({})));
}

fn of_more_than_is_looked_into_the_best_is_assumed(store: &Store) {
    store.todo(json!({}));
    let link = |place: u32| json!({"depends_on": (place > 0).then(|| place.to_string())});
    plan(store, Value::from_iter((0..410).map(link)));
    store.ok("todo_park", json!({"id": "T-2"}));
    store.ok("todo_update", json!({"id": "T-50", "labels": "near"}));
    store.ok("todo_update", json!({"id": "T-411", "labels": "far"}));
    assert!(is_finished(store, json!({"label": "near"})));
    assert!(!is_finished(store, json!({"label": "far"})));
    store.ok("todo_update", json!({"id": "T-1", "assignee": "bo"}));
    assert!(!is_finished(store, json!({})));
    // With nothing that an agent will do, there is no need to look.
    store.advance(1800);
    assert!(is_finished(store, json!({})));
    store.ok("todo_complete", json!({"id": "T-1"}));
    assert!(is_finished(store, json!({"label": "far"})));
}

/// What a claim of another process answers, if `act` is done while it waits.
fn wait_during(store: &Store, act: impl FnOnce()) -> Value {
    let other = store.other_process(|_| {});
    thread::scope(|scope| {
        let arguments = json!({"wait_seconds": 50, "lease_seconds": 9000});
        let waiter = scope.spawn(|| other.ok("todo_claim", arguments));
        eventually(|| other.service.watch.waiting() == 1);
        act();
        waiter.join().unwrap()
    })
}

fn a_waiting_claim_wakes_for_whatever_makes_work_ready(store: &Store) {
    let wakes = |id: &str, act: &dyn Fn()| assert_eq!(wait_during(store, act)["todo"]["id"], id);
    wakes("T-1", &|| drop(store.todo(json!({}))));

    plan(store, json!([{"paths": "src"}, {"paths": "src"}, {"depends_on": "2"}]));
    let held = claim(store, json!({}));
    wakes("T-3", &|| drop(store.ok("todo_complete", held.clone())));
    wakes("T-4", &|| drop(store.ok("todo_update", json!({"id": "T-3", "status": "cancelled"}))));

    store.todo(json!({}));
    store.ok("todo_ask", json!({"id": "T-5", "question": "Why?"}));
    wakes("T-5", &|| drop(store.ok("todo_answer", json!({"id": "T-5", "text": "So"}))));
    store.todo(json!({"not_before": "in 1 minute"}));
    wakes("T-6", &|| store.advance(60));
    store.todo(json!({}));
    claim(store, json!({"lease_seconds": 60}));
    wakes("T-7", &|| store.advance(60));
}

fn a_waiting_claim_ends_when_the_queue_is_finished(store: &Store) {
    store.todo(json!({}));
    let held = claim(store, json!({}));
    let answer = wait_during(store, || drop(store.ok("todo_complete", held)));
    assert_has(&answer, &json!({"todo": null, "finished": true}));

    // It stays for a start that will come in time.
    plan(store, json!([{}, {"not_before": "in 30 seconds"}]));
    let held = claim(store, json!({}));
    let answer = wait_during(store, || {
        store.ok("todo_complete", held);
        store.advance(30);
    });
    assert_eq!(answer["todo"]["id"], "T-3");
}

fn a_waiting_claim_that_ends_otherwise_takes_nothing(store: &Store) {
    store.refuses("todo_claim", json!({"wait_seconds": -1}), Code::InvalidArgument, "wait_seconds");
    store.todo(json!({}));
    claim(store, json!({}));
    let nothing = json!({"todo": null, "finished": false});
    assert_has(&store.ok("todo_claim", json!({"wait_seconds": 0.05})), &nothing);
    let client = LocalClient::new(store.service.clone(), Caller::local());
    let stop = Cancellation::default();
    thread::scope(|scope| {
        let waiter =
            scope.spawn(|| client.call_until("todo_claim", json!({"wait_seconds": 50}), &stop));
        eventually(|| store.service.watch.waiting() == 1);
        stop.cancel();
        assert_has(&serde_json::from_str(&waiter.join().unwrap().unwrap().json).unwrap(), &nothing);
    });
}
