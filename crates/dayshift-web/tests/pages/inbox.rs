//! The inbox, its diffs, and the same controls on a TODO's page.

use dayshift_api::{Code, Role};
use serde_json::json;

use crate::support::{Site, get};
use crate::waiting::{self, DIFF};

fn full() -> Site {
    let site = Site::new();
    waiting::fill(&site.shop);
    site
}

fn last_comment(site: &Site, id: &str) -> String {
    let todo = site.api("todo_get", json!({"id": id}));
    todo["comments"].as_array().unwrap().last().unwrap()["text"].as_str().unwrap().to_owned()
}

#[test]
fn it_comes_first_while_anything_waits_and_its_count_is_on_every_page() {
    let site = Site::new();
    assert_eq!(site.send(get("/")).header("location"), "/overview?workspace=shop");
    site.get("/inbox").shows(&["Nothing needs you", "<title>Inbox", "!class=\"waiting"]);
    waiting::fill(&site.shop);
    assert_eq!(site.send(get("/")).header("location"), "/inbox?workspace=shop");
    for path in ["/inbox", "/todos", "/time", "/settings", "/triage?workspace=blog"] {
        site.get(path).shows(&["<title>(4) ", r#"class="waiting">4<"#]);
    }
}

#[test]
fn an_option_answers_from_the_list_and_a_decision_leads_to_the_next_item() {
    let site = full();
    let list = site.submit(&site.get("/inbox"), "inbox-answer", &[("option", "+1")]);
    list.shows(&["Answered T-1", "<title>(3) "]);
    assert_eq!(last_comment(&site, "T-1"), "+1");
    assert_eq!(list.address(), "/inbox?workspace=shop");

    let mut page = site.get("/inbox?id=T-2&file=0");
    for (action, said, next) in [
        ("inbox-approve", "Approved T-2", "&id=T-3"),
        ("inbox-resume", "Resumed T-3", "&id=G-1%40blog"),
        ("inbox-dismiss", "Dismissed G-1 in blog", ""),
    ] {
        page = site.submit(&page, action, &[("do", action), ("text", "Fine\r\nby me")]);
        page.shows(&[said]);
        assert_eq!(page.address(), format!("/inbox?workspace=shop{next}"));
    }
    assert_eq!(last_comment(&site, "T-3"), "Fine\nby me");
    page.shows(&["Nothing needs you"]);
    site.submit(&page, "inbox-undo", &[]).shows(&["Feed is empty"]);
}

#[test]
fn a_parked_todo_is_cancelled_and_a_failed_run_is_retried_in_its_own_workspace() {
    let site = full();
    let cancel = [("do", "inbox-cancel"), ("text", "Not needed")];
    let failed = site.submit(&site.get("/inbox?id=T-3"), "inbox-cancel", &cancel);
    assert_eq!(site.api("todo_get", json!({"id": "T-3"}))["status"], "cancelled");
    failed.shows(&["Why its triage run failed", "No such program"]);
    assert_eq!(failed.link("Open the group"), "/triage?workspace=blog&id=G-1");
    site.submit(&failed, "inbox-retry", &[("do", "inbox-retry")]).is(200);
    assert_eq!(site.api("todo_get", json!({"id": "T-1", "workspace": "blog"}))["group"], "G-1");
}

#[test]
fn an_item_follows_its_workspace_through_a_renaming() {
    let site = full();
    let address = "/inbox?workspace=blog&id=T-2@shop";
    let open = site.get(address);
    site.api("workspace_update", json!({"name": "store"}));
    site.get(address).shows(&["Changes: 2 files"]);
    site.submit(&open, "inbox-approve", &[("do", "inbox-approve")])
        .shows(&["Approved T-2 in store"]);
}

#[test]
fn a_row_has_its_summary_without_the_marks() {
    full().get("/inbox").shows(&["Keys are kept", "!**"]);
}

#[test]
fn a_review_leads_to_the_agents_log() {
    let site = full();
    site.get("/inbox?id=T-2").shows(&["!Read the agent's log"]);
    let log = json!({"id": "T-2", "attempt": 1, "kind": "log", "from": 0, "text": "Thinking\n"});
    let report = json!({"machine": "laptop", "branch": "main", "workers": 1});
    site.api("crew_publish", json!({"run": "night", "report": report, "outputs": [log]}));
    let review = site.get("/inbox?workspace=blog&id=T-2@shop");
    site.get(&review.link("Read the agent's log")).shows(&["Thinking"]);
}

#[test]
fn a_review_shows_the_summary_the_check_and_the_diff_as_text() {
    full().get("/inbox?id=T-2").shows(&[
        "<strong>kept</strong>",
        "Check passed in 3s make test",
        "12 passed",
        "Changes: 2 files, +1 −1",
        "logo.png new binary",
        "<td></td><td>8</td>",
        "&lt;b&gt;<samp>U+202E</samp>",
        "!\u{202e}",
    ]);
}

#[test]
fn with_no_button_a_note_rejects_and_a_blank_one_is_asked_for() {
    let site = full();
    let blank = site.submit(&site.get("/inbox?id=T-2"), "inbox-reject", &[]);
    blank.is(400).shows(&["Say what should change", "aria-invalid"]);
    site.submit(&blank, "inbox-reject", &[("text", "No test")]).shows(&["Sent T-2 back"]);
    assert_eq!(last_comment(&site, "T-2"), "No test");
}

#[test]
fn other_work_than_was_shown_is_not_approved_and_the_note_is_kept() {
    let site = full();
    let seen = site.get("/inbox?id=T-2");
    site.api("todo_reject", json!({"id": "T-2"}));
    waiting::hand_in(&site.shop, "T-2", &DIFF.replace("pay.rs", "other.rs"));
    let approve = [("do", "inbox-approve"), ("text", "Lovely")];
    let refused = site.submit(&seen, "inbox-approve", &approve);
    refused.is(409).shows(&["other.rs", "Lovely</textarea>"]);
    assert_eq!(site.api("todo_get", json!({"id": "T-2"}))["waiting"], "review");
    site.submit(&refused, "inbox-approve", &approve).shows(&["Approved T-2"]);

    let unpinned = [("do", "inbox-resume"), ("home", "shop"), ("item", "T-3")];
    site.post("/inbox", &unpinned).is(400).shows(&["incomplete"]);
}

#[test]
fn a_refusal_is_told_even_if_its_item_has_gone() {
    let site = full();
    let seen = site.get("/inbox?id=T-2");
    site.api("todo_approve", json!({"id": "T-2"}));
    let refused = site.submit(&seen, "inbox-reject", &[("text", "No test")]);
    refused.is(409).shows(&[
        "T-2 has changed",
        "<pre>No test</pre>",
        "it is approved, and has yet to land",
    ]);
    assert_eq!(refused.link("Next item"), "/inbox?workspace=shop&id=T-1");
    assert_eq!(refused.link("Open it"), "/todos?workspace=shop&id=T-2");
}

#[test]
fn nothing_can_be_approved_while_its_diff_cannot_be_loaded() {
    let site = full().breaking("crew_output", Code::Unavailable);
    for page in ["/inbox?id=T-2", "/todos?id=T-2"] {
        site.get(page).shows(&["It broke", "!inbox-approve"]);
    }
}

#[test]
fn a_huge_diff_makes_a_small_page_from_which_every_line_can_be_reached() {
    let site = Site::new();
    site.add("Vendor it", json!({}));
    let file = |name: String, lines: usize| {
        let added = String::from_iter((0..lines).map(|line| format!("+{name}:{line};\n")));
        format!("diff --git a/{name} b/{name}\n@@ -0,0 +1,{lines} @@\n{added}")
    };
    let small = String::from_iter((0..130).map(|index| file(format!("small{index}"), 1)));
    waiting::hand_in(&site.shop, "T-1", &(file("big".into(), 9000) + &small));

    let mut page = site.get("/inbox?id=T-1");
    assert!(page.0.body().len() < 70_000, "{}", page.0.body().len());
    page.shows(&["131 files, +9,130", "!big:0;", "small0:0;", "!small60"]);
    let mut read = String::new();
    while page.0.body().contains("unread") {
        page = site.get(page.link(" line").split('#').next().unwrap());
        read += page.0.body();
    }
    assert_eq!(read.matches("<td>big:").count(), 9000);
    for words in ["Show 71 more files", "Show 11 more files"] {
        page = site.get(page.link(words).split('#').next().unwrap());
    }
    page.shows(&["small129:0;", "Earlier files"]);
    assert_eq!(page.link("small129"), "#file-130");
    site.get("/inbox?id=T-1&file=0&line=99999999").is(200);
}

#[test]
fn long_questions_are_opened_to_be_answered_and_keep_the_list_light() {
    let site = Site::new();
    let options = Vec::from_iter((0..10).map(|number| format!("Way {number} {}", "o".repeat(400))));
    for number in 1..=60 {
        site.add("Task", json!({}));
        let id = format!("T-{number}");
        site.api("todo_ask", json!({"id": id, "question": "Which way?", "options": options}));
    }
    let list = site.get("/inbox");
    list.shows(&["50 of 60", "!Way 9"]);
    assert!(list.0.body().len() < 60_000, "{}", list.0.body().len());
    site.get("/inbox?id=T-60").shows(&["Way 9"]);
}

#[test]
fn a_waiting_todos_page_has_the_same_controls_and_stays_on_it() {
    let site = full();
    site.get("/todos?id=T-2").shows(&["Changes: 2 files", "inbox-approve"]);
    site.get("/todos?id=T-3").shows(&["No libwebp", "inbox-resume", "inbox-cancel"]);
    let answered =
        site.submit(&site.get("/todos?id=T-1"), "inbox-answer", &[("text", "Warn them")]);
    assert_eq!(answered.address(), "/todos?workspace=shop&id=T-1");
    answered.shows(&["Answered T-1", "!inbox-answer"]);
}

#[test]
fn a_viewer_reads_their_own_workspaces_and_decides_nothing() {
    let site = full().with_role(Role::Viewer);
    site.get("/inbox?id=T-1").shows(&[
        "<title>(3) ",
        "Warn them",
        "a member has to",
        "!inbox-answer",
    ]);
    site.get("/inbox?id=T-2").shows(&["Only members can read", "!charge_once"]);
    site.get("/inbox?id=G-1@blog").shows(&["!Feed is empty"]);
}
