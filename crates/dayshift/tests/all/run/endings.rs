//! What comes of each way in which an agent can end, and of the set-up before it.

use dayshift_testing::until_process_ends;
use serde_json::json;

use super::project::{Project, assert_has};
use crate::support::Sandbox;

fn changes_land_before_their_todo_is_done(project: &Project) {
    project.add_with("work; echo All went well", &["Uncommitted"]);
    project.add_with(
        "test -e T-1.txt && work && commit 'My own words'",
        &["Next", "--depends-on", "T-1"],
    );
    let both =
        "work; commit First; echo > more; tell complete --summary Mixed --tokens 7 --cost 0.5";
    project.add_with(both, &["Both", "--depends-on", "T-2"]);
    project.run(&["--workers", "3"]);

    assert_eq!(project.landed(), ["T-1", "T-2", "T-3"]);
    assert_eq!(
        project.files("dayshift/landed"),
        ".gitignore T-1.txt T-2.txt T-3.txt more shared.txt"
    );
    let message = |back| project.sh(&format!("git log -1 --format=%B dayshift/landed~{back}"));
    assert!(message(2).starts_with("Uncommitted\n\nAll went well\n\nDayshift"), "{}", message(2));
    assert!(message(1).starts_with("My own words\n\nDayshift"), "{}", message(1));
    assert!(message(0).starts_with("Both\n\nMixed\n\n- First\n\nDayshift"), "{}", message(0));
    let attempt = &project.attempts("T-3")[0];
    assert_eq!(attempt["commit"], project.sh("git rev-parse dayshift/landed"));
    assert_eq!([&attempt["tokens"], &attempt["cost"]], [&json!(7), &json!(0.5)]);
    assert_eq!(project.state("T-3"), "done");
    assert_eq!(project.todo("get T-3")["paths"], json!(["T-3.txt", "more"]));
    assert_eq!(project.branches(), "dayshift/landed main");
    project.assert_tidy();
}

#[test]
fn work_lands_committed_or_not_and_a_dependent_starts_from_it() {
    changes_land_before_their_todo_is_done(&Project::new());
}

#[test]
fn work_lands_on_postgres_too() {
    changes_land_before_their_todo_is_done(&Project::on(Sandbox::on_postgres()));
}

#[test]
fn no_change_is_a_failure_unless_the_agent_completes_or_asks() {
    let project = Project::new();
    project.add("[ $N = 1 ] || work");
    project.add("tell complete --summary 'It was right already'");
    project.add(
        "if [ $N = 1 ]; then work; tell ask 'Which colour?'; tell complete; else work; fi; true",
    );
    project.run(&["--workers", "3"]);
    assert_eq!(project.outcomes("T-1"), ["released!", "done"]);
    assert_has(&project.note("T-1", 1), "changed nothing");
    assert_eq!(project.todo("get T-2")["summary"], "It was right already");
    assert_eq!([project.state("T-2"), project.state("T-3")], ["done", "question"]);
    assert_eq!(project.landed(), ["T-1"]);
    assert_eq!(project.attempts("T-3")[0]["branch"], "dayshift/T-3");

    project.todo("answer T-3 Turquoise");
    project.run(&[]);
    assert_has(&project.read("T-3.2.prompt"), "Turquoise");
    assert_eq!(project.outcomes("T-3"), ["asked", "done"]);
}

#[test]
fn three_failures_park_a_todo_and_all_their_work_is_kept() {
    let project = Project::new();
    project.add(
        "echo $N > half
         case $N in 1) echo It broke >&2; exit 3;; 2) kill -9 $$;; 3) tell release --comment 'Too hard';; esac",
    );
    project.add_with("work", &["Dependent", "--depends-on", "T-1"]);
    project.run(&[]);
    assert_eq!(project.outcomes("T-1"), ["released!"; 3]);
    assert_eq!([project.state("T-1"), project.state("T-2")], ["parked", "dependencies"]);
    assert_has(&project.note("T-1", 1), "exited with 3. Its output ended:\n\n    It broke");
    assert_has(&project.note("T-1", 2), "SIGKILL");
    assert_eq!(project.note("T-1", 3), "Too hard");
    for (attempt, half) in project.attempts("T-1").iter().zip(["1", "2", "3"]) {
        assert_eq!(project.sh(&format!("git show {}:half", attempt["branch"])), half);
    }
    assert_has(&project.read("T-1.2.prompt"), "dayshift/T-1-attempt-1");
    assert!(project.landed().is_empty());
    project.assert_tidy();
}

