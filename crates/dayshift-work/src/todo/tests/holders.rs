//! Agents that are known by their connection: their names, their writes, and resuming.

use dayshift_api::work::Agent;
use dayshift_api::{Cancellation, Code, Invocation, Result};
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::steps::{attempts, claim, fail, happened, with};
use crate::Caller;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    what_an_agent_does_carries_its_name,
    a_write_by_the_holder_renews_its_lease,
    a_command_in_the_holders_folder_renews_but_resumes_nothing,
    resuming_gives_the_same_attempt_a_new_lease,
    resuming_gives_only_what_is_the_agents_to_work_on,
    twins_never_share_a_lease,
    no_agent_ends_a_wait_for_a_person,
    a_connection_that_shows_the_lease_is_the_holders_from_then_on,
    resuming_by_id_says_what_stands_in_the_way,
    a_renewal_keeps_a_long_lease_long,
    a_lapsed_holder_that_comes_back_is_warned_of_claims_in_its_paths,
);

/// An agent's name, and its connection.
struct Connected<'a>(&'a Store, &'a str, Option<&'a str>);

impl Connected<'_> {
    #[track_caller]
    fn ok(&self, name: &str, arguments: Value) -> Value {
        self.call(name, arguments).unwrap()
    }

    fn call(&self, name: &str, arguments: Value) -> Result<Value> {
        let Self(store, agent, connection) = *self;
        let mut invocation = Invocation::named(name, arguments).unwrap();
        invocation.agent =
            Some(Agent { name: agent.into(), connection: connection.map(Into::into) });
        let output = store.service.invoke(&Caller::local(), invocation, &Cancellation::default());
        Ok(serde_json::from_str(&output?.into_answer()?.json).unwrap())
    }

    /// The id that it gets by resuming.
    fn resume(&self) -> Value {
        self.ok("todo_claim", json!({"resume": true}))["todo"]["id"].clone()
    }
}

fn what_an_agent_does_carries_its_name(store: &Store) {
    let ada = Connected(store, "ada", Some("1"));
    store.todo(json!({"assignee": "ada"}));
    store.todo(json!({}));
    assert_eq!(ada.ok("todo_claim", json!({}))["todo"]["claimed_by"], "ada");
    ada.ok("todo_update", json!({"id": "T-2", "comment": "Hello"}));
    ada.ok("todo_ask", json!({"id": "T-2", "question": "Why?"}));
    assert_eq!(store.get("T-2")["question"]["asked_by"], "ada");
    store.ok("todo_answer", json!({"id": "T-2", "text": "Because"}));
    ada.ok("todo_complete", json!({"id": "T-2", "review": true}));
    let todo = store.get_after("todo_approve", json!({"id": "T-2"}));
    assert_eq!(column(&todo["comments"], "author"), "ada ada local");
    let completed = todo["history"].as_array().unwrap().last().unwrap();
    assert_has(completed, &json!({"type": "todo.completed", "agent": "ada", "actor": "local"}));
}

fn a_write_by_the_holder_renews_its_lease(store: &Store) {
    let ada = Connected(store, "ada", Some("1"));
    store.todo(json!({"checklist": ["Test"]}));
    let lease = &ada.ok("todo_claim", json!({"agent": "scout", "lease_seconds": 60}))["lease"];
    let expires = |todo: Value| todo["lease_expires"].as_str().unwrap()[14..19].to_owned();
    let comment = json!({"id": "T-1", "comment": "Hello"});
    store.advance(10);
    for other in [Connected(store, "scout", Some("2")), Connected(store, "scout", None)] {
        assert_eq!(expires(other.ok("todo_update", comment.clone())), "31:45");
    }
    assert_eq!(expires(store.ok("todo_update", comment.clone())), "31:45");
    assert_eq!(expires(ada.ok("todo_update", comment.clone())), "31:55");
    assert_eq!(store.get("T-1")["comments"][3]["author"], "scout");
    store.advance(10);
    assert_eq!(expires(ada.ok("todo_update", json!({"id": "T-1", "check": 1}))), "32:05");
    store.advance(10);
    assert_eq!(expires(store.ok("todo_update", json!({"id": "T-1", "lease": lease}))), "32:15");
    store.advance(60);
    assert_eq!(expires(ada.ok("todo_update", comment.clone())), "33:15");

    // Once another has it, the first one's write is anybody's.
    store.advance(60);
    claim(store, json!({"agent": "bo", "lease_seconds": 60}));
    store.advance(10);
    assert_eq!(expires(ada.ok("todo_update", comment.clone())), "34:15");
    store.refuses("todo_update", with(&comment, json!({"lease": lease})), Code::LeaseLost, "bo");
}

