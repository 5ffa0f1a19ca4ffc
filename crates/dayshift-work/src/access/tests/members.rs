use dayshift_api::{Code, Role};
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::{By, ISSUER, granted};
use crate::Caller;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_member_is_known_by_address_id_or_subject,
    members_are_listed_and_their_changes_are_events,
    the_last_admin_cannot_lock_themselves_out,
    tokens_go_with_their_makers_role,
);

fn set(member: &str, role: &str) -> Value {
    json!({"member": member, "role": role})
}

fn a_member_is_known_by_address_id_or_subject(store: &Store) {
    let first = store.ok("member_set", set("ada@example.com", "admin"));
    assert_eq!(first["warnings"], json!(["The workspace default is new"]));
    let id = format!("{ISSUER}#7");
    for (given, kept, assumed) in [
        (" Kim@Example.com ", "kim@example.com", false),
        ("Kim Lee <kim@example.com>", "kim@example.com", false),
        ("mailto:kim@example.com", "kim@example.com", false),
        (id.as_str(), id.as_str(), false),
        ("samlp|Corp|Bo@example.com", "samlp|Corp|Bo@example.com", true),
        ("App@clients", "App@clients", true),
        ("@a.b", "@a.b", true),
    ] {
        let member = store.ok("member_set", set(given, "member"));
        assert_eq!((&member["member"], member["warnings"].is_array()), (&json!(kept), assumed));
    }
    for given in [" ", "a@example.com, b@example.com", "Kim Lee", "a\u{1b}b"] {
        store.refuses("member_set", set(given, "member"), Code::InvalidArgument, "no one person");
    }
    let subject = |subject| Caller::signed_in(ISSUER, subject);
    for (caller, is_member) in [
        (subject("7"), true),
        (subject("App@clients"), true),
        (subject("app@clients"), false),
        (Caller::signed_in("https://other.example.com", "7"), false),
        (subject("kim@example.com").named("kim@example.com"), false),
        (subject("1").with_verified_email("\u{212a}im@example.com"), false),
        (subject(&id), false),
        (subject("1").with_verified_email("KIM@example.com"), true),
    ] {
        assert_eq!(By(store, caller.clone()).role("default") == "member", is_member, "{caller:?}");
    }
}

fn members_are_listed_and_their_changes_are_events(store: &Store) {
    let remove = || json!({"member": "bob@example.com"});
    assert_eq!(store.ok("member_list", json!({}))["total"], 0);
    store.refuses("member_remove", remove(), Code::NotFound, "not a member");
    let ada = store.invite("ada", "admin");
    for role in ["viewer", "viewer", "member"] {
        ada.ok("member_set", set("bob@example.com", role));
    }
    let first = store.ok("member_list", json!({"limit": 1}));
    assert_has(&first, &json!({"items": [{"member": "ada@example.com"}], "total": 2}));
    assert_has(
        &store.ok("member_list", json!({"cursor": first["next_cursor"]})),
        &json!({"items": [{"member": "bob@example.com", "role": "member", "changed_by": "ada"}]}),
    );
    ada.ok("member_remove", remove());
    ada.refuses("member_remove", remove(), Code::NotFound, "not a member");
    assert_has(
        &store.ok("events_wait", json!({"after": "1", "types": ["member.*"]}))["events"],
        &json!([
            {"type": "member.set", "title": "bob@example.com", "actor": "ada"},
            {"type": "member.set", "details": {"role": "member", "from": "viewer"}},
            {"type": "member.removed", "details": {"from": "member"}},
        ]),
    );
}

fn the_last_admin_cannot_lock_themselves_out(store: &Store) {
    let ada = store.invite("ada", "admin");
    let leave = || json!({"member": "ada@example.com"});
    ada.refuses("member_remove", leave(), Code::InvalidArgument, "last admin");
    ada.refuses("member_set", set("ada@example.com", "viewer"), Code::InvalidArgument, "last");
    store.invite("bob", "admin");
    ada.ok("member_remove", leave());
    assert_eq!(ada.role("default"), Value::Null);
}

fn tokens_go_with_their_makers_role(store: &Store) {
    let ada = store.invite("ada", "admin");
    let bob = By(store, granted("bob", Role::Member));
    let secrets = [ada.secret("admin"), ada.secret("member"), bob.secret("member")];
    let working = || secrets.each_ref().map(|secret| store.turns_away(secret).is_none());

    let lowered = store.ok("member_set", set("ada@example.com", "member"));
    assert!(lowered["warnings"][0].as_str().unwrap().ends_with(": K-1"));
    assert_eq!(working(), [false, true, true]);
    let removal = store.ok("member_remove", json!({"member": "ada@example.com"}));
    assert_eq!(removal, json!({"member": "ada@example.com", "revoked_tokens": ["K-2"]}));
    assert_eq!(working(), [false, false, true]);
    let unlisted = store.ok("member_remove", json!({"member": "sub-bob"}));
    assert!(unlisted["warnings"].to_string().contains("identity provider"));
    assert_eq!(working(), [false; 3]);
    let events = store.ok("events_wait", json!({"types": ["token.revoked"]}));
    assert_eq!(column(&events["events"], "subject"), "K-1 K-2 K-3");
}
