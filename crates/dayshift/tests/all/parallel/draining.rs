//! Long runs of work, with no process failing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::{Agent, Alarm, Dice, check_whole, text, together};
use crate::support::{Sandbox, on_both_databases};

on_both_databases!(
    sixteen_agents_drain_a_thousand_dependent_todos,
    readers_that_resume_by_cursor_see_each_event_once,
);

/// Makes TODOs that each wait for up to three earlier ones, and gives what each waits for.
fn plan(agent: &mut Agent, count: usize) -> BTreeMap<String, Vec<String>> {
    let mut dice = Dice(1);
    let create = |earlier: usize| {
        let depends_on: Vec<String> = (0..dice.below(4).min(earlier))
            .map(|_| format!("T-{}", earlier - dice.below(earlier.min(40))))
            .collect();
        // Priorities run against the dependencies, so the order of claims cannot be right by luck.
        let priority = ["critical", "high", "medium", "low"][dice.below(4)];
        (text(&agent.create(json!({"depends_on": depends_on, "priority": priority}))), depends_on)
    };
    (0..count).map(create).collect()
}

/// Works until nothing is unfinished, and gives the TODOs that it was told it had completed.
fn drain(agent: &mut Agent, name: &str, failed: &AtomicBool) -> Vec<String> {
    let _alarm = Alarm(failed);
    let mut completed = Vec::new();
    while !failed.load(Ordering::Relaxed) {
        let claim = agent.ok("todo_claim", json!({"agent": name}));
        let Some(id) = claim["todo"]["id"].as_str() else {
            let reason = text(&claim["reason"]);
            if reason == "There is no unfinished TODO" {
                break;
            }
            assert!(!reason.contains(" 0 claimed"), "the queue is stuck: {reason}");
            let wait = json!({"after": "now", "types": ["todo.unblocked"], "timeout_seconds": 0.5});
            agent.ok("events_wait", wait);
            continue;
        };
        agent.ok("todo_complete", json!({"id": id, "lease": claim["lease"], "summary": name}));
        completed.push(id.to_owned());
    }
    completed
}

fn sixteen_agents_drain_a_thousand_dependent_todos(sandbox: &Sandbox) {
    let mut agents = Agent::many(sandbox, 16);
    let failed = AtomicBool::new(false);
    let plan = plan(&mut agents[0], 1000);
    let completed = together(&mut agents, |index, agent| drain(agent, &index.to_string(), &failed));

    let mut workers = BTreeMap::new();
    for (index, ids) in completed.iter().enumerate() {
        for id in ids {
            assert_eq!(workers.insert(id, index.to_string()), None, "{id} was done twice");
        }
    }
    assert!(workers.keys().copied().eq(plan.keys()));
    let mut claimed = BTreeSet::new();
    let mut done = BTreeSet::new();
    for event in check_whole(sandbox) {
        let id = text(&event["subject"]);
        if event["type"] == "todo.claimed" {
            assert!(plan[&id].iter().all(|it| done.contains(it)), "{id} was claimed too early");
            assert_eq!(event["agent"], workers[&id]);
            assert!(claimed.insert(id), "{event} is a second claim");
        } else if event["type"] == "todo.completed" {
            assert_eq!(event["details"]["summary"], workers[&id]);
            assert!(done.insert(id), "{event} is a second completion");
        }
    }
    assert_eq!((claimed.len(), done.len()), (1000, 1000));
}

/// Reads `count` events in small pages, and carries on in a new process after every tenth.
fn follow(sandbox: &Sandbox, agent: &mut Agent, count: usize) -> Vec<Value> {
    let mut events = Vec::new();
    let mut after = json!("0");
    for page in 1.. {
        let wait = json!({"after": after, "limit": 7, "timeout_seconds": 50});
        let mut answer = agent.ok("events_wait", wait);
        assert_ne!(answer["events"], json!([]), "nothing came after {after}");
        events.append(answer["events"].as_array_mut().unwrap());
        after = answer["cursor"].take();
        if events.len() >= count {
            break;
        } else if page % 10 == 0 {
            *agent = Agent::new(sandbox);
        }
    }
    events
}

fn readers_that_resume_by_cursor_see_each_event_once(sandbox: &Sandbox) {
    const READERS: usize = 2;
    const WRITERS: usize = 6;
    const EACH: usize = 30;
    let seen = together(&mut Agent::many(sandbox, READERS + WRITERS), |index, agent| {
        if index < READERS {
            return follow(sandbox, agent, WRITERS * EACH);
        }
        for _ in 0..EACH {
            agent.create(json!({}));
            // A write that is undone must leave no hole either.
            agent.call("todo_create", json!({"title": "Task", "due": "whenever"})).unwrap_err();
        }
        Vec::new()
    });
    let events = check_whole(sandbox);
    assert_eq!(events.len(), WRITERS * EACH);
    assert!(seen[..READERS].iter().all(|read| *read == events));
}
