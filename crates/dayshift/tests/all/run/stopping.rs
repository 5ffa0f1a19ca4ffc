//! Stopping a run, and taking a TODO away from it.

use dayshift_testing::{eventually, until_process_ends};

use super::project::{HELD_CHECK, Project, assert_has};

#[test]
fn one_interrupt_lets_what_has_begun_land_and_starts_no_more() {
    let project = Project::new();
    project.add("mark working; await go; work");
    project.add("work");
    let runner = project.start(&[]);
    project.until_marked("working");
    runner.signal("INT");
    runner.until_it_says("draining");
    project.mark("go");
    runner.succeeds();
    assert_eq!(project.landed(), ["T-1"]);
    assert!(project.attempts("T-2").is_empty());
    project.assert_tidy();
}

#[test]
fn a_second_interrupt_stops_at_once_and_keeps_all_work() {
    let project = Project::new();
    project.add("work");
    project.add("work; [ $N = 2 ] || hang");
    project.add("await checking; work; tell complete --summary Ready; hang");
    let mut runner =
        project.start(&["--workers", "3", "--check", &format!("echo $$ > ~/check; {HELD_CHECK}")]);
    project.until_marked("T-2.hangs");
    project.until_marked("T-3.hangs");
    runner.signal("INT");
    runner.until_it_says("draining");
    runner.signal("INT");
    eventually(|| runner.has_ended());
    for file in ["check", "T-2.pid", "T-3.pid"] {
        until_process_ends(&project.path(file));
    }
    let outcomes = ["T-1", "T-2", "T-3"].map(|id| project.outcomes(id)).concat();
    assert_eq!(outcomes, ["unlanded", "interrupted", "unlanded"]);
    assert_has(&project.files("dayshift/T-2"), "T-2.txt");
    project.assert_tidy();

    project.run(&[]);
    assert_eq!(project.landed(), ["T-1", "T-2", "T-3"]);
    assert_eq!(["T-1", "T-2", "T-3"].map(|id| project.starts(id)), [1, 2, 1]);
}

#[test]
fn a_stop_during_the_setup_is_no_failure() {
    let project = Project::new();
    project.add("work");
    let runner = project.start(&["--setup", HELD_CHECK]);
    project.until_marked("checking");
    runner.terminate();
    assert_eq!(project.outcomes("T-1"), ["interrupted"]);
}

#[test]
fn an_agent_whose_todo_is_taken_away_is_ended_and_its_work_is_kept() {
    let project = Project::new();
    for _ in 1..=3 {
        project.add("if [ $N = 1 ]; then work; hang; else tell ask Why; fi");
    }
    let runner = project.start(&["--workers", "3"]);
    for (id, verb) in [("T-1", "park"), ("T-2", "update --status cancelled"), ("T-3", "revoke")] {
        project.until_marked(&format!("{id}.hangs"));
        project.todo(&format!("{verb} {id}"));
        until_process_ends(&project.path(&format!("{id}.pid")));
    }
    runner.succeeds();
    assert!(project.landed().is_empty());
    for id in ["T-1", "T-2", "T-3"] {
        let branch = project.attempts(id)[0]["branch"].to_string();
        assert_has(&project.files(&branch), id);
    }
}

#[test]
fn a_lost_lease_cannot_land() {
    let project = Project::new();
    project.add("work");
    let runner = project.start(&["--check", HELD_CHECK]);
    project.until_marked("checking");
    // No event tells the run of this, so only the renewal before landing can.
    project.todo("claim T-1 --resume --agent sh");
    project.mark("go");
    runner.until_it_says("Its lease was lost");
    runner.terminate();
    assert!(project.landed().is_empty());
    assert_eq!(project.state("T-1"), "claimed");
    assert_has(&project.files("dayshift/T-1"), "T-1.txt");
}

#[test]
fn a_worktree_that_cannot_be_made_ends_the_run_and_blames_no_todo() {
    let project = Project::new();
    project.add("work");
    project.add("work");
    project.wrap_git("case $* in *'worktree add'*) echo No space left >&2; exit 1;; esac");
    assert_has(&project.start(&[]).fails(), "No space left");
    assert_eq!([project.outcomes("T-1"), project.outcomes("T-2")].concat(), ["interrupted"]);
}

#[test]
fn a_workspace_that_is_deleted_under_a_run_lands_nothing_and_keeps_the_work() {
    let project = Project::new();
    project.add("work; mark working; await never");
    let runner = project.start(&["--watch"]);
    project.until_marked("working");
    // So that it never hears of the parking.
    runner.signal("STOP");
    project.todo("park T-1");
    project.sandbox.ok(&["workspace", "delete", "shop"]);
    runner.signal("CONT");
    assert_has(&runner.fails(), "was deleted");
    assert!(project.landed().is_empty());
    assert_has(&project.files("dayshift/T-1"), "T-1.txt");
}
