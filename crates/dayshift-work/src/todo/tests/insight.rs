//! Activity, the graph, and reading a due date.

use dayshift_api::Code;
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    days_count_what_was_opened_and_finished_in_the_workspaces_zone,
    the_migration_counts_what_was_there_before,
    the_latest_events_leave_out_renewals,
    the_graph_grows_from_the_nearest,
    a_due_date_reads_as_it_would_be_saved,
);

/// Each day as `opened/finished`.
fn flow(store: &Store) -> String {
    let activity = store.ok("workspace_activity", json!({"days": 3}));
    let day = |day: &Value| format!("{}/{}", day["opened"], day["finished"]);
    Vec::from_iter(activity["days"].as_array().unwrap().iter().map(day)).join(" ")
}

fn two_days_of_work(store: &Store) {
    for _ in 0..3 {
        store.todo(json!({}));
    }
    store.ok("todo_complete", json!({"id": "T-1"}));
    // To 18:20 UTC, which is five past midnight in Nepal.
    store.advance(170 * 60);
    store.ok("todo_update", json!({"id": "T-2", "status": "cancelled"}));
    store.todo(json!({}));
    store.ok("todo_delete", json!({"id": "T-3"}));
}

fn days_count_what_was_opened_and_finished_in_the_workspaces_zone(store: &Store) {
    assert_eq!(flow(store), "");
    two_days_of_work(store);
    assert_eq!(flow(store), "0/0 0/0 3/2");
    store.ok("workspace_update", json!({"timezone": "Asia/Kathmandu"}));
    assert_eq!(flow(store), "0/0 2/1 1/1");
    store.ok("todo_restore", json!({"id": "T-3"}));
    store.ok("todo_update", json!({"id": "T-1", "status": "open"}));
    assert_eq!(flow(store), "0/0 3/0 1/1");
    store.advance(2 * 86_400);
    assert_eq!(flow(store), "1/1 0/0 0/0");
}

fn the_migration_counts_what_was_there_before(store: &Store) {
    two_days_of_work(store);
    let migration = include_str!("../../../../dayshift-store/migrations/0005_flow.sql")
        .replace("{compact}", "");
    store.write(|work| work.tx.batch(&format!("DROP TABLE todo_flow; {migration}")));
    store.ok("workspace_update", json!({"timezone": "Asia/Kathmandu"}));
    assert_eq!(flow(store), "0/0 2/1 1/1");
}

fn the_latest_events_leave_out_renewals(store: &Store) {
    store.todo(json!({}));
    store.todo(json!({}));
    let lease = &store.ok("todo_claim", json!({}))["lease"];
    store.ok("todo_claim", json!({"id": "T-1", "lease": lease}));
    let events = &store.ok("workspace_activity", json!({"limit": 2}))["events"];
    assert_eq!(column(events, "type"), "todo.claimed todo.created");
    assert_eq!(column(events, "subject"), "T-1 T-2");
}

fn the_graph_grows_from_the_nearest(store: &Store) {
    assert_eq!(store.ok("todo_graph", json!({}))["todos"], json!([]));
    store.refuses("todo_graph", json!({"id": "T-1"}), Code::NotFound, "T-1");
    for depends_on in ["", "T-1", "T-2", "T-3,T-1", "", "", "T-6", "T-2"] {
        store.todo(json!({"depends_on": depends_on}));
    }
    store.ok("todo_delete", json!({"id": "T-8"}));
    for (arguments, todos, links, more) in [
        (json!({}), "T-1 T-2 T-3 T-4 T-6 T-7", 5, false),
        (json!({"limit": 4}), "T-1 T-2 T-3 T-4", 4, true),
        (json!({"id": "T-2", "depth": 1}), "T-1 T-2 T-3", 2, false),
        (json!({"id": "T-2", "limit": 2}), "T-1 T-2", 1, true),
        (json!({"id": "T-2", "limit": 4}), "T-1 T-2 T-3 T-4", 4, false),
        (json!({"id": "T-5"}), "T-5", 0, false),
    ] {
        let graph = store.ok("todo_graph", arguments.clone());
        let found =
            (column(&graph["todos"], "id"), graph["dependencies"].as_array().unwrap().len());
        assert_eq!((found, &graph["more"]), ((todos.into(), links), &json!(more)), "{arguments}");
    }
    let pair = store.ok("todo_graph", json!({"id": "T-7"}));
    assert_eq!(pair["dependencies"], json!([{"todo": "T-7", "depends_on": "T-6"}]));
}

fn a_due_date_reads_as_it_would_be_saved(store: &Store) {
    let read = |due| store.ok("todo_read_due", json!({"due": due}))["due"].clone();
    assert_eq!(read("friday"), "2026-03-06T23:59:59+00:00");
    for due in ["Q1", "this month"] {
        assert_eq!(read(due), "2026-03-31T23:59:59+00:00");
    }
    store.ok("workspace_update", json!({"timezone": "Asia/Tokyo", "weekend": [5, 6]}));
    for due in ["in 2 business days", "monday 9am", "next week"] {
        assert_eq!(read(due), store.get(&store.todo(json!({"due": due})))["due"]);
    }
    store.refuses("todo_read_due", json!({"due": "soonish"}), Code::UnparseableDate, "due");
}
