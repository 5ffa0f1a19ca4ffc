use dayshift_api::Role;
use serde_json::json;

use crate::support::Site;

/// each in a group of its own. The last looks like the first.
fn reported() -> Site {
    let site = Site::new();
    let export = json!({
        "title": "Export drops the last invoice row",
        "body": "The spreadsheet export is short",
        "paths": ["export.rs"],
        "steps": "Click",
        "error_signature": "E42"
    });
    for report in [
        export,
        json!({"title": "Login loops"}),
        json!({"title": "Search crashes", "severity": "critical"}),
        json!({"title": "Last invoice row is missing from the spreadsheet export"}),
    ] {
        site.api("triage_report", report);
    }
    site
}

#[test]
fn four_lists_show_and_a_todo_opens_in_its_own_workspace() {
    let site = reported();
    let ran = site.submit(&site.get("/triage?id=G-2"), "run", &[]);
    ran.shows(&[
        "Ran 1 group: T-1",
        "Triage queue 3",
        "Report groups 3",
        "RUN-1 Login loops",
        "T-1 open",
    ]);
    ran.shows(&["Open TODOs from triage 1 T-1", "T-1 open", "!Run now"]);
    assert_eq!(ran.link("<span class=\"id\">T-1"), "/todos?workspace=shop&id=T-1");
    site.get("/triage?all=on").shows(&["Triage queue 4", "waiting", "G-2 T-1 open"]);
    site.get("/triage?id=RUN-1").shows(&["RUN-1 started just now", "Input", "In G-2"]);
    site.get("/triage?id=G-99").is(200).shows(&["role=\"alert\""]);
    let short = site.get("/triage?section=groups&rows=2");
    assert!(short.shows(&["2 of 3"]).link("Show more").ends_with("section=groups&rows=52"));
    site.submit(&short, "run-all", &[]).shows(&["Ran 3 groups", "!Run all"]);
}

#[test]
fn grouping_is_counted_first_and_can_be_undone() {
    for (query, question, told) in [
        (
            "ask=move&into=G-3&tick=R-1&tick=G-2",
            "Move 2 reports into G-3",
            "Moved 2 reports into G-3",
        ),
        (
            "ask=new&title=Both&tick=R-1&tick=R-2",
            "Move 2 reports into a new group, “Both”?",
            "into G-5",
        ),
        ("ask=consolidate&tick=G-4&tick=R-2", "Move 1 report into G-2", "Moved 1 report into G-2"),
    ] {
        let site = reported();
        let asked = site.get(&format!("/triage?{query}"));
        asked.shows(&[question, "Report groups 4", " disabled checked aria-label=\"Tick "]);
        let moved = site.submit(&asked, "group", &[]);
        assert_eq!(moved.is(200).address(), "/triage?workspace=shop");
        moved.shows(&[told, "!Report groups 4", "!id=\"question\""]);
        site.submit(&moved, "undo", &[]).shows(&["Undone", "Report groups 4"]);
    }
}

#[test]
fn a_question_with_no_good_answer_offers_no_button() {
    let site = reported();
    for (query, words) in [
        ("ask=move&tick=R-1", "Name the group"),
        ("ask=move&into=G-1&tick=R-1", "all in G-1 already"),
        ("ask=consolidate", "Tick some"),
    ] {
        site.get(&format!("/triage?{query}"))
            .is(200)
            .shows(&[words, "!aria-describedby=\"asked\""]);
    }
    for action in ["run", "dismiss", "group", "undo"] {
        site.post("/triage", &[("do", action)]).is(400).shows(&["Report groups 4"]);
    }
}

#[test]
fn a_lookalike_stands_beside_its_twin_and_can_take_it() {
    let site = reported();
    let page = site.get("/triage?id=G-4");
    page.shows(&[
        "% alike",
        "This one, G-4 waiting Last invoice row",
        "G-1 waiting Export drops",
        "E42",
        "Files export.rs",
    ]);
    site.submit(&site.get(&page.link("Merge into G-1")), "group", &[])
        .shows(&["merged", "Now G-1"]);
}

