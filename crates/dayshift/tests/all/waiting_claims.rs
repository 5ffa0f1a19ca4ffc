//! Claims that wait, on each transport: their order, their end, and what a cancelled one leaves.

use std::io::Write;
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{HttpServer, Sandbox, tool_call};

fn sandbox() -> Sandbox {
    Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop").with("RATE_LIMIT_WINDOW", "3600000")
}

fn waiting_claim(id: u64) -> Value {
    tool_call(id, "todo_claim", json!({"wait_seconds": 50}))
}

fn cancellation(id: u64) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
}

/// Returns once the server has answered `count` claims.
fn await_claims(server: &HttpServer, count: usize) {
    let answered = || {
        let metrics = server.get("/metrics").body;
        let line = metrics.lines().find(|line| line.contains(r#"{operation="todo_claim",code="#));
        line.map_or(0, |line| line.rsplit(' ').next().unwrap().parse().unwrap())
    };
    while answered() < count {
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_claim_that_does_not_wait_keeps_its_place_among_piped_calls() {
    let sandbox = sandbox().with("RATE_LIMIT", "off");
    let server = sandbox.serve();
    for server in ["off", &server.address] {
        let mut agent = sandbox.stdio(&["--server", server]);
        let no_wait = [json!({}), json!({"wait_seconds": 0}), json!(r#"{"wait_seconds": null}"#)];
        for (round, arguments) in (0..15).zip(no_wait.iter().cycle()) {
            agent.send(&tool_call(round * 3, "todo_claim", arguments.clone()));
            agent.send(&tool_call(round * 3 + 1, "todo_create", json!({"title": "One"})));
            agent.send(&tool_call(round * 3 + 2, "todo_claim", arguments.clone()));
        }
        let answers = agent.finish();
        assert_eq!(answers.len(), 45);
        for (place, answer) in answers.iter().enumerate() {
            assert_eq!(answer["id"], place);
            assert_eq!(answer["result"]["structuredContent"]["lease"].is_string(), place % 3 == 2);
        }
    }
}

#[test]
fn a_waiting_claim_holds_up_no_call_and_is_woken_by_work() {
    let sandbox = sandbox();
    let server = sandbox.serve();
    for server in ["off", &server.address] {
        let mut agent = sandbox.stdio(&["--server", server]);
        agent.send(&waiting_claim(1));
        assert_eq!(agent.ask(&tool_call(2, "todo_list", json!({})))["id"], 2);
        let id = sandbox.json(&["todo", "create", "One"])["id"].take();
        assert_eq!(agent.receive().unwrap()["result"]["structuredContent"]["todo"]["id"], id);
    }
}

#[test]
fn a_wait_on_a_server_ends_when_the_queue_is_finished() {
    let sandbox = sandbox();
    let server = sandbox.serve();
    sandbox.ok(&["todo", "create", "One"]);
    let lease = sandbox.json(&["todo", "claim"])["lease"].take();
    let mut agent = sandbox.stdio(&["--server", &server.address]);
    agent.send(&waiting_claim(1));
    await_claims(&server, 1);
    sandbox.ok(&["todo", "complete", "T-1", "--lease", lease.as_str().unwrap()]);
    assert_eq!(agent.receive().unwrap()["result"]["structuredContent"]["finished"], true);

    // The server does not wait for this, so neither may its client ask again and again.
    let resumed = agent.call("todo_claim", json!({"resume": true, "wait_seconds": 50})).unwrap();
    assert_eq!(resumed["todo"], json!(null));
    assert!(server.get("/metrics").body.contains(r#"{operation="todo_claim",code="OK"} 4"#));
}

#[test]
fn what_a_cancelled_wait_wins_on_a_server_is_given_back_with_no_failure() {
    let sandbox = sandbox();
    let server = sandbox.serve();
    let mut agent = sandbox.stdio(&["--server", &server.address]);
    agent.send(&waiting_claim(1));
    await_claims(&server, 1);
    agent.send(&cancellation(1));
    agent.call("todo_create", json!({"title": "One"})).unwrap();
    assert_eq!(agent.finish(), [] as [Value; 0]);
    let todo = sandbox.json(&["todo", "get", "T-1"]);
    assert_eq!((&todo["ready"], todo.get("failures")), (&json!(true), None));
}

#[test]
fn a_wait_over_http_ends_when_it_is_cancelled_or_its_caller_leaves() {
    let sandbox = sandbox();
    let server = sandbox.serve();
    thread::scope(|scope| {
        let waiter = scope.spawn(|| server.post("/mcp", &[], &waiting_claim(7)).json());
        // A cancellation that comes before its call finds nothing to end.
        for _ in 0..200 {
            if waiter.is_finished() {
                break;
            }
            assert_eq!(server.post("/mcp", &[], &cancellation(7)).status, 202);
            thread::sleep(Duration::from_millis(100));
        }
        sandbox.ok(&["todo", "create", "One", "--label", "first"]);
        assert_eq!(waiter.join().unwrap()["result"]["structuredContent"]["todo"], json!(null));
    });

    let body = json!({"wait_seconds": 50, "label": "second"}).to_string();
    let head = format!("Host: {}\r\nContent-Length: {}", server.address, body.len());
    let mut stream = TcpStream::connect(&server.address).unwrap();
    write!(stream, "POST /api/v1/todo_claim HTTP/1.1\r\n{head}\r\n\r\n{body}").unwrap();
    thread::sleep(Duration::from_millis(500));
    drop(stream);
    thread::sleep(Duration::from_millis(500));
    sandbox.ok(&["todo", "create", "Two", "--label", "second"]);
    await_claims(&server, 2);
    assert_eq!(sandbox.json(&["todo", "list", "--ready"])["total"], 2);
}

#[test]
fn waiting_for_work_has_a_rate_limit_of_its_own() {
    let sandbox = sandbox().with("RATE_LIMIT", "1");
    let server = sandbox.serve();
    let claim = |seconds: f64| {
        server.post("/api/v1/todo_claim", &[], &json!({"wait_seconds": seconds})).status
    };
    assert_eq!([0.001; 11].map(claim), [200, 200, 200, 200, 200, 200, 200, 200, 200, 200, 429]);
    assert_eq!([0.0; 2].map(claim), [200, 429]);
}
