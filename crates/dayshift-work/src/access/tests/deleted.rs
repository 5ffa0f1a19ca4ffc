//! Deleted workspaces, and who can still do what in them.

use dayshift_api::{Code, OPERATIONS, Role};
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::{By, person};
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_deleted_workspace_refuses_work_and_comes_back_whole,
    a_workspace_is_not_deleted_under_a_live_claim,
    a_repository_starts_anew_only_once_it_is_unlinked,
    access_to_a_deleted_workspace_can_still_be_taken_away,
);

/// What works in a deleted workspace, or does not start by looking for it.
const SPARED: [&str; 14] = [
    "inbox_list",
    "inbox_count",
    "workspace_list",
    "workspace_get",
    "workspace_delete",
    "workspace_restore",
    "workspace_link",
    "whoami",
    "member_list",
    "member_remove",
    "member_revoke",
    "token_list",
    "token_revoke",
    "voice_turn",
];

fn names(store: &Store, deleted: bool) -> String {
    let page = store.ok("workspace_list", json!({"deleted": deleted}));
    assert_eq!(page["total"], page["items"].as_array().unwrap().len());
    column(&page["items"], "name")
}

fn a_deleted_workspace_refuses_work_and_comes_back_whole(store: &Store) {
    store.refuses("workspace_delete", json!({}), Code::NotFound, "no workspace \"default\"");
    store.todo(json!({}));
    store.todo(json!({"workspace": "website"}));
    let before = store.get("T-1");
    assert!(store.ok("workspace_delete", json!({}))["deleted_at"].is_string());
    assert_eq!((names(store, false), names(store, true)), ("website".into(), "default".into()));

    let events = store.rows_in("events");
    for entry in OPERATIONS.iter().filter(|entry| !entry.is_time()) {
        let name = entry.spec.name;
        let mut arguments: Value = serde_json::from_str(entry.spec.examples[0]).unwrap();
        arguments["workspace"] = json!("default");
        if !SPARED.contains(&name) {
            store.refuses(name, arguments, Code::NotFound, "\"default\" was deleted");
        }
    }
    let inwards = json!({"id": "T-1", "to": "default", "workspace": "website"});
    store.refuses("todo_move", inwards, Code::NotFound, "was deleted");
    let rename = json!({"name": "Default", "workspace": "website"});
    store.refuses("workspace_update", rename, Code::InvalidArgument, "keeps its name");
    assert!(store.ok("workspace_get", json!({}))["warnings"].to_string().contains("It is deleted"));
    let again = store.ok("workspace_delete", json!({}));
    assert_has(&again, &json!({"warnings": ["It was already deleted: nothing changed"]}));
    assert_eq!(store.rows_in("events"), events);

    assert_eq!(store.ok("workspace_restore", json!({})).get("deleted_at"), None);
    let again = store.ok("workspace_restore", json!({}));
    assert_has(&again, &json!({"warnings": ["It was not deleted: nothing changed"]}));
    assert_eq!((store.get("T-1"), names(store, false)), (before, "default website".into()));
    let events = store.ok("events_wait", json!({"after": "1"}));
    assert_eq!(column(&events["events"], "type"), "workspace.deleted workspace.restored");
}

fn a_workspace_is_not_deleted_under_a_live_claim(store: &Store) {
    store.todo(json!({}));
    store.ok("todo_claim", json!({"lease_seconds": 60}));
    store.refuses("workspace_delete", json!({}), Code::AlreadyClaimed, "Claimed TODOs: 1");
    store.advance(60);
    assert_has(
        &store.ok("workspace_delete", json!({})),
        &json!({"todos": {"ready": 1, "claimed": 0}}),
    );
}

fn a_repository_starts_anew_only_once_it_is_unlinked(store: &Store) {
    for (repository, name, next) in
        [("/srv/shop", "shop", "shop-2"), ("repo://git.example/acme/site", "site", "acme-site")]
    {
        let create = json!({"title": "Task", "workspace": repository});
        store.ok("todo_create", create.clone());
        store.ok("workspace_delete", json!({"workspace": repository}));
        store.refuses("todo_create", create.clone(), Code::NotFound, "--unlink");
        store.ok("workspace_delete", json!({"workspace": name, "unlink": true}));
        assert_has(&store.ok("todo_create", create), &json!({"id": "T-1", "workspace": next}));
        let restored = store.ok("workspace_restore", json!({"workspace": name}));
        assert_has(&restored, &json!({"folders": [], "todos": {"ready": 1}}));
    }
}

fn access_to_a_deleted_workspace_can_still_be_taken_away(store: &Store) {
    let admin = store.invite("ada", "admin");
    let member = store.invite("mo", "member");
    let leaver = store.invite("lee", "member");
    let kept = member.secret("member");
    let revoked = member.secret("member");
    let leavers = leaver.secret("member");
    member.refuses("workspace_delete", json!({}), Code::Forbidden, "admin");
    admin.ok("workspace_delete", json!({}));

    let stranger = By(store, person("eve").with_role_in("website", Role::Admin));
    stranger.refuses("todo_list", json!({}), Code::Forbidden, "you have none");
    assert_eq!(stranger.ok("workspace_list", json!({"deleted": true}))["total"], 0);
    store.bearing(&kept).refuses("todo_list", json!({}), Code::NotFound, "was deleted");
    member.refuses("workspace_restore", json!({}), Code::Forbidden, "admin");
    assert_eq!(member.role("default"), "member");

    assert_eq!(admin.ok("token_list", json!({}))["total"], 3);
    admin.ok("token_revoke", json!({"id": "K-2"}));
    store.ok("member_revoke", json!({"member": "lee@example.com"}));
    admin.ok("member_remove", json!({"member": "lee@example.com"}));
    assert_eq!(admin.ok("member_list", json!({}))["total"], 2);
    admin.ok("workspace_restore", json!({}));
    store.bearing(&kept).ok("todo_create", json!({"title": "Back"}));
    for secret in [revoked, leavers] {
        assert_eq!(store.turns_away(&secret), Some(Code::Unauthorized));
    }
}
