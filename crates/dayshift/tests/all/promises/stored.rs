//! What each release stored opens whole, in both databases. `./dev data store` adds a release's.

use std::path::{Path, PathBuf};

use dayshift_api::work::Event;
use serde_json::{Value, json};

use crate::support::Sandbox;

fn stores() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/all/promises/stores");
    let stores: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(stores.contains(&folder.join("schema-7")), "the first release's store is missing");
    stores
}

fn rows(export: &str) -> Vec<Value> {
    let lines = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line.get("table").is_some()).collect()
}

/// Every row of `export` is there with every column, and the indexes still find things.
fn assert_whole(sandbox: Sandbox, export: &Path) {
    let then = rows(&std::fs::read_to_string(export).unwrap());
    let now = rows(&sandbox.ok(&["export"]));
    assert!(then.len() > 50);
    // Merge keys are derived again, which `triage_keys.rs` checks. So are counts, lanes and places,
    // which the commands below check.
    let is_derived = |row: &Value| {
        let name = row["name"].as_str().unwrap_or_default();
        row["table"] == "triage_keys" || (row["table"] == "counters" && name.starts_with("todos "))
    };
    for row in then.iter().filter(|row| !is_derived(row)) {
        let mut stored = row.as_object().unwrap().clone();
        if row["table"] == "todos" {
            stored.retain(|name, _| name != "lane" && name != "place");
        }
        let holds = |other: &Value| stored.iter().all(|(name, it)| other[name] == *it);
        assert!(now.iter().any(holds), "{}: {row} is lost", export.display());
    }
    let sandbox = sandbox.with("DAYSHIFT_WORKSPACE", "shop");
    assert_events_whole(&sandbox, &then);
    let first_call = "todo create --depends-on T-1 --checklist Draft --idempotency-key one";
    let mut repeat: Vec<_> = first_call.split(' ').collect();
    repeat.push("Test the login");
    assert_eq!(sandbox.json(&repeat)["id"], "T-2");
    for (line, total) in [("--status all", 6), ("--status done", 1), ("--label auth", 1)] {
        let arguments: Vec<_> = ["todo", "list"].into_iter().chain(line.split(' ')).collect();
        assert_eq!(sandbox.json(&arguments)["total"], total, "{line}");
    }
    let subtask = then.iter().find(|row| row["table"] == "todos" && row["number"] == 3).unwrap();
    let completion = format!("todo complete T-3 --lease {}", subtask["lease"].as_str().unwrap());
    for (line, pointer, expected) in [
        ("todo list 東京", "/items/0/id", "T-3"),
        ("todo list --label büro", "/items/0/title", "Fix the login ✓"),
        ("todo search locked out", "/items/0/id", "T-1"),
        ("todo get T-2", "/blocked_by/0", "T-1"),
        ("requirement get FR-1", "/todos/0", "T-1"),
        ("requirement list twice", "/items/0/id", "TEST-1"),
        ("triage report Checkout", "/candidates/0/group", "G-1"),
        ("todo create Next", "/id", "T-9"),
        ("todo get T-1", "/waiting", "subtasks"),
        (&completion, "/unblocked/0", "T-1"),
        ("todo claim", "/todo/id", "T-1"),
    ] {
        let arguments: Vec<_> = line.split(' ').collect();
        let answer = sandbox.json(&arguments);
        assert_eq!(answer.pointer(pointer).and_then(Value::as_str), Some(expected), "{line}");
    }
}

/// The first workspace's events are answered as they were stored, and this release can type them.
fn assert_events_whole(sandbox: &Sandbox, rows: &[Value]) {
    let answer = sandbox.json(&["events", "wait"]);
    let stored = rows.iter().filter(|row| row["table"] == "events" && row["workspace"] == 1);
    let stored: Vec<_> = stored.collect();
    assert!(stored.len() > 20);
    for (index, row) in stored.into_iter().enumerate() {
        let sent = &answer["events"][index];
        let event: Event = serde_json::from_value(sent.clone()).unwrap();
        assert_eq!(json!(event).to_string(), sent.to_string());
        assert_eq!(row["type"], event.kind.name());
        assert_eq!(row["details"], json!(event.details).to_string());
        assert_eq!(row["details"], json!(event.kind.into_details()).to_string());
    }
}

#[test]
fn every_sqlite_store_opens_whole() {
    for store in stores() {
        let sandbox = Sandbox::on_sqlite();
        std::fs::copy(store.join("sqlite.db"), sandbox.home().join("dayshift.db")).unwrap();
        assert_whole(sandbox, &store.join("sqlite.jsonl"));
    }
}

#[test]
fn every_postgres_store_opens_whole() {
    for store in stores() {
        let sandbox = Sandbox::on_postgres();
        sandbox.load(&std::fs::read_to_string(store.join("postgres.sql")).unwrap());
        assert_whole(sandbox, &store.join("postgres.jsonl"));
    }
}

#[test]
fn every_export_restores_between_sqlite_and_postgres() {
    for store in stores() {
        for (name, sandbox) in
            [("sqlite", Sandbox::on_postgres()), ("postgres", Sandbox::on_sqlite())]
        {
            let export = store.join(format!("{name}.jsonl"));
            sandbox.ok(&["import", export.to_str().unwrap()]);
            assert_whole(sandbox, &export);
        }
    }
}
