use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use crate::testing::store::{Store, column, on_both_databases};

on_both_databases!(
    a_log_is_read_in_whole_lines_however_it_was_sent,
    a_diff_and_a_check_are_replaced_and_follow_a_move,
    output_is_bounded_and_pruned_but_for_a_review,
    a_run_adds_to_the_claims_and_falls_silent,
    a_pause_holds_runs_and_no_other_agent,
    stopping_names_its_attempt_and_is_no_failure,
    a_cleared_limit_is_told_to_each_run_that_has_it,
    a_night_lasts_from_noon_to_noon,
);

fn publish(store: &Store, run: &str, mut report: Value, outputs: Value) -> Value {
    let report = report.as_object_mut().unwrap();
    report.entry("machine").or_insert(json!("box"));
    report.extend([("branch".into(), json!("landed")), ("workers".into(), json!(2))]);
    store.ok("crew_publish", json!({"run": run, "report": report, "outputs": outputs}))
}

fn send(store: &Store, id: &str, kind: &str, from: usize, text: &str, complete: bool) {
    let piece = json!({"id": id, "attempt": 1, "kind": kind, "from": from, "text": text, "complete": complete});
    publish(store, "a", json!({}), json!([piece]));
}

/// Claims a new TODO, and gives the lease.
fn begin(store: &Store) -> Value {
    let id = store.todo(json!({}));
    store.ok("todo_claim", json!({"id": id, "agent": "ada"}))["lease"].take()
}

fn a_log_is_read_in_whole_lines_however_it_was_sent(store: &Store) {
    store.todo(json!({}));
    store.refuses("crew_output", json!({"id": "T-1"}), Code::NotFound, "has had no attempt");
    store.ok("todo_claim", json!({}));
    assert_has(
        &store.ok("crew_output", json!({"id": "T-1"})),
        &json!({"exists": false, "text": ""}),
    );
    let events = store.rows_in("events");
    let log = String::from_iter((0..60).map(|n| format!("é \u{1b}[31m\0 line {n}\n"))) + "null";
    let cut = log.floor_char_boundary(333);
    let last = log.len() - 4;
    send(store, "T-1", "log", 0, &log[..cut], false);
    send(store, "T-1", "log", 0, &log[..cut], false);
    send(store, "T-1", "log", 0, &log[..last], false);
    send(store, "T-1", "log", last, "null", false);
    send(store, "T-1", "log", log.len(), "", true);
    send(store, "T-9", "log", 0, "of no attempt", true);
    assert_eq!(store.rows_in("events"), events);

    let mut forwards = String::new();
    while forwards.len() < log.len() {
        let part =
            store.ok("crew_output", json!({"id": "T-1", "from": forwards.len(), "limit": 100}));
        let text = part["text"].as_str().unwrap();
        assert!(text.len() <= 100 && (text.ends_with('\n') || text.ends_with("null")), "{part}");
        forwards += text;
        assert_has(&part, &json!({"end": forwards.len(), "complete": true, "running": true}));
    }
    let mut backwards = String::new();
    let mut before = json!(u32::MAX);
    while before != 0 {
        let mut part =
            store.ok("crew_output", json!({"id": "T-1", "before": before, "limit": 100}));
        assert!(part["text"].as_str().unwrap().starts_with('é'), "{part}");
        backwards.insert_str(0, part["text"].as_str().unwrap());
        before = part["start"].take();
    }
    assert_eq!((&forwards, &backwards), (&log, &log));
    let past = store.ok("crew_output", json!({"id": "T-1", "from": u32::MAX}));
    assert_has(&past, &json!({"text": "", "end": log.len()}));
    let both = json!({"id": "T-1", "from": 1, "before": 2});
    store.refuses("crew_output", both, Code::InvalidArgument, "not both");
    store.refuses(
        "crew_output",
        json!({"id": "T-1", "attempt": 2}),
        Code::NotFound,
        "no attempt 2",
    );
}

