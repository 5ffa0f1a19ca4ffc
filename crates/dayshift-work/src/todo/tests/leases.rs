use std::collections::BTreeSet;
use std::sync::Barrier;

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::steps::claim;
use crate::testing::Fixture;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    claims_go_by_priority_then_due_then_age,
    an_empty_claim_says_whether_to_wait,
    only_a_ready_todo_can_be_claimed,
    racing_claimers_have_one_winner_and_the_losers_learn_who,
    racing_agents_drain_a_queue_with_no_double_claim,
    only_the_current_holder_can_complete,
    a_lapsed_lease_is_fenced_out_once_another_claims,
    a_lapsed_lease_works_until_another_claims,
    a_renewal_extends_the_lease,
    a_release_ends_the_lease,
    people_can_revoke_or_cancel_held_work,
    completing_twice_changes_nothing,
    a_retried_claim_gives_the_same_lease_while_it_holds,
);

fn claims_go_by_priority_then_due_then_age(store: &Store) {
    for fields in [
        json!({"priority": "low", "due": "2020-01-01"}),
        json!({}),
        json!({}),
        json!({"due": "2027-01-02", "labels": "Docs"}),
        json!({"due": "1969-01-01"}),
        json!({"priority": "critical", "not_before": "tomorrow"}),
        json!({"priority": "high"}),
        json!({"labels": "docs"}),
    ] {
        store.todo(fields);
    }
    assert_eq!(store.ids(json!({"ready": true})), "T-7 T-5 T-4 T-2 T-3 T-8 T-1");
    assert_eq!(claim(store, json!({"label": "DOCS"}))["id"], "T-4");
    let order = Value::from_iter((0..6).map(|_| claim(store, json!({"agent": "a"}))));
    assert_eq!(column(&order, "id"), "T-7 T-5 T-2 T-3 T-8 T-1");
    assert_eq!(store.ids(json!({"ready": true})), "");
}

fn an_empty_claim_says_whether_to_wait(store: &Store) {
    let none = |arguments, finished, reason| {
        let expected = json!({"todo": null, "lease": null, "finished": finished, "reason": reason});
        assert_eq!(store.ok("todo_claim", arguments), expected);
    };
    none(json!({}), true, "There is no unfinished TODO");
    store.refuses("todo_claim", json!({"id": "T-1"}), Code::NotFound, "T-1");
    store.todo(json!({}));
    store.todo(json!({"depends_on": "T-1"}));
    none(json!({"label": "ui"}), true, "No ready TODO has the label \"ui\"");
    claim(store, json!({}));
    none(json!({}), false, "None is ready yet: 1 claimed, 1 blocked");
}

fn only_a_ready_todo_can_be_claimed(store: &Store) {
    store.todo(json!({}));
    store.todo(json!({"depends_on": "T-1"}));
    store.refuses("todo_claim", json!({"id": "T-2"}), Code::InvalidArgument, "blocked by T-1");
    store.refuses(
        "todo_claim",
        json!({"lease": "L-1"}),
        Code::InvalidArgument,
        "needs its TODO's id",
    );
    store.refuses("todo_claim", json!({"lease_seconds": 0}), Code::InvalidArgument, "at least 1");
    store.refuses(
        "todo_update",
        json!({"id": "T-1", "status": "claimed"}),
        Code::InvalidArgument,
        "todo_claim",
    );
    store.ok("todo_complete", json!({"id": "T-1"}));
    store.refuses("todo_claim", json!({"id": "T-1"}), Code::InvalidArgument, "T-1 is done");
    for name in ["todo_claim", "todo_complete", "todo_revoke"] {
        store.refuses(name, json!({"id": "T-9"}), Code::NotFound, "T-9");
    }
    store.refuses("todo_release", json!({"id": "T-9", "lease": "L-1"}), Code::NotFound, "T-9");
}

/// Runs `act` at one moment in each of eight services.
pub(super) fn race<T: Send>(store: &Store, act: impl Fn(usize, &Fixture) -> T + Sync) -> Vec<T> {
    let start = &Barrier::new(8);
    let act = &act;
    std::thread::scope(|scope| {
        let racer = |index| {
            scope.spawn(move || {
                let process = store.other_process(|_| {});
                start.wait();
                act(index, &process)
            })
        };
        Vec::from_iter((0..8).map(racer)).into_iter().map(|one| one.join().unwrap()).collect()
    })
}

