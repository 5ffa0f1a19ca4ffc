//! Work that a person sees before it lands.

use dayshift_testing::eventually;
use serde_json::json;

use super::project::{HELD_CHECK, NO_BAD_FILE, Project, assert_has};

#[test]
fn reviewed_work_passes_first_and_lands_only_once_approved() {
    let project = Project::new();
    project.add("if [ $N = 1 ]; then work; echo > bad; else rm bad; fi");
    project.add_with("test -e T-1.txt && tell complete", &["Next", "--depends-on", "T-1"]);
    let flags = ["--review", "--check", NO_BAD_FILE];
    project.run(&flags);
    assert_eq!(project.outcomes("T-1"), ["check_failed!", "submitted"]);
    assert_eq!([project.state("T-1"), project.state("T-2")], ["review", "dependencies"]);
    assert!(project.landed().is_empty());

    project.todo("approve T-1");
    assert_eq!([project.state("T-1"), project.state("T-2")], ["open", "dependencies"]);
    // What is added to the branch afterwards was not approved.
    project.sh("git switch -q dayshift/T-1; echo > unseen; commit Unseen; git switch -q main");
    project.run(&flags);
    assert_eq!(project.files("dayshift/landed"), ".gitignore T-1.txt shared.txt");
    assert_eq!([project.state("T-1"), project.state("T-2")], ["done", "review"]);
    assert_eq!(project.starts("T-1"), 2);
    assert_has(&project.files("dayshift/T-1"), "unseen");
}

#[test]
fn a_run_that_can_do_nothing_points_to_what_an_earlier_one_left_for_you() {
    let project = Project::new();
    project.add("work");
    project.run(&["--review"]);
    let mut again = project.sandbox.command(&["run", "--", "true"]);
    let said = again.current_dir(project.path("repo")).output().unwrap().stdout;
    assert_has(
        str::from_utf8(&said).unwrap(),
        "0 done. 1 for you from before. See dayshift status",
    );
}

#[test]
fn no_plain_agent_can_finish_a_todo_whose_approved_work_has_not_landed() {
    let project = Project::new();
    project.add("work");
    project.run(&["--review"]);
    project.todo("approve T-1");
    assert!(project.todo("claim")["todo"].is_null());
    assert_has(&project.sandbox.refused(&["todo", "claim", "T-1"]), "once its work has landed");
    let refusal = project.sandbox.stdio(&[]).call("todo_complete", json!({"id": "T-1"}));
    assert_has(&refusal.unwrap_err().to_string(), "once its work has landed");
    // A person may have merged it by hand.
    project.todo("complete T-1");
    assert_eq!(project.state("T-1"), "done");
}

#[test]
fn rejected_work_goes_back_with_the_reason_under_the_workspaces_rule() {
    let project = Project::new();
    let runner = project.start(&["--watch"]);
    runner.until_it_says("began");
    project.sandbox.ok(&["workspace", "update", "--review"]);
    project.add("echo $N >> count");
    runner.until_it_says("Waits for review");
    project.todo("reject T-1 Unreadable");
    eventually(|| project.outcomes("T-1") == ["rejected", "submitted"]);
    assert_has(&project.read("T-1.2.prompt"), "Unreadable");
    project.todo("approve T-1");
    runner.until_it_says("Landed on");
    assert_eq!(project.state("T-1"), "done");
    assert_eq!(project.sh("git show dayshift/landed:count"), "1\n2");
    runner.terminate();
}

#[test]
fn work_stops_when_too_much_waits_for_review_and_a_question_does_not_count() {
    let project = Project::new();
    project.add("tell ask Why");
    for _ in 2..=6 {
        project.add("work");
    }
    let flags = ["--review", "--workers", "4", "--max-waiting", "2"];
    let states = || [2, 3, 4, 5, 6].map(|number| project.state(&format!("T-{number}")));
    assert_has(&project.run(&flags), r#""reason":"waiting""#);
    assert_eq!(states(), ["review", "review", "open", "open", "open"]);
    project.todo("approve T-2");
    project.run(&flags);
    assert_eq!(states(), ["done", "review", "review", "open", "open"]);
}

#[test]
fn approved_work_that_conflicts_is_done_and_reviewed_again() {
    let project = Project::new();
    project.add("echo mine >> shared.txt");
    project.run(&["--review"]);
    project.land_by_hand("echo theirs >> shared.txt");
    project.todo("approve T-1");
    project.run(&["--review"]);
    assert_eq!(project.outcomes("T-1"), ["approved", "conflict", "submitted"]);
    assert!(project.landed().is_empty());
}

#[test]
fn approved_work_that_is_not_in_the_repository_is_done_again() {
    let project = Project::new();
    project.add("work");
    project.add("work");
    project.run(&["--review"]);
    project.todo("approve T-1");
    project.todo(&format!("annotate T-1 --attempt 1 --commit {}", "1".repeat(40)));
    project.run(&["--review", "--max-waiting", "1"]);
    assert_has(&project.note("T-1", 2), "not in this repository");
    assert_eq!(project.todo("claim")["todo"]["id"], "T-1");
}

#[test]
fn an_agents_wish_for_review_outlasts_a_stop() {
    let project = Project::new();
    project.add("work; tell complete --review");
    let runner = project.start(&["--check", HELD_CHECK]);
    project.until_marked("checking");
    runner.terminate();
    project.run(&[]);
    assert_eq!(project.state("T-1"), "review");
    assert!(project.landed().is_empty());
}
