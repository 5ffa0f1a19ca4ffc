//! Every operation, as those who must not get through call it. A new one is walked by its example.

use dayshift_api::{Code, Effect, Entry, OPERATIONS, Role};
use serde_json::{Value, json};

use super::{By, granted, person};
use crate::Caller;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    nobody_gets_through_without_the_role,
    the_stated_role_is_enough,
    every_write_is_done_once_for_a_key,
);

/// What a caller with no role may ask about themselves.
const OWN: [&str; 4] = ["whoami", "workspace_list", "inbox_list", "inbox_count"];

fn example(entry: &Entry) -> Value {
    let mut arguments: Value = serde_json::from_str(entry.spec.examples[0]).unwrap();
    if !entry.is_time() && entry.spec.name != "workspace_link" {
        arguments["workspace"] = json!("default");
    }
    arguments
}

fn fill(store: &Store) {
    store.todo(json!({"title": "Classified"}));
    store.todo(json!({"workspace": "website"}));
    store.ok("triage_report", json!({"title": "Classified crash"}));
    store.ok("requirement_save", json!({"id": "FR-AUTH-001", "title": "Classified need"}));
    store.ok("token_create", json!({"name": "Classified"}));
}

fn walk(who: &By<'_>, role: Option<Role>) {
    for entry in OPERATIONS {
        let name = entry.spec.name;
        let outcome = who.call(entry.spec.name, example(entry));
        if entry.is_time() || OWN.contains(&name) {
            assert!(!outcome.unwrap().to_string().contains("Classified"), "{name}");
        } else if role < Some(entry.spec.role) {
            assert_eq!(outcome.map_err(|error| error.code), Err(Code::Forbidden), "{name}");
        }
    }
}

fn nobody_gets_through_without_the_role(store: &Store) {
    walk(&By(store, person("eve")), None);
    fill(store);
    let elsewhere = json!({"member": "mal@example.com", "role": "admin", "workspace": "website"});
    store.ok("member_set", elsewhere);
    let token = json!({"name": "ci", "role": "admin", "workspace": "website"});
    let token = store.bearing(store.ok("token_create", token)["secret"].as_str().unwrap());
    let viewer = store.invite("vi", "viewer");
    let member = store.invite("mo", "member");
    let viewing_token = store.bearing(&member.secret("viewer"));

    let before = store.rows_in("events");
    walk(&By(store, person("eve")), None);
    walk(&By(store, person("mal")), None);
    walk(&By(store, person("eve").with_role_in("website", Role::Admin)), None);
    walk(&token, None);
    walk(&viewer, Some(Role::Viewer));
    walk(&viewing_token, Some(Role::Viewer));
    walk(&By(store, person("eve").with_role_everywhere(Role::Viewer)), Some(Role::Viewer));
    walk(&By(store, Caller::new("peer", Role::Viewer)), Some(Role::Viewer));
    assert_eq!(store.rows_in("events"), before, "someone who may only read wrote");
    walk(&member, Some(Role::Member));
    walk(&By(store, granted("eve", Role::Member)), Some(Role::Member));
}

fn the_stated_role_is_enough(store: &Store) {
    fill(store);
    for entry in OPERATIONS.iter().filter(|entry| !entry.is_time()) {
        let who = By(store, person("ada").with_role_everywhere(entry.spec.role));
        let mut arguments = example(entry);
        if entry.spec.name == "token_revoke" {
            arguments["id"] = json!("K-2");
        }
        let code = who.call(entry.spec.name, arguments).err().map(|error| error.code);
        assert_ne!(code, Some(Code::Forbidden), "{}", entry.spec.name);
    }
}

fn every_write_is_done_once_for_a_key(store: &Store) {
    fill(store);
    let who = By(store, person("ada").with_role_everywhere(Role::Admin)).with_key("one key");
    let mut done = 0;
    for entry in OPERATIONS.iter().filter(|entry| entry.spec.effect != Effect::Reads) {
        let name = entry.spec.name;
        let before = ["events", "idempotency_keys"].map(|it| store.rows_in(it));
        let first = who.call(name, example(entry));
        let after = ["events", "idempotency_keys"].map(|table| store.rows_in(table));
        assert_ne!(first.as_ref().err().map(|error| error.code), Some(Code::InternalError));
        assert!(after[0] == before[0] || after[1] > before[1], "{name} kept no answer");
        assert_eq!(who.call(name, example(entry)), first, "{name}");
        assert_eq!(store.rows_in("events"), after[0], "{name} was done twice");
        done += i64::from(after[0] > before[0]);
    }
    assert!(done >= 15, "only {done} of the examples changed anything");
}
