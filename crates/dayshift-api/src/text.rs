//! Small questions about text that several crates ask.

use serde_json::Value;

/// Whether `text` holds a `${VARIABLE}` that an MCP client's settings did not expand.
pub fn has_unexpanded_variable(text: &str) -> bool {
    text.contains("${")
}

/// The strings in a JSON array. Any other value has none.
pub fn strings_in(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
