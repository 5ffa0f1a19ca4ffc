//! Help, hints and warnings that name only the tools that a client is offered.
//!
//! An operation does not know the client's toolsets, and names any other freely. Here each name
//! that the client could not call becomes its command.

use dayshift_api::{Answer, Error, Toolsets, naming_commands};
use serde_json::Value;

/// Rewords every description in a tool's definition.
pub(super) fn descriptions(toolsets: Toolsets, tool: &mut Value) {
    for (key, value) in tool.as_object_mut().into_iter().flatten() {
        match value {
            Value::String(help) if key == "description" => *help = naming_commands(toolsets, help),
            inner => descriptions(toolsets, inner),
        }
    }
}

/// Rewords an answer's warnings.
pub(super) fn answer(toolsets: Toolsets, answer: Answer) -> Answer {
    // Most answers can be passed on unread.
    let after = answer.json.split_once(r#""warnings":[""#);
    if !after.is_some_and(|(_, warnings)| warnings.contains('_')) {
        return answer;
    }
    let mut result: Value = serde_json::from_str(&answer.json).unwrap_or_default();
    warnings(toolsets, &mut result);
    Answer { json: result.to_string(), ..answer }
}

/// A TODO inside a result has warnings of its own.
fn warnings(toolsets: Toolsets, result: &mut Value) {
    for (key, value) in result.as_object_mut().into_iter().flatten() {
        match value {
            Value::Array(all) if key == "warnings" => {
                for warning in all {
                    *warning =
                        naming_commands(toolsets, warning.as_str().unwrap_or_default()).into();
                }
            }
            inner => warnings(toolsets, inner),
        }
    }
}

/// Rewords a refusal's hint.
pub(super) fn refusal(toolsets: Toolsets, mut refusal: Error) -> Error {
    refusal.hint = refusal.hint.map(|hint| naming_commands(toolsets, &hint));
    refusal
}
