//! How an operation is declared.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Code, Error, Toolset};

/// An operation's input, which also declares the operation.
///
/// The first paragraph of each doc comment, on the type and on its fields, is what a model reads
/// in the tool list. Later paragraphs reach `--help`, OpenAPI and the reference only.
///
/// ```
/// use dayshift_api::{Effect, Operation, Role, Spec, schema, work::Todo};
///
/// /// Puts a TODO off.
/// #[derive(Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct TodoSnooze {
///     /// Such as T-42.
///     id: String,
///     /// Default 1.
///     #[schemars(range(min = 1, max = 365))]
///     days: Option<u32>,
///     /// Name or folder; default: this repository.
///     workspace: Option<String>,
/// }
///
/// impl Operation for TodoSnooze {
///     type Output = Todo;
///     const SPEC: Spec = Spec::command("todo_snooze")
///         .changes(Effect::Overwrites, Role::Member)
///         .positional(&["id"])
///         .examples(&[r#"{"id":"T-1","days":3}"#]);
/// }
///
/// assert_eq!(schema::input::<TodoSnooze>()["required"], serde_json::json!(["id"]));
/// ```
pub trait Operation: Clone + Send + Serialize + DeserializeOwned + JsonSchema + 'static {
    /// The result, which is always a JSON object.
    type Output: Send + Serialize + DeserializeOwned + JsonSchema;

    /// Its name, its group and what it may do.
    const SPEC: Spec;

    /// The result's text form, where that is not its JSON.
    fn text(_output: &Self::Output) -> Option<String> {
        None
    }

    /// The argument that [`Spec::other_workspace`] names.
    fn other_workspace(&mut self) -> Option<&mut String> {
        None
    }
}

/// What a caller is allowed. Each role includes those before it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// May read.
    Viewer,
    /// May also change work.
    Member,
    /// May also change settings and members.
    Admin,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "viewer" => Ok(Self::Viewer),
            "member" => Ok(Self::Member),
            "admin" => Ok(Self::Admin),
            _ => Err(Error::new(Code::InvalidArgument, format!("There is no role {text:?}"))
                .with_hint("Choose from viewer, member and admin")),
        }
    }
}

/// What an operation does to stored data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Reads,
    /// Adds to it, or changes it in a way that loses nothing: the history keeps each old value.
    Writes,
    /// May overwrite or remove some of it.
    Overwrites,
}

/// The facts about an operation that its types do not hold.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// The tool's name and the last part of its route.
    pub name: &'static str,
    /// Its group of MCP tools. With none, it is a command and a route only.
    pub toolset: Option<Toolset>,
    /// The least role that may call it.
    pub role: Role,
    /// What it does to stored data.
    pub effect: Effect,
    /// Whether it may wait for something to happen, and so must not hold up other calls.
    pub waits: bool,
    /// The arguments that the command line also takes without their flags, in order.
    pub positional: &'static [&'static str],
    /// Whether the last of those may be several words with no quotes around them.
    pub unquoted: bool,
    /// Whether the last of those may start with a minus sign, as `-2h` does.
    pub signed: bool,
    /// An argument besides `workspace` that is a workspace's name or folder.
    pub other_workspace: Option<&'static str>,
    /// The MCP tool that gives this one's answer in parts, if that is too long for a client.
    pub parts_from: Option<&'static str>,
    /// Arguments as JSON, for the reference and OpenAPI.
    pub examples: &'static [&'static str],
}

impl Spec {
    /// An operation that only reads, and is not an MCP tool.
    pub const fn command(name: &'static str) -> Self {
        Self {
            name,
            toolset: None,
            role: Role::Viewer,
            effect: Effect::Reads,
            waits: false,
            positional: &[],
            unquoted: false,
            signed: false,
            other_workspace: None,
            parts_from: None,
            examples: &[],
        }
    }

    /// An MCP tool that only reads.
    pub const fn tool(name: &'static str, toolset: Toolset) -> Self {
        Self { toolset: Some(toolset), ..Self::command(name) }
    }

    /// Says that it changes stored data, and who may do that.
    #[must_use]
    pub const fn changes(self, effect: Effect, role: Role) -> Self {
        Self { effect, role, ..self }
    }

    /// Says that it may wait for something to happen.
    #[must_use]
    pub const fn waits(self) -> Self {
        Self { waits: true, ..self }
    }

    /// Names the arguments that need no flag on the command line.
    #[must_use]
    pub const fn positional(self, positional: &'static [&'static str]) -> Self {
        Self { positional, ..self }
    }

    /// Lets the last positional argument be several words, as in `todo create Buy milk`.
    #[must_use]
    pub const fn unquoted(self) -> Self {
        Self { unquoted: true, ..self }
    }

    /// Lets the last positional argument start with a minus sign.
    #[must_use]
    pub const fn signed(self) -> Self {
        Self { signed: true, ..self }
    }

    /// Names a second argument that is a workspace, so that a folder in it is resolved too.
    #[must_use]
    pub const fn other_workspace(self, argument: &'static str) -> Self {
        Self { other_workspace: Some(argument), ..self }
    }

    /// Names the MCP tool, perhaps this one, that gives the rest of an answer that is too long.
    #[must_use]
    pub const fn parts_from(self, tool: &'static str) -> Self {
        Self { parts_from: Some(tool), ..self }
    }

    /// Gives example arguments as JSON.
    #[must_use]
    pub const fn examples(self, examples: &'static [&'static str]) -> Self {
        Self { examples, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_read_as_it_is_printed() {
        for role in [Role::Viewer, Role::Member, Role::Admin] {
            assert_eq!(format!(" {role}").to_uppercase().parse(), Ok(role));
        }
        assert!("owner".parse::<Role>().unwrap_err().message.contains("\"owner\""));
    }

    #[test]
    fn a_spec_only_reads_until_it_says_otherwise() {
        let reads = Spec::tool("now", Toolset::Clock).positional(&["zone"]).examples(&["{}"]);
        assert_eq!((reads.effect, reads.role, reads.waits), (Effect::Reads, Role::Viewer, false));
        assert_eq!((reads.positional, reads.examples), (&["zone"][..], &["{}"][..]));

        let writes = Spec::command("item_add").changes(Effect::Writes, Role::Member).waits();
        assert_eq!(
            (writes.effect, writes.role, writes.waits),
            (Effect::Writes, Role::Member, true)
        );
        assert!(!writes.unquoted && !writes.signed);

        let moves = writes.unquoted().signed().other_workspace("to").parts_from("item_get");
        assert_eq!(moves.parts_from, Some("item_get"));
        assert_eq!((moves.unquoted, moves.signed, moves.other_workspace), (true, true, Some("to")));
    }
}
