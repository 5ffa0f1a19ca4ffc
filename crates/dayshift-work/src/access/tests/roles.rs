use std::thread;

use dayshift_api::{Code, Role};
use dayshift_testing::assert_has;
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{By, ISSUER, granted, person};
use crate::Caller;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_role_is_the_highest_of_grants_and_membership,
    whoami_names_each_kind_of_caller,
    a_refusal_does_not_tell_what_exists,
    only_grants_make_a_workspace,
    a_list_shows_only_ones_own_workspaces,
    a_move_needs_a_role_at_both_ends,
    renaming_and_linking_reach_beyond_one_workspace,
    a_wait_ends_with_the_role_or_the_credential,
    a_write_that_waited_for_the_lock_sees_the_removal,
    history_names_the_caller,
    a_failure_to_read_the_role_lets_nobody_in,
);

fn a_role_is_the_highest_of_grants_and_membership(store: &Store) {
    store.invite("ada", "member");
    let capped = |mut caller: Caller| {
        caller.role = Role::Viewer;
        caller
    };
    for (caller, role) in [
        (person("bob"), Value::Null),
        (person("ada"), json!("member")),
        (granted("ada", Role::Viewer), json!("member")),
        (person("ada").with_role_in(" DEFAULT", Role::Admin), json!("admin")),
        (granted("bob", Role::Member).with_role_in("default", Role::Viewer), json!("member")),
        (granted("bob", Role::Viewer).with_role_everywhere(Role::Admin), json!("admin")),
        (capped(person("ada")), json!("viewer")),
        (capped(granted("bob", Role::Admin)), json!("viewer")),
        (capped(person("bob").with_role_everywhere(Role::Admin)), json!("viewer")),
        (Caller::new("peer", Role::Member).with_role_everywhere(Role::Admin), json!("member")),
    ] {
        assert_eq!(By(store, caller.clone()).role("default"), role, "{caller:?}");
    }
}

fn whoami_names_each_kind_of_caller(store: &Store) {
    let whoami = |caller| By(store, caller).ok("whoami", json!({}));
    assert_eq!(
        whoami(Caller::local()),
        json!({"name": "local", "id": "owner", "kind": "owner", "workspace": "default", "role": "admin"})
    );
    let secret = store.invite("ada", "member").secret("viewer");
    let id = format!("{ISSUER}#sub-ada");
    let ada = json!({"name": "ada", "id": id, "kind": "person", "email": "ada@example.com"});
    assert_has(&whoami(person("ada")), &ada);
    assert_has(
        &whoami(store.bearing(&secret).1),
        &json!({"name": "ci (token K-1)", "kind": "token", "role": "viewer"}),
    );
    let bare = || Caller::signed_in(ISSUER, "42");
    assert_eq!(bare().named(" \n").name(), "42");
    assert_eq!(bare().with_verified_email("Ada@Example.com").name(), "ada@example.com");
    assert_eq!(bare().named("Ada\n\u{1b}Lovelace ").name(), "Ada Lovelace");
}

fn a_refusal_does_not_tell_what_exists(store: &Store) {
    let ask = || {
        ["plans", "/srv/plans"].map(|workspace| {
            let eve = By(store, person("eve"));
            let there = json!({"workspace": workspace});
            (eve.call("todo_list", there.clone()).unwrap_err(), eve.ok("whoami", there))
        })
    };
    let before = ask();
    store.todo(json!({"workspace": "/srv/plans"}));
    assert_eq!(ask(), before);
    assert!(before[0].0.to_string().contains("member set eve@example.com --role viewer"));
    let no_email = By(store, Caller::signed_in(ISSUER, "42"));
    no_email.refuses("todo_list", json!({}), Code::Forbidden, "example.com#42 --role viewer");
}

