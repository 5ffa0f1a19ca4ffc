use dayshift_api::Code;
use serde_json::{Value, json};

use super::steps::with;
use crate::testing::store::{Store, on_both_databases};

on_both_databases!(a_step_is_found_by_its_text, a_step_that_is_gone_or_too_much_is_refused);

fn step(action: &str, text: &str) -> Value {
    json!({"id": "T-1", "action": action, "step": text})
}

fn a_step_is_found_by_its_text(store: &Store) {
    store.todo(json!({"checklist": ["Two\nlines"]}));
    for (arguments, expected) in [
        (step("add", "A\r\n\r\n- [x] B\nA"), "Two\nlines|A|+B|A"),
        (with(&step("check", "A"), json!({"occurrence": 2})), "Two\nlines|A|+B|+A"),
        (step("remove", "Two\r\nlines"), "A|+B|+A"),
        (step("up", "A"), "A|+B|+A"),
        (step("up", "B"), "+B|A|+A"),
        (step("down", "A"), "+B|+A|A"),
        (with(&step("down", "A"), json!({"occurrence": 2})), "+B|+A|A"),
        (with(&step("edit", "B"), json!({"text": "[ ] C"})), "+[ ] C|+A|A"),
        (step("uncheck", "[ ] C"), "[ ] C|+A|A"),
        (step("remove", "A"), "[ ] C|A"),
        (step("remove", "A"), "[ ] C"),
        (step("remove", "[ ] C"), ""),
    ] {
        let todo = store.ok("todo_step", arguments.clone());
        let shown = |step: &Value| {
            format!(
                "{}{}",
                if step["done"] == true { "+" } else { "" },
                step["text"].as_str().unwrap()
            )
        };
        let steps = todo["checklist"].as_array().into_iter().flatten().map(shown);
        assert_eq!(Vec::from_iter(steps).join("|"), expected, "{arguments}");
    }
}

fn a_step_that_is_gone_or_too_much_is_refused(store: &Store) {
    store.todo(json!({"checklist": ["A"]}));
    store.refuses("todo_step", step("check", "B"), Code::NotFound, "T-1 has no step \"B\"");
    store.refuses("todo_step", step("edit", "A"), Code::InvalidArgument, "blank");
    store.refuses("todo_step", step("add", " "), Code::InvalidArgument, "blank");
    for text in ["B\n".repeat(200), "B".repeat(1001)] {
        store.refuses("todo_step", step("add", &text), Code::LimitExceeded, "at most 200 steps");
    }
}
