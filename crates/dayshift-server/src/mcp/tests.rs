use std::sync::{Arc, Mutex};
use std::time::Duration;

use dayshift_api::{Answer, Cancellation, Client, Invocation, Output, Result, Toolsets};
use dayshift_work::{Caller, LocalClient, Service, Settings};
use serde_json::{Value, json};

use super::stdio::{self, Options};
use crate::RateLimit;

const LOCAL: Options = Options { toolsets: Toolsets::ALL, rate_limit: None, is_remote: false };
const REMOTE: Options = Options { is_remote: true, ..LOCAL };

fn converse_with(toolsets: &str, input: &str) -> Vec<Value> {
    let client = LocalClient::new(Arc::new(Service::new(Settings::default())), Caller::local());
    let toolsets: Toolsets = toolsets.parse().unwrap();
    let mut output = Vec::new();
    stdio::serve(&client, Options { toolsets, ..LOCAL }, input.as_bytes(), &mut output).unwrap();
    String::from_utf8(output)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn converse(messages: &[Value]) -> Vec<Value> {
    converse_with("time", &messages.iter().map(Value::to_string).collect::<Vec<_>>().join("\r\n\n"))
}

fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

fn ask(method: &str, params: Value) -> Value {
    converse(&[request(method, params)]).remove(0)
}

fn initialize(version: &str) -> Value {
    request("initialize", json!({"protocolVersion": version, "capabilities": {}}))
}

fn stateless(mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    params
}

#[test]
fn agrees_on_the_clients_revision_or_the_last_with_a_handshake() {
    for (asked, agreed) in [
        ("2024-11-05", "2024-11-05"),
        ("2025-03-26", "2025-03-26"),
        ("2025-06-18", "2025-06-18"),
        ("2025-11-25", "2025-11-25"),
        ("2026-07-28", "2025-11-25"),
        ("1999-01-01", "2025-11-25"),
    ] {
        let answers = converse(&[initialize(asked), request("ping", json!(null))]);
        assert_eq!(answers[0]["result"]["protocolVersion"], agreed);
        assert_eq!(answers[0]["result"]["serverInfo"]["name"], "dayshift");
        assert_eq!(answers[1]["result"], json!({}));
    }
}

#[test]
fn only_one_initialize_succeeds() {
    let answers = converse(&[
        request("initialize", json!({})),
        initialize("2025-06-18"),
        initialize("2025-06-18"),
    ]);
    let codes: Vec<_> = answers.iter().map(|answer| answer["error"]["code"].as_i64()).collect();
    assert_eq!(codes, [Some(-32602), None, Some(-32600)]);
}

#[test]
fn a_discovery_probe_may_be_followed_by_either_era() {
    let answers = converse(&[
        request("server/discover", stateless(json!({}))),
        request("tools/list", stateless(json!({}))),
        request("tools/call", stateless(json!({"name": "echo", "arguments": {"text": "a"}}))),
        initialize("2025-11-25"),
        request("tools/list", json!({})),
    ]);
    let results: Vec<_> = answers.iter().map(|answer| &answer["result"]).collect();
    assert_eq!(results[0]["supportedVersions"].as_array().unwrap().len(), 5);
    for result in &results[..3] {
        assert_eq!(result["resultType"], "complete");
        assert_eq!(result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "dayshift");
    }
    assert_eq!((&results[1]["ttlMs"], &results[2]["ttlMs"]), (&json!(3_600_000), &json!(null)));
    assert_eq!(*results[4], json!({"tools": results[1]["tools"]}));
}

#[test]
fn faults_keep_their_id_and_name_their_cause() {
    let version =
        |version: Value| json!({"_meta": {"io.modelcontextprotocol/protocolVersion": version}});
    for (message, id, code, cause) in [
        (json!(5), json!(null), -32600, "JSON object"),
        (json!([]), json!(null), -32600, "batch"),
        (json!({"jsonrpc": "1.0", "id": "a", "method": "ping"}), json!("a"), -32600, "jsonrpc"),
        (json!({"jsonrpc": "2.0", "id": 2}), json!(2), -32600, "method"),
        (json!({"jsonrpc": "2.0", "id": null, "method": "ping"}), json!(null), -32600, "id must"),
        (request("ping", json!([1])), json!(1), -32600, "params"),
        (request("nothing", json!({})), json!(1), -32601, "nothing"),
        (request("ping", stateless(json!({}))), json!(1), -32601, "ping"),
        (request("initialize", stateless(json!({}))), json!(1), -32601, "initialize"),
        (request("server/discover", json!({})), json!(1), -32602, "protocolVersion"),
        (request("tools/list", version(json!(5))), json!(1), -32602, "protocolVersion"),
        (
            request("tools/list", version(json!("2026-07-28"))),
            json!(1),
            -32602,
            "clientCapabilities",
        ),
        (
            request("tools/list", version(json!("2099-01-01"))),
            json!(1),
            -32022,
            r#""requested":"2099-01-01""#,
        ),
        (request("tools/call", json!({})), json!(1), -32602, "params.name"),
        (request("tools/call", json!({"name": "ecoh"})), json!(1), -32602, "Did you mean echo?"),
        (request("tools/call", json!({"name": "zzz"})), json!(1), -32602, "tools/list"),
        (
            request("tools/call", json!({"name": "echo", "arguments": 5})),
            json!(1),
            -32602,
            "object",
        ),
        (
            request("tools/call", json!({"name": "echo", "arguments": true})),
            json!(1),
            -32602,
            "object",
        ),
        (
            request("tools/call", json!({"name": "echo", "arguments": [1]})),
            json!(1),
            -32602,
            "object",
        ),
        (request("tools/list", json!({"cursor": "2"})), json!(1), -32602, "cursor"),
    ] {
        let answer = converse(std::slice::from_ref(&message)).remove(0);
        assert_eq!((&answer["id"], &answer["error"]["code"]), (&id, &json!(code)), "{message}");
        assert!(answer["error"].to_string().contains(cause), "{answer}");
    }
}

#[test]
fn notifications_and_responses_are_never_answered() {
    let answers = converse(&[
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": [1]}),
        json!({"jsonrpc": "2.0", "id": 1, "result": {}}),
        json!({"jsonrpc": "2.0", "id": 1, "error": {}}),
    ]);
    assert_eq!(answers, [] as [Value; 0]);
}

#[test]
fn batches_are_taken_in_the_one_revision_that_has_them() {
    let ping = request("ping", json!({}));
    let note = json!({"jsonrpc": "2.0", "method": "note"});
    let answers = converse(&[
        initialize("2025-03-26"),
        json!([note]),
        json!([ping, note, 5]),
        json!(vec![&ping; 101]),
    ]);
    assert_eq!(
        (&answers[1][0]["result"], &answers[1][1]["error"]["code"]),
        (&json!({}), &json!(-32600))
    );
    assert_eq!((answers.len(), &answers[2]["error"]["code"]), (3, &json!(-32600)));
    assert_eq!(converse(&[initialize("2025-06-18"), json!([ping])])[1]["error"]["code"], -32600);
}

#[test]
fn a_batch_holds_no_handshake_and_no_later_revision() {
    let members = [initialize("2025-03-26"), request("tools/list", stateless(json!({})))];
    let answers = converse(&[initialize("2025-03-26"), json!(members)]);
    assert_eq!([0, 1].map(|at| answers[1][at]["error"]["code"].as_i64()), [Some(-32600); 2]);
}

#[test]
fn an_empty_cursor_is_the_first_page_and_discovery_has_one_form() {
    assert!(ask("tools/list", json!({"cursor": ""}))["result"]["tools"].is_array());
    let older = json!({"_meta": {"io.modelcontextprotocol/protocolVersion": "2025-11-25"}});
    assert_eq!(ask("server/discover", older)["result"]["resultType"], "complete");
}

#[test]
fn a_prompt_takes_only_text() {
    for (arguments, code) in [
        (json!(null), None),
        (json!([]), None),
        (json!(["label"]), Some(-32602)),
        (json!({"label": "7", "agent": null}), None),
        (json!({"label": 7}), Some(-32602)),
        (json!("label"), Some(-32602)),
    ] {
        let get = request("prompts/get", json!({"name": "work_queue", "arguments": arguments}));
        assert_eq!(converse_with("todos", &get.to_string())[0]["error"]["code"].as_i64(), code);
    }
}

#[test]
fn an_answer_is_both_text_and_structure() {
    let result = ask("tools/call", json!({"name": "get_server_info"}))["result"].take();
    let text: Value = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
    assert_eq!((&text, &result["isError"]), (&result["structuredContent"], &json!(false)));

    let result =
        ask("tools/call", json!({"name": "echo", "arguments": {"text": ""}}))["result"].take();
    assert_eq!(result["content"], json!([{"type": "text", "text": ""}]));
}

#[test]
fn a_refusal_is_an_error_result_whose_text_stands_alone() {
    let result =
        ask("tools/call", json!({"name": "echo", "arguments": {"txt": "a"}}))["result"].take();
    assert_eq!((&result["isError"], result.get("structuredContent")), (&json!(true), None));
    assert_eq!(
        serde_json::from_str::<Value>(result["content"][0]["text"].as_str().unwrap()).unwrap(),
        json!({"code": "INVALID_ARGUMENT", "message": "There is no argument \"txt\"", "field": "txt", "hint": "Did you mean text?"})
    );
}

#[test]
fn a_tool_outside_the_chosen_toolsets_says_where_it_is() {
    let answer =
        converse_with("clock", &request("tools/call", json!({"name": "echo"})).to_string());
    assert!(answer[0]["error"]["message"].as_str().unwrap().contains("toolset \"time\""));
}

#[test]
fn a_line_of_exactly_the_limit_is_taken_and_a_longer_one_is_not() {
    let ping = request("ping", json!({})).to_string();
    let padded = |length: usize| format!("{}{ping}\n", " ".repeat(length - ping.len()));
    let answers =
        converse_with("time", &[padded(1 << 20), padded((1 << 20) + 1), ping.clone()].concat());
    let codes: Vec<_> = answers.iter().map(|answer| answer["error"]["code"].as_i64()).collect();
    assert_eq!(codes, [None, Some(-32600), None]);
}

/// A server that answers nothing until a time tool has been called.
struct Frozen(LocalClient, Cancellation);

impl Client for Frozen {
    fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
        let name = invocation.name();
        if name == "echo" {
            self.1.cancel();
        }
        assert!(self.1.sleep(Duration::from_secs(60)), "the time tool waited behind {name}");
        self.0.invoke(invocation, &Cancellation::default())
    }
}