fn a_command_in_the_holders_folder_renews_but_resumes_nothing(store: &Store) {
    let shell = Connected(store, "ada", None);
    let comment = json!({"id": store.todo(json!({})), "comment": "Hello"});
    assert_eq!(shell.ok("todo_update", comment.clone())["status"], "open");
    fail(store, "T-1", "");
    fail(store, "T-1", "");
    shell.ok("todo_claim", json!({"lease_seconds": 60}));
    store.advance(10);
    Connected(store, "bo", None).ok("todo_update", comment.clone());
    assert_eq!(happened(store, "todo.renewed"), "");
    assert_eq!(
        shell.ok("todo_update", comment.clone())["lease_expires"],
        "2026-03-04T15:31:55.123Z"
    );
    store.advance(60);
    assert_eq!(shell.ok("todo_update", comment)["waiting"], "parked");
}

fn resuming_gives_the_same_attempt_a_new_lease(store: &Store) {
    store.todo(json!({"body": "The details"}));
    let mut old = claim(store, json!({"agent": "ada"}));
    for pause in [10, 1800] {
        store.advance(pause);
        let resumed = store.ok("todo_claim", json!({"agent": "ada", "resume": true}));
        let todo = json!({"id": "T-1", "body": "The details", "claimed_by": "ada"});
        assert_has(&resumed, &json!({"todo": todo, "briefing": "# T-1 Task"}));
        store.refuses("todo_complete", old.clone(), Code::LeaseLost, "\"ada\" holds it");
        old["lease"] = resumed["lease"].clone();
    }
    let renewed = store.ok("todo_claim", with(&old, json!({"resume": true})));
    assert_eq!((renewed.get("briefing"), renewed["todo"].get("body")), (None, None));
    store.ok("todo_complete", old);
    assert_has(&attempts(store, "T-1"), &json!([{"outcome": "done", "failed": false}]));
}

fn resuming_gives_only_what_is_the_agents_to_work_on(store: &Store) {
    let ada = Connected(store, "ada", Some("1"));
    store.fill(4, |_, _| {});
    let reason = "\"ada\" holds no TODO. Claim without resume";
    let nothing = ada.ok("todo_claim", json!({"resume": true, "wait_seconds": 50}));
    assert_eq!(nothing, json!({"todo": null, "lease": null, "finished": false, "reason": reason}));

    let held = claim(store, json!({"agent": "ada"}));
    store.ok("todo_complete", with(&held, json!({"review": true})));
    claim(store, json!({"agent": "bo"}));
    claim(store, json!({"agent": "ada", "lease_seconds": 60}));
    store.ok("todo_update", json!({"id": "T-3", "depends_on": "T-4"}));
    store.advance(60);
    assert_eq!(ada.resume(), Value::Null);
    for id in ["T-1", "T-2", "T-3", "T-4"] {
        assert_eq!(ada.ok("todo_claim", json!({"id": id, "resume": true}))["todo"], Value::Null);
    }
    store.ok("todo_complete", json!({"id": "T-4"}));
    assert_eq!(ada.ok("todo_claim", json!({"id": "T-3", "resume": true}))["todo"]["id"], "T-3");
}

fn twins_never_share_a_lease(store: &Store) {
    let [first, second, third] = ["1", "2", "3"].map(|id| Connected(store, "twin", Some(id)));
    store.fill(2, |_, _| {});
    first.ok("todo_claim", json!({"lease_seconds": 60}));
    second.ok("todo_claim", json!({}));
    assert_eq!([second.resume(), first.resume()], ["T-2", "T-1"]);

    // A new connection gets the one that is live, and only its lease works then.
    let lease = &second.ok("todo_claim", json!({"resume": true, "lease_seconds": 9000}))["lease"];
    store.advance(1800);
    assert_eq!(third.resume(), "T-2");
    store.refuses("todo_complete", json!({"id": "T-2", "lease": lease}), Code::LeaseLost, "twin");
    assert_eq!(first.resume(), "T-1");
}