fn racing_claimers_have_one_winner_and_the_losers_learn_who(store: &Store) {
    let id = store.todo(json!({}));
    let outcomes = race(store, |_, own| own.call("todo_claim", json!({"id": id, "agent": "twin"})));
    let losers: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
    assert_eq!(losers.len(), 7);
    for error in losers {
        assert_eq!(error.code, Code::AlreadyClaimed);
        assert_eq!(error.message, "T-1 is held by \"twin\" until 2026-03-04T16:00:45.123Z");
    }
}

/// The first writes race too, so this also migrates and makes the workspace from eight places.
fn racing_agents_drain_a_queue_with_no_double_claim(store: &Store) {
    let work = race(store, |_, own| {
        let made = Vec::from_iter((0..4).map(|_| own.todo(json!({}))));
        let held = std::iter::repeat_with(|| claim(own, json!({"agent": "twin"})));
        let held = held.take_while(|held| !held["id"].is_null());
        (made, Vec::from_iter(held.map(|held| own.ok("todo_complete", held)["id"].to_string())))
    });
    let (made, done): (Vec<_>, Vec<_>) = work.into_iter().unzip();
    for ids in [made.concat(), done.concat()] {
        assert_eq!((ids.len(), BTreeSet::from_iter(&ids).len()), (32, 32));
    }
    let events = store.ok("events_wait", json!({}));
    let numbers = Vec::from_iter((1..=96).map(|number| number.to_string()));
    assert_eq!(column(&events["events"], "cursor"), numbers.join(" "));
}

fn only_the_current_holder_can_complete(store: &Store) {
    let id = store.todo(json!({}));
    let mut held = claim(store, json!({"agent": "ada"}));
    assert!(!format!("{}{}", store.get(&id), store.ok("events_wait", json!({}))).contains("L-"));
    store.refuses("todo_complete", json!({"id": id}), Code::AlreadyClaimed, "held by \"ada\"");
    for name in ["todo_complete", "todo_release", "todo_claim"] {
        store.refuses(name, json!({"id": id, "lease": "L-0"}), Code::LeaseLost, "\"ada\" holds it");
    }
    for status in ["done", "open"] {
        store.refuses(
            "todo_update",
            json!({"id": id, "status": status}),
            Code::AlreadyClaimed,
            "ada",
        );
    }
    store.refuses("todo_delete", json!({"id": id}), Code::AlreadyClaimed, "revoke");
    held["summary"] = json!("Shipped");
    assert_has(
        &store.get_after("todo_complete", held),
        &json!({"status": "done", "claimed_by": null, "lease_expires": null, "summary": "Shipped", "version": 3,
                "history": [{}, {"type": "todo.claimed", "agent": "ada"}, {"type": "todo.completed", "agent": "ada"}]}),
    );
}

fn a_lapsed_lease_is_fenced_out_once_another_claims(store: &Store) {
    let id = store.todo(json!({"labels": "ui"}));
    let stale = claim(store, json!({"agent": "twin", "lease_seconds": 60}));
    store.advance(59);
    assert_eq!(store.ids(json!({"ready": true})), "");
    store.advance(1);
    assert_eq!(store.ok("workspace_list", json!({}))["items"][0]["todos"]["ready"], 1);
    assert_eq!(store.ids(json!({"ready": true, "label": "ui"})), id);
    assert_has(
        &store.get(&id),
        &json!({"status": "open", "claimed_by": null, "lease_expires": null}),
    );
    let fresh = claim(store, json!({"agent": "twin"}));
    for name in ["todo_complete", "todo_release", "todo_claim"] {
        store.refuses(name, stale.clone(), Code::LeaseLost, "\"twin\" holds it");
    }
    store.ok("todo_complete", fresh);
    store.refuses("todo_complete", stale, Code::LeaseLost, "it is done");
}

