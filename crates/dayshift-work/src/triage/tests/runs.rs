use std::time::Duration;

use dayshift_api::triage::Severity;
use dayshift_api::work::Priority;
use dayshift_api::{Code, Result};
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::assert_says;
use crate::testing::store::{Store, column, on_both_databases};
use crate::triage::group::Group;
use crate::triage::todos::priority;
use crate::{Service, TriageRuns};

on_both_databases!(
    a_run_makes_one_todo_with_the_evidence_and_links_both_ways,
    the_due_date_is_in_the_workspaces_working_time,
    bad_deadlines_are_refused,
    a_group_runs_when_it_is_quiet_or_has_waited_long_enough,
    new_settings_reach_the_groups_that_wait,
    a_group_that_is_due_either_way_keeps_its_time,
    a_wait_that_began_under_a_clock_that_ran_ahead_begins_again,
    a_call_under_a_clock_that_is_behind_cuts_no_wait_short,
    one_broken_workspace_holds_up_no_other,
    racing_runs_make_one_todo,
);

#[test]
fn priority_rises_with_the_count() {
    use Priority::{Critical, High, Low, Medium};
    for (severity, expected) in [
        (Severity::Low, [Low, Medium, Medium, High]),
        (Severity::Medium, [Medium, High, High, High]),
        (Severity::High, [High, High, High, Critical]),
        (Severity::Critical, [Critical; 4]),
    ] {
        let at = |reports| priority(&Group { severity, reports, ..Group::default() });
        assert_eq!([2, 3, 9, 10].map(at), expected);
    }
}

fn a_run_makes_one_todo_with_the_evidence_and_links_both_ways(store: &Store) {
    assert_has(&store.run_all(), &json!({"runs": [], "waiting": 0}));
    let first = json!({
        "title": "Export drops rows", "body": "```\nunclosed", "component": "export", "reporter": "ada",
        "paths": ["src/a.rs", "odd`name"], "error_signature": "E ``` 1", "steps": "Export it", "todo": "T-7",
    });
    store.report_with("a", first);
    for body in ["", "", "x".repeat(100_000).as_str(), "fourth"] {
        store.report_with("a", json!({"body": body, "severity": "low"}));
    }
    let run = json!({"id": "RUN-1", "group": "G-1", "status": "finished", "result": "todo", "todo": "T-1"});
    assert_has(&store.run_all(), &json!({"runs": [run], "waiting": 0}));

    let todo = store.get("T-1");
    assert_has(&todo, &json!({"title": "Export drops rows", "priority": "high", "group": "G-1"}));
    for part in [
        "From triage group G-1: 5 reports, severity medium.",
        "Components: `export`\n\nPaths: `` odd`name ``, `src/a.rs`",
        "## R-1: Export drops rows (by ada, during T-7)\n\n```\nunclosed\n````\n\n````\nE ``` 1\n````\n\nTo reproduce:\n\nExport it",
        "xx…\n\n## Also reported\n\n- R-3: a (by local)\n- R-5: a (by local)",
    ] {
        assert!(todo["body"].as_str().unwrap().contains(part), "{part}");
    }
    store.group_has(
        "G-1",
        json!({"status": "triaged", "todo": "T-1", "todo_status": "open", "run": "RUN-1"}),
    );
    let history = store.detail("RUN-1")["run"].take();
    let text =
        |field: &str| serde_json::from_str::<Value>(history[field].as_str().unwrap()).unwrap();
    assert_has(&text("input"), &json!({"run": "RUN-1", "group": {"report_count": 5}}));
    assert_eq!(text("output"), json!({"result": "todo", "priority": "high"}));

    assert_eq!(store.run_all()["runs"], json!([]));
    let again = store.ok("triage_run", json!({"group": "G-1"}));
    assert_has(&again, &json!({"runs": [run]}));
    assert_says(&again["warnings"], "already has its TODO");
    let events = store.happened("triage.run_started,triage.run_ended,todo.*");
    assert_eq!(events, "triage.run_started todo.created triage.run_ended");
}

