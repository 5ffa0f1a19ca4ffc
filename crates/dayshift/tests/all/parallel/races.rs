//! Calls that are made at the same moment, of which only some may succeed.

use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{Agent, check_whole, text, together};
use crate::support::{Sandbox, on_both_databases};

on_both_databases!(
    one_claimer_wins_and_the_others_learn_who,
    dependencies_and_parents_never_close_a_ring,
    processes_that_start_together_make_one_database_and_one_workspace,
    retries_of_one_key_act_once,
    completions_of_a_repeating_todo_make_one_successor,
    edits_of_one_todo_are_all_kept_unless_they_expect_a_version,
    a_dependency_added_while_it_is_completed_blocks_nothing,
);

const RACERS: usize = 8;
const ROUNDS: usize = 8;

/// Makes one call from each agent at once, and gives the results and the refusals.
fn race(
    agents: &mut [Agent],
    tool: &str,
    arguments: impl Fn(usize) -> Value + Sync,
) -> (Vec<Value>, Vec<Value>) {
    let answers = together(agents, |index, agent| agent.call(tool, arguments(index)));
    let (won, lost): (Vec<_>, Vec<_>) = answers.into_iter().partition(Result::is_ok);
    (won.into_iter().flatten().collect(), lost.into_iter().filter_map(Result::err).collect())
}

fn distinct(answers: &[Value], field: &str) -> BTreeSet<String> {
    answers.iter().map(|answer| text(&answer[field])).collect()
}

fn only(word: &str) -> BTreeSet<String> {
    BTreeSet::from([word.to_owned()])
}

fn one_claimer_wins_and_the_others_learn_who(sandbox: &Sandbox) {
    let agents = &mut Agent::many(sandbox, 12);
    for _ in 0..ROUNDS {
        let id = agents[0].create(json!({}));
        let claim = |index| json!({"id": id, "agent": format!("agent {index}")});
        let (won, lost) = race(agents, "todo_claim", claim);
        assert_eq!((won.len(), distinct(&lost, "code")), (1, only("ALREADY_CLAIMED")));
        let winner = format!("held by {}", won[0]["todo"]["claimed_by"]);
        assert!(lost.iter().all(|it| text(&it["message"]).contains(&winner)), "{lost:?}");

        // Agents that share a name are still told apart.
        let id = agents[0].create(json!({}));
        let (answers, lost) = race(agents, "todo_claim", |_| json!({"agent": "twin"}));
        let held = answers.iter().map(|it| &it["todo"]["id"]).filter(|id| !id.is_null());
        assert_eq!((Vec::from_iter(held), lost), (vec![&id], vec![]));
    }
    check_whole(sandbox);
}

fn dependencies_and_parents_never_close_a_ring(sandbox: &Sandbox) {
    let agents = &mut Agent::many(sandbox, RACERS);
    for size in [2, 2, 2, 4, RACERS] {
        for field in ["add_depends_on", "parent"] {
            let ids: Vec<Value> = (0..RACERS).map(|_| agents[0].create(json!({}))).collect();
            let link = |index: usize| {
                let next = &ids[index / size * size + (index + 1) % size];
                let target = if field == "parent" { json!(next) } else { json!([next]) };
                json!({"id": ids[index], field: target})
            };
            let (_, lost) = race(agents, "todo_update", link);
            let rings = RACERS / size;
            assert_eq!((lost.len(), distinct(&lost, "code")), (rings, only("DEPENDENCY_CYCLE")));
            for ring in ids.chunks(size) {
                let is_end =
                    |todo: &Value| todo["parent"].is_null() && todo["blocked_by"] == json!([]);
                assert_eq!(ring.iter().map(|id| agents[0].get(id)).filter(is_end).count(), 1);
            }
        }
    }
    check_whole(sandbox);
}

