//! Notifications, from the real program to a webhook and to a command.

mod endpoint;
mod settings;

use std::fs;
use std::thread;

use dayshift_testing::{eventually, until_process_ends};
use serde_json::{Value, json};

use self::endpoint::{Endpoint, SECRET};
use crate::support::{Sandbox, on_both_databases};

on_both_databases!(
    agents_that_are_killed_at_once_are_each_heard_of_once,
    a_lapse_that_parks_is_told_with_no_agent_left,
    a_failing_endpoint_holds_up_no_call_and_shows_in_doctor,
    the_next_call_replaces_a_sender_that_was_killed,
    replicas_of_a_server_send_once,
);

fn configure(sandbox: &Sandbox, settings: &Value) {
    for folder in [sandbox.home().to_owned(), data_folder(sandbox)] {
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("notify.json"), settings.to_string()).unwrap();
    }
}

/// Where a sandbox with no `DAYSHIFT_HOME` keeps its data.
fn data_folder(sandbox: &Sandbox) -> std::path::PathBuf {
    let data =
        if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    sandbox.home().join(data).join("dayshift")
}

/// An endpoint that is sent each message at once.
fn prompt_endpoint(sandbox: &Sandbox) -> Endpoint {
    let endpoint = Endpoint::new();
    configure(sandbox, &json!({"url": endpoint.url, "quiet_seconds": 0, "interval_seconds": 0}));
    endpoint
}

fn ask(sandbox: &Sandbox, title: &str) -> String {
    let id = sandbox.json(&["todo", "add", title])["id"].as_str().unwrap().to_owned();
    sandbox.ok(&["todo", "ask", &id, "Which way?"]);
    id
}

fn finding(sandbox: &Sandbox) -> Value {
    let report: Value = serde_json::from_str(&sandbox.run(&["doctor", "--json"]).out).unwrap();
    let mut checks = report["checks"].as_array().unwrap().iter();
    checks.find(|check| check["check"] == "notifications").cloned().unwrap_or_default()
}

fn agents_that_are_killed_at_once_are_each_heard_of_once(sandbox: &Sandbox) {
    ask(sandbox, "From before it was turned on");
    let endpoint = prompt_endpoint(sandbox);
    let agent = || {
        let mut server = sandbox.stdio(&[]);
        let id = server.call("todo_create", json!({"title": "Task"})).unwrap()["id"].take();
        server.call("todo_ask", json!({"id": id, "question": "Which way?"})).unwrap();
        server.kill();
    };
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(agent);
        }
    });
    let mut heard = Vec::new();
    while heard.len() < 8 {
        heard.extend(endpoint.accept());
    }
    heard.sort();
    assert_eq!(heard, ["T-2", "T-3", "T-4", "T-5", "T-6", "T-7", "T-8", "T-9"]);
    ask(sandbox, "The last");
    assert_eq!(endpoint.accept(), ["T-10"]);
}

fn a_lapse_that_parks_is_told_with_no_agent_left(sandbox: &Sandbox) {
    let endpoint = prompt_endpoint(sandbox);
    sandbox.ok(&["todo", "add", "Task"]);
    for _ in 0..2 {
        let claim = sandbox.json(&["todo", "claim"]);
        sandbox.ok(&["todo", "release", "T-1", "--lease", claim["lease"].as_str().unwrap()]);
    }
    sandbox.ok(&["todo", "claim", "--lease-seconds", "1"]);
    assert!(endpoint.next().answer("200 OK").body.contains("lease ran out"));
}

fn a_failing_endpoint_holds_up_no_call_and_shows_in_doctor(sandbox: &Sandbox) {
    let endpoint = prompt_endpoint(sandbox);
    let first = ask(sandbox, "First");
    let unanswered = endpoint.next();
    let second = ask(sandbox, "Second");
    sandbox.ok(&["todo", "answer", &first, "That way"]);
    unanswered.answer("503 Service Unavailable");
    eventually(|| finding(sandbox)["status"] == "problem");
    let detail = finding(sandbox)["detail"].to_string();
    assert!(detail.contains("503") && !detail.contains(SECRET), "{detail}");
    assert!(sandbox.run(&["status"]).err.contains("503"));

    assert_eq!(endpoint.accept(), [second]);
    eventually(|| finding(sandbox)["detail"].to_string().contains("last sent"));
}

