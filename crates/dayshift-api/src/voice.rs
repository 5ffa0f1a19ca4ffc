//! Talking to the queue.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Effect, Operation, Role, Spec, Timezone};

/// The most characters that a [`VoiceReply::state`] has.
pub const MAX_STATE: usize = 16_000;

/// Answers one spoken sentence about the queue or the time.
///
/// A change is read back, and made only when the next turn says yes. What is not understood, not
/// found or not allowed is told in `reply`, and is no error.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct VoiceTurn {
    /// What was said, as the recogniser wrote it.
    #[schemars(length(max = 1000), extend("x-keep-empty" = true))]
    pub text: String,
    /// The last turn's state. Leave it out to begin.
    #[schemars(length(max = MAX_STATE))]
    pub state: Option<String>,
    /// The speaker's time zone; default: the workspace's.
    pub timezone: Option<Timezone>,
    /// Name or folder; default: this repository.
    ///
    /// Send the same one each turn. A spoken switch to another is kept in `state`.
    pub workspace: Option<String>,
}

/// What to say, and what to send with the next turn.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct VoiceReply {
    /// A few short sentences, made to be heard.
    pub reply: String,
    /// The conversation so far. Its form is private, and it grants nothing.
    pub state: String,
    /// Whether the reply is a question, so that the host should listen again.
    pub expects_answer: bool,
    /// What was understood, such as `due`, `add`, `yes` or `unknown`. Later releases add more.
    pub intent: String,
    /// The workspace that the conversation is in.
    pub workspace: String,
    /// The change that a yes made. A yes that is sent twice changes nothing more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub done: Option<VoiceAction>,
}

/// A change made by voice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct VoiceAction {
    /// The operation that made it, such as `todo_create`, `todo_update` or `todo_approve`.
    pub operation: String,
    /// The TODO or the report.
    pub id: String,
}

impl VoiceAction {
    /// What `operation` did to the item `id`.
    pub fn new(operation: impl Into<String>, id: impl Into<String>) -> Self {
        Self { operation: operation.into(), id: id.into() }
    }
}

impl Operation for VoiceTurn {
    type Output = VoiceReply;
    // A viewer may ask questions. Each change is authorised as the operation that makes it.
    const SPEC: Spec = Spec::command("voice_turn")
        .changes(Effect::Overwrites, Role::Viewer)
        .positional(&["text"])
        .unquoted()
        .examples(&[r#"{"text":"What's due today?","timezone":"Europe/Berlin"}"#]);
}
