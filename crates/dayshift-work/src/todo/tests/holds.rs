//! Waiting for a person: questions, reviews and parking.

use dayshift_api::Code;
use dayshift_testing::assert_has;
use serde_json::{Value, json};

use super::steps::{attempts, claim, drain, fail, happened, plan, waiting, with};
use crate::testing::store::{Store, column, on_both_databases};
use crate::{Import, Transfer};

on_both_databases!(
    a_question_ends_the_lease_and_waits_for_its_answer,
    an_answer_may_be_the_number_of_an_option,
    reviewed_work_unblocks_nothing_until_it_is_approved,
    there_is_no_way_round_a_workspaces_review,
    parking_takes_a_todo_from_its_holder,
    what_does_not_wait_for_a_person_takes_no_decision,
    a_completion_is_short_whatever_the_history,
    a_move_and_an_export_keep_every_wait,
);

fn a_question_ends_the_lease_and_waits_for_its_answer(store: &Store) {
    store.todo(json!({}));
    let held = claim(store, json!({"agent": "ada"}));
    let question = json!({"id": "T-1", "question": "Which?", "options": ["Red", " ", "Blue"]});
    store.refuses("todo_ask", question.clone(), Code::AlreadyClaimed, "pass the lease");
    store.refuses("todo_ask", with(&question, json!({"lease": "L-0"})), Code::LeaseLost, "ada");
    store.refuses(
        "todo_ask",
        with(&held, json!({"question": " "})),
        Code::InvalidArgument,
        "question",
    );
    let asked = json!({"text": "Which?", "options": ["Red", "Blue"], "asked_by": "ada"});
    for _ in 0..2 {
        let todo = store.ok("todo_ask", with(&question, held.clone()));
        assert_has(&todo, &json!({"status": "open", "claimed_by": null, "question": asked}));
    }
    let another = json!({"id": "T-1", "question": "And?"});
    store.refuses("todo_ask", another, Code::InvalidArgument, "waits for the answer");
    store.refuses("todo_complete", held, Code::LeaseLost, "it is open");
    store.advance(86_400);
    assert_eq!(drain(store), "");
    assert_eq!(store.ok("workspace_get", json!({}))["todos"]["needs_you"], 1);

    store.refuses("todo_answer", json!({"id": "T-1", "text": " "}), Code::InvalidArgument, "text");
    let todo = store.get_after("todo_answer", json!({"id": "T-1", "text": "Green"}));
    assert_eq!((todo.get("question"), &todo["ready"]), (None, &json!(true)));
    assert_eq!(column(&todo["comments"], "kind"), "question answer");
    assert_eq!(happened(store, "todo.asked,todo.answered"), "T-1 T-1");
}

fn an_answer_may_be_the_number_of_an_option(store: &Store) {
    for (options, given, kept) in [
        (["Red", "Blue"], "2", "Blue"),
        (["Red", "Blue"], "3 reds", "3 reds"),
        (["2 days", "1 day"], "2", "2"),
    ] {
        let id = store.todo(json!({}));
        store.ok("todo_ask", json!({"id": id, "question": "Which?", "options": options}));
        let todo = store.get_after("todo_answer", json!({"id": id, "text": given}));
        assert_eq!(todo["comments"][1]["text"], kept);
    }
    let id = store.todo(json!({}));
    store.ok("todo_ask", json!({"id": id, "question": "Which?", "options": ["Red", "Blue"]}));
    for number in ["0", "3"] {
        let answer = json!({"id": id, "text": number});
        store.refuses("todo_answer", answer, Code::InvalidArgument, "There is no option");
    }
}

