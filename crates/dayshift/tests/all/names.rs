//! Whose name a write carries, and what an attempt keeps of its worktree: with real git.

use serde_json::{Value, json};

use crate::support::{HttpServer, Sandbox, StdioServer, on_both_databases, tool_call};

on_both_databases!(
    an_agent_is_named_after_its_worktree_here_and_on_a_server,
    an_attempt_keeps_what_its_worktree_has_checked_out,
);

const WORKTREE: &str = "shop-Zoë%20";

/// The repository `shop`, and a worktree of it on the branch `orders`.
fn repository(sandbox: &Sandbox) {
    sandbox.git("init -b main shop");
    sandbox.git("-C shop commit --allow-empty -m First");
    sandbox.git(&format!("-C shop worktree add -b orders ../{WORKTREE}"));
}

/// Someone at work in a folder, on this machine's store or through a server.
struct Seat<'a> {
    sandbox: &'a Sandbox,
    folder: &'a str,
    server: &'a str,
}

impl Seat<'_> {
    fn command(&self) -> std::process::Command {
        let mut command = self.sandbox.command(&["--server", self.server]);
        command.current_dir(self.sandbox.home().join(self.folder)).env("USER", "pat");
        command
    }

    fn agent(&self) -> StdioServer {
        StdioServer::start(self.command())
    }

    fn run(&self, line: &str) -> Value {
        let output = self.command().arg("--json").args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn commit(&self) -> String {
        let mut git = self.sandbox.program("git");
        let output = git.args(["-C", self.folder, "rev-parse", "HEAD"]).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }
}

fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[field].as_str().unwrap_or("-")).collect()
}

fn holder_of(claim: &Value) -> Value {
    json!({"id": claim["todo"]["id"], "lease": claim["lease"]})
}

fn an_agent_is_named_after_its_worktree_here_and_on_a_server(sandbox: &Sandbox) {
    repository(sandbox);
    let server = HttpServer::start(sandbox.command(&["serve", "--listen", "0"]).env("USER", "pat"));
    for server in ["off", &server.address] {
        let seat = Seat { sandbox, folder: WORKTREE, server };
        let mut agent = seat.agent();
        let made = agent.call("todo_create", json!({"title": "Orders"})).unwrap();
        let id = made["id"].as_str().unwrap();
        let claim = agent.call("todo_claim", json!({"id": id})).unwrap();
        assert_eq!([&made["created_by"], &claim["todo"]["claimed_by"]], [WORKTREE; 2]);

        // Only the holder's connection renews, though the twin has its name.
        let comment = json!({"id": id, "comment": "Half way"});
        let renewals = || {
            let history = seat.run(&format!("todo history {id}"));
            column(&history["items"], "type").iter().filter(|it| **it == "todo.renewed").count()
        };
        seat.agent().call("todo_update", comment.clone()).unwrap();
        seat.run(&format!("todo update {id} --comment Thanks"));
        assert_eq!(renewals(), 0);
        agent.call("todo_update", comment.clone()).unwrap();
        assert_eq!(renewals(), 1);
        agent.call("todo_complete", holder_of(&claim)).unwrap();

        agent.call("todo_claim", json!({"agent": "ada"})).unwrap();
        agent.call("todo_update", comment).unwrap();
        let comments = &seat.run(&format!("todo get {id}"))["comments"];
        assert_eq!(column(comments, "author"), [WORKTREE, "pat", WORKTREE, "ada"]);
        agent.call("triage_report", json!({"title": format!("Crash on {server}")})).unwrap();
        let reports = seat.run("triage list --section reports");
        assert!(column(&reports["items"], "reporter").iter().all(|name| *name == "ada"));
    }
}

fn an_attempt_keeps_what_its_worktree_has_checked_out(sandbox: &Sandbox) {
    repository(sandbox);
    let server = sandbox.serve();
    for server in ["off", &server.address] {
        let seat = Seat { sandbox, folder: WORKTREE, server };
        let git = |line: &str| sandbox.git(&format!("-C {WORKTREE} {line}"));
        let attempt = |claim_flags: &str, work: &str, flags: &str| {
            let id = seat.run("todo create Orders")["id"].as_str().unwrap().to_owned();
            let lease = seat.run(&format!("todo claim {id}{claim_flags}"))["lease"].take();
            git(work);
            seat.run(&format!("todo complete {id} --lease {}{flags}", lease.as_str().unwrap()));
            let attempt = seat.run(&format!("todo attempts {id}"))["items"][0].take();
            assert_eq!(attempt["agent"], WORKTREE);
            json!([attempt["branch"], attempt["commit"]])
        };
        git("switch orders");
        let kept = attempt("", "commit --allow-empty -m Work", "");
        assert_eq!(kept, json!(["orders", seat.commit()]));
        assert_eq!(attempt("", "pack-refs --all", ""), json!(["orders", seat.commit()]));
        assert_eq!(attempt("", "switch -C fix/it", ""), json!(["fix/it", seat.commit()]));
        assert_eq!(attempt("", "status", " --commit abc"), json!(["fix/it", "abc"]));
        assert_eq!(attempt("", "status", " --branch other"), json!(["other", null]));
        assert_eq!(attempt(" --branch other", "status", ""), json!(["other", null]));
        assert_eq!(attempt("", "switch --detach", ""), json!(["fix/it", seat.commit()]));
    }
}

