//! The adapter, and what goes wrong with real databases.

#[cfg(unix)]
mod long;
mod pooler;
mod postgres;
mod sqlite;
mod strain;

use std::time::Duration;

use dayshift_api::Code;
use dayshift_store::{Dialect, Holder, Storage, params};
use dayshift_testing::eventually;
use serde_json::json;

use crate::testing::Fixture;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    values_come_back_as_they_went_in,
    many_rows_come_back_as_they_went_in,
    an_item_with_too_many_words_is_found_by_its_first,
    a_dropped_transaction_leaves_nothing,
    a_newer_schema_is_refused_even_by_a_running_process,
    a_locked_database_refuses_writers_and_still_reads,
    a_damaged_row_is_named_as_such,
    a_process_lock_is_held_until_it_is_dropped,
);

const SHORT: Duration = Duration::from_millis(50);

fn refuses_to_create(fixture: &Fixture, part: &str) {
    fixture.refuses("todo_create", json!({"title": "a"}), Code::Unavailable, part);
}

fn at(storage: Storage) -> Fixture {
    Fixture::with(|settings| settings.storage = Some(storage))
}

fn values_come_back_as_they_went_in(store: &Store) {
    let tx = store.service.database.write().unwrap();
    let row = tx.one("SELECT ?3, ?2, ?1, ?4, 1 < 2, 7", &params![i64::MIN, 0.5, "é", None::<f64>]);
    assert_eq!(row, Ok(("é".to_owned(), 0.5, i64::MIN, None::<f64>, true, 7_i64)));
    assert_eq!(tx.one("SELECT ?1", &params![u32::MAX]), Ok(u32::MAX));
    assert!(tx.one::<u32>("SELECT -1", &[]).is_err());
    let other = "SELECT /*sqlite x'00'*/ /*postgres 1.5*/";
    for sql in [other, "SELECT 'text'", "SELECT NULL", "SELECT 1 WHERE 1 = 0"] {
        assert!(tx.one::<i64>(sql, &[]).unwrap_err().message.contains("damaged"), "{sql}");
    }
    assert_eq!(tx.execute("SELECT * FROM nowhere", &[]).unwrap_err().code, Code::InternalError);
}

fn many_rows_come_back_as_they_went_in(store: &Store) {
    let texts = ["", "NULL", r#"a "b" \c\"#, "{d,e}", " f\n", "?1", "g\0\u{ffff}0", "é"];
    let row = |(text, at): (Option<&str>, i64)| {
        (i64::MIN + at, text.map(str::to_owned), (at != 1).then_some(at as f64 / 3.0))
    };
    let rows = Vec::from_iter(texts.map(Some).into_iter().chain([None]).zip(0..).map(row));
    let tx = store.service.database.write().unwrap();
    tx.batch("CREATE TABLE cells (a BIGINT, b TEXT, c DOUBLE PRECISION)").unwrap();
    let cells = Vec::from_iter(rows.iter().map(|row| params![row.0, row.1, row.2]));
    tx.insert_many("INSERT INTO cells", &cells, "").unwrap();
    assert_eq!(tx.all("SELECT * FROM cells ORDER BY a", &[]), Ok(rows));
}

fn an_item_with_too_many_words_is_found_by_its_first(store: &Store) {
    let word = |number: u32| format!("{number:040}");
    store.fill(1, |_, record| record.body = Vec::from_iter((0..27_000).map(word)).join(" "));
    for (query, expected) in [("task".to_owned(), "T-1"), (word(24_998), "T-1"), (word(24_999), "")]
    {
        assert_eq!(store.ids(json!({"query": query})), expected, "{query}");
    }
}

fn a_dropped_transaction_leaves_nothing(store: &Store) {
    store.todo(json!({}));
    store.service.database.write().unwrap().batch("UPDATE todos SET title = 'Lost'").unwrap();
    assert_eq!(store.get("T-1")["title"], "Task");
}

fn a_newer_schema_is_refused_even_by_a_running_process(store: &Store) {
    store.todo(json!({}));
    let dialect = store.service.database.write().unwrap().dialect();
    match dialect {
        Dialect::Sqlite => store.sql("PRAGMA user_version = 999"),
        Dialect::Postgres => store.sql("UPDATE dayshift_schema SET version = 999"),
    }
    refuses_to_create(store, "version 999");
    store.other_process(|_| {}).refuses("todo_list", json!({}), Code::Unavailable, "Upgrade");
}

fn a_locked_database_refuses_writers_and_still_reads(store: &Store) {
    store.todo(json!({}));
    store.ok("todo_claim", json!({"lease_seconds": 1}));
    let hasty = store.other_process(|settings| settings.lock_timeout = SHORT);
    let lock = store.service.database.write().unwrap();
    lock.batch("UPDATE workspaces SET name = name").unwrap();
    refuses_to_create(&hasty, "locked");
    store.advance(1);
    // This one would wait an hour to write.
    let patient = store.other_process(|settings| settings.lock_timeout = Duration::from_secs(3600));
    assert!(patient.get("T-1")["warnings"].to_string().contains("Lapsed leases may show as held"));
    drop(lock);
    assert_eq!(hasty.todo(json!({})), "T-2");
}

fn a_damaged_row_is_named_as_such(store: &Store) {
    store.todo(json!({}));
    store.sql("UPDATE todos SET status = 'lost'");
    store.refuses("todo_list", json!({}), Code::Unavailable, "damaged");
    store.refuses("todo_claim", json!({}), Code::Unavailable, "damaged");
    store.sql("UPDATE workspaces SET timezone = 'Mars/Base'");
    store.refuses("todo_list", json!({}), Code::Unavailable, "Mars/Base");
}

fn a_process_lock_is_held_until_it_is_dropped(fixture: &Fixture) {
    fixture.todo(json!({}));
    let database = &fixture.service.database;
    let is_held = |name| database.write().unwrap().lock_holder(name).unwrap() == Holder::Alive;
    let mut lock = database.process_lock("ours".to_owned());
    for _ in 0..2 {
        lock.hold().unwrap();
        assert_eq!(["ours", "other"].map(is_held), [true, false]);
    }
    drop(lock);
    eventually(|| !is_held("ours"));
}

#[test]
fn connections_are_bounded() {
    let store = Store::sqlite();
    store.todo(json!({}));
    let impatient = store.other_process(|settings| settings.lock_timeout = SHORT);
    let database = &impatient.service.database;
    let mut held = Vec::from_iter((0..16).map(|_| database.read().unwrap()));
    assert_eq!(database.read().err().unwrap().retry_after_ms, Some(1000));
    held.pop();
    assert!(database.read().unwrap().is_some());
}