fn no_agent_ends_a_wait_for_a_person(store: &Store) {
    let ada = Connected(store, "ada", Some("1"));
    store.fill(3, |_, _| {});
    store.ok("todo_ask", json!({"id": "T-1", "question": "Why?"}));
    store.ok("todo_park", json!({"id": "T-2"}));
    store.ok("todo_complete", json!({"id": "T-3", "review": true}));
    let ways = [
        ("todo_complete", json!({})),
        ("todo_complete", json!({"review": true})),
        ("todo_update", json!({"status": "done"})),
        ("todo_update", json!({"status": "cancelled"})),
        ("todo_cancel", json!({})),
        ("todo_delete", json!({})),
    ];
    for (id, waiting) in [("T-1", "question"), ("T-2", "parked"), ("T-3", "review")] {
        for (name, arguments) in &ways {
            let outcome = ada.call(name, with(arguments, json!({"id": id})));
            assert!(outcome.is_err() || (id, *name) == ("T-3", "todo_complete"), "{id} {name}");
            assert_eq!(store.get(id)["waiting"], waiting, "{name}");
        }
    }
    let error = ada.call("todo_complete", json!({"id": "T-2"})).unwrap_err();
    assert_eq!(error.code, Code::Forbidden);
    assert_eq!(error.message, "T-2 is parked, so only a person may complete it");
    let shell = Connected(store, "ada", None);
    assert_eq!(shell.ok("todo_cancel", json!({"id": "T-2"}))["status"], "cancelled");
}

fn a_connection_that_shows_the_lease_is_the_holders_from_then_on(store: &Store) {
    let [before, after] = ["1", "2"].map(|id| Connected(store, "ada", Some(id)));
    let comment = json!({"id": store.todo(json!({})), "comment": "Hello"});
    let held = json!({"id": "T-1", "lease": before.ok("todo_claim", json!({}))["lease"]});
    let warning = &after.ok("todo_update", comment.clone())["warnings"][0];
    assert!(warning.as_str().unwrap().starts_with("This renewed no lease"));
    after.ok("todo_claim", held.clone());
    // A hook renews with no connection, and changes nothing of this.
    store.ok("todo_claim", held);
    store.advance(60);
    let todo = after.ok("todo_update", comment);
    assert_eq!(todo["lease_expires"], "2026-03-04T16:01:45.123Z");
    assert_eq!(todo.get("warnings"), None);
}

fn resuming_by_id_says_what_stands_in_the_way(store: &Store) {
    let id = store.todo(json!({}));
    fail(store, "T-1", "");
    fail(store, "T-1", "");
    claim(store, json!({"agent": "scout", "lease_seconds": 60}));
    let reason = |agent: &str| {
        store.ok("todo_claim", json!({"id": id, "agent": agent, "resume": true}))["reason"].clone()
    };
    let named = "T-1 is held by \"scout\", not by \"ada\". If that is you, pass it as agent";
    assert_eq!(reason("ada"), named);
    store.advance(60);
    assert_eq!(reason("scout"), "Your lease ran out, and T-1 is parked");
    assert_eq!(reason("ada"), "\"ada\" does not hold T-1. Claim without resume");
}

fn a_renewal_keeps_a_long_lease_long(store: &Store) {
    store.fill(2, |_, _| {});
    let expires = |arguments| store.ok("todo_claim", arguments)["todo"]["lease_expires"].clone();
    let long = claim(store, json!({"agent": "ada", "lease_seconds": 7200}));
    assert_eq!(expires(long), "2026-03-04T17:30:45.123Z");
    assert_eq!(expires(json!({"agent": "ada", "resume": true})), "2026-03-04T17:30:45.123Z");
    let short = claim(store, json!({"lease_seconds": 60}));
    assert_eq!(expires(short), "2026-03-04T16:00:45.123Z");
}

fn a_lapsed_holder_that_comes_back_is_warned_of_claims_in_its_paths(store: &Store) {
    store.todo(json!({"paths": "src/**"}));
    store.todo(json!({"paths": "src/x.rs"}));
    let held = claim(store, json!({"lease_seconds": 60}));
    store.advance(60);
    claim(store, json!({"id": "T-2", "lease_seconds": 9000}));
    let warnings = json!(["Its paths overlap \"src/x.rs\", which T-2 has claimed"]);
    assert_eq!(store.ok("todo_claim", held.clone())["todo"]["warnings"], warnings);
    store.advance(1800);
    assert_eq!(
        store.ok("todo_update", with(&held, json!({"comment": "Hi"})))["warnings"],
        warnings
    );
}