fn only_grants_make_a_workspace(store: &Store) {
    let new = |workspace| json!({"title": "First", "workspace": workspace});
    store.invite("ada", "admin").refuses("todo_create", new("shop"), Code::Forbidden, "none");
    let bob = By(store, person("bob").with_role_in("shop", Role::Member));
    bob.refuses("todo_create", new("/srv/shop"), Code::Forbidden, "/srv/shop");
    assert_eq!(bob.role("shop"), "member");
    bob.ok("todo_create", new("Shop"));
    assert_eq!(bob.ok("todo_list", json!({"workspace": "shop"}))["total"], 1);
    assert_eq!(By(store, person("bob")).role("shop"), Value::Null);
    By(store, person("cy").with_role_everywhere(Role::Member)).ok("todo_create", new("/srv/blog"));
}

fn a_list_shows_only_ones_own_workspaces(store: &Store) {
    let ada = store.invite("ada", "member");
    let token = store.bearing(&ada.secret("viewer"));
    for workspace in ["blog", "plans", "shop"] {
        store.todo(json!({"workspace": workspace}));
    }
    let both = person("ada").with_role_in("Shop", Role::Viewer).with_role_in("none", Role::Admin);
    for (caller, names) in [
        (person("eve"), ""),
        (person("ada"), "default"),
        (token.1.clone(), "default"),
        (both.clone(), "default shop"),
        (person("eve").with_role_everywhere(Role::Viewer), "blog default plans shop"),
    ] {
        let list = By(store, caller).ok("workspace_list", json!({}));
        assert_eq!(column(&list["items"], "name"), names);
        assert_eq!(list["total"], names.split_whitespace().count());
    }
    let next = By(store, both).ok("workspace_list", json!({"cursor": "default", "limit": 1}));
    assert_has(&next, &json!({"items": [{"name": "shop"}], "next_cursor": null}));
}

fn a_move_needs_a_role_at_both_ends(store: &Store) {
    store.ok("triage_report", json!({"title": "Crash"}));
    store.ok("triage_run", json!({}));
    store.todo(json!({"workspace": "plans"}));
    let to = |workspace| json!({"id": "T-1", "to": workspace});
    let ada = |role| By(store, granted("ada", Role::Member).with_role_in("plans", role));
    ada(Role::Viewer).refuses("todo_move", to("plans"), Code::Forbidden, "only viewer");
    ada(Role::Member).refuses("todo_move", to("new"), Code::Forbidden, "\"new\"");
    ada(Role::Member).ok("todo_move", to("plans"));

    store.ok("todo_update", json!({"id": "T-2", "title": "Classified", "workspace": "plans"}));
    let left_behind = store.invite("bob", "member");
    for (name, arguments) in [
        ("todo_get", json!({"id": "T-1"})),
        ("triage_get", json!({"id": "G-1"})),
        ("triage_list", json!({"section": "todos"})),
        ("triage_report", json!({"title": "Crash"})),
        ("events_wait", json!({})),
    ] {
        assert!(!format!("{:?}", left_behind.call(name, arguments)).contains("Classified"));
    }
}

fn renaming_and_linking_reach_beyond_one_workspace(store: &Store) {
    let ada = store.invite("ada", "admin");
    let rename = || json!({"name": "shop"});
    let secret = ada.secret("member");
    ada.ok("workspace_update", json!({"name": "Default"}));
    let admin_of = |name| By(store, person("ada").with_role_in(name, Role::Admin));
    for who in [&ada, &admin_of("default"), &admin_of("shop")] {
        who.refuses("workspace_update", rename(), Code::Forbidden, "both names");
        let link = json!({"workspace": "/srv/shop", "to": "default"});
        who.refuses("workspace_link", link, Code::Forbidden, "every workspace");
    }
    let both = By(store, admin_of("default").1.with_role_in("shop", Role::Admin));
    assert!(both.ok("workspace_update", rename())["warnings"].to_string().contains("no longer"));
    assert_eq!(ada.role("shop"), "admin");
    let old_name = || json!({"workspace": "default"});
    assert_eq!(ada.ok("workspace_get", old_name())["renamed_to"], "shop");
    let left_behind = By(store, person("bob").with_role_in("default", Role::Admin));
    assert_eq!(left_behind.ok("workspace_get", old_name()).get("renamed_to"), None);
    By(store, person("eve")).refuses("workspace_get", old_name(), Code::Forbidden, "");
    assert_has(&store.bearing(&secret).ok("whoami", json!({})), &json!({"workspace": "shop"}));
}