fn reviewed_work_unblocks_nothing_until_it_is_approved(store: &Store) {
    plan(store, json!([{"repeat": "daily"}, {"depends_on": "1"}]));
    let submit = |summary: &str| {
        let held = claim(store, json!({"agent": "ada"}));
        let todo =
            store.ok("todo_complete", with(&held, json!({"review": true, "summary": summary})));
        assert_has(&todo, &json!({"status": "open", "waiting": "review", "unblocked": []}));
        held
    };
    let held = submit("First try");
    store.advance(3600);
    assert_eq!(waiting(store), "review dependencies");
    for name in ["todo_claim", "todo_release", "todo_update"] {
        store.refuses(name, held.clone(), Code::LeaseLost, "it waits for review");
    }
    let rejected = store.get_after("todo_reject", json!({"id": "T-1"}));
    assert_has(&rejected, &json!({"ready": true, "comments": [{"text": "No reason was given"}]}));
    assert_eq!((rejected.get("summary"), rejected.get("failures")), (None, None));
    store.refuses("todo_complete", held, Code::LeaseLost, "it is open");

    submit("Second try");
    let done =
        json!({"status": "done", "summary": "Second try", "unblocked": ["T-2"], "next": "T-3"});
    assert_has(&store.ok("todo_approve", json!({"id": "T-1", "text": "Good"})), &done);
    assert_eq!(column(&attempts(store, "T-1"), "outcome"), "rejected done");
}

fn there_is_no_way_round_a_workspaces_review(store: &Store) {
    plan(store, json!([{}, {}, {}, {}, {}, {"depends_on": "1,2,3,4,5"}]));
    store.ok("workspace_update", json!({"review": true}));
    let held = claim(store, json!({}));
    let done = json!({"status": "done"});
    store.ok("todo_complete", with(&held, json!({"review": false})));
    store.ok("todo_update", with(&claim(store, json!({})), done.clone()));
    store.ok("todo_complete", json!({"id": "T-3"}));
    store.ok("todo_update", with(&done, json!({"id": "T-4"})));
    store.ok("todo_update", json!({"id": "T-5", "status": "cancelled"}));
    store.ok("todo_update", with(&done, json!({"id": "T-5"})));

    // Nor does it help to say so twice, or to end the rule.
    store.ok("workspace_update", json!({"review": false}));
    for again in [held, json!({"id": "T-1"})] {
        let warnings = json!(["T-1 waits for review: nothing changed"]);
        assert_eq!(store.ok("todo_complete", again)["warnings"], warnings);
    }
    store.refuses(
        "todo_update",
        with(&done, json!({"id": "T-1"})),
        Code::InvalidArgument,
        "review",
    );
    store.refuses(
        "todo_ask",
        json!({"id": "T-1", "question": "?"}),
        Code::InvalidArgument,
        "review",
    );
    store.ok("todo_update", json!({"id": "T-1", "status": "open"}));
    store.ok("todo_delete", json!({"id": "T-2"}));
    store.ok("todo_restore", json!({"id": "T-2"}));
    assert_eq!(waiting(store), "review review review review review dependencies");
    assert_eq!(store.get("T-6")["blocked_by"].as_array().unwrap().len(), 5);
    assert_eq!(happened(store, "todo.completed"), "");
}

fn parking_takes_a_todo_from_its_holder(store: &Store) {
    store.todo(json!({}));
    let held = claim(store, json!({}));
    for text in [Some("Wait for the design"), None] {
        let parked = store.ok("todo_park", json!({"id": "T-1", "text": text}));
        assert_has(&parked, &json!({"status": "open", "parked": "Wait for the design"}));
    }
    store.refuses("todo_claim", held, Code::LeaseLost, "it is open");
    assert_eq!(drain(store), "");
    store.ok("todo_resume", json!({"id": "T-1"}));
    assert_eq!(drain(store), "T-1");
}

