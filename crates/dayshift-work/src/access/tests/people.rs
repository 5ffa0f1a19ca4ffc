use std::time::Duration;

use dayshift_api::{Code, Role};
use jiff::SignedDuration;
use serde_json::json;

use super::{By, ISSUER, granted, person};
use crate::Caller;
use crate::testing::Fixture;
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_token_never_outranks_its_maker_as_last_seen,
    a_revocation_under_a_clock_that_ran_ahead_counts_from_now,
    a_session_ends_when_its_holder_is_seen_with_less,
    an_admin_ends_someones_sessions_and_tokens_at_once,
    someone_is_found_by_any_of_their_names,
    the_history_tells_apart_two_people_with_one_name,
);

const HOUR: Duration = Duration::from_secs(3600);

impl Fixture {
    /// Shows the service an access token that was issued `age` seconds ago.
    pub(super) fn sees(&self, caller: &Caller, age: i64) {
        let issued = self.service.settings.clock.now() - SignedDuration::from_secs(age);
        self.service.note_grants(caller, issued).unwrap();
    }

    pub(super) fn session(&self, caller: &Caller) -> String {
        self.service.open_session(caller, HOUR).unwrap()
    }
}

fn a_token_never_outranks_its_maker_as_last_seen(store: &Store) {
    store.sees(&person("ada"), 1);
    let secret = By(store, granted("ada", Role::Admin)).secret("member");
    let session = store.session(&store.bearing(&secret).1);
    let role = |secret: &str| {
        let found = store.service.authenticate(secret);
        found.map(|caller| By(store, caller).role("default")).map_err(|error| error.code)
    };
    for (seen, age, expected) in [
        (Caller::local(), 0, Some("member")),
        (person("bob"), 0, Some("member")),
        (granted("ada", Role::Admin), 0, Some("member")),
        (granted("ada", Role::Viewer), 0, Some("viewer")),
        (granted("ada", Role::Viewer), 5, Some("viewer")),
        (person("ada").with_role_in("other", Role::Admin), 0, None),
        (granted("ada", Role::Admin), 5, None),
        // A clock that is ahead must not make its word the last for long.
        (person("ada"), -3600, None),
        (person("ada").with_role_everywhere(Role::Member), 0, Some("member")),
        (person("ada"), 0, None),
    ] {
        store.advance(1);
        store.sees(&seen, age);
        let expected = expected.map(|role| json!(role)).ok_or(Code::Unauthorized);
        assert_eq!([role(&secret), role(&session)], [expected.clone(), expected], "{seen:?}");
    }
    store.invite("ada", "viewer");
    assert_eq!(role(&secret), Ok(json!("viewer")));
}

fn a_revocation_under_a_clock_that_ran_ahead_counts_from_now(store: &Store) {
    let ada = By(store, granted("ada", Role::Admin));
    store.todo(json!({}));
    store.sees(&ada.1, 0);
    store.advance(365 * 86_400);
    store.ok("member_revoke", json!({"member": ada.1.id}));
    store.advance(-365 * 86_400);
    store.sees(&ada.1, 5);
    assert!(store.turns_away(&ada.secret("member")).is_some());
    store.advance(10);
    store.sees(&ada.1, 0);
    assert_eq!(store.turns_away(&ada.secret("member")), None);
}

fn a_session_ends_when_its_holder_is_seen_with_less(store: &Store) {
    let everywhere = |role| person("ada").with_role_everywhere(role);
    let others = [granted("bob", Role::Admin), Caller::local()].map(|it| store.session(&it));
    for (holder, seen, ends) in [
        (granted("ada", Role::Admin), granted("ada", Role::Member), true),
        (granted("ada", Role::Member), everywhere(Role::Admin), false),
        (granted("ada", Role::Member), everywhere(Role::Member), false),
        (everywhere(Role::Viewer), granted("ada", Role::Admin), true),
        (granted("ada", Role::Viewer), person("ada"), true),
    ] {
        let session = store.session(&holder);
        store.advance(1);
        store.sees(&seen, 0);
        assert_eq!(store.turns_away(&session).is_some(), ends, "{holder:?} {seen:?}");
    }
    store.advance(10);
    store.sees(&everywhere(Role::Admin), 0);
    let promoted = store.session(&everywhere(Role::Admin));
    store.sees(&person("ada"), 5);
    assert!(others.iter().chain([&promoted]).all(|it| store.turns_away(it).is_none()));
}

