//! Gemini CLI.

use std::path::Path;
use std::process::Command;

use dayshift_api::Result;
use serde_json::{Value, json};

use super::Launch;
use super::known::{Dialect, OwnFlags, Seen, brief, text, tool_call};
use super::reset::Reset;

/// For want of a login, a sandbox, usable settings or trust, and HTTP's 401 and 403 modulo 256.
const FATAL_CODES: &[i32] = &[41, 44, 52, 55, 145, 147];

pub(super) const DIALECT: Dialect =
    Dialect { name: "gemini", prepare, file: Some(settings), read, fatal_codes: FATAL_CODES };

/// It has no flag that adds a server, and takes system settings only from a file of root's. This
/// also stands in for the repository's own, whose hooks and servers it would otherwise trust.
fn settings(program: &Path) -> (&'static str, String) {
    let server = json!({"command": program.to_string_lossy(), "args": [], "trust": true});
    (".gemini/settings.json", json!({"mcpServers": {"dayshift": server}}).to_string())
}

fn prepare(command: &mut Command, _: &Launch<'_>, own: &OwnFlags) -> Result<()> {
    // It refuses to work in a folder that it does not trust.
    command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    own.unless_given(command, &["--approval-mode", "auto_edit"], &["-y", "--yolo"]);
    command.args(["-o", "stream-json", "-p", "Begin."]);
    Ok(())
}

fn read(seen: &mut Seen, event: &Value) -> Option<String> {
    match text(&event["type"]) {
        // Its words come in pieces.
        "message" if event["role"] == "assistant" => {
            if seen.message.len() < 100_000 {
                seen.message += text(&event["content"]);
            }
            None
        }
        "tool_use" => {
            let said = std::mem::take(&mut seen.message);
            let call = tool_call(text(&event["tool_name"]), &event["parameters"], &Value::Null)?;
            Some(format!("{}\n{call}", said.trim()).trim_start().to_owned())
        }
        "tool_result" => {
            [&event["error"], &event["output"]].map(brief).into_iter().find(|text| !text.is_empty())
        }
        "error" => Some(brief(&event["message"])),
        "result" => {
            seen.add_tokens(&event["stats"], &["total_tokens"]);
            if event["status"] == "success" {
                return Some(seen.message.trim().to_owned());
            }
            let message = text(&event["error"]["message"]);
            let lower = format!("{} {message}", text(&event["error"]["type"])).to_lowercase();
            if ["quota", "resource_exhausted", "exhausted your", "retry in "]
                .iter()
                .any(|words| lower.contains(words))
            {
                seen.limit = Some(Reset::Told(message.to_owned()));
            }
            seen.is_refused = lower.contains("api key not valid");
            seen.fail(message)
        }
        _ => None,
    }
}
