use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    due_dates_are_read_in_the_workspaces_zone_and_calendar,
    a_day_is_overdue_only_once_it_has_ended,
    a_repeating_todo_keeps_its_wall_time,
    completing_makes_the_next_once,
    a_rule_can_end,
    a_rule_may_be_given_in_words,
);

fn in_berlin(store: &Store) {
    let settings = json!({
        "timezone": "Europe/Berlin", "holiday_calendar": "DE", "holidays": "2026-03-09",
        "business_hours": "08:00-18:00",
    });
    store.ok("workspace_update", settings);
}

fn due_dates_are_read_in_the_workspaces_zone_and_calendar(store: &Store) {
    in_berlin(store);
    // It is Wednesday 4 March, 16:30:45 there.
    for (phrase, due) in [
        ("friday", "2026-03-06T23:59:59+01:00"),
        ("2026-03-29", "2026-03-29T23:59:59+02:00"),
        ("tomorrow 9am", "2026-03-05T09:00:00+01:00"),
        ("2026-03-05T09:00:00.9Z", "2026-03-05T10:00:00+01:00"),
        ("in 3 business days", "2026-03-10T"),
        ("in 23 business days", "2026-04-09T"),
        ("in 2 business hours", "2026-03-05T08:30:45+01:00"),
    ] {
        let todo = store.ok("todo_create", json!({"title": "a", "due": phrase}));
        assert!(todo["due"].as_str().unwrap().starts_with(due), "{phrase}: {todo}");
    }
    let past = store.ok("todo_create", json!({"title": "a", "due": "2020-01-01"}));
    assert_has(
        &past,
        &json!({"overdue": true, "warnings": ["The due date 2020-01-01T23:59:59+01:00 has already passed"]}),
    );
    store.refuses(
        "todo_create",
        json!({"title": "a", "due": "-000001-01-01"}),
        Code::InvalidArgument,
        "9999",
    );
}

fn a_day_is_overdue_only_once_it_has_ended(store: &Store) {
    in_berlin(store);
    let id = store.todo(json!({"due": "today"}));
    let lists = || [store.ids(json!({"due_on": "today"})), store.ids(json!({"overdue": true}))];
    store.advance(7 * 3600 + 29 * 60);
    assert_eq!(lists(), [&id, ""]);
    store.advance(15);
    assert_eq!(lists(), ["", &id]);
}

/// The due dates of a repeating TODO that is completed again and again.
fn series(store: &Store, fields: Value, count: usize) -> Vec<Value> {
    let next = |id: &String| {
        Some(store.ok("todo_complete", json!({"id": id}))["next"].as_str()?.to_owned())
    };
    let ids = std::iter::successors(Some(store.todo(fields)), next).take(count);
    ids.map(|id| store.get(&id)["due"].take()).collect()
}

fn a_repeating_todo_keeps_its_wall_time(store: &Store) {
    in_berlin(store);
    for (fields, expected) in [
        (
            json!({"due": "2026-03-28T02:30", "repeat": "FREQ=DAILY"}),
            ["2026-03-28T02:30:00+01:00", "2026-03-29T03:30:00+02:00", "2026-03-30T02:30:00+02:00"],
        ),
        (
            json!({"repeat": "0 9 1 * *"}),
            ["2026-04-01T09:00:00+02:00", "2026-05-01T09:00:00+02:00", "2026-06-01T09:00:00+02:00"],
        ),
        (
            json!({"repeat": "FREQ=WEEKLY;INTERVAL=2"}),
            ["2026-03-04T23:59:59+01:00", "2026-03-18T23:59:59+01:00", "2026-04-01T23:59:59+02:00"],
        ),
        (
            json!({"repeat": "FREQ=DAILY;BYHOUR=9"}),
            ["2026-03-05T09:00:00+01:00", "2026-03-06T09:00:00+01:00", "2026-03-07T09:00:00+01:00"],
        ),
        // Missed occurrences are skipped.
        (
            json!({"due": "2026-01-05", "repeat": "FREQ=WEEKLY"}),
            ["2026-01-05T23:59:59+01:00", "2026-03-09T23:59:59+01:00", "2026-03-16T23:59:59+01:00"],
        ),
    ] {
        assert_eq!(series(store, fields, 3), expected);
    }
}