fn an_admin_ends_someones_sessions_and_tokens_at_once(store: &Store) {
    let who = || json!({"member": "Ada <ADA@example.com>"});
    assert!(
        store.ok("member_revoke", who())["warnings"][0].as_str().unwrap().contains("No session")
    );
    let [ada, bob] =
        ["ada", "bob"].map(|name| By(store, person(name).with_role_everywhere(Role::Member)));
    let in_shop = ada.ok("token_create", json!({"name": "ci", "workspace": "shop"}));
    let hers = [store.session(&ada.1), store.session(&ada.1), ada.secret("member")];
    let his = [store.session(&bob.1), bob.secret("member")];
    store.sees(&bob.1, 0);
    store.service.open_session(&ada.1, Duration::ZERO).unwrap();
    By(store, granted("cy", Role::Admin)).refuses("member_revoke", who(), Code::Forbidden, "every");

    assert_eq!(
        store.ok("member_revoke", who()),
        json!({"member": "ada@example.com", "ended_sessions": 2, "revoked_tokens": ["shop/K-1", "default/K-1"]})
    );
    assert!(hers.iter().all(|secret| store.turns_away(secret) == Some(Code::Unauthorized)));
    assert!(store.turns_away(in_shop["secret"].as_str().unwrap()).is_some());
    assert!(his.iter().all(|secret| store.turns_away(secret).is_none()));
    let events = store.ok("events_wait", json!({"workspace": "shop"}));
    assert_eq!(column(&events["events"], "type"), "token.created token.revoked");

    let with_an_old_access_token = ada.secret("member");
    store.sees(&ada.1, 5);
    assert_eq!(store.turns_away(&with_an_old_access_token), Some(Code::Unauthorized));
}

fn someone_is_found_by_any_of_their_names(store: &Store) {
    let unnamed = Caller::signed_in(ISSUER, "sub-ada").with_role_everywhere(Role::Member);
    for member in ["ada@example.com", "sub-ada", &unnamed.id] {
        let secrets = [By(store, unnamed.clone()).secret("member"), store.session(&unnamed)];
        store.advance(1);
        store.sees(&person("ada").with_role_everywhere(Role::Member), 0);
        store.advance(1);
        store.sees(&unnamed, 0);
        let done = store.ok("member_revoke", json!({"member": member}));
        assert_eq!(done["revoked_tokens"].as_array().unwrap().len(), 1, "{member}");
        assert!(secrets.iter().all(|secret| store.turns_away(secret).is_some()), "{member}");
    }
}

fn the_history_tells_apart_two_people_with_one_name(store: &Store) {
    let [one, other] = ["ada", "bob"].map(|it| By(store, granted(it, Role::Member).named("Al")));
    store.ok("todo_create", json!({"title": "Sweep"}));
    one.ok("todo_claim", json!({"lease_seconds": 60}));
    store.advance(61);
    other.ok("todo_update", json!({"id": "T-1", "title": "Mop"}));
    let history = store.ok("todo_history", json!({"id": "T-1"}));
    let actors = history["items"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(
            actors.map(|it| (it["actor"].as_str().unwrap(), it["details"]["actor_id"].as_str()))
        ),
        [("local", None), ("Al", Some(&*one.1.id)), ("dayshift", None), ("Al", Some(&*other.1.id))]
    );
    assert!(!store.ok("todo_get", json!({"id": "T-1"})).to_string().contains("actor_id"));
}
