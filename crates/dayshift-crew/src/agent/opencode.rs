//! OpenCode.

use std::process::Command;

use dayshift_api::Result;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::Launch;
use super::known::{Dialect, OwnFlags, Seen, text, tool_call};
use super::reset::Reset;
use crate::files;

pub(super) const DIALECT: Dialect =
    Dialect { name: "opencode", prepare, file: None, read, fatal_codes: &[] };

const SETTINGS: &str = "OPENCODE_CONFIG_CONTENT";

/// It sits out a usage limit in silence. This has it say so.
const PLUGIN: &str = include_str!("opencode.js");

/// A shorter wait is an ordinary retry.
const LONG_WAIT: SignedDuration = SignedDuration::from_mins(2);

fn prepare(command: &mut Command, launch: &Launch<'_>, _: &OwnFlags) -> Result<()> {
    let plugin = launch.scratch.join("retries.js");
    files::replace(&plugin, PLUGIN.as_bytes())?;
    let given = command
        .get_envs()
        .find(|(name, _)| *name == SETTINGS)
        .and_then(|(_, value)| value?.to_str());
    let given = given.and_then(|json| serde_json::from_str::<Value>(json).ok());
    let mut settings = given.filter(Value::is_object).unwrap_or(json!({}));
    let mut servers = settings["mcp"].as_object().cloned().unwrap_or_default();
    let server =
        json!({"type": "local", "command": [launch.program.to_string_lossy()], "enabled": true});
    servers.insert("dayshift".to_owned(), server);
    let mut plugins = settings["plugin"].as_array().cloned().unwrap_or_default();
    plugins.push(json!(plugin.to_string_lossy()));
    settings["mcp"] = servers.into();
    settings["plugin"] = plugins.into();
    command.env(SETTINGS, settings.to_string());
    // The repository's own settings and plugins are commands too.
    command.env("OPENCODE_DISABLE_PROJECT_CONFIG", "1").args(["run", "--format", "json"]);
    Ok(())
}

fn read(seen: &mut Seen, event: &Value) -> Option<String> {
    let part = &event["part"];
    match text(&event["type"]) {
        "text" => seen.say(&part["text"]),
        "tool_use" => {
            let state = &part["state"];
            let output = state.get("error").unwrap_or(&state["output"]);
            tool_call(text(&part["tool"]), &state["input"], output)
        }
        "step_finish" => {
            seen.add_tokens(&part["tokens"], &["input", "output", "reasoning"]);
            seen.add_tokens(&part["tokens"]["cache"], &["read", "write"]);
            *seen.cost.get_or_insert(0.0) += part["cost"].as_f64().unwrap_or(0.0);
            None
        }
        "dayshift_retry" => {
            let next = Timestamp::from_millisecond(event["next"].as_f64()? as i64).ok()?;
            if next.duration_since(Timestamp::now()) > LONG_WAIT {
                seen.limit = Some(Reset::At(next));
                seen.is_waiting = true;
            }
            Some(format!("Trying again after: {}", text(&event["message"])))
        }
        "error" => {
            let error = &event["error"];
            let message = error["data"]["message"].as_str().unwrap_or(text(&error["name"]));
            if error["data"]["statusCode"] == 429 {
                seen.limit = Some(Reset::Told(message.to_owned()));
            }
            seen.is_refused =
                error["data"]["statusCode"] == 401 || error["name"] == "ProviderAuthError";
            seen.fail(message)
        }
        _ => None,
    }
}