fn a_lapsed_lease_works_until_another_claims(store: &Store) {
    for (name, status) in
        [("todo_complete", "done"), ("todo_claim", "claimed"), ("todo_release", "open")]
    {
        let id = store.todo(json!({}));
        let held = claim(store, json!({"id": id, "lease_seconds": 1}));
        store.advance(1);
        store.ok(name, held);
        assert_eq!(store.get(&id)["status"], status);
    }
    let held = claim(store, json!({"id": "T-3", "lease_seconds": 1}));
    store.ok("todo_update", json!({"id": "T-3", "depends_on": "T-2"}));
    store.advance(1);
    assert_has(&store.get("T-3"), &json!({"status": "open", "ready": false}));
    assert_eq!(store.ids(json!({"ready": true})), "");
    store.ok("todo_complete", json!({"id": "T-3"}));
    store.refuses("todo_complete", held, Code::LeaseLost, "it is done");
}

fn a_renewal_extends_the_lease(store: &Store) {
    store.todo(json!({}));
    let held = claim(store, json!({"agent": "ada"}));
    store.advance(1799);
    let todo =
        json!({"claimed_by": "ada", "lease_expires": "2026-03-04T16:30:44.123Z", "version": 2});
    for _ in 0..2 {
        assert_has(
            &store.ok("todo_claim", held.clone()),
            &json!({"todo": todo, "lease": held["lease"]}),
        );
    }
    store.advance(1799);
    assert_eq!(store.ok("todo_claim", json!({}))["todo"], Value::Null);
}

fn a_release_ends_the_lease(store: &Store) {
    store.todo(json!({}));
    let held = claim(store, json!({"agent": "ada"}));
    assert_has(
        &store.get_after(
            "todo_release",
            json!({"id": "T-1", "lease": held["lease"], "comment": "Stuck"}),
        ),
        &json!({"status": "open", "ready": true, "comments": [{"author": "ada", "text": "Stuck"}]}),
    );
    store.refuses("todo_complete", held, Code::LeaseLost, "it is open");
}

fn people_can_revoke_or_cancel_held_work(store: &Store) {
    let id = store.todo(json!({}));
    store.refuses("todo_revoke", json!({"id": id}), Code::InvalidArgument, "Nobody holds");
    let held = claim(store, json!({"agent": "ada"}));
    let revoked = store.get_after("todo_revoke", json!({"id": id, "comment": "Stuck"}));
    assert_has(&revoked["history"][3], &json!({"type": "todo.revoked", "agent": "ada"}));
    store.refuses("todo_claim", held, Code::LeaseLost, "it is open");

    let held = claim(store, json!({}));
    store.ok("todo_update", json!({"id": id, "status": "cancelled"}));
    store.refuses("todo_complete", held.clone(), Code::LeaseLost, "it is cancelled");
    store.refuses("todo_complete", json!({"id": id}), Code::InvalidArgument, "is cancelled");
    store.ok("todo_update", json!({"id": id, "status": "open"}));
    store.refuses("todo_complete", held, Code::LeaseLost, "it is open");
}

fn completing_twice_changes_nothing(store: &Store) {
    let id = store.todo(json!({}));
    let held = claim(store, json!({}));
    store.ok("todo_complete", held.clone());
    let done = store.get(&id);
    for again in [held.clone(), json!({"id": id, "summary": "Other"})] {
        let warning = "T-1 was already done: nothing changed";
        assert_has(
            &store.ok("todo_complete", again),
            &json!({"unblocked": [], "warnings": [warning]}),
        );
    }
    store.refuses("todo_release", held, Code::LeaseLost, "it is done");
    assert_eq!(store.get(&id), done);
}

fn a_retried_claim_gives_the_same_lease_while_it_holds(store: &Store) {
    let request = json!({"lease_seconds": 5, "idempotency_key": "k"});
    store.todo(json!({}));
    store.ok("todo_complete", json!({"id": "T-1"}));
    assert_eq!(claim(store, request.clone())["id"], Value::Null);
    store.todo(json!({}));
    store.todo(json!({}));
    let first = claim(store, request.clone());
    assert_eq!((&first["id"], &claim(store, request.clone())), (&json!("T-2"), &first));
    store.advance(5);
    store.refuses("todo_claim", request.clone(), Code::LeaseLost, "it is open");
    claim(store, json!({"id": "T-2", "agent": "bo"}));
    store.refuses("todo_claim", request, Code::LeaseLost, "\"bo\" holds it");
}
