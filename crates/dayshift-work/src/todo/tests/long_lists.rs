//! Lists that are long enough for each shortcut, against the same worked out from every row.

use dayshift_api::work::{Event, Priority, Status, TodoRow};
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::testing::store::{Store, on_both_databases};
use crate::transaction::clock::StoredDue;
use crate::transaction::page::{Bounded, json_size};

on_both_databases!(
    a_filter_lists_and_counts_what_the_whole_list_has_of_it,
    walking_an_index_gives_the_order_of_a_sort,
);

fn fill(store: &Store) {
    store.fill(90, |work, record| {
        let number = record.number;
        let hours = |step: i64, kinds: i64| SignedDuration::from_hours(number * step % kinds);
        record.priority = Priority::ALL[(number * 7 % 11 % 4) as usize];
        record.title = if number % 7 == 0 { "Other" } else { "Task" }.to_owned();
        record.labels = Vec::from_iter((number % 3 > 0).then(|| "ui".to_owned()));
        record.assignee = (number % 5 < 2).then(|| "ada".to_owned());
        record.created_at = work.now - hours(5, 13);
        record.updated_at = work.now - hours(3, 17);
        let at = work.now + SignedDuration::from_hours(1) + hours(1, 9);
        record.due = (number % 4 == 1).then_some(StoredDue { at, all_day: false });
        if number % 6 == 0 {
            record.status = Status::Done;
            record.finished_at = Some(work.now);
            record.holder = (number % 4 == 0).then(|| "ada".to_owned());
        }
    });
    for number in (1..80).step_by(4) {
        let blocker = format!("T-{}", number + 2);
        store.ok("todo_update", json!({"id": format!("T-{number}"), "add_depends_on": blocker}));
    }
    store.ok("todo_update", json!({"id": "T-4", "priority": "low", "add_labels": "db"}));
    store.ok("todo_park", json!({"id": "T-5"}));
    store.ok("todo_claim", json!({"id": "T-10", "agent": "ada"}));
    store.ok("todo_claim", json!({"id": "T-14", "agent": "ada"}));
    store.ok("todo_complete", json!({"id": "T-19"}));
}

/// Every row of a list, read in pages of `limit`. Each page's total must be their number.
fn rows(store: &Store, mut filter: Value, limit: usize) -> Vec<Value> {
    filter["limit"] = json!(limit);
    let mut rows = Vec::new();
    let mut totals = Vec::new();
    loop {
        let page = store.ok("todo_list", filter.clone());
        rows.extend(page["items"].as_array().unwrap().iter().cloned());
        totals.push(page["total"].clone());
        if page["next_cursor"].is_null() {
            assert!(totals.iter().all(|total| *total == rows.len()), "{filter}: {totals:?}");
            return rows;
        }
        filter["cursor"] = page["next_cursor"].clone();
    }
}

fn a_filter_lists_and_counts_what_the_whole_list_has_of_it(store: &Store) {
    fill(store);
    let all = rows(store, json!({"status": "all"}), 500);
    let check = |mut filter: Value, is_wanted: &dyn Fn(&Value) -> bool| {
        filter["status"] = json!("all");
        let expected = Vec::from_iter(all.iter().filter(|row| is_wanted(row)).cloned());
        assert!(!expected.is_empty(), "{filter}");
        assert_eq!(rows(store, filter.clone(), 4), expected, "{filter}");
    };
    for priority in ["critical", "high", "medium", "low"] {
        check(json!({"priority": priority}), &|row| row["priority"] == priority);
        check(json!({"priority": priority, "label": "ui"}), &|row| {
            row["priority"] == priority && row["labels"][0] == "ui"
        });
    }
    for waiting in ["dependencies", "parked"] {
        check(json!({"waiting": waiting}), &|row| row["waiting"] == waiting);
    }
    check(json!({"agent": "ada"}), &|row| {
        let number: u32 = row["id"].as_str().unwrap()[2..].parse().unwrap();
        number % 5 < 2 || number.is_multiple_of(12) || number == 14
    });
}

fn walking_an_index_gives_the_order_of_a_sort(store: &Store) {
    fill(store);
    for sort in ["urgency", "priority", "due", "created", "updated", "id"] {
        for mut filter in [
            json!({"status": "all"}),
            json!({"label": "ui"}),
            json!({"agent": "ada", "status": "all"}),
            json!({"query": "task", "status": "all"}),
        ] {
            filter["sort"] = json!(sort);
            for reverse in [false, true] {
                filter["reverse"] = json!(reverse);
                // So long a page is always sorted, and so short a one is walked.
                let sorted = rows(store, filter.clone(), 500);
                assert_eq!(rows(store, filter.clone(), 5), sorted, "{filter}");
            }
        }
    }
}

#[test]
fn no_row_is_longer_than_its_bound() {
    let moment = "2026-12-31T23:59:59.999+05:30";
    let id = "T-4294967295";
    let mut fields = json!({
        "id": id, "title": "\u{1}\"é", "status": "cancelled", "priority": "critical", "due": moment,
        "overdue": true, "blocked": true, "waiting": "dependencies", "labels": ["\n", "b"],
        "parent": id, "anothers_lease": true, "deleted": true,
    });
    for (name, value) in [
        ("title", json!("")),
        ("claimed_by", json!("\u{1}")),
        ("lease_expires", json!(moment)),
        ("moved_to", json!({"workspace": "\u{1}", "id": id})),
    ] {
        fields[name] = value;
        let row: TodoRow = serde_json::from_value(fields.clone()).unwrap();
        assert!(json_size(&row) <= row.most_bytes(), "{name}: {}", json_size(&row));
    }
    let event: Event = serde_json::from_value(json!({
        "cursor": i64::MAX.to_string(), "type": "todo.commented", "at": moment, "subject": id,
        "title": "\u{1}", "actor": "\"", "agent": "\n", "details": {"comment": "é", "actor_id": "a"},
    }))
    .unwrap();
    assert!(json_size(&event) <= event.most_bytes(), "{}", json_size(&event));
}
