//! Workspaces, on both databases.

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::json;

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    each_call_finds_its_own_workspace,
    folders_with_one_name_stay_apart,
    settings_are_checked_kept_and_cleared,
    a_moved_repository_can_be_linked_to_its_old_workspace,
);

fn each_call_finds_its_own_workspace(store: &Store) {
    store.todo(json!({"title": "Theirs", "workspace": "Site"}));
    assert_eq!(store.ids(json!({"workspace": " "})), "");
    store.todo(json!({"title": "Ours"}));
    assert_eq!(
        store.ok("todo_get", json!({"id": "T-1", "workspace": " site "}))["title"],
        "Theirs"
    );
    assert_eq!(store.get("T-1")["title"], "Ours");
    for name in ["a/b", "..", "a\nb"] {
        store.refuses(
            "todo_list",
            json!({"workspace": name}),
            Code::InvalidArgument,
            "cannot name",
        );
    }
    for long in ["x".repeat(101), format!("/{}", "😀".repeat(500))] {
        store.refuses("todo_list", json!({"workspace": long}), Code::LimitExceeded, "at most");
    }
}

fn folders_with_one_name_stay_apart(store: &Store) {
    assert_eq!(store.ok("workspace_list", json!({}))["items"], json!([]));
    for folder in ["/a/app", "/b/App", "/a/app/", r"C:\src\app.git", "/"] {
        store.todo(json!({"workspace": folder}));
    }
    let first = store.ok("workspace_list", json!({"limit": 3}));
    assert_eq!(
        (&*column(&first["items"], "name"), &first["total"]),
        ("app App-2 app-3", &json!(4))
    );
    assert_has(&first["items"][0], &json!({"folders": ["/a/app"], "todos": {"ready": 2}}));
    let rest = store.ok("workspace_list", json!({"cursor": first["next_cursor"]}));
    assert_has(
        &rest,
        &json!({"items": [{"name": "workspace", "folders": ["/"]}], "next_cursor": null}),
    );
    assert_eq!(store.ids(json!({"workspace": "app"})), "T-1 T-2");
}

fn settings_are_checked_kept_and_cleared(store: &Store) {
    let tokyo =
        store.other_process(|settings| settings.time.default_timezone = Some("Asia/Tokyo".into()));
    assert!(
        tokyo.ok("workspace_get", json!({}))["warnings"].to_string().contains("does not exist")
    );
    tokyo.todo(json!({}));
    store.todo(json!({"workspace": "taken"}));
    for (change, code, field) in [
        (json!({"timezone": "Mars/Base"}), Code::InvalidTimezone, "(timezone)"),
        (json!({"holiday_calendar": "Atlantis"}), Code::InvalidArgument, "(holiday_calendar)"),
        (json!({"weekend": 9}), Code::InvalidDayOfWeek, "(weekend)"),
        (json!({"holidays": "someday"}), Code::UnparseableDate, "(holidays)"),
        (json!({"name": "TAKEN"}), Code::InvalidArgument, "already"),
        (json!({"name": "a/b"}), Code::InvalidArgument, "(name)"),
    ] {
        store.refuses("workspace_update", change, code, field);
    }
    let change = json!({"name": "Default", "holiday_calendar": "JP", "weekend": "5,6", "holidays": "tomorrow",
                        "business_hours": {"start": "10:00", "end": "11:00"}});
    store.ok("workspace_update", change);
    store.ok("workspace_update", json!({}));
    assert_has(
        &store.ok("workspace_get", json!({})),
        &json!({"name": "Default", "timezone": "Asia/Tokyo", "holiday_calendar": "JP", "weekend": [5, 6],
                "holidays": ["2026-03-06"], "business_hours": r#"{"start":"10:00","end":"11:00"}"#}),
    );
    let due = &store.ok("todo_create", json!({"title": "a", "due": "in 2 business hours"}))["due"];
    assert_eq!(due, "2026-03-08T11:00:00+09:00");
    let all = "holiday_calendar,business_hours,weekend,holidays";
    let cleared = store.ok("workspace_update", json!({"clear": all, "name": "renamed"}));
    assert!(all.split(',').all(|setting| cleared.get(setting).is_none()), "{cleared}");
    let events = store.ok("events_wait", json!({"types": "workspace", "workspace": "renamed"}));
    assert_has(
        &events["events"],
        &json!([{}, {"details": {"holiday_calendar": {"from": "JP", "to": null}}}]),
    );
}

fn a_moved_repository_can_be_linked_to_its_old_workspace(store: &Store) {
    store.todo(json!({"title": "Old", "workspace": "/old/app"}));
    store.todo(json!({"title": "New", "workspace": "/new/app"}));
    store.refuses("workspace_link", json!({"to": "app"}), Code::InvalidArgument, "Only a folder");
    store.refuses(
        "workspace_link",
        json!({"to": "x", "workspace": "/new/app"}),
        Code::NotFound,
        "(to)",
    );
    let linked = store.ok("workspace_link", json!({"to": "app", "workspace": "/new/app"}));
    assert_eq!(linked["folders"], json!(["/new/app", "/old/app"]));
    for (workspace, title) in [("/new/app", "Old"), ("app-2", "New")] {
        assert_eq!(
            store.ok("todo_get", json!({"id": "T-1", "workspace": workspace}))["title"],
            title
        );
    }
}
