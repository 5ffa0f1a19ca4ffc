//! Short ways to work a queue.

use serde_json::{Value, json};

use crate::testing::Fixture;
use crate::testing::store::column;

/// Claims a TODO, and gives the arguments that prove it.
#[track_caller]
pub(super) fn claim(store: &Fixture, arguments: Value) -> Value {
    let claim = store.ok("todo_claim", arguments);
    json!({"id": claim["todo"]["id"], "lease": claim["lease"]})
}

/// The arguments of both.
pub(super) fn with(arguments: &Value, more: Value) -> Value {
    let both = [arguments, &more].map(|it| it.as_object().unwrap().clone());
    Value::Object(both.into_iter().flatten().collect())
}

/// Makes TODOs as one plan, in which the key of each is its place, from 1.
#[track_caller]
pub(super) fn plan(store: &Fixture, todos: Value) {
    let titled = |todo: &Value| with(&json!({"title": "Task"}), todo.clone());
    let todos = Value::from_iter(todos.as_array().unwrap().iter().map(titled));
    store.ok("todo_plan", json!({"todos": todos}));
}

/// The ids that claims get, one after another, while none is given back.
pub(super) fn claim_all(store: &Fixture, arguments: Value) -> String {
    let claims = std::iter::repeat_with(|| claim(store, arguments.clone()));
    column(&Value::from_iter(claims.take_while(|held| !held["id"].is_null())), "id")
}

/// The ids that one agent gets, if it completes each before it claims the next.
pub(super) fn drain(store: &Fixture) -> String {
    let claims = std::iter::repeat_with(|| claim(store, json!({}))).take(50);
    let claims = claims.take_while(|held| !held["id"].is_null());
    column(&Value::from_iter(claims.map(|held| store.ok("todo_complete", held))), "id")
}

/// What each unfinished TODO waits for, by number, or `-` if for nothing.
pub(super) fn waiting(store: &Fixture) -> String {
    let mut rows = store.ok("todo_list", json!({}))["items"].as_array().unwrap().clone();
    rows.sort_by_key(|row| row["id"].as_str().unwrap()[2..].parse::<u32>().unwrap());
    Vec::from_iter(rows.iter().map(|row| row["waiting"].as_str().unwrap_or("-"))).join(" ")
}

/// The subjects of all events of some types.
pub(super) fn happened(store: &Fixture, types: &str) -> String {
    column(&store.ok("events_wait", json!({"types": types}))["events"], "subject")
}

pub(super) fn attempts(store: &Fixture, id: &str) -> Value {
    store.ok("todo_attempts", json!({"id": id}))["items"].take()
}

/// Claims the TODO `id`, and gives it back with a comment.
#[track_caller]
pub(super) fn fail(store: &Fixture, id: &str, comment: &str) -> Value {
    let held = claim(store, json!({"id": id, "agent": "ada"}));
    store.ok("todo_release", with(&held, json!({"comment": comment})))
}
