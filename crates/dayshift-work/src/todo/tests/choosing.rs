//! Which ready TODO a claim takes: assignees, paths and inherited urgency.

use dayshift_api::{Client, Code};
use dayshift_store::params;
use serde_json::{Value, json};

use super::steps::{claim, claim_all, drain, fail, plan, with};
use crate::testing::store::{Store, on_both_databases};
use crate::todo::next::{self, Found, MAX_SET_ASIDE, Wish};
use crate::{Caller, LocalClient};

on_both_databases!(
    an_assigned_todo_goes_only_to_its_agent,
    a_claim_passes_over_paths_that_a_live_claim_has,
    what_was_passed_over_comes_back_however_the_overlap_ends,
    what_was_passed_over_is_not_looked_at_again,
    a_long_run_of_overlaps_is_set_aside_in_several_transactions,
    a_chosen_todo_comes_with_each_kind_of_tie,
    labels_assignees_paths_and_failures_combine,
    what_blocks_an_urgent_todo_is_as_urgent,
    urgency_goes_when_its_source_does,
);

fn an_assigned_todo_goes_only_to_its_agent(store: &Store) {
    let urgent = json!({"assignee": "Ada", "priority": "high"});
    plan(store, json!([{"assignee": "ada"}, {}, urgent, {"assignee": "cy"}, {"assignee": "cy"}]));
    assert_eq!(store.ids(json!({"ready": true})), "T-3 T-1 T-2 T-4 T-5");
    assert_eq!(claim_all(store, json!({"agent": "ADA"})), "T-3 T-1 T-2");
    assert_eq!(claim_all(store, json!({"agent": "bo"})), "");
    assert_eq!(claim(store, json!({"agent": "bo", "id": "T-5"}))["id"], "T-5");
    store.ok("todo_update", json!({"id": "T-4", "assignee": "bo"}));
    assert_eq!(claim_all(store, json!({"agent": "cy"})), "");
    store.ok("todo_update", json!({"id": "T-4", "clear": "assignee"}));
    assert_eq!(claim_all(store, json!({"agent": "cy"})), "T-4");
}

fn with_paths(store: &Store, paths: &[&str]) {
    plan(store, Value::from_iter(paths.iter().map(|paths| json!({"paths": paths}))));
}

fn a_claim_passes_over_paths_that_a_live_claim_has(store: &Store) {
    with_paths(store, &["src/api", "src/api/a.rs", "docs,**/*.rs", "src/web/*.ts", "", "src"]);
    assert_eq!(claim_all(store, json!({})), "T-1 T-4 T-5");
    assert_eq!(store.ids(json!({"ready": true})), "T-2 T-3 T-6");
    let reason =
        "None is ready yet: 3 claimed, 3 for other agents, in claimed paths or to be landed";
    assert_eq!(store.ok("todo_claim", json!({}))["reason"], reason);
    let by_id = store.ok("todo_claim", json!({"id": "T-2"}));
    let warning = "Its paths overlap \"src/api\", which T-1 has claimed";
    assert_eq!(by_id["todo"]["warnings"], json!([warning]));
    let outside = json!({"title": "a", "paths": "../a"});
    store.refuses("todo_create", outside, Code::InvalidArgument, "(paths)");
}

/// Ends an overlap, given the claim and the id of the TODO that was passed over.
type Ending<'a> = &'a dyn Fn(&Value, &Value);

fn what_was_passed_over_comes_back_however_the_overlap_ends(store: &Store) {
    let update = |id: &Value, field: &str, value: &str| {
        store.ok("todo_update", json!({"id": id, field: value}));
    };
    let endings: [Ending<'_>; 6] = [
        &|held, _| drop(store.ok("todo_complete", held.clone())),
        &|held, _| drop(store.ok("todo_release", held.clone())),
        &|_, _| store.advance(60),
        &|held, _| drop(store.ok("todo_park", json!({"id": held["id"]}))),
        &|held, _| update(&held["id"], "paths", "docs"),
        &|_, other| update(other, "clear", "paths"),
    ];
    for end in endings {
        for paths in [["src", "src/a.rs"], ["src/a.rs", "src"]] {
            let ids = paths.map(|path| json!(store.todo(json!({"paths": path}))));
            let held = claim(store, json!({"lease_seconds": 60}));
            assert_eq!(claim_all(store, json!({})), "");
            end(&held, &ids[1]);
            assert_eq!(claim(store, json!({}))["id"], ids[1]);
            ids.iter().for_each(|id| update(id, "status", "cancelled"));
        }
    }
}

/// Each group that is set aside, with its size.
fn groups(store: &Store) -> Vec<(String, i64)> {
    let sql = "SELECT aside, COUNT(*) FROM todos WHERE workspace = ?1 AND aside IS NOT NULL
               GROUP BY aside ORDER BY aside";
    store.write(|work| work.tx.all(sql, &params![work.id()]))
}

fn what_was_passed_over_is_not_looked_at_again(store: &Store) {
    store.fill(60, |_, todo| {
        todo.paths = vec![match todo.number {
            1 => "docs/**".to_owned(),
            3..=30 => "src".to_owned(),
            31..=58 => format!("docs/{}.md", todo.number),
            _ => format!("src/{}.rs", todo.number),
        }];
    });
    claim(store, json!({}));
    let mut held = claim(store, json!({}));
    for expected in ["T-59", "T-60"] {
        let next = claim(store, json!({}));
        assert_eq!(next["id"], expected);
        store.ok("todo_complete", std::mem::replace(&mut held, next));
        assert_eq!(groups(store), [("//src".to_owned(), 28), ("/docs/**".to_owned(), 28)]);
    }
    store.ok("todo_complete", held);
    assert_eq!(claim_all(store, json!({})), "T-3");
}