fn the_due_date_is_in_the_workspaces_working_time(store: &Store) {
    let defaults =
        json!({"critical": "4 business hours", "low": "20 business days", "has_command": false});
    assert_has(&store.ok("triage_settings", json!({})), &defaults);
    // It is half past four on a Wednesday there, and Friday is off.
    store.ok("workspace_update", json!({"timezone": "Europe/Berlin", "holidays": ["2026-03-06"]}));
    store.ok(
        "triage_configure",
        json!({"medium": "In 1 working DAY", "low": "none", "critical": "10 working h"}),
    );
    let changed = json!({"critical": "10 business hours", "high": "2 business days", "medium": "1 business day", "low": "none"});
    assert_has(&store.ok("triage_settings", json!({})), &changed);
    let due = |severity| {
        store.report_with(severity, json!({"severity": severity}));
        store.get(store.run_all()["runs"][0]["todo"].as_str().unwrap())["due"].take()
    };
    assert_eq!(due("critical"), "2026-03-09T10:30:45+01:00");
    assert_eq!(due("high"), "2026-03-09T23:59:59+01:00");
    assert_eq!(due("medium"), "2026-03-05T23:59:59+01:00");
    assert_eq!(due("low"), json!(null));

    store.sql(r#"UPDATE workspaces SET working_time = '{"holiday_calendar":"gone"}'"#);
    store.reports("late");
    let ran = store.run_all();
    assert_has(&ran, &json!({"runs": [{"todo": "T-5"}]}));
    assert_says(&ran["warnings"], "No due date was set");
}

fn bad_deadlines_are_refused(store: &Store) {
    for text in [
        "soon",
        "0 days",
        "1001 days",
        "-1 days",
        "1.5 hours",
        "143 weeks",
        "2 business weeks",
        "2 long days",
        "3",
    ] {
        store.refuses("triage_configure", json!({"high": text}), Code::InvalidArgument, "(high)");
    }
    store.ok("triage_configure", json!({"high": "2 working days"}));
    assert_eq!(store.happened("*"), "");
}

/// Does once what a worker does every second.
fn start_due(service: &Service) -> Result<bool> {
    TriageRuns::new(service).start_due(Duration::from_millis(40))
}

fn todos_after(store: &Store, seconds: i64) -> String {
    store.advance(seconds);
    assert!(!start_due(&store.service).unwrap() || !start_due(&store.service).unwrap());
    column(&store.ok("todo_list", json!({}))["items"], "title")
}

fn a_group_runs_when_it_is_quiet_or_has_waited_long_enough(store: &Store) {
    assert_eq!(todos_after(store, 0), "");
    store.reports("quiet busy");
    assert_eq!(todos_after(store, 299), "");
    for _ in 0..5 {
        store.reports("busy");
        assert_eq!(todos_after(store, 299), "quiet");
    }
    store.reports("busy");
    assert_eq!(todos_after(store, 5), "quiet");
    assert_eq!(todos_after(store, 1), "busy quiet");
    assert_eq!(store.get("T-1")["created_by"], "dayshift");
}

fn new_settings_reach_the_groups_that_wait(store: &Store) {
    store.reports("a");
    store.advance(100);
    store.reports("a");
    for (settings, runs_at) in [
        (json!({"quiet_seconds": 15}), "2026-03-04T15:32:40.123Z"),
        (json!({"max_wait_seconds": 105}), "2026-03-04T15:32:30.123Z"),
    ] {
        store.ok("triage_configure", settings);
        store.group_has("G-1", json!({"runs_at": runs_at}));
    }
    store.ok("triage_configure", json!({"automatic": false}));
    store.reports("b");
    assert_eq!(todos_after(store, 86_400), "");
    store.ok("triage_configure", json!({"automatic": true}));
    assert_eq!(todos_after(store, 0), "a b");
    assert_eq!(store.happened("triage.configured").split(' ').count(), 4);
}

fn a_group_that_is_due_either_way_keeps_its_time(store: &Store) {
    store.reports("old");
    let runs_at = |settings| {
        store.ok("triage_configure", settings);
        store.detail("G-1")["group"]["runs_at"].take()
    };
    let first = runs_at(json!({}));
    store.advance(600);
    assert_eq!(runs_at(json!({"quiet_seconds": 600})), first);
    assert_ne!(runs_at(json!({"quiet_seconds": 601})), first);
    assert_eq!(runs_at(json!({"quiet_seconds": 300})), first);
    assert_eq!(runs_at(json!({"automatic": false})), Value::Null);
    assert_eq!(runs_at(json!({"automatic": true})), first);
}

fn a_wait_that_began_under_a_clock_that_ran_ahead_begins_again(store: &Store) {
    for (ahead, bug, todos) in [(3600, "a", "a"), (365 * 86_400, "b", "a b")] {
        store.advance(ahead);
        store.reports(bug);
        let before = todos_after(store, -ahead);
        assert_eq!(todos_after(store, 299), before);
        assert_eq!(todos_after(store, 1), todos);
    }
    // Here no event shows that the clock was wrong.
    store.reports("c");
    store.sql("UPDATE triage_groups SET run_at = run_at + 31536000000");
    assert_eq!(todos_after(store, 0), "a b");
    assert_eq!(todos_after(store, 300), "a b c");
}

fn a_call_under_a_clock_that_is_behind_cuts_no_wait_short(store: &Store) {
    for (behind, bug, todos) in [(120, "a", "a"), (7200, "b", "a b")] {
        store.reports(bug);
        let before = todos_after(store, -behind);
        assert_eq!(todos_after(store, behind), before);
        assert_eq!(todos_after(store, 299), before);
        assert_eq!(todos_after(store, 1), todos);
    }
}

fn one_broken_workspace_holds_up_no_other(store: &Store) {
    store.report_with("a", json!({"workspace": "broken"}));
    store.reports("b");
    store.sql("UPDATE workspaces SET timezone = 'Mars/Base' WHERE name = 'broken'");
    store.advance(300);
    assert_eq!(start_due(&store.service).unwrap_err().code, Code::Unavailable);
    assert_eq!(store.ids(json!({})), "T-1");
}

fn racing_runs_make_one_todo(store: &Store) {
    store.reports("a");
    store.advance(300);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| store.other_process(|_| {}).ok("triage_run", json!({"group": "G-1"})));
            scope.spawn(|| start_due(&store.other_process(|_| {}).service).unwrap());
        }
    });
    assert_eq!(
        store.happened("triage.run_started,todo.created"),
        "triage.run_started todo.created"
    );
}

#[test]
fn a_long_queue_is_run_over_several_calls() {
    let store = Store::sqlite();
    store.reports(&(0..301).map(|bug| bug.to_string()).collect::<Vec<_>>().join(" "));
    let first = store.run_all();
    assert_says(&first["warnings"], "run this again");
    assert_eq!(
        first["runs"].as_array().unwrap().len() as u64 + first["waiting"].as_u64().unwrap(),
        301
    );
    while start_due(&store.service).unwrap() {}
    assert_eq!(store.ok("todo_list", json!({}))["total"], 301);
}
