//! `dayshift demo`.

use serde_json::Value;

use crate::support::Sandbox;

fn in_demo(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.json(&[arguments, &["--workspace", "dayshift-demo"]].concat())
}

#[test]
fn it_fills_a_workspace_of_its_own_once() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "real");
    for _ in 0..2 {
        let ran = sandbox.run(&["demo", "--no-agents"]);
        assert!(ran.err.contains("15 open sample TODOs"), "{ran:?}");
    }
    let workspaces = sandbox.json(&["workspace", "list"]);
    assert_eq!(
        (&workspaces["total"], &workspaces["items"][0]["name"]),
        (&1.into(), &"dayshift-demo".into())
    );
    assert_eq!(in_demo(&sandbox, &["triage", "list"])["total"], 4);
    assert_eq!(in_demo(&sandbox, &["todo", "list", "--overdue"])["total"], 1);
}

#[test]
fn it_lands_real_work_past_a_failed_check_and_leaves_an_inbox() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&["demo", "--pace", "0"]);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    for part in [
        "T-1  Landed on dayshift/landed",
        "T-7  Failed: The check",
        "T-12  Asked",
        "9 done, 3 for you",
    ] {
        assert!(ran.out.contains(part), "no {part} in {ran:?}");
    }
    assert!(ran.err.contains("Write the release notes"), "{ran:?}");
    assert_eq!(in_demo(&sandbox, &["triage", "get", "G-1"])["group"]["report_count"], 2);

    let inbox = sandbox.json(&["inbox", "list"]);
    let kinds = inbox["items"].as_array().unwrap().iter().map(|item| item["kind"].clone());
    assert_eq!(Vec::from_iter(kinds), ["review", "parked", "question"]);
    let diff = in_demo(&sandbox, &["crew", "output", "T-10", "diff"]);
    assert!(diff["text"].as_str().unwrap().contains("rename to address-form.css"), "{diff}");

    // A landed commit is evidence for the requirements that its TODO serves.
    let attempts = in_demo(&sandbox, &["todo", "attempts", "T-1"]);
    let commit = attempts["items"].as_array().unwrap().last().unwrap()["commit"].as_str().unwrap();
    assert_eq!(in_demo(&sandbox, &["requirement", "get", "FR-PAY-001"])["commits"]["T-1"], commit);
    let matrix = sandbox.ok(&["requirement", "generate", "matrix", "--workspace", "dayshift-demo"]);
    assert!(matrix.contains(&format!("Commit {commit:.12} for T-1")), "{matrix}");
}

#[test]
fn it_stops_after_its_moves_and_the_next_one_goes_on() {
    let sandbox = Sandbox::new();
    let done = || in_demo(&sandbox, &["workspace", "get"])["todos"]["done"].as_u64().unwrap();
    sandbox.ok(&["demo", "--pace", "0", "--moves", "0"]);
    assert_eq!(done(), 0);
    sandbox.ok(&["demo", "--pace", "0", "--moves", "1"]);
    assert!((1..=4).contains(&done()));
    sandbox.ok(&["demo", "--pace", "0"]);
    assert_eq!(done(), 9);
}

#[test]
fn a_pace_that_is_no_short_time_is_refused() {
    for pace in ["--pace=-1", "--pace=NaN", "--pace=1e99"] {
        assert_eq!(Sandbox::new().run(&["demo", pace]).code, Some(2));
    }
}
