//! Random calls, checked against a model that is too simple to be wrong.

mod check;
mod queue;

use std::collections::BTreeSet;

use dayshift_api::Code;
use serde_json::{Value, json};

use self::queue::{Item, Queue};
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(random_calls_agree_with_the_model);

const PRIORITIES: [&str; 4] = ["critical", "high", "medium", "low"];
const AGENTS: [&str; 2] = ["ada", "bo"];
const PATHS: [&str; 4] = ["src", "src/api", "src/web", "docs"];
/// The day of a TODO with no due date.
const NEVER: u8 = 4;

struct Walk<'a> {
    store: &'a Store,
    queue: Queue,
    random: fastrand::Rng,
    /// Every lease ever given, so that stale ones are tried too.
    leases: Vec<(usize, Value)>,
    lapses: usize,
    /// Each state and outcome that was checked.
    seen: BTreeSet<&'static str>,
}

fn id(index: usize) -> String {
    format!("T-{}", index + 1)
}

impl Walk<'_> {
    fn sometimes<T>(&mut self, one_in: u8, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choice = self.random.choice(Vec::from_iter(choices));
        choice.filter(|_| self.random.u8(..one_in) == 0)
    }

    /// Makes a call on a TODO that must end with `refusal`, and says whether it had none.
    fn call(&self, name: &str, index: usize, mut arguments: Value, refusal: Option<Code>) -> bool {
        arguments["id"] = id(index).into();
        let refusal = self.queue.items[index].deleted.then_some(Code::NotFound).or(refusal);
        let outcome = self.store.call(name, arguments.clone());
        let code = outcome.as_ref().err().map(|error| error.code);
        assert_eq!(code, refusal, "{name} {arguments}: {outcome:?}");
        outcome.is_ok()
    }

    fn step(&mut self) {
        let pending = self.queue.in_order();
        let any = self.random.usize(..self.queue.items.len());
        let one = self.random.choice(&pending).copied().unwrap_or(any);
        match self.random.u8(..40) {
            0..=5 if pending.len() < 14 => self.create(),
            0..=13 => self.claim(),
            14..=22 if !self.leases.is_empty() => self.act_as_holder(),
            23..=26 => self.act_as_person(one),
            27..=29 => self.link(one, any),
            30 => self.edit(one),
            31 | 32 => self.cancel_or_reopen(any),
            33 => self.delete_or_restore(any),
            _ => {
                self.store.advance(10);
                self.lapses += self.queue.advance(10);
            }
        }
    }

    fn create(&mut self) {
        let pending = self.queue.in_order();
        let item = Item {
            urgency: (self.random.usize(..4), self.sometimes(3, 1..NEVER).unwrap_or(NEVER)),
            parent: self.sometimes(3, pending.clone()),
            depends_on: self.sometimes(3, pending).into_iter().collect(),
            is_labelled: self.random.bool(),
            assignee: self.sometimes(5, AGENTS),
            path: self.sometimes(2, PATHS),
            ..Item::default()
        };
        let (priority, day) = item.urgency;
        let fields = json!({
            "priority": PRIORITIES[priority], "due": (day != NEVER).then(|| format!("2027-01-0{day}")),
            "parent": item.parent.map(id), "depends_on": item.depends_on.first().copied().map(id),
            "labels": item.is_labelled.then_some("ui"), "assignee": item.assignee, "paths": item.path,
        });
        self.queue.items.push(item);
        if self.queue.has_loop() {
            self.queue.items.pop();
        } else {
            assert_eq!(self.store.todo(fields), id(self.queue.items.len() - 1));
        }
    }

    fn claim(&mut self) {
        let agent = AGENTS[self.random.usize(..2)];
        let label = self.sometimes(3, ["ui"]);
        let seconds = self.random.i64(1..30);
        let next = self.queue.next(agent, label.is_some());
        let arguments = json!({"agent": agent, "label": label, "lease_seconds": seconds});
        let claim = self.store.ok("todo_claim", arguments.clone());
        assert_eq!(claim["todo"]["id"], json!(next.map(id)), "{arguments}");
        let Some(index) = next else {
            let is_finished = self.queue.is_finished(agent, label.is_some());
            assert_eq!(claim["finished"], is_finished, "{arguments}: {claim}");
            self.seen.insert(if is_finished { "finished" } else { "unfinished" });
            return;
        };
        let item = &mut self.queue.items[index];
        item.lease = Some(claim["lease"].clone());
        item.expires = Some(self.queue.now + seconds);
        item.attempts.push((None, false));
        self.leases.push((index, claim["lease"].clone()));
    }

    fn act_as_holder(&mut self) {
        let back = self.random.usize(..self.leases.len().min(4));
        let (index, lease) = self.leases[self.leases.len() - 1 - back].clone();
        let (name, mut arguments) = match self.random.u8(..9) {
            0..=2 => ("todo_complete", json!({})),
            3 => ("todo_complete", json!({"review": true})),
            4 => ("todo_ask", json!({"question": format!("Number {}?", self.random.u64(..))})),
            5 => ("todo_claim", json!({"lease_seconds": 20})),
            _ => ("todo_release", json!({})),
        };
        let item = &self.queue.items[index];
        let is_over = item.finished.is_some() || item.in_review;
        let holds = item.lease.as_ref() == Some(&lease) && (name == "todo_complete" || !is_over);
        let is_for_review = arguments["review"] == true;
        arguments["lease"] = lease;
        if !self.call(name, index, arguments, (!holds).then_some(Code::LeaseLost)) || is_over {
            return;
        }
        let item = &mut self.queue.items[index];
        item.come_back();
        match name {
            "todo_complete" if is_for_review => {
                item.end_attempt("submitted");
                item.in_review = true;
            }
            "todo_complete" => {
                item.end_attempt("done");
                item.set_status(Some("done"));
            }
            "todo_ask" => {
                item.end_attempt("asked");
                item.asked = true;
                item.lease = None;
            }
            "todo_claim" => item.expires = Some(self.queue.now + 20),
            _ => {
                item.lease = None;
                self.queue.give_up(index, "released");
            }
        }
    }

    /// Mostly ends a wait. With none to end, it parks `other`.
    fn act_as_person(&mut self, other: usize) {
        let waits =
            |index| matches!(self.queue.waiting(index), Some("question" | "review" | "parked"));
        let index = self.random.choice(self.queue.all(waits)).unwrap_or(other);
        let name = match self.queue.waiting(index) {
            Some("question") => "todo_answer",
            Some("review") if self.random.bool() => "todo_approve",
            Some("review") => "todo_reject",
            Some("parked") => "todo_resume",
            _ => "todo_park",
        };
        let refusal = self.queue.items[index].finished.map(|_| Code::InvalidArgument);
        if !self.call(name, index, json!({"text": "So be it"}), refusal) {
            return;
        }
        let item = &mut self.queue.items[index];
        match name {
            "todo_answer" => item.asked = false,
            "todo_approve" => {
                item.end_attempt("done");
                item.set_status(Some("done"));
            }
            "todo_reject" => {
                item.end_attempt("rejected");
                item.in_review = false;
                item.lease = None;
            }
            "todo_resume" => item.set_status(None),
            _ => {
                if item.expires.is_some() {
                    item.end_attempt("parked");
                }
                item.parked = true;
                item.lease = None;
            }
        }
    }

    fn link(&mut self, one: usize, other: usize) {
        let mut changed = self.queue.clone();
        let (field, is_cycle) = if self.random.bool() {
            changed.items[one].depends_on.insert(other);
            ("add_depends_on", self.queue.depends_on(other, one))
        } else {
            changed.items[one].parent = Some(other);
            ("parent", one == other || self.queue.above(other).any(|above| above == one))
        };
        let missing = self.queue.items[other].deleted.then_some(Code::NotFound);
        let refusal = missing.or(is_cycle.then_some(Code::DependencyCycle));
        if (refusal.is_some() || !changed.has_loop())
            && self.call("todo_update", one, json!({field: id(other)}), refusal)
        {
            self.queue = changed;
        }
    }

    fn edit(&mut self, index: usize) {
        let priority = self.random.usize(..4);
        let path = PATHS[self.random.usize(..4)];
        let change = json!({
            "priority": PRIORITIES[priority], "not_before": "in 1 minute", "paths": path,
            "clear": "assignee",
        });
        if self.call("todo_update", index, change, None) {
            let item = &mut self.queue.items[index];
            item.urgency.0 = priority;
            item.start = self.queue.now + 60;
            item.path = Some(path);
            item.assignee = None;
        }
    }

    fn cancel_or_reopen(&mut self, index: usize) {
        let finished = self.queue.items[index].finished.xor(Some("cancelled"));
        if self.call("todo_update", index, json!({"status": finished.unwrap_or("open")}), None) {
            let item = &mut self.queue.items[index];
            if item.expires.is_some() || item.in_review {
                item.end_attempt("cancelled");
            }
            item.set_status(finished);
            item.lease = None;
        }
    }

    fn delete_or_restore(&mut self, index: usize) {
        let was_deleted = std::mem::take(&mut self.queue.items[index].deleted);
        let name = if was_deleted { "todo_restore" } else { "todo_delete" };
        let refusal = self.queue.items[index].expires.map(|_| Code::AlreadyClaimed);
        if self.call(name, index, json!({}), refusal) {
            self.queue.items[index].deleted = !was_deleted;
            self.queue.items[index].lease = None;
        }
    }
}

fn random_calls_agree_with_the_model(store: &Store) {
    let mut walk = Walk {
        store,
        queue: Queue::default(),
        random: fastrand::Rng::with_seed(2026),
        leases: Vec::new(),
        lapses: 0,
        seen: BTreeSet::new(),
    };
    walk.create();
    // That is under half an hour, so no assignee is given up on.
    for step in 0..700 {
        walk.step();
        if step % 10 == 9 {
            walk.check();
        }
    }
    walk.check_attempts();
    let lapses = store.ok("events_wait", json!({"types": "todo.lease_expired", "limit": 500}));
    assert_eq!(lapses["events"].as_array().unwrap().len(), walk.lapses);
    let states = "question review parked parent dependencies subtasks start finished unfinished";
    let outcomes = "done rejected asked released lapsed";
    for expected in states.split(' ').chain(outcomes.split(' ')) {
        assert!(walk.seen.contains(expected), "the walk is too tame to tell: it has no {expected}");
    }
}
