//! A workspace's rules for triage.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Due, Effect, FreeForm, Operation, Role, Spec};

/// When groups run, and how soon their TODOs are due.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TriageRules {
    /// The time allowed for a critical bug.
    pub critical: String,
    /// The time allowed for one of high severity.
    pub high: String,
    /// The time allowed for one of medium severity.
    pub medium: String,
    /// The time allowed for one of low severity.
    pub low: String,
    /// By severity, when a TODO that a run made now would be due.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub due_if_run_now: BTreeMap<String, Due>,
    /// Whether groups run by themselves.
    pub automatic: bool,
    /// How long a group must have had no new report before it runs.
    pub quiet_seconds: u32,
    /// The longest that it waits for that.
    pub max_wait_seconds: u32,
    /// Whether the answering process has a command for this workspace's runs.
    pub has_command: bool,
    /// What is wrong with that command's settings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// Shows the deadlines for each severity, and the quiet period.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageSettings {
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TriageSettings {
    type Output = TriageRules;
    const SPEC: Spec = Spec::command("triage_settings").examples(&["{}"]);
}

/// Changes the deadlines for each severity, or the quiet period.
///
/// A deadline is counted from the run. Business hours and days are the workspace's working time,
/// and plain ones go on through nights and days off. TODOs keep the due dates that they have.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TriageConfigure {
    /// Such as "4 business hours", "2 business days", "24 hours", "7 days" or "none".
    pub critical: Option<String>,
    /// The same, for high severity.
    pub high: Option<String>,
    /// The same, for medium severity.
    pub medium: Option<String>,
    /// The same, for low severity.
    pub low: Option<String>,
    /// Whether groups run by themselves.
    pub automatic: Option<bool>,
    /// How long a group must have had no new report before it runs.
    #[schemars(range(max = 2_592_000))]
    pub quiet_seconds: Option<u32>,
    /// The longest that it waits for that.
    #[schemars(range(max = 2_592_000))]
    pub max_wait_seconds: Option<u32>,
    /// Refuse unless these settings still have these values.
    ///
    /// An object such as `{"high":"2 business days"}`.
    pub expected: Option<FreeForm>,
    /// Name or folder; default: this repository.
    pub workspace: Option<String>,
}

impl Operation for TriageConfigure {
    type Output = TriageRules;
    const SPEC: Spec = Spec::command("triage_configure")
        .changes(Effect::Overwrites, Role::Admin)
        .examples(&[r#"{"critical":"2 business hours","quiet_seconds":60}"#]);
}
