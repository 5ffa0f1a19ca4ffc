//! Statements that travel together, full queues, and either end of a connection freezing.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use dayshift_api::Code;
use dayshift_store::{Clock, Storage, Use, params};
use dayshift_testing::{eventually, postgres_setting};
use jiff::Timestamp;
use serde_json::json;

use crate::Settings;
use crate::testing::store::{Store, on_both_databases};
use crate::testing::{Fixture, NOW};

on_both_databases!(
    deferred_statements_keep_their_order,
    a_deferred_error_saves_nothing,
    a_full_queue_refuses_at_once_and_spares_other_workspaces,
);

fn deferred_statements_keep_their_order(store: &Store) {
    store.todo(json!({}));
    let tx = store.service.database.write().unwrap();
    // More of them than are queued, or kept prepared, at once.
    let asked = Vec::from_iter((0..300_i64).map(|step| {
        tx.defer("UPDATE todos SET version = ?1", &params![step]).unwrap();
        tx.pipeline::<i64>(&format!("SELECT version + {} FROM todos", step / 2), &[]).unwrap()
    }));
    for (step, answer) in (0..300).zip(asked).collect::<Vec<_>>().into_iter().rev() {
        assert_eq!(answer.first(), Ok(Some(step + step / 2)));
    }
    tx.defer("UPDATE todos SET title = ?1", &params!["a\0b"]).unwrap();
    tx.commit().unwrap();
    assert_eq!(store.get("T-1")["title"], "a\0b");
}

fn a_deferred_error_saves_nothing(store: &Store) {
    store.todo(json!({}));
    let tx = store.service.database.write().unwrap();
    tx.defer("UPDATE todos SET title = 'Lost'", &[]).unwrap();
    let failed = tx.defer("UPDATE todos SET title = NULL", &[]).and_then(move |()| tx.commit());
    assert_eq!(failed.unwrap_err().code, Code::InternalError);
    assert_eq!(store.get("T-1")["title"], "Task");
}

fn a_full_queue_refuses_at_once_and_spares_other_workspaces(store: &Store) {
    store.todo(json!({}));
    let busy = store.other_process(|settings| {
        settings.database_queue = 1;
        settings.lock_timeout = Duration::from_secs(3600);
    });
    let database = &busy.service.database;
    let turns = [(); 2].map(|()| database.permit("Default", Use::Write).unwrap());
    thread::scope(|scope| {
        let waiting = scope.spawn(|| busy.todo(json!({})));
        eventually(|| busy.service.load().queued == 1);
        let refusal = busy.err("todo_claim", json!({}));
        assert_eq!((refusal.code, refusal.retry_after_ms), (Code::Unavailable, Some(1000)));
        let load = busy.service.load();
        assert_eq!((load.connections_in_use, load.queue_refusals), (0, 1));
        assert_eq!(busy.todo(json!({"workspace": "other"})), "T-1");
        assert_eq!(busy.ids(json!({})), "T-1");
        drop(turns);
        assert_eq!(waiting.join().unwrap(), "T-2");
    });
}

#[test]
fn a_failure_that_was_ignored_is_never_taken_for_a_commit() {
    let store = Store::postgres();
    let tx = store.service.database.write().unwrap();
    let [failing, behind] =
        ["SELECT 1 / 0", "SELECT 1"].map(|sql| tx.pipeline::<i64>(sql, &[]).unwrap());
    assert!(failing.first().unwrap_err().message.contains("division by zero"));
    assert!(behind.first().unwrap_err().message.contains("earlier step"));
    assert!(tx.commit().unwrap_err().message.contains("earlier step"));
}

#[test]
fn the_time_is_the_servers_unless_the_clock_is_stopped() {
    let store = Store::postgres();
    let schema = store.schema();
    let tx = store.service.database.write().unwrap();
    tx.batch(
        "CREATE FUNCTION clock_timestamp() RETURNS timestamptz LANGUAGE sql
         AS $$ SELECT '2040-01-01Z'::timestamptz $$",
    )
    .unwrap();
    assert_eq!(tx.now(&store.service.settings.clock), NOW.parse::<Timestamp>().unwrap());
    tx.commit().unwrap();
    let server = postgres_setting("DAYSHIFT_TEST_POSTGRES_URL");
    let url = format!("{server}?options=-csearch_path%3D{schema},pg_catalog");
    let replica = store.other_process(|settings| {
        settings.clock = Clock::default();
        settings.storage = Some(Storage::at_url(&url));
    });
    replica.todo(json!({}));
    let claim = replica.ok("todo_claim", json!({"lease_seconds": 3600}));
    assert!(claim["todo"]["lease_expires"].as_str().unwrap().starts_with("2040-01-01T01:0"));
}

