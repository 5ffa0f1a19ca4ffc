//! A night on which agents ask, fail and hand work in, and a person answers them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Agent, Alarm, Dice, check_whole, text, together};
use crate::support::{Sandbox, on_both_databases, tool_call};

on_both_databases!(
    sixteen_agents_are_handed_nothing_that_waits_and_leave_nothing_stuck,
    waiting_claims_wake_across_processes,
);

const AGENTS: usize = 16;
const TODOS: usize = 120;
/// Every so many TODOs, one is an epic, and the others are its subtasks.
const EPIC: usize = 8;

fn id(index: usize) -> String {
    format!("T-{}", index + 1)
}

/// The body of each says what its agents do.
fn plan() -> Vec<Value> {
    let mut dice = Dice(1);
    let todo = |index: usize| {
        let epic = index - index % EPIC;
        // An epic may wait for an earlier one's subtask, and a subtask for an earlier sibling.
        let earlier = if index == epic { 0..index } else { epic + 1..index };
        let has_dependency = !earlier.is_empty() && dice.below(3) == 0;
        let dependency = has_dependency.then(|| earlier.start + dice.below(earlier.len()));
        let priority = ["critical", "high", "medium", "low"][dice.below(4)];
        let body = ["ask", "review", "fail", "do", "do", "do", "do", "do"][dice.below(8)];
        json!({
            "key": id(index), "title": "Task", "body": body, "priority": priority,
            "parent": (index != epic).then(|| id(epic)),
            "depends_on": Vec::from_iter(dependency.map(id)),
            "paths": Vec::from_iter((dice.below(2) == 0).then(|| format!("src/{}", dice.below(3)))),
            "assignee": (dice.below(8) == 0).then(|| dice.below(AGENTS).to_string()),
            "not_before": (dice.below(16) == 0).then_some("in 3 seconds"),
        })
    };
    (0..TODOS).map(todo).collect()
}

/// Works until it is handed a TODO that tells it to go home.
fn work(agent: &mut Agent, name: &str, failed: &AtomicBool) {
    while !failed.load(Ordering::Relaxed) {
        let claim = agent.ok("todo_claim", json!({"agent": name, "wait_seconds": 50}));
        let Some(body) = claim["todo"]["body"].as_str() else { continue };
        let is_decided = text(&claim["briefing"]).contains("Go on");
        let (tool, mut arguments) = match body {
            "ask" if !is_decided => ("todo_ask", json!({"question": "Shall I?"})),
            "fail" if !is_decided => ("todo_release", json!({})),
            "review" => {
                ("todo_complete", json!({"review": true, "summary": is_decided.to_string()}))
            }
            _ => ("todo_complete", json!({})),
        };
        arguments["id"] = claim["todo"]["id"].clone();
        arguments["lease"] = claim["lease"].clone();
        agent.ok(tool, arguments);
        if body == "home" {
            return;
        }
    }
}

/// Answers, rejects once, approves and resumes, until all is done. Then it sends the agents home.
fn decide(sandbox: &Sandbox, watcher: &mut Agent) {
    let mut after = json!("0");
    let mut done = 0;
    while done < TODOS {
        let mut page = watcher.ok("events_wait", json!({"after": after, "timeout_seconds": 50}));
        assert_ne!(page["events"], json!([]), "these are stuck: {:?}", watcher.rows(json!({})));
        after = page["cursor"].take();
        for event in page["events"].as_array().unwrap() {
            done += usize::from(event["type"] == "todo.completed");
            let verb = match text(&event["type"]).as_str() {
                "todo.asked" => "answer",
                "todo.parked" => "resume",
                "todo.submitted" if event["details"]["summary"] == "true" => "approve",
                "todo.submitted" => "reject",
                _ => continue,
            };
            sandbox.ok(&["todo", verb, &text(&event["subject"]), "Go on"]);
        }
    }
    let home = |name: usize| json!({"title": "Task", "body": "home", "assignee": name.to_string()});
    watcher.ok("todo_plan", json!({"todos": Vec::from_iter((0..AGENTS).map(home))}));
}