fn processes_that_start_together_make_one_database_and_one_workspace(sandbox: &Sandbox) {
    let start = |index| {
        let rest: &[&str] = if index % 3 == 2 { &["list"] } else { &["create", "Task"] };
        let mut command = sandbox.command(&[&["todo"], rest].concat());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for process in Vec::from_iter((0..18).map(start)) {
        let output = process.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert_eq!(check_whole(sandbox).len(), 12);
    assert_eq!(sandbox.json(&["workspace", "list"])["items"].as_array().unwrap().len(), 1);
}

fn retries_of_one_key_act_once(sandbox: &Sandbox) {
    let agents = &mut Agent::many(sandbox, RACERS);
    for round in 1..=ROUNDS {
        let id = format!("T-{round}");
        let key = format!("key {round}");
        let create = |_| json!({"title": "Task", "idempotency_key": key});
        let (made, _) = race(agents, "todo_create", create);
        assert_eq!((made.len(), distinct(&made, "id")), (RACERS, only(&id)));
        let comment = |_| json!({"id": id, "comment": "Once", "idempotency_key": key});
        assert_eq!(race(agents, "todo_update", comment).0.len(), RACERS);
        let (claims, _) = race(agents, "todo_claim", |_| json!({"idempotency_key": key}));
        assert_eq!((claims.len(), distinct(&claims, "lease").len()), (RACERS, 1));
    }
    assert_eq!(check_whole(sandbox).len(), 3 * ROUNDS);
}

fn completions_of_a_repeating_todo_make_one_successor(sandbox: &Sandbox) {
    let agents = &mut Agent::many(sandbox, RACERS);
    agents[0].create(json!({"due": "2099-01-01T09:00", "repeat": "FREQ=DAILY"}));
    for round in 1..=ROUNDS {
        let id = format!("T-{round}");
        agents[0].ok("todo_update", json!({"id": id, "clear": ["not_before"]}));
        let claim = (round % 2 == 0).then(|| agents[0].ok("todo_claim", json!({})));
        let lease = claim.map(|claim| text(&claim["lease"]));
        let (done, _) = race(agents, "todo_complete", |_| json!({"id": id, "lease": lease}));
        assert_eq!(
            (done.len(), distinct(&done, "next")),
            (RACERS, only(&format!("T-{}", round + 1)))
        );
        let due = format!("2099-01-{:02}T09:00:00+00:00", round + 1);
        let pending = agents[0].rows(json!({}));
        assert_eq!((pending.len(), distinct(&pending, "due")), (1, only(&due)));
    }
    check_whole(sandbox);
}

fn edits_of_one_todo_are_all_kept_unless_they_expect_a_version(sandbox: &Sandbox) {
    let agents = &mut Agent::many(sandbox, RACERS);
    for _ in 0..ROUNDS {
        let id = agents[0].create(json!({}));
        let edit = |index| json!({"id": id, "add_labels": [format!("l{index}")], "comment": "Hi"});
        race(agents, "todo_update", edit);
        let todo = agents[0].get(&id);
        let kept = ["labels", "comments"].map(|field| todo[field].as_array().unwrap().len());
        assert_eq!(kept, [RACERS; 2]);

        let version = &todo["version"];
        let edit =
            |index| json!({"id": id, "assignee": format!("{index}"), "expected_version": version});
        let (won, lost) = race(agents, "todo_update", edit);
        assert_eq!((won.len(), distinct(&lost, "code")), (1, only("VERSION_CONFLICT")));
        assert_eq!(agents[0].get(&id)["assignee"], won[0]["assignee"]);
    }
    check_whole(sandbox);
}

fn a_dependency_added_while_it_is_completed_blocks_nothing(sandbox: &Sandbox) {
    let agents = &mut Agent::many(sandbox, RACERS);
    for round in 0..ROUNDS {
        let id = agents[0].create(json!({}));
        together(agents, |index, agent| match index == round {
            true => agent.ok("todo_complete", json!({"id": id})),
            false => agent.create(json!({"depends_on": [id]})),
        });
    }
    assert_eq!(agents[0].rows(json!({"ready": true})).len(), ROUNDS * (RACERS - 1));
    check_whole(sandbox);
}
