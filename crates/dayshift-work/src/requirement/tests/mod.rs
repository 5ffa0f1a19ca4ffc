mod documents;
mod editing;
mod gaps;
mod linking;

use serde_json::{Value, json};

use crate::testing::store::{Store, column};

#[track_caller]
fn save(store: &Store, fields: Value) -> Value {
    store.ok("requirement_save", fields)
}

#[track_caller]
fn get(store: &Store, id: &str) -> Value {
    store.ok("requirement_get", json!({"id": id}))
}

/// Makes requirements whose titles are their ids.
#[track_caller]
fn make(store: &Store, ids: &str) {
    for id in ids.split(' ') {
        save(store, json!({"id": id, "title": id}));
    }
}

#[track_caller]
fn ids(store: &Store, filter: Value) -> String {
    column(&store.ok("requirement_list", filter)["items"], "id")
}

fn events(store: &Store) -> Value {
    store.ok("events_wait", json!({}))["events"].take()
}