#[test]
fn time_tools_overtake_a_frozen_server_while_work_keeps_its_order() {
    let local = LocalClient::new(Arc::new(Service::new(Settings::default())), Caller::local());
    let calls = ["todo_list", "todo_claim", "events_wait", "echo"].map(|name| {
        json!({"jsonrpc": "2.0", "id": name, "method": "tools/call", "params": {"name": name}})
    });
    let input = calls.map(|call| call.to_string()).join("\n");
    let mut output = Vec::new();
    let client = Frozen(local, Cancellation::default());
    stdio::serve(&client, REMOTE, input.as_bytes(), &mut output).unwrap();
    let answers = serde_json::Deserializer::from_slice(&output).into_iter::<Value>();
    let mut ids = Vec::from_iter(answers.map(|answer| answer.unwrap()["id"].clone()));
    assert_eq!(ids.extract_if(.., |id| id == "echo").count(), 1);
    assert_eq!(ids, ["todo_list", "todo_claim", "events_wait"]);
}

/// A server that notes each call, and answers none until a time tool has been called.
#[derive(Default)]
struct Noting(Mutex<Vec<Value>>, Cancellation);

impl Client for Noting {
    fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
        let name = invocation.name();
        let arguments = invocation.into_json()?;
        match name {
            "echo" => self.1.cancel(),
            _ => self.0.lock().unwrap().push(arguments["id"].clone()),
        }
        assert!(self.1.sleep(Duration::from_secs(60)));
        Ok(Answer { json: "{}".into(), text: None }.into())
    }
}

