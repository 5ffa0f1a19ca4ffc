//! A turn of the spoken dialogue.

use serde_json::Value;

/// The reply, and how to answer it.
pub(super) fn reply(result: &Value) -> Option<String> {
    Some(format!("{}\nTo go on: --state {}", result["reply"].as_str()?, result["state"].as_str()?))
}
