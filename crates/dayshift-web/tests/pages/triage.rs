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
        "made T-1",
    ]);
    ran.shows(&["Open TODOs from triage 1 T-1", "TODO T-1", "!Run now"]);
    assert_eq!(ran.link("<span class=\"id\">T-1"), "/todos?workspace=shop&id=T-1");
    site.get("/triage?all=on").shows(&["Triage queue 4", "triaged"]);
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
        asked.shows(&[question, "Report groups 4", " checked aria-label=\"Tick "]);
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
    let dismissed =
        site.submit(&site.get("/triage?id=G-2"), "dismiss", &[("reason", "On purpose")]);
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
