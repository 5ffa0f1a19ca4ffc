//! Processes that are killed outright, in the middle of their writes.

use std::collections::BTreeSet;
use std::io::Read;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Agent, Dice, check_whole, text, together};
use crate::support::{Sandbox, on_both_databases, tool_call};

on_both_databases!(
    killing_writers_loses_no_acknowledged_write,
    killing_a_command_loses_no_answer_or_approval
);

const WRITERS: usize = 4;
const LIVES: usize = 8;
const QUEUED: usize = 12;

/// A call that is safe to repeat, and its result if that reached the caller.
struct Write {
    tool: &'static str,
    arguments: Value,
    result: Option<Value>,
}

fn write(dice: &mut Dice, key: String) -> Write {
    let (tool, mut arguments) = match dice.below(4) {
        0 => ("todo_update", json!({"id": "T-1", "comment": key})),
        1 => ("todo_claim", json!({"agent": key})),
        // Enough words that a commit spans many pages.
        _ => {
            let body: String = (0..300).map(|_| format!("w{} ", dice.below(9999))).collect();
            (
                "todo_create",
                json!({"title": format!("Task {key}"), "body": body, "labels": ["new"]}),
            )
        }
    };
    arguments["idempotency_key"] = json!(key);
    Write { tool, arguments, result: None }
}

/// Queues writes, and kills the server some way into one of them.
fn live_and_die(agent: Agent, dice: &mut Dice, name: &str) -> Vec<Write> {
    let Agent(mut server) = agent;
    let mut writes: Vec<Write> = (0..QUEUED).map(|n| write(dice, format!("{name}-{n}"))).collect();
    // The calls fit in the pipe, so sending never waits for the answers to be read.
    for (id, write) in (0..).zip(&writes) {
        server.send(&tool_call(id, write.tool, write.arguments.clone()));
    }
    let mut answers = Vec::new();
    let mut last = Instant::now();
    for _ in 0..dice.below(QUEUED / 2) {
        last = Instant::now();
        answers.push(server.receive().unwrap());
    }
    // A share of the last write's time, so that any machine is stopped at any stage of a write.
    thread::sleep(last.elapsed() * dice.below(100) as u32 / 100);
    answers.extend(server.kill());
    for mut answer in answers.into_iter().filter(|it| it["result"]["isError"] == false) {
        let id = answer["id"].as_u64().unwrap() as usize;
        writes[id].result = Some(answer["result"]["structuredContent"].take());
    }
    writes
}

/// The subject of each event that shows that a write took effect.
fn traces(write: &Write, events: &[Value]) -> Vec<String> {
    let key = &write.arguments["idempotency_key"];
    let is_trace = |event: &&Value| match write.tool {
        "todo_create" => {
            event["type"] == "todo.created" && event["title"] == write.arguments["title"]
        }
        "todo_claim" => event["type"] == "todo.claimed" && event["agent"] == *key,
        _ => event["details"]["comment"] == *key,
    };
    events.iter().filter(is_trace).map(|event| text(&event["subject"])).collect()
}

/// The TODO that a result says was written to. A claim may have found none.
fn subject(result: &Value) -> Vec<String> {
    Vec::from_iter(result["id"].as_str().or(result["todo"]["id"].as_str()).map(str::to_owned))
}