fn a_diff_and_a_check_are_replaced_and_follow_a_move(store: &Store) {
    let lease = begin(store);
    send(store, "T-1", "diff", 0, "+ the first try\n", true);
    send(store, "T-1", "diff", 0, "+ again\n", true);
    let check = json!({"command": "make test", "passed": false, "seconds": 3});
    let piece = json!({"id": "T-1", "attempt": 1, "kind": "check", "from": 0, "text": "1 failed", "check": check});
    publish(store, "a", json!({}), json!([piece]));
    store.ok("todo_release", json!({"id": "T-1", "lease": lease}));
    store.ok("todo_move", json!({"id": "T-1", "to": "blog"}));

    store.refuses("crew_output", json!({"id": "T-1"}), Code::NotFound, "was moved");
    let diff = store.ok("crew_output", json!({"id": "T-1", "kind": "diff", "workspace": "blog"}));
    assert_has(
        &diff,
        &json!({"text": "+ again\n", "complete": true, "running": false, "check": check}),
    );
    let attempts = store.ok("todo_attempts", json!({"id": "T-1", "workspace": "blog"}));
    assert_has(&attempts["items"][0], &json!({"outputs": ["check", "diff"], "check": check}));
}

fn output_is_bounded_and_pruned_but_for_a_review(store: &Store) {
    let exists =
        |id, kind| store.ok("crew_output", json!({"id": id, "kind": kind}))["exists"] == true;
    let lease = begin(store);
    begin(store);
    begin(store);
    send(store, "T-1", "diff", 0, "+ to review\n", true);
    store.ok("todo_complete", json!({"id": "T-1", "lease": lease, "review": true}));
    store.advance(1);
    let most = 5 << 19;
    send(store, "T-2", "log", most - 4, "kept, and not\n", true);
    send(store, "T-2", "log", most + 10, "nor this\n", true);
    let end = store.ok("crew_output", json!({"id": "T-2"}));
    assert_has(&end, &json!({"text": "kept", "bytes": most, "complete": false}));

    store.sql("UPDATE attempt_outputs SET bytes = 300000000 WHERE todo = 2");
    store.advance(60);
    send(store, "T-3", "log", 0, "newer\n", true);
    assert_eq!(
        [exists("T-1", "diff"), exists("T-2", "log"), exists("T-3", "log")],
        [true, false, true]
    );
    store.advance(30 * 86_400);
    publish(store, "a", json!({}), json!([]));
    assert_eq!([exists("T-1", "diff"), exists("T-3", "log")], [true, false]);

    store.ok("todo_claim", json!({"id": "T-3"}));
    send(store, "T-3", "log", 0, "in a workspace that is then deleted\n", true);
    store.advance(30 * 86_400);
    store.ok("workspace_delete", json!({}));
    store.todo(json!({"workspace": "blog"}));
    let report = json!({"machine": "box", "branch": "landed", "workers": 1});
    store.ok("crew_publish", json!({"run": "b", "report": report, "workspace": "blog"}));
    assert_eq!(store.rows_in("attempt_output_pieces"), 1);
}

