use dayshift_api::Code;
use dayshift_api::work::Status;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    filters_combine_and_every_list_pages_without_gap_or_repeat,
    a_search_finds_words_however_they_are_written,
    a_prefix_finds_every_word_that_it_starts,
    a_default_list_stays_under_8_kb,
    a_cursor_stays_right_while_rows_come_and_go,
);

fn filters_combine_and_every_list_pages_without_gap_or_repeat(store: &Store) {
    assert_eq!(
        store.ok("todo_list", json!({})),
        json!({"items": [], "total": 0, "next_cursor": null})
    );
    for fields in [
        json!({"title": "Red fox", "labels": "ui", "due": "2026-03-04"}),
        json!({"title": "Red hen", "priority": "high", "due": "2026-03-05T09:00", "parent": "T-1"}),
        json!({"title": "Red ant", "labels": "UI,db", "depends_on": "T-1", "parent": "T-1"}),
        json!({"title": "Red cow", "labels": "ui", "due": "2026-03-01", "priority": "low"}),
        json!({"title": "Old fox", "labels": "ui", "due": "2026-03-02", "assignee": "ada"}),
        json!({"title": "Red eel"}),
    ] {
        store.todo(fields);
    }
    store.ok("todo_claim", json!({"id": "T-2", "agent": "ada"}));
    store.ok("todo_update", json!({"id": "T-6", "status": "cancelled"}));
    store.advance(1);
    store.ok("todo_update", json!({"id": "T-5", "status": "done"}));
    for (mut filter, expected) in [
        (json!({}), "T-2 T-1 T-3 T-4"),
        (json!({"status": "all"}), "T-2 T-1 T-3 T-4 T-5 T-6"),
        (json!({"status": "open", "ready": false}), "T-1 T-3 T-4"),
        (json!({"status": "claimed"}), "T-2"),
        (json!({"status": "done"}), "T-5"),
        (json!({"status": "cancelled"}), "T-6"),
        (json!({"status": "done", "ready": true}), ""),
        (json!({"ready": true}), "T-4"),
        (json!({"label": "Ui", "status": "all"}), "T-1 T-3 T-4 T-5"),
        (json!({"label": "ui", "priority": "medium"}), "T-1 T-3"),
        (json!({"priority": "low"}), "T-4"),
        (json!({"priority": "medium", "status": "all"}), "T-1 T-3 T-5 T-6"),
        (json!({"agent": "ada", "priority": "high"}), "T-2"),
        (json!({"agent": "ada", "query": "hen", "parent": 1, "priority": "high"}), "T-2"),
        (json!({"parent": "T-1"}), "T-2 T-3"),
        (json!({"parent": "T-1", "label": "db"}), "T-3"),
        (json!({"agent": "ada", "status": "all"}), "T-2 T-5"),
        (json!({"overdue": true, "status": "all"}), "T-4"),
        (json!({"due_on": "today"}), "T-1"),
        (json!({"due_on": "this week"}), "T-1 T-2"),
        (json!({"due_on": "last week"}), "T-4"),
        (json!({"due_on": "tomorrow 8-10am"}), "T-2"),
        (json!({"due_before": "this week", "status": "all"}), "T-4"),
        (
            json!({"due_after": "this week", "due_before": "the next 2 days", "status": "all"}),
            "T-5 T-1 T-2",
        ),
        (json!({"due_before": "tomorrow", "status": "all"}), "T-4 T-5 T-1"),
        (json!({"due_before": "2026-03-05T09:00:01", "label": "ui"}), "T-4 T-1"),
        (json!({"due_before": "2026-03-05T09:00:01"}), "T-4 T-1 T-2"),
        (json!({"query": "red", "status": "all"}), "T-4 T-3 T-2 T-1 T-6"),
        (json!({"query": "red", "ready": true}), "T-4"),
        (json!({"query": "red", "label": "ui", "overdue": true}), "T-4"),
        (json!({"query": "fox", "status": "done"}), "T-5"),
    ] {
        assert_eq!(store.ids(filter.clone()), expected, "{filter}");
        filter["limit"] = json!(1);
        for id in expected.split_whitespace() {
            let page = store.ok("todo_list", filter.clone());
            assert_has(
                &page,
                &json!({"items": [{"id": id}], "total": expected.split(' ').count()}),
            );
            filter["cursor"] = page["next_cursor"].clone();
        }
        assert_eq!(filter["cursor"], Value::Null);
    }
    assert_eq!(
        store.ok("todo_list", json!({"label": "db"}))["items"],
        json!([{"id": "T-3", "title": "Red ant", "status": "open", "priority": "medium", "due": null,
                "blocked": true, "waiting": "dependencies", "labels": ["UI", "db"], "parent": "T-1"}]),
    );
    for cursor in ["7", "w0.", "px.y"] {
        store.refuses(
            "todo_list",
            json!({"cursor": cursor}),
            Code::InvalidArgument,
            "not a cursor",
        );
    }
}

