//! The check: what it sees, how work is batched, and who is blamed.

use super::project::{HELD_CHECK, NO_BAD_FILE, Project, assert_has};

#[test]
fn the_check_sees_exactly_what_lands_and_the_todo_is_not_done_before() {
    let project = Project::new();
    project
        .add("mark working; await moved; work; mkdir build; echo > build/ignored; tell complete");
    let check = format!("git rev-parse HEAD > ~/checked; ls > ~/seen; echo > litter; {HELD_CHECK}");
    let runner = project.start(&["--check", &check]);
    project.until_marked("working");
    project.land_by_hand("echo > later");
    project.mark("moved");
    project.until_marked("checking");
    assert_eq!(project.state("T-1"), "claimed");
    assert!(project.landed().is_empty());
    project.mark("go");
    runner.succeeds();
    assert_eq!(project.read("seen"), "T-1.txt\nlater\nshared.txt\n");
    assert_eq!(project.read("checked").trim(), project.sh("git rev-parse dayshift/landed"));
}

#[test]
fn a_branch_that_moves_during_the_check_is_checked_again() {
    let project = Project::new();
    project.add("work");
    let runner =
        project.start(&["--check", &format!("git rev-parse HEAD >> ~/checked; {HELD_CHECK}")]);
    project.until_marked("checking");
    project.land_by_hand("echo > later");
    project.mark("go");
    runner.succeeds();
    assert_eq!(project.files("dayshift/landed"), ".gitignore T-1.txt later shared.txt");
    assert_eq!(project.read("checked").lines().nth(1).unwrap(), project.tips()[0]);
}

#[test]
fn a_failed_check_goes_back_to_the_agent_with_its_output_and_its_work() {
    let project = Project::new();
    project.add("if [ $N = 1 ]; then work; echo > bad; commit Stale; else rm bad; fi");
    project.run(&["--check", NO_BAD_FILE]);
    assert_eq!(project.outcomes("T-1"), ["check_failed!", "done"]);
    assert_has(&project.read("T-1.2.prompt"), "found a bad file");
    assert_eq!(project.files("dayshift/landed"), ".gitignore T-1.txt shared.txt");
    assert_eq!(project.sh("git log --format=%s --grep Stale dayshift/landed --"), "");
    assert_eq!(project.branches(), "dayshift/landed main");
}

/// Eight TODOs, of which seven finish while the first one's check is held. Gives how many checks ran.
fn checks_for_eight(project: &Project, fifth: &str) -> usize {
    project.add("work");
    for number in 2..=8 {
        project.add(&format!("await checking; work; {}", if number == 5 { fifth } else { "" }));
    }
    let check = format!("echo >> ~/checks; {HELD_CHECK}; {NO_BAD_FILE}");
    let runner = project.start(&["--workers", "2", "--checks", "1", "--check", &check]);
    runner.until_queued(8);
    project.mark("go");
    runner.succeeds();
    assert_eq!(project.landed().len(), 8);
    project.read("checks").len()
}

#[test]
fn a_slow_check_holds_up_no_worker_and_what_waits_is_checked_together() {
    assert_eq!(checks_for_eight(&Project::new(), ""), 2);
}

#[test]
fn a_batch_that_fails_is_bisected_and_only_its_culprit_is_blamed() {
    let project = Project::new();
    checks_for_eight(&project, "if [ $N = 1 ]; then echo > bad; else rm bad; fi");
    for number in 1..=8 {
        let expected: &[&str] = if number == 5 { &["check_failed!", "done"] } else { &["done"] };
        assert_eq!(project.outcomes(&format!("T-{number}")), expected);
    }
    assert!(project.tips().iter().all(|tip| !project.files(tip).contains("bad")));
}

#[test]
fn work_that_passes_only_alone_never_lands_together() {
    let project = Project::new();
    project.add("work");
    project.add("if [ $N = 1 ]; then await checking; work; else rm T-2.txt; echo > other; fi");
    let check = format!("{HELD_CHECK}; ! ls T-1.txt T-2.txt");
    let runner = project.start(&["--workers", "2", "--check", &check]);
    runner.until_it_says(r#"["T-2"]"#);
    project.mark("go");
    runner.succeeds();
    assert_eq!(project.outcomes("T-1"), ["done"]);
    assert_eq!(project.outcomes("T-2"), ["check_failed!", "done"]);
}

#[test]
fn a_branch_that_already_fails_blames_no_todo_and_its_work_lands_later() {
    let project = Project::new();
    project.sh("echo > bad; commit Broken");
    project.add("work; echo Summed up");
    project.add("work");
    assert_has(&project.start(&["--check", NO_BAD_FILE]).fails(), "already fails its check");
    assert_eq!([project.outcomes("T-1"), project.outcomes("T-2")], [["unlanded"]; 2]);

    project.land_by_hand("rm bad");
    project.run(&["--check", NO_BAD_FILE]);
    assert_eq!(project.landed(), ["T-1", "T-2"]);
    assert_eq!([project.starts("T-1"), project.starts("T-2")], [1, 1]);
    assert_eq!(project.todo("get T-1")["summary"], "Summed up");
    assert!(project.todo("get T-2")["summary"].is_null());
}

#[test]
fn a_todo_that_mends_the_branch_lets_held_work_land() {
    let project = Project::new();
    project.sh("echo > bad; commit Broken");
    project.add("work");
    project.add("work");
    project.add("await held; rm bad");
    let runner = project.start(&["--check", NO_BAD_FILE]);
    runner.until_it_says("already fails its check");
    project.todo("update T-2 --status cancelled");
    project.mark("held");
    runner.succeeds();
    assert_eq!(project.landed(), ["T-3", "T-1"]);
    assert_eq!(project.outcomes("T-1"), ["done"]);
}

#[test]
fn a_check_that_breaks_for_an_outside_reason_blames_no_todo() {
    let project = Project::new();
    project.add("work");
    project.add_with("mark outage; work", &["Later", "--depends-on", "T-1"]);
    assert_has(&project.start(&["--check", "test ! -e ~/outage"]).fails(), "already fails");
    assert_eq!(project.outcomes("T-2"), ["unlanded"]);
}

#[test]
fn work_that_breaks_the_setup_is_blamed_and_the_next_agent_starts_without_it() {
    let project = Project::new();
    project.add("if [ $N = 1 ]; then echo > bad; else work; fi");
    project.run(&["--setup", NO_BAD_FILE, "--check", "true"]);
    assert_eq!(project.outcomes("T-1"), ["check_failed!", "done"]);
    assert_has(&project.read("T-1.2.prompt"), "The check's set-up exited with 1");
    assert_has(&project.files("dayshift/T-1-attempt-1"), "bad");
}

#[test]
fn a_check_that_cannot_be_run_ends_the_run_after_a_long_wait() {
    let project = Project::new();
    project.add("work");
    project.wrap_git("case $* in *'worktree add'*check-*) echo No space left >&2; exit 1;; esac");
    assert_has(&project.start(&["--check", "true"]).fails(), "No space left");
    assert_eq!(project.outcomes("T-1"), ["unlanded"]);
}
