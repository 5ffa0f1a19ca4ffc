//! What can happen to a file.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use dayshift_api::Code;
use dayshift_store::Storage;
use dayshift_testing::eventually;
use serde_json::json;

use super::{at, refuses_to_create};
use crate::testing::Fixture;
use crate::testing::store::{Backing, Store};

fn file(store: &Store) -> PathBuf {
    store.service.settings.storage.as_ref().unwrap().file().unwrap().to_owned()
}

#[test]
fn nothing_is_made_before_the_first_write_and_then_it_is_private() {
    let store = Store::sqlite();
    for name in ["todo_list", "todo_claim", "events_wait", "workspace_list", "workspace_get"] {
        store.ok(name, json!({}));
    }
    store.err("todo_complete", json!({"id": "T-1"}));
    let Backing::Folder(outer) = &store.backing else { panic!("SQLite is in a folder") };
    assert_eq!(outer.path().read_dir().unwrap().count(), 0);
    store.todo(json!({}));
    let folder = outer.path().join("data");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    #[cfg(unix)]
    for path in files.chain([folder.clone()]) {
        let mode = std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap());
        assert_eq!(mode & 0o077, 0, "{}", path.display());
    }
    let tx = store.service.database.write().unwrap();
    assert_eq!(tx.one("PRAGMA journal_mode", &[]), Ok("wal".to_owned()));
    assert_eq!(tx.one("PRAGMA synchronous", &[]), Ok(2_i64));
}

#[test]
fn a_full_or_read_only_disk_loses_nothing() {
    for (fault, cure, part) in [
        ("PRAGMA max_page_count = 1", "PRAGMA max_page_count = 99999", "is full"),
        ("PRAGMA query_only = ON", "PRAGMA query_only = OFF", "cannot be written"),
    ] {
        let store = Store::sqlite();
        store.todo(json!({}));
        let set = |sql| store.service.database.read().unwrap().unwrap().batch(sql).unwrap();
        set(fault);
        let large = json!({"title": "a", "body": "x".repeat(100_000)});
        store.refuses("todo_create", large, Code::Unavailable, part);
        assert_eq!(store.ids(json!({})), "T-1");
        set(cure);
        assert_eq!(store.todo(json!({})), "T-2");
    }
}

#[cfg(unix)]
#[test]
fn a_log_that_lacks_its_index_for_a_moment_is_waited_for() {
    let store = Store::sqlite();
    store.todo(json!({}));
    let folder = tempfile::TempDir::new().unwrap();
    for name in ["dayshift.db", "dayshift.db-wal"] {
        fs::copy(file(&store).with_file_name(name), folder.path().join(name)).unwrap();
    }
    // SQLite follows no link here, so even root cannot make the index.
    let index = folder.path().join("dayshift.db-shm");
    std::os::unix::fs::symlink("nowhere", &index).unwrap();
    let reader = at(Storage::in_folder(folder.path()));
    reader.refuses("todo_list", json!({}), Code::Unavailable, "cannot be written");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(50));
            fs::remove_file(&index).unwrap();
        });
        assert_eq!(reader.ok("todo_list", json!({}))["total"], 1);
    });
}

#[test]
fn a_file_that_is_no_database_is_refused_and_left_alone() {
    let store = Store::sqlite();
    let path = file(&store);
    let text = "not a database ".repeat(99);
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, &text).unwrap();
    refuses_to_create(&store, "damaged");
    store.refuses("todo_list", json!({}), Code::Unavailable, "damaged");
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    refuses_to_create(&at(Storage::in_folder(&path)), "cannot be written from here");
    refuses_to_create(&Fixture::new(), "the home folder is unknown");
}

#[test]
fn no_write_goes_to_a_file_that_was_removed() {
    let store = Store::sqlite();
    store.todo(json!({}));
    fs::remove_dir_all(file(&store).parent().unwrap()).unwrap();
    store.todo(json!({"title": "After"}));
    let url = format!("sqlite://{}", file(&store).display());
    assert_eq!(at(Storage::at_url(&url)).get("T-1")["title"], "After");
}

#[test]
fn a_frozen_process_at_the_head_of_the_line_is_passed_and_a_new_line_forms() {
    let store = Store::sqlite();
    store.todo(json!({}));
    let line = || fs::File::open(file(&store).with_extension("db-queue")).unwrap();
    let frozen = line();
    frozen.lock().unwrap();
    assert_eq!(store.todo(json!({})), "T-2");
    assert_eq!(line().try_lock().is_ok(), cfg!(unix));
}

