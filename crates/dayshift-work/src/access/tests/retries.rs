use std::sync::Barrier;
use std::thread;

use dayshift_api::{Answer, Cancellation, Code, Invocation, Result, Role};
use dayshift_testing::{assert_has, eventually};
use serde_json::{Value, json};

use super::{By, granted};
use crate::call::retry::Retry;
use crate::call::{Attempt, Call};
use crate::testing::store::{Store, on_both_databases};
use crate::{Caller, Transfer};

on_both_databases!(
    a_write_that_waits_holds_no_lock_and_is_done_once,
    a_repeat_gets_the_first_answer_on_any_replica,
    another_identity_key_or_argument_is_another_request,
    racing_copies_are_done_once,
    a_refusal_does_not_use_the_key_up,
    a_write_and_its_answer_are_kept_together_or_not_at_all,
    a_kept_answer_holds_no_token_in_clear,
    old_answers_are_swept_away,
    an_argument_lasts_400_days_from_its_last_use,
    a_call_with_both_keys_keeps_each_for_its_own_time,
    an_export_holds_no_answer_to_a_request,
    an_upgrade_keeps_both_kinds_of_key,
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
    store.run_sql("DROP TABLE idempotency_keys");
    ada(store).call("todo_create", json!({"title": "Lost"})).unwrap_err();
    assert_eq!(store.rows_in("todos"), 0);
}

fn a_kept_answer_holds_no_token_in_clear(store: &Store) {
    let secret = ada(store).secret("member");
    assert_eq!(ada(store).secret("member"), secret);
    let kept: String = store.write(|work| work.tx.one("SELECT outcome FROM idempotency_keys", &[]));
    let in_hex = hex::encode(secret.as_bytes());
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
         INSERT INTO idempotency_keys (workspace, operation, key, digest, created_at, expires)
         SELECT 0, '', CAST(n AS TEXT), '', 0, 0 FROM numbers",
    );
    for (seconds, key, left) in [(59, "a", 603), (1, "b", 104), (0, "c", 4)] {
        store.advance(seconds);
        write(key);
        assert_eq!(store.rows_in("idempotency_keys"), left, "{key}");
    }
}

const DAY: i64 = 86_400;

fn an_argument_lasts_400_days_from_its_last_use(store: &Store) {
    // Each call is a process of its own, as a script's are.
    let create = |key: &str| store.other_process(|_| {}).todo(json!({"idempotency_key": key}));
    assert_eq!(["yearly", "once"].map(create), ["T-1", "T-2"]);
    for keys_left in [2, 1, 1] {
        store.advance(400 * DAY);
        assert_eq!(create("yearly"), "T-1");
        assert_eq!(store.rows_in("idempotency_keys"), keys_left);
    }
    assert_eq!(create("once"), "T-3");
    store.run_sql("UPDATE idempotency_keys SET outcome = NULL");
    let again = json!({"title": "Task", "idempotency_key": "once"});
    store.refuses("todo_create", again, Code::Unavailable, "damaged");
}

fn a_call_with_both_keys_keeps_each_for_its_own_time(store: &Store) {
    let create = || ada(store).ok("todo_create", json!({"title": "Old", "idempotency_key": "key"}));
    create();
    store.ok("todo_update", json!({"id": "T-1", "title": "New"}));
    assert_has(&create(), &json!({"id": "T-1", "title": "Old"}));
    store.advance(DAY + 1);
    store.todo(json!({"idempotency_key": "sweeps"}));
    assert_has(&create(), &json!({"id": "T-1", "title": "New"}));
}

fn an_export_holds_no_answer_to_a_request(store: &Store) {
    ada(store).ok("todo_create", json!({"title": "Task", "idempotency_key": "mine"}));
    assert_eq!(store.rows_in("idempotency_keys"), 2);
    let mut export = Vec::new();
    Transfer::new(&store.service).export(&mut export).unwrap();
    let export = String::from_utf8(export).unwrap();
    let keys: Vec<&str> = export.lines().filter(|line| line.contains("idempotency_keys")).collect();
    assert!(matches!(keys[..], [key] if key.contains(r#""key":"mine""#)), "{keys:?}");
}

fn an_upgrade_keeps_both_kinds_of_key(store: &Store) {
    let secret = ada(store).secret("member");
    store.todo(json!({"idempotency_key": "old"}));
    store.run_sql(
        "CREATE TABLE requests AS SELECT key AS digest, created_at, outcome AS answer, text, sealed
         FROM idempotency_keys WHERE workspace = 0;
         CREATE TABLE arguments AS SELECT workspace, operation, key, digest, outcome, created_at
         FROM idempotency_keys WHERE workspace <> 0;
         DROP TABLE idempotency_keys;
         ALTER TABLE arguments RENAME TO idempotency_keys",
    );
    let migration = include_str!("../../../../dayshift-store/migrations/0011_idempotency.sql");
    store.run_sql(&migration.replace("{bytewise}", "TEXT"));
    store.advance(DAY);
    store.todo(json!({"idempotency_key": "sweeps nothing"}));
    assert_eq!(ada(store).secret("member"), secret);

    // Nobody knows when an earlier release's key was last used, so it has no expiry until then.
    store.advance(1000 * DAY);
    store.todo(json!({"idempotency_key": "sweeps"}));
    assert_eq!(store.rows_in("idempotency_keys"), 2);
    assert_eq!(store.todo(json!({"idempotency_key": "old"})), "T-1");
}

fn retry(caller: &Caller) -> Option<Retry> {
    let invocation = Invocation::named("todo_create", json!({"title": "Task"})).unwrap();
    Retry::of(caller, &invocation).unwrap()
}

/// Runs `operation` as one call with a request key.
fn keyed(store: &Store, operation: impl FnOnce(&mut Call<'_>) -> Result<String>) -> Result<Answer> {
    let caller = ada(store).1;
    let cancellation = Cancellation::default();
    let mut call = Call::new(&store.service, &caller, &cancellation);
    call.retry = retry(&caller);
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

/// With a request key, waits for a TODO and then takes a number.
fn wait_and_write(store: &Store) -> String {
    let caller = ada(store).1;
    let cancellation = Cancellation::default();
    let mut call = Call::new(&store.service, &caller, &cancellation);
    call.retry = retry(&caller);
    let number = call.wait(None, Some(3600.0), |call| {
        call.write(None, |work, _| {
            let sql = "SELECT COUNT(*) FROM todos WHERE deleted_at IS NULL";
            match work.tx.one(sql, &[])? {
                0_i64 => Ok(Attempt::NotYet(0)),
                _ => Ok(Attempt::Done(work.take_numbers("test", 1)?)),
            }
        })
    });
    let outcome = number.map(|number| Answer { json: number.to_string(), text: None }.into());
    call.conclude(outcome).unwrap().into_answer().unwrap().json
}

fn a_write_that_waits_holds_no_lock_and_is_done_once(store: &Store) {
    thread::scope(|scope| {
        let waiter = scope.spawn(|| wait_and_write(store));
        eventually(|| store.service.load().waiting_for_events == 1);
        store.todo(json!({}));
        assert_eq!(waiter.join().unwrap(), "1");
    });
    assert_eq!(wait_and_write(store), "1");
    store.ok("todo_delete", json!({"id": "T-1"}));
    assert_eq!(wait_and_write(store), "1");
}
