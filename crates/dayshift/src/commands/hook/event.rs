//! An event, whichever client sent it, and the forms in which that client takes an answer.

use std::io::{self, Read};
use std::path::PathBuf;

use dayshift_api::{Code, Error, Result, encoding, surrogates};
use serde_json::{Value, json};

use super::tool::Tool;
use crate::terminal;

const MAX_MIB: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The context is new: the session has started, or was cleared or compacted.
    Start,
    Prompt,
    BeforeTool,
    AfterTool,
    /// From a client that says nothing once it has compacted.
    Compacting,
    Stop,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Claude Code's, which Codex and our plugin for OpenCode also speak. Gemini CLI starts and ends
    /// a session in it.
    Claude,
    Gemini,
    Cursor,
}

#[derive(Debug)]
pub(super) struct Event {
    name: String,
    pub kind: Kind,
    pub dialect: Dialect,
    pub session: Option<String>,
    /// A subagent shares its parent's session, but not its context.
    pub subagent: Option<String>,
    /// The folder that the agent works in.
    pub project: PathBuf,
    /// Where a tool's relative paths start.
    pub folder: PathBuf,
    /// Why the context is new.
    pub source: String,
    pub transcript: Option<PathBuf>,
    pub tool: Tool,
    /// Whether the agent has finished of its own accord, and no hook has yet sent it back.
    pub may_object: bool,
}

impl Event {
    /// The event on standard input, unless it is of a kind that needs no answer.
    pub fn read() -> Result<Option<Self>> {
        let failure = |error| terminal::failure("Cannot read standard input", &error);
        let mut bytes = Vec::new();
        io::stdin().take(MAX_MIB << 20).read_to_end(&mut bytes).map_err(failure)?;
        // The rest is read too, since a client may take a broken pipe as the hook's failure.
        if io::copy(&mut io::stdin(), &mut io::sink()).map_err(failure)? > 0 {
            let message = format!("The event is larger than {MAX_MIB} MiB");
            return Err(Error::new(Code::LimitExceeded, message));
        }
        let text = encoding::decode(&bytes).text;
        let text = surrogates::replace_unpaired(&text, |_| char::REPLACEMENT_CHARACTER.into());
        let input = serde_json::from_str(&text).map_err(|error| {
            Error::new(Code::InvalidArgument, format!("The event is not valid JSON: {error}"))
        })?;
        Ok(Self::of(&input))
    }

    fn of(input: &Value) -> Option<Self> {
        let text = |value: &Value| value.as_str().filter(|it| !it.is_empty()).map(str::to_owned);
        let name = text(&input["hook_event_name"])?;
        let (kind, dialect) = match name.as_str() {
            "SessionStart" => (Kind::Start, Dialect::Claude),
            "UserPromptSubmit" => (Kind::Prompt, Dialect::Claude),
            "PreToolUse" => (Kind::BeforeTool, Dialect::Claude),
            "PostToolUse" | "PostToolUseFailure" => (Kind::AfterTool, Dialect::Claude),
            "PreCompact" => (Kind::Compacting, Dialect::Claude),
            "Stop" => (Kind::Stop, Dialect::Claude),
            "SessionEnd" => (Kind::End, Dialect::Claude),
            "BeforeAgent" => (Kind::Prompt, Dialect::Gemini),
            "BeforeTool" => (Kind::BeforeTool, Dialect::Gemini),
            "AfterTool" => (Kind::AfterTool, Dialect::Gemini),
            "AfterAgent" => (Kind::Stop, Dialect::Gemini),
            "sessionStart" => (Kind::Start, Dialect::Cursor),
            "postToolUse" => (Kind::AfterTool, Dialect::Cursor),
            "preCompact" => (Kind::Compacting, Dialect::Cursor),
            "stop" => (Kind::Stop, Dialect::Cursor),
            "sessionEnd" => (Kind::End, Dialect::Cursor),
            _ => return None,
        };
        let folder = text(&input["cwd"]);
        let project = text(&input["workspace_cwd"]).or_else(|| text(&input["workspace_roots"][0]));
        let project = project.or(folder.clone()).unwrap_or_else(|| ".".to_owned());
        let is_sent_back =
            input["stop_hook_active"] == true || input["loop_count"].as_u64().unwrap_or(0) > 0;
        let is_cut_short = text(&input["status"]).is_some_and(|status| status != "completed");
        let is_waiting = !input["background_tasks"][0].is_null();
        Some(Self {
            name,
            kind,
            dialect,
            session: text(&input["conversation_id"]).or_else(|| text(&input["session_id"])),
            subagent: text(&input["agent_id"]),
            folder: folder.unwrap_or(project.clone()).into(),
            project: project.into(),
            source: text(&input["source"]).unwrap_or_default(),
            transcript: text(&input["transcript_path"]).map(PathBuf::from),
            tool: Tool::of(input),
            may_object: !(is_sent_back || is_cut_short || is_waiting),
        })
    }

    /// Whether the answer can add to what the agent reads.
    pub fn takes_context(&self) -> bool {
        match self.kind {
            Kind::Start | Kind::Prompt | Kind::AfterTool => true,
            Kind::BeforeTool => self.dialect == Dialect::Claude,
            Kind::Compacting | Kind::Stop | Kind::End => false,
        }
    }

    /// Whether this is the event on which to look at an edit. Before one, Cursor takes only a
    /// permission.
    pub fn shows_edits(&self) -> bool {
        let is_cursor = self.dialect == Dialect::Cursor;
        self.kind == if is_cursor { Kind::AfterTool } else { Kind::BeforeTool }
    }

    /// The answer that says `text`. None of them decides on a permission.
    pub fn reply(&self, text: &str) -> Value {
        match (self.kind, self.dialect) {
            _ if text.is_empty() => json!({}),
            (Kind::Stop, Dialect::Cursor) => json!({"followup_message": text}),
            (Kind::Stop, _) => json!({"decision": "block", "reason": text}),
            (_, Dialect::Cursor) => json!({"additional_context": text}),
            // This is shown to the person, who may yet be asked to approve the edit.
            (Kind::BeforeTool, Dialect::Gemini) => json!({"systemMessage": text}),
            _ => json!({
                "hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}
            }),
        }
    }
}