fn killing_writers_loses_no_acknowledged_write(sandbox: &Sandbox) {
    // Its server exits, so that at times every process that has the database open is a killed one.
    Agent::new(sandbox).create(json!({"labels": ["new"]}));
    let lives = together(&mut Agent::many(sandbox, WRITERS), |index, _| {
        let mut dice = Dice(index as u64 + 1);
        let life = |life| live_and_die(Agent::new(sandbox), &mut dice, &format!("{index}-{life}"));
        Vec::from_iter((0..LIVES).flat_map(life))
    });
    let (acknowledged, unanswered): (Vec<Write>, Vec<Write>) =
        lives.into_iter().flatten().partition(|write| write.result.is_some());
    assert!(!acknowledged.is_empty() && !unanswered.is_empty());

    let mut agent = Agent::new(sandbox);
    let events = check_whole(sandbox);
    for write in &acknowledged {
        assert_eq!(traces(write, &events), subject(write.result.as_ref().unwrap()));
    }
    for write in acknowledged.iter().filter(|write| write.tool == "todo_create") {
        let todo = agent.get(&write.result.as_ref().unwrap()["id"]);
        assert_eq!(todo["body"], write.arguments["body"]);
    }

    // Whether or not an unanswered write took effect, its retry leaves it done once.
    let retry = |write: &Write| subject(&agent.ok(write.tool, write.arguments.clone()));
    let retried = Vec::from_iter(unanswered.iter().map(retry));
    let events = check_whole(sandbox);
    for (write, subject) in unanswered.iter().zip(retried) {
        assert_eq!(traces(write, &events), subject);
    }
    let made = acknowledged.iter().chain(&unanswered).filter(|it| it.tool == "todo_create").count();
    let labelled = agent.rows(json!({"label": "new"}));
    assert_eq!(BTreeSet::from_iter(labelled.iter().map(|row| text(&row["id"]))).len(), made + 1);
}

/// Runs a command, and kills it after `delay`, or else as soon as it answers. Says whether it had.
fn answers_and_dies(sandbox: &Sandbox, arguments: &[&str], delay: Option<Duration>) -> bool {
    let mut process = sandbox.command(arguments).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = process.stdout.take().unwrap();
    if let Some(delay) = delay {
        thread::sleep(delay);
        process.kill().unwrap();
    }
    let has_answered = output.read(&mut [0]).unwrap() == 1;
    process.kill().unwrap();
    process.wait().unwrap();
    has_answered
}

fn killing_a_command_loses_no_answer_or_approval(sandbox: &Sandbox) {
    let answered = together(&mut Agent::many(sandbox, WRITERS), |index, agent| {
        let mut dice = Dice(index as u64 + 1);
        let mut usual = Duration::ZERO;
        let life = |life: usize| {
            let id = agent.create(json!({}));
            let (verb, held_back) = if life.is_multiple_of(2) {
                agent.ok("todo_ask", json!({"id": id, "question": "Shall I?"}));
                ("answer", agent.create(json!({"parent": id})))
            } else {
                agent.ok("todo_complete", json!({"id": id, "review": true}));
                ("approve", agent.create(json!({"depends_on": [id]})))
            };
            let command = ["todo", verb, id.as_str().unwrap(), "Yes"];
            // A share of the usual time, so that any machine is stopped at any stage of a write.
            let delay = (!life.is_multiple_of(3)).then(|| usual * dice.below(100) as u32 / 100);
            let start = Instant::now();
            let has_answered = answers_and_dies(sandbox, &command, delay);
            usual = delay.map_or(start.elapsed(), |_| usual);

            // A retry succeeds only if the first had no effect.
            let was_lost = sandbox.run(&command).code == Some(0);
            assert!(!(has_answered && was_lost), "{command:?} was lost");
            let todo = agent.get(&id);
            let count = |list: &str, field: &str, values: &[&str]| {
                let rows = todo[list].as_array().unwrap().iter();
                rows.filter(|row| values.contains(&text(&row[field]).as_str())).count()
            };
            assert_eq!(count("comments", "text", &["Yes"]), 1, "{todo}");
            assert_eq!(count("history", "type", &["todo.answered", "todo.approved"]), 1, "{todo}");
            assert_eq!(agent.get(&held_back)["ready"], true);
            has_answered
        };
        Vec::from_iter((0..QUEUED).map(life))
    });
    assert_eq!(BTreeSet::from_iter(answered.concat()).len(), 2);
    check_whole(sandbox);
}