#[test]
fn a_replica_that_freezes_loses_its_lock() {
    let store = Store::postgres();
    store.todo(json!({}));
    let frozen = store.other_process(|settings| settings.database_timeout = SILENCE);
    let held = frozen.service.database.write().unwrap();
    held.batch("UPDATE workspaces SET name = name; UPDATE todos SET title = 'Lost'").unwrap();
    assert_eq!(store.todo(json!({})), "T-2");
    assert_eq!(held.commit().unwrap_err().code, Code::Unavailable);
    assert_eq!(frozen.get("T-1")["title"], "Task");
}

const SILENCE: Duration = Duration::from_secs(2);

/// A replica that reaches the store through a relay. Adding to the counter freezes the
/// connections made so far: they stay open, and carry nothing more.
fn behind_relay(store: &Store) -> (Fixture, Arc<AtomicU32>) {
    let schema = store.schema();
    let url = postgres_setting("DAYSHIFT_TEST_POSTGRES_URL");
    let server = super::postgres::server();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = url.replace(&server, &listener.local_addr().unwrap().to_string());
    let freezes = Arc::new(AtomicU32::new(0));
    let shared = freezes.clone();
    let carry = move |from: &TcpStream, to: &TcpStream| {
        let mut from = from.try_clone().unwrap();
        let mut to = to.try_clone().unwrap();
        let freezes = shared.clone();
        let at_first = shared.load(SeqCst);
        let mut bytes = [0; 4096];
        thread::spawn(move || {
            while let Ok(count @ 1..) = from.read(&mut bytes) {
                if freezes.load(SeqCst) == at_first {
                    drop(to.write_all(&bytes[..count]));
                }
            }
            to.shutdown(Shutdown::Both)
        });
    };
    thread::spawn(move || {
        for near in listener.incoming().flatten() {
            let far = TcpStream::connect(&server).unwrap();
            carry(&near, &far);
            carry(&far, &near);
        }
    });
    let storage = Some(Storage::at_url(&format!(
        "{url}?connect_timeout=60&options=-csearch_path%3D{schema}"
    )));
    let change = |settings: &mut Settings| {
        settings.storage = storage;
        settings.database_timeout = SILENCE;
    };
    (store.other_process(change), freezes)
}

#[test]
fn a_frozen_server_fails_one_call_and_not_one_for_each_connection() {
    let store = Store::postgres();
    store.todo(json!({}));
    let (replica, freezes) = behind_relay(&store);
    drop([(); 3].map(|()| replica.service.database.read().unwrap()));
    freezes.fetch_add(1, SeqCst);
    let refusal = replica.err("todo_claim", json!({}));
    assert!(refusal.message.contains("no answer") && refusal.retry_after_ms.is_some(), "{refusal}");
    assert_eq!(replica.ids(json!({})), "T-1");
}

#[test]
fn a_commit_that_is_not_answered_may_have_been_saved() {
    let store = Store::postgres();
    store.todo(json!({}));
    let (replica, freezes) = behind_relay(&store);
    let tx = replica.service.database.write().unwrap();
    tx.defer("UPDATE todos SET title = 'Changed'", &[]).unwrap();
    freezes.fetch_add(1, SeqCst);
    assert!(tx.commit().unwrap_err().hint.unwrap().contains("may or may not be saved"));
}

#[test]
fn a_query_without_a_transaction_gives_up_on_a_frozen_server() {
    let store = Store::postgres();
    store.todo(json!({}));
    let (replica, freezes) = behind_relay(&store);
    let database = &replica.service.database;
    let read_only = || database.query_without_tx::<String>("SHOW transaction_read_only", &[]);
    assert_eq!([read_only(), read_only()], ["on", "off"].map(|it| Ok(Some(it.to_owned()))));
    database.read().unwrap().unwrap().allow_long_work().unwrap();
    freezes.fetch_add(1, SeqCst);
    assert!(read_only().unwrap_err().message.contains("no answer"));
    assert!(read_only().is_ok());
}
