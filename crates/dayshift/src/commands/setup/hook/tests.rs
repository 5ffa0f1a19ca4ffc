use std::fs;

use serde_json::{Value, json};

use super::*;
use crate::commands::setup::clients::CLIENTS;
use crate::commands::setup::entry::Entry;

fn client(name: &str) -> &'static McpClient {
    CLIENTS.iter().find(|client| client.name == name).unwrap()
}

fn support(name: &str) -> &'static Support {
    Support::of(client(name)).unwrap()
}

fn command(entry: &Value, program: &str, os: &str) -> HookCommand {
    HookCommand::like(Entry { client: client("cursor"), value: entry }, program, os)
}

/// What a file that held `text` holds after setting up, and then after removal.
fn round_trip(name: &str, text: &str) -> Result<(String, String), String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hooks");
    fs::write(&path, text).unwrap();
    let file = || HookFile::read(support(name), &path).unwrap();
    let command = command(&Value::Null, "/opt/dayshift", "linux");
    file().install(&command, true)?;
    assert_eq!(file().install(&command, true), Ok(false));
    let installed = file().text;
    assert_eq!(file().remove(), Ok(true));
    Ok((installed, file().text))
}

#[test]
fn removal_gives_back_the_file_as_it_was() {
    let theirs = "\u{feff}{\r\n\t// Mine\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t\
                  {\"hooks\": [{\"command\": \"say done\"}]} // Loud\r\n\t\t],\r\n\t\t\
                  \"Later\": 1\r\n\t},\r\n\t\"cut\": \"\\ud83d\"\r\n}\r\n";
    let flat = "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [\n      { \"command\": \"a\" }\n    ]\n  }\n}\n";
    for (name, text) in [
        ("claude-code", theirs),
        ("gemini", "{\n    \"a\": 1\n}\n"),
        ("cursor", flat),
        ("cursor", &flat.replace("[\n      ", "[").replace("\n    ]", "]")),
        ("opencode", ""),
    ] {
        let (installed, removed) = round_trip(name, text).unwrap();
        assert!(installed.contains("/opt/dayshift"));
        assert_eq!(installed.contains("\r\n"), !installed.replace("\r\n", "").contains('\n'));
        assert_eq!(removed, text);
    }
}

#[test]
fn a_hook_that_is_there_keeps_its_place_and_its_timeouts() {
    let wrapped = json!({"command": "dayshift hook | tee log"});
    let ours = json!({"command": "dayshift", "args": ["hook", "--timeout=5"], "timeout": 30});
    let text = json!({"hooks": {"Stop": [{"hooks": [ours, wrapped]}]}}).to_string();
    let (installed, removed) = round_trip("claude-code", &text).unwrap();
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap()["hooks"].take();
    let ours = json!({"command": "/opt/dayshift hook --timeout 5 || true", "timeout": 30});
    assert_eq!(parse(&installed)["Stop"], json!([{"hooks": [ours, wrapped]}]));
    assert_eq!(parse(&removed), json!({"Stop": [{"hooks": [wrapped]}]}));
}

#[test]
fn a_file_of_another_shape_is_refused() {
    for (name, text, reason) in [
        ("codex", "[]", "JSON object"),
        ("codex", r#"{"hooks": []}"#, "hooks by event"),
        ("cursor", r#"{"hooks": {"stop": "a"}}"#, "not a list"),
        ("opencode", "export const Mine = 1;", "not the plugin"),
    ] {
        assert!(round_trip(name, text).unwrap_err().contains(reason), "{text}");
    }
}

#[test]
fn the_command_has_the_entrys_settings_and_none_of_its_secrets() {
    let entry = json!({
        "args": ["--toolsets", "all", "--workspace=a&b", "--local-timezone", "${ZONE}"],
        "env": {
            "DAYSHIFT_HOME": "/my data",
            "DAYSHIFT_WORKSPACE": "${env:DAYSHIFT_WORKSPACE}",
            "DAYSHIFT_DATABASE_URL": "postgres://me:s3cret@db/work",
            "DAYSHIFT_SERVER": "https://team.example",
            "DAYSHIFT_TOKEN": "s3cret",
        },
    });
    let command = command(&entry, "/opt/dayshift", "linux");
    let line = command.line(support("cursor")).unwrap();
    let expected = "env 'DAYSHIFT_HOME=/my data' /opt/dayshift hook \
                    --server https://team.example --workspace 'a&b' || true";
    assert_eq!(line, expected);
    assert_eq!(HookCommand::parse(&shlex::split(&line).unwrap()), Some(command));
}

#[test]
fn on_windows_the_line_suits_each_clients_shell() {
    let entry = json!({"env": {"DAYSHIFT_HOME": "D:/data"}});
    for (name, program, expected) in [
        ("gemini", r"C:\bin\dayshift.exe", "C:/bin/dayshift.exe hook"),
        ("gemini", r"C:\My Files\dayshift.exe", "& 'C:/My Files/dayshift.exe' hook"),
        ("claude-code", r"C:\My Files\dayshift.exe", "'C:/My Files/dayshift.exe' hook"),
    ] {
        let line = command(&entry, program, "windows").line(support(name)).unwrap();
        assert_eq!(line, expected);
        assert!(HookCommand::parse(&shlex::split(&line).unwrap()).is_some());
    }
}
