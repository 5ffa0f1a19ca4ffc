//! Real processes that are killed between two slices of a long write, on SQLite.

use std::fs;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use crate::support::Sandbox;

const ITEMS: usize = 6000;

/// A file of items, each of which depends on the one before.
fn chain(sandbox: &Sandbox, items: usize) -> String {
    let row =
        |number: usize| format!("x-{number},Task {number},area-{},x-{}\n", number % 7, number - 1);
    let path = sandbox.home().join("chain.csv");
    let rows = String::from_iter((1..=items).map(row));
    fs::write(&path, format!("id,title,labels,depends on\n{rows}")).unwrap();
    path.to_str().unwrap().to_owned()
}

/// The events that the file itself holds, whoever may see them.
fn stored_events(sandbox: &Sandbox) -> i64 {
    let file = rusqlite::Connection::open(sandbox.home().join("dayshift.db")).unwrap();
    file.query_row("SELECT COUNT(*) FROM events", [], |row| row.get(0)).unwrap_or(0)
}

/// Starts a command, and gives it once it has committed a slice with many events.
fn under_way(sandbox: &Sandbox, arguments: &[&str]) -> Child {
    let before = stored_events(sandbox);
    let mut child = sandbox.command(arguments).stdout(Stdio::null()).spawn().unwrap();
    while stored_events(sandbox) < before + 100 && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(2));
    }
    child
}

fn total(sandbox: &Sandbox, arguments: &[&str]) -> usize {
    sandbox.json(arguments)["total"].as_u64().unwrap() as usize
}

/// Kills a command part of the way, and sees that all of it happened or none. It is then carried out.
fn kill_and_repeat(sandbox: &Sandbox, arguments: &[&str], todos_after: usize) {
    let before = sandbox.ok(&["export"]);
    let mut child = under_way(sandbox, arguments);
    child.kill().unwrap();
    child.wait().unwrap();
    if sandbox.ok(&["export"]) == before {
        // A write clears away what was left, and changes nothing of its own here.
        sandbox.run(&["todo", "restore", "T-1"]);
        assert!(sandbox.ok(&["export"]) == before, "clearing up changed the store");
        sandbox.ok(arguments);
    }
    assert_eq!(total(sandbox, &["todo", "list"]), todos_after);
    assert_eq!(total(sandbox, &["todo", "search", "task"]), todos_after);
    assert_eq!(total(sandbox, &["todo", "list", "--ready"]), 1);
    sandbox.check_file();
}

#[test]
fn an_import_and_its_undoing_are_all_or_nothing() {
    let sandbox = Sandbox::on_sqlite();
    sandbox.ok(&["import", &chain(&sandbox, 50)]);
    kill_and_repeat(&sandbox, &["import", &chain(&sandbox, ITEMS)], ITEMS);
    kill_and_repeat(&sandbox, &["import", "--undo"], 50);
}

#[test]
fn a_restore_is_all_or_nothing() {
    let source = Sandbox::on_sqlite().with("DAYSHIFT_WORKSPACE", "shop");
    source.ok(&["import", &chain(&source, ITEMS)]);
    let export = source.home().join("export.jsonl");
    fs::write(&export, source.ok(&["export"])).unwrap();
    let sandbox = Sandbox::on_sqlite().with("DAYSHIFT_WORKSPACE", "shop");
    // It makes the file, and leaves it empty.
    sandbox.ok(&["import", "--dry-run", export.to_str().unwrap()]);
    kill_and_repeat(&sandbox, &["import", export.to_str().unwrap()], ITEMS);
}
