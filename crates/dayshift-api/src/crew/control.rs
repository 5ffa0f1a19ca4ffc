//! Steering the crew.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::CrewReport;
use crate::work::Todo;
use crate::{Effect, Operation, Role, Spec};

/// Keeps every `dayshift run` from starting agents, until the crew is resumed.
///
/// What has begun finishes and lands. Agents that claim with no run are not held back.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CrewPause {
    /// Why.
    #[schemars(length(max = 500))]
    pub text: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for CrewPause {
    type Output = CrewReport;
    const SPEC: Spec = Spec::command("crew_pause")
        .changes(Effect::Writes, Role::Member)
        .positional(&["text"])
        .unquoted()
        .examples(&[r#"{"text":"The release is being cut"}"#]);
}

/// Lets runs start agents again.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CrewResume {
    /// Refuse unless the pause is the one that began then, as `paused.at` gives it.
    pub paused_at: Option<crate::Moment>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for CrewResume {
    type Output = CrewReport;
    const SPEC: Spec =
        Spec::command("crew_resume").changes(Effect::Writes, Role::Member).examples(&["{}"]);
}

/// Stops the attempt at a TODO, and parks that TODO so that it is not started again.
///
/// It is no failure. A run ends the agent and keeps its work on a branch. An agent with no run is
/// told at its next call. `todo_resume` lets the TODO be handed out again.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CrewStop {
    /// Such as T-42.
    pub id: String,
    /// Refuse unless the attempt that is going on has this number.
    #[schemars(range(min = 1))]
    pub attempt: Option<u32>,
    /// Why. The next agent is told.
    #[schemars(length(max = 20_000))]
    pub text: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for CrewStop {
    type Output = Todo;
    const SPEC: Spec = Spec::command("crew_stop")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "text"])
        .unquoted()
        .examples(&[r#"{"id":"T-1","text":"It is rewriting the wrong module"}"#]);
}

/// Clears an agent's usage limit, so that runs start it again before the reset.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct CrewClearLimit {
    /// The agent's name, such as claude.
    #[schemars(length(max = 100))]
    pub agent: String,
    /// Only the limit with this key. Default: all of that agent's.
    #[schemars(length(max = 100))]
    pub key: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for CrewClearLimit {
    type Output = CrewReport;
    const SPEC: Spec = Spec::command("crew_clear_limit")
        .changes(Effect::Writes, Role::Member)
        .positional(&["agent"])
        .examples(&[r#"{"agent":"claude"}"#]);
}