#[test]
fn a_call_that_is_cancelled_in_line_is_neither_made_nor_answered() {
    let call = |id: u8, name: &str| {
        let params = json!({"name": name, "arguments": {"id": id}});
        json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
    };
    let cancel = |id: u8| json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}});
    let messages = [
        initialize("2025-03-26"),
        request("resources/read", json!({"uri": "dayshift://todo/T%2D1"})),
        call(2, "todo_claim"),
        call(3, "events_wait"),
        call(4, "todo_claim"),
        cancel(2),
        json!([cancel(3)]),
        call(5, "echo"),
    ];
    let input = messages.map(|message| message.to_string()).join("\n");
    let client = Noting::default();
    let mut output = Vec::new();
    stdio::serve(&client, REMOTE, input.as_bytes(), &mut output).unwrap();
    assert_eq!(*client.0.lock().unwrap(), [json!("T-1"), json!(4)]);
    let answers = serde_json::Deserializer::from_slice(&output).into_iter::<Value>();
    let mut ids = Vec::from_iter(answers.map(|answer| answer.unwrap()["id"].as_u64().unwrap()));
    ids.sort();
    assert_eq!(ids, [1, 1, 4, 5]);
}

/// Wins every claim once its wait has ended, and notes each other call before it refuses it.
#[derive(Default)]
struct LateWinner(Mutex<Vec<Value>>);

