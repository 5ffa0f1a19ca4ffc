//! Help, hints and warnings that name only the tools that a client is offered.
//!
//! An operation does not know the client's toolsets, and names any other freely. Here each name
//! that the client could not call becomes its command.

use dayshift_api::{Answer, Entry, Error, Toolsets};
use serde_json::Value;

/// `text`, with the command in place of each operation that is not among `toolsets`. What is in
/// double quotes is the user's own, and stays.
pub(super) fn text(toolsets: Toolsets, text: &str) -> String {
    let mut reworded = String::new();
    let mut is_quoted = false;
    let mut is_code = false;
    let is_boundary = |letter: char| !letter.is_alphanumeric() && letter != '_';
    for piece in text.split_inclusive(is_boundary) {
        let word = piece.trim_end_matches(is_boundary);
        let boundary = &piece[word.len()..];
        let is_escaped = word.is_empty() && reworded.ends_with('\\');
        // `time` and `echo` are ordinary words too.
        let entry = Entry::named(word).filter(|_| word.contains('_') && !is_quoted);
        match entry.filter(|entry| !entry.is_among(toolsets)) {
            Some(entry) if is_code => reworded += &command(entry),
            Some(entry) => reworded += &format!("`{}`", command(entry)),
            None => reworded += word,
        }
        reworded += boundary;
        is_quoted ^= boundary == "\"" && !is_escaped;
        is_code ^= boundary == "`" && !is_quoted;
    }
    reworded
}

fn command(entry: &Entry) -> String {
    match entry.command_words() {
        (Some(group), verb) => format!("dayshift {group} {verb}"),
        (None, name) => format!("dayshift {name}"),
    }
}

/// Rewords every description in a tool's definition.
pub(super) fn descriptions(toolsets: Toolsets, tool: &mut Value) {
    for (key, value) in tool.as_object_mut().into_iter().flatten() {
        match value {
            Value::String(help) if key == "description" => *help = text(toolsets, help),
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
                    *warning = text(toolsets, warning.as_str().unwrap_or_default()).into();
                }
            }
            inner => warnings(toolsets, inner),
        }
    }
}

/// Rewords a refusal's hint.
pub(super) fn refusal(toolsets: Toolsets, mut refusal: Error) -> Error {
    refusal.hint = refusal.hint.map(|hint| text(toolsets, &hint));
    refusal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_cannot_be_called_becomes_a_command() {
        for (toolsets, given, expected) in [
            ("todos", "See todo_get, todo_history.", "See todo_get, `dayshift todo history`."),
            ("todos", "`todo_answer` it", "`dayshift todo answer` it"),
            ("clock", "A time for parse_time", "A time for `dayshift parse-time`"),
            ("time", "A time for parse_time", "A time for parse_time"),
            (
                "clock",
                r#"No "a \" todo_get": todo_get"#,
                r#"No "a \" todo_get": `dayshift todo get`"#,
            ),
            ("clock", "my_todo_get é_todo_get", "my_todo_get é_todo_get"),
        ] {
            assert_eq!(text(toolsets.parse().unwrap(), given), expected);
        }
    }
}