fn the_next_call_replaces_a_sender_that_was_killed(sandbox: &Sandbox) {
    let script = r#"cd; if [ -e sender ]; then echo $PPID > next; cat > heard; else echo $PPID > sender; false; fi"#;
    configure(sandbox, &json!({"command": ["sh", "-c", script], "quiet_seconds": 0}));
    ask(sandbox, "Task");
    eventually(|| sandbox.run(&["status"]).err.contains("sh failed"));
    sandbox.program("sh").args(["-c", "kill -9 $(cat sender)"]).output().unwrap();
    until_process_ends(&sandbox.home().join("sender"));
    eventually(|| sandbox.run(&["status"]).err.is_empty());
    assert!(fs::read_to_string(sandbox.home().join("heard")).unwrap().contains("Which way?"));
    // With nothing more to tell, no process stays.
    until_process_ends(&sandbox.home().join("next"));
}

fn replicas_of_a_server_send_once(sandbox: &Sandbox) {
    let endpoint = prompt_endpoint(sandbox);
    let servers = [sandbox.serve(), sandbox.serve()];
    for server in &servers {
        let client = Sandbox::new()
            .with("DAYSHIFT_SERVER", &server.address)
            .with("DAYSHIFT_WORKSPACE", "shop");
        let id = ask(&client, "Task");
        assert_eq!(endpoint.accept(), [id]);
    }
    drop(servers);
    assert!(endpoint.is_silent());
}

#[test]
fn what_a_process_without_the_setting_caused_is_sent_by_one_that_has_it() {
    let endpoint = Endpoint::new();
    let sandbox = Sandbox::on_sqlite();
    configure(&sandbox, &json!({"quiet_seconds": 0}));
    sandbox.ok(&["todo", "add", "Task"]);
    let mut command = sandbox.stdio_command(&[]);
    command.env("DAYSHIFT_NOTIFY_URL", &endpoint.url);
    let mut server = crate::support::StdioServer::start(command);
    server.call("todo_list", json!({})).unwrap();
    sandbox.ok(&["todo", "ask", "T-1", "Which way?"]);
    assert_eq!(endpoint.accept(), ["T-1"]);
}

#[test]
fn a_command_reads_the_message_and_sees_no_secret() {
    let sandbox = Sandbox::on_sqlite().with("DAYSHIFT_TOKEN", SECRET);
    let script = "{ cat; env; } > part && mv part heard";
    configure(&sandbox, &json!({"command": ["sh", "-c", script], "quiet_seconds": 0}));
    ask(&sandbox, "$(touch ran) `touch ran`");
    let file = sandbox.home().join("heard");
    eventually(|| file.exists());
    let heard = fs::read_to_string(file).unwrap();
    let message: Value = serde_json::from_str(heard.lines().next().unwrap()).unwrap();
    assert_eq!(message["needs_you"][0]["title"], "$(touch ran) `touch ran`");
    assert!(!heard.contains(SECRET) && !sandbox.home().join("ran").exists());
}

#[test]
fn ntfy_gets_a_todos_text_in_the_body_alone() {
    let endpoint = Endpoint::new();
    let sandbox = Sandbox::on_sqlite().with("DAYSHIFT_WORKSPACE", "Café");
    let settings =
        json!({"url": endpoint.url, "format": "ntfy", "token": "tk", "quiet_seconds": 0});
    configure(&sandbox, &settings);
    ask(&sandbox, "Click: here");
    let post = endpoint.next().answer("200 OK");
    assert_eq!(post.headers["title"], "=?UTF-8?B?Q2Fmw6k6IDEgVE9ETyBuZWVkcyB5b3U=?=");
    assert_eq!(post.headers["authorization"], "Bearer tk");
    assert!(post.body.starts_with("T-1 Click: here\nquestion from "), "{}", post.body);
    assert!(post.body.ends_with("dayshift todo answer T-1 \"ANSWER\" --workspace 'Café'"));
}
