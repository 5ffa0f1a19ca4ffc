use dayshift_api::Role;
use jiff::SignedDuration;
use serde_json::json;

use crate::support::{Site, form};

#[test]
fn the_calendar_is_saved_cleared_or_refused_as_typed() {
    let site = Site::new();
    let page = site.get("/settings");
    let typed = [
        ("timezone", "Berlin"),
        ("holiday_calendar", "DE-BY"),
        ("business_hours", "Mon-Thu 9-17"),
        ("weekend", "5"),
        ("weekend", "6"),
        ("add_holidays", "December 24, 2026; 2026-12-31"),
    ];
    site.submit(&page, "calendar", &typed).is(200).shows(&[
        "Saved the calendar",
        "value=\"Europe/Berlin\"",
        "value=\"5\" checked",
        "Thursday 24 December 2026",
        "value=\"2026-12-31\" checked",
    ]);
    let working = || site.api("workspace_get", json!({})).to_string();
    assert!(working().contains("DE-BY") && working().contains("Mon-Thu 9-17"));
    let stale = site.submit(&page, "calendar", &[("timezone", "UTC"), ("holiday_calendar", "US")]);
    stale.is(409).shows(&["Theirs DE-BY", "value=\"US\"", "Save mine", "value=\"Mon-Thu 9-17\""]);
    let page = site.get("/settings");
    let refused = site.submit(&page, "calendar", &[("holiday_calendar", "Qqqzzz")]);
    refused.is(400).shows(&["value=\"Qqqzzz\"", "role=\"alert\"", "!class=\"toast"]);
    site.submit(&page, "calendar", &[]).is(200);
    assert!(!working().contains("DE-BY") && !working().contains("2026"));
}

#[test]
fn deadlines_are_saved_or_refused_as_typed() {
    let site = Site::new();
    let sent = |critical, quiet, longest| {
        let typed =
            [("critical", critical), ("quiet_seconds", quiet), ("max_wait_seconds", longest)];
        site.submit(&site.get("/settings"), "deadlines", &typed)
    };
    sent("2 business hours", " 30", "90").is(200).shows(&["Saved the deadlines"]);
    let rules = site.api("triage_settings", json!({}));
    let kept = ["critical", "low", "automatic", "quiet_seconds"].map(|name| rules[name].clone());
    assert_eq!(json!(kept), json!(["2 business hours", "none", false, 30]));
    sent("soonish", "30", "90").is(400).shows(&["value=\"soonish\""]);
    sent("none", "half", "90").is(400).shows(&["whole number", "value=\"half\""]);
    sent("none", "30", "-1").is(400);
}

#[test]
fn members_are_added_changed_and_removed_with_their_tokens() {
    let site = Site::new();
    let page = site.get("/settings");
    site.submit(&page, "set-member", &[("item", "ada"), ("role", "owner")])
        .is(400)
        .shows(&["value=\"ada\""]);
    site.submit(&page, "set-member", &[("role", "viewer")]).is(400);
    let page = site.submit(&page, "set-member", &[("item", "ada"), ("role", "viewer")]);
    let page = site.submit(
        page.shows(&["ada now has the role viewer", "id=\"member-ada\""]),
        "set-member",
        &[("role", "member")],
    );
    let ada = site.seen_by(crate::support::person());
    ada.post("/settings", &[("do", "create-token"), ("name", "ci"), ("role", "member")]).is(200);
    site.submit(&page, "remove-member", &[])
        .shows(&["Removed ada, and revoked 1 token", "Nobody has been"]);
    site.api("member_set", json!({"member": "bo", "role": "viewer"}));
    site.post("/settings", &[("do", "remove-member"), ("item", "bo")]).shows(&["Removed bo</p>"]);
    site.post("/settings", &[("do", "remove-member"), ("item", "bo")]).is(404);
}

