//! Random calls, checked against a model that is too simple to be wrong.

use std::collections::BTreeSet;

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(random_calls_agree_with_the_model);

const PRIORITIES: [&str; 4] = ["critical", "high", "medium", "low"];

#[derive(Default)]
struct Item {
    priority: usize,
    depends_on: BTreeSet<usize>,
    finished: Option<&'static str>,
    deleted: bool,
    /// The last lease, and the second at which it lapses.
    lease: Option<(Value, i64)>,
}

#[derive(Default)]
struct Model {
    items: Vec<Item>,
    /// Every lease ever given, so that stale ones are tried too.
    leases: Vec<(usize, Value)>,
    now: i64,
    lapses: usize,
    seed: u64,
}

fn id(index: usize) -> String {
    format!("T-{}", index + 1)
}

impl Model {
    fn below(&mut self, bound: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) as usize % bound
    }

    fn lane(&self, index: usize) -> &'static str {
        let item = &self.items[index];
        let blocks =
            |other: &usize| !self.items[*other].deleted && self.items[*other].finished.is_none();
        match item.finished {
            _ if item.deleted => "deleted",
            Some(status) => status,
            None if item.lease.as_ref().is_some_and(|lease| lease.1 > self.now) => "claimed",
            None if item.depends_on.iter().any(blocks) => "blocked",
            None => "ready",
        }
    }

    fn in_lane(&self, lane: &str) -> Vec<usize> {
        let mut found = Vec::from_iter((0..self.items.len()).filter(|it| self.lane(*it) == lane));
        found.sort_by_key(|index| self.items[*index].priority);
        found
    }

    fn reaches(&self, from: usize, to: usize) -> bool {
        from == to || self.items[from].depends_on.iter().any(|next| self.reaches(*next, to))
    }

    fn step(&mut self, store: &Store) {
        let count = self.items.len();
        let one = self.below(count);
        let other = self.below(count);
        let lane = self.lane(one);
        let gone = self.items[one].deleted;
        let attempt = |name, arguments: Value, refusal: Option<Code>| {
            let outcome = store.call(name, arguments.clone());
            assert_eq!(
                outcome.as_ref().err().map(|it| it.code),
                refusal,
                "{name} {arguments}: {outcome:?}"
            );
            outcome.is_ok()
        };
        match self.below(12) {
            0 | 1 => self.create(store, Some(one).filter(|_| !gone)),
            2..=4 => self.claim(store),
            5 | 6 if !self.leases.is_empty() => {
                let back = self.below(self.leases.len().min(4));
                let (index, lease) = self.leases[self.leases.len() - 1 - back].clone();
                let completes = self.below(3) > 0;
                let item = &mut self.items[index];
                let holds = item.lease.as_ref().is_some_and(|held| held.0 == lease)
                    && (completes || item.finished.is_none());
                let refusal =
                    item.deleted.then_some(Code::NotFound).or((!holds).then_some(Code::LeaseLost));
                let name = if completes { "todo_complete" } else { "todo_release" };
                match attempt(name, json!({"id": id(index), "lease": lease}), refusal) {
                    true if completes => item.finished = Some("done"),
                    true => item.lease = None,
                    false => {}
                }
            }
            7 => {
                let missing = (gone || self.items[other].deleted).then_some(Code::NotFound);
                let refusal = missing.or(self.reaches(other, one).then_some(Code::DependencyCycle));
                if attempt(
                    "todo_update",
                    json!({"id": id(one), "add_depends_on": id(other)}),
                    refusal,
                ) {
                    self.items[one].depends_on.insert(other);
                }
            }
            8 if !gone => {
                let item = &mut self.items[one];
                item.finished = item.finished.xor(Some("cancelled"));
                item.lease = None;
                attempt(
                    "todo_update",
                    json!({"id": id(one), "status": item.finished.unwrap_or("open")}),
                    None,
                );
            }
            9 => {
                let name = if gone { "todo_restore" } else { "todo_delete" };
                if attempt(
                    name,
                    json!({"id": id(one)}),
                    (lane == "claimed").then_some(Code::AlreadyClaimed),
                ) {
                    self.items[one].deleted = !gone;
                    self.items[one].lease = None;
                }
            }
            _ => {
                let held = self.in_lane("claimed").len();
                self.now += 10;
                store.advance(10);
                self.lapses += held - self.in_lane("claimed").len();
            }
        }
    }

    fn create(&mut self, store: &Store, after: Option<usize>) {
        let priority = self.below(4);
        let fields =
            json!({"priority": PRIORITIES[priority], "depends_on": after.map(id), "labels": "all"});
        assert_eq!(store.todo(fields), id(self.items.len()));
        self.items.push(Item {
            priority,
            depends_on: after.into_iter().collect(),
            ..Item::default()
        });
    }

    fn claim(&mut self, store: &Store) {
        let next = self.in_lane("ready").first().copied();
        let seconds = 1 + self.below(40) as i64;
        let claim = store.ok("todo_claim", json!({"lease_seconds": seconds}));
        assert_eq!(claim["todo"]["id"], json!(next.map(id)));
        if let Some(index) = next {
            self.items[index].lease = Some((claim["lease"].clone(), self.now + seconds));
            self.leases.push((index, claim["lease"].clone()));
        }
    }

    /// Each index and kept count gives what the model does.
    fn check(&self, store: &Store) {
        let lanes = ["ready", "blocked", "claimed", "done", "cancelled"];
        let counts = Value::from_iter(lanes.map(|lane| (lane, self.in_lane(lane).len())));
        assert_eq!(store.ok("workspace_get", json!({}))["todos"], counts);
        let ready = Vec::from_iter(self.in_lane("ready").into_iter().map(id));
        for label in [None, Some("all")] {
            let page = store.ok("todo_list", json!({"ready": true, "label": label, "limit": 500}));
            assert_eq!(
                (column(&page["items"], "id"), &page["total"]),
                (ready.join(" "), &counts["ready"])
            );
        }
        let found = store.ok("todo_list", json!({"query": "task", "status": "done", "limit": 1}));
        assert_has(&found, &json!({"total": counts["done"]}));
    }
}

fn random_calls_agree_with_the_model(store: &Store) {
    let mut model = Model { seed: 2026, ..Model::default() };
    model.create(store, None);
    for step in 0..300 {
        model.step(store);
        if step % 5 == 4 {
            model.check(store);
        }
    }
    let lapses = store.ok("events_wait", json!({"types": "todo.lease_expired", "limit": 500}));
    assert_eq!(lapses["events"].as_array().unwrap().len(), model.lapses);
    assert!(model.lapses > 5 && model.in_lane("done").len() > 5, "the walk is too tame to tell");
}
