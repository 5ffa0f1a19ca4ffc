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
    the_former_owner_of_a_login_is_not_promoted_by_it,
    a_role_that_is_set_by_id_reaches_the_rows_that_it_holds,
    a_login_is_not_taken_over_by_someone_who_plainly_differs,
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
    let migration = include_str!("../../../../dayshift-store/migrations/0009_holders.sql");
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

fn the_former_owner_of_a_login_is_not_promoted_by_it(store: &Store) {
    for (member, login) in [("bo".to_owned(), "bo"), (format!("{ISSUER}#{LOGIN}"), LOGIN)] {
        let set = |role| json!({"member": member, "role": role});
        store.ok("member_set", set("viewer"));
        let former = store.signs_in(&format!("00u1{login}"), login);
        store.sees(&former.1, 60);
        store.ok("member_set", set("member"));
        let present = store.signs_in(&format!("00u2{login}"), login);
        store.sees(&present.1, 0);
        store.refuses("member_set", set("admin"), Code::InvalidArgument, &present.1.id);
        assert_eq!(former.role("default"), "member");
    }
}

fn a_role_that_is_set_by_id_reaches_the_rows_that_it_holds(store: &Store) {
    store.member_by_login(LOGIN);
    let holder = store.signs_in("00u1", LOGIN);
    store.invite("ada", "member");
    store.service.link_identity(&holder.1.clone().with_verified_email("ada@example.com")).unwrap();
    let set = |role| store.ok("member_set", json!({"member": holder.1.id, "role": role}));
    set("admin");
    let secret = holder.secret("admin");
    assert_eq!(set("viewer")["role"], "viewer");
    assert_eq!(holder.role("default"), "viewer");
    assert_eq!(store.turns_away(&secret), Some(Code::Unauthorized));
    assert_eq!(store.ok("member_list", json!({}))["total"], 2);
}

fn a_login_is_not_taken_over_by_someone_who_plainly_differs(store: &Store) {
    let role_of = |caller: Caller| {
        store.service.link_identity(&caller).unwrap();
        By(store, caller).role("default")
    };
    for login in ["history", "token", "session"] {
        store.member_by_login(login);
        let then = Caller::signed_in(ISSUER, login).with_verified_email("al@example.com");
        let then = By(store, then.named("Al Smith"));
        store.sees(&then.1, 0);
        match login {
            "history" => drop(then.ok("todo_create", json!({"title": "Sweep"}))),
            "token" => drop(then.secret("member")),
            _ => drop(store.session(&then.1)),
        }
        let account = |id| Caller::signed_in(ISSUER, &format!("{id}{login}")).with_login(login);
        assert_eq!(role_of(account("00u1").named("Al Jones")), Value::Null, "{login}");
        let other_address = account("00u2").with_verified_email("jones@example.com");
        store.sees(&other_address, 0);
        assert_eq!([other_address, account("00u2")].map(role_of), [Value::Null, Value::Null]);
        assert_eq!(role_of(account("00u3").named("Smith, Al B.")), "member", "{login}");
    }
}
