//! Nothing that a model reads names a tool that it was not offered.

use dayshift_api::Entry;
use serde_json::{Value, json};

use crate::support::{Sandbox, StdioServer, request, tool_call};

const TOOLSETS: [&str; 4] = ["clock", "time", "todos", "manage"];

/// Every choice of one toolset or more.
fn choices() -> impl Iterator<Item = String> {
    (1..1 << TOOLSETS.len()).map(|bits: usize| {
        let chosen = TOOLSETS.iter().enumerate().filter(|(place, _)| bits >> place & 1 == 1);
        Vec::from_iter(chosen.map(|(_, name)| *name)).join(",")
    })
}

/// The operations that `answer` names. Those of one word, such as `time`, are ordinary words too.
fn named_in(answer: &Value) -> Vec<String> {
    let text = answer.to_string().replace("\\n", " ");
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words
        .filter(|word| word.contains('_') && Entry::named(word).is_some())
        .map(Into::into)
        .collect()
}

/// A TODO with more comments and history than its answer holds.
fn long_lived_todo(agent: &mut StdioServer) {
    agent.call("todo_create", json!({"title": "One"})).unwrap();
    for _ in 0..51 {
        agent.call("todo_update", json!({"id": "T-1", "comment": "More"})).unwrap();
    }
}

#[test]
fn no_text_names_a_tool_outside_the_chosen_toolsets() {
    let sandbox = Sandbox::new().with("RATE_LIMIT", "off");
    long_lived_todo(&mut sandbox.stdio(&[]));
    let mut commands = 0;
    for toolsets in choices() {
        let mut agent = sandbox.stdio(&["--toolsets", &toolsets]);
        let list = agent.ask(&request(1, "tools/list", json!({})));
        let tools = list["result"]["tools"].as_array().unwrap();
        let offered = Vec::from_iter(tools.iter().map(|tool| tool["name"].as_str().unwrap()));
        let mut requests = vec![
            request(1, "initialize", json!({"protocolVersion": "2025-06-18"})),
            request(1, "tools/list", json!({})),
            request(1, "prompts/get", json!({"name": "work_queue"})),
            request(1, "resources/read", json!({"uri": "dayshift://todo/T-1"})),
            request(1, "resources/read", json!({"uri": "dayshift://todo/T-9"})),
        ];
        for name in &offered {
            let examples = Entry::named(name).unwrap().spec.examples;
            requests.extend(examples.iter().map(|example| tool_call(1, name, json!(example))));
            for wrong in [json!({"id": "X-9"}), json!({"group": "G-9"}), json!({"groups": ["9x"]})]
            {
                requests.push(tool_call(1, name, wrong));
            }
        }
        for request in requests {
            let answer = agent.ask(&request);
            commands += answer.to_string().matches("`dayshift todo history`").count();
            for name in named_in(&answer) {
                assert!(offered.contains(&name.as_str()), "{toolsets}: {name} in {answer}");
            }
        }
    }
    assert!(commands > 0);
}

#[test]
fn what_only_people_may_do_is_no_tool() {
    let sandbox = Sandbox::new();
    let mut agent = sandbox.stdio(&["--toolsets", "all"]);
    for name in ["todo_answer", "todo_approve", "todo_reject", "todo_park", "todo_resume"] {
        let answer = agent.ask(&tool_call(1, name, json!({"id": "T-1"})));
        assert!(answer["error"]["message"].as_str().unwrap().contains("for people"), "{answer}");
    }
}
