use dayshift_api::Code::{InvalidArgument, LimitExceeded, NotFound, VersionConflict};
use dayshift_testing::assert_has;

use super::*;
use crate::testing::store::on_both_databases;

on_both_databases!(
    saving_goes_by_field_and_nothing_is_cleared_by_accident,
    criteria_keep_what_is_not_given,
    ids_are_given_out_once,
    bad_input_makes_nothing,
    deleting_is_soft,
    lists_are_ordered_searched_and_paged,
);

const SAVE: &str = "requirement_save";

fn saving_goes_by_field_and_nothing_is_cleared_by_accident(store: &Store) {
    make(store, "TR-1");
    let made = save(
        store,
        json!({"id": " FR-Auth-1 ", "title": " Log\n in ", "scope": "web", "links": "tr-1",
               "body": "\n  Cafe\u{301}\0  \r\nnext \n\n", "acceptance_criteria": "Works"}),
    );
    let mut expected = json!({
        "id": "FR-Auth-1", "kind": "functional", "title": "Log in", "scope": "web", "version": 1,
        "body": "  Café\\\nnext", "links": ["TR-1"], "gaps": ["no_test", "no_evidence", "not_met"],
        "acceptance_criteria": [{"text": "Works", "evidence": null, "met": false}],
    });
    assert_has(&made, &expected);
    for blank in [json!(null), json!(""), json!(" "), json!([])] {
        let mut fields = json!({"id": "fr-auth-1", "met": false});
        for name in ["title", "body", "scope", "links", "acceptance_criteria"] {
            fields[name] = blank.clone();
        }
        let saved = save(store, fields);
        assert_has(&saved, &expected);
        assert_eq!(
            saved["warnings"],
            json!(["Nothing changed. To empty a field, name it in clear"])
        );
    }

    store.advance(1);
    expected["kind"] = json!("technical");
    expected["version"] = json!(2);
    let saved = save(store, json!({"id": "FR-AUTH-1", "kind": "technical", "expected_version": 1}));
    assert_has(&saved, &expected);
    assert_ne!(saved["updated_at"], saved["created_at"]);
    let changed = json!({"kind": {"from": "functional", "to": "technical"}});
    assert_eq!(events(store)[3]["details"], changed);

    let cleared =
        save(store, json!({"id": "FR-AUTH-1", "clear": "body,scope,acceptance_criteria,links"}));
    assert_has(
        &cleared,
        &json!({"body": "", "scope": null, "acceptance_criteria": [], "links": []}),
    );
    assert_eq!(
        column(&events(store), "type").replace("requirement.", ""),
        "created created linked updated updated unlinked"
    );
}

fn criteria_keep_what_is_not_given(store: &Store) {
    let first = json!([{"text": "a", "evidence": "x", "met": true}, "b", "c"]);
    save(store, json!({"id": "FR-1", "title": "A", "acceptance_criteria": first}));
    let saved = save(
        store,
        json!({"id": "FR-1", "acceptance_criteria": ["b", {"text": "a", "evidence": ""}]}),
    );
    assert_has(
        &saved["acceptance_criteria"],
        &json!([{"text": "b"}, {"evidence": "x", "met": true}]),
    );
    assert_eq!(saved["warnings"][0], "acceptance_criteria replaces them all, so these went: \"c\"");
    for (mut change, expected) in [
        (json!({"met": false}), json!({"evidence": "x", "met": false})),
        (json!({"evidence": "y", "met": true}), json!({"evidence": "y", "met": true})),
        (json!({"clear": "evidence"}), json!({"evidence": null, "met": true})),
    ] {
        change["id"] = json!("FR-1");
        change["criterion"] = json!(2);
        assert_has(&save(store, change)["acceptance_criteria"], &json!([{"met": false}, expected]));
    }
}

fn ids_are_given_out_once(store: &Store) {
    let made = save(store, json!({"title": "A"}));
    assert_has(
        &made,
        &json!({"id": "FR-001", "warnings": ["No kind was given, so it is functional"]}),
    );
    make(store, "fr-41 FR-99-A FRX-70 TEST-4294967295 TEST-4294967296");
    store.ok("requirement_delete", json!({"id": "FR-41"}));
    let next = |kind| save(store, json!({"title": "A", "kind": kind}))["id"].take();
    assert_eq!(
        ["functional", "technical", "testing"].map(next),
        ["FR-042", "TR-001", "TEST-4294967297"]
    );

    let once = json!({"title": "B", "kind": "technical", "idempotency_key": "k"});
    assert_eq!([once.clone(), once].map(|it| save(store, it)["id"].take()), ["TR-002", "TR-002"]);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            let other = store.other_process(|_| {});
            scope.spawn(move || other.ok(SAVE, json!({"title": "C", "kind": "technical"})));
        }
    });
    assert_eq!(next("technical"), "TR-009");
}

