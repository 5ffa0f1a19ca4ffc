//! What a run publishes, and how people steer it through the queue.

use dayshift_testing::eventually;
use serde_json::{Value, json};

use super::project::{HELD_CHECK, NO_BAD_FILE, Project, assert_has};
use crate::support::Sandbox;

const SECRET: &str = "sk-live-4f9a1c77";

impl Project {
    #[track_caller]
    fn crew(&self, words: &str) -> Value {
        self.sandbox.json(&Vec::from_iter(["crew"].into_iter().chain(words.split(' '))))
    }

    fn output(&self, words: &str) -> String {
        self.crew(&format!("output {words}"))["text"].as_str().unwrap().to_owned()
    }
}

fn an_attempt_is_published_with_its_secrets_masked(sandbox: Sandbox) {
    let project = Project::on(sandbox.with("SHOP_API_KEY", SECRET));
    project.add(
        r#"echo "Using $SHOP_API_KEY"; await more; echo "$SHOP_API_KEY" > key.txt
           printf 'caf\351\n' > latin.txt; tell complete --summary "Kept $SHOP_API_KEY""#,
    );
    let check = format!("{HELD_CHECK}; cat key.txt; echo 3 passed");
    let runner = project.start(&["--review", "--check", &check]);
    let attempt = || project.crew("status --tails")["attempts"][0].clone();
    eventually(|| attempt()["tail"].to_string().contains("Using [masked SHOP_API_KEY]"));
    assert_eq!(attempt()["stage"], "working");
    project.mark("more");
    eventually(|| attempt()["stage"] == "checking");
    project.mark("go");
    eventually(|| project.state("T-1") == "review");

    // All that a review needs is there before the review is.
    let diff = project.crew("output T-1 diff");
    assert_eq!((&diff["complete"], &diff["check"]["passed"]), (&json!(true), &json!(true)));
    assert_has(&project.output("T-1 diff"), "+[masked SHOP_API_KEY]\n");
    assert_has(&project.output("T-1 diff"), "+caf\u{fffd}\n");
    assert_eq!(project.output("T-1 check"), "[masked SHOP_API_KEY]\n3 passed\n");
    runner.succeeds();
    assert_eq!(project.crew("status")["runs"][0]["state"], "ended");
    assert_eq!(project.crew("output T-1")["complete"], true);
    assert!(!project.sandbox.ok(&["export"]).contains(SECRET));

    // As on another machine.
    let own = project.sandbox.ok(&["logs", "T-1"]);
    project.sh("find ~ -name 'T-1.1.log' -delete -o -name 'T-1.1.diff' -delete");
    assert_eq!(project.sandbox.ok(&["logs", "T-1"]), own);
    assert_has(&project.sandbox.ok(&["logs", "T-1", "--diff"]), "+++ b/key.txt");
}

#[test]
fn an_attempt_is_published_on_sqlite() {
    an_attempt_is_published_with_its_secrets_masked(Sandbox::on_sqlite());
}

#[test]
fn an_attempt_is_published_on_postgres() {
    an_attempt_is_published_with_its_secrets_masked(Sandbox::on_postgres());
}

#[test]
fn each_attempt_has_its_own_check() {
    let project = Project::new();
    project.add("if [ $N = 1 ]; then touch bad; else rm bad; work; fi");
    project.run(&["--check", NO_BAD_FILE]);
    let passed =
        project.attempts("T-1").into_iter().map(|attempt| attempt["check"]["passed"].clone());
    assert_eq!(Vec::from_iter(passed), [false, true]);
    assert_eq!(
        project.output("T-1 check --attempt 1"),
        "found a bad file\n[dayshift] The check exited with 1\n"
    );
}

#[test]
fn a_pause_holds_for_a_later_run_and_lets_work_finish() {
    let project = Project::new();
    project.add("mark began; await finish; work");
    project.add("work");
    project.crew("pause Release day");
    let runner = project.start(&[]);
    runner.until_it_says(r#""reason":"paused","by":"local","why":"Release day""#);
    assert_eq!(project.starts("T-1"), 0);
    project.crew("resume");
    project.until_marked("began");
    project.crew("pause");
    project.mark("finish");
    runner.until_it_says("Landed on");
    eventually(|| project.crew("status")["runs"][0]["done"] == 1);
    assert_has(&project.sandbox.ok(&["crew", "status"]), "local paused the crew");
    assert_eq!(project.starts("T-2"), 0);
    project.crew("resume");
    runner.succeeds();
    assert_eq!(project.landed(), ["T-1", "T-2"]);
}

#[test]
fn a_stopped_attempt_keeps_its_work_and_does_not_start_again() {
    let project = Project::new();
    project.add("work; hang");
    let runner = project.start(&[]);
    project.until_marked("T-1.hangs");
    project.crew("stop T-1 --attempt 1 Wrong module");
    assert_has(
        &runner.succeeds(),
        "local stopped attempt 1: Wrong module. Its work is on dayshift/T-1",
    );
    assert_eq!(
        (project.outcomes("T-1"), project.state("T-1")),
        (vec!["stopped".into()], "parked".into())
    );
    assert_has(&project.files("dayshift/T-1"), "T-1.txt");
    assert_has(&project.output("T-1 diff"), "+T-1");
}

#[test]
fn a_cleared_limit_is_dropped_by_a_later_run_and_by_a_live_one() {
    let project = Project::new();
    project.add("if [ $N -lt 3 ]; then limit 7200; fi; work");
    let limits = || project.crew("status")["limits"].as_array().unwrap().len();
    project.run(&["--until", "in 1 hour"]);
    assert_eq!(limits(), 1);
    project.crew("clear-limit sh");
    project.run(&["--until", "in 1 hour"]);
    assert_eq!((project.starts("T-1"), limits()), (2, 1));
    let runner = project.start(&[]);
    runner.until_it_says(r#""reason":"limit""#);
    project.crew("clear-limit sh");
    assert_has(&runner.succeeds(), "The usage limit of sh was cleared");
    assert_eq!((project.state("T-1"), limits()), ("done".into(), 0));
}

#[test]
fn the_next_run_publishes_what_a_killed_one_had_not() {
    let project = Project::new();
    project.add("if [ $N = 1 ]; then seq 100000; hang; fi; work");
    let runner = project.start(&[]);
    eventually(|| project.sandbox.run(&["logs", "T-1", "--no-follow"]).out.ends_with("100000\n"));
    runner.kill();
    project.run(&[]);
    let log = project.output("T-1 --attempt 1 --limit 3000000");
    let numbers = log.lines().filter_map(|line| line.parse::<u32>().ok());
    assert!(numbers.eq(1..=100_000));
    assert_has(&log, "[dayshift] Its run was killed");
}
