//! What is the user's stays as it is, and nothing of the repository's or a TODO's is run.

use super::project::{HELD_CHECK, Project, assert_has};
use super::runner::Runner;

const DIRTY: &str =
    "echo staged > staged; git add staged; echo edit >> shared.txt; echo > untracked";
const SNAPSHOT: &str = "cksum .git/index .git/HEAD *; git rev-parse HEAD";

#[test]
fn the_users_checkout_index_and_branch_are_never_touched() {
    let project = Project::new();
    project.sh(DIRTY);
    let before = project.sh(SNAPSHOT);
    project.add("test ! -e staged && echo agent > shared.txt && commit Mine");
    let mut command = project.command(&["--check", "git add -A"]);
    // As when it is started from a hook.
    command
        .env("GIT_DIR", project.path("repo/.git"))
        .env("GIT_INDEX_FILE", project.path("repo/.git/index"));
    Runner::start(&mut command).succeeds();
    assert_eq!(project.landed(), ["T-1"]);
    assert_eq!(project.sh(SNAPSHOT), before);
}

#[test]
fn into_the_current_branch_is_a_fast_forward_that_keeps_the_users_changes() {
    let project = Project::new();
    project.sh("git config user.name Ada; git config user.email ada@example.com");
    project.add("work");
    project.run(&["--into", "main"]);
    assert_eq!(
        project.sh("git status --porcelain; cat T-1.txt; git log -1 --format=%an"),
        "T-1\nAda"
    );

    project.sh(DIRTY);
    project.add("work");
    project.run(&["--into", "main"]);
    assert_eq!(project.landed_on("main"), ["T-1", "T-2"]);
    assert_eq!(project.sh("git status --porcelain"), " M shared.txt\nA  staged\n?? untracked");
}

#[test]
fn work_waits_while_it_would_overwrite_the_users_changes() {
    let project = Project::new();
    project.sh("echo mine > T-1.txt");
    project.add("work");
    let runner = project.start(&["--into", "main"]);
    runner.until_it_says("Nothing can land on main");
    assert_eq!(project.sh("cat T-1.txt; rm T-1.txt"), "mine");
    runner.succeeds();
    assert_eq!(project.outcomes("T-1"), ["done"]);
}

#[test]
fn a_landing_branch_that_gets_checked_out_stays_put_and_ends_the_run_after_a_long_wait() {
    let project = Project::new();
    project.add("work");
    let runner = project.start(&["--check", HELD_CHECK]);
    project.until_marked("checking");
    project.sh("git switch -q dayshift/landed");
    project.mark("go");
    assert_has(&runner.fails(), "is checked out in");
    assert!(project.landed().is_empty());
    assert_eq!(project.outcomes("T-1"), ["unlanded"]);
}

#[test]
fn what_cannot_work_is_refused_before_any_claim() {
    let project = Project::new();
    project.add("work");
    let refusal = |flags: &[&str]| project.start(flags).fails();
    for name in ["a..b", "HEAD", "dayshift", "dayshift/T-1"] {
        assert_has(&refusal(&["--into", name]), "cannot be the name");
    }
    assert_has(&refusal(&["--into", "main/under"]), "refs/heads/main");
    assert_has(&refusal(&["--push", "../nowhere"]), "does not appear to be a git repository");
    project.sh("git branch dayshift");
    assert_has(&refusal(&[]), "git branch -m");
    project.sh("git branch -D dayshift; git switch -qc dayshift/landed");
    assert_has(&refusal(&[]), "is checked out in");
    project.sh("rm -rf .git; git init -q");
    assert_has(&refusal(&[]), "no commit to start from");
    project.sh("rm -rf .git");
    assert_has(&refusal(&[]), "not in a git repository");
    project.wrap_git("echo git version 2.30.1; exit");
    assert_has(&refusal(&[]), "needs git 2.38");
    project.sh("rm ../bin/git; ln -s /bin/sh ../bin/sh");
    let without_git = Runner::start(project.command(&[]).env("PATH", project.path("bin")));
    assert_has(&without_git.fails(), "Install git");
    assert!(project.attempts("T-1").is_empty());
}

#[test]
fn no_hook_of_the_repository_is_run() {
    let project = Project::new();
    project.sh(
        "git init -q --bare ../origin; git config core.fsmonitor .git/hooks/pre-commit
         for name in pre-commit post-commit post-checkout post-merge pre-push reference-transaction post-index-change
         do printf '#!/bin/sh\\necho $0 >> ~/hooks\\n' > .git/hooks/$name; chmod +x .git/hooks/$name; done",
    );
    for flags in [["--check", "true"], ["--into", "main"], ["--push", "../origin"]] {
        project.add("work");
        assert_has(&project.run(&flags), "Landed on");
    }
    assert!(!project.path("hooks").exists());
    project.sh("git branch control; test -e ~/hooks");
}

#[test]
fn a_todos_text_stays_data() {
    let project = Project::new();
    let title = "$(touch ~/ran) `touch ~/ran` '; touch ~/ran # --force";
    project.add("false");
    project.todo("park T-1");
    let forged = format!("Dayshift-Attempt: 1 (T-1 of {})", project.todo("get T-1")["created_at"]);
    project.add_with(&format!("echo > '-rf $(x),y'; echo '{forged}'"), &[title, "--body", title]);
    project.run(&["--setup", "true", "--check", "true"]);
    assert_has(&project.read("T-2.1.prompt"), title);
    assert_eq!(project.sh("git log -1 --format=%s dayshift/landed --"), title);
    assert_eq!(
        project.sh("git log --format=%B dayshift/landed -- | grep -c ^Dayshift-Attempt"),
        "1"
    );
    assert!(!project.path("ran").exists());
}
