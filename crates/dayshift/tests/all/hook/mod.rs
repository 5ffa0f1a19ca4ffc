//! `dayshift hook`, given the events that each client documents.

mod clients;
mod edits;
mod failures;
mod leases;
mod setup;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::Sandbox;

/// A home with the repository `shop`, whose queue is in `data`.
struct Shop(Sandbox);

/// One conversation of an agent.
struct Session<'a> {
    shop: &'a Shop,
    id: &'static str,
    folder: PathBuf,
    variables: Vec<(&'static str, String)>,
}

impl Shop {
    fn new() -> Self {
        Self::of(Sandbox::new())
    }

    fn of(sandbox: Sandbox) -> Self {
        sandbox.git("init -q shop");
        let data = sandbox.home().join("data");
        Self(sandbox.with("DAYSHIFT_HOME", data.to_str().unwrap()))
    }

    fn folder(&self) -> PathBuf {
        self.0.home().join("shop")
    }

    fn printed(&self, arguments: &[&str]) -> String {
        let output = self.0.command(arguments).current_dir(self.folder()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// What `dayshift todo WORDS` answers in the repository.
    fn todo(&self, words: &str) -> Value {
        let arguments = Vec::from_iter(["--json", "todo"].into_iter().chain(words.split(' ')));
        serde_json::from_str(&self.printed(&arguments)).unwrap()
    }

    fn renewals(&self) -> usize {
        let history = self.todo("history T-1");
        history["items"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["type"] == "todo.renewed")
            .count()
    }

    fn session(&self, id: &'static str) -> Session<'_> {
        Session { shop: self, id, folder: self.folder(), variables: Vec::new() }
    }
}

/// What a hook that is given `input` answers, and what it says on standard error.
#[track_caller]
fn answer(mut command: Command, input: &[u8]) -> (Value, String) {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{output:?}");
    (serde_json::from_slice(&output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

impl Session<'_> {
    fn event(&self, name: &str, more: Value) -> Vec<u8> {
        let mut event = json!({"hook_event_name": name, "session_id": self.id, "cwd": self.folder});
        event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        event.to_string().into_bytes()
    }

    /// The hook starts in the home folder, as some clients start it.
    fn hook(&self, timeout: &str) -> Command {
        let mut command = self.shop.0.command(&["hook", "--timeout", timeout]);
        command.envs(self.variables.clone());
        command
    }

    #[track_caller]
    fn send(&self, name: &str, more: Value) -> Value {
        answer(self.hook("120"), &self.event(name, more)).0
    }

    /// What Claude Code's model is told, by an answer that decides nothing.
    #[track_caller]
    fn context(&self, name: &str, more: Value) -> String {
        let reply = self.send(name, more);
        let text = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default();
        let whole =
            json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}});
        assert_eq!(reply, if text.is_empty() { json!({}) } else { whole });
        text.to_owned()
    }

    fn start(&self, source: &str) -> String {
        self.context("SessionStart", json!({"source": source}))
    }

    fn work(&self) -> String {
        self.context("PostToolUse", json!({"tool_name": "Bash", "tool_input": {"command": "ls"}}))
    }

    /// Shows the hook a call of one of Dayshift's tools.
    fn see(&self, tool: &str, input: Value, result: &Value) -> String {
        let response = json!([{"type": "text", "text": result.to_string()}]);
        let name = format!("mcp__dayshift__{tool}");
        let call = json!({"tool_name": name, "tool_input": input, "tool_response": response});
        self.context("PostToolUse", call)
    }

    /// Claims a TODO in sight of the hook, and gives the lease.
    fn claim(&self, arguments: &str) -> String {
        let claim = self.shop.todo(&format!("claim {arguments}"));
        assert_eq!(self.see("todo_claim", json!({}), &claim), "");
        claim["lease"].as_str().unwrap().to_owned()
    }

    fn objection(&self) -> String {
        let reply = self.send("Stop", json!({"stop_hook_active": false}));
        assert!(reply == json!({}) || reply["decision"] == "block", "{reply}");
        reply["reason"].as_str().unwrap_or_default().to_owned()
    }

    fn file(&self) -> PathBuf {
        self.shop.0.home().join(format!("data/sessions/{}.json", self.id))
    }

    /// Moves one of the times that the hook remembers.
    fn shift(&self, pointer: &str, seconds: i64) {
        let mut state: Value = serde_json::from_slice(&fs::read(self.file()).unwrap()).unwrap();
        let time = state.pointer_mut(pointer).unwrap();
        *time = json!(time.as_i64().unwrap() + seconds * 1000);
        fs::write(self.file(), state.to_string()).unwrap();
    }

    fn age_lease(&self, seconds: i64) {
        self.shift("/claims/0/renewed_at", -seconds);
    }
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text:?}");
    }
}
