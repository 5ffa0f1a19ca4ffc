//! What a program that runs agents needs: causes, approved work that has yet to land, and facts.

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::steps::{attempts, claim, claim_all, plan, waiting, with};
use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    only_a_failed_check_is_a_failure,
    approved_work_waits_for_a_claim_that_lands_it,
    an_approval_outlasts_a_runner_but_not_a_change,
    facts_can_be_added_to_an_attempt_that_has_ended,
    paths_can_be_added_to_a_live_claim,
);

fn only_a_failed_check_is_a_failure(store: &Store) {
    for cause in ["unlanded", "check_failed", "conflict", "limited", "interrupted"] {
        let id = store.todo(json!({}));
        store.ok("todo_release", with(&claim(store, json!({"id": id})), json!({"cause": cause})));
        let attempt = json!({"outcome": cause, "failed": cause == "check_failed"});
        assert_has(&attempts(store, &id), &json!([attempt]));
    }
    assert_eq!(claim_all(store, json!({})), "T-1 T-3 T-4 T-5 T-2");
}

fn submit(store: &Store, id: &str) {
    let held = claim(store, json!({"id": id}));
    let todo = store.ok("todo_complete", with(&held, json!({"unlanded": true})));
    assert_eq!((&todo["waiting"], todo.get("approved")), (&json!("review"), None));
}

fn approved_work_waits_for_a_claim_that_lands_it(store: &Store) {
    let other = json!({"paths": "src", "priority": "critical"});
    plan(store, json!([{"paths": "src"}, {"depends_on": "1"}, other, {"priority": "critical"}]));
    store.ok("workspace_update", json!({"review": true}));
    submit(store, "T-1");
    assert_eq!(claim_all(store, json!({"approved": "only"})), "");
    let approved = store.ok("todo_approve", json!({"id": "T-1"}));
    assert_has(&approved, &json!({"status": "open", "approved": true, "unblocked": []}));
    assert_eq!(waiting(store), "- dependencies - -");
    assert_eq!(claim(store, json!({}))["id"], "T-3");

    let landing = store.ok("todo_claim", json!({"approved": "first"}));
    assert_has(&landing, &json!({"todo": {"id": "T-1"}, "attempt": 2}));
    let done = store.ok("todo_complete", json!({"id": "T-1", "lease": landing["lease"]}));
    assert_has(&done, &json!({"status": "done", "unblocked": ["T-2"]}));
    assert_eq!(column(&attempts(store, "T-1"), "outcome"), "approved done");
    assert_eq!(claim_all(store, json!({"approved": "first"})), "T-4 T-2");

    // Reopened, it needs a new approval.
    store.ok("todo_update", json!({"id": "T-1", "status": "open"}));
    assert_eq!(store.ok("todo_complete", json!({"id": "T-1"}))["waiting"], "review");
}

fn an_approval_outlasts_a_runner_but_not_a_change(store: &Store) {
    store.ok("workspace_update", json!({"review": true}));
    for (cause, is_kept) in [("interrupted", true), ("unlanded", true), ("conflict", false)] {
        let id = store.todo(json!({}));
        submit(store, &id);
        store.ok("todo_approve", json!({"id": id}));
        let held = claim(store, json!({"approved": "only"}));
        let released = store.ok("todo_release", with(&held, json!({"cause": cause})));
        assert_eq!(released["approved"] == true, is_kept, "{cause}");
        assert_eq!(claim_all(store, json!({})).is_empty(), is_kept, "{cause}");
        store.ok("todo_update", json!({"id": id, "status": "cancelled"}));
    }
    plan(store, json!([{}, {"depends_on": "1"}]));
    submit(store, "T-4");
    store.ok("todo_reject", json!({"id": "T-4"}));
    assert_eq!(claim_all(store, json!({"approved": "only"})), "");

    // Other agents wait for a runner to land it, but not for ever.
    submit(store, "T-4");
    store.ok("todo_approve", json!({"id": "T-4"}));
    assert_has(&store.ok("todo_claim", json!({})), &json!({"todo": null, "finished": false}));
    store.advance(1800);
    assert_has(&store.ok("todo_claim", json!({})), &json!({"todo": null, "finished": true}));
}

fn facts_can_be_added_to_an_attempt_that_has_ended(store: &Store) {
    store.todo(json!({}));
    let held = claim(store, json!({"branch": "fix"}));
    let attempt = json!({"id": "T-1", "attempt": 1});
    store.ok("todo_annotate", with(&attempt, json!({"tokens": 900})));
    store.ok("todo_complete", with(&held, json!({"commit": "abc"})));
    let all =
        json!({"outcome": "done", "branch": "fix", "commit": "abc", "tokens": 900, "cost": 0.5});
    assert_has(&store.ok("todo_annotate", with(&attempt, json!({"cost": 0.5}))), &all);
    assert_has(&attempts(store, "T-1")[0], &all);
    let missing = json!({"id": "T-1", "attempt": 2});
    store.refuses("todo_annotate", missing, Code::NotFound, "T-1 has no attempt 2");
}

fn paths_can_be_added_to_a_live_claim(store: &Store) {
    plan(store, json!([{"paths": "docs"}, {"paths": "src/a.rs"}]));
    let held = claim(store, json!({}));
    let todo = store.ok("todo_update", with(&held, json!({"add_paths": ["./docs", "src"]})));
    assert_eq!(todo["paths"], json!(["docs", "src"]));
    assert_eq!(claim_all(store, json!({})), "");
    let many = Value::from_iter((0..199).map(|number| format!("{number}.rs")));
    store.refuses(
        "todo_update",
        with(&held, json!({"add_paths": many})),
        Code::LimitExceeded,
        "200",
    );
}