#[test]
fn a_dismissed_group_keeps_its_reason_and_can_run_again() {
    let site = reported();
    let asked = site.get(&site.get("/triage?id=G-2").link(">Dismiss"));
    asked.shows(&["Dismiss G-2, “Login loops”, with its 1 report?"]);
    let dismissed = site.submit(&asked, "dismiss", &[("reason", "On purpose")]);
    dismissed.shows(&["Dismissed 1 group", "On purpose", "Undo"]);
    site.submit(&dismissed, "retry", &[]).shows(&["Ran 1 group"]);
    site.post("/triage", &[("do", "run"), ("tick", "R-1"), ("tick", "G-3")])
        .shows(&["Ran 2 groups"]);
}

#[test]
fn a_viewer_has_nothing_to_tick() {
    let viewer = reported().with_role(Role::Viewer);
    let page = viewer.get("/triage?id=G-4&ask=consolidate&tick=G-1");
    page.is(200).shows(&["% alike", "!name=\"tick\"", "!Merge into", "!method=\"post\""]);
}

#[test]
fn a_ticked_report_is_never_dismissed_without_the_question() {
    let site = reported();
    site.api("triage_merge", json!({"groups": "G-1,G-4"}));
    site.post("/triage", &[("do", "dismiss"), ("tick", "R-1")]).is(400);
    let asked = site.get("/triage?ask=dismiss&tick=R-1");
    asked.shows(&["with its 2 reports?", "G-1 also holds 1 report that you did not tick"]);
    site.api("triage_run", json!({"group": "G-1"}));
    site.submit(&asked, "dismiss", &[]).is(409).shows(&["R-1, in G-1, has changed meanwhile"]);
    assert_eq!(site.api("todo_get", json!({"id": "T-1"}))["status"], "open");
}

#[test]
fn a_report_is_filed_found_read_whole_and_split_off() {
    let site = Site::new();
    let form = site.get(&site.get("/triage").link("File a report"));
    site.submit(&form, "report", &[("body", "Kept")]).is(400).shows(&["needs a title", ">Kept<"]);
    let body = format!("{} The end.", "The basket is empty. ".repeat(100));
    let typed =
        [("title", "Crash"), ("body", &body), ("severity", "high"), ("paths", "a.rs, b.rs")];
    site.submit(&form, "report", &typed).shows(&["R-1: Filed as new", "The end.", "a.rs, b.rs"]);
    for _ in 0..24 {
        site.api("triage_report", json!({"title": "Crash", "body": body}));
    }
    let group = site.get("/triage?id=G-1");
    site.get(&group.shows(&["!The end."]).link("Read all of R-1")).shows(&["The end."]);
    let all = site.get(&group.link("List all 25 reports"));
    site.get(&all.shows(&["20 of 25"]).link("Show more")).shows(&["R-2 Crash"]);
    site.get("/triage?q=zzzz").shows(&["Nothing here matches", "!Run all"]);
    site.get(&format!("/triage?q={}", "a+".repeat(40)))
        .shows(&["at most 32 words", "id=\"search\""]);
    let asked = site.get(&group.link("Split R-25 off"));
    site.submit(&asked, "group", &[]).shows(&["Moved 1 report into G-2"]);
}

#[test]
fn a_decision_made_by_command_is_undone_from_the_list() {
    let site = reported();
    site.get("/triage/decisions").shows(&["Nothing has been decided yet"]);
    site.api("triage_dismiss", json!({"groups": "G-2"}));
    let listed = site.with_role(Role::Member).get("/triage/decisions");
    listed.shows(&["D-1 Dismissed G-2 Login loops"]);
    site.with_role(Role::Member).submit(&listed, "undo", &[]).shows(&["Undone", "undone"]);
    site.get("/triage").shows(&["Report groups 4"]);
}
