//! `dayshift setup` and `dayshift doctor`, in a temporary home.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::Sandbox;

const CLIENTS: [&str; 7] =
    ["claude-code", "claude-desktop", "cursor", "vscode", "codex", "gemini", "opencode"];
const PROGRAM: &str = env!("CARGO_BIN_EXE_dayshift");

/// The exit code, and each finding of one check as `status: detail`.
fn doctor(sandbox: &Sandbox, check: &str) -> (i32, String) {
    let ran = sandbox.run(&["doctor", "--json"]);
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(report["ok"], ran.code == Some(0));
    assert!(!ran.out.contains("s3cret"), "{}", ran.out);
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let found = report["checks"].as_array().unwrap().iter().filter(|one| one["check"] == check);
    let lines = found.map(|one| format!("{}: {}\n", text(&one["status"]), text(&one["detail"])));
    (ran.code.unwrap(), lines.collect())
}

#[test]
fn every_client_is_set_up_once_and_then_passes_the_doctor() {
    let sandbox = Sandbox::new();
    assert!(doctor(&sandbox, "clients").1.starts_with("warning: none is set up"));
    for client in CLIENTS {
        assert!(sandbox.ok(&["setup", client]).starts_with("Added Dayshift to"));
        let again = sandbox.json(&["setup", &client.to_uppercase()]);
        assert_eq!(again["changed"], false);
        assert!(Path::new(again["command"].as_str().unwrap()).is_absolute());
    }
    let report = sandbox.ok(&["doctor"]);
    assert_eq!(report.matches("runs this program").count(), CLIENTS.len(), "{report}");
    assert!(report.contains("spoke MCP 2025-11-25 and listed"), "{report}");
}

#[test]
fn print_shows_what_would_be_written_and_writes_nothing() {
    for client in ["vscode", "codex"] {
        let sandbox = Sandbox::new();
        let shown = sandbox.ok(&["setup", client, "--project", "--print"]);
        let described = sandbox.json(&["setup", client, "--project", "--print"]);
        assert_eq!(fs::read_dir(sandbox.home()).unwrap().count(), 0);
        sandbox.ok(&["setup", client, "--project"]);
        assert_eq!(fs::read_to_string(described["file"].as_str().unwrap()).unwrap(), shown);
    }
}

#[test]
fn setup_refuses_what_it_cannot_do() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["setup", "claude"]).err.contains("claude-desktop"));
    assert!(sandbox.refused(&["setup", "cursor", "--workspace", "shop"]).contains("args"));
    assert!(sandbox.refused(&["setup", "cursor", "--toolsets", "tim"]).contains("--toolsets"));
    let unknown_zone = sandbox.refused(&["setup", "cursor", "--local-timezone", "Mars/Base"]);
    assert!(unknown_zone.contains("--local-timezone"));
    assert!(sandbox.refused(&["setup", "claude-desktop", "--project"]).contains("--project"));
    assert!(sandbox.refused(&["setup", "codex", "--trust"]).contains("--trust"));
    assert_eq!(fs::read_dir(sandbox.home()).unwrap().count(), 0);
}

#[test]
fn a_time_server_alone_is_set_up_by_one_command_and_gets_no_hook() {
    let sandbox = Sandbox::new();
    for client in CLIENTS {
        let done = sandbox.json(&["setup", client, "--toolsets", "time"]);
        assert_eq!(done["hook"], Value::Null, "{client}");
        assert_eq!(sandbox.json(&["setup", client])["hook"], Value::Null, "{client}");
        assert!(!doctor(&sandbox, client).1.contains("hook"), "{client}");
    }
    let flags = ["setup", "cursor", "--toolsets=clock", "--local-timezone", "Europe/Berlin"];
    let file = fs::read_to_string(sandbox.json(&flags)["file"].as_str().unwrap()).unwrap();
    let entry = &serde_json::from_str::<Value>(&file).unwrap()["mcpServers"]["dayshift"];
    assert_eq!(entry["args"], json!(["--toolsets", "clock", "--local-timezone", "Europe/Berlin"]));
}

#[test]
fn gemini_is_trusted_only_on_request() {
    let sandbox = Sandbox::new();
    let advice = "`dayshift setup --trust gemini`";
    assert!(sandbox.run(&["setup", "gemini"]).err.contains(advice));
    assert!(doctor(&sandbox, "gemini").1.contains(advice));
    assert_eq!(sandbox.run(&["setup", "--trust", "gemini"]).err, "");
    assert!(!doctor(&sandbox, "gemini").1.contains("warning"));
}

