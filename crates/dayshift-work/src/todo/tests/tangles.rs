//! Random trees and dependencies that loop in every way, changed at random.

use serde_json::{Value, json};

use crate::testing::derived;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(what_is_kept_up_is_what_would_be_derived_and_all_can_be_finished);

fn random_change(store: &Store, random: &mut fastrand::Rng, count: usize) -> Value {
    let mut id = || format!("T-{}", random.usize(1..=count));
    let one = id();
    let other = id();
    let priority = random.choice(["critical", "high", "medium", "low"]);
    let due = format!("in {} days", random.u8(1..4));
    let (name, mut arguments) = match random.u8(..18) {
        0..=2 => ("todo_update", json!({"add_depends_on": other})),
        3..=5 => ("todo_update", json!({"parent": other})),
        6 => ("todo_update", json!({"clear": random.choice(["parent", "depends_on", "due"])})),
        7 => ("todo_update", json!({"priority": priority, "remove_depends_on": other})),
        8 => (
            "todo_update",
            json!({"due": due, "parent": other, "add_depends_on": format!("T-{count}")}),
        ),
        9 => ("todo_update", json!({"status": random.choice(["done", "cancelled"])})),
        10 | 11 => ("todo_update", json!({"status": "open"})),
        12 => (random.choice(["todo_delete", "todo_park"]).unwrap(), json!({})),
        13 | 14 => (random.choice(["todo_restore", "todo_resume"]).unwrap(), json!({})),
        15 => ("todo_update", json!({"not_before": "in 1 hour", "assignee": "ada"})),
        16 => ("todo_claim", json!({"lease_seconds": 60})),
        _ => {
            store.advance(1800);
            ("todo_get", json!({}))
        }
    };
    arguments["id"] = one.into();
    // Many are refused, as for a cycle. That must leave all as it was.
    let _ = store.call(name, arguments.clone());
    json!([name, arguments])
}

/// Adds one TODO or a plan of two, linked to those that exist. Gives how many it made.
fn add(store: &Store, random: &mut fastrand::Rng, count: usize) -> usize {
    let priority = random.choice(["critical", "high", "medium", "low"]);
    let mut id = || random.bool().then(|| format!("T-{}", random.usize(1..=count)));
    let fields = json!({
        "title": "Task", "labels": "all", "priority": priority, "parent": id(), "depends_on": id(),
    });
    let subtask = json!({"title": "Task", "parent": "1", "depends_on": id().unwrap_or("1".into())});
    if random.u8(..4) == 0 && store.call("todo_plan", json!({"todos": [fields, subtask]})).is_ok() {
        return 2;
    }
    // One that names a deleted TODO is refused.
    usize::from(store.call("todo_create", fields).is_ok())
}

fn what_is_kept_up_is_what_would_be_derived_and_all_can_be_finished(store: &Store) {
    let mut random = fastrand::Rng::with_seed(2027);
    let mut count = 1;
    let mut most_cut = 0;
    store.todo(json!({}));
    for step in 0..300 {
        let mut change = json!("a new TODO");
        if step % 15 == 0 {
            count += add(store, &mut random, count);
        } else {
            change = random_change(store, &mut random, count);
        }
        derived::assert_is_right(store, &format!("step {step}: {change}"));
        let sql = "SELECT (SELECT COUNT(*) FROM todo_links WHERE loops = 1)
                   * (SELECT COUNT(*) FROM todos WHERE follows_parent = 1)";
        most_cut = most_cut.max(store.write(|work| work.tx.one::<i64>(sql, &[])));
    }
    assert!(most_cut > 3, "the walk is too tame to tell");

    store.advance(7200);
    for id in (1..=count).map(|number| format!("T-{number}")) {
        store.ok("todo_restore", json!({"id": id}));
        store.ok("todo_update", json!({"id": id, "status": "cancelled", "clear": "assignee"}));
        store.ok("todo_update", json!({"id": id, "status": "open"}));
    }
    for _ in 0..count {
        let claim = store.ok("todo_claim", json!({}));
        assert_eq!(claim["todo"]["blocked_by"], json!([]), "{claim}");
        store.ok("todo_complete", json!({"id": claim["todo"]["id"], "lease": claim["lease"]}));
    }
    assert_eq!(store.ids(json!({})), "");
}
