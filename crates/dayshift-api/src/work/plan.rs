//! Making many linked TODOs at once.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::NewTodo;
use crate::{Effect, Operation, Role, Spec, TodoId, Toolset};

/// Adds many linked TODOs, all or none.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TodoPlan {
    /// Each takes all of todo_create's fields, and a key that others' parent and depends_on may name.
    ///
    /// They may also name a TODO that exists, as T-42. Ids are given in this order.
    #[schemars(length(min = 1, max = 500))]
    pub todos: Vec<PlannedTodo>,
    /// Makes a retry safe.
    #[schemars(length(max = 200), extend("x-obvious" = true))]
    pub idempotency_key: Option<String>,
    /// Name or folder; default: this repository.
    #[schemars(extend("x-obvious" = true))]
    pub workspace: Option<String>,
}

/// One TODO of a plan.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(description = "")]
#[schemars(extend("x-listed" = [
    "key", "title", "body", "priority", "labels", "parent", "depends_on", "paths",
]))]
pub struct PlannedTodo {
    /// Its name within the plan. The default is its place, from 1.
    #[schemars(length(max = 100), extend("x-obvious" = true))]
    pub key: Option<String>,
    /// Its fields.
    #[serde(flatten)]
    pub todo: NewTodo,
}

/// What a plan made.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Planned {
    /// Each key's id.
    pub ids: BTreeMap<String, TodoId>,
    /// Assumptions behind this answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Operation for TodoPlan {
    type Output = Planned;
    const SPEC: Spec = Spec::tool("todo_plan", Toolset::Todos)
        .never_split()
        .changes(Effect::Writes, Role::Member)
        .examples(&[
            r#"{"todos":[{"key":"epic","title":"Orders"},{"key":"table","title":"Add the table","parent":"epic"},{"key":"page","title":"Show them","parent":"epic","depends_on":["table"]}]}"#,
        ]);
}
