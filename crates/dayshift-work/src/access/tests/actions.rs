//! The contract's allowed actions, held against what the service does.

use dayshift_api::Role;
use dayshift_api::work::{Todo, TodoAction, TodoRow};
use serde_json::{Value, from_value, json};

use super::By;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(an_action_changes_a_todo_exactly_when_it_is_allowed);

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Ready,
    Blocked,
    ClaimedByCaller,
    ClaimedByAnother,
    ClaimedWithNoSignIn,
    ClaimedAndBlocked,
    Lapsed,
    Done,
    Cancelled,
    Deleted,
    DoneAndDeleted,
}

const STATES: [State; 11] = [
    State::Ready,
    State::Blocked,
    State::ClaimedByCaller,
    State::ClaimedByAnother,
    State::ClaimedWithNoSignIn,
    State::ClaimedAndBlocked,
    State::Lapsed,
    State::Done,
    State::Cancelled,
    State::Deleted,
    State::DoneAndDeleted,
];

fn an_action_changes_a_todo_exactly_when_it_is_allowed(store: &Store) {
    let another = store.invite("another", "member");
    let blocker = store.todo(json!({}));
    for role in [Role::Viewer, Role::Member, Role::Admin] {
        let caller = store.invite(&role.to_string(), &role.to_string());
        for state in STATES {
            if role == Role::Viewer && state == State::ClaimedByCaller {
                continue;
            }
            for action in TodoAction::ALL {
                let todo = todo_in(state, store, &caller, &another, &blocker);
                let allowed = todo.allowed_actions(Some(role));
                if todo.deleted_at.is_none() {
                    assert_eq!(row(&caller, &todo).allowed_actions(Some(role)), allowed);
                }
                let changed = changes(store, &caller, action, &todo);
                assert_eq!(changed, allowed.contains(&action), "{role}: {action:?} on {state:?}");
            }
        }
    }
}

/// A new TODO in that state, as `caller` sees it.
fn todo_in(state: State, store: &Store, caller: &By<'_>, another: &By<'_>, blocker: &str) -> Todo {
    let id = store.todo(json!({}));
    let it = || json!({"id": id});
    let block = || store.ok("todo_update", json!({"id": id, "depends_on": [blocker]}));
    match state {
        State::Ready => Value::Null,
        State::Blocked => block(),
        State::ClaimedByCaller => caller.ok("todo_claim", it()),
        State::ClaimedByAnother => another.ok("todo_claim", it()),
        State::ClaimedWithNoSignIn => store.ok("todo_claim", it()),
        State::ClaimedAndBlocked => {
            another.ok("todo_claim", it());
            block()
        }
        State::Lapsed => another.ok("todo_claim", json!({"id": id, "lease_seconds": 1})),
        State::Done => store.ok("todo_complete", it()),
        State::Cancelled => store.ok("todo_update", json!({"id": id, "status": "cancelled"})),
        State::Deleted => return from_value(store.ok("todo_delete", it())).unwrap(),
        State::DoneAndDeleted => {
            store.ok("todo_complete", it());
            return from_value(store.ok("todo_delete", it())).unwrap();
        }
    };
    store.advance(1);
    from_value(caller.ok("todo_get", it())).unwrap()
}

fn row(caller: &By<'_>, todo: &Todo) -> TodoRow {
    let mut graph = caller.ok("todo_graph", json!({"id": todo.id, "limit": 1}));
    from_value(graph["todos"][0].take()).unwrap()
}

/// Tries the action, and tells whether it succeeded and left a trace in the TODO's history.
fn changes(store: &Store, caller: &By<'_>, action: TodoAction, todo: &Todo) -> bool {
    let id = &todo.id;
    let (operation, arguments) = match action {
        TodoAction::Claim => ("todo_claim", json!({"id": id})),
        TodoAction::Complete => ("todo_complete", json!({"id": id})),
        TodoAction::Revoke => ("todo_revoke", json!({"id": id})),
        TodoAction::Reopen => ("todo_update", json!({"id": id, "status": "open"})),
        TodoAction::Edit => ("todo_update", json!({"id": id, "priority": "low"})),
        TodoAction::Comment => ("todo_update", json!({"id": id, "comment": "Seen"})),
        TodoAction::Cancel => ("todo_update", json!({"id": id, "status": "cancelled"})),
        TodoAction::Delete => ("todo_delete", json!({"id": id})),
        TodoAction::Restore => ("todo_restore", json!({"id": id})),
    };
    let events = || store.ok("todo_history", json!({"id": id}))["total"].take();
    let before = events();
    let outcome = caller.call(operation, arguments);
    let changed = events() != before;
    assert!(outcome.is_ok() || !changed, "a refused {action:?} changed {id}");
    changed
}