fn a_search_finds_words_however_they_are_written(store: &Store) {
    store.todo(
        json!({"title": "Café report crashes", "body": "In `parse_header()` NEAR the Straße"}),
    );
    store.todo(json!({"title": "ログインの修正", "labels": "port", "checklist": "Retry ΟΔΟΣ"}));
    store.todo(json!({"title": "Café crash", "workspace": "other"}));
    store.todo(json!({"title": format!("Draft {}", "z".repeat(400))}));
    store.ok("todo_update", json!({"id": "T-3", "title": "Portal", "body": "q".repeat(5000)}));
    for (query, expected) in [
        ("CAFE", "T-1"),
        ("crash cafe\u{301}", "T-1"),
        ("parse_header", "T-1"),
        ("strasse", "T-1"),
        ("\"near\" (reports) -the", "T-1"),
        ("修正", "T-2"),
        ("retries οδος", "T-2"),
        ("port", "T-2"),
        ("port*", "T-3 T-2"),
        ("por", "T-3 T-2"),
        (&"q".repeat(900), "T-3"),
        ("draft", ""),
        ("cafe OR portal", ""),
        ("%_'*", ""),
    ] {
        assert_eq!(store.ids(json!({"query": query})), expected, "{query}");
    }
    store.refuses("todo_list", json!({"query": "a ".repeat(33)}), Code::LimitExceeded, "32 words");
}

fn a_prefix_finds_every_word_that_it_starts(store: &Store) {
    store.fill(26, |_, record| record.title = format!("part{} été{0} box", record.number));
    store.ok("todo_update", json!({"id": "T-26", "title": "part boxer parts"}));
    store.todo(json!({"title": "part2x", "workspace": "other"}));
    for (query, total) in [
        ("part*", 26),
        ("part2*", 7),
        ("ete2", 1),
        ("ete1* bo*", 11),
        ("part26*", 0),
        ("part2x*", 0),
        ("part1* ete2", 0),
        ("parts box", 1),
        ("parts part3", 0),
        ("box* zebra*", 0),
    ] {
        let page = store.ok("todo_list", json!({"query": query, "limit": 50}));
        let rows = page["items"].as_array().unwrap().len();
        assert_eq!((&page["total"], rows), (&json!(total), total), "{query}");
    }
}

fn a_default_list_stays_under_8_kb(store: &Store) {
    store.fill(510, |work, record| {
        record.title = ["\u{1}", "😀", "\"", "x"][record.number as usize % 4].repeat(500);
        if record.number % 5 == 0 {
            record.title = "Short".to_owned();
        } else {
            record.labels = vec!["ui".to_owned(), "😀".repeat(100)];
            record.status = Status::Claimed;
            record.holder = Some("\u{1}".repeat(100));
            record.lease_expires = Some(work.now + jiff::SignedDuration::from_hours(1));
            record.parent = Some(1);
        }
    });
    let page = store.ok("todo_list", json!({}));
    assert!(page.to_string().len() < 7500, "{page}");
    assert_has(
        &page,
        &json!({"total": 510, "warnings": ["Long titles and labels are cut short. todo_get has them whole"]}),
    );
    assert_eq!(page["items"].as_array().unwrap().len(), 20);
    assert_has(&page["items"][0], &json!({"labels": ["ui"]}));
    assert_eq!(page["items"][4]["title"], "Short");
    let most = store.ok("todo_list", json!({"limit": 1_000_000}));
    assert!(most.to_string().len() < 65_000 && most["next_cursor"].is_string());
}

fn a_cursor_stays_right_while_rows_come_and_go(store: &Store) {
    store.fill(5, |_, _| {});
    let first = store.ok("todo_list", json!({"limit": 2}));
    assert_eq!(column(&first["items"], "id"), "T-1 T-2");
    store.ok("todo_complete", json!({"id": "T-2"}));
    store.ok("todo_claim", json!({"id": "T-4"}));
    assert_eq!(store.ids(json!({"cursor": first["next_cursor"]})), "T-3 T-4 T-5");
}

#[test]
fn a_total_that_would_read_every_row_says_where_it_stopped() {
    let store = Store::sqlite();
    store.fill(10_000, |_, _| {});
    let search = |ready| store.ok("todo_list", json!({"query": "task", "ready": ready}));
    assert_eq!(
        (&search(false)["total"], &search(false)["warnings"]),
        (&json!(10_000), &json!(null))
    );
    store.todo(json!({}));
    let warning = "More than 10000 match: these filters are not counted further";
    for ready in [false, true] {
        assert_has(&search(ready), &json!({"total": 10_000, "warnings": [warning]}));
    }
    assert_eq!(store.ok("todo_list", json!({}))["total"], 10_001);
}
