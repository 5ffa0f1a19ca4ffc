//! Claude Code.

use std::process::Command;

use dayshift_api::Result;
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::Launch;
use super::known::{Dialect, OwnFlags, Seen, brief, text, tool_call};
use super::reset::Reset;
use crate::files;

pub(super) const DIALECT: Dialect =
    Dialect { name: "claude", prepare, file: None, read, fatal_codes: &[] };

const USAGE: [&str; 4] =
    ["input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
const MODEL_USAGE: [&str; 4] =
    ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];
const LIMIT_WORDS: [&str; 4] =
    ["You've hit your", "You've reached your", "You're out of", "usage limit reached"];

fn prepare(command: &mut Command, launch: &Launch<'_>, own: &OwnFlags) -> Result<()> {
    let variables = Map::from_iter(
        launch.variables.iter().map(|(name, value)| ((*name).to_owned(), json!(value))),
    );
    let server = json!({"command": launch.program.to_string_lossy(), "args": [], "env": variables});
    let settings = launch.scratch.join("mcp.json");
    files::replace(&settings, json!({"mcpServers": {"dayshift": server}}).to_string().as_bytes())?;
    command.arg("--mcp-config").arg(settings).args(["--allowedTools", "mcp__dayshift"]);
    // With no terminal, it would run the repository's own servers and hooks unasked.
    command.arg("--strict-mcp-config");
    own.unless_given(command, &["--setting-sources", "user"], &[]);
    own.unless_given(
        command,
        &["--permission-mode", "acceptEdits"],
        &["--dangerously-skip-permissions"],
    );
    command.args(["-p", "--output-format", "stream-json", "--verbose"]);
    Ok(())
}

fn read(seen: &mut Seen, event: &Value) -> Option<String> {
    let at = |seconds: &Value| {
        Timestamp::from_second(seconds.as_f64()?.ceil() as i64).ok().map(Reset::At)
    };
    match (text(&event["type"]), text(&event["subtype"])) {
        ("system", "init") => {
            let mut servers = event["mcp_servers"].as_array()?.iter();
            let ours =
                servers.find(|server| server["name"] == "dayshift" && server["status"] == "failed");
            ours.map(|_| "Dayshift's tools could not be started".to_owned())
        }
        ("system", "api_retry") => {
            if event["usage_limit"].is_object() {
                seen.limit =
                    at(&event["usage_limit"]["resets_at"]).or(Some(Reset::Told(String::new())));
                seen.is_waiting = true;
            }
            Some(format!("Trying again after: {}", brief(&event["error"])))
        }
        ("rate_limit_event", _) => {
            let info = &event["rate_limit_info"];
            let is_rejected = info["status"] == "rejected" && info["isUsingOverage"] != true;
            seen.limit =
                is_rejected.then(|| at(&info["resetsAt"]).unwrap_or(Reset::Told(String::new())));
            None
        }
        ("assistant" | "user", _) => message(seen, event),
        ("result", _) => result(seen, event),
        _ => None,
    }
}

fn message(seen: &mut Seen, event: &Value) -> Option<String> {
    let message = &event["message"];
    seen.is_refused |= matches!(text(&event["error"]), "authentication_failed" | "billing_error");
    // In case it is ended before its result. Several events may be one message.
    if message["usage"].is_object() && text(&message["id"]) != seen.counted {
        seen.counted = text(&message["id"]).to_owned();
        seen.add_tokens(&message["usage"], &USAGE);
    }
    let show = |block: &Value| match text(&block["type"]) {
        "text" if event["type"] == "assistant" => seen.say(&block["text"]),
        "tool_use" => tool_call(text(&block["name"]), &block["input"], &Value::Null),
        "tool_result" => Some(brief(&block["content"])),
        _ => None,
    };
    let shown = Vec::from_iter(message["content"].as_array()?.iter().filter_map(show));
    (!shown.is_empty()).then(|| shown.join("\n"))
}

fn result(seen: &mut Seen, event: &Value) -> Option<String> {
    seen.cost = event["total_cost_usd"].as_f64();
    // Only the count by model includes subagents.
    if let Some(models) = event["modelUsage"].as_object().filter(|models| !models.is_empty()) {
        seen.tokens = None;
        models.values().for_each(|usage| seen.add_tokens(usage, &MODEL_USAGE));
    } else if event["usage"].is_object() {
        seen.tokens = None;
        seen.add_tokens(&event["usage"], &USAGE);
    }
    if event["is_error"] != true && event["subtype"] == "success" {
        seen.say(&event["result"]);
        let denied = event["permission_denials"].as_array().filter(|denied| !denied.is_empty())?;
        let names = Vec::from_iter(denied.iter().map(|denial| text(&denial["tool_name"])));
        return Some(format!("It was not allowed to use: {}", names.join(", ")));
    }
    let reasons = [&event["result"], &event["errors"][0], &event["subtype"]];
    let reason = reasons.into_iter().find_map(Value::as_str).unwrap_or_default().replace('’', "'");
    let is_limit =
        event["api_error_status"] == 429 || LIMIT_WORDS.iter().any(|words| reason.contains(words));
    if (is_limit || seen.limit.is_some()) && !matches!(seen.limit, Some(Reset::At(_))) {
        seen.limit = Some(Reset::Told(reason.clone()));
    }
    seen.is_refused |= event["api_error_status"] == 401 || reason.contains("/login");
    seen.fail(&reason)
}