#[test]
fn an_agent_that_hands_in_and_then_fails_lands_nothing() {
    let project = Project::new();
    project.add("case $N in 1) echo > first; tell complete; exit 1;; 2) echo soon maybe; exit 75;; esac; work");
    project.run(&[]);
    assert_eq!(project.outcomes("T-1"), ["released!", "released!", "done"]);
    assert_has(&project.note("T-1", 2), "must be a time");
    assert_eq!(project.files("dayshift/landed"), ".gitignore T-1.txt shared.txt");
}

#[test]
fn a_stuck_agent_is_ended_with_all_that_it_started() {
    let project = Project::new();
    project.add("if [ $N = 1 ]; then sleep 600 & echo $! > ~/child; hang; fi; work");
    project.run(&["--timeout", "3"]);
    assert_has(&project.note("T-1", 1), "timeout");
    until_process_ends(&project.path("child"));
    assert_eq!(project.outcomes("T-1"), ["released!", "done"]);
}

#[test]
fn what_the_setup_makes_is_there_for_agent_and_check_and_never_lands() {
    let project = Project::new();
    project.add("test -e prepared && work && echo mine > both");
    let setup = "echo > prepared; echo more >> shared.txt; [ -e both ] || echo theirs > both";
    project.run(&["--setup", setup, "--check", "test -e prepared"]);
    assert_eq!(project.files("dayshift/landed"), ".gitignore T-1.txt both shared.txt");
    assert_eq!(
        project.sh("git show dayshift/landed:shared.txt dayshift/landed:both"),
        "start\nmine"
    );

    project.add("work");
    project.run(&["--setup", "echo > prepared"]);
    project.add("work");
    project.run(&["--setup", "true"]);
    assert_eq!(
        project.files("dayshift/landed"),
        ".gitignore T-1.txt T-2.txt T-3.txt both shared.txt"
    );
}

#[test]
fn a_setup_that_keeps_failing_ends_the_run_and_blames_no_todo() {
    let project = Project::new();
    project.add("work");
    assert_has(&project.start(&["--setup", "echo No network; exit 2"]).fails(), "No network");
    assert_eq!(project.outcomes("T-1"), ["interrupted"; 3]);
    assert_eq!(project.starts("T-1"), 0);
    assert_eq!(project.branches(), "dayshift/landed main");
}

#[test]
fn a_worktree_is_clean_for_each_todo_whatever_the_last_agent_did() {
    let project = Project::new();
    let is_clean = "[ -z \"$(git status --porcelain --ignored)\" ] || mark dirty; work";
    project.add("work; mkdir build; echo > build/old");
    project.add(&format!("{is_clean}; git bisect start"));
    project.add(&format!("{is_clean}; git switch -qc elsewhere; commit Elsewhere; echo > .git"));
    project.add(is_clean);
    project.run(&[]);
    assert_eq!(project.landed(), ["T-1", "T-2", "T-3", "T-4"]);
    assert!(!project.path("dirty").exists());
    project.assert_tidy();

    project.add("work; mkdir build; echo > build/old");
    project.add("test -e build/old && work");
    project.run(&["--keep-ignored"]);
    assert_eq!(project.outcomes("T-6"), ["done"]);
}

#[test]
fn work_that_git_cannot_commit_is_moved_aside() {
    let project = Project::new();
    project.add("work; [ $N = 2 ] || git init -q inner");
    project.run(&[]);
    assert_has(&project.note("T-1", 1), "Its files are in");
    assert_eq!(project.sh("cat ~/kept/T-1.1.*/T-1.txt"), "T-1");
    assert_eq!(project.outcomes("T-1"), ["released!", "done"]);
}

#[test]
fn a_diff_that_is_too_long_is_cut_and_its_work_lands() {
    let project = Project::new();
    project.add("seq 500000 > numbers");
    project.run(&[]);
    assert_has(&project.sh("cat ~/logs/*/T-1.1.log"), "not kept whole");
    assert_eq!(project.sh("git show dayshift/landed:numbers | tail -1"), "500000");
}
