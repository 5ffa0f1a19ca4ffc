use std::time::Duration;

use dayshift_api::{Code, Role};
use serde_json::json;

use super::{By, granted};
use crate::testing::Fixture;
use crate::testing::store::{Store, on_both_databases};
use crate::{Caller, secret};

on_both_databases!(
    only_a_secret_that_was_given_out_works,
    a_session_stands_for_its_caller_until_it_ends,
    a_session_is_worth_no_more_than_its_token,
    using_a_token_is_noted_now_and_then,
    a_broken_database_is_unavailable,
);

const HOUR: Duration = Duration::from_secs(3600);

fn only_a_secret_that_was_given_out_works(store: &Store) {
    let unknown = [secret::new("dsk_"), secret::new("dss_"), "dsk_".into(), String::new()];
    let refused = |secret: &str| assert_eq!(store.turns_away(secret), Some(Code::Unauthorized));
    for secret in &unknown {
        refused(secret);
        store.service.close_session(secret).unwrap();
    }
    let token = By(store, Caller::local()).secret("admin");
    unknown.iter().for_each(|secret| refused(secret));
    refused(&token.replace("dsk_", "dss_"));
    refused(&format!("dsk_{}", secret::hash(&token)));
    assert_eq!(store.turns_away(&token), None);
}

fn a_session_stands_for_its_caller_until_it_ends(store: &Store) {
    let replica = store.other_process(|_| {});
    let callers = [granted("ada", Role::Member), Caller::new("peer", Role::Viewer)];
    let [first, second] = callers.map(|caller| {
        let secret = store.service.open_session(&caller, HOUR).unwrap();
        let mut expected = By(store, caller.clone()).ok("whoami", json!({}));
        expected["expires"] = json!("2026-03-04T16:30:45+00:00");
        assert_eq!(replica.bearing(&secret).ok("whoami", json!({})), expected);
        assert_eq!(replica.bearing(&secret).1.id, caller.id);
        secret
    });
    store.service.close_session(&first).unwrap();
    assert_eq!(replica.turns_away(&first), Some(Code::Unauthorized));
    assert_eq!(replica.turns_away(&second), None);
    store.advance(3600);
    assert_eq!(replica.turns_away(&second), Some(Code::Unauthorized));
    store.bearing(&store.service.open_session(&Caller::local(), Duration::MAX).unwrap());
    assert_eq!(store.rows_in("sessions"), 1);
}

fn a_session_is_worth_no_more_than_its_token(store: &Store) {
    let token = store.bearing(&By(store, Caller::local()).secret("viewer"));
    let session = store.service.open_session(&token.1, HOUR).unwrap();
    assert_eq!(store.bearing(&session).role("default"), "viewer");
    assert!(store.bearing(&session).1.expires() < token.1.expires());
    store.ok("token_revoke", json!({"id": "K-1"}));
    assert_eq!(store.turns_away(&session), Some(Code::Unauthorized));
}

fn using_a_token_is_noted_now_and_then(store: &Store) {
    let secret = By(store, Caller::local()).secret("viewer");
    for (seconds, noted) in [(0, "15:30:45"), (299, "15:30:45"), (1, "15:35:45")] {
        store.advance(seconds);
        store.bearing(&secret);
        let list = store.ok("token_list", json!({}));
        assert!(list["items"][0]["last_used"].as_str().unwrap().contains(noted), "{list}");
    }
}

fn a_broken_database_is_unavailable(store: &Store) {
    let token = By(store, Caller::local()).secret("admin");
    let session = store.service.open_session(&Caller::local(), HOUR).unwrap();
    store.run_sql("DROP TABLE api_tokens; DROP TABLE sessions");
    for fixture in [&**store, &Fixture::new()] {
        assert_eq!(fixture.turns_away(&token), Some(Code::Unavailable));
        assert_eq!(fixture.turns_away(&session), Some(Code::Unavailable));
        let told = fixture.service.authenticate(&token).unwrap_err().message;
        assert!(told.ends_with("the database is busy or away"), "{told}");
        assert!(fixture.service.open_session(&Caller::local(), HOUR).is_err());
        assert!(fixture.service.close_session(&session).is_err());
    }
}

#[test]
fn only_its_password_opens_a_sealed_text() {
    let sealed = secret::seal("café", b"right");
    assert_eq!(secret::unseal(&sealed, b"right").unwrap(), "café");
    assert_ne!(sealed, secret::seal("café", b"right"));
    for (text, password) in [(&*sealed, b"wrong"), ("é", b"right"), ("00", b"right")] {
        assert_eq!(secret::unseal(text, password), None);
    }
}