fn bad_input_makes_nothing(store: &Store) {
    for name in ["requirement_get", "requirement_delete"] {
        store.refuses(name, json!({"id": "FR-1"}), NotFound, "requirement_list shows them all");
    }
    make(store, "FR-001");
    for (fields, code, part) in [
        (json!({}), InvalidArgument, "needs a title"),
        (json!({"id": "FR-1", "body": "b"}), NotFound, "Did you mean FR-001"),
        (json!({"id": "FR 2", "title": "a"}), InvalidArgument, "letters and digits"),
        (json!({"id": "a".repeat(65), "title": "a"}), InvalidArgument, "up to 64"),
        (json!({"id": "t-2", "title": "a"}), InvalidArgument, "belong to TODOs"),
        (json!({"id": "FR-001", "links": "fr-001"}), InvalidArgument, "to itself"),
        (json!({"id": "FR-001", "evidence": "a"}), InvalidArgument, "Say which criterion"),
        (json!({"id": "FR-001", "met": true}), InvalidArgument, "Say which criterion"),
        (json!({"id": "FR-001", "clear": "evidence"}), InvalidArgument, "Say which criterion"),
        (json!({"id": "FR-001", "criterion": 1}), InvalidArgument, "no criterion 1"),
        (json!({"id": "FR-001", "expected_version": 0}), VersionConflict, "at version 1, not 0"),
        (json!({"title": "a", "expected_version": 1}), VersionConflict, "no such requirement"),
        (json!({"title": "a", "body": "b".repeat(50_001)}), LimitExceeded, "50000"),
    ] {
        store.refuses(SAVE, fields, code, part);
    }
    assert_eq!(column(&events(store), "subject"), "FR-001");
}

fn deleting_is_soft(store: &Store) {
    make(store, "FR-1");
    save(store, json!({"id": "TEST-1", "title": "A", "links": "FR-1"}));
    let todo = store.todo(json!({"requirements": "TEST-1"}));
    let delete = || store.ok("requirement_delete", json!({"id": "TEST-1"}));
    assert_eq!(delete()["warnings"], json!(["Unfinished TODOs still name it"]));
    assert_eq!(delete()["warnings"][0], "Nothing changed");
    assert!(get(store, "TEST-1")["deleted_at"].is_string());
    assert_eq!([json!({}), json!({"deleted": true})].map(|it| ids(store, it)), ["FR-1", "TEST-1"]);
    assert_has(&get(store, "FR-1"), &json!({"links": [], "gaps": ["no_test", "no_evidence"]}));
    for fields in [json!({"id": "TEST-1", "title": "B"}), json!({"id": "FR-1", "links": "TEST-1"})]
    {
        store.refuses(SAVE, fields, NotFound, "requirement restore TEST-1");
    }
    store.ok("todo_update", json!({"id": todo, "requirements": "test-1,FR-1"}));
    let restored = store.ok("requirement_restore", json!({"id": "TEST-1"}));
    assert_has(&restored, &json!({"links": ["FR-1"], "todos": [todo], "version": 3}));
}

fn lists_are_ordered_searched_and_paged(store: &Store) {
    assert_has(&store.ok("requirement_list", json!({})), &json!({"items": [], "total": 0}));
    make(store, "TR-1 FR-10 FR-2 FR-02 FR-A FR-2.1");
    let criteria = json!([{"text": "Expires", "evidence": "cache.rs"}]);
    save(store, json!({"id": "FR-10", "title": "Tokens", "acceptance_criteria": criteria}));
    store.todo(json!({"title": "Tokens"}));
    for (filter, expected) in [
        (json!({"query": " "}), "FR-02 FR-2 FR-2.1 FR-10 FR-A TR-1"),
        (json!({"kind": "technical"}), "TR-1"),
        (json!({"query": "token cache"}), "FR-10"),
        (json!({"query": "fr-10"}), "FR-10"),
        (json!({"query": "expi"}), "FR-10"),
        (json!({"query": "token", "kind": "testing"}), ""),
        (json!({"query": "%"}), ""),
    ] {
        assert_eq!(ids(store, filter), expected);
    }
    let first = store.ok("requirement_list", json!({"limit": 3}));
    assert_eq!((&first["total"], first["items"][0].get("body")), (&json!(6), None));
    let rest = store
        .ok("requirement_list", json!({"limit": 3, "cursor": first["next_cursor"], "full": true}));
    let items = json!([{"id": "FR-10", "acceptance_criteria": criteria, "version": 2}, {}, {}]);
    assert_has(&rest, &json!({"items": items, "next_cursor": null}));
    store.refuses("requirement_list", json!({"cursor": "7"}), InvalidArgument, "not a cursor");
}
