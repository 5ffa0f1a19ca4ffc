use dayshift_api::Code;
use dayshift_api::access::NewToken;
use dayshift_testing::assert_has;
use serde_json::json;

use super::By;
use crate::testing::store::{Store, column, on_both_databases};
use crate::{Caller, Import, Transfer};

on_both_databases!(
    a_token_works_in_its_workspace_until_it_is_revoked,
    a_token_always_expires,
    a_token_grants_no_more_than_its_maker_has,
    makers_and_admins_see_and_revoke_tokens,
    a_workspace_has_only_so_many_tokens,
    an_export_keeps_members_and_no_credential,
);

const DAY: i64 = 86_400;

fn a_token_works_in_its_workspace_until_it_is_revoked(store: &Store) {
    let made = store.ok("token_create", json!({"name": " nightly\nci", "workspace": "shop"}));
    assert_has(
        &made,
        &json!({"id": "K-1", "name": "nightly ci", "role": "member", "last_used": null}),
    );
    let secret = made["secret"].as_str().unwrap();
    let replica = store.other_process(|_| {});
    assert!(!format!("{:?}", serde_json::from_value::<NewToken>(made.clone())).contains(secret));
    let agent = replica.bearing(secret);
    assert_has(
        &agent.ok("todo_create", json!({"title": "Build"})),
        &json!({"workspace": "shop", "created_by": "nightly ci (token K-1)"}),
    );
    let hint = "member token for \"shop\"";
    agent.refuses("todo_create", json!({"title": "A", "workspace": "new"}), Code::Forbidden, hint);

    let by_secret = store.err("token_revoke", json!({"id": secret, "workspace": "shop"}));
    assert!(by_secret.code == Code::NotFound && !by_secret.to_string().contains(secret));
    store.ok("token_revoke", json!({"id": "k1", "workspace": "shop"}));
    assert_eq!(replica.turns_away(secret), Some(Code::Unauthorized));
    agent.refuses("todo_create", json!({"title": "Late"}), Code::Unauthorized, "revoked");
}

fn a_token_always_expires(store: &Store) {
    let until = |expires| json!({"name": "ci", "expires": expires});
    for (expires, end) in
        [("", "2026-04-03"), ("90 days", "2026-06-02"), ("in 1 year", "2027-03-04")]
    {
        let made = store.ok("token_create", until(expires));
        assert!(made["expires"].as_str().unwrap().starts_with(end), "{made}");
    }
    store.refuses("token_create", until("yesterday"), Code::InvalidArgument, "has passed");
    store.refuses("token_create", until("in 13 months"), Code::LimitExceeded, "more than a year");
    store.refuses("token_create", until("never"), Code::UnparseableDate, "Every token expires");
    store.refuses("token_create", json!({"name": " "}), Code::InvalidArgument, "name");

    let made = store.ok("token_create", until("in 1 hour"));
    let secret = made["secret"].as_str().unwrap();
    store.advance(3599);
    let agent = store.bearing(secret);
    assert!(agent.1.expires().is_some());
    store.advance(1);
    assert_eq!(store.turns_away(secret), Some(Code::Unauthorized));
    agent.refuses("todo_list", json!({}), Code::Unauthorized, "expired");
    assert_eq!(store.ok("token_list", json!({}))["items"][3]["expired"], true);
    store.advance(31 * DAY);
    store.ok("token_create", until(""));
    assert_eq!(column(&store.ok("token_list", json!({}))["items"], "id"), "K-1 K-2 K-3 K-5");
}

fn a_token_grants_no_more_than_its_maker_has(store: &Store) {
    let admin = || json!({"name": "ci", "role": "admin"});
    store.invite("mo", "member").refuses(
        "token_create",
        admin(),
        Code::Forbidden,
        "above your own",
    );
    let token = store.bearing(&store.invite("ada", "admin").secret("admin"));
    token.ok("workspace_update", json!({"timezone": "Asia/Tokyo"}));
    for (name, arguments) in [
        ("token_create", admin()),
        ("member_set", json!({"member": "eve@example.com", "role": "admin"})),
        ("member_remove", json!({"member": "mo@example.com"})),
    ] {
        token.refuses(name, arguments, Code::Forbidden, "An API token cannot");
    }
}

fn makers_and_admins_see_and_revoke_tokens(store: &Store) {
    assert_eq!(store.ok("token_list", json!({}))["total"], 0);
    store.refuses("token_revoke", json!({"id": "K-1"}), Code::NotFound, "no token");
    let [ada, bob, cy] = [("ada", "admin"), ("bob", "member"), ("cy", "member")]
        .map(|(name, role)| store.invite(name, role));
    let secrets = [&bob, &bob, &cy].map(|who| who.secret("member"));
    let ids = |who: &By<'_>, page| column(&who.ok("token_list", page)["items"], "id");
    assert_eq!([ids(&ada, json!({})), ids(&cy, json!({}))], ["K-1 K-2 K-3", "K-3"]);
    assert_eq!(ids(&ada, json!({"cursor": "1", "limit": 1})), "K-2");
    cy.refuses("token_revoke", json!({"id": "K-1"}), Code::Forbidden, "maker or an admin");
    assert_eq!(store.turns_away(&secrets[0]), None);
    bob.ok("token_revoke", json!({"id": "K-1"}));
    ada.ok("token_revoke", json!({"id": "K-2"}));
    assert_eq!(ids(&bob, json!({})), "");
}

fn a_workspace_has_only_so_many_tokens(store: &Store) {
    store.ok("token_create", json!({"name": "first"}));
    store.run_sql(
        "WITH RECURSIVE numbers (n) AS (SELECT 2 UNION SELECT n + 1 FROM numbers WHERE n < 1000)
         INSERT INTO api_tokens (workspace, number, digest, name, role, created_by, created_at, expires)
         SELECT workspace, n, CAST(n AS TEXT), name, role, created_by, created_at, expires
         FROM numbers, api_tokens",
    );
    store.refuses("token_create", json!({"name": "more"}), Code::LimitExceeded, "at most 1000");
}

fn an_export_keeps_members_and_no_credential(store: &Store) {
    let ada = store.invite("ada", "admin");
    let token = ada.with_key("key").secret("member");
    let session = store.service.open_session(&Caller::local(), std::time::Duration::MAX).unwrap();
    let mut file = Vec::new();
    let twin = store.empty_twin();
    Transfer::new(&store.service).export(&mut file).unwrap();
    Transfer::new(&twin.service)
        .import_from(&file[..], &Import::default(), &mut |_, _| {})
        .unwrap();
    assert_eq!(By(&twin, ada.1).role("default"), "admin");
    let file = String::from_utf8(file).unwrap();
    for secret in [token, session] {
        assert!(!file.contains(&secret[4..]) && !file.contains(&crate::secret::hash(&secret)));
        assert_eq!(twin.turns_away(&secret), Some(Code::Unauthorized));
    }
}
