//! What the next run makes of a `kill -9`.

use dayshift_testing::until_process_ends;

use super::project::{HELD_CHECK, Project, assert_has};
use super::runner::Runner;

#[test]
fn the_next_run_keeps_what_a_killed_runs_agents_had_done_and_said() {
    let project = Project::new();
    project.add("work; [ $N = 2 ] || { echo > first-try; hang; }");
    project.add("work; tell complete --summary Ready; hang");
    project.add("tell complete; hang");
    project.add("work; tell ask Why; hang");
    project.add("work; [ $N = 2 ] || { tell release --comment 'Try the other way'; hang; }");
    project.add("work; [ $N = 2 ] || { git init -q inner; hang; }");
    let ids = ["T-1", "T-2", "T-3", "T-4", "T-5", "T-6"];
    let runner = project.start(&["--workers", "6"]);
    ids.iter().for_each(|id| project.until_marked(&format!("{id}.hangs")));
    runner.kill();
    ids.iter().for_each(|id| until_process_ends(&project.path(&format!("{id}.pid"))));

    project.run(&[]);
    let outcomes = ids.map(|id| project.outcomes(id).join(" "));
    let again = "interrupted done";
    assert_eq!(outcomes, [again, "done", "done", "asked", again, again]);
    assert_has(&project.read("T-1.2.prompt"), "dayshift/T-1-attempt-1");
    assert_has(&project.files("dayshift/T-1-attempt-1"), "first-try");
    assert_has(&project.files("dayshift/T-4"), "T-4.txt");
    assert_has(&project.note("T-5", 1), "Try the other way");
    assert_eq!(project.sh("cat ~/kept/T-6.1.*/T-6.txt"), "T-6");
    assert_eq!(project.landed().len(), 4);
    project.assert_tidy();
}

/// A run that is killed when it has moved the branch, and has not recorded that.
fn killed_after_the_move() -> Project {
    let project = Project::new();
    project.add("echo again >> shared.txt; mark worked");
    project.wrap_git(
        "case $* in *update-ref*dayshift/landed*) [ -e ~/worked ] && mkdir ~/killed 2>/dev/null &&
           { $REAL \"$@\"; kill -9 $PPID; exit; };; esac",
    );
    // Landed work must be found whatever date the user's commits are given.
    Runner::start(project.command(&[]).env("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z"))
        .ends_with(None);
    assert_eq!(project.landed(), ["T-1"]);
    assert_eq!(project.state("T-1"), "claimed");
    project.land_by_hand("echo later >> shared.txt");
    project
}

#[test]
fn a_kill_between_moving_the_branch_and_recording_it_lands_nothing_twice() {
    let project = killed_after_the_move();
    project.run(&[]);
    assert_eq!(project.outcomes("T-1"), ["done"]);
    assert_eq!(project.landed(), ["T-1"]);
    assert_eq!(project.attempts("T-1")[0]["commit"], project.sh("git rev-parse dayshift/landed~"));
    project.assert_tidy();
}

#[test]
fn landed_work_is_known_again_with_no_journal() {
    let project = killed_after_the_move();
    project.sh("rm -r ~/runs; git worktree prune");
    project.todo("revoke T-1");
    project.run(&[]);
    assert_eq!(project.outcomes("T-1"), ["revoked", "done"]);
    assert_eq!(project.landed(), ["T-1"]);
    assert_eq!(project.starts("T-1"), 1);
}

#[test]
fn a_claim_whose_answer_was_never_kept_is_given_back() {
    let project = Project::new();
    project.add("work");
    project.run(&["--label", "none"]);
    let claim = r#"{"agent": "sh", "approved": "first", "idempotency_key": "k"}"#;
    let leave_claim =
        || project.sh(&format!("cd ~/runs/*/1; echo '{claim}' > claim.json; echo > a.new"));
    project.todo("claim --agent sh --approved first --idempotency-key k");
    leave_claim();
    project.run(&[]);
    assert_eq!(project.outcomes("T-1"), ["interrupted", "done"]);
    // By now that claim is long over.
    leave_claim();
    project.run(&[]);
    assert_eq!(project.sh("ls ~/runs/*/1"), "lock");
}

#[test]
fn a_journal_that_cannot_be_read_costs_no_work() {
    let project = Project::new();
    project.add("work; [ $N = 2 ] || hang");
    let runner = project.start(&[]);
    project.until_marked("T-1.hangs");
    runner.kill();
    project.sh("cd ~/runs/*/1; : > T-1.1.job");
    project.todo("revoke T-1");
    assert_has(&project.run(&[]), "cannot be read");
    assert_eq!(project.sh("cat ~/kept/run.*/worker-1/T-1.txt"), "T-1");
    assert_eq!(project.landed(), ["T-1"]);
}

#[test]
fn a_run_takes_over_from_a_neighbour_that_is_killed() {
    let project = Project::new();
    project.add("work");
    project.add("work; [ $N = 2 ] || hang");
    let first = project.start(&["--check", HELD_CHECK]);
    project.until_marked("checking");
    project.until_marked("T-2.hangs");
    let second = project.start(&[]);
    second.until_it_says("began");
    // As if a third had been killed while taking it over.
    project.sh("cd ~/runs/*; mkdir draft; cp 1/T-1.1.job draft; mv draft ~/copy");
    first.kill();
    project.sh("cd ~/runs/*; mv ~/copy 3");
    second.succeeds();
    assert_eq!(project.outcomes("T-1"), ["done"]);
    assert_eq!(project.outcomes("T-2"), ["interrupted", "done"]);
    assert_eq!(project.landed().len(), 2);
}

#[test]
fn two_runs_in_one_repository_share_its_queue() {
    let project = Project::new();
    for _ in 1..=12 {
        project.add("await go; work");
    }
    let runners = [(); 2].map(|()| project.start(&["--workers", "3", "--check", "true"]));
    dayshift_testing::eventually(|| project.starts("T-6") == 1);
    project.mark("go");
    for runner in runners {
        assert_has(&runner.succeeds(), "Landed on");
    }
    assert_eq!(project.landed().len(), 12);
    assert!((1..=12).all(|number| project.outcomes(&format!("T-{number}")) == ["done"]));
    project.assert_tidy();
}
