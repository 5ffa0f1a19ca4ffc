use dayshift_api::{Code, Role};
use serde_json::{Value, json};

use super::{By, ISSUER, person};
use crate::Caller;
use crate::testing::Fixture;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    a_later_holder_of_an_address_inherits_nothing,
    a_member_whose_address_changes_keeps_their_role_until_removed,
    an_invitation_is_accepted_by_signing_in,
    an_upgrade_ties_an_address_to_whoever_used_it,
    what_was_kept_under_a_login_moves_to_its_present_holder_alone,
    a_login_that_is_revoked_or_long_unused_is_not_taken_over,
);

const LOGIN: &str = "ada@corp.example";

/// Another account that has Ada's address.
fn newcomer() -> Caller {
    Caller::signed_in(ISSUER, "sub-new").with_verified_email("ada@example.com")
}

fn set_ada(role: &str) -> Value {
    json!({"member": "ada@example.com", "role": role})
}

impl Fixture {
    /// Someone who has just shown an access token with this id and login.
    fn signs_in(&self, id: &str, login: &str) -> By<'_> {
        let caller = Caller::signed_in(ISSUER, id).with_login(login);
        self.service.link_identity(&caller).unwrap();
        By(self, caller)
    }

    /// A member as schema 7 knew Okta's users.
    fn member_by_login(&self, login: &str) -> By<'_> {
        let caller = Caller::signed_in(ISSUER, login);
        self.ok("member_set", json!({"member": caller.id, "role": "member"}));
        self.sees(&caller, 0);
        By(self, caller)
    }
}

fn a_later_holder_of_an_address_inherits_nothing(store: &Store) {
    let ada = store.invite("ada", "member");
    ada.ok("todo_list", json!({}));
    let newcomer = By(store, newcomer());
    store.service.link_identity(&newcomer.1).unwrap();
    store.sees(&newcomer.1, 0);
    assert_eq!(newcomer.role("default"), Value::Null);
    assert_eq!(newcomer.ok("workspace_list", json!({}))["items"], json!([]));

    store.refuses("member_set", set_ada("admin"), Code::InvalidArgument, &newcomer.1.id);
    store.ok("member_set", set_ada("viewer"));
    assert_eq!([ada.role("default"), newcomer.role("default")], [json!("viewer"), Value::Null]);

    store.ok("member_remove", json!({"member": "ada@example.com"}));
    store.ok("member_set", set_ada("admin"));
    assert_eq!([newcomer.role("default"), ada.role("default")], [json!("admin"), Value::Null]);
}

fn a_member_whose_address_changes_keeps_their_role_until_removed(store: &Store) {
    let renamed = By(store, person("ada").with_verified_email("lovelace@example.com"));
    for (operation, member) in [
        ("member_remove", "ada@example.com"),
        ("member_remove", &renamed.1.id),
        ("member_revoke", "ada@example.com"),
    ] {
        store.invite("ada", "member").ok("todo_list", json!({}));
        assert_eq!(renamed.ok("workspace_list", json!({}))["total"], 1);
        let secret = renamed.secret("member");
        assert_eq!(store.bearing(&secret).role("default"), "member");
        let done = store.ok(operation, json!({"member": member}));
        assert_eq!(done["revoked_tokens"].as_array().unwrap().len(), 1, "{operation} {member}");
        assert_eq!(renamed.role("default").is_null(), operation == "member_remove");
    }
}

fn an_invitation_is_accepted_by_signing_in(store: &Store) {
    store.service.link_identity(&person("ada")).unwrap();
    store.service.link_identity(&Caller::local()).unwrap();
    let ada = store.invite("ada", "admin");
    store.service.link_identity(&ada.1).unwrap();
    assert_eq!(By(store, newcomer()).role("default"), Value::Null);
    assert_eq!(ada.role("default"), "admin");
}

fn an_upgrade_ties_an_address_to_whoever_used_it(store: &Store) {
    store.invite("ada", "admin");
    store.sees(&person("ada"), 0);
    store.sees(&person("bob"), 60);
    store.invite("bob", "member");
    let migration = include_str!("../../../migrations/0009_holders.sql");
    store.run_sql(&migration[migration.find("UPDATE").unwrap()..]);
    assert_eq!(By(store, newcomer()).role("default"), Value::Null);
    assert_eq!(By(store, person("ada")).role("default"), "admin");
    let invited = Caller::signed_in(ISSUER, "sub-other").with_verified_email("bob@example.com");
    assert_eq!(By(store, invited).role("default"), "member");
}

fn what_was_kept_under_a_login_moves_to_its_present_holder_alone(store: &Store) {
    let before = store.member_by_login(LOGIN);
    store.ok("member_set", json!({"workspace": "shop", "member": "bo", "role": "viewer"}));
    store.ok("todo_create", json!({"title": "Sweep"}));
    let lease = before.ok("todo_claim", json!({}))["lease"].take();
    let secret = before.secret("member");
    let session = store.session(&before.1);

    let present = store.signs_in("00u1", LOGIN);
    let later = store.signs_in("00u2", LOGIN);
    assert_eq!([present.role("default"), later.role("default")], [json!("member"), Value::Null]);
    assert_eq!(store.turns_away(&session), Some(Code::Unauthorized));
    assert_eq!(store.bearing(&secret).role("default"), "member");
    assert_eq!(present.ok("token_list", json!({}))["total"], 1);

    let later = By(store, later.1.with_role_everywhere(Role::Member));
    assert_eq!(later.ok("token_list", json!({}))["total"], 0);
    later.refuses("todo_release", json!({"id": "T-1", "lease": lease}), Code::Forbidden, "");
    store
        .signs_in("00u1", "lovelace@corp.example")
        .ok("todo_release", json!({"id": "T-1", "lease": lease}));
    let revoked = store.ok("member_revoke", json!({"member": LOGIN}));
    assert_eq!(revoked["revoked_tokens"], json!(["default/K-1"]));

    assert_eq!(store.signs_in("00u3", "bo").role("shop"), "viewer");
    assert_eq!(store.signs_in("00u4", "bo").role("shop"), Value::Null);
}

fn a_login_that_is_revoked_or_long_unused_is_not_taken_over(store: &Store) {
    store.member_by_login("away@corp.example");
    store.advance(31 * 86_400);
    let left = store.member_by_login(LOGIN);
    store.ok("member_revoke", json!({"member": left.1.id}));
    for login in ["away@corp.example", LOGIN] {
        assert_eq!(store.signs_in("00u2", login).role("default"), Value::Null, "{login}");
    }
}
