//! Long writes on SQLite, which commit in slices.

use std::thread;
use std::time::Duration;

use dayshift_api::{Cancellation, Code, Result};
use dayshift_store::{Storage, params};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::call::Call;
use crate::testing::Fixture;
use crate::testing::store::Store;
use crate::todo::record::Record;
use crate::todo::{bulk, status, store};
use crate::transaction::Work;
use crate::{Caller, Transfer};

fn filled() -> Store {
    let store = Store::sqlite();
    store.ok("todo_create", json!({"title": "Old apples", "labels": ["fruit"]}));
    store.ok("todo_create", json!({"title": "Old pears", "depends_on": ["T-1"]}));
    store.ok("todo_create", json!({"title": "Elsewhere", "workspace": "blog"}));
    store
}

/// Adds a TODO, and changes the first, in a long write. It then runs `meanwhile` between two slices.
fn long_write(
    store: &Fixture,
    workspace: &str,
    meanwhile: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let change = |work: &mut Work<'_>, call: &mut Call<'_>| {
        call.expect_rows(work, usize::MAX)?;
        let number = work.take_numbers(store::NUMBER, 1)?;
        let mut new = Record::new(work, number, "New plums".to_owned());
        new.labels = vec!["fruit".to_owned()];
        bulk::insert(work, &mut [new])?;
        let before = store::load(work, "T-1", "id")?;
        let mut first = Record { title: "Ripe cherries".to_owned(), ..before.clone() };
        status::set(work, call, &before, &mut first, dayshift_api::work::Status::Done)?;
        work.flush()?;
        work.tx.all::<i64>("SELECT 1", &[])?;
        meanwhile()
    };
    let (caller, cancellation) = (Caller::local(), Cancellation::default());
    Call::new(&store.service, &caller, &cancellation).write(Some(workspace), change)
}

/// What a reader can tell of the default workspace, and of which others there are.
fn seen(store: &Fixture) -> Vec<Value> {
    let mut seen = vec![
        store.ok("todo_list", json!({})),
        store.ok("todo_list", json!({"label": "fruit"})),
        store.ok("todo_get", json!({"id": "T-2"})),
        store.ok("todo_history", json!({"id": "T-1"})),
        store.ok("workspace_status", json!({})),
        store.ok("workspace_list", json!({})),
    ];
    for query in ["apples", "plums", "cherries"] {
        seen.push(store.ok("todo_search", json!({"query": query})));
    }
    let mut export = Vec::new();
    Transfer::new(&store.service).export(&mut export).unwrap();
    seen.push(String::from_utf8(export).unwrap().into());
    seen
}

fn titles(store: &Fixture, query: &str) -> Vec<Value> {
    let found = store.ok("todo_search", json!({"query": query}));
    found["items"].as_array().unwrap().iter().map(|todo| todo["title"].clone()).collect()
}

fn leftovers(store: &Fixture) -> i64 {
    let sql = "SELECT (SELECT COUNT(*) FROM long_writes) + COUNT(*) FROM sqlite_schema
               WHERE name GLOB 'long_[0-9]*'";
    store.service.database.read().unwrap().unwrap().one(sql, &params![]).unwrap()
}

fn hasty(store: &Store) -> Fixture {
    store.other_process(|settings| settings.lock_timeout = Duration::from_millis(200))
}

/// The store as a process that was killed now would leave it.
fn crashed(store: &Store, folder: &TempDir) -> Fixture {
    let file = store.service.settings.storage.as_ref().unwrap().file().unwrap();
    let copy = folder.path().join("dayshift.db");
    // Copying the file itself would drop this process's locks on it.
    let original = rusqlite::Connection::open(file).unwrap();
    original.execute("VACUUM INTO ?1", [copy.to_str()]).unwrap();
    store.other_process(|settings| settings.storage = Some(Storage::in_folder(folder)))
}

fn refusal() -> Result<()> {
    Err(dayshift_api::Error::invalid("file", "It is cut short"))
}

