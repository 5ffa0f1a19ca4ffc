//! Codex CLI.

use std::process::Command;

use dayshift_api::Result;
use serde_json::{Value, json};

use super::Launch;
use super::known::{Dialect, OwnFlags, Seen, brief, text, tool_call};
use super::reset::Reset;

/// It exits with 2 for a flag that it does not know.
pub(super) const DIALECT: Dialect =
    Dialect { name: "codex", prepare, file: None, read, fatal_codes: &[2] };

fn prepare(command: &mut Command, launch: &Launch<'_>, own: &OwnFlags) -> Result<()> {
    command.args(["exec", "--json"]);
    // A server gets only the variables that are named. JSON's text and lists are TOML's too.
    let names = Vec::from_iter(launch.variables.iter().map(|(name, _)| name));
    let program = launch.program.to_string_lossy();
    for (key, value) in [
        ("command", json!(program)),
        ("args", json!([])),
        ("env_vars", json!(names)),
        ("enabled", json!(true)),
    ] {
        command.arg("-c").arg(format!("mcp_servers.dayshift.{key}={value}"));
    }
    let alike = ["-s", "--approve-for-me", "--dangerously-bypass-approvals-and-sandbox", "--yolo"];
    own.unless_given(command, &["--sandbox", "workspace-write"], &alike);
    Ok(())
}

fn read(seen: &mut Seen, event: &Value) -> Option<String> {
    let item = &event["item"];
    match (text(&event["type"]), text(&item["type"])) {
        ("item.completed", "agent_message") => seen.say(&item["text"]),
        ("item.started", "command_execution") => Some(format!("> {}", brief(&item["command"]))),
        ("item.completed", "command_execution") => Some(brief(&item["aggregated_output"])),
        ("item.completed", "file_change") => tool_call("edit", &item["changes"], &Value::Null),
        ("item.completed", "mcp_tool_call") => {
            tool_call(text(&item["tool"]), &item["arguments"], &item["error"])
        }
        ("item.completed", "error") => Some(format!("Warning: {}", brief(&item["message"]))),
        ("turn.completed", _) => {
            // The input includes what was cached.
            seen.add_tokens(&event["usage"], &["input_tokens", "output_tokens"]);
            None
        }
        ("error", _) => Some(brief(&event["message"])),
        ("turn.failed", _) => {
            let message = text(&event["error"]["message"]);
            if message.contains("usage limit") || message.contains("429 Too Many Requests") {
                seen.limit = Some(Reset::Told(message.to_owned()));
            }
            seen.is_refused = ["401 Unauthorized", "sign in again", "Quota exceeded"]
                .iter()
                .any(|words| message.contains(words));
            seen.fail(message)
        }
        _ => None,
    }
}