fn completing_makes_the_next_once(store: &Store) {
    let fields =
        json!({"title": "Backup", "labels": "ops", "checklist": "[x] Copy", "repeat": "0 9 * * *"});
    let id = store.todo(fields);
    let moved = store.ok("todo_update", json!({"id": id, "due": "2026-03-05T11:00"}));
    assert!(moved["warnings"].to_string().contains("Only this occurrence moved"));
    store.ok("todo_complete", json!({"id": id}));
    store.ok("todo_complete", json!({"id": id}));
    store.ok("todo_update", json!({"id": id, "status": "open"}));
    assert_eq!(store.ok("todo_update", json!({"id": id, "status": "done"}))["next"], "T-2");
    assert_has(
        &store.get("T-2"),
        &json!({"title": "Backup", "labels": ["ops"], "checklist": [{"done": false}], "due": "2026-03-06T09:00:00+00:00"}),
    );
    store.ok("todo_update", json!({"id": "T-2", "status": "cancelled"}));
    assert_eq!(store.ids(json!({})), "");
}

fn a_rule_can_end(store: &Store) {
    assert_eq!(series(store, json!({"repeat": "FREQ=DAILY;COUNT=2"}), 9).len(), 2);
    let over = json!({"title": "a", "due": "2020-01-01", "repeat": "FREQ=DAILY;COUNT=2"});
    store.refuses("todo_create", over, Code::InvalidRecurrencePattern, "no occurrence left");
}

fn a_rule_may_be_given_in_words(store: &Store) {
    for (words, rule, due) in [
        ("Daily", "FREQ=DAILY", "2026-03-04"),
        ("every week", "FREQ=WEEKLY", "2026-03-04"),
        ("every 2 months", "FREQ=MONTHLY;INTERVAL=2", "2026-03-04"),
        ("quarterly", "FREQ=MONTHLY;INTERVAL=3", "2026-03-04"),
        ("Fridays", "FREQ=WEEKLY;BYDAY=FR", "2026-03-06"),
        ("every Mon, Tuesday and thu", "FREQ=WEEKLY;BYDAY=MO,TU,TH", "2026-03-05"),
        ("on weekdays", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR", "2026-03-04"),
    ] {
        let todo = store.ok("todo_create", json!({"title": "a", "repeat": words}));
        assert_has(&todo, &json!({"repeat": rule, "due": format!("{due}T23:59:59+00:00")}));
        assert_eq!(todo["warnings"], Value::Null, "{words}");
    }
    let refuses = |rule, part| {
        let todo = json!({"title": "a", "repeat": rule});
        store.refuses("todo_create", todo, Code::InvalidRecurrencePattern, part);
    };
    for unclear in ["every", "biweekly", "2 weekly", "every other day", "every 2 mondays"] {
        refuses(unclear, "or an RRULE");
    }
    refuses("Monday morning", "or an RRULE");
    refuses("every 0 days", "INTERVAL");
    refuses("0 0 12 ? * 2", "quartz: ");
    for line in ["quartz: 0 0 12 ? * 2", "cron(0 12 ? * 2 *)", "OnCalendar=Mon 12:00"] {
        let todo = store.ok("todo_create", json!({"title": "a", "repeat": line}));
        assert_has(&todo, &json!({"repeat": line, "due": "2026-03-09T12:00:00+00:00"}));
    }
    let late = json!({"title": "a", "due": "2026-03-31", "repeat": "monthly"});
    assert!(store.ok("todo_create", late)["warnings"].to_string().contains("no day 31"));
}