fn what_does_not_wait_for_a_person_takes_no_decision(store: &Store) {
    plan(store, json!([{}, {"not_before": "friday"}]));
    store.ok("todo_complete", json!({"id": "T-1"}));
    for (name, id, words) in [
        ("todo_answer", "T-1", "T-1 has no question; it is done"),
        ("todo_approve", "T-2", "T-2 does not wait for review; it is waiting: start"),
        ("todo_reject", "T-1", "T-1 does not wait for review"),
        ("todo_resume", "T-2", "T-2 is not parked"),
        ("todo_park", "T-1", "T-1 is done"),
    ] {
        store.refuses(name, json!({"id": id, "text": "So"}), Code::InvalidArgument, words);
        store.refuses(name, json!({"id": "T-9", "text": "So"}), Code::NotFound, "T-9");
    }
    store.refuses(
        "todo_ask",
        json!({"id": "T-1", "question": "?"}),
        Code::InvalidArgument,
        "is done",
    );
}

fn a_completion_is_short_whatever_the_history(store: &Store) {
    let long = "word ".repeat(1000);
    let todo = json!({
        "title": "Show each customer their orders, newest first", "body": long, "labels": "web,orders",
        "checklist": vec!["A step that has to be taken"; 30], "paths": "src/{a,b,c}/{d,e,f}.rs",
        "due": "friday", "parent": "1",
    });
    plan(store, json!([{}, todo, {"depends_on": "2"}]));
    plan(store, Value::from(vec![json!({"depends_on": ["T-2", "T-3"]}); 100]));
    for _ in 0..10 {
        fail(store, "T-2", &long);
        store.ok("todo_park", json!({"id": "T-2", "text": long}));
        store.ok("todo_resume", json!({"id": "T-2", "text": long}));
    }
    let held = claim(store, json!({}));
    for summary in ["x".repeat(98), long] {
        let arguments = with(&held, json!({"summary": summary}));
        let answer = store.call("todo_complete", arguments).unwrap().json;
        assert!(answer.len() < 700 && !answer.contains("stop at"), "{answer}");
    }
}

fn a_move_and_an_export_keep_every_wait(store: &Store) {
    let mut todos = vec![json!({"parent": "1", "labels": "ui"}); 5];
    todos.insert(0, json!({"depends_on": "2", "priority": "high"}));
    todos.push(json!({"parent": "1", "not_before": "friday", "paths": "src", "assignee": "bo"}));
    plan(store, todos.into());
    let end =
        |id, name, arguments| store.ok(name, with(&claim(store, json!({"id": id})), arguments));
    end("T-2", "todo_ask", json!({"question": "Which?", "options": ["Red", "Blue"]}));
    end("T-3", "todo_complete", json!({"review": true, "summary": "Done", "cost": 0.1}));
    end("T-4", "todo_release", json!({"comment": "Stuck", "tokens": 4_000_000_000_u32}));
    store.ok("todo_park", json!({"id": "T-5", "text": "Later"}));
    let state = |store: &Store, workspace: &str| {
        let of = |number: u32| {
            let read = |name| store.ok(name, json!({"id": number, "workspace": workspace}));
            let todo = read("todo_get");
            let fields = ["waiting", "question", "parked", "failures", "not_before", "paths"];
            json!([fields.map(|it| &todo[it]), read("todo_attempts"), read("todo_briefing")])
        };
        Value::from_iter((1..=7).map(of))
    };
    let before = state(store, "default");

    let mut export = Vec::new();
    Transfer::new(&store.service).export(&mut export).unwrap();
    let restored = store.empty_twin();
    let transfer = Transfer::new(&restored.service);
    transfer.import_from(export.as_slice(), &Import::default(), &mut |_, _| {}).unwrap();
    store.ok("todo_move", json!({"id": "T-1", "to": "site"}));
    for (store, workspace) in [(&restored, "default"), (store, "site")] {
        assert_eq!(state(store, workspace), before);
        let claim = || store.ok("todo_claim", json!({"workspace": workspace, "agent": "bo"}));
        assert_eq!([claim(), claim()].map(|it| it["todo"]["id"].clone()), ["T-6", "T-4"]);
        store.ok("todo_approve", json!({"id": "T-3", "workspace": workspace}));
        store.advance(2 * 86_400);
        assert_eq!(store.ids(json!({"workspace": workspace, "ready": true})), "T-4 T-6 T-7");
    }
}
