//! The work queue from the command line, and which workspace a folder means.

use std::path::{Path, PathBuf};

use dayshift_api::Toolsets;
use dayshift_server::mcp::list_tools;
use serde_json::{Value, json};

use crate::support::Sandbox;

fn repository(sandbox: &Sandbox, name: &str) -> PathBuf {
    sandbox.git(&format!("init {name}"));
    sandbox.git(&format!("-C {name} commit --allow-empty -m Start"));
    sandbox.home().join(name).canonicalize().unwrap()
}

/// The workspace that a TODO made in `folder` goes to.
fn workspace_of(sandbox: &Sandbox, folder: &Path, flags: &[&str]) -> Value {
    let mut command = sandbox.command(&["todo", "create", "Task", "--json"]);
    let output = command.args(flags).current_dir(folder).output().unwrap();
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["workspace"].take()
}

#[test]
fn all_worktrees_of_a_repository_share_one_queue() {
    let sandbox = Sandbox::new();
    let app = repository(&sandbox, "app");
    let home = sandbox.home();
    repository(&sandbox, "other/app");
    sandbox.git("-C app worktree add ../feature");
    sandbox.git("clone --bare app shop.git");
    sandbox.git("-C shop.git worktree add ../shop-main");
    for folder in ["app/docs", "feature/deep/down", "notes"] {
        std::fs::create_dir_all(home.join(folder)).unwrap();
    }
    for (folder, flags, expected) in [
        ("feature/deep/down", &[][..], "app"),
        ("app/docs", &[], "app"),
        ("other/app", &[], "app-2"),
        ("shop-main", &[], "shop"),
        ("notes", &[], "notes"),
        ("notes", &["--workspace", "../feature"], "app"),
        ("notes", &["--workspace", "~/other/app"], "app-2"),
        ("other", &["--workspace", "app"], "app-2"),
        ("app", &["--workspace", "docs"], "docs"),
    ] {
        assert_eq!(
            workspace_of(&sandbox, &home.join(folder), flags),
            expected,
            "{folder} {flags:?}"
        );
    }
    assert_eq!(app.read_dir().unwrap().count(), 2, "only .git and docs are in the repository");
    assert!(
        sandbox.refused(&["todo", "list", "--workspace", "./missing"]).contains("cannot be read")
    );
    let moved = sandbox.json(&["todo", "move", "T-1", "./feature", "--workspace", "notes"]);
    assert_eq!(moved["workspace"], "app");
}

#[test]
fn a_write_shows_at_once_on_every_surface() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "./app");
    let app = repository(&sandbox, "app");
    let mut stdio = sandbox.stdio(&[]);
    let http = sandbox.serve();
    assert_eq!(stdio.call("todo_list", json!(null)).unwrap()["total"], 0);
    sandbox.ok(&["todo", "create", "From the terminal"]);
    let claim = stdio.call("todo_claim", json!({"agent": "ada", "workspace": ""})).unwrap();
    assert_eq!(claim["todo"]["title"], "From the terminal");
    let late = http.post("/api/v1/todo_claim", &[], &json!({"id": "T-1"}));
    assert_eq!((late.status, &late.json()["code"]), (409, &json!("ALREADY_CLAIMED")));
    http.post("/api/v1/todo_complete", &[], &json!({"id": "T-1", "lease": claim["lease"]}));
    assert_eq!(stdio.call("todo_get", json!({"id": "T-1"})).unwrap()["status"], "done");

    // The server would find the repository from either, if it looked at its own folders.
    for folder in [app.join(".git"), app.join("../app")] {
        let list =
            http.post("/api/v1/todo_list", &[], &json!({"status": "all", "workspace": folder}));
        assert_eq!(list.json()["total"], 0);
    }
}

