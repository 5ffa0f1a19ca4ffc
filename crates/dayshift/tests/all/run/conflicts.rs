//! Work that meets other work.

use serde_json::json;

use super::project::{HELD_CHECK, Project, assert_has};
use super::runner::Runner;

/// Runs a TODO whose first attempt does `first`, while a person lands `by_hand`.
fn collide(first: &str, by_hand: &str, later: &str) -> Project {
    let project = Project::new();
    project
        .add(&format!("if [ $N = 1 ]; then mark working; await moved; {first}; else {later}; fi"));
    // From a folder inside the repository, where git would name files another way.
    project.sh("mkdir inside");
    let runner = Runner::start(project.command(&[]).current_dir(project.path("repo/inside")));
    project.until_marked("working");
    project.land_by_hand(by_hand);
    project.mark("moved");
    runner.succeeds();
    project
}

#[test]
fn a_conflict_goes_back_to_the_agent_with_the_rest_of_its_work_and_is_no_failure() {
    let mine = "echo mine >> shared.txt";
    let later = format!("[ $N = 2 ] || {mine}");
    let project = collide(&format!("work; {mine}"), "echo theirs >> shared.txt", &later);
    assert_eq!(project.outcomes("T-1"), ["conflict", "released!", "done"]);
    assert!(project.note("T-1", 1).ends_with("in shared.txt"));
    assert_has(&project.note("T-1", 2), "did not make the changes that conflicted");
    assert_has(&project.read("T-1.2.prompt"), "shared.txt");
    assert_eq!(project.sh("git show dayshift/landed:shared.txt"), "start\ntheirs\nmine");
    assert_eq!(project.files("dayshift/landed"), ".gitignore T-1.txt shared.txt");
}

#[test]
fn a_file_that_was_deleted_or_became_a_folder_conflicts_too() {
    let first = "work; echo mine >> shared.txt; echo > place";
    let by_hand = "rm shared.txt; mkdir place; echo > place/file";
    let project = collide(first, by_hand, "tell complete");
    assert_eq!(project.outcomes("T-1"), ["conflict", "done"]);
    assert_eq!(project.files("-r dayshift/landed"), ".gitignore T-1.txt place/file");
}

#[test]
fn a_folder_that_was_split_conflicts_with_a_new_file_in_it() {
    let project = Project::new();
    project.sh("mkdir old; seq 10 > old/a; seq 20 40 > old/b; commit Folder");
    project.add("if [ $N = 1 ]; then mark working; await moved; echo > old/new; else work; fi");
    let runner = project.start(&[]);
    project.until_marked("working");
    project.land_by_hand("mkdir left right; mv old/a left; mv old/b right");
    project.mark("moved");
    runner.succeeds();
    assert_eq!(project.outcomes("T-1"), ["conflict", "done"]);
    assert_has(&project.files("-r dayshift/landed"), "T-1.txt left/a");
}

#[test]
fn work_that_has_landed_by_another_way_makes_no_empty_commit() {
    let project = collide("echo > same", "echo > same", "false");
    assert_eq!(project.outcomes("T-1"), ["done"]);
    assert_eq!(project.sh("git log --format=%s dayshift/landed --"), "By hand\nStart");
    assert_eq!(project.branches(), "dayshift/landed main");
}

#[test]
fn a_conflict_with_work_that_never_lands_sends_nothing_back() {
    let project = Project::new();
    project.add("if [ $N = 1 ]; then echo bad > shared.txt; else await never; fi");
    project.add("await checking; echo good > shared.txt");
    let check = format!("{HELD_CHECK}; ! grep bad shared.txt");
    let runner = project.start(&["--workers", "2", "--check", &check]);
    runner.until_queued(2);
    project.mark("go");
    runner.until_it_says("Landed on");
    runner.terminate();
    assert_eq!(project.outcomes("T-2"), ["done"]);
}

#[test]
fn files_that_an_attempt_touches_keep_other_todos_away() {
    let project = Project::new();
    project.add_with("echo one >> shared.txt", &["First", "--paths", "docs"]);
    let runner = project.start(&["--workers", "2", "--check", HELD_CHECK]);
    project.until_marked("checking");
    assert_eq!(project.todo("get T-1")["paths"], json!(["docs", "shared.txt"]));
    project.add_with("echo two >> shared.txt", &["Overlaps", "--paths", "shared.txt"]);
    project.add("work");
    runner.until_queued(2);
    assert_eq!([project.starts("T-2"), project.starts("T-3")], [0, 1]);
    project.mark("go");
    runner.succeeds();
    assert_eq!(project.outcomes("T-2"), ["done"]);
}

#[test]
fn a_todo_that_is_reopened_gets_new_work() {
    let project = Project::new();
    project.add("echo $N > count");
    project.run(&[]);
    project.todo("update T-1 --status open");
    project.run(&[]);
    assert_eq!(project.landed(), ["T-1", "T-1"]);
    assert_eq!(project.sh("git show dayshift/landed:count"), "2");
}

#[test]
fn a_branch_that_has_an_attempts_name_is_never_overwritten() {
    let project = Project::new();
    project.sh(
        "git switch -qc dayshift/T-1; echo > mine; commit Mine; git branch dayshift/T-1-earlier
         git branch dayshift/T-3 main; git switch -qc dayshift/T-2 main",
    );
    for _ in 1..=3 {
        project.add("work");
    }
    project.run(&[]);
    assert_eq!(project.files("dayshift/landed"), ".gitignore T-1.txt T-2.txt T-3.txt shared.txt");
    assert_has(&project.files("dayshift/T-1-earlier-2"), "mine");
    assert_eq!(project.sh("git log --format=%s; git branch --show-current"), "Start\ndayshift/T-2");
}