#[test]
fn the_doctor_finds_each_client_that_would_miss_this_shells_queue_and_setup_mends_it() {
    let json = |key: &str| json!({key: {"dayshift": {"command": PROGRAM}}}).to_string();
    let toml = format!("[mcp_servers.dayshift]\ncommand = {PROGRAM:?}\n");
    let team = [("DAYSHIFT_SERVER", "http://127.0.0.1:1"), ("DAYSHIFT_TOKEN", "s3cret")];
    let desktop = ".config/Claude/claude_desktop_config.json";
    for (client, file, text, variables, words) in [
        (
            "codex",
            ".codex/config.toml",
            toml.clone(),
            &[("DAYSHIFT_HOME", "/d")][..],
            "/d/dayshift.db",
        ),
        ("codex", ".codex/config.toml", toml.clone(), &[("XDG_DATA_HOME", "/x")], "/x/dayshift/"),
        ("codex", ".codex/config.toml", toml.clone(), &[("DAYSHIFT_WORKSPACE", "site")], "site"),
        ("codex", ".codex/config.toml", toml, &team, "the server http://127.0.0.1:1"),
        ("gemini", ".gemini/settings.json", json("mcpServers"), &team, "DAYSHIFT_TOKEN"),
        ("cursor", ".cursor/mcp.json", json("mcpServers"), &[], "which folder is open"),
        ("cursor", ".cursor/mcp.json", json("mcpServers"), &team, "the server"),
        (
            "cursor",
            ".cursor/mcp.json",
            json("mcpServers"),
            &[("DAYSHIFT_WORKSPACE", "site")],
            "site",
        ),
        ("claude-desktop", desktop, json("mcpServers"), &[("DAYSHIFT_HOME", "near")], "/near/"),
        ("vscode", ".config/Code/User/mcp.json", json("servers"), &[], "which folder is open"),
        ("claude-desktop", desktop, json("mcpServers"), &[("DAYSHIFT_HOME", "/d")], "/d/"),
    ] {
        let with = |sandbox: Sandbox, (name, value): &(&str, &str)| sandbox.with(name, value);
        let sandbox = variables.iter().fold(Sandbox::new(), with);
        let file = sandbox.home().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        let (exit, found) = doctor(&sandbox, client);
        let problem = found.lines().find(|line| line.starts_with("problem"));
        assert!(exit == 1 && problem.is_some_and(|line| line.contains(words)), "{client}: {found}");

        sandbox.ok(&["setup", client]);
        let found = doctor(&sandbox, client).1;
        assert!(!found.contains("problem") && !found.contains("agents use"), "{client}: {found}");
    }
}

#[test]
fn the_doctor_says_what_an_entry_changes() {
    let shell = ("DAYSHIFT_DATABASE_URL", "postgres://me:s3cret@127.0.0.1:1/work");
    let no_password = json!({"env": {"DAYSHIFT_DATABASE_URL": "postgres://me@127.0.0.1:1/work"}});
    for (mut entry, variable, expected) in [
        (json!({"env": {"DAYSHIFT_HOME": "${HOME}/own"}}), None, "warning: own/dayshift.db"),
        (json!({"args": ["--workspace=site"]}), None, "warning: the workspace site"),
        (json!({"args": ["--workspace", "${workspaceFolder}"]}), None, "problem: does not expand"),
        (json!({"env": {"DAYSHIFT_HOME": "${DATA}"}}), None, "problem: would not start"),
        (json!({"env": {"RATE_LIMIT": ""}}), Some(("RATE_LIMIT", "5")), "warning: get RATE_LIMIT"),
        (no_password, Some(shell), "warning: another password"),
    ] {
        let (name, value) = variable.unwrap_or(("TZ", "UTC"));
        let sandbox = Sandbox::new().with(name, value);
        entry["command"] = PROGRAM.into();
        let file = json!({"mcpServers": {"dayshift": entry}});
        fs::write(sandbox.home().join(".mcp.json"), file.to_string()).unwrap();
        let (status, words) = expected.split_once(": ").unwrap();
        let found = doctor(&sandbox, "claude-code").1;
        assert!(found.lines().any(|it| it.starts_with(status) && it.contains(words)), "{found}");
    }
}

