//! What holds for every form: it is safe to send twice, and goes to the workspace that was shown.

use dayshift_web::PATHS;
use serde_json::json;

use crate::support::{Site, get};

#[test]
fn every_form_that_changes_something_has_a_key_of_its_own() {
    let site = Site::new();
    site.add("Pack", json!({}));
    site.api("triage_report", json!({"title": "Crash"}));
    let mut keys = Vec::new();
    let details = ["/todos?id=T-1", "/todos?form=new", "/triage?id=G-1"];
    for path in PATHS.iter().chain(&details) {
        let page = site.get(path).0.into_body();
        for form in page.split("<form").filter(|it| it.contains(r#"method="post""#)) {
            let key = form.split(r#"name="once" value=""#).nth(1).expect(form);
            keys.push(key[..32].to_owned());
        }
    }
    let count = keys.len();
    keys.sort();
    keys.dedup();
    assert!(count > 10 && keys.len() == count, "{count} forms, {} keys", keys.len());
}

#[test]
fn a_form_that_is_sent_twice_acts_once_and_answers_alike() {
    let site = Site::new();
    site.add("Pack", json!({}));
    let comments = || site.api("todo_comments", json!({"id": "T-1"}))["total"].clone();
    let page = site.get("/todos?id=T-1");
    for _ in 0..2 {
        site.submit(&page, "comment", &[("text", "Soon")]).is(200).shows(&["Commented on T-1"]);
    }
    assert_eq!(comments(), 1);
    site.submit(&site.get("/todos?id=T-1"), "comment", &[("text", "Soon")]).is(200);
    assert_eq!(comments(), 2);

    let page = site.get("/settings");
    let secret = || {
        let made = site.submit(&page, "create-token", &[("name", "ci"), ("role", "member")]);
        made.text().split_whitespace().find(|word| word.starts_with("dsk_")).unwrap().to_owned()
    };
    assert_eq!(secret(), secret());
    assert_eq!(site.api("token_list", json!({}))["total"], 1);
}

#[test]
fn a_page_and_its_forms_follow_a_workspace_that_was_renamed() {
    let site = Site::new();
    site.add("Pack", json!({}));
    let page = site.get("/todos?form=new");
    site.api("workspace_update", json!({"name": "store"}));
    site.api("workspace_update", json!({"workspace": "store", "name": "Market"}));

    let added = site.submit(&page, "create", &[("title", "Ship")]);
    added.is(200).shows(&["Pack", "Added T-2", r#"data-workspace="Market""#]);
    assert_eq!(site.api("workspace_list", json!({}))["total"], 1);
    let moved = site.get("/todos?workspace=STORE&id=T-1");
    assert_eq!(moved.is(303).header("location"), "/todos?id=T-1&workspace=Market");
    assert_eq!(site.send(get("/todos")).header("location"), "/todos?workspace=Market");

    // A workspace that takes the name is another one.
    site.add("Sweep", json!({}));
    site.get("/todos").is(200).shows(&["Sweep", "!Pack"]);
}

#[test]
fn a_form_does_not_bring_a_deleted_workspace_back() {
    let site = Site::new();
    site.add("Pack", json!({}));
    let page = site.get("/todos?form=new");
    site.api("workspace_delete", json!({}));
    let refused = site.submit(&page, "create", &[("title", "Ship")]);
    refused.is(404).shows(&["was deleted", "Restore", "!dayshift workspace"]);
    assert_eq!(site.api("workspace_list", json!({}))["total"], 0);
}