fn a_run_adds_to_the_claims_and_falls_silent(store: &Store) {
    let status = || store.ok("crew_status", json!({"tails": true}));
    publish(store, "a", json!({}), json!([]));
    assert_has(&status(), &json!({"runs": [], "attempts": [], "paused": null}));
    let lease = begin(store);
    store.advance(1);
    begin(store);
    send(store, "T-1", "log", 0, &"An early line\n".repeat(500), false);
    send(store, "T-1", "log", 7000, "The last\n", false);
    let job = json!({"id": "T-1", "attempt": 1, "stage": "working", "tokens": 7});
    publish(store, "a", json!({"jobs": [job]}), json!([]));
    let now = status();
    assert_has(
        &now["attempts"][0],
        &json!({"id": "T-1", "run": 0, "stage": "working", "tokens": 7}),
    );
    assert_has(&now["attempts"][1], &json!({"id": "T-2", "agent": "ada", "run": null}));
    let tail = now["attempts"][0]["tail"].as_str().unwrap();
    assert!(tail.len() <= 2000 && tail.starts_with("An early") && tail.ends_with("The last\n"));
    let viewer = crate::Caller::new("vi", dayshift_api::Role::Viewer);
    let viewer = crate::LocalClient::new(store.service.clone(), viewer);
    let seen = dayshift_api::Client::call(&viewer, "crew_status", json!({"tails": true})).unwrap();
    assert!(seen.json.contains("working") && !seen.json.contains("The last"));

    store.advance(31);
    publish(store, "b", json!({"machine": "other"}), json!([]));
    assert_eq!(column(&status()["runs"], "state"), "live silent");
    store.ok("todo_complete", json!({"id": "T-1", "lease": lease}));
    assert_eq!(column(&status()["attempts"], "id"), "T-2");
    publish(store, "c", json!({}), json!([]));
    assert_eq!(column(&status()["runs"], "state"), "live live");
    publish(store, "c", json!({"ended": true}), json!([]));
    store.advance(1);
    publish(store, "b", json!({"machine": "other", "ended": true}), json!([]));
    assert_eq!(column(&status()["runs"], "machine"), "other");
}

fn a_pause_holds_runs_and_no_other_agent(store: &Store) {
    assert!(store.ok("crew_resume", json!({}))["warnings"].to_string().contains("not paused"));
    store.todo(json!({}));
    store.todo(json!({}));
    let first = store.ok("crew_pause", json!({"text": " Release "}))["paused"].take();
    assert_has(&first, &json!({"by": "local", "reason": "Release"}));
    assert!(store.ok("crew_pause", json!({}))["warnings"].to_string().contains("already paused"));
    let by_a_run = || store.ok("todo_claim", json!({"approved": "first"}));
    assert_has(&by_a_run(), &json!({"todo": null, "finished": false}));
    assert_eq!(store.ok("todo_claim", json!({}))["todo"]["id"], "T-1");

    assert_eq!(store.ok("crew_resume", json!({"paused_at": first["at"]}))["paused"], Value::Null);
    store.advance(1);
    store.ok("crew_pause", json!({}));
    store.refuses("crew_resume", json!({"paused_at": first["at"]}), Code::VersionConflict, "again");
    store.ok("crew_resume", json!({}));
    assert!(store.ok("crew_resume", json!({}))["warnings"].to_string().contains("not paused"));
    assert_eq!(by_a_run()["todo"]["id"], "T-2");
    let events = store.ok("events_wait", json!({"after": "2"}));
    assert_eq!(
        column(&events["events"], "type"),
        "crew.paused todo.claimed crew.resumed crew.paused crew.resumed todo.claimed"
    );
}

fn stopping_names_its_attempt_and_is_no_failure(store: &Store) {
    let lease = begin(store);
    store.ok("todo_release", json!({"id": "T-1", "lease": lease, "cause": "interrupted"}));
    let stop = |attempt| json!({"id": "T-1", "attempt": attempt, "text": "Wrong module"});
    store.refuses("crew_stop", stop(1), Code::VersionConflict, "already ended");
    store.refuses("crew_stop", json!({"id": "T-1"}), Code::InvalidArgument, "Nobody is working");
    let lease = store.ok("todo_claim", json!({}))["lease"].take();
    store.refuses("crew_stop", stop(1), Code::VersionConflict, "attempt 2 has begun");
    store.refuses("crew_stop", stop(3), Code::NotFound, "no attempt 3");
    assert_eq!(store.ok("crew_stop", stop(2))["waiting"], "parked");

    store.refuses("todo_complete", json!({"id": "T-1", "lease": lease}), Code::LeaseLost, "");
    assert_eq!(store.ok("todo_claim", json!({}))["todo"], Value::Null);
    let note = "local stopped attempt 2: Wrong module";
    let attempts = store.ok("todo_attempts", json!({"id": "T-1"}));
    assert_has(
        &attempts["items"][1],
        &json!({"outcome": "stopped", "failed": false, "note": note}),
    );
    store.ok("todo_resume", json!({"id": "T-1"}));
    assert!(store.ok("todo_claim", json!({}))["briefing"].to_string().contains("Wrong module"));
    assert_eq!(store.ok("crew_stop", json!({"id": "T-1"}))["waiting"], "parked");
}

