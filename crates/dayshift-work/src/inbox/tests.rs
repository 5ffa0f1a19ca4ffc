use std::sync::Arc;
use std::time::Duration;

use dayshift_api::triage::Run;
use dayshift_api::{Client, Code, Error, Result, Role};
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};
use crate::{Caller, JobRunner, LocalClient, Slot, TriageJob};

on_both_databases!(
    each_kind_has_what_a_person_must_know,
    pages_follow_urgency_across_workspaces_and_miss_nothing,
    a_person_sees_only_their_own_workspaces,
    the_digest_changes_when_an_item_comes_or_goes,
    a_lapse_that_nobody_has_seen_parks_its_todo,
    a_review_never_shows_another_attempts_commit,
    a_list_cuts_long_texts_and_get_has_them_whole,
    what_needs_nobody_says_what_it_is,
    an_option_that_looks_like_a_number_is_itself,
);

/// Its triage command is set up wrongly, so every run fails.
#[derive(Debug)]
struct Broken;

impl JobRunner for Broken {
    fn wake(&self) {}

    fn has_worker(&self) -> bool {
        false
    }

    fn triage_lease(&self, _: &str) -> Result<Option<Duration>> {
        Err(Error::new(Code::InvalidArgument, "No such program"))
    }

    fn reserve(&self) -> Option<Slot> {
        None
    }

    fn run(&self, _: Vec<(TriageJob, Slot)>) -> Result<Vec<Run>> {
        Ok(Vec::new())
    }
}

fn fail_a_run(store: &Store, workspace: &str, bug: &str) {
    store.ok("triage_report", json!({"title": bug, "fingerprint": bug, "workspace": workspace}));
    let broken = store.other_process(|settings| settings.runner = Some(Arc::new(Broken)));
    broken.ok("triage_run", json!({"workspace": workspace}));
}

/// Claims `id` as ann, and ends the claim with `operation`.
fn attempt(store: &Store, id: &str, operation: &str, mut arguments: Value) {
    arguments["lease"] = store.ok("todo_claim", json!({"id": id, "agent": "ann"}))["lease"].take();
    arguments["id"] = json!(id);
    store.ok(operation, arguments);
}

fn park(store: &Store, workspace: &str, priority: &str) {
    let id = store.todo(json!({"workspace": workspace, "priority": priority}));
    store.ok("todo_park", json!({"id": id, "workspace": workspace}));
}

fn items(store: &Store) -> Value {
    store.ok("inbox_list", json!({}))["items"].take()
}

fn names(items: &Value) -> Vec<String> {
    let name = |item: &Value| format!("{}/{}", item["workspace"], item["id"]).replace('"', "");
    items.as_array().unwrap().iter().map(name).collect()
}

fn each_kind_has_what_a_person_must_know(store: &Store) {
    assert_eq!(store.ok("inbox_list", json!({}))["total"], 0);
    assert_eq!(store.ok("inbox_count", json!({}))["total"], 0);
    let ids = [(); 4].map(|()| store.todo(json!({})));
    attempt(store, &ids[0], "todo_ask", json!({"question": "How?", "options": ["A", "B"]}));
    let work = json!({"review": true, "unlanded": true, "summary": "Built", "commit": "abc123"});
    attempt(store, &ids[1], "todo_complete", work);
    for _ in 0..3 {
        attempt(store, &ids[2], "todo_release", json!({"comment": "No disk"}));
    }
    fail_a_run(store, "blog", "Crash");

    let items = items(store);
    assert_eq!(column(&items, "kind"), "question review parked failed_run");
    assert_has(
        &items[0],
        &json!({"id": "T-1", "by": "ann", "text": "How?", "options": ["A", "B"]}),
    );
    assert_has(
        &items[1],
        &json!({"text": "Built", "attempt": 1, "commit": "abc123", "unlanded": true}),
    );
    assert_has(
        &items[2],
        &json!({"text": "3 attempts failed. The last said: No disk", "attempt": 3}),
    );
    assert_has(
        &items[3],
        &json!({"workspace": "blog", "id": "G-1", "title": "Crash", "run": "RUN-1"}),
    );
    assert!(items[3]["text"].as_str().unwrap().contains("No such program"));
    assert_eq!(store.ok("inbox_count", json!({}))["total"], 4);
    for item in items.as_array().unwrap() {
        let place = json!({"id": item["id"], "workspace": item["workspace"]});
        assert_eq!(store.ok("inbox_get", place), *item);
    }
}

fn pages_follow_urgency_across_workspaces_and_miss_nothing(store: &Store) {
    // The clock stands still, so TODOs with one number and one priority tie.
    for workspace in ["a", "b", "c", "d", "e"] {
        park(store, workspace, "low");
    }
    park(store, "e", "critical");
    park(store, "e", "critical");
    park(store, "b", "high");
    for (workspace, bug) in [("a", "One"), ("a", "Two"), ("d", "Three")] {
        fail_a_run(store, workspace, bug);
    }
    let expected = "e/T-2 e/T-3 b/T-2 a/T-1 b/T-1 c/T-1 d/T-1 e/T-1 a/G-1 a/G-2 d/G-1";
    for limit in [1, 2, 3, 8, 50] {
        let mut seen = Vec::new();
        let mut cursor = Value::Null;
        loop {
            let mut page = store.ok("inbox_list", json!({"limit": limit, "cursor": cursor}));
            assert_eq!(page["total"], 11);
            seen.extend(names(&page["items"]));
            cursor = page["next_cursor"].take();
            if cursor.is_null() {
                break;
            }
        }
        assert_eq!(seen.join(" "), expected, "{limit} to a page");
    }
    for cursor in ["7", "t.zz.1", "t.00.x", "g.x.1", "g.1.x"] {
        store.refuses("inbox_list", json!({"cursor": cursor}), Code::InvalidArgument, "cursor");
    }
}

