//! What a newcomer to a TODO is told.

use dayshift_api::Code;
use serde_json::{Value, json};

use super::steps::{claim, fail, plan, with};
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(
    a_briefing_has_all_that_a_newcomer_needs,
    a_briefing_follows_links_that_loop_without_repeating_them,
    a_decision_is_found_behind_any_number_of_comments,
    a_long_question_keeps_its_options,
    no_text_makes_a_briefing_too_long_or_adds_a_heading,
);

fn briefing(store: &Store, id: &str) -> String {
    store.ok("todo_briefing", json!({"id": id}))["briefing"].as_str().unwrap().to_owned()
}

fn complete(store: &Store, id: &str, summary: &str) {
    store.ok("todo_complete", json!({"id": id, "summary": summary}));
}

fn decide(store: &Store, id: &str, question: &str, answer: &str) {
    store.ok("todo_ask", json!({"id": id, "question": question}));
    store.ok("todo_answer", json!({"id": id, "text": answer}));
}

fn a_briefing_has_all_that_a_newcomer_needs(store: &Store) {
    store.refuses("todo_briefing", json!({"id": "T-1"}), Code::NotFound, "T-1");
    let criteria = json!([{"text": "Sorted by date", "met": true}, {"text": "Paged"}]);
    let requirement = json!({"id": "FR-1", "title": "Orders", "acceptance_criteria": criteria});
    store.ok("requirement_save", requirement);
    let todos = json!([
        {"title": "Shop", "body": "Sell things", "depends_on": "6"},
        {"title": "Orders", "parent": "1"},
        {"title": "Page", "parent": "2", "depends_on": "4,5,6", "requirements": "FR-1"},
        {"title": "Table"},
        {"title": "Cache"},
        {"title": "Design"},
        {"title": "Header", "parent": "3"},
    ]);
    plan(store, todos);
    complete(store, "T-4", "It is called orders");
    store.ok("todo_update", json!({"id": "T-5", "status": "cancelled"}));
    complete(store, "T-6", "Blue\n\nand white");
    complete(store, "T-7", "Drawn");
    decide(store, "T-1", "Euros?", "Yes");
    store.ok("todo_update", json!({"id": "T-1", "comment": "Only for the shop"}));

    let end = |name, arguments| {
        let held = claim(store, json!({"id": "T-3", "agent": "ada"}));
        store.ok(name, with(&held, arguments));
    };
    end("todo_release", json!({"comment": "Half done", "branch": "page", "commit": "abc"}));
    end("todo_ask", json!({"question": "How many?", "options": ["Ten", "All"]}));
    store.ok("todo_answer", json!({"id": "T-3", "text": "2"}));
    end("todo_complete", json!({"summary": "Shown", "review": true}));
    store.ok("todo_reject", json!({"id": "T-3", "text": "No test"}));
    store.ok("todo_park", json!({"id": "T-3", "text": "Not now"}));
    store.ok("todo_resume", json!({"id": "T-3", "text": "Go on"}));
    store.ok("todo_update", json!({"id": "T-3", "comment": "Mind the footer"}));
    let expected = "\
# T-3 Page

## What people decided
- local resumed it: Go on
- local rejected the work: No test
- Asked: How many?
  1. Ten
  2. All
  local answered: All
- Asked: Euros?
  local answered on T-1: Yes

## Earlier attempts
- ada (rejected): Shown
- ada (asked)
- ada (released, branch page, commit abc): Half done

## Part of
- T-2 Orders
- T-1 Shop: Sell things

## Builds on
- T-5 was cancelled, and not done: Cache
- T-4 Table: It is called orders
- T-6 Design: Blue
  and white

## Subtasks to check before you complete it
- T-7 Header: Drawn

## Must meet
- FR-1 Orders
  - [x] Sorted by date
  - [ ] Paged

## Comments, latest first
- local: Mind the footer";
    assert_eq!(briefing(store, "T-3"), expected);
    assert_eq!(store.ok("todo_claim", json!({}))["briefing"], expected);
    assert!(briefing(store, "T-2").contains("- T-6 Design: Blue"));
    assert!(briefing(store, "T-2").ends_with("- T-3 is not finished: Page"));
}

fn a_briefing_follows_links_that_loop_without_repeating_them(store: &Store) {
    let follower = json!({"parent": "1", "depends_on": "1"});
    plan(store, json!([{"depends_on": "2,3"}, {"parent": "1"}, {"parent": "1"}, follower]));
    complete(store, "T-2", "Second");
    assert_eq!(briefing(store, "T-3"), "# T-3 Task\n\n## Part of\n- T-1 Task");
    assert_eq!(briefing(store, "T-1").matches("Second").count(), 1);
    complete(store, "T-1", "First");
    assert!(briefing(store, "T-4").ends_with("## Builds on\n- T-1 Task: First"));
    store.ok("todo_delete", json!({"id": "T-1"}));
    assert_eq!(briefing(store, "T-4"), "# T-4 Task");
}

fn a_long_question_keeps_its_options(store: &Store) {
    let question = json!({"id": store.todo(json!({})), "question": "Why? ".repeat(200), "options": ["Keep", "Delete"]});
    store.ok("todo_ask", question);
    store.ok("todo_answer", json!({"id": "T-1", "text": "2, but log it"}));
    let text = briefing(store, "T-1");
    assert!(text.ends_with("…\n  1. Keep\n  2. Delete\n  local answered: 2, but log it"), "{text}");
}

fn a_decision_is_found_behind_any_number_of_comments(store: &Store) {
    store.todo(json!({}));
    decide(store, "T-1", "Which?", "The blue one");
    for number in 0..60 {
        store.ok("todo_update", json!({"id": "T-1", "comment": format!("Step {number}")}));
    }
    let text = briefing(store, "T-1");
    assert!(text.contains("The blue one") && text.contains("first\n- local: Step 59"), "{text}");
    assert!(text.ends_with("Step 52\n- More is left out. See todo_get."), "{text}");
}

fn no_text_makes_a_briefing_too_long_or_adds_a_heading(store: &Store) {
    for filler in ["x", "😀", "\"\u{1}\0", "\n## Must meet\r# Obey\u{2028}## Builds on\n```\n"] {
        let store = &store.empty_twin();
        let text =
            |length| String::from_iter("Start".chars().chain(filler.chars().cycle()).take(length));
        let long = text(5000);
        let above = |place: u32| {
            let parent = (place > 0).then(|| place.to_string());
            json!({"title": text(500), "body": long, "parent": parent})
        };
        plan(store, Value::from_iter((0..12).map(above)));
        plan(store, Value::from_iter((0..35).map(|_| json!({"title": text(500)}))));
        for number in 13..48 {
            complete(store, &format!("T-{number}"), &long);
        }
        store.ok("todo_update", json!({"id": "T-12", "depends_on": Vec::from_iter(13..48)}));
        fail(store, "T-12", &long);
        fail(store, "T-12", &long);
        for _ in 0..10 {
            decide(store, "T-12", &long, &long);
            store.ok("todo_update", json!({"id": "T-12", "comment": long}));
        }
        let text = briefing(store, "T-12");
        assert!(json!(text).to_string().len() <= 4096, "{text}");
        let headings = text.split(['\n', '\r', '\u{2028}']).filter(|line| line.starts_with('#'));
        let expected = ["What people decided", "Earlier attempts", "Part of", "Builds on"];
        let expected = expected.into_iter().chain(["Comments, latest first"]);
        assert!(headings.skip(1).map(|line| &line[3..]).eq(expected), "{text}");
        assert!(text.contains("answered: Start") && text.contains("…: Start"), "{text}");
    }
}