impl Client for LateWinner {
    fn invoke(&self, invocation: Invocation, until: &Cancellation) -> Result<Output> {
        if invocation.name() != "todo_claim" {
            self.0.lock().unwrap().push(invocation.coerced_arguments()?);
            return Err(dayshift_api::Error::invalid("id", "No"));
        }
        until.sleep(Duration::from_secs(60));
        let json = json!({"todo": {"id": "T-1"}, "lease": "L-1"}).to_string();
        Ok(Answer { json, text: None }.into())
    }
}

#[test]
fn a_new_claim_whose_answer_cannot_be_sent_is_given_back() {
    let release = json!({"id": "T-1", "lease": "L-1", "cause": "interrupted", "workspace": "shop"});
    for (mut arguments, expected) in [
        (json!({"workspace": "shop"}), vec![release]),
        (json!({"id": "T-1", "lease": "L-1"}), vec![]),
        (json!({"resume": true}), vec![]),
        (json!({"idempotency_key": "1"}), vec![]),
    ] {
        arguments["wait_seconds"] = 50.into();
        let call = request("tools/call", json!({"name": "todo_claim", "arguments": arguments}));
        let client = LateWinner::default();
        let no_room: &mut [u8] = &mut [];
        stdio::serve(&client, LOCAL, call.to_string().as_bytes(), no_room).unwrap();
        assert_eq!(*client.0.lock().unwrap(), expected);
    }
}

/// Answers with the arguments that it was given.
struct Mirror;

impl Client for Mirror {
    fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
        let arguments = invocation.into_json()?;
        Ok(Answer { json: arguments.to_string(), text: None }.into())
    }
}