fn a_long_run_of_overlaps_is_set_aside_in_several_transactions(store: &Store) {
    let most = MAX_SET_ASIDE as i64;
    let last = 2 * most + 10;
    store.fill(last, |_, todo| {
        todo.paths = Vec::from_iter((todo.number < last).then(|| "src".to_owned()));
    });
    claim(store, json!({}));
    let wish = Wish { agent: "ada", label: None, approved: None };
    let found = store.write(|work| next::choose(work, &wish));
    assert!(matches!(found, Found::Unfinished));
    assert_eq!(groups(store), [("/src".to_owned(), most)]);

    // A request key is kept for the transaction that answers.
    let mut caller = Caller::local();
    caller.request_key = Some("once".to_owned());
    let client = LocalClient::new(store.service.clone(), caller);
    let answer = client.call("todo_claim", json!({})).unwrap().json;
    assert!(answer.contains(&format!(r#""id":"T-{last}""#)), "{answer}");
    assert_eq!(client.call("todo_claim", json!({})).unwrap().json, answer);
    assert_eq!(groups(store), [("/src".to_owned(), last - 2)]);
}

fn a_chosen_todo_comes_with_each_kind_of_tie(store: &Store) {
    let todos = json!([
        {}, {"depends_on": "1"}, {}, {"related": "3"}, {}, {}, {"parent": "6"}, {},
    ]);
    plan(store, todos);
    store.ok("todo_update", json!({"id": "T-5", "comment": "Mind the footer"}));
    store.ok("triage_report", json!({"title": "It crashes"}));
    store.ok("triage_run", json!({}));
    assert!(store.get("T-9")["group"].is_string());
    for _ in 1..=9 {
        let chosen = store.ok("todo_claim", json!({}));
        let held = json!({"id": chosen["todo"]["id"], "lease": chosen["lease"]});
        // Asked for by its id, a TODO is read from every table.
        let by_id = store.ok("todo_claim", held.clone());
        assert_eq!(chosen["todo"], with(&by_id["todo"], json!({"body": chosen["todo"]["body"]})));
        let briefing = store.ok("todo_briefing", json!({"id": held["id"]}));
        assert_eq!(chosen["briefing"], briefing["briefing"]);
        store.ok("todo_complete", held);
    }
}

fn labels_assignees_paths_and_failures_combine(store: &Store) {
    let todos = json!([
        {"paths": "src"},
        {"paths": "src/a.rs"},
        {"paths": "src/b.rs", "labels": "ui"},
        {"paths": "src/c.rs", "labels": "ui", "assignee": "ada"},
        {"labels": "ui", "assignee": "ada"},
        {"labels": "ui"},
        {"labels": "ui", "priority": "low"},
        {"assignee": "ada"},
    ]);
    plan(store, todos);
    fail(store, "T-5", "");
    fail(store, "T-6", "");
    let held = claim(store, json!({}));
    let ui = json!({"agent": "ada", "label": "UI"});
    assert_eq!(claim_all(store, ui.clone()), "T-7 T-5 T-6");
    assert_eq!(claim_all(store, json!({"agent": "bo"})), "");
    store.ok("todo_complete", held);
    assert_eq!(claim_all(store, ui), "T-3 T-4");
    assert_eq!(claim_all(store, json!({"agent": "ada"})), "T-2 T-8");
}

fn what_blocks_an_urgent_todo_is_as_urgent(store: &Store) {
    let todos = json!([
        {},
        {"priority": "high"},
        {"priority": "low"},
        {"priority": "low", "depends_on": "3"},
        {"priority": "critical", "depends_on": "4"},
        // An epic lends its due date to its subtasks, which keep their own order.
        {"priority": "high", "due": "friday"},
        {"priority": "low", "parent": "6"},
        {"parent": "6"},
        // A subtask lends its priority to what its parent waits for.
        {"priority": "low"},
        {"priority": "low", "depends_on": "9"},
        {"priority": "critical", "due": "friday", "parent": "10"},
    ]);
    plan(store, todos);
    assert_eq!(store.get("T-3")["priority"], "low");
    assert_eq!(drain(store), "T-9 T-11 T-3 T-4 T-5 T-8 T-7 T-6 T-2 T-1 T-10");
}

fn urgency_goes_when_its_source_does(store: &Store) {
    let urgent = json!({"priority": "critical", "depends_on": "2"});
    plan(store, json!([{"priority": "low"}, {"priority": "low", "depends_on": "1"}, urgent, {}]));
    for (field, away, back) in [
        ("status", "cancelled", json!({"status": "open"})),
        ("priority", "low", json!({"priority": "critical"})),
        ("clear", "depends_on", json!({"depends_on": "T-2"})),
    ] {
        let order = || store.ids(json!({"ready": true})).replace("T-3 ", "");
        store.ok("todo_update", json!({"id": "T-3", field: away}));
        assert_eq!(order(), "T-4 T-1");
        store.ok("todo_update", with(&back, json!({"id": "T-3"})));
        assert_eq!(order(), "T-1 T-4");
    }
}
