//! Many real processes on one queue, on both databases. Nothing here depends on how fast they run.

mod agent;
mod crashes;
mod draining;
mod long_writes;
mod races;
mod unattended;

use std::collections::BTreeSet;
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::{Value, json};

use self::agent::Agent;
use crate::support::Sandbox;

/// Has every agent act at once, each with its index, and gives what each gave.
fn together<T: Send>(agents: &mut [Agent], act: impl Fn(usize, &mut Agent) -> T + Sync) -> Vec<T> {
    let start = &Barrier::new(agents.len());
    let act = &act;
    thread::scope(|scope| {
        let run = |(index, agent)| {
            scope.spawn(move || {
                start.wait();
                act(index, agent)
            })
        };
        let threads: Vec<_> = agents.iter_mut().enumerate().map(run).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// Tells the others to stop waiting for an agent that has failed.
struct Alarm<'a>(&'a AtomicBool);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(std::thread::panicking(), Ordering::Relaxed);
    }
}

/// Numbers that look random, and are the same in every run.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn subjects(events: &[Value], kind: &str) -> BTreeSet<String> {
    let of_kind = events.iter().filter(|event| event["type"] == kind);
    of_kind.map(|event| text(&event["subject"])).collect()
}

/// Asserts that rows, counts, indexes and events agree, and gives the events.
fn check_whole(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.check_file();
    let mut agent = Agent::new(sandbox);
    let events = agent.events();
    for (event, number) in events.iter().zip(1..) {
        assert_eq!(event["cursor"], format!("{number}"));
    }
    let mut ids = |filter: Value| -> BTreeSet<String> {
        agent.rows(filter).iter().map(|row| text(&row["id"])).collect()
    };
    let all = ids(json!({"status": "all"}));
    assert_eq!(all, (1..=all.len()).map(|number| format!("T-{number}")).collect());
    assert_eq!(all, subjects(&events, "todo.created"));
    assert_eq!(all, ids(json!({"status": "all", "query": "task"})));
    let done = subjects(&events, "todo.completed");
    assert_eq!(ids(json!({"status": "done"})), done);
    assert_eq!(ids(json!({"status": "claimed"})), &subjects(&events, "todo.claimed") - &done);
    events
}
