//! The pages that only show: the overview, requirements and time.

use serde_json::json;

use crate::support::Site;

#[test]
fn an_empty_page_says_what_to_do_next() {
    let site = Site::new();
    for (page, words) in [
        ("/overview", "run dayshift demo to see agents at work"),
        ("/overview", "No TODO was opened or finished"),
        ("/todos", "Add a TODO"),
        ("/todos?q=anything", "Clear the filters"),
        ("/todos/board", "Nothing is ready."),
        ("/todos/graph", "name what it depends on"),
        ("/triage", "Agents file the bugs that they run into"),
        ("/requirements", "New requirement"),
        ("/requirements/matrix?kind=testing", "No requirement matches"),
        ("/settings", "Nobody has been added"),
    ] {
        site.get(page).is(200).shows(&[words]);
    }
}

#[test]
fn the_overview_has_leases_dates_activity_and_a_chart() {
    let site = Site::new();
    site.add("Held", json!({}));
    site.api("todo_claim", json!({"agent": "builder", "lease_seconds": 600}));
    site.add("Late", json!({"due": "2026-03-01"}));
    for _ in 0..21 {
        site.add("Soon", json!({"due": "tomorrow"}));
    }
    site.api("todo_complete", json!({"id": "T-3"}));
    site.add("Soon", json!({"due": "tomorrow"}));
    site.api("workspace_update", json!({"holiday_calendar": "US"}));
    let page = site.get("/overview");
    page.shows(&[
        "Ready 22 Claimed 1 Waiting 0 Overdue 1 Done 1",
        "Agents at work 1 T-1 Held builder 10m left",
        "Overdue 1 T-2 Late 2d overdue",
        "Due this week 21 T-4 Soon tomorrow",
        "20 of 21 All TODOs",
        "24 opened 1 finished Last 14 days 0 20 40",
        "3 Mar 0 0 4 Mar 24 1",
        "builder took T-1 Held just now",
        "changed the workspace",
    ]);
    assert_eq!(page.link("builder took"), "/todos?workspace=shop&id=T-1");
    assert_eq!(page.link(">Overdue<"), "/todos?workspace=shop&only=overdue");
}

#[test]
fn requirements_are_a_list_a_matrix_and_files() {
    let site = Site::new();
    let criteria = json!([
        {"text": "It is quick", "evidence": "bench.py", "met": true},
        {"text": "It is kind"},
    ]);
    let login = json!({
        "id": "FR-1",
        "title": "Log in",
        "body": "*Once*",
        "scope": "Web",
        "acceptance_criteria": criteria
    });
    site.api("requirement_save", login);
    site.api(
        "requirement_save",
        json!({"id": "TEST-1", "kind": "testing", "title": "Try", "links": ["FR-1"]}),
    );
    site.add("Build it", json!({"requirements": ["FR-1"]}));
    let page = site.get("/requirements?id=FR-1");
    page.shows(&[
        "<em>Once</em>",
        "Scope Web",
        "met It is quick bench.py",
        "not met It is kind No evidence",
    ]);
    assert_eq!(page.link(">T-1"), "/todos?workspace=shop&id=T-1");
    site.get("/requirements?id=TEST-1&kind=testing")
        .shows(&["!id=\"row-FR-1\"", "!Acceptance criteria"]);
    site.get("/requirements?q=lo").shows(&["Log in", "!Try"]);
    site.get("/requirements?id=FR-9").is(200).shows(&["Log in", "role=\"alert\""]);
    site.get("/requirements/matrix")
        .shows(&["Log in Functional TEST-1 1 of 2", "Testing FR-1 None given"]);

    for (link, name, start) in [
        ("Traceability matrix as Markdown", "matrix.md", "# Traceability matrix"),
        ("Everything as HTML", "all.html", "<!DOCTYPE html>"),
    ] {
        let file = site.get(&page.link(link));
        let disposition = format!("attachment; filename=\"shop-requirements-{name}\"");
        assert_eq!(file.is(200).header("content-disposition"), disposition);
        assert!(file.0.body().starts_with(start) && file.0.body().contains("Log in"));
    }
    site.get("/requirements/download?document=poem").is(400).shows(&["no such document"]);
}

#[test]
fn time_answers_what_its_address_asks() {
    let site = Site::new();
    for (query, words) in [
        ("", "UTC 15:30 Wed 4 Mar"),
        ("", "Thursday 5 March 2026 00:30 in Asia/Tokyo"),
        ("time=2026-07-01+09:00&in=Berlin&to=New+York", "1 July 2026 03:00 in America/New_York"),
        ("to=Qqqzzz", "class=\"error\""),
        ("start=2026-07-01&end=2026-07-07&calendar=US", "4 business days"),
        (
            "places=London,New+York&day=2026-03-05",
            "Thu 14:00-17:00 Thu 14:00-17:00 Thu 09:00-12:00",
        ),
        ("places=London,New+York&day=2026-03-05", "title=\"14:30, on offer\""),
        ("places=London,New+York&day=2026-03-05", "title=\"09:00, at work\""),
        ("places=Tokyo,London,Denver", "There is no shared window"),
        ("minutes=long", "must be a whole number"),
    ] {
        site.get(&format!("/time?{query}")).is(200).shows(&[words]);
    }
}

#[test]
fn every_page_has_back_and_the_workspace_picker() {
    let site = Site::new();
    let is_page = |path: &&str| !["/", "/todos/due", "/requirements/download"].contains(path);
    for path in dayshift_web::PATHS.iter().copied().filter(is_page).chain(["/nowhere"]) {
        site.get(path).shows(&[r#"id="back""#, r#"id="workspace""#, r#"id="picker""#]);
    }
}