#[test]
fn a_tokens_secret_is_shown_once_and_is_in_no_address() {
    let site = Site::new();
    let fields =
        [("do", "create-token"), ("name", "nightly"), ("role", "admin"), ("expires", "in 2 days")];
    let made = site.send(form("/settings?workspace=shop", &fields));
    assert_eq!(made.is(200).0.body().matches("dsk_").count(), 1);
    let secret = made.text().split(' ').find(|word| word.starts_with("dsk_")).unwrap().to_owned();
    site.get("/settings").shows(&["K-1 nightly", "never used · expires Friday 6 March", "!dsk_"]);

    let token = site.seen_by(site.shop.service.authenticate(&secret).unwrap());
    token.get("/settings").shows(&[
        "used just now",
        "Save the calendar",
        "!Make a token",
        "!Add the member",
    ]);
    site.shop.clock.advance(SignedDuration::from_hours(100));
    let page = site.get("/settings");
    site.submit(&page, "create-token", &[("name", "x"), ("role", "viewer"), ("expires", "qqq")])
        .is(400);
    site.submit(page.shows(&["expired Friday"]), "revoke-token", &[])
        .shows(&["Revoked K-1", "!nightly<"]);
    site.submit(&page, "revoke-token", &[]).is(200).shows(&["Revoked K-1"]);
    site.post("/settings", &[("do", "revoke-token"), ("item", "K-1")]).is(404);
}

#[test]
fn only_what_a_role_allows_is_offered() {
    let site = Site::new();
    site.api("member_set", json!({"member": "bo", "role": "viewer"}));
    let locked = ["Only an admin", "!Save the", "!Add the member", "!Remove", "bo By"];
    site.with_role(Role::Viewer).get("/settings").shows(&locked).shows(&["!Make a token"]);
    let member = site.with_role(Role::Member);
    member.get("/settings").shows(&locked).shows(&["Make a token", "!value=\"admin\""]);
    member
        .post("/settings", &[("do", "calendar"), ("explains", "yes")])
        .is(403)
        .shows(&["toast bad"]);
}

#[test]
fn the_way_to_connect_names_this_server() {
    let mut site = Site::new();
    site.get("/settings").shows(&[
        "dayshift setup",
        "http://localhost/mcp",
        "--workspace=shop",
        "!Bearer",
    ]);
    site.host.public_url = Some("https://work.example".into());
    site.host.can_sign_out = true;
    site.get("/settings").shows(&["https://work.example/mcp", "Bearer"]);
    site.host.is_desktop = true;
    site.get("/settings").shows(&["dayshift setup", "!/mcp"]);
}

#[test]
fn a_workspace_is_given_a_rule_renamed_deleted_and_restored() {
    let site = Site::new();
    site.add("Ship", json!({}));
    let page = site.submit(&site.get("/settings"), "review-rule", &[]);
    page.shows(&["now waits for approval", "Stop asking for review"]);
    site.submit(&page, "rename-workspace", &[("name", "a/b")]).is(400).shows(&["value=\"a/b\""]);
    let page = site.submit(&page, "rename-workspace", &[("name", "Ada's store")]);
    assert_eq!(page.is(200).address(), "/settings?workspace=Ada%27s+store");
    page.shows(&[r"--workspace='Ada'\''s store'"]);

    site.submit(&page, "delete-workspace", &[]).shows(&["Deleted the workspace", "Restore"]);
    site.get("/todos?workspace=Ada%27s+store").shows(&["The workspace Ada's store was deleted"]);
    let listed = site.get("/workspaces?workspace=other");
    site.submit(listed.shows(&["Deleted Ada's store"]), "restore-workspace", &[])
        .shows(&["Restored"]);
    site.get("/todos?workspace=Ada%27s+store").shows(&["Ship"]);
}

#[test]
fn someone_is_signed_out_everywhere() {
    let mut site = Site::new();
    site.host.can_sign_out = true;
    site.api("member_set", json!({"member": "ada", "role": "member"}));
    let ada = site.seen_by(crate::support::person());
    ada.post("/settings", &[("do", "create-token"), ("name", "ci"), ("role", "member")]).is(200);
    let done = site.submit(&site.get("/settings"), "revoke-member", &[("item", "ada")]);
    done.shows(&["and revoked 1 token", "!K-1 ci"]);
}

#[test]
fn a_role_is_changed_only_from_the_one_that_was_shown() {
    let site = Site::new();
    site.api("member_set", json!({"member": "bo", "role": "viewer"}));
    let page = site.get("/settings");
    let promote = || site.submit(&page, "set-member", &[("role", "admin")]);
    site.api("member_set", json!({"member": "bo", "role": "member"}));
    promote().is(409).shows(&["Someone else gave bo the role member"]);
    site.api("member_remove", json!({"member": "bo"}));
    promote().is(409).shows(&["Someone else removed bo", "Nobody has been added"]);
}