#[test]
fn data_goes_where_the_settings_say_and_only_once_there_is_some() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["get-current-time"]);
    sandbox.ok(&["todo", "list"]);
    assert_eq!(sandbox.home().read_dir().unwrap().count(), 0);
    for (name, value, file) in [
        ("XDG_DATA_HOME", "HOME/data", "data/dayshift/dayshift.db"),
        ("DAYSHIFT_HOME", "~/mine", "mine/dayshift.db"),
        ("DAYSHIFT_HOME", "HOME/mine", "mine/dayshift.db"),
        ("DAYSHIFT_DATABASE_URL", "sqlite://HOME/work.db", "work.db"),
    ] {
        let sandbox = Sandbox::new();
        let value = value.replace("HOME", sandbox.home().to_str().unwrap());
        let sandbox = sandbox.with(name, &value);
        sandbox.ok(&["todo", "create", "Task"]);
        assert!(sandbox.home().join(file).is_file(), "{name}");
    }
    let broken = sandbox.with("DAYSHIFT_DATABASE_URL", "nonsense");
    broken.ok(&["get-current-time"]);
    assert!(broken.refused(&["todo", "list"]).contains("DAYSHIFT_DATABASE_URL is invalid"));
}

#[test]
fn everyday_words_are_commands_too() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["todo", "add", "Task"]);
    sandbox.ok(&["todo", "edit", "1", "--title", "Chore"]);
    assert_eq!(sandbox.json(&["todo", "ls"])["items"][0]["title"], "Chore");
    sandbox.ok(&["todo", "done", "1"]);
    assert_eq!(sandbox.json(&["todo", "show", "1"])["status"], "done");
    assert!(sandbox.ok(&["todo", "rm", "1"]).contains("deleted"));
    assert_eq!(sandbox.json(&["workspace", "ls"])["total"], 1);
}

#[test]
fn the_graph_says_what_each_todo_needs() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok(&["todo", "graph"]), "No TODO waits for another\n");
    sandbox.ok(&["todo", "add", "Build"]);
    sandbox.ok(&["todo", "add", "Ship", "--depends-on", "1"]);
    assert_eq!(
        sandbox.ok(&["todo", "graph"]),
        "ID   STATUS   NEEDS  TITLE\nT-1  open            Build\nT-2  blocked  T-1    Ship\n"
    );
    assert!(sandbox.ok(&["todo", "graph", "--limit", "1"]).ends_with("raise --limit\n"));
}

/// Hides what differs from run to run: leases, cursors and today's times.
pub(crate) fn steady(text: &str) -> String {
    let word = |word: &str| match word.as_bytes() {
        [b'L', b'-', ..] => "LEASE".to_owned(),
        [b'p', b'0', b'.', ..] => "CURSOR".to_owned(),
        [_, _, b':', _, _] => "HH:MM".to_owned(),
        [b'2', b'0', b'2'..=b'8', _, b'-', ..] => "YYYY-MM-DD".to_owned(),
        _ => word.to_owned(),
    };
    let line = |line: &str| line.split(' ').map(word).collect::<Vec<_>>().join(" ");
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_session_reads_well() {
    let sandbox = Sandbox::new().with("DAYSHIFT_WORKSPACE", "shop");
    let mut session = String::new();
    for line in [
        "todo|list",
        "todo|claim",
        "todo|create|Fix the \u{1b}[31m login|--priority|high|--label|auth|--due|2001-02-03T09:00",
        "todo|create|Ship it|--depends-on|1|--due|2099-01-02|--checklist|Tag|--checklist|Push",
        "todo|update|2|--body|After the fix.|--check|1|--add-label|ops|--comment|Soon\nplease",
        "todo|claim|--agent|ada",
        "todo|list",
        "todo|list|--limit|1",
        "todo|revoke|1",
        "todo|complete|1|--summary|Escaped it",
        "todo|get|2",
        "todo|comments|2",
        "todo|history|1",
        "todo|delete|2",
        "events|wait|--after|7",
        "workspace|list",
    ] {
        let arguments: Vec<&str> = line.split('|').collect();
        let shown = arguments.join(" ").escape_debug().to_string();
        session += &format!("$ dayshift {shown}\n{}\n", sandbox.ok(&arguments));
    }
    insta::assert_snapshot!(steady(&session));
}

#[test]
fn the_todo_tools_fit_their_budget() {
    let tools = list_tools(Toolsets::default());
    // Planning and asking are held only to the budget of all the default tools.
    let is_basic =
        |name: &str| name.starts_with("todo_") && !["todo_plan", "todo_ask"].contains(&name);
    let ours = tools.iter().filter(|tool| is_basic(tool["name"].as_str().unwrap()));
    let read_by_models = |tool: &Value| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]});
    let bytes: usize = ours.map(|tool| read_by_models(tool).to_string().len() + 1).sum();
    assert!(bytes <= 5800, "{bytes}");
}
