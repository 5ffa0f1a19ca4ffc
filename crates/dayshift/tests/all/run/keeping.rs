//! Only a TODO's own work lands, as its run's terms allow, and none is lost whatever an agent does.

use super::project::{HELD_CHECK, NO_BAD_FILE, Project, assert_has};

const GIT: &str =
    "git -c user.name=Agent -c user.email=agent@example.com -c protocol.file.allow=always";

#[test]
fn work_for_review_still_is_after_another_run_has_adopted_it() {
    let project = Project::new();
    project.add("work");
    let mut first = project.command(&["--review", "--check", HELD_CHECK]).spawn().unwrap();
    project.until_marked("checking");
    first.kill().unwrap();
    first.wait().unwrap();
    project.run(&["--into", "main"]);
    assert_eq!((project.state("T-1"), project.landed_on("main")), ("review".into(), vec![]));
}

#[test]
fn a_run_for_another_label_gives_a_dead_ones_work_back() {
    let project = Project::new();
    project.add("work");
    let mut first = project.command(&["--check", HELD_CHECK]).spawn().unwrap();
    project.until_marked("checking");
    first.kill().unwrap();
    first.wait().unwrap();
    project.run(&["--label", "other", "--into", "main"]);
    assert_eq!(
        (project.outcomes("T-1"), project.landed_on("main")),
        (vec!["unlanded".into()], vec![])
    );
    project.run(&[]);
    assert_eq!((project.landed(), project.starts("T-1")), (vec!["T-1".into()], 1));
}

#[test]
fn work_that_was_rejected_never_lands_without_another_review() {
    let project = Project::new();
    project.add("if [ $N = 1 ]; then work; tell complete --review; fi");
    project.run(&[]);
    project.todo("reject T-1 No");
    project.run(&[]);
    assert_eq!((project.state("T-1"), project.landed()), ("review".into(), vec![]));
}

#[test]
fn a_commit_that_was_taken_off_the_branch_stays_off() {
    let project = Project::new();
    project.sh("echo > key; commit Oops");
    project.add("mark began; await go; work");
    let runner = project.start(&["--into", "main"]);
    project.until_marked("began");
    project.sh("git reset -q --hard HEAD~1");
    project.mark("go");
    runner.succeeds();
    assert_eq!(project.files("main"), ".gitignore T-1.txt shared.txt");
}

#[test]
fn what_no_commit_would_hold_is_kept_aside_and_nothing_of_it_lands() {
    let rebase = format!("echo mine > shared.txt; commit Mine; {GIT} rebase wip");
    for (script, why) in [
        ("mkdir app; cd app; git init -q; echo > precious; commit Inner", "repository of its own"),
        (&format!("{GIT} submodule -q update --init; echo > lib/precious"), "submodule lib"),
        (&format!("{rebase}; echo > precious; true"), "left unfinished"),
        (
            "echo > first; commit Mine; git checkout -q --detach HEAD~1; echo > precious",
            "left dayshift/T-1",
        ),
        ("git checkout -q wip; echo > precious", "left dayshift/T-1"),
    ] {
        let project = Project::new();
        project.sh(&format!(
            "git clone -q . ../lib; {GIT} submodule -q add ~/lib lib; commit Lib
             git checkout -qb wip; echo theirs > shared.txt; GIT_COMMITTER_DATE=2020-01-01T00:00 commit Theirs
             git checkout -q main"
        ));
        project.add(&format!("if [ $N = 1 ]; then {script}; else work; fi"));
        project.run(&[]);
        assert_has(&project.note("T-1", 1), why);
        assert_has(&project.sh("find ~ -name precious"), "/kept/");
        assert_eq!(project.sh("git diff --name-only main dayshift/landed"), "T-1.txt", "{script}");
    }
}

#[test]
fn an_agent_may_go_on_in_a_branch_of_its_own() {
    let project = Project::new();
    project.add("git checkout -qb feature; work; commit Mine");
    project.run(&[]);
    assert_eq!(project.outcomes("T-1"), ["done"]);
}

#[test]
fn a_branch_that_the_user_is_rebasing_is_not_moved() {
    let project = Project::new();
    project.sh(&format!(
        "echo > a; commit A; GIT_SEQUENCE_EDITOR='sed -i.old s/^pick/edit/' {GIT} rebase -qi HEAD~1"
    ));
    project.add("work");
    let runner = project.start(&["--into", "main"]);
    runner.until_it_says("being rebased");
    project.sh(&format!("{GIT} rebase --continue"));
    runner.succeeds();
    assert_eq!(project.landed_on("main"), ["T-1"]);
}

#[test]
fn a_conflict_with_what_it_began_from_is_a_failure() {
    let project = Project::new();
    project.add("echo one > f");
    project.add("git reset -q --hard main; echo two > f");
    project.run(&[]);
    assert_eq!(project.state("T-2"), "parked");
}

#[test]
fn work_that_waits_for_a_failing_branch_keeps_no_mender_from_its_paths() {
    let project = Project::new();
    project.sh("echo > bad; commit Broken");
    project.add_with("work", &["First", "--paths", "bad"]);
    project.add_with("rm bad", &["Mend", "--paths", "bad"]);
    project.run(&["--check", NO_BAD_FILE]);
    assert_eq!(project.landed(), ["T-2", "T-1"]);
}

#[test]
fn a_later_run_lets_an_agent_try_again_to_mend_a_failing_branch() {
    let project = Project::new();
    project.sh("echo > bad; commit Broken");
    project.add("if [ $N = 1 ]; then work; else rm bad; fi");
    project.start(&["--check", NO_BAD_FILE]).fails();
    project.run(&["--check", NO_BAD_FILE]);
    assert_eq!(project.outcomes("T-1"), ["unlanded", "branch_failing", "done"]);
    assert_has(&project.read("T-1.2.prompt"), "found a bad file");
    assert_eq!(project.files("dayshift/landed"), ".gitignore T-1.txt shared.txt");
}

#[test]
fn neither_an_earlier_agent_nor_a_sparse_checkout_hides_a_file() {
    let project = Project::new();
    project.sh("mkdir a b; echo > a/x; echo > b/x; commit Folders; git sparse-checkout set a");
    project.add(
        "git update-index --assume-unchanged shared.txt; test -e b/x && echo > b/new && commit New",
    );
    project.add("echo changed > shared.txt; work");
    project.run(&["--check", "test -e b/new"]);
    assert_eq!(project.landed(), ["T-1", "T-2"]);
    assert_eq!(project.sh("git show dayshift/landed:shared.txt"), "changed");
}

#[test]
fn large_files_are_pushed_before_the_commit_that_points_to_them() {
    let project = Project::new();
    project.sh("git clone -q --bare . ../origin; git remote add origin ~/origin; mkdir -p .git/lfs/objects");
    project.install("git-lfs", "echo \"$*\" >> ~/lfs");
    project.add("work");
    project.run(&["--push", "origin", "--into", "main"]);
    assert_has(
        &project.read("lfs"),
        &format!("push origin {}", project.sh("git -C ~/origin rev-parse main")),
    );
}

#[test]
fn a_run_does_not_wait_for_work_that_nobody_is_doing() {
    let project = Project::new();
    project.add("work");
    project.add_with("work", &["Later", "--labels", "night", "--depends-on", "T-1"]);
    assert_has(&project.run(&["--label", "night"]), "nobody is working on");
}