fn a_cleared_limit_is_told_to_each_run_that_has_it(store: &Store) {
    let limits = || column(&store.ok("crew_status", json!({}))["limits"], "key");
    let at_limit = |key| {
        let limit = json!({"key": key, "agent": "claude", "until": "2026-03-04T18:00:00Z"});
        json!({"agents": ["claude"], "limits": [limit], "ended": true})
    };
    store.refuses("crew_clear_limit", json!({"agent": "claude"}), Code::NotFound, "No run");
    store.todo(json!({}));
    assert_eq!(publish(store, "a", at_limit("one"), json!([]))["cleared"], json!([]));
    store.advance(1);
    publish(store, "b", json!({"agents": ["codex"]}), json!([]));
    assert_eq!(limits(), "one");
    let other = json!({"agent": "claude", "key": "two"});
    store.refuses("crew_clear_limit", other, Code::NotFound, "no longer holds");
    assert_eq!(store.ok("crew_clear_limit", json!({"agent": "Claude"}))["limits"], json!([]));
    store.advance(1);
    assert_eq!(publish(store, "c", at_limit("one"), json!([]))["cleared"], json!(["one"]));
    // The agent has met it again, so it was no mistake.
    assert_eq!(publish(store, "c", at_limit("two"), json!([]))["cleared"], json!([]));
    assert_eq!(limits(), "two");
    store.advance(1);
    publish(store, "d", json!({"agents": ["claude"]}), json!([]));
    assert_eq!(limits(), "");
    publish(store, "d", at_limit("three"), json!([]));
    store.advance(3 * 3600);
    assert_eq!(limits(), "");
}

fn a_night_lasts_from_noon_to_noon(store: &Store) {
    assert_has(&store.ok("crew_night", json!({})), &json!({"date": "2026-03-03", "attempts": []}));
    // It is 00:30 on 5 March there.
    store.ok("workspace_update", json!({"timezone": "Asia/Tokyo"}));
    for hours in [11, 1, 72] {
        let lease = begin(store);
        let id = store.ok("todo_claims", json!({}))["items"][0]["id"].take();
        store.ok("todo_complete", json!({"id": id, "lease": lease, "tokens": 10, "cost": 0.25}));
        store.advance(hours * 3600);
    }
    let latest = store.ok("crew_night", json!({}));
    assert_has(&latest, &json!({"date": "2026-03-05", "earlier": "2026-03-04", "later": null}));
    let first = store.ok("crew_night", json!({"date": "2026-03-04", "limit": 1}));
    let total =
        json!({"outcome": "done", "failed": false, "attempts": 2, "tokens": 20, "cost": 0.5});
    assert_has(&first, &json!({"totals": [total], "earlier": null, "later": "2026-03-05"}));
    let rest =
        store.ok("crew_night", json!({"date": "2026-03-04", "cursor": first["next_cursor"]}));
    assert_eq!(
        [&first, &rest, &latest].map(|it| column(&it["attempts"], "id")),
        ["T-1", "T-2", "T-3"]
    );
    store.refuses(
        "crew_night",
        json!({"date": "9999-12-31"}),
        Code::InvalidDateFormat,
        "not a date",
    );
    store.refuses("crew_night", json!({"cursor": "1.2"}), Code::InvalidArgument, "not a cursor");
}
