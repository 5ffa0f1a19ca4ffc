//! What an agent can and cannot do to the queue.

use serde_json::{Value, json};

use super::project::{HELD_CHECK, Project, assert_has};
use super::runner::Runner;
use crate::support::{Ran, Sandbox};

/// A run whose agent waits on T-1, while the test speaks for it. T-2 waits for an answer.
struct Stand {
    project: Project,
    runner: Runner,
    variables: Vec<(String, String)>,
}

impl Stand {
    fn new() -> Self {
        let project = Project::new();
        project.add("env | grep ^DAYSHIFT_ > ~/draft; mv ~/draft ~/variables; await exit; work");
        project.add("false");
        project.todo("ask T-2 Why");
        let runner = project.start(&["--check", HELD_CHECK]);
        project.until_marked("variables");
        let pair = |(name, value): (&str, &str)| (name.to_owned(), value.to_owned());
        let variables = project
            .read("variables")
            .lines()
            .filter_map(|it| it.split_once('=').map(pair))
            .collect();
        Self { project, runner, variables }
    }

    fn variable(&self, name: &str) -> &str {
        &self.variables.iter().find(|(found, _)| found == name).unwrap().1
    }

    /// All that the agent has: its variables, and no store.
    fn agent(&self) -> Sandbox {
        self.variables
            .iter()
            .fold(Sandbox::new(), |sandbox, (name, value)| sandbox.with(name, value))
    }

    fn call(&self, line: &str) -> Ran {
        self.agent().run(&Vec::from_iter(line.split(' ')))
    }
}

#[test]
fn nothing_that_an_agent_is_given_answers_approves_or_resumes() {
    let stand = Stand::new();
    let lease = stand.variable("DAYSHIFT_LEASE");
    for line in [
        "todo answer T-2 Because",
        "todo approve T-2",
        "todo reject T-2",
        "todo resume T-2",
        "todo park T-2",
        "todo revoke T-1",
        "todo delete T-2",
        "todo complete T-2",
        "todo update T-1 --status done",
        "todo update T-2 --title Mine",
        "workspace update --review=false",
        "crew pause",
        "crew resume",
        "crew stop T-1",
        "crew clear-limit sh",
        "crew output T-1",
        "crew status --tails",
        r#"crew publish --run a --report {"machine":"a","branch":"b","workers":1}"#,
    ] {
        assert_has(&stand.call(line).err, "may not");
    }
    // Its lease is worth nothing past the run.
    let direct = stand.project.sandbox.refused(&["todo", "complete", "T-1", "--lease", lease]);
    assert_has(&direct, "does not hold");
    assert_eq!([stand.project.state("T-1"), stand.project.state("T-2")], ["claimed", "question"]);

    let stranger = stand.agent().with("DAYSHIFT_LEASE", "L-0");
    assert_has(&stranger.refused(&["todo", "get", "T-1"]), "attempt is over");
    stand.project.mark("exit");
    stand.project.until_marked("checking");
    assert_has(&stand.call("todo get T-1").err, "attempt is over");
    let agent = stand.agent();
    stand.runner.terminate();
    assert_has(&agent.refused(&["todo", "get", "T-1"]), "cannot be reached");
    assert_has(
        &agent.with("DAYSHIFT_RUN", "nonsense").refused(&["todo", "list"]),
        "not the address",
    );
}

#[test]
fn an_agent_reads_files_work_and_hands_in_through_its_tools() {
    let stand = Stand::new();
    let lease = stand.variable("DAYSHIFT_LEASE");
    let agent = stand.agent();
    let mut tools = agent.stdio(&[]);
    let mut call = |tool, arguments: Value| tools.call(tool, arguments);
    assert_eq!(call("todo_claim", json!({})).unwrap()["finished"], true);
    let own = call("todo_claim", json!({"resume": true})).unwrap();
    assert_eq!([&own["todo"]["id"], &own["lease"]], ["T-1", lease]);
    assert_eq!(call("todo_list", json!({})).unwrap()["total"], 2);
    let later = json!({"title": "Later", "not_before": "in 2 days", "workspace": "another"});
    assert_eq!(call("todo_create", later).unwrap()["id"], "T-3");
    call("todo_update", json!({"id": "T-2", "comment": "Seen"})).unwrap();
    call("todo_update", json!({"id": "T-1", "priority": "high"})).unwrap();
    agent.ok(&["todo", "comment", "T-2", "By command"]);
    agent.ok(&["todo", "step", "T-1", "add", "Test it"]);
    assert_has(&agent.refused(&["todo", "step", "T-2", "add", "Test it"]), "may not");
    call("todo_ask", json!({"id": "T-1", "lease": lease, "question": " "})).unwrap_err();
    call("todo_complete", json!({"id": "T-1", "lease": lease, "summary": "Made it"})).unwrap();

    let Stand { project, runner, .. } = &stand;
    assert_eq!(project.state("T-1"), "claimed");
    assert_has(&project.todo("comments T-2").to_string(), "Seen");
    assert_has(&project.todo("comments T-2").to_string(), "By command");
    project.mark("exit");
    project.mark("go");
    runner.until_it_says("Landed on");
    assert_eq!(project.todo("get T-1")["summary"], "Made it");
}
