use std::sync::Barrier;
use std::thread;

use dayshift_api::{Answer, Cancellation, Code, Result, Role, work};
use serde_json::{Value, json};

use super::{By, granted};
use crate::Caller;
use crate::call::Call;
use crate::testing::store::{Store, on_both_databases};
use crate::transaction::retry::Retry;

on_both_databases!(
    a_repeat_gets_the_first_answer_on_any_replica,
    another_identity_key_or_argument_is_another_request,
    racing_copies_are_done_once,
    a_refusal_does_not_use_the_key_up,
    a_write_and_its_answer_are_kept_together_or_not_at_all,
    a_kept_answer_holds_no_token_in_clear,
    old_answers_are_swept_away,
);

fn ada(store: &Store) -> By<'_> {
    By(store, granted("ada", Role::Admin).with_role_in("shop", Role::Admin)).with_key("key")
}

fn a_repeat_gets_the_first_answer_on_any_replica(store: &Store) {
    let ada = ada(store);
    let replica = store.other_process(|_| {});
    let twice = |name, arguments: Value| {
        let first = ada.ok(name, arguments.clone());
        let events = store.rows_in("events");
        assert_eq!(By(&replica, ada.1.clone()).ok(name, arguments), first, "{name}");
        assert_eq!(store.rows_in("events"), events, "{name}");
        first
    };
    store.fill(2, |_, _| {});
    let lease = twice("todo_claim", json!({"lease_seconds": 60}))["lease"].take();
    twice("todo_release", json!({"id": "T-1", "lease": lease, "comment": "Later"}));
    twice("todo_update", json!({"id": "T-2", "title": "New", "expected_version": 1}));
    store.ok("todo_claim", json!({"lease_seconds": 60}));
    // Its look for similar reports first records the lapse.
    store.advance(60);
    twice("triage_report", json!({"title": "Crash"}));
    twice("triage_run", json!({}));
    twice("workspace_update", json!({"name": "shop"}));
    assert_eq!(store.rows_in("workspaces"), 1);
    assert_eq!(ada.ok("todo_claim", json!({"lease_seconds": 60}))["lease"], lease);
}

fn another_identity_key_or_argument_is_another_request(store: &Store) {
    let peer = |address| By(store, Caller::new(address, Role::Admin)).with_key("key");
    let task = || json!({"title": "Task", "body": "Text"});
    for (who, arguments, id) in [
        (ada(store), task(), "T-1"),
        (ada(store), json!({"body": "Text", "title": "Task", "due": null}), "T-1"),
        (ada(store), json!({"title": "Other"}), "T-2"),
        (ada(store).with_key("another"), task(), "T-3"),
        (ada(store).with_key(" "), task(), "T-4"),
        (ada(store).with_key(" "), task(), "T-5"),
        (By(store, granted("bob", Role::Member)).with_key("key"), task(), "T-6"),
        (peer("10.0.0.1"), task(), "T-7"),
        (peer("10.0.0.2"), task(), "T-7"),
    ] {
        assert_eq!(who.ok("todo_create", arguments)["id"], id);
    }
    let total = || ada(store).ok("todo_list", json!({}))["total"].take();
    assert_eq!((total(), store.todo(json!({})), total()), (json!(7), "T-8".into(), json!(8)));
}

fn racing_copies_are_done_once(store: &Store) {
    store.fill(4, |_, _| {});
    let start = Barrier::new(4);
    let claim = || {
        let replica = store.other_process(|_| {});
        start.wait();
        By(&replica, ada(store).1).ok("todo_claim", json!({}))
    };
    let answers =
        thread::scope(|scope| [(); 4].map(|()| scope.spawn(claim)).map(|one| one.join().unwrap()));
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    assert_eq!(store.ids(json!({"status": "claimed"})), "T-1");
}

fn a_refusal_does_not_use_the_key_up(store: &Store) {
    ada(store).refuses("todo_delete", json!({"id": "T-1"}), Code::NotFound, "T-1");
    store.todo(json!({}));
    ada(store).ok("todo_delete", json!({"id": "T-1"}));
}

fn a_write_and_its_answer_are_kept_together_or_not_at_all(store: &Store) {
    store.run_sql("DROP TABLE requests");
    ada(store).call("todo_create", json!({"title": "Lost"})).unwrap_err();
    assert_eq!(store.rows_in("todos"), 0);
}

fn a_kept_answer_holds_no_token_in_clear(store: &Store) {
    let secret = ada(store).secret("member");
    assert_eq!(ada(store).secret("member"), secret);
    let kept: String = store.write(|work| work.tx.one("SELECT answer FROM requests", &[]));
    let in_hex = crate::digest::hex(secret.as_bytes());
    assert!(!kept.contains(&secret[4..]) && !kept.contains(&in_hex));
    assert_eq!(store.rows_in("api_tokens"), 1);
}

fn old_answers_are_swept_away(store: &Store) {
    let write = |key: &str| ada(store).with_key(key).ok("todo_create", json!({"title": "Task"}));
    write("first");
    store.advance(86_400);
    write("a day later");
    assert_eq!(write("first")["id"], "T-1");
    store.run_sql(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers WHERE n < 600)
         INSERT INTO requests SELECT CAST(n AS TEXT), 0, NULL, NULL, 0 FROM numbers",
    );
    for (seconds, key, left) in [(59, "a", 603), (1, "b", 104), (0, "c", 4)] {
        store.advance(seconds);
        write(key);
        assert_eq!(store.rows_in("requests"), left, "{key}");
    }
}

/// Runs `operation` as one call with a request key.
fn keyed(store: &Store, operation: impl FnOnce(&mut Call<'_>) -> Result<String>) -> Result<Answer> {
    let caller = ada(store).1;
    let cancellation = Cancellation::default();
    let mut call = Call::new(&store.service, &caller, &cancellation);
    call.retry = Retry::of(&caller, &work::TodoCreate::default());
    let outcome = call.write(None, |work, _| work.take_numbers("test", 1));
    let outcome = outcome.and_then(|_| operation(&mut call));
    call.conclude(outcome.map(|json| Answer { json, text: None }.into()))?.into_answer()
}

#[test]
fn an_answer_too_long_to_keep_is_still_not_done_twice() {
    let store = Store::sqlite();
    let long = |_: &mut Call<'_>| Ok("0".repeat(2 << 20));
    keyed(&store, long).unwrap();
    assert!(keyed(&store, long).unwrap_err().message.contains("already done"));
    assert_eq!(store.write(|work| work.take_numbers("test", 1)), 2);
}

#[test]
fn an_operation_goes_on_after_its_write_only_once_that_is_committed() {
    let store = Store::sqlite();
    let read = |call: &mut Call<'_>| call.read(None, |_, _| Ok(())).map(|_| "late".to_owned());
    assert_eq!(keyed(&store, read).unwrap_err().code, Code::InternalError);
    let early = |call: &mut Call<'_>| call.commit_early(&1).and_then(|()| read(call));
    assert_eq!(keyed(&store, early).unwrap().json, "late");
    assert_eq!(keyed(&store, early).unwrap().json, "1");
}