#[test]
fn no_wait_outlasts_a_clients_time_out() {
    for (arguments, waited) in [
        (json!({"timeout_seconds": 3600}), json!(50.0)),
        (json!({"timeout_seconds": " 61 "}), json!(50.0)),
        (json!(r#"{"timeout_seconds": 300}"#), json!(50.0)),
        (json!({"timeout_seconds": 49}), json!(49)),
        (json!(null), json!(null)),
    ] {
        let call = request("tools/call", json!({"name": "events_wait", "arguments": arguments}));
        let mut output = Vec::new();
        stdio::serve(&Mirror, LOCAL, call.to_string().as_bytes(), &mut output).unwrap();
        let answer: Value = serde_json::from_slice(&output).unwrap();
        assert_eq!(answer["result"]["structuredContent"]["timeout_seconds"], waited);
    }
}

/// Answers with a page of long rows: 100 of them, or as many as were asked for.
struct LongPages;

impl Client for LongPages {
    fn invoke(&self, invocation: Invocation, _: &Cancellation) -> Result<Output> {
        let rows = invocation.into_json()?["limit"].as_u64().unwrap_or(100);
        let page = json!({"items": vec!["x".repeat(1000); rows as usize]});
        Ok(Answer { json: page.to_string(), text: None }.into())
    }
}

/// The results of calling each of `tools`, with a limit of two calls.
fn limited_results(options: Options, tools: [&str; 3]) -> Vec<Value> {
    let rate_limit = RateLimit { calls: 2.try_into().unwrap(), window: Duration::from_secs(3600) };
    let options = Options { rate_limit: Some(rate_limit), ..options };
    let input = tools.map(|name| request("tools/call", json!({"name": name})).to_string());
    let mut output = Vec::new();
    stdio::serve(&LongPages, options, input.join("\n").as_bytes(), &mut output).unwrap();
    let answers = serde_json::Deserializer::from_slice(&output).into_iter::<Value>();
    answers.map(|answer| answer.unwrap()["result"].take()).collect()
}

#[test]
fn a_page_that_is_fetched_again_shorter_counts_once() {
    let results = limited_results(LOCAL, ["todo_list"; 3]);
    assert_eq!(results[1]["structuredContent"]["items"].as_array().unwrap().len(), 29);
    assert!(results[2].to_string().contains("RATE_LIMIT_EXCEEDED"));
}

#[test]
fn work_on_a_server_is_left_for_the_server_to_count() {
    let refused = |tool| {
        let results = limited_results(REMOTE, [tool; 3]);
        results.iter().filter(|result| result["isError"] == true).count()
    };
    assert_eq!(refused("todo_list"), 0);
    assert_eq!(refused("echo"), 1);
}

#[test]
fn responses_are_written_compactly_and_in_the_usual_order() {
    let call = json!({"name": "todo_get", "arguments": {"id": "T-1"}});
    let messages = [
        request("ping", json!({})),
        request("nothing", json!({})),
        request("tools/call", call.clone()),
        request("tools/call", stateless(call)),
    ];
    let input = messages.map(|message| message.to_string()).join("\n");
    let mut output = Vec::new();
    stdio::serve(&Mirror, LOCAL, input.as_bytes(), &mut output).unwrap();
    let answer = r#""content":[{"type":"text","text":"{\"id\":\"T-1\"}"}],"structuredContent":{"id":"T-1"},"isError":false"#;
    let version = env!("CARGO_PKG_VERSION");
    let expected = format!(
        r#"{{"jsonrpc":"2.0","id":1,"result":{{}}}}
{{"jsonrpc":"2.0","id":1,"error":{{"code":-32601,"message":"Method not found: \"nothing\""}}}}
{{"jsonrpc":"2.0","id":1,"result":{{{answer}}}}}
{{"jsonrpc":"2.0","id":1,"result":{{{answer},"resultType":"complete","_meta":{{"io.modelcontextprotocol/serverInfo":{{"name":"dayshift","title":"Dayshift","version":"{version}"}}}}}}}}
"#
    );
    assert_eq!(String::from_utf8(output).unwrap(), expected);
}
