//! Where the settings come from, and `dayshift notify test`.

use std::{fs, thread};

use serde_json::json;

use super::endpoint::{Endpoint, Post, SECRET};
use super::{ask, configure, finding};
use crate::support::{Ran, Sandbox};

/// Runs `notify test`, which `endpoint` answers with `status`.
fn try_out(sandbox: &Sandbox, endpoint: &Endpoint, status: &str) -> (Ran, Post) {
    thread::scope(|scope| {
        let command = scope.spawn(|| sandbox.run(&["notify", "test"]));
        let post = endpoint.next().answer(status);
        (command.join().unwrap(), post)
    })
}

#[test]
fn a_test_message_is_waited_for_and_makes_no_store() {
    let endpoint = Endpoint::new();
    let sandbox = Sandbox::on_sqlite();
    assert!(sandbox.refused(&["notify", "test"]).contains("No destination"));
    let sandbox =
        sandbox.with("DAYSHIFT_NOTIFY_URL", &endpoint.url).with("DAYSHIFT_NOTIFY_FORMAT", "Slack");
    let (ran, post) = try_out(&sandbox, &endpoint, "200 OK");
    assert_eq!(ran.out, format!("Sent to {} as slack\n", endpoint.url.rsplit_once('/').unwrap().0));
    assert!(post.body.starts_with(r#"{"text":"A test from Dayshift"#));
    assert!(finding(&sandbox)["detail"].to_string().contains("nothing sent yet"));
    assert!(!sandbox.home().join("dayshift.db").exists());
}

#[test]
fn a_redirect_is_not_followed_and_no_error_holds_the_url() {
    let endpoint = Endpoint::new();
    let elsewhere = Endpoint::new();
    let sandbox = Sandbox::on_sqlite().with("DAYSHIFT_NOTIFY_URL", &endpoint.url);
    let redirect = format!("307 Temporary Redirect\r\nlocation: {}", elsewhere.url);
    for (status, said) in
        [(&*redirect, "not followed"), ("404 Not Found", "404"), ("?", "No answer")]
    {
        let (ran, _) = try_out(&sandbox, &endpoint, status);
        assert_eq!(ran.code, Some(1));
        assert!(ran.err.contains(said) && !ran.err.contains(SECRET), "{ran:?}");
    }
    assert!(elsewhere.is_silent());
}

#[test]
fn a_command_that_fails_is_named() {
    for (command, said) in [
        (json!(["sh", "-c", "echo No mailbox >&2; exit 3"]), r#"It said: \"No mailbox\""#),
        (json!(["false"]), "false failed"),
        (json!(["yes"]), "more than 1 MB"),
        (json!(["./missing"]), "cannot be started"),
    ] {
        let sandbox = Sandbox::on_sqlite().with("DAYSHIFT_NOTIFY_COMMAND", &command.to_string());
        let ran = sandbox.run(&["notify", "test", "--json"]);
        assert!(ran.code == Some(1) && ran.out.contains(said), "{ran:?}");
    }
}

#[test]
fn a_bad_setting_fails_no_call_and_is_named_without_its_secret() {
    let url = format!("http://127.0.0.1:1/{SECRET}");
    let sandbox = Sandbox::on_sqlite();
    for (settings, said) in [
        (json!(url), "expected an object"),
        (json!({"command": url}), "expected a sequence"),
        (json!({"uri": url}), "unknown field `uri`"),
        (json!({"url": SECRET}), "must start with https://"),
        (json!({"url": "http://127.0.0.1:1/${TOPIC}"}), "not expanded"),
        (json!({"url": url, "command": ["true"]}), "not both"),
        (json!({"url": url, "format": "fax"}), "ntfy, slack, json or text"),
        (json!({"url": url, "on": ["review", "parked", "finished", "all"]}), "\"all\""),
        (json!({"url": url, "quiet_seconds": 121}), "0 to 120"),
    ] {
        configure(&sandbox, &settings);
        ask(&sandbox, "Task");
        let error = sandbox.refused(&["notify", "test"]);
        assert!(error.contains(said) && !error.contains(SECRET), "{error}");
    }
    assert_eq!(finding(&sandbox)["status"], "problem");
    assert!(sandbox.refused(&["serve", "--listen", "127.0.0.1:0"]).contains("0 to 120"));
    let sandbox = sandbox.with("DAYSHIFT_NOTIFY_COMMAND", "mail me");
    assert!(sandbox.refused(&["notify", "test"]).contains("no JSON list"));
}

#[test]
fn a_repositorys_file_is_never_read() {
    let sandbox = Sandbox::new().with("DAYSHIFT_HOME", ".");
    fs::write(sandbox.home().join("notify.json"), r#"{"command": ["true"]}"#).unwrap();
    assert!(sandbox.refused(&["notify", "test"]).contains("No destination"));
}

#[test]
fn a_workspace_has_its_own_destination_and_not_anothers_token() {
    let general = Endpoint::new();
    let own = Endpoint::new();
    let sandbox = Sandbox::on_sqlite().with("DAYSHIFT_NOTIFY_ON", "question");
    let workspaces = json!({"Shop": {"url": own.url}, "quiet": {"url": "off"}});
    configure(
        &sandbox,
        &json!({"url": general.url, "token": "tk", "quiet_seconds": 0, "workspaces": workspaces}),
    );
    for workspace in ["quiet", "shop", "blog"] {
        sandbox.ok(&["todo", "add", "Task", "--workspace", workspace]);
        sandbox.ok(&["todo", "ask", "T-1", "Which way?", "--workspace", workspace]);
    }
    let post = own.next().answer("200 OK");
    assert!(post.body.contains("shop: 1 TODO") && !post.headers.contains_key("authorization"));
    assert!(general.next().answer("200 OK").body.contains("blog: 1 TODO"));
    assert!(general.is_silent() && own.is_silent());
}

#[test]
fn doctor_warns_of_a_setting_that_a_servers_client_does_not_use() {
    let server = Sandbox::on_sqlite();
    let server = server.serve();
    let client = Sandbox::new()
        .with("DAYSHIFT_SERVER", &server.address)
        .with("DAYSHIFT_NOTIFY_COMMAND", r#"["true"]"#);
    assert_eq!(finding(&client)["status"], "warning");
}
