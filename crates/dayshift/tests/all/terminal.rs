//! JSON that a terminal may show.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::support::Sandbox;

const STEERING: &str = "a\u{9b}2J\u{7f}\u{80}\u{9d}\u{202e}\u{2066}é";

#[track_caller]
fn assert_escaped(output: &str) {
    assert!(output.replace('é', "").is_ascii() && !output.contains('\u{7f}'), "{output:?}");
    let values = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert!(Value::from_iter(values).to_string().contains(STEERING), "{output}");
}

#[test]
fn json_holds_no_raw_control_and_keeps_its_value() {
    let sandbox = Sandbox::new().with("DAYSHIFT_HOME", STEERING).with("DAYSHIFT_WORKSPACE", "shop");
    sandbox.ok(&["todo", "create", "Sweep", "--body", STEERING]);
    for command in [
        &["todo", "claim", "--json"][..],
        &["todo", "get", "T-1", "--json"],
        &["export"],
        &["doctor", "--json"],
        &["import", &format!("{STEERING}.csv"), "--json"],
    ] {
        assert_escaped(&sandbox.run(command).out);
    }
}

#[test]
fn a_document_is_escaped_as_json_and_exact_in_a_pipe() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop");
    sandbox.ok(&["requirement", "save", "FR-1", "--title", "Log in", "--body", "a\u{202e}b"]);
    assert!(sandbox.ok(&["requirement", "generate", "all", "--json"]).contains(r"a\u202eb"));
    assert!(sandbox.ok(&["requirement", "generate", "all"]).contains("a\u{202e}b"));
}

#[test]
fn watched_events_hold_no_raw_control() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop");
    sandbox.ok(&["todo", "create", "a\u{202e}b"]);
    let mut watch = sandbox.command(&["watch", "--after", "0", "--json"]);
    let mut child = watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    let line = line.unwrap().unwrap();
    assert!(line.contains(r#""title":"a\u202eb""#), "{line}");
}