#[test]
fn the_environment_names_an_agent_and_a_person() {
    let sandbox = Sandbox::new().with("USER", "pat").with("DAYSHIFT_USER", "Pat Lee");
    assert_eq!(sandbox.json(&["todo", "create", "One"])["created_by"], "Pat Lee");
    // The home folder is no worktree.
    assert_eq!(sandbox.json(&["todo", "claim"])["todo"]["claimed_by"], "Pat Lee");
    let create = |sandbox: &Sandbox| sandbox.stdio(&[]).call("todo_create", json!({"title": "A"}));
    assert_eq!(create(&sandbox).unwrap()["created_by"], "agent");

    let sandbox = sandbox.with("DAYSHIFT_AGENT", "ada");
    assert_eq!(sandbox.json(&["todo", "create", "Two"])["created_by"], "ada");
    assert_eq!(create(&sandbox).unwrap()["created_by"], "ada");

    let sandbox = sandbox.with("DAYSHIFT_AGENT", "a\nb");
    assert!(sandbox.refused(&["todo", "list"]).contains("DAYSHIFT_AGENT"));
}

#[test]
fn a_workspace_that_is_a_folder_says_which_worktree_is_meant() {
    let sandbox = Sandbox::new();
    repository(&sandbox);
    let claimant = |folder, workspace: &str| {
        let mut agent = Seat { sandbox: &sandbox, folder, server: "off" }.agent();
        agent.call("todo_create", json!({"title": "One", "workspace": workspace})).unwrap();
        let mut claim = agent.call("todo_claim", json!({"workspace": workspace})).unwrap();
        claim["todo"]["claimed_by"].take()
    };
    assert_eq!(claimant("", &format!("./{WORKTREE}")), WORKTREE);
    assert_eq!(claimant(WORKTREE, "../shop"), WORKTREE);
    assert_eq!(claimant("shop", "elsewhere"), "shop");
}

#[test]
fn a_key_gives_a_lease_again_only_to_the_agent_that_won_it() {
    let sandbox = Sandbox::new();
    repository(&sandbox);
    let seat = |folder| Seat { sandbox: &sandbox, folder, server: "off" };
    seat("shop").run("todo create Orders");
    let claim = |folder| seat(folder).agent().call("todo_claim", json!({"idempotency_key": "1"}));
    let first = claim(WORKTREE).unwrap();
    sandbox.git(&format!("-C {WORKTREE} switch -c moved"));
    assert_eq!(claim(WORKTREE).unwrap()["lease"], first["lease"]);
    assert_eq!(claim("shop").unwrap_err()["field"], "idempotency_key");
}

fn created_by(server: &HttpServer, headers: &[(&str, &str)]) -> [Value; 2] {
    let arguments = json!({"title": "One", "workspace": "shop"});
    let api = server.post("/api/v1/todo_create", headers, &arguments).json();
    let mcp = server.post("/mcp", headers, &tool_call(1, "todo_create", arguments)).json();
    [api["created_by"].clone(), mcp["result"]["structuredContent"]["created_by"].clone()]
}

#[test]
fn over_http_a_header_names_the_agent() {
    let sandbox = Sandbox::new().with("USER", "pat");
    let server = sandbox.serve();
    assert_eq!(created_by(&server, &[]), ["pat", "agent"]);
    assert_eq!(created_by(&server, &[("Dayshift-Agent", "")]), ["pat", "agent"]);
    assert_eq!(created_by(&server, &[("Dayshift-Agent", "Zo%C3%AB")]), ["Zoë", "Zoë"]);
    for bad in ["a%0Ab", "%FF", &"a".repeat(101)] {
        let reply = server.post("/api/v1/todo_create", &[("Dayshift-Agent", bad)], &json!({}));
        assert_eq!((reply.status, &reply.json()["field"]), (400, &json!("Dayshift-Agent")));
    }
}

#[test]
fn a_retry_over_http_may_come_from_a_later_commit() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve();
    server.post("/api/v1/todo_create", &[], &json!({"title": "One"}));
    server.post("/api/v1/todo_create", &[], &json!({"title": "Two"}));
    let claim = |commit| {
        let headers = [("Idempotency-Key", "k"), ("Dayshift-Commit", commit)];
        server.post("/api/v1/todo_claim", &headers, &json!({})).json()
    };
    let first = claim("aaa");
    assert_eq!(first["todo"]["id"], "T-1");
    assert_eq!(claim("bbb"), first);
}