#[test]
fn the_doctor_judges_each_entry() {
    let ours = |entry: Value| json!({"mcpServers": {"dayshift": entry}}).to_string();
    let old = json!({"command": "npx", "args": ["mcp-time-server-node"]});
    let both = json!({"mcpServers": {"dayshift": {"command": "dayshift"}, "old": old}});
    for (file, code, status, words) in [
        (ours(json!({"command": "dayshift", "env": {"A": "s3cret"}})), 0, "ok", "this program"),
        (ours(json!({"command": "/bin/sh"})), 0, "warning", "not this program"),
        (ours(json!({"command": "${HOME}/dayshift"})), 0, "ok", "not checked"),
        (ours(json!({"url": "http://localhost/?s3cret"})), 0, "ok", "URL"),
        (ours(json!({"command": "/gone --token s3cret"})), 1, "problem", "/gone is missing"),
        (ours(json!({"command": "./.mcp.json"})), 1, "problem", "cannot be run"),
        (ours(json!({})), 1, "problem", "`dayshift setup claude-code --project`"),
        (both.to_string(), 0, "ok", "\"old\" has the same tools"),
        (
            json!({"mcpServers": {"time": {"command": "dayshift"}}}).to_string(),
            0,
            "ok",
            "runs this",
        ),
        (json!({"mcpServers": {"old": old}}).to_string(), 0, "warning", "To add Dayshift"),
        ("{".to_owned(), 0, "warning", "not valid JSON"),
    ] {
        let folder = Path::new(PROGRAM).parent().unwrap();
        let sandbox = Sandbox::new().with("PATH", folder.to_str().unwrap());
        fs::write(sandbox.home().join(".mcp.json"), &file).unwrap();
        let (exit, found) = doctor(&sandbox, "claude-code");
        assert!(
            exit == code && found.starts_with(status) && found.contains(words),
            "{file}: {found}"
        );
    }
}

#[test]
fn the_doctor_judges_the_settings() {
    for (name, value, check, code, words) in [
        ("DAYSHIFT_TOKEN", "s3cret", "settings", 0, "and a token"),
        ("DAYSHIFT_OIDC_ISSUER", "https://id.example", "settings", 0, "and an identity provider"),
        ("DAYSHIFT_OIDC_ISSUER", "http://id.example", "settings", 1, "https://"),
        ("RATE_LIMIT", "off", "settings", 0, "rate limit off"),
        ("RATE_LIMIT", "many", "settings", 1, "RATE_LIMIT"),
        ("DAYSHIFT_LISTEN", "nowhere", "settings", 1, "DAYSHIFT_LISTEN"),
        ("DEFAULT_TIMEZONE", "Asia/Tokyo", "default zone", 0, "ok: Asia/Tokyo"),
        ("DEFAULT_TIMEZONE", "Mars/Olympus", "default zone", 0, "warning: "),
    ] {
        let (exit, found) = doctor(&Sandbox::new().with(name, value), check);
        assert!(exit == code && found.contains(words), "{name}={value}: {found}");
    }
}

#[test]
fn the_doctor_reads_the_database_and_does_not_make_it() {
    let sandbox = Sandbox::new().with("DAYSHIFT_HOME", "data");
    assert!(doctor(&sandbox, "database").1.contains("will be made"));
    assert_eq!(fs::read_dir(sandbox.home()).unwrap().count(), 0);
    sandbox.ok(&["todo", "create", "Water the plants"]);
    assert!(doctor(&sandbox, "database").1.contains("answers; workspaces: 1"));

    fs::write(sandbox.home().join("data/dayshift.db"), "not a database".repeat(99)).unwrap();
    assert_eq!(doctor(&sandbox, "database").0, 1);
    assert_eq!(doctor(&sandbox.with("DAYSHIFT_TOOLSETS", "time"), "database").0, 0);
}

#[test]
fn the_doctor_names_a_database_that_cannot_be_used() {
    for (name, value) in [
        ("DAYSHIFT_HOME", "file/data"),
        ("DAYSHIFT_DATABASE_URL", "postgres://me:s3cret@127.0.0.1:port/work"),
    ] {
        let sandbox = Sandbox::new().with(name, value);
        fs::write(sandbox.home().join("file"), "").unwrap();
        let (exit, found) = doctor(&sandbox, "database");
        assert!(exit == 1 && found.starts_with("problem"), "{name}: {found}");
    }
}
