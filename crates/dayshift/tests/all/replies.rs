//! No MCP reply is longer than clients keep, and all that is left out can be had.

use serde_json::{Value, json};

use crate::support::{Sandbox, StdioServer, request, tool_call};

/// Gemini CLI keeps 40,000 characters, and Codex as many bytes.
const KEPT: usize = 36_000;

fn agent(sandbox: &Sandbox) -> StdioServer {
    let mut command = sandbox.command(&["--toolsets", "all", "--workspace", "shop"]);
    command.env("RATE_LIMIT", "off");
    StdioServer::start(command)
}

#[track_caller]
fn call(agent: &mut StdioServer, tool: &str, arguments: Value) -> Value {
    let mut result = agent.ask(&tool_call(1, tool, arguments))["result"].take();
    assert_eq!(result["isError"], false, "{result}");
    let blocks = result["content"].as_array().unwrap().iter();
    let text: usize = blocks.map(|block| block["text"].as_str().unwrap().len()).sum();
    let structure = result["structuredContent"].to_string().len();
    assert!(text.max(structure) <= KEPT, "{tool}: {text} and {structure} bytes");
    result["structuredContent"].take()
}

/// Text of `length` characters that JSON writes in one to six bytes each, and that never repeats.
fn awkward(length: usize) -> String {
    let words = (0..).flat_map(|count| Vec::from_iter(format!("{count}\"東😀\n\\").chars()));
    words.take(length - 1).chain(['.']).collect()
}

/// Every part of a tool's answer.
fn parts(agent: &mut StdioServer, tool: &str, mut arguments: Value) -> Vec<Value> {
    let mut parts = Vec::new();
    loop {
        arguments["part"] = (parts.len() + 1).into();
        parts.push(call(agent, tool, arguments.clone()));
        let next = format!("call {tool} with part {}", parts.len() + 1);
        if !parts.last().unwrap()["warnings"][0].as_str().unwrap().ends_with(&next) {
            return parts;
        }
    }
}

fn joined(parts: &[Value], field: &str) -> String {
    parts.iter().map(|part| part[field].as_str().unwrap()).collect()
}

#[test]
fn a_todo_at_its_limits_comes_in_parts_that_add_up() {
    let sandbox = Sandbox::new();
    let agent = &mut agent(&sandbox);
    let body = awkward(100_000);
    let steps = Vec::from_iter((0..200).map(|step| format!("{step} {}", "é".repeat(400))));
    let labels = Vec::from_iter((0..50).map(|label| format!("{label}{}", "東".repeat(90))));
    let todo = json!({"title": "Long", "body": body, "checklist": steps, "labels": labels});
    call(agent, "todo_create", todo);
    let comment = awkward(20_000);
    call(agent, "todo_update", json!({"id": "T-1", "comment": comment}));
    let claim = call(agent, "todo_claim", json!({}));
    let advice = claim["warnings"][0].as_str().unwrap();
    assert!(advice.contains("body") && advice.ends_with("todo_get with part 2"), "{advice}");

    let parts = parts(agent, "todo_get", json!({"id": "T-1"}));
    assert_eq!(claim["todo"]["body"], parts[0]["body"]);
    assert_eq!(joined(&parts, "body"), body);
    let all = |field: &str| {
        Vec::from_iter(parts.iter().flat_map(|part| part[field].as_array().unwrap().clone()))
    };
    assert_eq!(Vec::from_iter(all("checklist").iter().map(|step| step["text"].clone())), steps);
    assert_eq!(all("labels").len(), labels.len());
    assert_eq!(joined(&all("comments"), "text"), comment);
    assert!(parts.iter().all(|part| part["id"] == "T-1" && part["status"] == "claimed"));

    for part in [json!(parts.len() + 1), json!(0), json!("many")] {
        let refusal = agent.call("todo_get", json!({"id": "T-1", "part": part})).unwrap_err();
        assert_eq!(refusal["field"], "part");
    }
    let read =
        agent.ask(&request(1, "resources/read", json!({"uri": "dayshift://todo/T-1?part=2"})));
    assert_eq!(read["result"]["contents"][0]["text"], parts[1].to_string());
    let done = json!({"id": "T-1", "lease": claim["lease"], "summary": awkward(20_000)});
    assert_eq!(call(agent, "todo_complete", done)["status"], "done");
    assert_eq!(sandbox.json(&["todo", "get", "T-1", "--workspace", "shop"])["body"], body);
}