#[test]
fn a_writer_that_takes_the_lock_again_at_once_lets_a_waiter_in() {
    let store = Store::sqlite();
    store.todo(json!({}));
    let other = store.other_process(|_| {});
    let line = file(&store).with_extension("db-queue");
    for expected in 2..12 {
        let held = store.service.database.write().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| other.todo(json!({})));
            eventually(|| fs::File::open(&line).unwrap().try_lock().is_err());
            held.commit().unwrap();
            let again = store.service.database.write().unwrap();
            assert_eq!(again.one("SELECT COUNT(*) FROM todos", &[]), Ok::<i64, _>(expected));
        });
    }
}

#[test]
fn waiting_writers_leave_connections_to_readers() {
    let store = Store::sqlite();
    store.todo(json!({}));
    let server = store.other_process(|settings| settings.lock_timeout = Duration::from_secs(3600));
    let database = &server.service.database;
    std::thread::scope(|scope| {
        let _held = store.service.database.write().unwrap();
        for _ in 0..16 {
            scope.spawn(|| drop(database.write().unwrap()));
        }
        eventually(|| database.stats().connections_in_use + database.stats().queued == 16);
        assert!(database.stats().connections_in_use < 16);
        assert_eq!(server.ok("todo_list", json!({}))["total"], 1);
    });
}

#[test]
fn a_copy_that_lost_its_mode_gets_it_back() {
    let store = Store::sqlite();
    store.todo(json!({}));
    let copy = file(&store).with_file_name("copy.db");
    let original = rusqlite::Connection::open(file(&store)).unwrap();
    original.execute("VACUUM INTO ?1", [copy.to_str().unwrap()]).unwrap();
    let copy = at(Storage::at_url(&format!("sqlite:{}", copy.display())));
    let pragma = |name: &str| {
        let sql = format!("SELECT CAST({name} AS TEXT) FROM pragma_{name}");
        copy.service.database.read().unwrap().unwrap().one::<String>(&sql, &[]).unwrap()
    };
    assert_eq!(["journal_mode", "fullfsync", "temp_store"].map(pragma), ["delete", "1", "2"]);
    assert_eq!((copy.todo(json!({})), pragma("journal_mode")), ("T-2".into(), "wal".into()));
}

#[test]
fn a_long_log_is_emptied_unless_a_reader_holds_it() {
    let store = Store::sqlite();
    store.sql("CREATE TABLE ballast (bytes)");
    let log = || fs::metadata(file(&store).with_extension("db-wal")).unwrap().len() >> 20;
    let other = store.other_process(|_| {});
    let reader = other.service.database.read().unwrap();
    store.sql("INSERT INTO ballast VALUES (zeroblob(17 << 20))");
    assert_eq!((store.todo(json!({})), log()), ("T-1".into(), 17));
    drop(reader);
    assert_eq!((other.todo(json!({})), log()), ("T-2".into(), 0));
}

#[test]
fn nothing_is_saved_after_sqlite_has_undone_the_transaction() {
    let store = Store::sqlite();
    store.todo(json!({}));
    let tx = store.service.database.write().unwrap();
    tx.batch("UPDATE OR ROLLBACK todos SET title = NULL").unwrap_err();
    let late = tx.execute("UPDATE todos SET title = 'Half done'", &[]);
    assert!(late.unwrap_err().message.contains("earlier step"));
    assert!(tx.commit().unwrap_err().message.contains("earlier step"));
    assert_eq!(store.get("T-1")["title"], "Task");
}

#[test]
fn only_a_large_write_has_a_large_cache() {
    let store = Store::sqlite();
    let database = &store.service.database;
    let cache = |tx: &dayshift_store::Tx| tx.one::<i64>("PRAGMA cache_size", &[]).unwrap();
    for commits in [true, false] {
        let tx = database.write().unwrap();
        assert_eq!(tx.allow_long_work().map(|()| cache(&tx)), Ok(-65_536));
        if commits {
            tx.commit().unwrap()
        } else {
            drop(tx)
        }
        let tx = database.read().unwrap().unwrap();
        assert_eq!(tx.allow_long_work().map(|()| cache(&tx)), Ok(-2000));
    }
}
