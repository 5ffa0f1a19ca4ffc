//! Several machines: a team's server, and `--push`.

use dayshift_testing::{eventually, until_process_ends};

use super::project::{HELD_CHECK, NO_BAD_FILE, Project, assert_has};
use crate::support::{HttpServer, Sandbox};

const TOKEN: &str = "a-token-that-no-agent-may-see";
const PUSH: [&str; 2] = ["--push", "origin"];

/// A server, and a bare repository beside it.
struct Team {
    sandbox: Sandbox,
    server: HttpServer,
}

impl Team {
    fn new() -> Self {
        let sandbox = Sandbox::on_sqlite().with("DAYSHIFT_TOKEN", TOKEN);
        sandbox.git("init -q --bare origin");
        Self { server: sandbox.serve(), sandbox }
    }

    fn machine(&self) -> Project {
        let sandbox = Sandbox::on_sqlite().with("DAYSHIFT_TOKEN", TOKEN);
        let project = Project::on(sandbox.with("DAYSHIFT_SERVER", &self.server.address));
        project.sh(&format!("git remote add origin {}/origin", self.sandbox.home().display()));
        project
    }
}

fn with_origin() -> Project {
    let project = Project::new();
    project.sh("git init -q --bare ../origin; git remote add origin ../origin");
    project
}

fn landed_on_origin(project: &Project) -> Vec<String> {
    project.sh("git fetch -q origin");
    project.landed_on("origin/dayshift/landed")
}

fn origins_branches(project: &Project) -> String {
    project.sh("git ls-remote origin | cut -d/ -f3-").replace('\n', " ")
}

#[test]
fn two_machines_share_one_queue_and_no_credential_reaches_what_they_start() {
    let team = Team::new();
    let machines = [team.machine(), team.machine()];
    let script = "env >> ~/seen; await go; work";
    for number in 1..=8 {
        machines[0].add(script);
        machines[1].write(&format!("T-{number}.sh"), script);
    }
    let flags = ["--workers", "2", "--setup", "env >> ~/seen", "--check", "env >> ~/seen"];
    let runners = machines.each_ref().map(|machine| machine.start(&[&flags[..], &PUSH].concat()));
    eventually(|| machines.iter().any(|machine| machine.starts("T-4") == 1));
    machines.iter().for_each(|machine| machine.mark("go"));
    for (runner, machine) in runners.into_iter().zip(&machines) {
        assert_has(&runner.succeeds(), "Landed on dayshift/landed on origin");
        let seen = machine.read("seen");
        assert_has(&seen, "DAYSHIFT_TODO");
        assert!(!seen.contains(TOKEN) && !seen.contains("DAYSHIFT_SERVER"), "{seen}");
    }
    assert_eq!(landed_on_origin(&machines[0]).len(), 8);
    assert!((1..=8).all(|number| machines[0].outcomes(&format!("T-{number}")) == ["done"]));
    assert_eq!(origins_branches(&machines[0]), "dayshift/landed");
}

#[test]
fn work_that_one_machine_hands_in_is_landed_by_another() {
    let team = Team::new();
    let [first, second] = [team.machine(), team.machine()];
    first.add("work");
    first.run(&["--review", "--push", "origin"]);
    assert_eq!(origins_branches(&first), "dayshift/T-1 dayshift/landed");
    first.todo("approve T-1");
    second.run(&PUSH);
    assert_eq!(landed_on_origin(&second), ["T-1"]);
    assert_eq!(second.starts("T-1"), 0);
    assert_eq!(origins_branches(&first), "dayshift/landed");
}

#[test]
fn a_server_that_is_killed_costs_no_work() {
    let mut team = Team::new();
    let project = team.machine();
    project.add("work");
    project.add("await checking; mark working; await go; work; tell complete --summary Through");
    let runner = project.start(&["--workers", "2", "--check", HELD_CHECK]);
    project.until_marked("working");
    team.server.signal("KILL");
    team.server.wait();
    project.mark("go");
    runner.until_it_says("Still trying");
    assert!(project.landed().is_empty());
    team.server = team.sandbox.serve_at(&team.server.address);
    runner.succeeds();
    assert_eq!([project.outcomes("T-1"), project.outcomes("T-2")], [["done"]; 2]);
    assert_eq!(project.todo("get T-2")["summary"], "Through");
    assert_eq!(project.landed().len(), 2);
}

#[test]
fn a_run_that_is_stopped_while_its_server_is_away_is_repaired_by_the_next() {
    let mut team = Team::new();
    let project = team.machine();
    project.add("work");
    let runner = project.start(&["--check", HELD_CHECK]);
    project.until_marked("checking");
    team.server.signal("KILL");
    team.server.wait();
    assert_has(&runner.terminate(), "could not be recorded");
    team.server = team.sandbox.serve_at(&team.server.address);
    project.run(&[]);
    assert_eq!(project.outcomes("T-1"), ["done"]);
}

#[test]
fn nothing_is_pushed_without_the_flag() {
    let project = with_origin();
    project.add("work; [ $N = 2 ]");
    project.run(&[]);
    assert_eq!(origins_branches(&project), "");
}

#[test]
fn unlanded_work_stays_on_the_remote_and_what_has_landed_does_not() {
    let project = with_origin();
    project.add("case $N in 1) echo > half; exit 1;; 2) work; echo > bad;; 3) rm bad;; esac");
    project.run(&["--push", "origin", "--check", NO_BAD_FILE]);
    assert_eq!(project.outcomes("T-1"), ["released!", "check_failed!", "done"]);
    assert_eq!(origins_branches(&project), "dayshift/T-1 dayshift/T-1-attempt-1 dayshift/landed");
    assert_eq!(project.branches(), "dayshift/T-1-attempt-1 main");
}

#[test]
fn a_remote_that_is_away_for_a_while_is_waited_for() {
    let project = with_origin();
    let runner = project.start(&["--watch", "--push", "origin"]);
    runner.until_it_says("began");
    project.sh("mv ../origin ../away");
    project.add("work; mv ~/origin ~/away");
    for notice in ["Still trying", "Nothing can land"] {
        runner.until_it_says(notice);
        project.sh("mv ../away ../origin");
    }
    runner.until_it_says("Landed on");
    project.add("work; mv ~/origin ~/away; tell ask Why");
    runner.until_it_says("stays on this machine");
    runner.terminate();
    assert_eq!(project.outcomes("T-1"), ["done"]);
}

#[test]
fn a_remote_that_never_answers_does_not_keep_a_run_from_stopping() {
    let project = with_origin();
    project.add("work");
    project.wrap_git(
        "case $* in *' fetch '*) echo $$ > ~/git; touch ~/fetching; exec sleep 600;; esac",
    );
    let runner =
        project.start(&["--push", &format!("file://{}", project.path("origin").display())]);
    project.until_marked("fetching");
    assert_has(&runner.terminate(), "on the remote");
    until_process_ends(&project.path("git"));
    assert_eq!(project.outcomes("T-1"), ["interrupted"]);
}