fn a_wait_ends_with_the_role_or_the_credential(store: &Store) {
    let ends = |who: &By<'_>, code, end: &dyn Fn()| {
        let wait = json!({"after": "now", "types": ["todo.*"], "timeout_seconds": 60});
        thread::scope(|scope| {
            let waiting = scope.spawn(|| who.call("events_wait", wait));
            // Only so that it is most likely waiting by then.
            thread::sleep(std::time::Duration::from_millis(30));
            end();
            assert_eq!(waiting.join().unwrap().unwrap_err().code, code);
        });
    };
    let ada = store.invite("ada", "admin");
    let other = store.other_process(|_| {});
    let token = store.bearing(&ada.secret("viewer"));
    ends(&token, Code::Unauthorized, &|| drop(other.ok("token_revoke", json!({"id": "K-1"}))));
    let soon = store.service.settings.clock.now() + SignedDuration::from_secs(60);
    ends(&By(store, person("ada").expiring(soon)), Code::Unauthorized, &|| {
        store.advance(60);
        other.invite("bob", "viewer");
    });
    let removal = json!({"member": "ada@example.com"});
    ends(&ada, Code::Forbidden, &|| drop(other.ok("member_remove", removal.clone())));
}

fn a_write_that_waited_for_the_lock_sees_the_removal(store: &Store) {
    let ada = store.invite("ada", "member");
    let other = store.other_process(|_| {});
    thread::scope(|scope| {
        let writing = other.write(|work| {
            work.tx.batch("DELETE FROM members")?;
            let writing = scope.spawn(|| ada.call("todo_create", json!({"title": "Late"})));
            thread::sleep(std::time::Duration::from_millis(50));
            Ok(writing)
        });
        assert_eq!(writing.join().unwrap().unwrap_err().code, Code::Forbidden);
    });
}

fn history_names_the_caller(store: &Store) {
    let ada = By(store, granted("ada", Role::Member).named("Ada Lovelace"));
    ada.ok("todo_create", json!({"title": "Notes"}));
    let name = "Ada Lovelace";
    ada.ok("todo_claim", json!({}));
    assert_has(
        &store.get("T-1"),
        &json!({"created_by": name, "claimed_by": name, "history": [{"actor": name}, {"actor": name}]}),
    );
    ada.ok("triage_report", json!({"title": "Crash"}));
    ada.ok("triage_group", json!({"reports": ["R-1"], "title": "Crashes"}));
    let namesake = By(store, granted("bob", Role::Member).named(name));
    namesake.refuses("triage_undo", json!({}), Code::NotFound, "no decision");
    ada.ok("triage_undo", json!({}));
}

fn a_failure_to_read_the_role_lets_nobody_in(store: &Store) {
    let ada = store.invite("ada", "admin");
    store.run_sql("UPDATE members SET role = 7");
    ada.refuses("todo_list", json!({}), Code::Unavailable, "damaged");
    ada.refuses("whoami", json!({}), Code::Unavailable, "damaged");
    // Grants that are enough need no look at the table.
    By(store, granted("ada", Role::Viewer)).ok("todo_list", json!({}));
}

#[test]
fn a_call_needs_an_admin_until_it_says_less() {
    let store = Store::sqlite();
    let caller = Caller::new("peer", Role::Member);
    let cancellation = Default::default();
    let mut call = crate::call::Call::new(&store.service, &caller, &cancellation);
    assert_eq!(call.read(None, |_, _| Ok(())).unwrap_err().code, Code::Forbidden);
}
