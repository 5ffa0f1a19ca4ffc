//! What an agent's call of a tool did, whatever its client calls that tool.

use dayshift_api::TodoId;
use dayshift_api::text::strings_in;
use serde_json::Value;

/// In lower case: Claude Code's, Gemini CLI's, Cursor's and OpenCode's.
const EDITS: [&str; 8] =
    ["edit", "write", "multiedit", "notebookedit", "write_file", "replace", "strreplace", "delete"];
const PATH_KEYS: [&str; 4] = ["file_path", "filePath", "notebook_path", "path"];
const PATCHES: [&str; 2] = ["apply_patch", "patch"];
const PATCH_KEYS: [&str; 2] = ["command", "patchText"];
const PATCH_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
/// How many braces of one text are tried as the start of a result.
const MAX_STARTS: usize = 8;

#[derive(Debug)]
pub(super) struct Tool {
    /// In lower case.
    name: String,
    input: Value,
    /// The claim that it won.
    pub grant: Option<Grant>,
}

/// What `todo_claim` answered.
#[derive(Debug, PartialEq)]
pub(super) struct Grant {
    pub id: TodoId,
    pub lease: String,
    pub workspace: Option<String>,
}

impl Tool {
    pub fn of(event: &Value) -> Self {
        let name = event["tool_name"].as_str().unwrap_or_default().to_lowercase();
        let input = event["tool_input"].clone();
        // A lease in any other output, such as a log's, is not this agent's.
        let command = input["command"].as_str().unwrap_or_default();
        let is_claim = name.ends_with("todo_claim")
            || ["dayshift", "todo", "claim"].iter().all(|word| command.contains(word));
        let results = [&event["tool_response"], &event["tool_output"]];
        let grant = results.into_iter().filter(|_| is_claim).find_map(grant_in);
        Self { name, input, grant }
    }

    /// Whether the agent passed `lease` to it, as it must to give a claim up.
    pub fn was_given(&self, lease: &str) -> bool {
        self.input.to_string().contains(lease)
    }

    /// The files that it changes, as the agent wrote them.
    pub fn edited_files(&self) -> Vec<&str> {
        if EDITS.contains(&self.name.as_str()) {
            return PATH_KEYS.iter().filter_map(|key| self.input[key].as_str()).collect();
        }
        if !PATCHES.contains(&self.name.as_str()) {
            return Vec::new();
        }
        let values = PATCH_KEYS.iter().map(|key| &self.input[key]);
        let patches = values.flat_map(|value| value.as_str().into_iter().chain(strings_in(value)));
        let lines = patches.flat_map(str::lines);
        let named =
            lines.filter_map(|line| PATCH_HEADERS.iter().find_map(|it| line.strip_prefix(it)));
        named.map(str::trim).collect()
    }
}

/// Clients wrap a result in objects, lists and text, each in its own way.
fn grant_in(result: &Value) -> Option<Grant> {
    match result {
        Value::Object(fields) => as_grant(result).or_else(|| fields.values().find_map(grant_in)),
        Value::Array(items) => items.iter().find_map(grant_in),
        Value::String(text) => in_json_text(text).or_else(|| in_printed_text(text)),
        _ => None,
    }
}

fn as_grant(claim: &Value) -> Option<Grant> {
    Some(Grant {
        id: claim["todo"]["id"].as_str()?.parse().ok()?,
        lease: claim["lease"].as_str()?.to_owned(),
        workspace: claim["todo"]["workspace"].as_str().map(str::to_owned),
    })
}

fn in_json_text(text: &str) -> Option<Grant> {
    let mut rest = text;
    for _ in 0..MAX_STARTS {
        rest = &rest[rest.find('{')?..];
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        if let Some(grant) = values.next()?.ok().as_ref().and_then(grant_in) {
            return Some(grant);
        }
        rest = &rest[values.byte_offset().max(1)..];
    }
    None
}

/// `dayshift todo claim` ends with the command that completes the TODO.
fn in_printed_text(text: &str) -> Option<Grant> {
    let (_, arguments) = text.rsplit_once("dayshift todo complete ")?;
    let (id, rest) = arguments.split_once(" --lease ")?;
    let lease = rest.split_whitespace().next()?.to_owned();
    Some(Grant { id: id.parse().ok()?, lease, workspace: None })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn tool(name: &str, input: Value, response: Value) -> Tool {
        Tool::of(&json!({"tool_name": name, "tool_input": input, "tool_response": response}))
    }

    #[test]
    fn a_claim_is_found_in_each_clients_wrapping() {
        let quoted =
            r#"dayshift todo complete T-9 --lease L-9 {"todo":{"id":"T-9"},"lease":"L-9"}"#;
        let claim = json!({"todo": {"id": "T-1", "body": quoted}, "lease": "L-1"}).to_string();
        let printed = "T-1 {a}\n\nWhen it is done: dayshift todo complete T-1 --lease L-1\n";
        let shell = json!({"command": "cd {a} && dayshift todo claim"});
        for (name, input, response) in [
            ("mcp__dayshift__todo_claim", json!({}), json!([{"type": "text", "text": claim}])),
            ("MCP:todo_claim", json!({}), json!(json!({"content": [{"text": claim}]}).to_string())),
            ("mcp_x_todo_claim", json!({}), json!({"n": 1, "text": format!("<a>\n{claim}\n</a>")})),
            ("Bash", shell.clone(), json!({"stdout": printed})),
            ("Bash", shell, json!(format!("Command: cd {{a}} {{}}\nOutput: {claim}"))),
        ] {
            let expected = Grant { id: TodoId::new(1), lease: "L-1".into(), workspace: None };
            assert_eq!(tool(name, input, response).grant, Some(expected), "{name}");
        }
        for (name, input, response) in [
            ("Bash", json!({"command": "cat agent.log"}), json!(claim)),
            ("todo_claim", json!({}), json!({"todo": null, "lease": null, "reason": "None"})),
            ("todo_claim", json!({}), json!("{".repeat(100_000))),
        ] {
            assert_eq!(tool(name, input, response).grant, None, "{name}");
        }
    }

    #[test]
    fn each_clients_edits_name_their_files() {
        let patch = "*** Begin Patch\r\n*** Update File: a\r\n*** Move to: b c\r\n\
                     +*** Add File: no\r\n*** Add File: d\r\n*** Delete File: e\r\n*** End Patch";
        for (name, input, files) in [
            ("Edit", json!({"file_path": "a"}), "a"),
            ("NotebookEdit", json!({"notebook_path": "a"}), "a"),
            ("replace", json!({"file_path": "a"}), "a"),
            ("write", json!({"filePath": "a"}), "a"),
            ("Delete", json!({"path": "a"}), "a"),
            ("apply_patch", json!({"command": patch}), "a,b c,d,e"),
            ("apply_patch", json!({"command": ["apply_patch", patch]}), "a,b c,d,e"),
            ("apply_patch", json!({"patchText": patch}), "a,b c,d,e"),
            ("Read", json!({"file_path": "a"}), ""),
            ("Write", json!("a"), ""),
        ] {
            assert_eq!(tool(name, input, Value::Null).edited_files().join(","), files, "{name}");
        }
    }
}
