use dayshift_api::{Code, Role};
use serde_json::json;

use super::By;
use crate::testing::store::{Store, on_both_databases};
use crate::{Caller, Import, Transfer};

on_both_databases!(
    a_lease_works_for_its_caller_alone,
    a_lease_taken_with_no_sign_in_works_for_whoever_has_it,
    a_lease_from_an_older_export_still_works,
    only_an_admin_revokes_anothers_lease,
    naming_anothers_agent_does_not_resume_its_claim,
    an_agents_name_cannot_stand_in_for_who_signed_in,
    each_identity_has_its_own_idempotency_keys,
);

fn a_lease_works_for_its_caller_alone(store: &Store) {
    let ada = store.invite("ada", "member");
    let id = store.todo(json!({}));
    let held = json!({"id": id, "lease": ada.ok("todo_claim", json!({}))["lease"]});
    let her_token = store.bearing(&ada.secret("member"));
    for other in [store.invite("bob", "admin"), her_token, By(store, Caller::local())] {
        for name in ["todo_claim", "todo_release", "todo_complete"] {
            other.refuses(name, held.clone(), Code::Forbidden, "someone else's");
        }
    }
    let renamed = By(store, ada.1.named("Ada King"));
    renamed.ok("todo_claim", held.clone());
    assert_eq!(renamed.ok("todo_complete", held)["status"], "done");
}

fn a_lease_taken_with_no_sign_in_works_for_whoever_has_it(store: &Store) {
    let ada = store.invite("ada", "member");
    let id = store.todo(json!({}));
    ada.ok("todo_claim", json!({"lease_seconds": 60}));
    store.advance(60);
    let peer = |address| By(store, Caller::new(address, Role::Admin));
    let held = json!({"id": id, "lease": peer("10.0.0.1").ok("todo_claim", json!({}))["lease"]});
    peer("10.0.0.2").ok("todo_claim", held.clone());
    ada.ok("todo_claim", held.clone());
    peer("10.0.0.3").ok("todo_complete", held);
}

fn a_lease_from_an_older_export_still_works(store: &Store) {
    let id = store.todo(json!({}));
    let twin = store.empty_twin();
    let mut file = Vec::new();
    let held = json!({"id": id, "lease": store.ok("todo_claim", json!({}))["lease"]});
    Transfer::new(&store.service).export(&mut file).unwrap();
    let older = String::from_utf8(file).unwrap().replace(r#","lease_owner":null"#, "");
    assert!(!older.contains("lease_owner"));
    Transfer::new(&twin.service)
        .import_from(older.as_bytes(), &Import::default(), &mut |_, _| {})
        .unwrap();
    assert_eq!(twin.invite("ada", "member").ok("todo_complete", held)["status"], "done");
}

fn only_an_admin_revokes_anothers_lease(store: &Store) {
    let ada = store.invite("ada", "member");
    let bob = store.invite("bob", "member");
    let id = json!({"id": store.todo(json!({}))});
    let cancel = json!({"id": "T-1", "status": "cancelled"});
    for revoker in [&ada, &store.invite("cy", "admin")] {
        ada.ok("todo_claim", json!({}));
        bob.refuses("todo_revoke", id.clone(), Code::Forbidden, "Only an admin");
        bob.refuses("todo_park", id.clone(), Code::Forbidden, "Only an admin");
        bob.refuses("todo_update", cancel.clone(), Code::Forbidden, "Only an admin");
        assert_eq!(revoker.ok("todo_revoke", id.clone())["status"], "open");
    }
    assert_eq!(bob.ok("todo_update", cancel)["status"], "cancelled");
}

fn naming_anothers_agent_does_not_resume_its_claim(store: &Store) {
    let ada = store.invite("ada", "member");
    store.todo(json!({}));
    ada.ok("todo_claim", json!({"agent": "scout"}));
    let resume = json!({"agent": "scout", "resume": true});
    assert!(store.invite("bob", "admin").ok("todo_claim", resume.clone())["todo"].is_null());
    assert_eq!(ada.ok("todo_claim", resume)["todo"]["id"], "T-1");
}

fn an_agents_name_cannot_stand_in_for_who_signed_in(store: &Store) {
    let id = store.todo(json!({}));
    let bob = store.invite("bob", "member");
    let lease = &bob.ok("todo_claim", json!({"agent": "ada"}))["lease"];
    bob.ok("todo_release", json!({"id": id, "lease": lease, "comment": "Approved"}));
    let todo = store.get(&id);
    let actor = todo["history"].as_array().unwrap().last().unwrap()["actor"].as_str().unwrap();
    assert_eq!(todo["comments"][0]["author"], format!("ada, for {actor}"));
    assert!(actor.to_lowercase().contains("bob"));
}

fn each_identity_has_its_own_idempotency_keys(store: &Store) {
    store.fill(2, |_, _| {});
    let ada = store.invite("ada", "member");
    let bob = store.invite("bob", "member");
    let claim = |who: &By<'_>| who.ok("todo_claim", json!({"idempotency_key": "1"}));
    let first = claim(&ada);
    let others = claim(&bob);
    let again = claim(&ada);
    assert_eq!(first["lease"], again["lease"]);
    assert_eq!([&first["todo"]["id"], &others["todo"]["id"]], ["T-1", "T-2"]);
}
