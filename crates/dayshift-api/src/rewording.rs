//! Naming an operation by its command, for a reader who cannot call it as a tool.

use crate::entry::Entry;
use crate::toolset::Toolsets;

/// `text`, with the command in place of each operation that is not among `toolsets`. What is in
/// double quotes is the user's own, and stays.
pub fn naming_commands(toolsets: Toolsets, text: &str) -> String {
    let mut reworded = String::new();
    let mut is_quoted = false;
    let mut is_code = false;
    let is_boundary = |letter: char| !letter.is_alphanumeric() && letter != '_';
    for piece in text.split_inclusive(is_boundary) {
        let word = piece.trim_end_matches(is_boundary);
        let boundary = &piece[word.len()..];
        let is_escaped = word.is_empty() && reworded.ends_with('\\');
        // `time` and `echo` are ordinary words too.
        let is_name = word.contains('_') && !is_quoted;
        let entry =
            Entry::named(word).filter(|_| is_name && !is_a_value(&reworded, boundary, is_code));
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

/// Whether a word between `before` and `after` is part of a path, or an argument of a flag or a
/// command. A repository may well be called `todo_list`.
fn is_a_value(before: &str, after: &str, is_code: bool) -> bool {
    let is_in_path = before.ends_with(['/', '\\', '-', '.']) || ["/", "\\", "-"].contains(&after);
    let follows_flag = before.split_whitespace().next_back().is_some_and(|it| it.starts_with("--"));
    is_in_path || follows_flag || (is_code && !before.ends_with('`'))
}

fn command(entry: &Entry) -> String {
    match entry.command_words() {
        (Some(group), verb) => format!("dayshift {group} {verb}"),
        (None, name) => format!("dayshift {name}"),
    }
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
            (
                "clock",
                "`dayshift workspace restore todo_list`",
                "`dayshift workspace restore todo_list`",
            ),
            ("clock", "Write /todo_list/a or todo_list/b", "Write /todo_list/a or todo_list/b"),
            ("clock", "Pass --into todo_list", "Pass --into todo_list"),
            ("clock", "my_todo_get é_todo_get", "my_todo_get é_todo_get"),
        ] {
            assert_eq!(naming_commands(toolsets.parse().unwrap(), given), expected);
        }
    }
}
