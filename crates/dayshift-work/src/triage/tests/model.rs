//! Random filing, deciding, running and undoing, beside a plain model of where each report is.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::testing::store::{Store, on_both_databases};

on_both_databases!(no_report_is_lost_or_doubled_and_undo_restores);

const SEEDS: [u64; 3] = [1, 2, 3];
const STEPS: usize = 40;

struct Walk<'a> {
    store: &'a Store,
    workspace: String,
    state: u64,
    /// Each report's group, and its fingerprint.
    places: BTreeMap<String, String>,
    bugs: BTreeMap<String, u64>,
    /// Where the reports were before each decision that stands.
    earlier: Vec<BTreeMap<String, String>>,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

impl Walk<'_> {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % limit
    }

    fn any_report(&mut self) -> (String, String) {
        let index = self.below(self.places.len());
        self.places.clone().into_iter().nth(index).unwrap()
    }

    fn call(&self, name: &str, mut arguments: Value) -> Value {
        arguments["workspace"] = self.workspace.as_str().into();
        self.store.ok(name, arguments)
    }

    fn rows(&self, section: &str) -> Vec<Value> {
        let mut page = self.call("triage_list", json!({"section": section, "limit": 500}));
        let rows = std::mem::take(page["items"].as_array_mut().unwrap());
        assert_eq!(page["total"], rows.len());
        rows
    }

    fn stored_places(&self) -> BTreeMap<String, String> {
        self.rows("reports").iter().map(|row| (text(&row["id"]), text(&row["group"]))).collect()
    }

    /// All that undoing a decision at once must bring back.
    fn snapshot(&self) -> Value {
        let groups = self
            .rows("groups")
            .into_iter()
            .map(|row| json!([row["id"], row["status"], row["todo"], row["severity"]]));
        json!([groups.collect::<Vec<_>>(), self.rows("reports"), self.rows("todos")])
    }

    fn file(&mut self) {
        let bug = self.below(9) as u64;
        let severity = ["low", "medium", "high"][self.below(3)];
        let report = json!({"title": self.below(2), "fingerprint": bug, "severity": severity});
        let filed = self.call("triage_report", report);
        let homes =
            self.bugs.iter().filter(|(_, other)| **other == bug).map(|(id, _)| &self.places[id]);
        let homes: BTreeSet<&String> = homes.collect();
        assert_eq!(filed["merged"], !homes.is_empty());
        assert!(homes.is_empty() || homes.contains(&text(&filed["group"])));
        self.places.insert(text(&filed["id"]), text(&filed["group"]));
        self.bugs.insert(text(&filed["id"]), bug);
    }

    fn decide(&mut self) {
        let snapshot = self.snapshot();
        let before = self.places.clone();
        let (report, from) = self.any_report();
        let (other, into) = self.any_report();
        let (name, arguments, moved): (_, _, Vec<&String>) = match self.below(5) {
            0 => ("triage_split", json!({"reports": [report, other]}), vec![&report, &other]),
            1 => ("triage_move", json!({"reports": report, "into": into}), vec![&report]),
            2 => ("triage_dismiss", json!({"groups": from}), Vec::new()),
            _ => {
                let all = before.iter().filter(|(_, group)| **group == from).map(|(id, _)| id);
                ("triage_merge", json!({"groups": from, "into": into}), all.collect())
            }
        };
        let answer = self.call(name, arguments);
        self.places.extend(moved.into_iter().map(|id| (id.clone(), text(&answer["id"]))));
        if answer["decision"].is_null() || (name != "triage_dismiss" && answer["moved"] == 0) {
            return;
        }
        self.earlier.push(before);
        if self.below(3) == 0 {
            self.undo();
            assert_eq!(self.snapshot(), snapshot);
        }
    }

    fn undo(&mut self) {
        let Some(before) = self.earlier.pop() else { return };
        self.call("triage_undo", json!({}));
        // Reports filed since may have followed theirs.
        let since = self.stored_places().into_iter().filter(|(id, _)| !before.contains_key(id));
        self.places = since.chain(before.clone()).collect();
    }

    fn check(&self) {
        assert_eq!(self.stored_places(), self.places);
        assert!(self.places.keys().eq(self.bugs.keys()));
        let groups = self.rows("groups");
        let mut sizes = BTreeMap::<String, u64>::new();
        for group in self.places.values() {
            *sizes.entry(group.clone()).or_default() += 1;
        }
        assert_eq!(
            sizes,
            groups
                .iter()
                .map(|row| (text(&row["id"]), row["report_count"].as_u64().unwrap()))
                .collect()
        );
        let todos: Vec<&str> = groups.iter().filter_map(|row| row["todo"].as_str()).collect();
        assert_eq!(
            todos.iter().collect::<BTreeSet<_>>().len(),
            todos.len(),
            "two groups share a TODO"
        );
        for todo in self.rows("todos") {
            assert!(todo["group"].is_string(), "{todo} is open, and no group's");
        }
    }
}

fn no_report_is_lost_or_doubled_and_undo_restores(store: &Store) {
    for state in SEEDS {
        let mut walk = Walk {
            store,
            workspace: format!("seed {state}"),
            state,
            places: BTreeMap::new(),
            bugs: BTreeMap::new(),
            earlier: Vec::new(),
        };
        walk.file();
        for _ in 0..STEPS {
            match walk.below(12) {
                0..4 => walk.file(),
                4..8 => walk.decide(),
                8 => walk.undo(),
                9 | 10 => {
                    walk.call("triage_run", json!({}));
                }
                _ => {
                    if let Some(todo) = walk.rows("todos").first() {
                        walk.call("todo_complete", json!({"id": todo["id"]}));
                    }
                }
            }
            walk.check();
        }
        while !walk.earlier.is_empty() {
            walk.undo();
            walk.check();
        }
    }
}
