//! The clients that do not speak as Claude Code does.

use super::*;

#[test]
fn cursor_is_answered_in_its_own_fields() {
    let shop = Shop::new();
    shop.todo("create Form");
    shop.todo("create Api --paths src");
    shop.todo("claim T-2 --agent bob");
    let send = |name: &str, mut more: Value| {
        more["hook_event_name"] = name.into();
        more["conversation_id"] = "c/1".into();
        more["workspace_roots"] = json!([shop.folder()]);
        // On Windows it sends a byte order mark.
        answer(shop.session("").hook("120"), format!("\u{feff}{more}").as_bytes()).0
    };
    let context = |name, more| send(name, more)["additional_context"].as_str().map(str::to_owned);
    assert_says(&context("sessionStart", json!({})).unwrap(), &["It is "]);
    let claim = shop.todo("claim T-1");
    let output = json!({"content": [{"type": "text", "text": claim.to_string()}]}).to_string();
    let call = json!({"tool_name": "MCP:todo_claim", "tool_input": {}, "tool_output": output});
    assert_eq!(context("postToolUse", call), None);

    let write = json!({"tool_name": "Write", "tool_input": {"file_path": "src/a.rs"}});
    assert_eq!(send("preToolUse", write.clone()), json!({}));
    assert_says(&context("postToolUse", write).unwrap(), &["T-2"]);

    assert_eq!(send("preCompact", json!({"trigger": "auto"})), json!({}));
    let read = json!({"tool_name": "Read"});
    let lease = claim["lease"].as_str().unwrap();
    assert_says(&context("postToolUse", read.clone()).unwrap(), &["It is ", lease, "# T-1 Form"]);
    assert_eq!(context("postToolUse", read), None);

    assert_eq!(send("stop", json!({"status": "aborted", "loop_count": 0})), json!({}));
    assert_eq!(send("stop", json!({"status": "completed", "loop_count": 1})), json!({}));
    let reply = send("stop", json!({"status": "completed", "loop_count": 0}));
    assert_says(reply["followup_message"].as_str().unwrap(), &["you still hold T-1"]);
    assert_eq!(send("sessionEnd", json!({})), json!({}));
}

#[test]
fn gemini_shows_the_person_a_warning_first_and_its_model_next() {
    let shop = Shop::new();
    shop.todo("create Api --paths src");
    shop.todo("claim --agent bob");
    let agent = shop.session("a");
    let write = json!({"tool_name": "write_file", "tool_input": {"file_path": "src/a.rs"}});
    let before = agent.send("BeforeTool", write.clone());
    let after = agent.context("AfterTool", write);
    assert_says(&after, &["T-1"]);
    assert_eq!(before, json!({"systemMessage": after}));
}

#[test]
fn geminis_compaction_is_read_in_its_transcript() {
    let shop = Shop::new();
    shop.todo("create Form");
    let agent = shop.session("a");
    let lease = agent.claim("T-1");
    let path = shop.0.home().join("chat.jsonl");
    let mut transcript = fs::File::create(&path).unwrap();
    let mut after = |name, text: &str| {
        writeln!(transcript, "{}", json!({"type": "user", "content": [{"text": text}]})).unwrap();
        agent.context(name, json!({"transcript_path": path}))
    };
    let summary = "<state_snapshot>Working</state_snapshot>";
    assert_eq!(after("BeforeAgent", summary) + &after("AfterTool", "Go on"), "");
    assert_says(&after("AfterTool", summary), &["It is ", &lease]);
    assert_eq!(after("AfterTool", "Go on"), "");
    assert_eq!(agent.send("AfterAgent", json!({}))["decision"], "block");
}
