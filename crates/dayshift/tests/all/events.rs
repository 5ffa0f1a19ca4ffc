//! Following events from other processes, and the queue's resources and prompt.

use std::io::{BufRead, BufReader, Lines, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Sandbox, request, tool_call};

fn sandbox() -> Sandbox {
    Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop").with("DAYSHIFT_TOOLSETS", "all")
}

fn create(sandbox: &Sandbox, title: &str) -> String {
    sandbox.json(&["todo", "create", title])["id"].as_str().unwrap().to_owned()
}

struct EventStream(Lines<BufReader<TcpStream>>);

impl EventStream {
    /// Returns once the stream has begun. HTTP/1.0 spares us chunks.
    fn open(address: &str, query: &str, header: &str) -> Self {
        let mut stream = TcpStream::connect(address).unwrap();
        write!(stream, "GET /events{query} HTTP/1.0\r\nHost: localhost\r\n{header}\r\n").unwrap();
        let mut lines = BufReader::new(stream).lines();
        let head: Vec<_> =
            lines.by_ref().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        assert!(head.iter().any(|line| line == "content-type: text/event-stream"), "{head:?}");
        Self(lines)
    }

    fn next(&mut self) -> Option<Value> {
        self.0.find_map(|line| serde_json::from_str(line.unwrap().strip_prefix("data: ")?).ok())
    }
}

#[test]
fn a_stream_resumes_with_no_gap_or_repeat_across_a_restart() {
    let sandbox = sandbox().with("RATE_LIMIT", "1");
    create(&sandbox, "before");
    let mut server = sandbox.serve();
    let mut stream = EventStream::open(&server.address, "", "");
    let mut last = Value::Null;
    for title in ["one", "two\n\ndata: {}"] {
        let id = create(&sandbox, title);
        last = stream.next().unwrap();
        assert_eq!((&last["type"], &last["subject"]), (&json!("todo.created"), &json!(id)));
    }
    server.signal("TERM");
    assert_eq!(stream.next(), None);
    assert!(server.wait().success());

    create(&sandbox, "while it was away");
    let server = sandbox.serve();
    let header = format!("Last-Event-ID: {}\r\n", last["cursor"].as_str().unwrap());
    let mut stream = EventStream::open(&server.address, "?after=0&types=todo.*", &header);
    assert_eq!(stream.next().unwrap()["title"], "while it was away");
}

#[test]
fn an_empty_cursor_is_the_beginning() {
    let sandbox = sandbox();
    create(&sandbox, "before");
    let server = sandbox.serve();
    let mut stream = EventStream::open(&server.address, "?after=", "");
    assert_eq!(stream.next().unwrap()["title"], "before");
}

#[test]
fn a_stream_that_cannot_begin_is_a_refusal() {
    let sandbox = sandbox();
    let reply = sandbox.serve().get("/events?aftre=0");
    assert_eq!((reply.status, &reply.json()["hint"]), (400, &json!("Did you mean after?")));
}

#[test]
fn watch_prints_what_other_processes_do_until_its_reader_leaves() {
    let sandbox = sandbox();
    create(&sandbox, "first \u{1b}[2J");
    for (flags, expected) in [
        (&["--after", "0"][..], r"todo.created        T-1     first "),
        (&["--json"], r#""title":"later""#),
    ] {
        let mut watch = sandbox.command(&[&["watch", "--types", "todo.created"], flags].concat());
        let mut child = watch.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        create(&sandbox, "later");
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(line.contains(expected) && !line.contains('\u{1b}'), "{line}");
        create(&sandbox, "unread");
        assert!(child.wait().unwrap().success());
    }
}

fn wait(id: u64, after: &str) -> Value {
    tool_call(id, "events_wait", json!({"after": after, "timeout_seconds": 600}))
}

#[test]
fn a_waiting_call_holds_up_no_other_and_is_woken_by_another_process() {
    let sandbox = sandbox();
    let mut server = sandbox.stdio(&[]);
    server.send(&wait(1, "0"));
    assert_eq!(server.ask(&request(2, "ping", json!({})))["id"], 2);
    create(&sandbox, "news");
    assert_eq!(
        server.receive().unwrap()["result"]["structuredContent"]["events"][0]["title"],
        "news"
    );
}

#[test]
fn at_the_end_of_input_every_waiting_call_is_answered_but_a_cancelled_one() {
    let sandbox = sandbox();
    let mut server = sandbox.stdio(&[]);
    (0..40).for_each(|id| server.send(&wait(id, "now")));
    server.send(
        &json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 7}}),
    );
    let mut answered: Vec<_> =
        server.finish().iter().map(|answer| answer["id"].as_u64().unwrap()).collect();
    answered.sort_unstable();
    assert_eq!(answered, (0..40).filter(|id| *id != 7).collect::<Vec<_>>());
}

#[test]
fn resources_show_a_todo_and_the_ready_list() {
    let sandbox = sandbox();
    let id = create(&sandbox, "Fix login");
    let mut server = sandbox.stdio(&[]);
    let mut ask = |method, params| server.ask(&request(1, method, params));
    let ready = ask("resources/list", json!({}))["result"]["resources"][0]["uri"].take();
    let template =
        ask("resources/templates/list", json!({}))["result"]["resourceTemplates"][0]["uriTemplate"]
            .take();
    let todo = template.as_str().unwrap().replace("{id}", &id);
    for (uri, holds) in [
        (ready.as_str().unwrap(), r#""total":1"#),
        ("dayshift://ready?workspace=other", r#""total":0"#),
        (&todo, r#""title":"Fix login""#),
    ] {
        let answer = ask("resources/read", json!({"uri": uri}));
        assert!(
            answer["result"]["contents"][0]["text"].as_str().unwrap().contains(holds),
            "{answer}"
        );
    }
    let stateless = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    for (params, code) in [
        (json!({"uri": "dayshift://todo/T-99"}), -32002),
        (json!({"uri": "file:///a", "_meta": stateless}), -32602),
        (json!({"uri": "dayshift://ready?colour=red"}), -32602),
    ] {
        assert_eq!(ask("resources/read", params)["error"]["code"], code);
    }
}

#[test]
fn the_prompt_and_instructions_teach_the_loop_only_where_its_tools_are_offered() {
    let sandbox = sandbox();
    let hello = request(1, "initialize", json!({"protocolVersion": "2025-11-25"}));
    let mut server = sandbox.stdio(&[]);
    assert!(server.ask(&hello)["result"]["instructions"].as_str().unwrap().contains("todo_claim"));
    let name =
        server.ask(&request(1, "prompts/list", json!({})))["result"]["prompts"][0]["name"].take();
    let mut get = |params| server.ask(&request(1, "prompts/get", params));
    let prompt = get(json!({"name": name, "arguments": {"agent": "a\"b", "label": ""}}));
    assert!(
        prompt["result"]["messages"][0]["content"]["text"]
            .as_str()
            .unwrap()
            .contains(r#"{"wait_seconds":50,"agent":"a\"b"}"#)
    );
    assert_eq!(get(json!({"name": name, "arguments": {"agnet": "a"}}))["error"]["code"], -32602);
    assert_eq!(get(json!({"name": "other"}))["error"]["code"], -32602);

    let mut clock = sandbox.stdio(&["--toolsets", "clock"]);
    assert_eq!(clock.ask(&hello)["result"]["capabilities"], json!({"tools": {}}));
    for method in [
        "resources/list",
        "resources/templates/list",
        "resources/read",
        "prompts/list",
        "prompts/get",
    ] {
        assert_eq!(clock.ask(&request(1, method, json!({})))["error"]["code"], -32601);
    }
}