fn sixteen_agents_are_handed_nothing_that_waits_and_leave_nothing_stuck(sandbox: &Sandbox) {
    let mut agents = Agent::many(sandbox, AGENTS + 1);
    agents[0].ok("todo_plan", json!({"todos": plan()}));
    let failed = AtomicBool::new(false);
    together(&mut agents, |index, agent| {
        let _alarm = Alarm(&failed);
        match index {
            AGENTS => decide(sandbox, agent),
            _ => work(agent, &index.to_string(), &failed),
        }
    });

    let todos = (0..TODOS + AGENTS).map(id).map(|id| (id.clone(), agents[0].get(&json!(id))));
    let mut replay = Replay { todos: todos.collect(), ..Replay::default() };
    let events = check_whole(sandbox);
    for event in &events {
        replay.follow(event);
    }
    assert_eq!(replay.done.len(), TODOS + AGENTS);
    for kind in ["todo.answered", "todo.rejected", "todo.approved", "todo.resumed"] {
        assert!(events.iter().filter(|event| event["type"] == kind).count() > 5, "few {kind}");
    }
}

/// The queue as its events tell it.
#[derive(Default)]
struct Replay {
    todos: BTreeMap<String, Value>,
    claimed: BTreeSet<String>,
    needing_a_person: BTreeSet<String>,
    done: BTreeSet<String>,
}

impl Replay {
    fn follow(&mut self, event: &Value) {
        let id = text(&event["subject"]);
        let is_new = match text(&event["type"]).trim_start_matches("todo.") {
            "claimed" => {
                self.check_claim(&id, event);
                self.claimed.insert(id)
            }
            "released" => self.claimed.remove(&id),
            "asked" | "submitted" => self.claimed.remove(&id) && self.needing_a_person.insert(id),
            "parked" => self.needing_a_person.insert(id),
            "answered" | "approved" | "rejected" | "resumed" => self.needing_a_person.remove(&id),
            "completed" => {
                self.claimed.remove(&id);
                self.done.insert(id)
            }
            _ => true,
        };
        assert!(is_new, "{event} does not follow from what came before");
    }

    fn check_claim(&self, id: &str, event: &Value) {
        let todo = &self.todos[id];
        let time = |moment: &Value| moment.as_str().map(|it| it.parse::<Timestamp>().unwrap());
        let are_done = |ids: &Value| {
            ids.as_array().into_iter().flatten().all(|id| self.done.contains(&text(id)))
        };
        let parent = todo["parent"].as_str().map(|parent| &self.todos[parent]);
        for it in parent.into_iter().chain([todo]) {
            assert!(!self.needing_a_person.contains(&text(&it["id"])), "{event}: needs a person");
            assert!(are_done(&it["depends_on"]), "{event}: it is blocked");
            assert!(time(&it["not_before"]) <= time(&event["at"]), "{event}: before its start");
        }
        assert!(are_done(&todo["subtasks"]), "{event}: before its subtasks");
        assert!(todo.get("assignee").is_none_or(|name| *name == event["agent"]), "{event}");
        let overlaps = |other: &String| self.todos[other]["paths"] == todo["paths"];
        assert!(todo["paths"].is_null() || !self.claimed.iter().any(overlaps), "{event}: paths");
    }
}

fn waiting_claims_wake_across_processes(sandbox: &Sandbox) {
    let mut planner = Agent::new(sandbox);
    let root = planner.create(json!({}));
    let held = planner.ok("todo_claim", json!({}));
    for _ in 0..AGENTS {
        planner.create(json!({"depends_on": [root]}));
    }
    let mut agents = Agent::many(sandbox, AGENTS);
    let start = Instant::now();
    for Agent(server) in &mut agents {
        server.send(&tool_call(1, "todo_claim", json!({"wait_seconds": 50})));
        // A call that passes it shows that the claim is waiting.
        assert_eq!(server.ask(&tool_call(2, "todo_list", json!({})))["id"], 2);
    }
    planner.ok("todo_complete", json!({"id": root, "lease": held["lease"]}));
    let answer = |Agent(server): &mut Agent| server.receive().unwrap()["result"].take();
    let ids = agents.iter_mut().map(answer).map(|it| text(&it["structuredContent"]["todo"]["id"]));
    assert_eq!(BTreeSet::from_iter(ids).len(), AGENTS);
    assert!(start.elapsed() < Duration::from_secs(50), "they woke only when their time was up");
}