fn a_person_sees_only_their_own_workspaces(store: &Store) {
    for workspace in ["granted", "invited", "secret", "deleted"] {
        park(store, workspace, "medium");
    }
    fail_a_run(store, "secret", "Crash");
    store.ok(
        "member_set",
        json!({"member": "vi@example.com", "role": "viewer", "workspace": "invited"}),
    );
    store.ok("workspace_delete", json!({"workspace": "deleted"}));
    let token = store.ok("token_create", json!({"name": "ci", "workspace": "granted"}));
    let token = store.service.authenticate(token["secret"].as_str().unwrap()).unwrap();
    let stranger = Caller::signed_in("https://login.example.com", "vi");
    let viewer = stranger.clone().with_verified_email("vi@example.com");
    for (caller, expected, viewed) in [
        (stranger, "", 0),
        (viewer.with_role_in("granted", Role::Member), "granted/T-1 invited/T-1", 1),
        (token, "granted/T-1", 0),
        (Caller::local(), "granted/T-1 invited/T-1 secret/T-1 secret/G-1", 0),
    ] {
        let client = LocalClient::new(store.service.clone(), caller);
        let call = |name| -> Value {
            serde_json::from_str(&client.call(name, json!({})).unwrap().json).unwrap()
        };
        let items = call("inbox_list")["items"].take();
        let read_only = items.as_array().unwrap().iter().filter(|it| it["read_only"] == true);
        assert_eq!(read_only.count(), viewed);
        let seen = names(&items);
        assert_eq!(seen.join(" "), expected);
        assert_eq!(call("inbox_count")["total"], seen.len());
    }
}

fn the_digest_changes_when_an_item_comes_or_goes(store: &Store) {
    let id = store.todo(json!({}));
    let digest = || store.ok("inbox_count", json!({}))["digest"].take();
    let empty = digest();
    store.ok("todo_ask", json!({"id": id, "question": "How?"}));
    let first = digest();
    store.todo(json!({}));
    store.todo(json!({"workspace": "blog"}));
    assert_eq!(digest(), first);

    store.ok("todo_answer", json!({"id": id, "text": "Thus"}));
    assert_eq!(digest(), empty);
    store.ok("todo_ask", json!({"id": id, "question": "Why?"}));
    assert!(![empty, first].contains(&digest()));
}

fn a_lapse_that_nobody_has_seen_parks_its_todo(store: &Store) {
    let id = store.todo(json!({}));
    for _ in 0..2 {
        attempt(store, &id, "todo_release", json!({}));
    }
    store.ok("todo_claim", json!({"id": id, "lease_seconds": 60}));
    assert_eq!(store.ok("inbox_count", json!({}))["total"], 0);
    store.advance(3600);
    assert_eq!(store.ok("inbox_count", json!({}))["total"], 1);
}

fn a_review_never_shows_another_attempts_commit(store: &Store) {
    let id = store.todo(json!({}));
    attempt(store, &id, "todo_release", json!({"branch": "old", "commit": "abc123"}));
    store.ok("todo_complete", json!({"id": id, "review": true}));
    let item = &items(store)[0];
    assert_eq!(item["kind"], "review");
    assert!(["attempt", "branch", "commit"].iter().all(|field| item[field].is_null()), "{item}");
}

fn a_list_cuts_long_texts_and_get_has_them_whole(store: &Store) {
    let id = store.todo(json!({}));
    let question = "é".repeat(4000);
    let option = "o".repeat(500);
    store.ok("todo_ask", json!({"id": id, "question": question, "options": [option]}));
    let listed = &items(store)[0];
    assert_has(listed, &json!({"shortened": true, "options": [option]}));
    assert!(listed["text"].as_str().unwrap().len() <= 400);
    assert_eq!(store.ok("inbox_get", json!({"id": id}))["text"], question);
}

fn what_needs_nobody_says_what_it_is(store: &Store) {
    let refuses = |id, part| store.refuses("inbox_get", json!({"id": id}), Code::NotFound, part);
    refuses("T-1", "T-1");
    let id = store.todo(json!({}));
    refuses("T-1", "T-1 does not need you now: it is open");
    attempt(store, &id, "todo_complete", json!({"review": true, "unlanded": true}));
    store.ok("todo_approve", json!({"id": id}));
    refuses("T-1", "it is approved, and has yet to land");
    fail_a_run(store, "default", "Crash");
    store.ok("triage_dismiss", json!({"groups": ["G-1"]}));
    refuses("g-1", "G-1 does not need you now. Its status: dismissed");
    assert_eq!(items(store), json!([]));
}

fn an_option_that_looks_like_a_number_is_itself(store: &Store) {
    let id = store.todo(json!({}));
    store.ok("todo_ask", json!({"id": id, "question": "Which way?", "options": ["-1", "+1"]}));
    let todo = store.get_after("todo_answer", json!({"id": id, "text": "+1"}));
    assert_eq!(todo["comments"][1]["text"], "+1");
}
