//! Agents that are known by their connection: their names, their writes, and resuming.

use dayshift_api::work::Agent;
use dayshift_api::{Cancellation, Code, Invocation};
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
);

/// An agent's name, and its connection.
struct Connected<'a>(&'a Store, &'a str, Option<&'a str>);

impl Connected<'_> {
    #[track_caller]
    fn ok(&self, name: &str, arguments: Value) -> Value {
        let Self(store, agent, connection) = *self;
        let mut invocation = Invocation::named(name, arguments).unwrap();
        invocation.agent =
            Some(Agent { name: agent.into(), connection: connection.map(Into::into) });
        let output = store.service.invoke(&Caller::local(), invocation, &Cancellation::default());
        serde_json::from_str(&output.unwrap().into_answer().unwrap().json).unwrap()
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
    ada.ok("todo_complete", json!({"id": "T-2", "review": true}));
    let todo = store.get_after("todo_approve", json!({"id": "T-2"}));
    assert_eq!(column(&todo["comments"], "author"), "ada ada");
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