#[test]
fn others_write_elsewhere_and_see_nothing_of_it_until_it_commits() {
    let store = filled();
    let other = hasty(&store);
    let before = seen(&other);
    let meanwhile = || {
        assert_eq!(seen(&other), before);
        other.ok("todo_claim", json!({"workspace": "blog", "agent": "ada"}));
        let error = other.err("todo_create", json!({"title": "Too soon"}));
        assert_eq!((error.code, error.message.contains("long work")), (Code::Unavailable, true));
        Ok(())
    };
    long_write(&store, "default", meanwhile).unwrap();
    assert_eq!(other.ok("todo_list", json!({"ready": true}))["total"], 2);
    assert_eq!(titles(&other, "plums"), ["New plums"]);
    assert_eq!(titles(&other, "cherries"), ["Ripe cherries"]);
    assert!(titles(&other, "apples").is_empty());
    assert_eq!(leftovers(&other), 0);
}

#[test]
fn a_writer_of_the_same_workspace_comes_after_it() {
    let store = filled();
    let other = store.other_process(|_| {});
    thread::scope(|scope| {
        let mut waiting = None;
        let meanwhile = || {
            waiting = Some(scope.spawn(|| other.ok("todo_create", json!({"title": "Next"}))));
            // Only so that it is most likely waiting by then.
            thread::sleep(Duration::from_millis(100));
            Ok(())
        };
        long_write(&store, "default", meanwhile).unwrap();
        assert_eq!(waiting.unwrap().join().unwrap()["id"], "T-4");
    });
}

#[test]
fn one_that_fails_leaves_nothing() {
    let store = filled();
    let before = seen(&store);
    for workspace in ["default", "new"] {
        assert!(long_write(&store, workspace, refusal).is_err());
        assert_eq!((seen(&store), leftovers(&store)), (before.clone(), 0));
    }
    assert_eq!(store.ok("todo_create", json!({"title": "Next"}))["id"], "T-3");
}

#[test]
fn one_whose_process_ended_is_unseen_and_then_undone() {
    for workspace in ["default", "new"] {
        let store = filled();
        let before = seen(&store);
        let folder = TempDir::new().unwrap();
        let mut left = None;
        let crash = || {
            left = Some(crashed(&store, &folder));
            Ok(())
        };
        long_write(&store, workspace, crash).unwrap();
        let left = left.unwrap();
        assert!(leftovers(&left) > 0);
        assert_eq!(seen(&left), before);
        left.ok("todo_list", json!({"workspace": workspace}));
        assert_eq!(leftovers(&left), 0);
        let next = left.ok("todo_create", json!({"title": "Next", "workspace": workspace}));
        assert_eq!(next["id"], if workspace == "new" { "T-1" } else { "T-3" });
    }
}

#[test]
fn one_that_ended_after_its_commit_has_its_words_indexed_by_the_next_reader() {
    let store = filled();
    let folder = TempDir::new().unwrap();
    let mut left = None;
    let crash = || {
        left = Some(crashed(&store, &folder));
        Ok(())
    };
    long_write(&store, "default", crash).unwrap();
    let left = left.unwrap();
    let tx = left.service.database.write().unwrap();
    tx.batch("UPDATE long_writes SET committed = 1").unwrap();
    tx.commit().unwrap();
    assert_eq!(titles(&left, "cherries"), ["Ripe cherries"]);
    assert_eq!((seen(&left), leftovers(&left)), (seen(&store), 0));
}

#[test]
fn two_go_on_at_once_and_end_apart() {
    let store = filled();
    let other = hasty(&store);
    let before = seen(&other);
    let both = || {
        assert_eq!(seen(&other), before);
        Ok(())
    };
    let inner = || long_write(&other, "blog", both).and_then(|()| refusal());
    assert_eq!(long_write(&store, "default", inner).unwrap_err().message, "It is cut short");
    assert_eq!(titles(&store, "apples"), ["Old apples"]);
    assert_eq!(store.ok("todo_get", json!({"id": "T-1", "workspace": "blog"}))["status"], "done");
    assert_eq!(leftovers(&store), 0);
}
