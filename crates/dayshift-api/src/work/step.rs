//! Changing one step of a checklist, whatever has happened to the others.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Todo;
use crate::{Effect, Operation, Role, Spec};

/// Adds, ticks, rewords, moves or removes one step of a TODO, which it names by its text.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoStep {
    /// Such as T-42.
    pub id: String,
    /// What to do.
    pub action: StepAction,
    /// The step's text. With add, each line is a step.
    #[schemars(length(max = 20_000))]
    pub step: String,
    /// Which of the steps with that text, from 1. Default 1.
    #[schemars(range(min = 1))]
    pub occurrence: Option<u32>,
    /// With edit: its new text.
    pub text: Option<String>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

/// What to do with a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(description = "")]
pub enum StepAction {
    /// Add it after the others.
    #[default]
    Add,
    /// Tick it.
    Check,
    /// Untick it.
    Uncheck,
    /// Change its text.
    Edit,
    /// Move it one place up.
    Up,
    /// Move it one place down.
    Down,
    /// Remove it.
    Remove,
}

impl StepAction {
    /// Every action.
    pub const ALL: [Self; 7] =
        [Self::Add, Self::Check, Self::Uncheck, Self::Edit, Self::Up, Self::Down, Self::Remove];
}

impl std::fmt::Display for StepAction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl Operation for TodoStep {
    type Output = Todo;
    const SPEC: Spec = Spec::command("todo_step")
        .changes(Effect::Writes, Role::Member)
        .positional(&["id", "action", "step"])
        .unquoted()
        .examples(&[r#"{"id":"T-1","action":"add","step":"Write the test"}"#]);
}