#[test]
fn codex_gets_parts_that_it_keeps_for_any_model() {
    let sandbox = Sandbox::new();
    let agent = &mut agent(&sandbox);
    let steps = Vec::from_iter((0..200).map(|step| format!("{step} {}", awkward(240))));
    let title = "東".repeat(45);
    call(agent, "todo_create", json!({"title": title, "body": awkward(9_000), "checklist": steps}));
    let mut kept = 0;
    for part in 1.. {
        let mut message = tool_call(1, "todo_get", json!({"id": "T-1", "part": part}));
        message["params"]["_meta"] = json!({"threadId": "1"});
        let todo = agent.ask(&message)["result"]["structuredContent"].take();
        let Some(steps) = todo["checklist"].as_array() else { break };
        assert!(todo.to_string().len() < 11_900 && todo["title"] == title, "{todo}");
        kept += steps.len();
    }
    assert_eq!(kept, steps.len());
}

#[test]
fn a_long_document_comes_in_parts() {
    let sandbox = Sandbox::new();
    let agent = &mut agent(&sandbox);
    for title in ["One", "Two"] {
        let body = "A long line of text. ".repeat(2_300);
        call(
            agent,
            "requirement_save",
            json!({"kind": "functional", "title": title, "body": body}),
        );
    }
    let whole = sandbox.json(&["requirement", "generate", "functional", "--workspace", "shop"]);
    let parts = parts(agent, "requirement_generate", json!({"document": "functional"}));
    assert!(parts.len() > 3);
    assert_eq!(joined(&parts, "text"), whole["text"]);
}

#[test]
fn pages_end_sooner_and_miss_no_row() {
    let sandbox = Sandbox::new();
    let agent = &mut agent(&sandbox);
    for row in 0..150 {
        let title = format!("{row} {}", "東".repeat(450));
        call(agent, "todo_create", json!({"title": title}));
    }
    for (tool, list, from, next, id) in [
        ("todo_list", "items", "cursor", "next_cursor", "id"),
        ("events_wait", "events", "after", "cursor", "subject"),
    ] {
        let mut ids = Vec::new();
        let mut cursor = Value::Null;
        loop {
            let page = call(agent, tool, json!({"limit": 500, from: cursor}));
            ids.extend(page[list].as_array().unwrap().iter().map(|row| row[id].clone()));
            cursor = page[next].clone();
            if cursor.is_null() || page["more"] == false {
                break;
            }
        }
        assert_eq!(ids, Vec::from_iter((1..=150).map(|number| format!("T-{number}"))), "{tool}");
    }
}

#[test]
fn a_long_answer_about_time_keeps_its_totals_and_says_what_is_missing() {
    let sandbox = Sandbox::new();
    let decade = json!({"start_time": "2020-01-01", "end_time": "2029-12-31"});
    let hours = call(&mut agent(&sandbox), "calculate_business_hours", decade);
    let whole = sandbox.json(&["calculate-business-hours", "2020-01-01", "2029-12-31"]);
    assert_eq!(
        hours["total_business_hours"].as_f64(),
        Some(whole["total_business_hours"].as_f64().unwrap())
    );
    assert!(hours["warnings"][0].as_str().unwrap().contains("breakdown. Ask for less"), "{hours}");
}

/// Codex refuses a tool that is marked destructive, so none may be.
#[test]
fn no_tool_loses_what_it_replaces() {
    let sandbox = Sandbox::new();
    let agent = &mut agent(&sandbox);
    let tools = agent.ask(&request(1, "tools/list", json!({})));
    for tool in tools["result"]["tools"].as_array().unwrap() {
        assert_eq!(tool["annotations"]["destructiveHint"], false, "{}", tool["name"]);
    }
    let body = awkward(5_000);
    call(agent, "todo_create", json!({"title": "Old", "body": body, "checklist": ["Step"]}));
    call(
        agent,
        "todo_update",
        json!({"id": "T-1", "title": "New", "clear": ["body", "checklist"]}),
    );
    let history = sandbox.json(&["todo", "history", "T-1", "--workspace", "shop"]);
    let was = |field: &str| &history["items"][1]["details"][field]["from"];
    assert_eq!(
        [was("title"), was("body"), was("checklist")],
        [&json!("Old"), &json!(body), &json!(["[ ] Step"])]
    );

    let old = "The first words. ".repeat(100);
    call(agent, "requirement_save", json!({"id": "FR-1", "title": "Log in", "body": old}));
    call(agent, "requirement_save", json!({"id": "FR-1", "body": "Others"}));
    assert!(sandbox.ok(&["export"]).contains(old.trim()));
}
