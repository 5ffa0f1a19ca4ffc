//! An operation with its types erased, as lists of operations hold it.

use std::any::{Any, TypeId};
use std::sync::OnceLock;

use serde_json::Value;

use crate::arguments::Shape;
use crate::{Operation, Spec, schema};

/// Where an operation runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunsOn {
    /// In the caller's own process, with no database. The time tools do.
    Caller,
    /// Where the work is kept, which may be a team's server. It takes a `workspace`.
    Store,
}

/// Finds the argument `workspace` in an operation's input.
type WorkspaceOf = fn(&mut dyn Any) -> Option<&mut Option<String>>;

/// One of [`OPERATIONS`](crate::OPERATIONS).
#[derive(Debug)]
pub struct Entry {
    /// Its name, its group, what it may do and whether it waits.
    pub spec: Spec,
    /// Where it runs.
    pub runs_on: RunsOn,
    input_schema: fn() -> Value,
    output_schema: fn() -> Value,
    result: TypeId,
    pub(crate) workspace_of: WorkspaceOf,
    shape: OnceLock<Shape>,
}

impl Entry {
    /// The entry of `O`. `workspace_of` is given its input.
    pub const fn of<O: Operation>(runs_on: RunsOn, workspace_of: WorkspaceOf) -> Self {
        Self {
            spec: O::SPEC,
            runs_on,
            input_schema: schema::input::<O>,
            output_schema: schema::output::<O::Output>,
            result: TypeId::of::<O::Output>(),
            workspace_of,
            shape: OnceLock::new(),
        }
    }

    /// Whether it is a time tool.
    pub fn is_time(&self) -> bool {
        self.runs_on == RunsOn::Caller
    }

    /// Whether it is an MCP tool of one of `toolsets`.
    pub fn is_among(&self, toolsets: crate::Toolsets) -> bool {
        self.spec.toolset.is_some_and(|toolset| toolsets.contains(toolset))
    }

    /// Its command's group, if it has one, and its name: `todo create`, but `get-current-time`.
    pub fn command_words(&self) -> (Option<String>, String) {
        match self.spec.name.split_once('_').filter(|_| !self.is_time()) {
            Some((group, verb)) => (Some(group.to_owned()), verb.replace('_', "-")),
            None => (None, self.spec.name.replace('_', "-")),
        }
    }

    /// The schema of its arguments, whose root `description` is the operation's help.
    pub fn input_schema(&self) -> Value {
        (self.input_schema)()
    }

    /// [`Self::input_schema`] with every limit stated, also those that hold for all arguments.
    pub fn exact_input_schema(&self) -> Value {
        let mut schema = self.input_schema();
        Shape::of(&schema).state_limits(&mut schema);
        schema
    }

    /// The schema of its result.
    pub fn output_schema(&self) -> Value {
        (self.output_schema)()
    }

    /// The type of its result.
    pub fn result_type(&self) -> TypeId {
        self.result
    }

    pub(crate) fn shape(&self) -> &Shape {
        self.shape.get_or_init(|| Shape::of(&self.input_schema()))
    }
}
