use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(each_section_pages_through_all_of_its_rows, bad_filters_are_refused);

/// The ids on every page, which must be as many as the total says.
fn all_ids(store: &Store, mut filter: Value) -> String {
    let mut items = Vec::new();
    loop {
        let mut page = store.ok("triage_list", filter.clone());
        items.append(page["items"].as_array_mut().unwrap());
        filter["cursor"] = page["next_cursor"].take();
        if filter["cursor"].is_null() {
            assert_eq!(page["total"], items.len(), "{filter}");
            return column(&items.into(), "id");
        }
    }
}

fn each_section_pages_through_all_of_its_rows(store: &Store) {
    for section in ["reports", "groups", "runs", "todos"] {
        assert_eq!(all_ids(store, json!({"section": section})), "");
    }
    store.reports("a b c");
    store.run_all();
    store.complete("T-2");
    store.todo(json!({"labels": ["triage"]}));
    store.reports("d e d e d f");
    store.merge("G-5,G-6");
    for (mut filter, ids) in [
        (json!({}), "G-5 G-4 G-3 G-2 G-1"),
        (json!({"status": "waiting"}), "G-5 G-4"),
        (json!({"status": "merged"}), "G-6"),
        (json!({"section": "reports"}), "R-9 R-8 R-7 R-6 R-5 R-4 R-3 R-2 R-1"),
        (json!({"section": "reports", "status": "waiting"}), "R-9 R-7 R-5 R-8 R-6 R-4"),
        (json!({"section": "reports", "status": "triaged"}), "R-3 R-2 R-1"),
        (json!({"group": "G-4"}), "R-8 R-6 R-4"),
        (json!({"section": "reports", "group": "G-1", "status": "triaged"}), "R-1"),
        (json!({"section": "reports", "group": "G-4", "status": "failed"}), ""),
        (json!({"section": "runs"}), "RUN-3 RUN-2 RUN-1"),
        (json!({"section": "runs", "group": "G-2"}), "RUN-2"),
        (json!({"section": "todos"}), "T-1 T-3"),
    ] {
        for limit in [1, 2, 20] {
            filter["limit"] = limit.into();
            assert_eq!(all_ids(store, filter.clone()), ids, "{filter}");
        }
    }
    for (section, row) in [
        (
            "reports",
            json!({"title": "f", "group": "G-5", "status": "waiting", "reason": "Decision D-1 moved it here."}),
        ),
        ("groups", json!({"title": "e", "report_count": 3, "runs_at": "2026-03-04T15:35:45.123Z"})),
        (
            "runs",
            json!({"title": "c", "status": "finished", "result": "todo", "todo": "T-3", "duration_ms": 0}),
        ),
        ("todos", json!({"title": "a", "group": "G-1", "workspace": "default", "status": "open"})),
    ] {
        assert_has(&store.ok("triage_list", json!({"section": section}))["items"][0], &row);
    }
}

fn bad_filters_are_refused(store: &Store) {
    store.reports("a");
    for (filter, part) in [
        (json!({"cursor": "x"}), "not a cursor"),
        (json!({"cursor": "1.x"}), "not a cursor"),
        (json!({"section": "todos", "group": "G-1"}), "reports and runs"),
        (json!({"section": "runs", "status": "failed"}), "groups and reports"),
    ] {
        store.refuses("triage_list", filter, Code::InvalidArgument, part);
    }
}
