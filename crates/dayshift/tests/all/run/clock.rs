//! Usage limits, and all else that says when agents start.

use std::time::Duration;

use dayshift_testing::eventually;
use serde_json::json;

use super::project::{Project, assert_has};
use super::runner::Runner;

/// Installs a stand-in for Claude Code, which always ends with this error.
fn refusing_claude(project: &Project, status: u16) {
    let result =
        json!({"type": "result", "is_error": true, "api_error_status": status, "result": "No"});
    project.install("claude", &format!("echo '{result}'; exit 1"));
}

#[test]
fn the_next_agent_takes_over_from_one_whose_limit_names_no_reset() {
    let project = Project::new();
    refusing_claude(&project, 429);
    for _ in 0..2 {
        project.add("work");
        project.run(&["--agent", "claude"]);
    }
    assert_eq!(project.outcomes("T-1"), ["limited", "done"]);
    assert_eq!(project.outcomes("T-2"), ["done"]);
}

#[test]
fn an_agent_that_is_not_signed_in_is_dropped_and_fails_no_todo() {
    let project = Project::new();
    refusing_claude(&project, 401);
    project.add("work");
    project.add("work");
    let mut alone = project.sandbox.command(&["run", "--agent", "claude"]);
    assert_has(&Runner::start(alone.current_dir(project.path("repo"))).fails(), "cannot work");
    project.run(&["--agent", "claude"]);
    assert_eq!(project.outcomes("T-1"), ["interrupted", "interrupted", "done"]);
    assert_eq!(project.outcomes("T-2"), ["done"]);
}

#[test]
fn a_usage_limit_holds_every_worker_until_its_reset_and_is_no_failure() {
    let project = Project::new();
    let started = "date +%s >> ~/started; work";
    project.add(&format!("if [ $N = 1 ]; then echo > half; limit 3; fi; await added; {started}"));
    let runner = project.start(&["--workers", "3"]);
    runner.until_it_says("usage limit until");
    project.add(started);
    project.mark("added");
    runner.succeeds();
    assert_eq!(
        [project.outcomes("T-1"), project.outcomes("T-2")].concat(),
        ["limited", "done", "done"]
    );
    let reset = project.read("reset");
    assert!(project.read("started").lines().all(|time| time >= reset.trim()));
    assert_has(&project.files("dayshift/T-1-attempt-1"), "half");
}

#[test]
fn a_usage_limit_outlasts_its_run() {
    let project = Project::new();
    project.add("limit 7200");
    project.add("work");
    for _ in 0..2 {
        assert_has(&project.run(&["--until", "in 1 hour"]), r#""reason":"limit""#);
    }
    assert_eq!([project.starts("T-1"), project.starts("T-2")], [1, 0]);
    assert!(project.attempts("T-2").is_empty());

    // With nothing left to do, there is no reset to wait for.
    project.todo("park T-1");
    project.todo("park T-2");
    project.run(&[]);
}

#[test]
fn a_limit_that_is_met_during_a_setup_keeps_that_agent_from_starting() {
    let project = Project::new();
    project.add("limit 7200");
    project.add("work");
    let setup = "case $(git branch --show-current) in
        *1) until [ -e ~/preparing ]; do sleep 0.02; done;;
        *2) touch ~/preparing; until [ -e ~/go ]; do sleep 0.02; done;; esac";
    let runner = project.start(&["--workers", "2", "--until", "in 1 hour", "--setup", setup]);
    runner.until_it_says("usage limit until");
    project.mark("go");
    runner.succeeds();
    assert_eq!(project.outcomes("T-2"), ["limited"]);
    assert_eq!(project.starts("T-2"), 0);
}

#[test]
fn a_reset_that_has_passed_still_makes_a_pause() {
    let project = Project::new();
    project.add("[ $N = 2 ] || limit -60; work");
    project.run(&[]);
    let attempts = project.attempts("T-1");
    let start =
        |place: usize| attempts[place]["start"].as_str().unwrap().parse::<jiff::Timestamp>();
    assert!(start(1).unwrap() >= start(0).unwrap() + Duration::from_secs(1));
}

#[test]
fn nothing_starts_after_until_and_what_runs_then_still_lands() {
    let project = Project::new();
    project.add("await late; work");
    project.add("work");
    let runner = project.start(&["--watch", "--until", "in 4 seconds"]);
    runner.until_it_says(r#""reason":"until""#);
    project.mark("late");
    runner.succeeds();
    assert_eq!(project.landed(), ["T-1"]);
    assert!(project.attempts("T-2").is_empty());
}

#[test]
fn nothing_starts_once_the_tokens_are_used() {
    let project = Project::new();
    for _ in 1..=3 {
        project.add("work; tell complete --tokens 600");
    }
    assert_has(&project.run(&["--watch", "--max-tokens", "1000"]), r#""reason":"budget""#);
    assert_eq!(project.landed(), ["T-1", "T-2"]);
    assert!(project.attempts("T-3").is_empty());
}

#[test]
fn only_the_label_is_worked_and_a_later_start_is_not_waited_for() {
    let project = Project::new();
    project.add("work");
    project.add_with("work", &["Chosen", "--labels", "night"]);
    project.add_with("work", &["Later", "--labels", "night", "--not-before", "in 2 days"]);
    project.run(&["--label", "night"]);
    assert_eq!(project.landed(), ["T-2"]);
}

#[test]
fn a_run_that_watches_starts_nothing_until_there_is_work() {
    let project = Project::new();
    // The workspace does not exist yet.
    project.run(&[]);
    let runner = project.start(&["--watch", "--setup", "echo >> ~/setups"]);
    runner.until_it_says("began");
    project.add_with("work", &["Soon", "--not-before", "in 2 seconds"]);
    runner.until_it_says("Landed on");
    runner.signal("INT");
    runner.succeeds();
    assert_eq!(project.read("setups"), "\n");
}

#[test]
fn a_lease_that_lapses_while_the_run_sleeps_loses_no_work() {
    let project = Project::new();
    project.add("work; mark working; await awake");
    let runner = project.start(&[]);
    project.until_marked("working");
    let database = rusqlite::Connection::open(project.path("dayshift.db")).unwrap();
    // It may be stopped in the middle of a write.
    eventually(|| {
        runner.signal("CONT");
        runner.signal("STOP");
        let sql = "UPDATE todos SET lease_expires = lease_expires - 3600000";
        database.execute(sql, []).is_ok()
    });
    eventually(|| project.outcomes("T-1") == ["lapsed!"]);
    runner.signal("CONT");
    eventually(|| project.outcomes("T-1") == ["live"]);
    project.mark("awake");
    runner.succeeds();
    assert_eq!(project.outcomes("T-1"), ["done"]);
    assert_eq!(project.landed(), ["T-1"]);
}
