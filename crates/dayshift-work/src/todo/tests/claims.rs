use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(live_claims_are_listed_with_their_paths, a_lease_is_checked_and_not_renewed);

fn live_claims_are_listed_with_their_paths(store: &Store) {
    assert_eq!(store.ok("todo_claims", json!({})), json!({"items": []}));
    store.refuses("todo_claims", json!({"id": "T-1"}), Code::NotFound, "T-1");
    store.todo(json!({"paths": ["src/api"]}));
    store.todo(json!({}));
    store.todo(json!({}));
    store.ok("todo_claim", json!({"agent": "ada"}));
    store.ok("todo_claim", json!({"agent": "bob", "lease_seconds": 60}));

    let items = |arguments| store.ok("todo_claims", arguments)["items"].take();
    assert_eq!(column(&items(json!({})), "id"), "T-2 T-1");
    let expected = json!({"claimed_by": "ada", "paths": ["src/api"], "lease_seconds": 1800});
    assert_has(&items(json!({"id": "T-1"}))[0], &expected);
    assert_eq!(items(json!({"id": "T-3"})), json!([]));
    store.advance(60);
    assert_eq!(column(&items(json!({})), "id"), "T-1");
}

fn a_lease_is_checked_and_not_renewed(store: &Store) {
    store.todo(json!({}));
    let lease = store.ok("todo_claim", json!({"lease_seconds": 60}))["lease"].take();
    let held = json!({"id": "T-1", "lease": lease});
    store.refuses("todo_claims", json!({"lease": lease}), Code::InvalidArgument, "id");
    store.advance(59);
    assert_eq!(store.ok("todo_claims", held.clone())["items"][0]["lease_seconds"], 60);
    store.advance(1);
    let lapsed = store.ok("todo_claims", held.clone());
    assert_has(&lapsed["items"][0], &json!({"id": "T-1", "lease_expires": null}));
    store.ok("todo_claim", json!({"agent": "bob"}));
    store.refuses("todo_claims", held, Code::LeaseLost, "bob");
}
