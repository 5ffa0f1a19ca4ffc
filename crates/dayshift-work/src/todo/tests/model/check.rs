//! Holding what the store says against the model.

use serde_json::{Value, json};

use super::{Walk, id};
use crate::testing::store::column;

impl Walk<'_> {
    /// Each index and kept count gives what the model does.
    pub(super) fn check(&mut self) {
        let Self { store, queue, .. } = self;
        let order = queue.in_order();
        let rows = store.ok("todo_list", json!({"limit": 500}))["items"].take();
        let rows = rows.as_array().unwrap().iter().map(|row| json!([row["id"], row["waiting"]]));
        let expected = order.iter().map(|index| json!([id(*index), queue.waiting(*index)]));
        assert_eq!(Value::from_iter(rows), Value::from_iter(expected));
        self.seen.extend(order.iter().filter_map(|index| queue.waiting(*index)));

        let counts = store.ok("workspace_get", json!({}))["todos"].take();
        for lane in ["ready", "blocked", "claimed", "done", "cancelled"] {
            assert_eq!(counts[lane], queue.all(|index| queue.lane(index) == lane).len(), "{lane}");
        }
        for label in [None, Some("ui")] {
            let is_listed = |index: &usize| {
                queue.lane(*index) == "ready"
                    && (label.is_none() || queue.items[*index].is_labelled)
            };
            let ready = Vec::from_iter(order.iter().copied().filter(is_listed).map(id));
            let page = store.ok("todo_list", json!({"ready": true, "label": label, "limit": 500}));
            assert_eq!(column(&page["items"], "id"), ready.join(" "));
            assert_eq!(page["total"], ready.len());
        }
        for waiting in
            ["question", "review", "parked", "parent", "dependencies", "subtasks", "start"]
        {
            let page = store.ok("todo_list", json!({"waiting": waiting, "limit": 500}));
            assert_eq!(page["total"], page["items"].as_array().unwrap().len(), "{waiting}");
        }
        let found = store.ok("todo_list", json!({"query": "task", "status": "done", "limit": 1}));
        assert_eq!(found["total"], counts["done"]);
    }

    pub(super) fn check_attempts(&mut self) {
        for (index, item) in self.queue.items.iter().enumerate() {
            let page = self.store.ok("todo_attempts", json!({"id": id(index), "limit": 500}));
            let kept = page["items"].as_array().unwrap().iter();
            let kept = kept.map(|attempt| json!([attempt["outcome"], attempt["failed"]]));
            assert_eq!(Value::from_iter(kept), json!(item.attempts), "{}", id(index));
            self.seen.extend(item.attempts.iter().filter_map(|(outcome, _)| *outcome));
        }
    }
}
